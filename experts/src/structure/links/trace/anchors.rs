//! The code that a trace's question names outright, or whose text it quotes.

use quorum_graph::query::{Match, look_up};
use quorum_graph::{File, Node, NodeId, Part, Space, table_key};
use rustc_hash::FxHashSet;

use super::steps::runs;
use crate::structure::GraphQuestion;

/// A text that more code than this shows, or a name that more has, points nowhere.
const MAX_ANCHORS: usize = 6;

impl<'a> GraphQuestion<'a> {
    /// For each name and quoted text of the question that the code has, the code that it means.
    pub(super) fn anchors(&self) -> Vec<FxHashSet<NodeId>> {
        let keys = self.request.sub_query.links.iter().flat_map(|links| &links.keys);
        let anchor = |key: &String| {
            let is_quoted = self.request.question.contains(&format!("\"{key}\""));
            let nodes = if is_quoted { self.showing(key) } else { self.named(key) };
            nodes.into_iter().filter(|it| self.may_be_traced(it.file())).map(|it| it.id).collect::<FxHashSet<_>>()
        };
        keys.map(anchor).filter(|it| !it.is_empty()).collect()
    }

    /// A table stands for the code that writes it, and a class for its methods.
    fn named(&self, name: &str) -> Vec<Node<'a>> {
        let writes = self.graph.links_of(Space::Table, &table_key(name)).filter(|link| link.part == Part::Writes);
        let writers: Vec<Node> = writes.map(|link| link.node).collect();
        let reading = look_up(self.graph, name);
        if !writers.is_empty()
            || !matches!(reading.matched, Match::Exact | Match::Several)
            || reading.meant().len() > MAX_ANCHORS
        {
            return writers;
        }
        reading.meant().iter().flat_map(|node| node.with_members()).filter(|&it| runs(it)).collect()
    }

    /// The code that shows a text, itself or by a translation's key.
    fn showing(&self, text: &str) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        let mut keys = Vec::new();
        let texts = [text];
        for (path, found) in self.haystack().occurrences(&texts, |_| true) {
            let Some(file) = self.graph.file_at(path) else { continue };
            let owner = file.owners();
            let source = self.text(path);
            for line in found.iter().filter(|it| !it.is_in_comment()).map(|it| it.line) {
                let lines: Vec<&str> = source.lines().take(line as usize).collect();
                let is_whole = |line: &&str| {
                    ["\"", "'", ">", " "].iter().any(|open| {
                        line.split_once(&format!("{open}{text}"))
                            .is_some_and(|(_, rest)| !rest.trim_start().starts_with(char::is_alphanumeric))
                    })
                };
                match lines.last().filter(|it| is_whole(it)) {
                    Some(_) if runs(owner(line)) => nodes.push(owner(line)),
                    Some(_) if !file.is_code() => {
                        keys.extend(crate::grep::keys_of_line(path, &lines).into_iter().take(1))
                    }
                    _ => {}
                }
            }
        }
        keys.sort();
        keys.dedup();
        let keys: Vec<&str> = keys.iter().map(String::as_str).filter(|key| *key != text).take(MAX_ANCHORS).collect();
        for (path, found) in self.haystack().occurrences(&keys, |_| true) {
            let owners = self.graph.file_at(path).map(File::owners);
            nodes.extend(owners.iter().flat_map(|owner| found.iter().map(|it| owner(it.line))).filter(|&it| runs(it)));
        }
        nodes.dedup();
        if nodes.len() > MAX_ANCHORS { Vec::new() } else { nodes }
    }
}
