//! Definitions that look dead: the graph shows no use, and no other line holds the name.

use quorum_graph::pack::{Folder, ModuleSystem};
use quorum_graph::{Kind, Node, query};
use rustc_hash::{FxHashMap, FxHashSet};

use super::loose_ends::rules_out_namesakes;
use super::{GraphQuestion, definition};
use crate::findings::{DeadCode, Finding, Heading, NamedSite, Unneeded};
use crate::grep::Haystack;
use crate::{Candidate, Reply};

impl<'a> GraphQuestion<'a> {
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
        unused.retain(|&node| !self.is_used_without_its_name(node));
        let suspects = unused.len();
        let in_doubt = self.named_out_of_sight(&unused);
        unused.retain(|node| !in_doubt.contains(node.name()));
        // Outside code can import any name of a module that lists no exports, and reflection can call any public method.
        let is_open = |node: Node| {
            !node.is_private()
                && (node.kind() == Kind::Method || node.by_semantics(|it| it.modules == ModuleSystem::Submodules))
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

    fn is_used_without_its_name(&self, node: Node) -> bool {
        let line =
            || self.lines_of(node.path()).get((node.line() as usize).saturating_sub(1)).cloned().unwrap_or_default();
        let lines = || self.lines_of(node.path());
        node.kind() == Kind::Function
            && node.by_convention(|customs, _| customs.is_label(&line) || customs.composes_names(&lines))
    }

    /// Whether no outside code can import what its file exports, and no framework loads that by its place.
    fn is_in_application(&self, node: Node) -> bool {
        let root = Folder { code: self.graph, path: "", text: &|path| self.text(path) };
        !self.graph.is_foreign() && node.by_convention(|customs, it| customs.is_in_application(it, &root))
    }

    /// The names that stand on a line which the graph can't account for: in a string, a template or a manifest.
    fn named_out_of_sight(&self, unused: &[Node<'a>]) -> FxHashSet<&'a str> {
        let names: FxHashSet<&str> = unused.iter().map(|node| node.name()).collect();
        let mut accounted = FxHashMap::default();
        for node in names.iter().flat_map(|name| self.graph.named(name)) {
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
