//! Definitions that look dead: the graph shows no use, and no other line holds the name.

use quorum_graph::{Kind, Language, Node, query};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{Asked, definition};
use crate::grep::Haystack;
use crate::wording::counted;
use crate::{Candidate, Reply};

impl<'a> Asked<'a> {
    pub(super) fn dead_code(&self) -> Reply {
        if self.request.sub_query.kinds.exports {
            self.unneeded(query::unused_exports(self.graph), "No other file uses", "export")
        } else if self.request.sub_query.kinds.files {
            self.unneeded(query::unimported_files(self.graph), "Nothing imports", "file")
        } else {
            self.unused_definitions()
        }
    }

    fn unneeded(&self, mut nodes: Vec<Node>, verb: &str, noun: &str) -> Reply {
        nodes.retain(|node| self.is_wanted(node.file()));
        let summary = format!(
            "{verb} {}.\nEntry points and tests are left out. A framework may still load one by its name or its place.",
            counted(nodes.len(), noun)
        );
        let hit = |(&node, place): (&Node, u32)| Candidate { tier: Some(place), brief: true, ..definition(node) };
        Reply { summary: Some(summary), ..Reply::new(nodes.iter().zip(0..).map(hit).collect()) }
    }

    fn unused_definitions(&self) -> Reply {
        let mut unused = query::unused(self.graph, self.cancelled);
        unused.retain(|node| self.is_wanted(node.file()));
        let (suspects, in_doubt) = (unused.len(), self.named_out_of_sight(&unused));
        unused.retain(|node| !in_doubt.contains(node.name()));
        // Outside code can import any Python name, and reflection can call any public method.
        let is_open = |node: Node| {
            !node.is_private() && (node.kind() == Kind::Method || node.file().language() == Some(Language::Python))
        };
        unused.sort_by_key(|&node| is_open(node));
        let hit = |(&node, place): (&Node, u32)| {
            let group = if is_open(node) {
                "Unused here, but open to outside code and to reflection"
            } else {
                "Unused, and private"
            };
            Candidate { tier: Some(place), group: Some(group.to_owned()), brief: true, ..definition(node) }
        };
        let verdict = match unused.len() {
            0 => "No definition looks dead.".to_owned(),
            count => format!(
                "Nothing seems to use {}, of {} in all.",
                counted(count, "definition"),
                counted(unused.iter().map(|node| node.lines().len()).sum(), "line")
            ),
        };
        let spared = match suspects - unused.len() {
            0 => String::new(),
            count => format!(", as well as {count} whose name stands elsewhere, such as in a string"),
        };
        let exports = if self.graph.is_foreign() {
            "This graph doesn't say what is exported. Left out are"
        } else {
            "Left out are exports,"
        };
        let summary = format!(
            "{verdict}\n{exports} entry points, subclasses, overrides, decorated handlers and tests{spared}. \
             A name that is put together at run time is not seen."
        );
        let report: Vec<Value> =
            unused.iter().map(|node| json!({"path": node.path(), "line": node.line(), "name": node.name()})).collect();
        Reply {
            summary: Some(summary),
            report: Some(json!({"dead_code": report})),
            ..Reply::new(unused.iter().zip(0..).map(hit).collect())
        }
    }

    /// The names that stand on a line which the graph can't account for: in a string, a template or a manifest.
    fn named_out_of_sight(&self, unused: &[Node<'a>]) -> FxHashSet<&'a str> {
        let names: FxHashSet<&str> = unused.iter().map(|node| node.name()).collect();
        let mut accounted = FxHashMap::default();
        for node in self.graph.nodes().filter(|node| names.contains(node.name())) {
            let is_unused = unused.binary_search_by_key(&node.id, |unused| unused.id).is_ok();
            let own = if is_unused { node.lines() } else { node.start_line()..node.header_end_line() + 1 };
            let of_name: &mut Vec<_> = accounted.entry(node.name()).or_default();
            of_name.push((node.path(), own));
            of_name.extend(node.incoming().map(|edge| (self.graph.node(edge.from).path(), edge.site..edge.site + 1)));
        }
        let is_prose = |file: &quorum_graph::File| file.language().is_some() && !file.is_code();
        // Another tool's graph numbers its files in its own way.
        let index = self.request.context.index.as_deref().filter(|_| !self.graph.is_foreign());
        let files =
            self.graph.files().filter(|file| !is_prose(file)).map(|file| (file.path(), Some(file.id))).collect();
        let haystack = Haystack::new(&self.request.repo, index, files, self.cancelled);
        haystack.unaccounted(&names, |name, path, line| {
            accounted[name].iter().any(|(own, lines)| lines.contains(&line) && *own == path)
        })
    }
}
