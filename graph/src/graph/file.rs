//! One file of the graph.

use std::cmp::Reverse;

use quorum_segments::native;
use quorum_syntax::{Damage, Kind, Language};

use super::{Graph, Node, OutsideImport};
use crate::citations::Citation;
use crate::stored::{ArchivedFileRecord, ArchivedOutlines, ArchivedRemarks, Key, Outline};
use crate::{FileId, NodeId, UnresolvedCall};

/// A file of the repository. It need not be source.
#[derive(Clone, Copy)]
pub struct File<'g> {
    pub(super) graph: &'g Graph,
    /// Its id.
    pub id: FileId,
    pub(super) data: &'g ArchivedOutlines,
    /// Its number in that segment.
    pub(super) at: u32,
    /// The id of its own node.
    pub(super) first: NodeId,
}

impl<'g> File<'g> {
    /// Relative to the root, with `/`.
    #[inline]
    pub fn path(self) -> &'g str {
        self.data.path(self.record())
    }

    /// None if it has no grammar here, or was not parsed.
    #[inline]
    pub fn language(self) -> Option<Language> {
        native(&self.record().traits.language)
    }

    /// See [`is_test`](crate::is_test).
    #[inline]
    pub fn is_test(self) -> bool {
        self.record().traits.is_test
    }

    /// See [`is_auxiliary`](crate::is_auxiliary).
    #[inline]
    pub fn is_auxiliary(self) -> bool {
        self.record().traits.is_auxiliary
    }

    /// Whether it is what a package offers: a manifest names it, or custom does.
    pub(crate) fn is_entry(self) -> bool {
        self.graph.findings.package_entries.binary_search(&self.node().key()).is_ok()
            || self.node().by_convention(|customs, _| customs.is_package_entry(self.path()))
    }

    /// Why it parsed only in part.
    pub fn damage(self) -> Option<Damage> {
        native(&self.record().traits.damage)
    }

    /// The node that stands for the file.
    #[inline]
    pub fn node(self) -> Node<'g> {
        Node {
            graph: self.graph,
            id: self.first,
            file: self.id,
            data: self.data,
            at: self.record().first_node.to_native(),
        }
    }

    /// That node, then its definitions.
    #[inline]
    pub fn nodes(self) -> impl ExactSizeIterator<Item = Node<'g>> + Clone {
        let first = self.node();
        let end = self.data.files[self.at as usize + 1].first_node.to_native();
        (0..end - first.at).map(move |distance| first.later(distance))
    }

    /// Its definitions, parents before their children.
    pub fn definitions(self) -> impl Iterator<Item = Node<'g>> + Clone {
        self.nodes().skip(1)
    }

    /// The definition that has this index in the file's facts.
    pub fn definition(self, index: u32) -> Node<'g> {
        self.node().later(1 + index)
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
        for node in &inner {
            table[node.start_line() as usize..=node.end_line() as usize].fill(node.id);
        }
        move |line| table.get(line as usize).map_or(self.node(), |&id| self.graph.node(id))
    }

    pub(crate) fn is_for_linker(self) -> bool {
        self.record().traits.is_for_linker
    }

    pub(crate) fn outline(self) -> Outline {
        self.data.outline(self.at as usize)
    }

    pub(crate) fn remarks(self) -> Option<&'g ArchivedRemarks> {
        self.graph.tables.remarks.get(self.id.0)
    }

    pub(crate) fn unresolved_calls(self) -> impl Iterator<Item = UnresolvedCall> {
        let calls = self.remarks().into_iter().flat_map(|remarks| remarks.unresolved.iter());
        calls.filter_map(|call| native::<UnresolvedCall<Key>>(call).map(|key| self.graph.numbering.id(key)))
    }

    /// Each with the node that it is in.
    pub(crate) fn citations(self) -> impl Iterator<Item = (Node<'g>, Citation)> {
        self.data.citations(self.at as usize).map(move |citation| (self.node().later(citation.from), citation))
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
        self.remarks().into_iter().flat_map(move |remarks| outside_imports(self.id, remarks))
    }

    #[inline]
    fn record(self) -> &'g ArchivedFileRecord {
        &self.data.files[self.at as usize]
    }
}

pub(super) fn outside_imports(file: FileId, remarks: &ArchivedRemarks) -> impl Iterator<Item = OutsideImport<'_>> {
    remarks.outside_imports.iter().map(move |import| OutsideImport {
        file,
        specifier: &import.specifier,
        line: import.line.to_native(),
        is_dangling: import.is_dangling,
    })
}
