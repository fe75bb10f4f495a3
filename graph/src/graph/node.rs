//! One node of the graph, with its place among the others.

use std::ops::Range;

use quorum_segments::native;
use quorum_syntax::Kind;

use super::{File, Graph};
use crate::stored::{ArchivedOutlines, Details, Flag, Key};
use crate::{Edge, FileId, NodeId, UnresolvedCall};

/// A file or a definition.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(super) graph: &'g Graph,
    /// Its id.
    pub id: NodeId,
    pub(super) file: FileId,
    pub(super) data: &'g ArchivedOutlines,
    /// Its number in that segment.
    pub(super) at: u32,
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
    #[inline]
    pub fn name(self) -> &'g str {
        let route = (self.kind() == Kind::Route).then(|| self.graph.route_name(self.id)).flatten();
        route.unwrap_or_else(|| self.data.name(self.at as usize))
    }

    /// Its name after those of the definitions around it. A section or a route needs no other name than its own.
    pub fn qualified(self) -> String {
        let outer = self.ancestors().filter(|_| !matches!(self.kind(), Kind::Section | Kind::Route));
        let mut names: Vec<&str> = std::iter::once(self).chain(outer).map(Node::name).collect();
        names.reverse();
        names.join(".")
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        native(&self.data.nodes[self.at as usize].kind)
    }

    /// Whether it stands for a file.
    #[inline]
    pub fn is_file(self) -> bool {
        self.kind() == Kind::File
    }

    /// The file that it is in.
    #[inline]
    pub fn file(self) -> File<'g> {
        let at = u32::from(self.data.nodes[self.at as usize].file.to_native());
        let first = self.id.0 - (self.at - self.data.files[at as usize].first_node.to_native());
        File { graph: self.graph, id: self.file, data: self.data, at, first: NodeId(first) }
    }

    /// The path of that file.
    #[inline]
    pub fn path(self) -> &'g str {
        self.file().path()
    }

    /// The line of its name.
    #[inline]
    pub fn line(self) -> u32 {
        self.data.nodes[self.at as usize].line.to_native()
    }

    /// Its first line, with decorators and overloads.
    pub fn start_line(self) -> u32 {
        self.line().wrapping_add_signed(self.details().start_line)
    }

    /// The last line of its signature.
    pub fn header_end_line(self) -> u32 {
        self.line().wrapping_add_signed(self.details().header_end_line)
    }

    /// Its last line.
    pub fn end_line(self) -> u32 {
        self.line().wrapping_add_signed(self.details().end_line)
    }

    /// All its lines.
    pub fn lines(self) -> Range<u32> {
        self.start_line()..self.end_line() + 1
    }

    /// The lines of its docstring, or of the comment above it.
    pub fn doc(self) -> Range<u32> {
        let Details { doc_start, doc_lines, .. } = self.details();
        let start = if doc_lines == 0 { 0 } else { self.line().wrapping_add_signed(doc_start) };
        start..start + doc_lines
    }

    /// Whether its module exports it, or lists it in `__all__`.
    pub fn is_exported(self) -> bool {
        self.has(Flag::Exported)
    }

    /// Whether the language, or custom, keeps it to its own class or module.
    pub fn is_private(self) -> bool {
        self.has(Flag::Private)
    }

    /// Whether it extends or implements something that is not in the repository.
    pub fn has_outside_supertype(self) -> bool {
        // A variable that holds a class got it from a factory.
        let is_own = |edge: &Edge| edge.kind == crate::EdgeKind::Inherits && !self.graph.node(edge.to).kind().is_data();
        self.outgoing_structure().filter(is_own).count() < usize::from(self.details().supertypes)
    }

    /// Whether it is a test, or only for tests.
    pub fn is_test(self) -> bool {
        self.is_declared_test() || self.file().is_test()
    }

    /// Whether a decorator receives it.
    pub fn is_decorated(self) -> bool {
        self.has(Flag::Decorated)
    }

    /// The definition that it is a part of, if it is not at the top level.
    #[inline]
    pub fn parent(self) -> Option<Node<'g>> {
        let distance = self.details().parent;
        (distance > 0).then(|| Node { id: NodeId(self.id.0 - distance), at: self.at - distance, ..self })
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
        let is_child =
            move |&distance: &u32| self.later(distance).details().parent == if self.is_file() { 0 } else { distance };
        (1..self.details().last_child + 1).filter(is_child).map(move |distance| self.later(distance))
    }

    /// The blocks that add methods to a type, in any file.
    pub fn extensions(self) -> impl Iterator<Item = Node<'g>> {
        let edges = self.kind().is_type().then(|| self.incoming_structure()).into_iter().flatten();
        edges.filter(|edge| edge.kind == crate::EdgeKind::Extends).map(|edge| self.graph.node(edge.from))
    }

    /// For such a block, its type, if that is in the repository. For anything else, itself.
    pub fn extended(self) -> Node<'g> {
        let mut edges = (self.kind() == Kind::Extension).then(|| self.outgoing_structure()).into_iter().flatten();
        edges.find(|edge| edge.kind == crate::EdgeKind::Extends).map_or(self, |edge| self.graph.node(edge.to))
    }

    /// For a prototype, the definitions that have its body.
    pub fn bodies(self) -> impl Iterator<Item = Node<'g>> {
        let edges = self.kind().is_function().then(|| self.outgoing_structure()).into_iter().flatten();
        edges.filter(|edge| edge.kind == crate::EdgeKind::Declares).map(|edge| self.graph.node(edge.to))
    }

    /// The prototypes that stand for it.
    pub fn prototypes(self) -> impl Iterator<Item = Node<'g>> {
        let edges = self.incoming_structure();
        edges.filter(|edge| edge.kind == crate::EdgeKind::Declares).map(|edge| self.graph.node(edge.from))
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
            let stands_for_members = !whole.kind().is_function() && whole.details().last_child > 0;
            let inside = move |node: &Node| whole.is_file() || node.ancestors().any(|outer| outer == whole);
            let members = stands_for_members.then(|| whole.file().definitions().filter(inside));
            std::iter::once(whole).chain(members.into_iter().flatten())
        };
        std::iter::once(self).chain(self.extensions()).flat_map(with_inner).collect()
    }

    /// The calls in it that the types gave no target.
    pub fn unresolved_calls(self) -> impl Iterator<Item = UnresolvedCall> {
        let numbering = &self.graph.numbering;
        let in_file = self.file().remarks().map_or(&[][..], |remarks| &remarks.unresolved);
        let first = in_file.partition_point(|call| numbering.id(native(&call.from)) < Some(self.id));
        let own = move |key| numbering.id(key).filter(|&id| id == self.id);
        in_file[first..].iter().map_while(move |call| native::<UnresolvedCall<Key>>(call).map(own))
    }

    /// Whether the source marks it as a test, wherever its file is.
    pub(crate) fn is_declared_test(self) -> bool {
        self.has(Flag::Test)
    }

    /// Whether it is such a test, or its file is beside the product.
    pub(crate) fn is_auxiliary(self) -> bool {
        self.is_declared_test() || self.file().is_auxiliary()
    }

    /// Its parent, or else its file.
    pub(crate) fn holder(self) -> Node<'g> {
        self.parent().unwrap_or_else(|| self.file().node())
    }

    /// See [`Definition::signature`](crate::Definition::signature).
    pub(crate) fn signature(self) -> u32 {
        self.details().signature
    }

    pub(crate) fn key(self) -> Key {
        self.graph.numbering.key(self.id)
    }

    /// The node that is so many places after it, in the same file.
    #[inline]
    pub(crate) fn later(self, distance: u32) -> Node<'g> {
        Node { id: NodeId(self.id.0 + distance), at: self.at + distance, ..self }
    }

    #[inline]
    fn has(self, flag: Flag) -> bool {
        self.data.nodes[self.at as usize].flags & flag as u8 != 0
    }

    #[inline]
    fn details(self) -> Details {
        native(&self.data.details[self.data.nodes[self.at as usize].details.to_native() as usize])
    }
}
