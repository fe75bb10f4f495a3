//! The graph as flat tables, read in place from mapped or owned bytes.

mod file;
mod link;
mod node;
mod view;

use std::ops::Range;

use quorum_syntax::{Damage, Definition, Kind, Language};
use rkyv::rancor::{Infallible, ResultExt, Strategy};
use rkyv::{Archive, Deserialize, Serialize};

use crate::ducks::{Passed, UntypedUse};
use crate::edge::Citation;
use crate::wiring::WireRecord;
use crate::{Edge, Entry, FileId, NodeId, UnresolvedCall};
pub use file::File;
pub use link::{Link, Part, Space};
pub use node::Node;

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
    /// Sorted by space, key and part.
    pub(crate) links: Vec<LinkRecord>,
    /// Sorted by source. Like wires, these two are kept for updates.
    pub(crate) untyped_uses: Vec<UntypedUse>,
    /// Sorted by file.
    pub(crate) passed: Vec<(FileId, Passed)>,
    pub(crate) is_foreign: bool,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct LinkRecord {
    pub(crate) space: Space,
    pub(crate) key: Span,
    pub(crate) name: Span,
    pub(crate) part: Part,
    pub(crate) label: Span,
    pub(crate) node: NodeId,
    pub(crate) line: u32,
    pub(crate) end_line: u32,
    pub(crate) target: Option<NodeId>,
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
