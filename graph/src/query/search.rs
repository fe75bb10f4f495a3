//! Searches along the steps of a path. In a large program nearly everything reaches everything, so they keep their
//! state in arrays, and weigh the overrides of a method once rather than at each of its calls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::estimate::Estimates;
use super::hierarchy;
use super::steps::{Steps, toll};
use crate::{Dispatch, Edge, Graph, NodeId};

/// Estimates cost more than a search that meets no more nodes than this.
const MAX_UNSTEERED_NODES: usize = 8_000;

/// A method that overrides another, with a test of whether a call of that may run it.
type Override<'g> = (NodeId, Box<dyn Fn(&Edge) -> bool + 'g>);

/// What the calls that one search meets may run in place of their targets.
struct Overrides<'g> {
    graph: &'g Graph,
    /// The targets that have none, which most are.
    are_final: FixedBitSet,
    known: FxHashMap<NodeId, Vec<Override<'g>>>,
    /// The least cost at which such a call has been followed.
    followed: FxHashMap<(NodeId, Dispatch), u32>,
}

impl<'g> Overrides<'g> {
    fn of(graph: &'g Graph) -> Overrides<'g> {
        let are_final = FixedBitSet::with_capacity(graph.node_count());
        Overrides { graph, are_final, known: FxHashMap::default(), followed: FxHashMap::default() }
    }

    /// None if a call that may run all the same has been followed at no more cost.
    #[inline]
    fn worth_following(&mut self, call: &Edge, cost: u32) -> Vec<NodeId> {
        let is_known = |dispatch| self.followed.get(&(call.to, dispatch)).is_some_and(|&least| least <= cost);
        if self.are_final[call.to.0 as usize] || is_known(Dispatch::Open) || is_known(call.dispatch) {
            return Vec::new();
        }
        if !self.known.contains_key(&call.to) {
            let all = hierarchy::overriders(self.graph.node(call.to));
            if all.is_empty() {
                self.are_final.insert(call.to.0 as usize);
                return Vec::new();
            }
            let with_test =
                |it: hierarchy::Subtype<'g>| (it.node.id, Box::new(hierarchy::may_dispatch_to(it.node)) as _);
            self.known.insert(call.to, all.into_iter().map(with_test).collect());
        }
        self.followed.insert((call.to, call.dispatch), cost);
        self.known[&call.to].iter().filter(|(_, may_run)| may_run(call)).map(|(method, _)| *method).collect()
    }
}

/// How a node was reached.
#[derive(Clone, Copy)]
struct Reached {
    /// Without its own toll.
    cost: u32,
    toll: u32,
    /// The least that the rest of the way costs, with that toll.
    estimate: u32,
    from: Option<NodeId>,
}

fn sorted(nodes: &FxHashSet<NodeId>) -> Vec<NodeId> {
    let mut nodes: Vec<NodeId> = nodes.iter().copied().collect();
    nodes.sort_unstable();
    nodes
}

/// The search met more nodes than it was allowed.
struct TooWide;

/// The nodes of the cheapest way from a start to a goal.
pub(super) fn cheapest(steps: Steps, goals: &FxHashSet<NodeId>) -> Option<Vec<NodeId>> {
    a_star(steps, goals, &Estimates::default(), MAX_UNSTEERED_NODES)
        .or_else(|TooWide| a_star(steps, goals, &Estimates::of(steps, goals), usize::MAX))
        .unwrap_or_default()
}

fn a_star(
    steps: Steps,
    goals: &FxHashSet<NodeId>,
    estimates: &Estimates,
    max_nodes: usize,
) -> Result<Option<Vec<NodeId>>, TooWide> {
    let (graph, mut overrides) = (steps.graph, Overrides::of(steps.graph));
    // For each node, one more than its place in `reached`. Pages that stay zero are never touched.
    let mut places = vec![0u32; graph.node_count()];
    let mut reached = Vec::new();
    let mut pending = BinaryHeap::new();
    for start in sorted(steps.starts) {
        reached.push(Reached { cost: 0, toll: 0, estimate: 0, from: None });
        places[start.0 as usize] = reached.len() as u32;
        pending.push(Reverse((0, start)));
    }
    while let Some(Reverse((promise, node))) = pending.pop()
        && !(steps.cancelled)()
    {
        let how = |node: NodeId| reached[places[node.0 as usize] as usize - 1];
        if promise > how(node).cost + how(node).estimate {
            continue;
        }
        let total = how(node).cost + how(node).toll;
        if goals.contains(&node) {
            let mut way: Vec<NodeId> = std::iter::successors(Some(node), |&node| how(node).from).collect();
            way.reverse();
            return Ok(Some(way));
        }
        if reached.len() > max_nodes {
            return Err(TooWide);
        }
        let relax = |to: NodeId, _, step: u32| {
            let place = &mut places[to.0 as usize];
            let cost = total + step;
            if *place == 0 {
                let toll = toll(graph.node(to));
                reached.push(Reached { cost: u32::MAX, toll, estimate: estimates.from(to).max(toll), from: None });
                *place = reached.len() as u32;
            }
            let known = &mut reached[*place as usize - 1];
            if cost < known.cost {
                known.cost = cost;
                known.from = Some(node);
                pending.push(Reverse((cost + known.estimate, to)));
            }
        };
        steps.each(graph.node(node), |call, step| overrides.worth_following(call, total + step), relax);
    }
    Ok(None)
}

/// The starts, then all that they lead to, the nearest first.
pub(super) fn reachable(steps: Steps) -> Vec<NodeId> {
    let mut found = sorted(steps.starts);
    let mut overrides = Overrides::of(steps.graph);
    let mut next = 0;
    let mut seen = FixedBitSet::with_capacity(steps.graph.node_count());
    seen.extend(found.iter().map(|start| start.0 as usize));
    while let Some(&node) = found.get(next)
        && !(steps.cancelled)()
    {
        let add = |to: NodeId, _, _| found.extend((!seen.put(to.0 as usize)).then_some(to));
        steps.each(steps.graph.node(node), |call, _| overrides.worth_following(call, 0), add);
        next += 1;
    }
    found
}
