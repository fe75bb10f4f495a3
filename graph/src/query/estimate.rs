//! Lower bounds on the cost of reaching a goal, from a short search backwards. They steer the search forwards, as in A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hierarchy;
use super::steps::{CALLBACK, CONSTRUCT, DISPATCH, Steps, toll};
use crate::{Node, NodeId};

/// The search backwards stops before it has read more edges than this.
const MAX_EDGES: usize = 30_000;

/// The default knows nothing.
#[derive(Default)]
pub(super) struct Estimates {
    near: FxHashMap<NodeId, u32>,
    /// The bound for every other node.
    far: u32,
}

impl Estimates {
    /// It allows steps that a path may not take, such as a dispatch on any receiver, so no bound is too high.
    pub(super) fn of(steps: Steps, goals: &FxHashSet<NodeId>) -> Estimates {
        let graph = steps.graph;
        let mut estimates = Estimates::default();
        let mut pending: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((toll(graph.node(goal)), goal))).collect();
        let mut edges_read = 0;
        while let Some(Reverse((cost, id))) = pending.pop() {
            if estimates.near.contains_key(&id) {
                continue;
            }
            let node = graph.node(id);
            estimates.far = cost;
            edges_read += node.incoming_count();
            if edges_read > MAX_EDGES || steps.starts.contains(&id) {
                break;
            }
            estimates.near.insert(id, cost);
            let mut step_back = |from: Node, step: u32| pending.push(Reverse((cost + step + toll(from), from.id)));
            for edge in node.incoming_from(|from| !estimates.near.contains_key(&from)) {
                if let Some(step) = steps.cost_along(&edge) {
                    step_back(graph.node(edge.from), step);
                }
            }
            for class in hierarchy::constructed_by(node) {
                step_back(class.extended(), CONSTRUCT);
            }
            if let Some(holder) = node.parent().filter(|&holder| steps.is_callback(holder, node)) {
                step_back(holder, CALLBACK);
            }
            // A call of a base runs this in its place, and so pays no toll there.
            if !node.kind().is_type() {
                let bases = hierarchy::overridden(node).into_iter();
                pending.extend(bases.map(|base| Reverse((cost + DISPATCH, base.node.id))));
            }
        }
        estimates
    }

    /// The least that the rest of a path costs once it has come to a node, with that node's toll.
    #[inline]
    pub(super) fn from(&self, node: NodeId) -> u32 {
        self.near.get(&node).copied().unwrap_or(self.far)
    }
}
