//! Two versions of a file, line by line.

use imara_diff::{Algorithm, InternedInput};
use quorum_graph::{Kind, Node};

/// One version. Lines count from 1.
#[derive(Default)]
pub(crate) struct Side {
    lines: Vec<String>,
    /// For each line, the same one in the other version.
    twins: Vec<Option<u32>>,
}

/// The old version and the new. Space at a line's end, and so its kind of ending, is no difference.
pub(super) fn compare(before: &[u8], after: &[u8]) -> [Side; 2] {
    let [mut old, mut new] = [before, after].map(|bytes| {
        let lines: Vec<String> = quorum_index::decode(bytes).lines().map(|line| line.trim_end().to_owned()).collect();
        Side { twins: vec![None; lines.len()], lines }
    });
    let mut input = InternedInput::default();
    input.update_before(old.lines.iter().map(String::as_str));
    input.update_after(new.lines.iter().map(String::as_str));
    let mut diff = imara_diff::Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let kept_before = (0..old.lines.len() as u32).filter(|&line| !diff.is_removed(line));
    for (then, now) in kept_before.zip((0..new.lines.len() as u32).filter(|&line| !diff.is_added(line))) {
        (old.twins[then as usize], new.twins[now as usize]) = (Some(now + 1), Some(then + 1));
    }
    [old, new]
}

impl Side {
    pub(crate) fn line(&self, number: u32) -> &str {
        self.lines.get((number as usize).wrapping_sub(1)).map_or("", String::as_str)
    }

    pub(crate) fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(String::as_str)
    }

    pub(crate) fn twin(&self, number: u32) -> Option<u32> {
        *self.twins.get((number as usize).checked_sub(1)?)?
    }

    /// The lines that the other version lacks.
    pub(crate) fn own_lines(&self) -> impl Iterator<Item = u32> {
        (1..=self.lines.len() as u32).filter(|&line| self.twin(line).is_none())
    }

    /// Whether a line of a definition is blank, a comment or a docstring.
    pub(super) fn is_idle(&self, node: Node, line: u32) -> bool {
        let text = self.line(line).trim_start();
        matches!(text, "" | "*")
            || node.by_convention(|customs, _| customs.is_comment(text))
            || (node.doc().contains(&line) && line != node.line())
    }

    /// A definition's code, line by line.
    pub(super) fn code<'s>(&'s self, node: Node<'s>) -> impl Iterator<Item = &'s str> {
        node.lines().filter(move |&line| !self.is_idle(node, line)).map(|line| self.line(line))
    }

    /// What its users rely on, without spacing: its head, up to the body or the value.
    pub(super) fn signature(&self, node: Node) -> String {
        // The head of what holds it may stand on the same line.
        let first = self.line(node.line());
        let before_name = first.find(node.name()).filter(|_| node.parent().is_some_and(|it| it.line() == node.line()));
        let start = before_name.and_then(|at| first[..at].rfind('{')).map_or(0, |brace| brace + 1);
        let later = (node.line() + 1..=node.header_end_line()).map(|line| self.line(line));
        let head: String = std::iter::once(&first[start..]).chain(later).flat_map(str::split_whitespace).collect();
        let head = head.replace(",)", ")");
        let ends_in_colon = node.by_convention(|customs, _| customs.has_colon_after_head());
        let mut depth = 0;
        let end = head.char_indices().find(|&(at, character)| {
            depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
            depth == 0
                && match character {
                    '=' => node.kind().is_data() || node.kind() == Kind::Type || head[at..].starts_with("=>"),
                    ':' => ends_in_colon && !node.kind().is_data(),
                    _ => character == '{' && !head[..at].ends_with([':', '<', '|']),
                }
        });
        head[..end.map_or(head.len(), |(at, _)| at)].to_owned()
    }
}
