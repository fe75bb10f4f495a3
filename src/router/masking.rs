//! Hides secrets in the source that an answer shows. Answers go to models, logs and pull requests.

use std::path::Path;
use std::process::{Command, Stdio};

const MASK: &str = "[masked]";
const SECRET_WORDS: [&str; 12] =
    ["AUTH", "CERT", "CREDENTIAL", "DSN", "KEY", "PASS", "PRIVATE", "PWD", "SALT", "SECRET", "SIGNATURE", "TOKEN"];
/// A shorter run of base 64 may be a word.
const MIN_KEY_BYTES: usize = 24;

/// The text with its secrets hidden, and with as many lines.
pub(crate) fn masked(root: &Path, path: &str, text: String) -> String {
    let text = if text.contains("PRIVATE KEY") { without_private_keys(&text) } else { text };
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_env =
        (name.starts_with(".env") || name.ends_with(".env")) && quorum_graph::Language::of_path(name).is_none();
    if is_env { without_values(&text, is_tracked(&root.join(path))) } else { text }
}

fn without_values(text: &str, is_tracked: bool) -> String {
    let mut lines = Vec::new();
    // The quote that a hidden value has opened, and not closed on its first line.
    let mut open_quote = None;
    for line in text.split('\n') {
        if let Some(quote) = open_quote {
            open_quote = Some(quote).filter(|&quote| !line.contains(quote));
            lines.push(MASK.to_owned());
            continue;
        }
        match line.find(['=', ':']).map(|at| (&line[..=at], line[at + 1..].trim())) {
            Some((key, value)) if !value.is_empty() && (!is_tracked || looks_secret(key, value)) => {
                let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''));
                open_quote = quote.filter(|&quote| !value[1..].contains(quote) && !key.trim_start().starts_with('#'));
                lines.push(format!("{key}{MASK}"));
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

fn looks_secret(key: &str, value: &str) -> bool {
    let has_password =
        value.split_once("://").and_then(|(_, rest)| rest.split_once('@')).is_some_and(|it| it.0.contains(':'));
    has_password || SECRET_WORDS.iter().any(|word| key.to_uppercase().contains(word))
}

/// Hides the base 64 between `BEGIN … PRIVATE KEY` and `END`, also where that stands in one string.
fn without_private_keys(text: &str) -> String {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let mut shown = String::new();
    let mut rest = text;
    while let Some(at) = rest.find("PRIVATE KEY") {
        let (before, after) = rest.split_at(at + "PRIVATE KEY".len());
        shown += before;
        rest = after;
        if !before.rsplit("-----").next().is_some_and(|label| label.starts_with("BEGIN ")) {
            continue;
        }
        let (key, after) = rest.split_at(rest.find("-----END ").unwrap_or(0));
        let is_key = key.split(|c| !is_base64(c)).any(|run| run.len() >= MIN_KEY_BYTES);
        for (line, number) in key.split('\n').zip(0..) {
            shown += if number > 0 { "\n" } else { "" };
            match line.find(is_base64).filter(|_| is_key) {
                Some(start) => shown.extend([&line[..start], MASK]),
                None => shown += line,
            }
        }
        rest = after;
    }
    shown + rest
}

/// With no git, nothing is tracked.
fn is_tracked(file: &Path) -> bool {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return false };
    let mut git = Command::new("git");
    git.current_dir(folder).args([
        "-c",
        "core.fsmonitor=false",
        "--literal-pathspecs",
        "ls-files",
        "--error-unmatch",
        "--",
    ]);
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.arg(name).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|it| it.success())
}
