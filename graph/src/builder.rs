//! Fills the graph's tables, from our resolver or from any other source of edges.

use quorum_syntax::{Damage, Definition, Kind, Language};

use crate::graph::{FileRecord, NodeRecord, OutsideImportRecord, Span};
use crate::{Edge, File, FileId, Graph, GraphData, NodeId, OutsideImport, UnresolvedCall, places};

/// Takes files in the order of their paths, and edges in any order.
#[derive(Default)]
pub struct GraphBuilder {
    pub(crate) data: GraphData,
}

impl GraphBuilder {
    /// For the files and edges of another tool.
    pub fn foreign() -> GraphBuilder {
        GraphBuilder { data: GraphData { is_foreign: true, ..GraphData::default() } }
    }

    /// Makes room for a graph a little larger than that one, so that no table is copied as it grows.
    pub(crate) fn reserve_like(&mut self, graph: &Graph) {
        let roomy = |length: usize| length + length / 8;
        self.data.edges.reserve(roomy(graph.edges.len()));
        self.data.nodes.reserve(roomy(graph.nodes.len()));
        self.data.unresolved.reserve(roomy(graph.unresolved.len()));
        self.data.text.reserve(roomy(graph.text.len()));
    }

    pub(crate) fn span(&mut self, text: &str) -> Span {
        let start = self.data.text.len() as u32;
        self.data.text.push_str(text);
        Span { start, end: self.data.text.len() as u32 }
    }

    /// Returns the file's own node. Definition `i` gets the id `i + 1` past it.
    pub fn add_file(
        &mut self,
        path: &str,
        language: Option<Language>,
        lines: u32,
        damage: Option<Damage>,
        definitions: &[Definition],
    ) -> NodeId {
        let (file, node) = (FileId(self.data.files.len() as u32), NodeId(self.data.nodes.len() as u32));
        let (is_test, is_auxiliary) = (places::is_test(path), places::is_auxiliary(path));
        let stem = places::component_name(path);
        let path = self.span(path);
        let count = definitions.len() as u32;
        self.data.files.push(FileRecord {
            path,
            node,
            definitions: count,
            language,
            is_test,
            is_auxiliary,
            is_entry: false,
            damage,
        });
        let whole = Definition { end_line: lines.max(1), ..Definition::new(String::new(), Kind::File, 1) };
        self.data.nodes.push(NodeRecord::of(&whole, path, file, node));
        for definition in definitions {
            let parent = definition.parent.map_or(node, |parent| NodeId(node.0 + 1 + parent.0));
            // A component is named by its file.
            let name = self.span(if definition.name.is_empty() && definition.kind == Kind::Function {
                stem
            } else {
                &definition.name
            });
            self.data.nodes.push(NodeRecord::of(definition, name, file, parent));
            self.data.nodes[parent.0 as usize].has_children = true;
        }
        node
    }

    /// Adds a file, with its definitions but not its edges, as an earlier graph has it.
    pub(crate) fn copy_file(&mut self, old: File) -> NodeId {
        let (file, node) = (FileId(self.data.files.len() as u32), NodeId(self.data.nodes.len() as u32));
        for old_node in std::iter::once(old.node()).chain(old.definitions()) {
            let record = old_node.record();
            let parent = NodeId(record.parent.0 - old.node().id.0 + node.0);
            let name = self.span(old_node.name());
            self.data.nodes.push(NodeRecord { name, file, parent, ..record });
        }
        self.data.files.push(FileRecord {
            path: self.data.nodes[node.0 as usize].name,
            node,
            definitions: self.data.nodes.len() as u32 - node.0 - 1,
            language: old.language(),
            is_test: old.is_test(),
            is_auxiliary: old.is_auxiliary(),
            is_entry: false,
            damage: old.damage(),
        });
        node
    }

    /// A route's whole path is known only once all files are.
    pub(crate) fn name_route(&mut self, id: NodeId, name: &str) {
        if self.data.nodes[id.0 as usize].kind == Kind::Route {
            self.data.nodes[id.0 as usize].name = self.span(name);
        }
    }

    /// Adds an edge.
    pub fn add_edge(&mut self, edge: Edge) {
        self.data.edges.push(edge);
    }

    pub(crate) fn add_unresolved(&mut self, call: UnresolvedCall) {
        self.data.unresolved.push(call);
    }

    /// Takes imports in the order of their files.
    pub(crate) fn add_outside_import(&mut self, import: OutsideImport) {
        let OutsideImport { file, line, is_dangling, .. } = import;
        let specifier = self.span(import.specifier);
        self.data.outside_imports.push(OutsideImportRecord { file, specifier, line, is_dangling });
    }

    /// Sorts and indexes the edges.
    pub fn finish(self) -> GraphData {
        let mut data = self.data;
        // The stable sort is quick on the sorted runs that files bring.
        data.edges.sort();
        data.edges.dedup_by_key(|edge| (edge.from, edge.site, edge.to, edge.kind));
        data.unresolved.sort_by_key(|call| call.from);
        data.untyped_uses.sort_by_key(|used| used.from);
        data.citations.sort_by_key(|citation| citation.from);
        data.first_outgoing = starts(data.nodes.len(), data.edges.iter().map(|edge| edge.from));
        data.first_incoming = starts(data.nodes.len(), data.edges.iter().map(|edge| edge.to));
        let mut next = data.first_incoming.clone();
        data.incoming = vec![0; data.edges.len()];
        for (edge, index) in data.edges.iter().zip(0..) {
            let slot = &mut next[edge.to.0 as usize];
            data.incoming[*slot as usize] = index;
            *slot += 1;
        }
        data
    }
}

/// Where each node's run would start if the ids were sorted.
fn starts(nodes: usize, ids: impl Iterator<Item = NodeId>) -> Vec<u32> {
    let mut starts = vec![0; nodes + 1];
    ids.for_each(|id| starts[id.0 as usize + 1] += 1);
    (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
    starts
}
