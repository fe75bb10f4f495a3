//! Sentences about a rename's checklist.

use quorum_experts::findings::{FileKind, Rename};

use super::phrases::{counted, list_line, listed};

pub(super) fn rename(rename: &Rename) -> Vec<String> {
    let what = if rename.subjects.is_empty() { listed(&rename.names, 4) } else { listed(&rename.subjects, 4) };
    if rename.files.is_empty() {
        return vec![format!("No line holds {what}.")];
    }
    let others: usize = rename.other_lines.values().sum();
    let typed = match rename.typed_lines {
        0 => "It has no definition in the graph, so all were found as text".to_owned(),
        lines => format!("The graph is sure of {lines}, and {others} more were found as text"),
    };
    let all = counted(rename.typed_lines + others, "line");
    let mut lines = vec![format!("To rename {what}, see {all} in {}. {typed}.", counted(rename.files.len(), "file"))];
    let by_kind: Vec<String> =
        rename.other_lines.iter().map(|(kind, lines)| format!("{lines} in {}", files(*kind))).collect();
    lines.extend(list_line(&format!("As text, spelt {}:", rename.spellings.join(" or ")), &by_kind, usize::MAX));
    if rename.of_namesakes > 0 {
        lines.push(format!("Left out: {} of other things with that name.", counted(rename.of_namesakes, "use")));
    }
    lines.extend(list_line("Outside code may use it, as it is exported at", &rename.published_at, 4));
    lines
}

pub(super) fn files(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Code => "code",
        FileKind::Template => "templates",
        FileKind::Config => "config and data",
        FileKind::Test => "tests and examples",
        FileKind::Document => "documents",
        FileKind::Migration => "migrations",
        FileKind::Translation => "translations",
    }
}
