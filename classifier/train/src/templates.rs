//! Reads the labelled templates and the fillers of `classifier/data`. Its README describes them.

use std::collections::BTreeMap;
use std::path::Path;

use quorum_classifier::Intent;

const FILLERS: &str = "fillers.txt";
const PADDING: &str = "padding.txt";

/// A question with holes, and its label.
pub(crate) struct Template {
    /// The name of its file, without the extension.
    pub(crate) file: String,
    pub(crate) intent: Intent,
    pub(crate) parts: Vec<Part>,
}

impl Template {
    /// Whether it is one of the plainest wordings, which must be read right whatever the names in it.
    pub(crate) fn is_canonical(&self) -> bool {
        self.file == "canonical"
    }
}

pub(crate) enum Part {
    Text(String),
    Slot { kind: String, mark: Option<Mark> },
}

/// What a slot is to its question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    It,
    In,
    From,
    To,
    Via,
}

/// What is put into templates, and around them.
#[derive(Default)]
pub(crate) struct Fillers {
    /// For each kind of slot.
    pub(crate) values: BTreeMap<String, Vec<String>>,
    /// Text that changes no label, by where it stands.
    pub(crate) padding: BTreeMap<String, Vec<Vec<Part>>>,
}

pub(crate) fn read(folder: &Path) -> Result<(Vec<Template>, Fillers), String> {
    let mut fillers = Fillers::default();
    for line in lines(&folder.join(FILLERS))? {
        fillers.values.entry(line.heading).or_default().push(line.text);
    }
    // Any English word may be a function's name.
    let words = lines(&folder.join("../../lexicon/data/words.txt"))?;
    let forms = words.iter().flat_map(|line| line.text.split(' ')).map(str::to_owned);
    fillers.values.insert("any-word".to_owned(), forms.collect());
    for line in lines(&folder.join(PADDING))? {
        let parts = parts(&line.text, &fillers).map_err(|cause| format!("{PADDING}:{}: {cause}", line.number))?;
        fillers.padding.entry(line.heading).or_default().push(parts);
    }
    let listing = folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut files: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|it| it == "txt") && !file.ends_with(FILLERS) && !file.ends_with(PADDING)
    });
    files.sort();

    let mut templates = Vec::new();
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        for line in lines(&file)? {
            let at_line = |cause: String| format!("{}:{}: {cause}", file.display(), line.number);
            let intent = intent(&line.heading).map_err(at_line)?;
            let parts = parts(&line.text, &fillers).map_err(at_line)?;
            templates.push(Template { file: name.to_string(), intent, parts });
        }
    }
    Ok((templates, fillers))
}

struct Line {
    number: usize,
    /// The `## ` line that it stands under.
    heading: String,
    text: String,
}

fn lines(file: &Path) -> Result<Vec<Line>, String> {
    let content = std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let mut heading = "";
    let mut lines = Vec::new();
    for (text, number) in content.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        if let Some(next) = text.strip_prefix("## ") {
            heading = next;
        } else if !text.is_empty() {
            lines.push(Line { number, heading: heading.to_owned(), text: text.to_owned() });
        }
    }
    Ok(lines)
}

pub(crate) fn label(intent: Intent) -> String {
    format!("{} {}", intent.class, intent.name)
}

fn intent(heading: &str) -> Result<Intent, String> {
    let found = Intent::ALL.into_iter().find(|intent| label(*intent) == heading);
    found.ok_or_else(|| format!("`{heading}` is no label. The labels are: {}.", Intent::ALL.map(label).join(", ")))
}

fn parts(template: &str, fillers: &Fillers) -> Result<Vec<Part>, String> {
    let text = |text: &str| Part::Text(text.replace("}}", "}"));
    let mut parts = Vec::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        parts.push(text(before));
        if let Some(after) = after.strip_prefix('{') {
            parts.push(text("{"));
            rest = after;
            continue;
        }
        let (slot, after) = after.split_once('}').ok_or("a brace is not closed. Write {{ for a brace itself.")?;
        let (kind, role) = slot.split_once('=').unwrap_or((slot, ""));
        if kind != "sym" && !fillers.values.contains_key(kind) {
            return Err(format!("{FILLERS} has no values for `{kind}`. Write {{{{ for a brace itself."));
        }
        parts.push(Part::Slot { kind: kind.to_owned(), mark: mark(role)? });
        rest = after;
    }
    parts.push(text(rest));
    Ok(parts)
}

fn mark(role: &str) -> Result<Option<Mark>, String> {
    match role {
        "" => Ok(None),
        "it" => Ok(Some(Mark::It)),
        "in" => Ok(Some(Mark::In)),
        "from" => Ok(Some(Mark::From)),
        "to" => Ok(Some(Mark::To)),
        "via" => Ok(Some(Mark::Via)),
        _ => Err(format!("`{role}` is no role. The roles are it, in, from, to and via.")),
    }
}
