//! What a pasted error or log line says, without its frames and its JSON.

use serde_json::Value;

use crate::grep::traces;

/// Every candidate string is compared with all that is said, so only so much of its start and of its end is kept.
const KEPT_BYTES: usize = 1_000;

pub(super) struct Said {
    pub(super) text: String,
    pub(super) is_cut: bool,
}

pub(super) fn of(pasted: &str) -> Said {
    let mut lines = lines(pasted);
    // A log repeats itself, with other times and ids.
    let mut seen = rustc_hash::FxHashSet::default();
    lines.retain(|line| seen.insert(line.replace(|c: char| c.is_ascii_digit(), "")));
    let text = lines.join("\n").trim().to_owned();
    if text.len() <= 2 * KEPT_BYTES {
        return Said { text, is_cut: false };
    }
    let start = &text[..text.floor_char_boundary(KEPT_BYTES)];
    let end = &text[text.ceil_char_boundary(text.len() - KEPT_BYTES)..];
    Said { text: format!("{start}\n{end}"), is_cut: true }
}

fn lines(pasted: &str) -> Vec<String> {
    let mut said = Vec::new();
    let mut follows_frame = false;
    let mut lines = pasted.lines().peekable();
    while let Some(line) = lines.next() {
        if line.ends_with(')') && lines.peek().is_some_and(|next| traces::is_go_place(next)) {
            lines.next();
            continue;
        }
        // Python prints a line of source under each frame.
        let is_source = follows_frame && line.starts_with("    ");
        follows_frame = line.trim_start().starts_with("File \"");
        if is_source || traces::is_frame(line) || line.trim_start().starts_with("Traceback (most") {
            continue;
        }
        let json = line.find('{').and_then(|start| Some((start, serde_json::from_str(&line[start..]).ok()?)));
        match json {
            Some((start, value)) => {
                said.push(line[..start].to_owned());
                add_strings(&value, &mut said);
            }
            None => said.push(line.replace("\\n", "\n").replace("\\\"", "\"")),
        }
    }
    said
}

fn add_strings(value: &Value, said: &mut Vec<String>) {
    let inner: Vec<&Value> = match value {
        Value::String(text) => return said.push(text.clone()),
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => return,
    };
    for value in inner {
        add_strings(value, said);
    }
}
