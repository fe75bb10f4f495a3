//! The lines that hold a key under any of the names that code gives it.

use quorum_graph::{Node, words};
use quorum_index::terms::{Term, of_text};

use crate::structure::{GraphQuestion, is_generated};

#[derive(Clone, Copy)]
pub(super) struct Line<'g> {
    pub(super) node: Node<'g>,
    pub(super) number: u32,
    pub(super) is_string: bool,
    pub(super) is_in_comment: bool,
}

/// In snake_case, camelCase and PascalCase, and as accessors. None for one word, which may be anything's name.
pub(super) fn spellings(name: &str) -> Vec<String> {
    let Some([snake_case, camel_case, pascal_case]) = words::cases(name) else { return Vec::new() };
    let accessors = ["get", "set", "is"].map(|verb| format!("{verb}{pascal_case}"));
    [snake_case, camel_case, pascal_case].into_iter().chain(accessors).collect()
}

/// Those of its words, without the one for all of them joined.
pub(super) fn terms_of_parts(name: &str) -> Vec<Term> {
    words::parts(name).flat_map(of_text).collect()
}

/// The `port` of `port: read("PORT")`, `let port = …` or `self.port = …`.
pub(super) fn assigned_name(line: &str) -> Option<&str> {
    // A field of a Go struct, with a tag.
    if line.ends_with("\"`") {
        return line.split_whitespace().next();
    }
    if let Some((key, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once("\":")) {
        return Some(key).filter(|key| !key.contains(['"', ' ']));
    }
    let (left, _) = line.split_once(['=', ':']).filter(|(left, _)| !left.contains(['(', '"', '\'', '!', '<', '>']))?;
    let name = left.trim_end().rsplit([' ', '\t', '.']).next()?;
    (!name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')).then_some(name)
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn lines_with(&self, names: &[String]) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let is_wanted = |path: &str| self.request.is_in_scope(path) && !is_generated(path);
        for (path, found) in self.haystack().occurrences(&names, is_wanted) {
            let Some(file) = self.graph.file_at(path) else { continue };
            if self.lines_of(path).first().is_some_and(|first| first.contains("Code generated")) {
                continue;
            }
            let owner = file.owners();
            for it in found.iter().filter(|it| !it.starts_longer_key()) {
                let is_string = it.is_whole_string();
                let is_in_comment = it.is_in_comment();
                lines.push(Line { node: owner(it.line), number: it.line, is_string, is_in_comment });
            }
        }
        lines
    }

    pub(super) fn source_line(&self, node: Node, number: u32) -> String {
        self.lines_of(node.path()).get(number.saturating_sub(1) as usize).cloned().unwrap_or_default()
    }
}
