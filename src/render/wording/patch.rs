//! What `quorum rename` says beside its patch.

use quorum_experts::findings::Named;
use quorum_experts::rename::{Reason, Refusal, Renaming};

use super::{counted, listed};

const LISTED_CANDIDATES: usize = 8;

pub(crate) fn summary(renaming: &Renaming, new_name: &str) -> String {
    let subject = renaming.definitions.first().map_or("", |first| &first.qualified);
    let edits = counted(renaming.edits, "place");
    let files = counted(renaming.files, "file");
    let review = match renaming.review.len() {
        0 => "There is no line to review.".to_owned(),
        lines => format!("{} to review:", counted(lines, "line")),
    };
    format!("The patch renames {subject} to {new_name} at {edits} in {files}. {review}")
}

pub(crate) fn reason(reason: Reason) -> &'static str {
    match reason {
        Reason::Shared => "renamed, but it may also be a namesake",
        Reason::Untyped => "left, as its type is unknown",
        Reason::Lookalike => "left, in a type that may stand in for this one",
        Reason::KnownOutside => "renamed, but outside code may know it by name",
        Reason::Unparsed => "left, in a macro or in code that did not parse",
        Reason::Encoding => "left, as the file is not UTF-8",
        Reason::String => "left, in a string",
        Reason::OtherFile => "left, in a file of another language",
        Reason::Rebound => "resolves otherwise after the patch",
        Reason::Prose => "left, in prose",
    }
}

pub(crate) fn refusal(refusal: &Refusal, symbol: &str, new_name: &str) -> String {
    let places = |candidates: &[Named]| {
        let place = |it: &Named| format!("{} ({})", it.site, it.qualified);
        listed(candidates.iter().map(place), LISTED_CANDIDATES)
    };
    match refusal {
        Refusal::Missing(close) if close.is_empty() && symbol.contains(':') => {
            format!("no definition is at {symbol}. Give its name, or the line of its name.")
        }
        Refusal::Missing(close) if close.is_empty() => format!(
            "no definition is named {symbol}. For a name with no definition, search \"what must change if I rename {symbol}\"."
        ),
        Refusal::Missing(close) => format!("no definition is named {symbol}. Close ones: {}.", places(close)),
        Refusal::Ambiguous(all) => format!("{symbol} is ambiguous. Give one as path:line: {}.", places(all)),
        Refusal::OnlyOutline(language) => format!(
            "{symbol} is in {language}, whose calls are only matched by name. \
             For a checklist, search for `rename {symbol}`."
        ),
        Refusal::Unsupported(kind) => {
            format!("{symbol} is a {}. Give a function, a method, a type, a field or a constant.", kind.as_str())
        }
        Refusal::Fixed => format!("the name of {symbol} is fixed by the language or by an outside trait."),
        Refusal::Unchanged => format!("{symbol} has that name already. Give another."),
        Refusal::Invalid => format!("`{new_name}` is not a valid identifier there. Give a plain name."),
        Refusal::Keyword => format!("`{new_name}` is not a valid name, as it is a keyword. Give another."),
        Refusal::Taken(site) => format!("the name {new_name} is taken at {site}. Give another, or rename that first."),
        Refusal::Hidden(site) => {
            format!("{new_name} would not be exported, and {site} uses it. Start the name with a capital.")
        }
        Refusal::Index(error) => error.to_string(),
    }
}
