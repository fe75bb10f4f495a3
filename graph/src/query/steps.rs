//! The steps that a path may take, with their costs.

use rustc_hash::FxHashSet;

use super::{Cancelled, hierarchy};
use crate::{Edge, EdgeKind, Graph, Kind, Node, NodeId, Provenance};

// A plain call costs 10, so each of these is in tenths of a hop.
const HOP: u32 = 10;
const INFERRED: u32 = 4;
const BY_NAME: u32 = 15;
pub(super) const DISPATCH: u32 = 14;
pub(super) const CALLBACK: u32 = 25;
pub(super) const CONSTRUCT: u32 = 1;
const THROUGH_VALUE: u32 = 25;
const IN_TEST: u32 = 40;
const NO_CALL: u32 = 10;

/// How one thing leads to the next.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Via {
    /// A call.
    Calls,
    /// From a method to an override that runs in its place.
    Dispatch,
    /// From a route to its handler.
    Handles,
    /// From what sends a message or queues a task to what runs on it.
    Sends,
    /// From a client's call to the route that it asks for.
    Requests,
    /// Extending, implementing or overriding.
    Inherits,
    /// Any other use.
    References,
    /// An import.
    Imports,
}

impl Via {
    /// The step that an edge of this kind is.
    pub fn of(kind: EdgeKind) -> Via {
        match kind {
            EdgeKind::Calls => Via::Calls,
            EdgeKind::Dispatches => Via::Dispatch,
            EdgeKind::Handles | EdgeKind::Injects => Via::Handles,
            EdgeKind::Sends => Via::Sends,
            EdgeKind::Reads | EdgeKind::Writes | EdgeKind::Renders => Via::References,
            EdgeKind::Requests => Via::Requests,
            EdgeKind::Inherits | EdgeKind::Overrides => Via::Inherits,
            EdgeKind::Declares | EdgeKind::References | EdgeKind::Conforms | EdgeKind::Extends | EdgeKind::Cites => {
                Via::References
            }
            EdgeKind::Imports | EdgeKind::ImportsName | EdgeKind::ReexportsName | EdgeKind::ReexportsAll => {
                Via::Imports
            }
        }
    }

    /// The word that answers use.
    pub fn as_str(self) -> &'static str {
        match self {
            Via::Calls => "calls",
            Via::Dispatch => "dispatch",
            Via::Handles => "handles",
            Via::Sends => "sends",
            Via::Requests => "requests",
            Via::Inherits => "inherits",
            Via::References => "references",
            Via::Imports => "imports",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum How {
    Edge(Edge),
    /// Along a call, if any, and on from its target to an override.
    Dispatch(Option<Edge>),
    /// From a class to its constructor.
    Construct,
    /// From a function to one that is written inside it.
    Callback,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) to: NodeId,
    pub(super) how: How,
    pub(super) cost: u32,
}

/// The steps of one search.
#[derive(Clone, Copy)]
pub(super) struct Steps<'g, 'a> {
    pub(super) graph: &'g Graph,
    pub(super) starts: &'a FxHashSet<NodeId>,
    /// The weakest kind of step that may be taken. Imports are steps only between files.
    pub(super) weakest: Via,
    /// Whether what runs only after an error is a step too.
    pub(super) handlers: bool,
    pub(super) cancelled: Cancelled<'a>,
}

impl<'g> Steps<'g, '_> {
    pub(super) fn from(self, from: NodeId) -> Vec<Step> {
        let mut steps = Vec::new();
        if !(self.cancelled)() {
            let overrides = |call: &Edge, _| {
                let all = hierarchy::overriders(self.graph.node(call.to)).into_iter().map(|method| method.node);
                all.filter(|&method| hierarchy::may_dispatch_to(method)(call)).map(|method| method.id).collect()
            };
            let add = |to, how, cost: u32| steps.push(Step { to, how, cost: cost + toll(self.graph.node(to)) });
            self.each(self.graph.node(from), overrides, add);
        }
        steps
    }

    /// Gives `add` each step's end, and its cost without the toll. `overrides` gets a call and its cost, and says what
    /// else that may run.
    pub(super) fn each(
        self,
        node: Node<'g>,
        mut overrides: impl FnMut(&Edge, u32) -> Vec<NodeId>,
        mut add: impl FnMut(NodeId, How, u32),
    ) {
        let is_start = self.starts.contains(&node.id);
        let leaving = if node.kind().is_data() && !is_start { THROUGH_VALUE } else { 0 };
        node.outgoing().for_each(|edge| {
            let Some(cost) = self.cost_along(&edge).map(|cost| leaving + cost) else { return };
            add(edge.to, How::Edge(edge), cost);
            if matches!(edge.kind, EdgeKind::Calls | EdgeKind::Dispatches) {
                for method in overrides(&edge, cost) {
                    add(method, How::Dispatch(Some(edge)), cost + DISPATCH);
                }
            }
        });
        if is_start {
            for method in hierarchy::overriders(node) {
                add(method.node.id, How::Dispatch(None), DISPATCH);
            }
        }
        if node.kind() != Kind::Class {
            for inner in node.children().filter(|&inner| self.is_callback(node, inner)) {
                add(inner.id, How::Callback, CALLBACK);
            }
        } else if let Some(constructor) = hierarchy::constructor(node) {
            add(constructor.id, How::Construct, CONSTRUCT);
        }
    }

    /// None for an edge that is no step.
    #[inline]
    pub(super) fn cost_along(self, edge: &Edge) -> Option<u32> {
        if !edge.is_trusted() || (edge.in_handler && !self.handlers) {
            return None;
        }
        let extra = match edge.kind {
            EdgeKind::Calls => 0,
            EdgeKind::Dispatches => DISPATCH,
            kind if Via::of(kind) > self.weakest => return None,
            kind if Via::of(kind) <= Via::Requests || kind == EdgeKind::Imports => 0,
            kind if kind.is_import() || kind == EdgeKind::Overrides => return None,
            _ => NO_CALL,
        };
        Some(cost_of(edge) + extra)
    }

    /// Whether there is a step from a definition to one that is written inside it.
    pub(super) fn is_callback(self, holder: Node, inner: Node) -> bool {
        let may_hold = holder.kind().is_function() || (self.weakest > Via::Dispatch && holder.kind().is_data());
        may_hold && (inner.kind().is_function() || inner.kind() == Kind::Route)
    }
}

fn cost_of(edge: &Edge) -> u32 {
    HOP + INFERRED * u32::from(edge.provenance != Provenance::Extracted) + BY_NAME * u32::from(edge.by_name)
}

/// What it costs to pass a node: everything reaches a hub, so a route through one says little.
pub(super) fn toll(node: Node) -> u32 {
    (node.incoming_count() + 1).ilog2() + IN_TEST * u32::from(node.is_test())
}
