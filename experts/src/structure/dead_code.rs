//! Definitions that look dead: the graph shows no use, and no other line holds the name.

use quorum_graph::{Family, Kind, Language, Node, query};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::loose_ends::rules_out_namesakes;
use super::{Asked, definition};
use crate::findings::{DeadCode, Finding, Heading, NamedSite, Unneeded};
use crate::grep::Haystack;
use crate::{Candidate, Reply};

impl<'a> Asked<'a> {
    pub(super) fn dead_code(&self) -> Reply {
        if self.request.sub_query.kinds.exports {
            self.unneeded(query::unused_exports(self.graph), false)
        } else if self.request.sub_query.kinds.files {
            self.unneeded(query::unimported_files(self.graph), true)
        } else {
            self.unused_definitions()
        }
    }

    fn unneeded(&self, mut nodes: Vec<Node>, are_files: bool) -> Reply {
        nodes.retain(|node| self.is_wanted(node.file()));
        let hit = |(&node, place): (&Node, u32)| Candidate { tier: Some(place), brief: true, ..definition(node) };
        let finding = Finding::Unneeded(Unneeded { are_files, count: nodes.len() });
        Reply::of(finding, nodes.iter().zip(0..).map(hit).collect())
    }

    fn unused_definitions(&self) -> Reply {
        let mut unused = query::unused(self.graph, &|node| self.is_in_application(node), self.cancelled);
        unused.retain(|node| self.is_wanted(node.file()));
        unused.retain(|&node| !self.is_function_expression(node));
        let (suspects, in_doubt) = (unused.len(), self.named_out_of_sight(&unused));
        unused.retain(|node| !in_doubt.contains(node.name()));
        // Outside code can import any Python name, and reflection can call any public method.
        let is_open = |node: Node| {
            !node.is_private() && (node.kind() == Kind::Method || node.file().language() == Some(Language::Python))
        };
        unused.sort_by_key(|&node| (node.is_exported(), is_open(node) && !node.is_exported()));
        let hit = |(&node, place): (&Node, u32)| {
            let heading = match node.is_exported() {
                true => Heading::UnusedExport,
                false if is_open(node) => Heading::UnusedButOpen,
                false => Heading::UnusedAndPrivate,
            };
            Candidate { tier: Some(place), heading: Some(heading), brief: true, ..definition(node) }
        };
        let named =
            |node: &Node| NamedSite { name: node.name().to_owned(), path: node.path().to_owned(), line: node.line() };
        let finding = DeadCode {
            dead_code: unused.iter().map(named).collect(),
            lines: unused.iter().map(|node| node.lines().len()).sum(),
            spared: suspects - unused.len(),
            knows_exports: !self.graph.is_foreign(),
        };
        Reply::of(Finding::DeadCode(finding), unused.iter().zip(0..).map(hit).collect())
    }

    /// As in `(function start() {…})()`, whose name is only a label.
    fn is_function_expression(&self, node: Node) -> bool {
        if node.kind() != Kind::Function || node.file().language().and_then(Language::family) != Some(Family::Script) {
            return false;
        }
        let text = self.text(node.path());
        let line = text.lines().nth((node.line() as usize).saturating_sub(1)).unwrap_or_default();
        let before = line.split_once("function").map_or("", |(before, _)| before);
        before.trim_end().trim_end_matches("async").trim_end().ends_with(['(', '!', ','])
    }

    /// Whether no outside code can import what its file exports, and no framework loads that by its place.
    fn is_in_application(&self, node: Node) -> bool {
        let path = node.path();
        let manifest = |name: &str| {
            let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
            folders.map(|folder| format!("{folder}{name}")).find(|file| self.graph.file_at(file).is_some())
        };
        match node.file().language().and_then(Language::family) {
            _ if self.graph.is_foreign() => false,
            Some(Family::Go) => path.split('/').any(|folder| matches!(folder, "internal" | "cmd")),
            Some(Family::Rust) => manifest("Cargo.toml").is_some_and(|it| {
                let has = |root: &str| self.graph.file_at(&it.replace("Cargo.toml", root)).is_some();
                has("src/main.rs") && !has("src/lib.rs")
            }),
            // A file that nothing imports is loaded in some other way, if at all.
            Some(Family::Script) if node.file().node().incoming().any(|edge| edge.kind.is_import()) => {
                let text = manifest("package.json").map(|path| self.text(&path)).unwrap_or_default();
                let package: Value = serde_json::from_str(&text).unwrap_or_default();
                package["private"] == true && query::published_at(node).is_empty()
            }
            _ => false,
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
            let uses = node.incoming().filter(|edge| rules_out_namesakes(edge, self.graph));
            of_name.extend(uses.map(|edge| (self.graph.node(edge.from).path(), edge.site..edge.site + 1)));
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
