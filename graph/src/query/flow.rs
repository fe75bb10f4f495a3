//! What an entry point runs, step by step in the order of its source.

use rustc_hash::FxHashSet;

use super::{Cancelled, Hop, Via, hierarchy};
use crate::{EdgeKind, Kind, Node, Provenance, Unresolved};

/// A call that may run more overrides than this is not followed into them.
const MAX_OVERRIDES: usize = 3;

/// One step of a flow.
pub struct FlowStep<'g> {
    /// How it is reached.
    pub hop: Hop<'g>,
    /// The place of the step that leads to it. None for one that the start does.
    pub parent: Option<usize>,
    /// 1 for one that the start leads to.
    pub depth: u32,
}

/// The steps from a start, each definition once.
pub struct Flow<'g> {
    /// Each is followed by those that it leads to.
    pub steps: Vec<FlowStep<'g>>,
    /// The calls that can't be followed: of a value, or with too many overrides.
    pub dynamic: Vec<(Node<'g>, u32)>,
    /// Whether more lies past the depth.
    pub is_cut: bool,
}

/// `skips` leaves out a handler, such as a view's method for another verb.
pub fn flow<'g>(start: Node<'g>, most: u32, skips: &dyn Fn(Node) -> bool, cancelled: Cancelled) -> Flow<'g> {
    let mut flow = Flow { steps: Vec::new(), dynamic: Vec::new(), is_cut: false };
    let mut seen = FxHashSet::from_iter([start.id]);
    let mut pending = Vec::new();
    let mut current = Some((start, None, 0));
    while let Some((node, parent, depth)) = current
        && !cancelled()
    {
        let mut hops = next_hops(node, &mut flow.dynamic);
        hops.retain(|hop| !(seen.contains(&hop.node.id) || (hop.via == Via::Handles && skips(hop.node))));
        if depth < most {
            hops.retain(|hop| seen.insert(hop.node.id));
            pending.extend(hops.into_iter().rev().map(|hop| FlowStep { hop, parent, depth: depth + 1 }));
        } else {
            flow.is_cut |= !hops.is_empty();
        }
        current = pending.pop().map(|step| {
            let reached = (step.hop.node, Some(flow.steps.len()), step.depth);
            flow.steps.push(step);
            reached
        });
    }
    flow
}

/// In some languages, what a function's head names may be run for it, as with `Depends(check)` or an alias that holds that.
pub(super) fn is_injected(used: Node, user: Node, site: u32) -> bool {
    matches!(used.kind(), Kind::Function | Kind::Variable | Kind::Type)
        && user.by_convention(|customs, _| customs.injects_by_head())
        && (matches!(user.kind(), Kind::Variable | Kind::Type)
            || (user.kind().is_function() && site <= user.header_end_line()))
}

fn next_hops<'g>(node: Node<'g>, dynamic: &mut Vec<(Node<'g>, u32)>) -> Vec<Hop<'g>> {
    let plain = |node, via| Hop {
        node,
        via,
        site: None,
        provenance: Provenance::Extracted,
        in_handler: false,
        is_callback: false,
    };
    let runs = |kind| Via::of(kind) <= Via::Requests;
    let mut hops = Vec::new();
    for edge in node.outgoing().filter(|edge| edge.is_trusted()) {
        let to = node.graph().node(edge.to);
        // A route also runs the middleware that it lists.
        let hop = |to, via| Hop {
            site: Some(edge.site),
            provenance: edge.provenance,
            in_handler: edge.in_handler,
            ..plain(to, via)
        };
        if runs(edge.kind) {
            hops.push(hop(to, Via::of(edge.kind)));
        } else if node.kind() == Kind::Route && to.kind().is_function() {
            hops.push(hop(to, Via::Handles));
        } else if edge.kind == EdgeKind::References && is_injected(to, node, edge.site) {
            let named = to.outgoing().filter(|it| it.kind == EdgeKind::References && to.kind() != Kind::Function);
            let all = named.map(|it| node.graph().node(it.to)).chain([to]);
            hops.extend(all.filter(|it| it.kind() == Kind::Function).map(|it| hop(it, Via::References)));
        }
    }
    let is_guessed = |line| node.outgoing().any(|edge| edge.site == line && edge.by_name && edge.is_trusted());
    let unknown = node.unresolved_calls().filter(|call| matches!(call.why, Unresolved::Value | Unresolved::Missing));
    dynamic.extend(unknown.filter(|call| !is_guessed(call.site)).map(|call| (node, call.site)));
    let overrides = hierarchy::overriders(node).into_iter().map(|it| it.node).filter(|it| !it.is_test());
    match overrides.collect::<Vec<_>>() {
        few if few.len() <= MAX_OVERRIDES => hops.extend(few.into_iter().map(|it| plain(it, Via::Dispatch))),
        _ => dynamic.push((node, node.line())),
    }
    if node.kind() == Kind::Class {
        hops.extend(hierarchy::constructor(node).map(|it| plain(it, Via::Calls)));
    } else if node.kind().is_data() {
        let inner = node.children().filter(|it| it.kind().is_function());
        hops.extend(inner.map(|it| Hop { site: Some(it.line()), is_callback: true, ..plain(it, Via::Calls) }));
    }
    hops
}
