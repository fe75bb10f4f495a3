//! What code calls a text that it doesn't spell out: a translation's key or source text, or a constant's name.

/// A catalogue's entry starts at most this many lines above its text.
const ENTRY_LINES: usize = 40;

/// The names that the text on a line may go by, the surest first. `lines` ends with that line.
pub(crate) fn of_line(path: &str, lines: &[&str]) -> Vec<String> {
    let entry = || lines.iter().rev().take(ENTRY_LINES);
    match path.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "po" => source_text(lines).into_iter().collect(),
        "xlf" | "xliff" | "xml" | "resx" => {
            let source = entry().find_map(|line| between(line, "<source>", "<"));
            let id = entry().find_map(|line| between(line, " name=\"", "\"").or_else(|| between(line, " id=\"", "\"")));
            id.into_iter().chain(source).collect()
        }
        _ => nested_keys(lines),
    }
}

/// The `msgid` of the last entry of a gettext catalogue. Of one that goes on over several lines, its first.
fn source_text(lines: &[&str]) -> Option<String> {
    let start = lines.iter().rposition(|line| line.starts_with("msgid "))?;
    let parts = lines[start..].iter().take_while(|line| !line.starts_with("msgstr"));
    parts.into_iter().find_map(|line| between(line, "\"", "\""))
}

fn between(line: &str, start: &str, end: &str) -> Option<String> {
    let (inside, _) = line.split_once(start)?.1.split_once(end)?;
    Some(inside.trim().to_owned()).filter(|inside| !inside.is_empty())
}

/// `a.b.c`, `b.c` and `c`, for the key `c` that is indented under `b` and `a`.
fn nested_keys(lines: &[&str]) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut keys: Vec<String> = Vec::new();
    let mut inner_indent = usize::MAX;
    for line in lines.iter().rev().filter(|line| !line.trim().is_empty()) {
        if indent(line) >= inner_indent {
            continue;
        }
        inner_indent = indent(line);
        match (key(line), keys.first()) {
            (Some(key), Some(inner)) => keys.insert(0, format!("{key}.{inner}")),
            (Some(key), None) => keys.push(key.to_owned()),
            (None, _) => {}
        }
    }
    keys
}

/// The `key` of `"key": …`, `key: …`, `key = …` and `static final String key = …`.
fn key(line: &str) -> Option<&str> {
    let line = line.trim();
    if let Some(quote) = line.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let (key, after) = line[1..].split_once(quote)?;
        return after.trim_start().starts_with([':', '=']).then_some(key).filter(|key| !key.is_empty());
    }
    let (before, _) = line.split_once([':', '='])?;
    let key = before.split_whitespace().next_back().filter(|_| !before.contains(['"', '\'', '`', '(', '<']))?;
    key.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(key)
}
