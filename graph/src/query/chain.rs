//! The chain of calls that a bag of names describes.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::steps::Steps;
use super::{Cancelled, Route};
use crate::{Graph, Kind, Node, NodeId};

/// Bounds the search where the names are as common as `get`.
const MAX_STATES: usize = 20_000;

/// A named definition, the names that the chain has covered on its way there, and how it came.
struct State {
    node: NodeId,
    covered: u32,
    /// How many names its stops have, counting each time.
    matches: u32,
    before: Option<(usize, Option<NodeId>)>,
}

/// The shortest chain that covers the most names, each as a whole segment of a qualified name.
///
/// At most one unnamed hop stands between two named ones.
pub fn chain_among<'g>(graph: &'g Graph, names: &[String], cancelled: Cancelled) -> Option<Route<'g>> {
    if names.len() < 2 {
        return None;
    }
    let parts: Vec<Vec<&str>> =
        names.iter().take(32).map(|name| name.rsplit(['.', ':']).filter(|part| !part.is_empty()).collect()).collect();
    let mask = |node: Node| {
        let segments = || std::iter::once(node).chain(node.ancestors()).map(Node::name);
        let has = |parts: &[&str]| {
            if let [only] = parts {
                segments().any(|name| name == *only)
            } else {
                segments().take(parts.len()).eq(parts.iter().copied())
            }
        };
        parts.iter().zip(0..).filter(|(parts, _)| has(parts)).fold(0u32, |mask, (_, bit)| mask | 1 << bit)
    };
    let runs = |node: &Node| {
        (node.kind().is_function() || matches!(node.kind(), Kind::Class | Kind::Variable)) && !node.is_test()
    };
    let in_order: Vec<(NodeId, u32)> =
        graph.nodes().filter(runs).map(|node| (node.id, mask(node))).filter(|&(_, mask)| mask != 0).collect();
    let named: FxHashMap<NodeId, u32> = in_order.iter().copied().collect();
    let steps =
        Steps { graph, starts: &FxHashSet::default(), weakest: super::Via::Dispatch, handlers: true, cancelled };

    let mut states: Vec<State> = in_order
        .iter()
        .map(|&(node, covered)| State { node, covered, matches: covered.count_ones(), before: None })
        .collect();
    let mut seen: FxHashSet<(NodeId, u32, bool)> = FxHashSet::default();
    let mut pending: VecDeque<usize> = (0..states.len()).collect();
    let mut best: Option<((u32, i32), usize)> = None;
    // Starts with more of the names go first, so that `Cart.add` is preferred to another method of `Cart`.
    pending.make_contiguous().sort_by_key(|&at| std::cmp::Reverse(states[at].matches));
    while let Some(at) = pending.pop_front()
        && states.len() < MAX_STATES
    {
        let (direct, unnamed): (Vec<NodeId>, Vec<NodeId>) =
            steps.from(states[at].node).iter().map(|step| step.to).partition(|to| named.contains_key(to));
        let bridged = unnamed
            .into_iter()
            .flat_map(|bridge| steps.from(bridge).into_iter().map(move |step| (step.to, Some(bridge))));
        for (node, bridge) in direct.into_iter().map(|node| (node, None)).chain(bridged) {
            let Some(&own) = named.get(&node) else { continue };
            let (covered, grows) = (states[at].covered | own, own & !states[at].covered != 0);
            if stops(&states, at).contains(&node) || !seen.insert((node, covered, grows)) {
                continue;
            }
            states.push(State {
                node,
                covered,
                matches: states[at].matches + own.count_ones(),
                before: Some((at, bridge)),
            });
            let last = states.len() - 1;
            pending.push_back(last);
            let rank = (covered.count_ones(), states[last].matches as i32 - 2 * stops(&states, last).len() as i32);
            if grows && best.is_none_or(|(known, _)| rank > known) {
                best = Some((rank, last));
            }
        }
    }
    Route::through(steps, &stops(&states, best?.1))
}

fn stops(states: &[State], last: usize) -> Vec<NodeId> {
    let chain = std::iter::successors(Some(&states[last]), |state| state.before.map(|(at, _)| &states[at]));
    let mut stops: Vec<NodeId> = chain
        .flat_map(|state| std::iter::once(state.node).chain(state.before.and_then(|(_, bridge)| bridge)))
        .collect();
    stops.reverse();
    stops
}
