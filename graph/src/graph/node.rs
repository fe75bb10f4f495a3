//! One node of the graph, with its place among the others.

use std::ops::Range;

use quorum_syntax::Kind;

use super::{ArchivedNodeRecord, File, Graph, NodeRecord, native};
use crate::{Edge, NodeId, UnresolvedCall};

/// A file or a definition.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(super) graph: &'g Graph,
    /// Its id.
    pub id: NodeId,
    pub(super) record: &'g ArchivedNodeRecord,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'g> Node<'g> {
    /// The graph that it is in.
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    /// Its plain name. A file's is its path.
    pub fn name(self) -> &'g str {
        self.graph.text(&self.record.name)
    }

    /// Its name after those of the definitions around it. A section or a route needs no other name than its own.
    pub fn qualified(self) -> String {
        let outer = self.ancestors().filter(|_| !matches!(self.kind(), Kind::Section | Kind::Route));
        let mut names: Vec<&str> = std::iter::once(self).chain(outer).map(Node::name).collect();
        names.reverse();
        names.join(".")
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        native(&self.record.kind)
    }

    /// Whether it stands for a file.
    pub fn is_file(self) -> bool {
        self.kind() == Kind::File
    }

    /// The file that it is in.
    pub fn file(self) -> File<'g> {
        self.graph.file(native(&self.record.file))
    }

    /// The path of that file.
    pub fn path(self) -> &'g str {
        self.file().path()
    }

    /// The line of its name.
    pub fn line(self) -> u32 {
        self.record.line.to_native()
    }

    /// Its first line, with decorators and overloads.
    pub fn start_line(self) -> u32 {
        self.record.start_line.to_native()
    }

    /// The last line of its signature.
    pub fn header_end_line(self) -> u32 {
        self.record.header_end_line.to_native()
    }

    /// Its last line.
    pub fn end_line(self) -> u32 {
        self.record.end_line.to_native()
    }

    /// All its lines.
    pub fn lines(self) -> Range<u32> {
        self.start_line()..self.end_line() + 1
    }

    /// The lines of its docstring, or of the comment above it.
    pub fn doc(self) -> Range<u32> {
        self.record.doc[0].to_native()..self.record.doc[1].to_native()
    }

    /// Whether its module exports it, or lists it in `__all__`.
    pub fn is_exported(self) -> bool {
        self.record.exported
    }

    /// Whether the language, or custom, keeps it to its own class or module.
    pub fn is_private(self) -> bool {
        self.record.private
    }

    /// Whether it extends or implements something that is not in the repository.
    pub fn has_outside_supertype(self) -> bool {
        // A variable that holds a class got it from a factory.
        let is_own = |edge: &Edge| edge.kind == crate::EdgeKind::Inherits && !self.graph.node(edge.to).kind().is_data();
        self.outgoing().filter(is_own).count() < usize::from(self.record.supertypes)
    }

    /// Whether it is a test, or only for tests.
    pub fn is_test(self) -> bool {
        self.record.test || self.file().is_test()
    }

    /// Whether a decorator receives it.
    pub fn is_decorated(self) -> bool {
        self.record.decorated
    }

    /// The definition that it is a part of, if it is not at the top level.
    pub fn parent(self) -> Option<Node<'g>> {
        Some(self.graph.node(native(&self.record.parent))).filter(|parent| !parent.is_file())
    }

    /// The definitions around it, from the inside out.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'g>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The nearest function, method or type: itself or one around it.
    pub fn named_scope(self) -> Option<Node<'g>> {
        std::iter::once(self).chain(self.ancestors()).find(|node| node.kind().is_function() || node.kind().is_type())
    }

    /// The definitions directly inside it.
    pub fn children(self) -> impl Iterator<Item = Node<'g>> {
        let later = if self.record.has_children { self.id.0 + 1..self.file().node_ids().end } else { 0..0 };
        later.map(|id| self.graph.node(NodeId(id))).filter(move |node| node.record.parent.0 == self.id.0)
    }

    /// The blocks that add methods to a type, in any file.
    pub fn extensions(self) -> impl Iterator<Item = Node<'g>> {
        let edges = self.kind().is_type().then(|| self.incoming()).into_iter().flatten();
        edges.filter(|edge| edge.kind == crate::EdgeKind::Extends).map(|edge| self.graph.node(edge.from))
    }

    /// For such a block, its type, if that is in the repository. For anything else, itself.
    pub fn extended(self) -> Node<'g> {
        let mut edges = (self.kind() == Kind::Extension).then(|| self.outgoing()).into_iter().flatten();
        edges.find(|edge| edge.kind == crate::EdgeKind::Extends).map_or(self, |edge| self.graph.node(edge.to))
    }

    /// For a prototype, the definitions that have its body.
    pub fn bodies(self) -> impl Iterator<Item = Node<'g>> {
        let edges = self.kind().is_function().then(|| self.outgoing()).into_iter().flatten();
        edges.filter(|edge| edge.kind == crate::EdgeKind::Declares).map(|edge| self.graph.node(edge.to))
    }

    /// The prototypes that stand for it.
    pub fn prototypes(self) -> impl Iterator<Item = Node<'g>> {
        self.incoming().filter(|edge| edge.kind == crate::EdgeKind::Declares).map(|edge| self.graph.node(edge.from))
    }

    /// Whether it only stands for a definition elsewhere in the repository.
    pub fn is_prototype(self) -> bool {
        self.bodies().next().is_some()
    }

    /// Its children, and those of its extensions.
    pub fn members(self) -> impl Iterator<Item = Node<'g>> {
        std::iter::once(self).chain(self.extensions()).flat_map(Node::children)
    }

    /// Itself and, for a file or a type, everything inside it or its extensions.
    pub fn with_members(self) -> Vec<Node<'g>> {
        let with_inner = |whole: Node<'g>| {
            let stands_for_members = !whole.kind().is_function() && whole.record.has_children;
            let inside = move |node: &Node| whole.is_file() || node.ancestors().any(|outer| outer == whole);
            let members = stands_for_members.then(|| whole.file().definitions().filter(inside));
            std::iter::once(whole).chain(members.into_iter().flatten())
        };
        std::iter::once(self).chain(self.extensions()).flat_map(with_inner).collect()
    }

    /// The uses that are written in it, in the order of their lines.
    pub fn outgoing(self) -> impl ExactSizeIterator<Item = Edge> {
        self.graph.edges_from(self.id.0..self.id.0 + 1)
    }

    /// Its uses, in the order of their files.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = Edge> {
        let [start, end] = [0, 1].map(|next| self.graph.first_incoming[self.id.0 as usize + next].to_native() as usize);
        self.graph.incoming[start..end].iter().map(|&edge| native(&self.graph.edges[edge.to_native() as usize]))
    }

    /// The calls in it that the types gave no target.
    pub fn unresolved_calls(self) -> impl Iterator<Item = UnresolvedCall> {
        self.graph.unresolved_from(self.id.0..self.id.0 + 1)
    }

    pub(crate) fn record(self) -> NodeRecord {
        native(self.record)
    }
}
