//! What depends on a symbol: its callers, and its blast radius by depth.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cancelled, Via, hierarchy};
use crate::{Edge, EdgeKind, Kind, Node, NodeId, Provenance};

/// A call that runs a symbol.
pub struct Call {
    /// Its edge, whose target is the symbol, its class, or a method that it overrides.
    pub edge: Edge,
    /// [`Via::Calls`] or [`Via::Dispatch`].
    pub via: Via,
}

/// Every call that may run a symbol, but for ambiguous ones.
pub fn callers(node: Node) -> Vec<Call> {
    fn calls_of(target: Node) -> impl Iterator<Item = Edge> {
        target
            .incoming()
            .filter(|edge| matches!(edge.kind, EdgeKind::Calls | EdgeKind::Dispatches) && edge.is_trusted())
    }
    let same_thing = match node.kind() {
        Kind::Class => node.children().filter(|member| member.kind() == Kind::Constructor).collect(),
        _ => hierarchy::constructed_by(node),
    };
    let mut calls: Vec<Call> = std::iter::once(node)
        .chain(same_thing)
        .flat_map(calls_of)
        .map(|edge| Call { edge, via: Via::of(edge.kind) })
        .collect();
    if node.kind().is_function() {
        let through_bases = hierarchy::overridden(node).into_iter().flat_map(|base| calls_of(base.node));
        calls.extend(
            through_bases.filter(hierarchy::may_dispatch_to(node)).map(|edge| Call { edge, via: Via::Dispatch }),
        );
    }
    calls
}

/// Something that a change may affect.
pub struct Affected<'g> {
    /// That thing.
    pub node: Node<'g>,
    /// The strongest kind of chain that reaches it.
    pub via: Via,
    /// The length of the shortest chain of that kind.
    pub depth: u32,
    /// That of the least sure step of the chain.
    pub provenance: Provenance,
    /// What it uses, on that chain.
    pub through: Node<'g>,
    /// The lines where it does.
    pub sites: Vec<u32>,
    /// Whether it uses the changed symbol itself, in any way.
    pub is_direct: bool,
}

/// What depends on the symbols, up to a depth, nearest first. A class or a file stands for its members.
pub fn impact<'g>(changed: &[Node<'g>], depth: u32, cancelled: Cancelled) -> Vec<Affected<'g>> {
    let seeds: Vec<Node> = changed.iter().flat_map(|node| node.with_members()).collect();
    let mut all: FxHashMap<NodeId, Affected> = FxHashMap::default();
    let mut known_users = FxHashMap::default();
    // Each pass allows weaker steps, and leaves what a stronger chain has reached as it is.
    for weakest in [Via::Calls, Via::Dispatch, Via::Imports] {
        for (id, found) in spread(&seeds, depth, weakest, &mut known_users, cancelled) {
            match all.get_mut(&id) {
                None => _ = all.insert(id, found),
                Some(known) if found.is_direct => {
                    // Its own uses of the symbol are what a reader must see.
                    (known.is_direct, known.sites, known.through) = (true, found.sites, found.through);
                }
                Some(_) => {}
            }
        }
    }
    let mut affected: Vec<Affected> = all.into_values().collect();
    affected.sort_by_key(|found| (!found.is_direct, found.depth, found.node.is_test(), found.via, found.node.id));
    affected
}

/// What depends on the symbols only by way of what was found, at any depth.
pub fn beyond<'g>(changed: &[Node<'g>], found: &[Affected<'g>], cancelled: Cancelled) -> Vec<Node<'g>> {
    let follows_files = changed.iter().any(|node| node.is_file());
    let mut reached: Vec<Node> = found.iter().map(|found| found.node).collect();
    let mut seen: FxHashSet<NodeId> = changed.iter().flat_map(|node| node.with_members()).map(|node| node.id).collect();
    seen.extend(reached.iter().map(|node| node.id));
    let mut next = 0;
    while let Some(&node) = reached.get(next).filter(|_| !cancelled()) {
        next += 1;
        if follows_files || !node.is_file() {
            let new = users(node, false).into_iter().map(|(user, ..)| user).filter(|&user| seen.insert(user));
            reached.extend(new.map(|user| node.graph().node(user)));
        }
    }
    reached.split_off(found.len())
}

fn spread<'g>(
    seeds: &[Node<'g>],
    depth: u32,
    weakest: Via,
    known_users: &mut FxHashMap<NodeId, Vec<Use>>,
    cancelled: Cancelled,
) -> FxHashMap<NodeId, Affected<'g>> {
    let is_seed: FxHashSet<NodeId> = seeds.iter().map(|seed| seed.id).collect();
    let follows_files = seeds.iter().any(|seed| seed.is_file());
    let mut reached: FxHashMap<NodeId, Affected> = FxHashMap::default();
    let mut frontier: Vec<_> = seeds.iter().map(|&seed| (seed, Via::Calls, Provenance::Extracted)).collect();
    for level in 1..=depth {
        let mut added = Vec::new();
        for (through, chain, sureness) in frontier {
            if cancelled() || (through.is_file() && !follows_files) {
                continue;
            }
            for &(user, site, via, provenance) in
                &*known_users.entry(through.id).or_insert_with(|| users(through, level == 1))
            {
                let via = if via <= Via::Dispatch { via.max(chain) } else { via };
                if via > weakest || is_seed.contains(&user) {
                    continue;
                }
                let (node, provenance, is_direct) = (through.graph().node(user), provenance.max(sureness), level == 1);
                let found = reached.entry(user).or_insert_with(|| {
                    added.push(user);
                    Affected { node, via, depth: level, provenance, through, sites: Vec::new(), is_direct }
                });
                if found.depth == level {
                    found.sites.push(site);
                    (found.via, found.provenance) = (found.via, found.provenance).min((via, provenance));
                }
            }
        }
        frontier =
            added.iter().map(|id| &reached[id]).map(|found| (found.node, onward(found), found.provenance)).collect();
        if frontier.is_empty() {
            break;
        }
    }
    reached
}

/// What a chain is, seen from one step further on.
fn onward(found: &Affected) -> Via {
    // Calling a variable doesn't run its initialiser, though it may run a function that was written there.
    if found.node.kind().is_data() || found.via == Via::Imports { Via::References } else { found.via }
}

/// By whom, where, how, and how surely.
pub(super) type Use = (NodeId, u32, Via, Provenance);

pub(super) fn users(node: Node, is_changed: bool) -> Vec<Use> {
    let mut users: Vec<Use> =
        callers(node).iter().map(|Call { edge, via }| (edge.from, edge.site, *via, edge.provenance)).collect();
    let others = node.incoming().filter(|edge| match edge.kind {
        EdgeKind::Calls | EdgeKind::Dispatches => false,
        // These name the symbol, and so matter if it changes, but not if it merely behaves differently.
        EdgeKind::Overrides | EdgeKind::ImportsName | EdgeKind::ReexportsName => is_changed,
        _ => edge.is_trusted(),
    });
    users.extend(others.map(|edge| (edge.from, edge.site, Via::of(edge.kind), edge.provenance)));
    // A callback belongs to the function or the constant that it is written in.
    let holder = node.parent().filter(|holder| match node.kind() {
        // Serving a route changes nothing for the code that registers it, unless that is its test.
        Kind::Route => node.is_test(),
        kind => kind.is_function() && (holder.kind().is_function() || holder.kind().is_data()),
    });
    users.extend(holder.map(|holder| (holder.id, node.line(), Via::References, Provenance::Extracted)));
    users
}
