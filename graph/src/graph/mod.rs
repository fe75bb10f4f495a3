//! The graph, read in place from its tables.

mod by_id;
mod edges;
mod file;
mod link;
mod node;
mod plan;
mod view;

use std::ops::Range;

use quorum_segments::native;
use quorum_syntax::Name;

use crate::stored::{Findings, Key, Numbering, Tables, name_key};
use crate::{EdgeKind, FileId, NodeId, Source, UnresolvedCall, places};
pub use file::File;
pub use link::{Link, Part, Space};
pub use node::Node;

/// Files that follow each other both in the graph and in one segment of outlines. So do their nodes.
#[derive(Clone, Copy)]
struct Span {
    file: u32,
    node: u32,
    segment: u32,
    /// The numbers that the first file and its node have in the segment.
    stored_file: u32,
    stored_node: u32,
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

/// Files, their definitions, and the edges among those. Ids are the same however it came to be, by updates or at once.
#[derive(Default)]
pub struct Graph {
    pub(crate) tables: Tables,
    pub(crate) numbering: Numbering,
    spans: Vec<Span>,
    pub(crate) findings: Findings,
    pub(crate) is_foreign: bool,
    sorted: link::Sorted,
}

impl Graph {
    pub(crate) fn new(tables: Tables, numbering: Numbering) -> Graph {
        let mut spans = Vec::new();
        let mut node = 0;
        for run in tables.outlines.runs().all() {
            let files = tables.outlines.data(run.source).map_or(&[][..], |data| &data.files);
            let [first, end] = [run.offset, run.offset + run.len].map(|it| files[it as usize].first_node.to_native());
            spans.push(Span {
                file: run.start,
                node,
                segment: run.source,
                stored_file: run.offset,
                stored_node: first,
            });
            node += end - first;
        }
        Graph { tables, numbering, spans, ..Graph::default() }
    }

    /// The same files and keys, with other tables.
    pub(crate) fn with_tables(&self, tables: Tables) -> Graph {
        Graph { findings: self.findings.clone(), ..Graph::new(tables, self.numbering.clone()) }
    }

    /// Whether another tool made it. Then it knows nothing of exports, or of the calls that stayed unresolved.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Every file, in the order of their paths.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        self.files_at(0..self.tables.outlines.end())
    }

    /// The files with these ids.
    pub fn files_at(&self, ids: Range<u32>) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        let mut at = self.spans.partition_point(|span| span.file <= ids.start);
        ids.map(move |id| {
            at += usize::from(self.spans.get(at).is_some_and(|next| next.file == id));
            self.file_in(&self.spans[at - 1], FileId(id))
        })
    }

    /// One file.
    #[inline]
    pub fn file(&self, id: FileId) -> File<'_> {
        self.file_in(&self.spans[self.spans.partition_point(|span| span.file <= id.0) - 1], id)
    }

    #[inline]
    fn file_in(&self, span: &Span, id: FileId) -> File<'_> {
        let data = self.tables.outlines.data(span.segment).expect("every file has an outline");
        let at = span.stored_file + (id.0 - span.file);
        let first = span.node + (data.files[at as usize].first_node.to_native() - span.stored_node);
        File { graph: self, id, data, at, first: NodeId(first) }
    }

    /// How many files have a path that sorts before this one.
    pub fn files_before(&self, path: &str) -> u32 {
        let mut low = 0;
        let mut high = self.tables.outlines.end();
        while low < high {
            let middle = low.midpoint(high);
            if self.file(FileId(middle)).path() < path { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The file with exactly this path.
    pub fn file_at(&self, path: &str) -> Option<File<'_>> {
        self.files_starting_with(path).next().filter(|file| file.path() == path)
    }

    /// The files whose paths start so.
    pub fn files_starting_with<'g>(&'g self, start: &str) -> impl Iterator<Item = File<'g>> {
        let later = self.files_at(self.files_before(start)..self.tables.outlines.end());
        later.take_while(move |file| file.path().starts_with(start))
    }

    /// The table of files that a [`Program`](crate::Program) works on.
    pub fn sources(&self) -> Vec<Source<'_>> {
        self.files().map(|file| Source { id: file.id, path: file.path(), language: file.language() }).collect()
    }

    /// Every file and definition.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.files().flat_map(File::nodes)
    }

    /// How many those are.
    pub fn node_count(&self) -> usize {
        self.numbering.keys.end() as usize
    }

    /// One file or definition.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        let span = &self.spans[self.spans.partition_point(|span| span.node <= id.0) - 1];
        let data = self.tables.outlines.data(span.segment).expect("every file has an outline");
        let at = span.stored_node + (id.0 - span.node);
        let file = span.file + (u32::from(data.nodes[at as usize].file.to_native()) - span.stored_file);
        Node { graph: self, id, file: FileId(file), data, at }
    }

    /// None for a node that is gone.
    pub(crate) fn node_with(&self, key: Key) -> Option<Node<'_>> {
        self.numbering.id(key).map(|id| self.node(id))
    }

    /// The nodes that the table of names has under a hash, in the order of their ids. Some have other names.
    pub(crate) fn found_by(&self, name: Name) -> Vec<Node<'_>> {
        let mut found = Vec::new();
        for live in self.tables.outlines.live() {
            for at in live.data.names.values(name_key(name)) {
                let stored_file = u32::from(live.data.nodes[at as usize].file.to_native());
                let Some(file) = live.position(stored_file).map(|id| self.file(FileId(id))) else { continue };
                found.push(file.node().later(at - file.node().at));
            }
        }
        found.sort_by_key(|node| node.id);
        found.dedup();
        found
    }

    /// The definitions whose names have this hash, in the order of their ids.
    pub fn hashed(&self, name: Name) -> Vec<Node<'_>> {
        let mut found = self.found_by(name);
        found.retain(|node| !node.is_file() && Name::of(node.name()) == name);
        found
    }

    /// The definitions with exactly this name, in the order of their ids.
    pub fn named(&self, name: &str) -> Vec<Node<'_>> {
        let mut found = self.found_by(Name::of(name));
        found.extend(self.routes_named(name));
        found.retain(|node| !node.is_file() && node.name() == name);
        found.sort_by_key(|node| node.id);
        found.dedup();
        found
    }

    /// The files that have this name, in any folder.
    pub fn files_called(&self, name: &str) -> Vec<File<'_>> {
        let files = self.found_by(Name::of(name)).into_iter().filter(|node| node.is_file()).map(Node::file);
        files.filter(|file| places::split(file.path()).1 == name).collect()
    }

    /// The files of code that are imported by a path with this last name.
    pub(crate) fn modules_called(&self, name: &str) -> Vec<File<'_>> {
        let files = self.found_by(Name::of(name)).into_iter().filter(|node| node.is_file()).map(Node::file);
        files.filter(|file| file.is_code() && places::split(places::module_path(file.path())).1 == name).collect()
    }

    /// Every call that the types gave no target, whether or not its name did.
    pub fn unresolved_calls(&self) -> impl Iterator<Item = UnresolvedCall> {
        let all = self.tables.remarks.each().flat_map(|(_, remarks)| remarks.unresolved.iter());
        all.filter_map(|call| native::<UnresolvedCall<Key>>(call).map(|key| self.numbering.id(key)))
    }

    /// Those of one name.
    pub fn unresolved_calls_of(&self, name: Name) -> impl Iterator<Item = UnresolvedCall> {
        self.files_guessing(name).flat_map(File::unresolved_calls).filter(move |call| call.name == Some(name))
    }

    /// The files that may have a call, a use or a citation of this name which the resolver left open.
    fn files_guessing(&self, name: Name) -> impl Iterator<Item = File<'_>> {
        let mut files: Vec<u32> = self.tables.guessed_names.holders(name_key(name)).collect();
        files.sort_unstable();
        files.into_iter().map(|id| self.file(FileId(id)))
    }

    /// The definitions that some file re-exports under this other name.
    pub(crate) fn exported_as(&self, alias: Name) -> impl Iterator<Item = Node<'_>> {
        let citations = self.files_guessing(alias).flat_map(File::citations);
        let renamings = citations.filter(move |(_, citation)| citation.name == alias);
        let edges = renamings.flat_map(|(from, citation)| from.outgoing().filter(move |it| it.site == citation.site));
        edges.filter(|edge| edge.kind == EdgeKind::ReexportsName).map(|edge| self.node(edge.to))
    }

    /// Every import that leads to no file here.
    pub fn outside_imports(&self) -> impl Iterator<Item = OutsideImport<'_>> {
        self.tables.remarks.each().flat_map(|(file, remarks)| file::outside_imports(FileId(file), remarks))
    }
}
