//! Files that import each other in a circle.

use std::cmp::Reverse;

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use quorum_syntax::pack::Typing;
use rustc_hash::FxHashSet;

use crate::{Edge, EdgeKind, File, FileId, Graph, Kind};

/// In a large tangle, only this many imports are tried as the start of its shortest circle.
const MAX_STARTS: usize = 200;

/// A largest set of files of which each leads to every other by imports.
pub struct Cycle<'g> {
    /// Those files, in the order of their paths.
    pub files: Vec<File<'g>>,
    /// The imports of a short circle among them.
    pub example: Vec<Edge>,
}

/// The cycles that a wanted file is in, the largest first. Without `deferred`, only imports that run on loading count.
pub fn cycles<'g>(graph: &'g Graph, is_wanted: &dyn Fn(File) -> bool, deferred: bool) -> Vec<Cycle<'g>> {
    let mut imports: DiGraph<(), Edge> = DiGraph::new();
    graph.files().for_each(|_| _ = imports.add_node(()));
    for file in graph.files().filter(|file| file.is_code()) {
        for edge in file
            .node()
            .outgoing()
            .filter(|edge| edge.kind == EdgeKind::Imports && (deferred || runs_on_loading(edge, file)))
        {
            imports.add_edge(file.id.0.into(), graph.node(edge.to).file().id.0.into(), edge);
        }
    }
    let wanted = |file: NodeIndex| is_wanted(graph.file(FileId(file.index() as u32)));
    let cycle = |mut files: Vec<NodeIndex>| {
        files.sort_unstable();
        let members: FxHashSet<NodeIndex> = files.iter().copied().collect();
        let inside = EdgeFiltered::from_fn(&imports, |import| members.contains(&import.target()));
        let firsts = files
            .iter()
            .filter(|&&file| wanted(file))
            .flat_map(|&file| imports.edges(file))
            .filter(|import| members.contains(&import.target()));
        let circles = firsts.take(MAX_STARTS).filter_map(|first| {
            let (_, back) = astar(&inside, first.target(), |file| file == first.source(), |_| 1, |_| 0)?;
            let rest = back
                .windows(2)
                .filter_map(|pair| imports.edges_connecting(pair[0], pair[1]).map(|import| *import.weight()).min());
            Some(std::iter::once(*first.weight()).chain(rest).collect::<Vec<Edge>>())
        });
        let mut example: Vec<Edge> = Vec::new();
        for circle in circles {
            if example.is_empty() || circle.len() < example.len() {
                example = circle;
            }
            if example.len() == 2 {
                break;
            }
        }
        Cycle { files: files.iter().map(|file| graph.file(FileId(file.index() as u32))).collect(), example }
    };
    let mut cycles: Vec<Cycle> = kosaraju_scc(&imports)
        .into_iter()
        .filter(|files| files.len() > 1 && files.iter().any(|&file| wanted(file)))
        .map(cycle)
        .collect();
    cycles.sort_by_key(|cycle| (Reverse(cycle.files.len()), cycle.files[0].id));
    cycles
}

/// TypeScript drops an import whose names are all types.
fn runs_on_loading(import: &Edge, file: File) -> bool {
    let before = file.node().outgoing().filter(|edge| edge.kind == EdgeKind::Imports && edge.site < import.site).last();
    let statement = before.map_or(0, |before| before.site + 1)..=import.site;
    let names =
        file.node().outgoing().filter(|edge| edge.kind == EdgeKind::ImportsName && statement.contains(&edge.site));
    let kinds: Vec<Kind> = names.map(|edge| file.node().graph().node(edge.to).kind()).collect();
    let is_of_types = !kinds.is_empty() && kinds.iter().all(|kind| matches!(kind, Kind::Interface | Kind::Type));
    !import.is_deferred && (!is_of_types || file.node().by_semantics(|it| it.typing == Typing::Duck))
}
