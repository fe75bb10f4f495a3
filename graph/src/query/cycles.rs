//! Files that import each other in a circle.

use std::cmp::Reverse;

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::FxHashSet;

use crate::{Edge, EdgeKind, File, FileId, Graph};

/// In a large tangle, only this many imports are tried as the start of its shortest circle.
const MAX_STARTS: usize = 200;

/// A largest set of files of which each leads to every other by imports.
pub struct Cycle<'g> {
    /// Those files, in the order of their paths.
    pub files: Vec<File<'g>>,
    /// The imports of a short circle among them.
    pub example: Vec<Edge>,
}

/// The cycles among the wanted files, the largest first. Without `deferred`, only imports that run on loading count.
pub fn cycles<'g>(graph: &'g Graph, is_wanted: &dyn Fn(File) -> bool, deferred: bool) -> Vec<Cycle<'g>> {
    let mut imports: DiGraph<(), Edge> = DiGraph::new();
    graph.files().for_each(|_| _ = imports.add_node(()));
    for file in graph.files().filter(|&file| file.is_code() && is_wanted(file)) {
        for edge in
            file.node().outgoing().filter(|edge| edge.kind == EdgeKind::Imports && (deferred || !edge.is_deferred))
        {
            imports.add_edge(file.id.0.into(), graph.node(edge.to).file().id.0.into(), edge);
        }
    }
    let cycle = |mut files: Vec<NodeIndex>| {
        files.sort_unstable();
        let members: FxHashSet<NodeIndex> = files.iter().copied().collect();
        let inside = EdgeFiltered::from_fn(&imports, |import| members.contains(&import.target()));
        let firsts =
            files.iter().flat_map(|&file| imports.edges(file)).filter(|import| members.contains(&import.target()));
        let circles = firsts.take(MAX_STARTS).filter_map(|first| {
            let (_, back) = astar(&inside, first.target(), |file| file == first.source(), |_| 1, |_| 0)?;
            let rest = back
                .windows(2)
                .filter_map(|pair| imports.edges_connecting(pair[0], pair[1]).map(|import| *import.weight()).min());
            Some(std::iter::once(*first.weight()).chain(rest).collect::<Vec<Edge>>())
        });
        let example = circles.min_by_key(Vec::len).unwrap_or_default();
        Cycle { files: files.iter().map(|file| graph.file(FileId(file.index() as u32))).collect(), example }
    };
    let mut cycles: Vec<Cycle> =
        kosaraju_scc(&imports).into_iter().filter(|files| files.len() > 1).map(cycle).collect();
    cycles.sort_by_key(|cycle| (Reverse(cycle.files.len()), cycle.files[0].id));
    cycles
}
