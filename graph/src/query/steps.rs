//! The steps that a path may take, with their costs, as a graph that petgraph can search in place.

use petgraph::visit::{Data, EdgeRef, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};
use rustc_hash::FxHashSet;

use super::{Cancelled, hierarchy};
use crate::{Edge, EdgeKind, Graph, Kind, Node, NodeId, Provenance};

// A plain call costs 10, so each of these is in tenths of a hop.
const HOP: u32 = 10;
const INFERRED: u32 = 4;
const BY_NAME: u32 = 15;
const DISPATCH: u32 = 14;
const CALLBACK: u32 = 25;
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
    /// From the search's source to one of the starts.
    Start,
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
    from: NodeId,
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

/// Stands before all the starts, so that one search serves them all.
pub(super) const SOURCE: NodeId = NodeId(u32::MAX);

impl Steps<'_, '_> {
    pub(super) fn from(self, from: NodeId) -> Vec<Step> {
        let mut steps = Vec::new();
        if from == SOURCE {
            steps.extend(self.starts.iter().map(|&to| Step { from, to, how: How::Start, cost: 0 }));
            steps.sort_by_key(|step| step.to);
        } else if !(self.cancelled)() {
            self.add_steps(self.graph.node(from), &mut |to, how, cost| {
                steps.push(Step { from, to: to.id, how, cost: cost + toll(to) })
            });
        }
        steps
    }

    fn add_steps<'g>(self, node: Node<'g>, add: &mut dyn FnMut(Node<'g>, How, u32)) {
        let is_start = self.starts.contains(&node.id);
        let leaving = if node.kind().is_data() && !is_start { THROUGH_VALUE } else { 0 };
        for edge in node.outgoing().filter(|edge| edge.is_trusted() && (self.handlers || !edge.in_handler)) {
            let to = node.graph().node(edge.to);
            let cost = leaving + cost_of(&edge);
            match edge.kind {
                EdgeKind::Calls | EdgeKind::Dispatches => {
                    let cost = cost + if edge.kind == EdgeKind::Dispatches { DISPATCH } else { 0 };
                    add(to, How::Edge(edge), cost);
                    let overrides = hierarchy::overriders(to)
                        .into_iter()
                        .filter(|method| hierarchy::may_dispatch_to(method.node)(&edge));
                    overrides.for_each(|method| add(method.node, How::Dispatch(Some(edge)), cost + DISPATCH));
                }
                kind if Via::of(kind) > self.weakest => {}
                kind if Via::of(kind) <= Via::Requests || kind == EdgeKind::Imports => add(to, How::Edge(edge), cost),
                kind if !kind.is_import() && kind != EdgeKind::Overrides => add(to, How::Edge(edge), cost + NO_CALL),
                _ => {}
            }
        }
        if is_start {
            hierarchy::overriders(node).into_iter().for_each(|method| add(method.node, How::Dispatch(None), DISPATCH));
        }
        if node.kind() == Kind::Class {
            hierarchy::constructor(node).into_iter().for_each(|constructor| add(constructor, How::Construct, 1));
        } else if node.kind().is_function() || (self.weakest > Via::Dispatch && node.kind().is_data()) {
            node.children()
                .filter(|inner| inner.kind().is_function() || inner.kind() == Kind::Route)
                .for_each(|inner| add(inner, How::Callback, CALLBACK));
        }
    }
}

fn cost_of(edge: &Edge) -> u32 {
    HOP + INFERRED * u32::from(edge.provenance != Provenance::Extracted) + BY_NAME * u32::from(edge.by_name)
}

/// What it costs to pass a node: everything reaches a hub, so a route through one says little.
fn toll(node: Node) -> u32 {
    (node.incoming_count() + 1).ilog2() + IN_TEST * u32::from(node.is_test())
}

impl GraphBase for Steps<'_, '_> {
    type NodeId = NodeId;
    type EdgeId = (NodeId, NodeId);
}

impl GraphRef for Steps<'_, '_> {}

impl Data for Steps<'_, '_> {
    type NodeWeight = ();
    type EdgeWeight = u32;
}

impl EdgeRef for Step {
    type NodeId = NodeId;
    type EdgeId = (NodeId, NodeId);
    type Weight = u32;

    fn source(&self) -> NodeId {
        self.from
    }

    fn target(&self) -> NodeId {
        self.to
    }

    fn weight(&self) -> &u32 {
        &self.cost
    }

    fn id(&self) -> (NodeId, NodeId) {
        (self.from, self.to)
    }
}

impl IntoNeighbors for Steps<'_, '_> {
    type Neighbors = std::vec::IntoIter<NodeId>;

    fn neighbors(self, node: NodeId) -> Self::Neighbors {
        self.from(node).iter().map(|step| step.to).collect::<Vec<_>>().into_iter()
    }
}

impl IntoEdgeReferences for Steps<'_, '_> {
    type EdgeRef = Step;
    type EdgeReferences = std::vec::IntoIter<Step>;

    fn edge_references(self) -> Self::EdgeReferences {
        self.graph.nodes().flat_map(|node| self.from(node.id)).collect::<Vec<_>>().into_iter()
    }
}

impl IntoEdges for Steps<'_, '_> {
    type Edges = std::vec::IntoIter<Step>;

    fn edges(self, node: NodeId) -> Self::Edges {
        self.from(node).into_iter()
    }
}

impl Visitable for Steps<'_, '_> {
    type Map = FxHashSet<NodeId>;

    fn visit_map(&self) -> Self::Map {
        FxHashSet::default()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}
