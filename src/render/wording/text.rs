//! Sentences about a search for text.

use quorum_experts::findings::{KeyUses, Message, MessageSource, Sought, TextMatches};

use super::phrases::{agreeing, counted, listed};

pub(super) fn matches(found: &TextMatches) -> String {
    let what = match (&found.sought, found.is_loose) {
        (Sought::Glob(glob), _) => return format!("{glob} matches {}.", counted(found.named_files, "file")),
        (Sought::Passage { is_together: true }, _) => {
            return format!("The lines stand together in {}.", counted(found.files, "file"));
        }
        (Sought::Passage { .. }, _) if found.lines == 0 => "any of those lines".to_owned(),
        (Sought::Passage { .. }, _) => "The lines never stand together, but one or another".to_owned(),
        (Sought::Regex(regex), _) => format!("/{regex}/"),
        (Sought::Literal(text), false) => format!("\"{text}\""),
        (Sought::Literal(text), true) => format!("\"{text}\", in other capitals,"),
        (Sought::Names(names), false) => names.join(" or "),
        (Sought::Names(names), true) => format!("{}, inside longer words or in other capitals,", names.join(" or ")),
    };
    let mut sentences = Vec::new();
    if found.named_files > 0 {
        let verb = agreeing(found.named_files, "has", "have");
        sentences.push(format!("{} {verb} that name.", counted(found.named_files, "file")));
    }
    sentences.push(match found.lines {
        0 => format!("No line holds {what}."),
        lines => format!("{what} is on {} in {}.", counted(lines, "line"), counted(found.files, "file")),
    });
    sentences.extend(found.key_uses.as_ref().map(key_uses));
    sentences.join(" ")
}

pub(super) fn message(message: &Message) -> String {
    let mut sentences = Vec::new();
    if message.frames > 0 {
        sentences.push(format!("The trace has {} in this repository.", counted(message.frames, "frame")));
    }
    sentences.push(match &message.source {
        MessageSource::Nowhere if message.frames == 0 => {
            "No line holds the message, or a run of its words. It probably comes from outside this repository."
                .to_owned()
        }
        MessageSource::Nowhere => "No line holds the message.".to_owned(),
        MessageSource::Parts(lines) => format!("Only parts of the message were found, on {}.", counted(*lines, "line")),
        MessageSource::Quoted(site) => format!("Only a test, a comment or a document has the message, at {site}."),
        MessageSource::Code(sites) if sites.len() == 1 => format!("The message is made at {}.", sites[0]),
        MessageSource::Code(sites) => format!("The message is made at {}.", counted(sites.len(), "place")),
        MessageSource::Data(site) => format!("The text is at {site}."),
    });
    sentences.extend(message.key_uses.as_ref().map(key_uses));
    sentences.join(" ")
}

fn key_uses(uses: &KeyUses) -> String {
    format!("It goes by {}, which is used on {}.", listed(&uses.keys, 4), counted(uses.lines, "line"))
}
