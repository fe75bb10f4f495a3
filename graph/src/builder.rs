//! A graph of another tool's files and edges.

use quorum_segments::{Memory, Writer};
use quorum_syntax::{Definition, Language};

use crate::stored::{Numbering, Outline, Tables, Uses};
use crate::{Edge, Graph, NodeId};

/// Takes files in the order of their paths, and edges in any order.
#[derive(Default)]
pub struct GraphBuilder {
    outlines: Vec<Outline>,
    nodes: u32,
    edges: Vec<Edge>,
}

impl GraphBuilder {
    /// Returns the file's own node. Definition `i` gets the id `i + 1` past it.
    pub fn add_file(
        &mut self,
        path: &str,
        language: Option<Language>,
        lines: u32,
        definitions: &[Definition],
    ) -> NodeId {
        let first = NodeId(self.nodes);
        self.outlines.push(Outline::new(path, language, lines, None, definitions));
        self.nodes += 1 + definitions.len() as u32;
        first
    }

    /// Adds an edge.
    pub fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    /// The graph, which lives in memory.
    pub fn finish(mut self) -> Graph {
        let empty = Tables::default();
        let numbering = Numbering::plain(self.nodes);
        let mut outlines = Writer::new(&empty.outlines, &Memory);
        let mut resolved = Writer::new(&empty.resolved, &Memory);
        self.edges.sort_unstable();
        let mut edges = &self.edges[..];
        let mut end = 0;
        for outline in self.outlines {
            end += outline.nodes.len() as u32;
            let (own, later) = edges.split_at(edges.partition_point(|edge| edge.from.0 < end));
            edges = later;
            outlines.add(outline);
            resolved.add(Uses::new(own.to_vec(), &numbering));
        }
        let tables = Tables { outlines: outlines.finish(), resolved: resolved.finish(), ..Tables::default() };
        let mut graph = Graph::new(tables, numbering);
        graph.is_foreign = true;
        graph
    }
}
