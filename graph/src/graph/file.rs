//! One file of the graph.

use std::cmp::Reverse;
use std::ops::Range;

use quorum_syntax::{Damage, Kind, Language, Wire};

use super::{ArchivedFileRecord, Graph, Node, OutsideImport, native};
use crate::ducks::{Passed, UntypedUse};
use crate::edge::Citation;
use crate::wiring::Holder;
use crate::{Edge, FileId, NodeId, UnresolvedCall};

/// A file of the repository. It need not be source.
#[derive(Clone, Copy)]
pub struct File<'g> {
    pub(super) graph: &'g Graph,
    /// Its id.
    pub id: FileId,
    pub(super) record: &'g ArchivedFileRecord,
}

impl<'g> File<'g> {
    /// Relative to the root, with `/`.
    pub fn path(self) -> &'g str {
        self.graph.text(&self.record.path)
    }

    /// None if it has no grammar here, or was not parsed.
    pub fn language(self) -> Option<Language> {
        native(&self.record.language)
    }

    /// See [`is_test`](crate::is_test).
    pub fn is_test(self) -> bool {
        self.record.is_test
    }

    /// See [`is_auxiliary`](crate::is_auxiliary).
    pub fn is_auxiliary(self) -> bool {
        self.record.is_auxiliary
    }

    /// Whether it is what a package offers: a manifest names it, or custom does.
    pub(crate) fn is_entry(self) -> bool {
        self.record.is_entry || self.node().by_convention(|customs, _| customs.is_package_entry(self.path()))
    }

    /// Why it parsed only in part.
    pub fn damage(self) -> Option<Damage> {
        native(&self.record.damage)
    }

    /// The node that stands for the file.
    pub fn node(self) -> Node<'g> {
        self.graph.node(native(&self.record.node))
    }

    pub(super) fn node_ids(self) -> Range<u32> {
        let first = self.record.node.0.to_native();
        first..first + 1 + self.record.definitions.to_native()
    }

    /// Its definitions, parents before their children.
    pub fn definitions(self) -> impl Iterator<Item = Node<'g>> + Clone {
        self.node_ids().skip(1).map(|id| self.graph.node(NodeId(id)))
    }

    /// The definition that has this index in the file's facts.
    pub fn definition(self, index: u32) -> Node<'g> {
        self.graph.node(NodeId(self.node_ids().start + 1 + index))
    }

    /// What each line belongs to: the innermost function, type, section or top-level variable, or else the file.
    pub fn owners(self) -> impl Fn(u32) -> Node<'g> {
        let mut inner: Vec<Node> =
            self.definitions().filter(|node| !matches!(node.kind(), Kind::Field | Kind::Namespace)).collect();
        // Of two with the same lines, the first is the outer one, which a reader means by that line.
        inner.sort_by_key(|node| {
            Reverse((node.lines().len(), node.kind() == Kind::Extension, node.kind() != Kind::Route, node.id))
        });
        let mut table = vec![self.node().id; inner.iter().map(|node| node.end_line() as usize + 1).max().unwrap_or(0)];
        inner.iter().for_each(|node| table[node.start_line() as usize..=node.end_line() as usize].fill(node.id));
        move |line| table.get(line as usize).map_or(self.node(), |&id| self.graph.node(id))
    }

    pub(crate) fn edges(self) -> impl Iterator<Item = Edge> {
        self.graph.edges_from(self.node_ids())
    }

    pub(crate) fn unresolved_calls(self) -> impl Iterator<Item = UnresolvedCall> {
        self.graph.unresolved_from(self.node_ids())
    }

    pub(crate) fn citations(self) -> impl Iterator<Item = Citation> {
        let (all, nodes) = (&self.graph.citations, self.node_ids());
        let [start, end] = [nodes.start, nodes.end].map(|node| all.partition_point(|citation| citation.from.0 < node));
        all[start..end].iter().map(native)
    }

    pub(crate) fn wires(self) -> impl Iterator<Item = Wire<Holder>> {
        let all = &self.graph.wires;
        let own = all[all.partition_point(|record| record.file.0 < self.id.0)..].iter();
        let own = own.take_while(move |record| record.file.0 == self.id.0);
        own.filter_map(|record| rkyv::api::low::deserialize::<_, rkyv::rancor::Error>(&record.wire).ok())
    }

    pub(crate) fn untyped_uses(self) -> impl Iterator<Item = UntypedUse> {
        let (all, nodes) = (&self.graph.untyped_uses, self.node_ids());
        let [start, end] = [nodes.start, nodes.end].map(|node| all.partition_point(|used| used.from.0 < node));
        all[start..end].iter().map(native)
    }

    pub(crate) fn passed(self) -> impl Iterator<Item = Passed> {
        let all = &self.graph.passed;
        let own = all[all.partition_point(|record| record.0.0 < self.id.0)..].iter();
        own.take_while(move |record| record.0.0 == self.id.0).map(|record| native(&record.1))
    }

    /// Whether it is source in a language that has a graph.
    pub fn is_code(self) -> bool {
        self.language().map_or(self.graph.is_foreign, |language| language.family().is_some())
    }

    /// Whether its language has only an outline, so that its calls are matched by name.
    pub fn is_outline(self) -> bool {
        self.language().and_then(Language::family).is_some_and(|family| family.semantics().is_outline())
    }

    /// Its imports that lead to no file here.
    pub fn outside_imports(self) -> impl Iterator<Item = OutsideImport<'g>> {
        let all = &self.graph.outside_imports;
        let own = all[all.partition_point(|import| import.file.0 < self.id.0)..].iter();
        own.take_while(move |import| import.file.0 == self.id.0).map(|record| self.graph.outside_import(record))
    }
}
