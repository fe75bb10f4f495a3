//! The graph as flat tables, read in place from mapped or owned bytes.

use std::cmp::Reverse;
use std::ops::Range;

use quorum_syntax::{Damage, Definition, Kind, Language, Wire, WireKind};
use rkyv::rancor::{Infallible, ResultExt, Strategy};
use rkyv::{Archive, Deserialize, Serialize};

use crate::edge::Citation;
use crate::wiring::{Holder, WireRecord};
use crate::{Edge, Entry, FileId, NodeId, UnresolvedCall};

/// A graph that is ready to be archived. [`GraphBuilder`](crate::GraphBuilder) makes one.
#[derive(Archive, Serialize, Default)]
pub struct GraphData {
    pub(crate) text: String,
    pub(crate) files: Vec<FileRecord>,
    pub(crate) nodes: Vec<NodeRecord>,
    /// Sorted by source, then site.
    pub(crate) edges: Vec<Edge>,
    /// For each node, and one past the last, where its edges start.
    pub(crate) first_outgoing: Vec<u32>,
    /// Indexes of edges, sorted by target.
    pub(crate) incoming: Vec<u32>,
    pub(crate) first_incoming: Vec<u32>,
    /// Sorted by source.
    pub(crate) unresolved: Vec<UnresolvedCall>,
    /// Sorted by source. They are kept so that an update can link them anew.
    pub(crate) citations: Vec<Citation>,
    /// Sorted by file.
    pub(crate) outside_imports: Vec<OutsideImportRecord>,
    /// Sorted by file. They too are kept for updates.
    pub(crate) wires: Vec<WireRecord>,
    /// Sorted by path.
    pub(crate) entries: Vec<Entry>,
    pub(crate) is_foreign: bool,
}

/// A graph that lives in memory.
pub struct OwnedGraph(rkyv::util::AlignedVec);

impl std::ops::Deref for OwnedGraph {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        // SAFETY: the bytes were serialised from a `GraphData`, and never change.
        unsafe { rkyv::access_unchecked(&self.0) }
    }
}

impl GraphData {
    /// None if it would pass the 2 GB that an archive can address.
    pub fn archived(&self) -> Option<OwnedGraph> {
        rkyv::to_bytes::<rkyv::rancor::Failure>(self).ok().map(OwnedGraph)
    }

    pub(crate) fn name(&self, id: NodeId) -> &str {
        let name = self.nodes[id.0 as usize].name;
        &self.text[name.start as usize..name.end as usize]
    }
}

/// A run of [`GraphData::text`].
#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct FileRecord {
    pub(crate) path: Span,
    pub(crate) node: NodeId,
    pub(crate) definitions: u32,
    pub(crate) language: Option<Language>,
    pub(crate) is_test: bool,
    pub(crate) is_auxiliary: bool,
    pub(crate) is_entry: bool,
    pub(crate) damage: Option<Damage>,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct NodeRecord {
    pub(crate) name: Span,
    pub(crate) file: FileId,
    /// The file's node, for what is at the top level.
    pub(crate) parent: NodeId,
    pub(crate) line: u32,
    pub(crate) start_line: u32,
    pub(crate) header_end_line: u32,
    pub(crate) end_line: u32,
    pub(crate) doc: [u32; 2],
    pub(crate) kind: Kind,
    pub(crate) exported: bool,
    pub(crate) decorated: bool,
    pub(crate) private: bool,
    pub(crate) supertypes: u8,
    pub(crate) has_children: bool,
    pub(crate) test: bool,
    pub(crate) signature: u32,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct OutsideImportRecord {
    pub(crate) file: FileId,
    pub(crate) specifier: Span,
    pub(crate) line: u32,
    pub(crate) is_dangling: bool,
}

/// An import that leads to no file of the repository.
#[derive(Clone, Copy, Debug)]
pub struct OutsideImport<'g> {
    /// The importer.
    pub file: FileId,
    /// The module, as it is written.
    pub specifier: &'g str,
    /// Where it is written.
    pub line: u32,
    /// Whether it should have led to one, as a relative path should.
    pub is_dangling: bool,
}

/// The graph, read in place.
pub type Graph = ArchivedGraphData;

fn native<T: Archive>(archived: &T::Archived) -> T
where
    T::Archived: Deserialize<T, Strategy<(), Infallible>>,
{
    rkyv::api::low::deserialize(archived).always_ok()
}

impl Graph {
    fn text(&self, span: &ArchivedSpan) -> &str {
        &self.text[span.start.to_native() as usize..span.end.to_native() as usize]
    }

    /// Whether another tool made it. Then it knows nothing of exports, or of the calls that stayed unresolved.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Every file, in the order of their paths.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        (0..self.files.len() as u32).map(|id| self.file(FileId(id)))
    }

    /// One file.
    pub fn file(&self, id: FileId) -> File<'_> {
        File { graph: self, id, record: &self.files[id.0 as usize] }
    }

    /// The file with exactly this path.
    pub fn file_at(&self, path: &str) -> Option<File<'_>> {
        let found = self.files.binary_search_by(|file| self.text(&file.path).cmp(path));
        found.ok().map(|id| self.file(FileId(id as u32)))
    }

    /// Every file and definition.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|id| self.node(NodeId(id)))
    }

    /// One file or definition.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { graph: self, id, record: &self.nodes[id.0 as usize] }
    }

    /// Every edge, in the order of files.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.edges.iter().map(native)
    }

    /// Every call that the types gave no target, whether or not its name did.
    pub fn unresolved_calls(&self) -> impl ExactSizeIterator<Item = UnresolvedCall> {
        self.unresolved.iter().map(native)
    }

    /// The definitions that some file re-exports under this other name.
    pub(crate) fn exported_as(&self, alias: quorum_syntax::Name) -> impl Iterator<Item = Node<'_>> {
        let renamings = self.citations.iter().map(native::<Citation>).filter(move |citation| citation.name == alias);
        let edges = renamings.flat_map(|at| self.node(at.from).outgoing().filter(move |edge| edge.site == at.site));
        edges.filter(|edge| edge.kind == crate::EdgeKind::ReexportsName).map(|edge| self.node(edge.to))
    }

    /// Every route and command, in the order of their paths.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.entries.iter().map(native)
    }

    /// The definitions that declare a database table, or have SQL that names it.
    pub(crate) fn users_of_table(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        let wires = self.wires.iter().map(|record| &record.wire);
        let naming = wires.filter(move |wire| {
            wire.text.eq_ignore_ascii_case(name) && native::<WireKind>(&wire.kind) == WireKind::Table
        });
        naming.map(|wire| self.node(native(&wire.holder.at)))
    }

    /// Every import that leads to no file here.
    pub fn outside_imports(&self) -> impl Iterator<Item = OutsideImport<'_>> {
        self.outside_imports.iter().map(|record| self.outside_import(record))
    }

    fn outside_import(&self, record: &ArchivedOutsideImportRecord) -> OutsideImport<'_> {
        let OutsideImportRecord { file, line, is_dangling, .. } = native(record);
        OutsideImport { file, specifier: self.text(&record.specifier), line, is_dangling }
    }

    fn edges_from(&self, nodes: Range<u32>) -> impl ExactSizeIterator<Item = Edge> {
        let [start, end] = [nodes.start, nodes.end].map(|node| self.first_outgoing[node as usize].to_native() as usize);
        self.edges[start..end].iter().map(native)
    }

    fn unresolved_from(&self, nodes: Range<u32>) -> impl Iterator<Item = UnresolvedCall> {
        let [start, end] =
            [nodes.start, nodes.end].map(|node| self.unresolved.partition_point(|call| call.from.0 < node));
        self.unresolved[start..end].iter().map(native)
    }
}

/// A file of the repository. It need not be source.
#[derive(Clone, Copy)]
pub struct File<'g> {
    graph: &'g Graph,
    /// Its id.
    pub id: FileId,
    record: &'g ArchivedFileRecord,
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

    /// Whether it is what a package offers: a manifest names it, or it is a Python package's `__init__`.
    pub fn is_entry(self) -> bool {
        self.record.is_entry || crate::places::split(self.path()).1.starts_with("__init__.")
    }

    /// Why it parsed only in part.
    pub fn damage(self) -> Option<Damage> {
        native(&self.record.damage)
    }

    /// The node that stands for the file.
    pub fn node(self) -> Node<'g> {
        self.graph.node(native(&self.record.node))
    }

    fn node_ids(self) -> Range<u32> {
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
        own.take_while(move |record| record.file.0 == self.id.0).map(|record| native(&record.wire))
    }

    /// Whether it is source in a language that has a graph.
    pub fn is_code(self) -> bool {
        self.language().map_or(self.graph.is_foreign, |language| language.family().is_some())
    }

    /// Its imports that lead to no file here.
    pub fn outside_imports(self) -> impl Iterator<Item = OutsideImport<'g>> {
        let all = &self.graph.outside_imports;
        let own = all[all.partition_point(|import| import.file.0 < self.id.0)..].iter();
        own.take_while(move |import| import.file.0 == self.id.0).map(|record| self.graph.outside_import(record))
    }
}

/// A file or a definition.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    graph: &'g Graph,
    /// Its id.
    pub id: NodeId,
    record: &'g ArchivedNodeRecord,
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
        self.outgoing().filter(|edge| edge.kind == crate::EdgeKind::Inherits).count()
            < usize::from(self.record.supertypes)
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

impl NodeRecord {
    pub(crate) fn of(definition: &Definition, name: Span, file: FileId, parent: NodeId) -> NodeRecord {
        let Definition {
            line,
            start_line,
            header_end_line,
            end_line,
            kind,
            exported,
            decorated,
            private,
            supertypes,
            test,
            signature,
            ..
        } = *definition;
        let (doc, has_children) = ([definition.doc.start, definition.doc.end], false);
        NodeRecord {
            name,
            file,
            parent,
            line,
            start_line,
            header_end_line,
            end_line,
            doc,
            kind,
            exported,
            decorated,
            private,
            supertypes,
            has_children,
            test,
            signature,
        }
    }
}
