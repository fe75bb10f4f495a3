//! The cheapest route from one thing to another, along the direction of the edges.

use rustc_hash::FxHashSet;

use super::steps::{How, Steps};
use super::{Cancelled, Via, search};
use crate::{Edge, Node, NodeId, Provenance};

/// A chain from a start to a goal.
pub struct Route<'g> {
    /// Where it starts.
    pub start: Node<'g>,
    /// What follows. There is at least one.
    pub hops: Vec<Hop<'g>>,
}

impl<'g> Route<'g> {
    /// The route that visits these nodes, each by the cheapest step from the one before.
    pub(super) fn through(steps: Steps<'g, '_>, nodes: &[NodeId]) -> Option<Route<'g>> {
        let mut hops = Vec::new();
        for pair in nodes.windows(2) {
            let step =
                steps.from(pair[0]).into_iter().filter(|step| step.to == pair[1]).min_by_key(|step| step.cost)?;
            add_hops(step.how, steps.graph.node(step.to), &mut hops);
        }
        Some(Route { start: steps.graph.node(*nodes.first()?), hops })
    }

    /// Whether every hop is a call or a dispatch.
    pub fn is_calls(&self) -> bool {
        self.hops.iter().all(|hop| matches!(hop.via, Via::Calls | Via::Dispatch))
    }
}

/// One step of a route.
#[derive(Clone, Copy)]
pub struct Hop<'g> {
    /// Where it arrives.
    pub node: Node<'g>,
    /// How.
    pub via: Via,
    /// The line, in the hop before, that leads here. A dispatch and a constructor have none.
    pub site: Option<u32>,
    /// How sure the step is.
    pub provenance: Provenance,
    /// Whether the step is taken only after an error.
    pub in_handler: bool,
    /// Whether the hop before only defines this function, for other code to call.
    pub is_callback: bool,
}

/// A class or a file stands for its members.
fn with_members(ends: &[Node]) -> FxHashSet<NodeId> {
    ends.iter().flat_map(|end| end.with_members()).map(|node| node.id).collect()
}

/// The best route, and then any cheaper one that is taken only after an error.
///
/// The best is a chain of calls if there is one, else one that also passes through routes, else one of any uses. It
/// avoids error handlers if it can. No route
/// passes through an outside module.
pub fn routes<'g>(from: &[Node<'g>], to: &[Node<'g>], cancelled: Cancelled) -> Vec<Route<'g>> {
    let Some(graph) = from.first().map(|first| first.graph()) else { return Vec::new() };
    let mut starts = with_members(from);
    let mut goals = with_members(to);
    // Where one end holds the other, the inner one is meant for itself.
    if to.iter().all(|goal| starts.contains(&goal.id)) && from != to {
        starts.retain(|start| !goals.contains(start));
    }
    goals.retain(|goal| !starts.contains(goal));
    let between_files = from.iter().chain(to).all(|end| end.is_file());
    let cheapest = |weakest, handlers| {
        let steps = Steps { graph, starts: &starts, weakest, handlers, cancelled };
        Route::through(steps, &search::cheapest(steps, &goals)?)
    };
    let has_links = graph.entries().len() > 0 || graph.links(crate::Space::Message).next().is_some();
    let over_http = has_links.then_some(Via::Requests);
    let passes = [Some(Via::Dispatch), over_http, Some(if between_files { Via::Imports } else { Via::References })];
    let found = passes.into_iter().flatten().find_map(|weakest| {
        let any = cheapest(weakest, true)?;
        let normal = any.hops.iter().any(|hop| hop.in_handler).then(|| cheapest(weakest, false)).flatten();
        Some(normal.into_iter().chain([any]).collect())
    });
    found.unwrap_or_default()
}

fn add_hops<'g>(how: How, node: Node<'g>, hops: &mut Vec<Hop<'g>>) {
    let along = |edge: Edge| Hop {
        node: node.graph().node(edge.to),
        via: Via::of(edge.kind),
        site: Some(edge.site),
        provenance: edge.provenance,
        in_handler: edge.in_handler,
        is_callback: false,
    };
    let plain = Hop {
        node,
        via: Via::Calls,
        site: None,
        provenance: Provenance::Extracted,
        in_handler: false,
        is_callback: false,
    };
    match how {
        How::Edge(edge) => hops.push(along(edge)),
        How::Dispatch(call) => hops.extend(call.map(along).into_iter().chain([Hop { via: Via::Dispatch, ..plain }])),
        How::Construct => hops.push(plain),
        How::Callback => {
            hops.push(Hop { site: Some(node.line()), provenance: Provenance::Inferred, is_callback: true, ..plain })
        }
    }
}

/// All that calls lead to from some starts.
pub struct Reach<'g> {
    /// The starts, then what they reach, nearest first.
    pub nodes: Vec<Node<'g>>,
    /// How many of those are starts.
    pub starts: usize,
}

/// Follows calls to the end, to explain why there is no route.
pub fn reach<'g>(from: &[Node<'g>], cancelled: Cancelled) -> Reach<'g> {
    let starts = with_members(from);
    let reached = from.first().map(|first| {
        let steps = Steps { graph: first.graph(), starts: &starts, weakest: Via::Requests, handlers: true, cancelled };
        search::reachable(steps).into_iter().map(|id| first.graph().node(id)).collect()
    });
    Reach { nodes: reached.unwrap_or_default(), starts: starts.len() }
}
