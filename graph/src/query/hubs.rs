//! What most of the code depends on.

use std::cmp::Reverse;

use super::Cancelled;
use crate::{EdgeKind, Graph, Kind, Node};

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HubMeasure {
    /// The files that import a file.
    Importers,
    /// The definitions that call a symbol.
    Callers,
    /// The definitions that use a symbol in any way.
    Dependents,
}

/// A file or a symbol, with its fan-in.
pub struct Hub<'g> {
    /// That file or symbol.
    pub node: Node<'g>,
    /// How many distinct things depend on it, or it on them.
    pub count: usize,
    /// How many files those are in.
    pub files: usize,
}

#[derive(Clone, Default)]
struct Tally {
    count: u32,
    files: u32,
    after_last_user: u32,
}

/// By falling fan-in. Tests count neither as hubs nor as dependents.
pub fn hubs<'g>(graph: &'g Graph, measure: HubMeasure, cancelled: Cancelled) -> Vec<Hub<'g>> {
    let is_candidate = |node: &Node| match node.kind() {
        Kind::File => measure == HubMeasure::Importers,
        Kind::Field | Kind::Property | Kind::Constructor | Kind::Extension | Kind::Route => false,
        _ if measure == HubMeasure::Dependents && node.name().ends_with("__") => false,
        // A closure is used under the name of whatever holds it, which is counted too.
        _ if measure == HubMeasure::Dependents => node.parent().is_none_or(|parent| !parent.kind().is_function()),
        _ => measure != HubMeasure::Importers,
    };
    let counts = |kind: EdgeKind| match measure {
        HubMeasure::Importers => kind == EdgeKind::Imports,
        HubMeasure::Callers => kind == EdgeKind::Calls,
        HubMeasure::Dependents => !kind.is_import() && !matches!(kind, EdgeKind::Overrides | EdgeKind::Extends),
    };
    // One pass in the order of storage. Edges are sorted by their source, so a user's and a file's are adjacent.
    let mut tallies = vec![Tally::default(); graph.node_count()];
    for file in graph.files().take_while(|_| !cancelled()).filter(|file| !file.is_test()) {
        let first = file.node().id.0;
        let has_tests = file.definitions().any(Node::is_test);
        for edge in file.edges().filter(|edge| counts(edge.kind) && edge.is_trusted() && edge.from != edge.to) {
            if has_tests && graph.node(edge.from).is_test() {
                continue;
            }
            let tally = &mut tallies[edge.to.0 as usize];
            tally.files += u32::from(tally.after_last_user <= first);
            tally.count += u32::from(tally.after_last_user <= edge.from.0);
            tally.after_last_user = edge.from.0 + 1;
        }
    }
    let used =
        graph.nodes().zip(tallies).filter(|(node, tally)| tally.count > 0 && is_candidate(node) && !node.is_test());
    let mut hubs: Vec<Hub> =
        used.map(|(node, tally)| Hub { node, count: tally.count as usize, files: tally.files as usize }).collect();
    hubs.sort_by_key(|hub| Reverse((hub.count, hub.files)));
    hubs
}

/// The functions that call the most others, each with how many and in how many files. Tests are left out.
pub fn fan_out<'g>(graph: &'g Graph, cancelled: Cancelled) -> Vec<Hub<'g>> {
    let hub = |node: Node<'g>| {
        let mut callees: Vec<_> = node
            .outgoing()
            .filter(|edge| edge.kind == EdgeKind::Calls && edge.is_trusted())
            .map(|edge| edge.to)
            .collect();
        callees.sort_unstable();
        callees.dedup();
        let files = callees.chunk_by(|&a, &b| graph.node(a).file().id == graph.node(b).file().id).count();
        (files > 0).then_some(Hub { node, count: callees.len(), files })
    };
    let functions =
        graph.nodes().take_while(|_| !cancelled()).filter(|node| node.kind().is_function() && !node.is_test());
    let mut hubs: Vec<Hub> = functions.filter_map(hub).collect();
    hubs.sort_by_key(|hub| Reverse((hub.count, hub.files)));
    hubs
}
