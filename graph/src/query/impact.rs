//! What depends on a symbol: its callers, and its blast radius by depth.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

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
    let mut calls = Vec::new();
    let call = |edge: Edge| Call { edge, via: Via::of(edge.kind) };
    calls.extend(std::iter::once(node).chain(same_thing(node)).flat_map(Node::incoming).filter(is_call).map(call));
    Dispatches::default().reaching(node, |_| true, |edge| calls.push(Call { edge, via: Via::Dispatch }));
    calls
}

fn is_call(edge: &Edge) -> bool {
    matches!(edge.kind, EdgeKind::Calls | EdgeKind::Dispatches) && edge.is_trusted()
}

/// What else is called to run a class or a constructor.
fn same_thing(node: Node) -> Vec<Node> {
    match node.kind() {
        Kind::Class => node.children().filter(|member| member.kind() == Kind::Constructor).collect(),
        _ => hierarchy::constructed_by(node),
    }
}

/// For each method that one walk has met an override of, the calls that no override has claimed yet.
///
/// Thousands of methods may override one that has thousands of calls, and a walk needs each of those only once.
#[derive(Default)]
pub(super) struct Dispatches(FxHashMap<NodeId, Vec<Edge>>);

impl Dispatches {
    /// Visits the calls of a method's bases that may run it, unless an earlier override got them.
    ///
    /// A caller that is not wanted must never be wanted later.
    fn reaching(&mut self, method: Node, is_wanted: impl Fn(NodeId) -> bool + Copy, mut visit: impl FnMut(Edge)) {
        if !method.kind().is_function() {
            return;
        }
        let may_run = hierarchy::may_dispatch_to(method);
        for base in hierarchy::overridden(method) {
            let calls = self
                .0
                .entry(base.node.id)
                .or_insert_with(|| base.node.incoming_sorted(is_wanted).into_iter().filter(is_call).collect());
            calls
                .extract_if(.., |call| !is_wanted(call.from) || may_run(call))
                .filter(|it| is_wanted(it.from))
                .for_each(&mut visit);
        }
    }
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
    let _span = tracing::debug_span!("impact").entered();
    let seeds: Vec<Node> = changed.iter().flat_map(|node| node.with_members()).collect();
    let mut all: FxHashMap<NodeId, Affected> = FxHashMap::default();
    // Each pass allows weaker steps, and leaves what a stronger chain has reached as it is.
    for weakest in [Via::Calls, Via::Dispatch, Via::Imports] {
        for (id, found) in spread(&seeds, depth, weakest, cancelled) {
            match all.get_mut(&id) {
                None => _ = all.insert(id, found),
                Some(known) if found.is_direct => {
                    // Its own uses of the symbol are what a reader must see.
                    known.is_direct = true;
                    known.sites = found.sites;
                    known.through = found.through;
                }
                Some(_) => {}
            }
        }
    }
    let mut affected: Vec<Affected> = all.into_values().collect();
    affected.sort_by_key(|found| (!found.is_direct, found.depth, found.node.is_test(), found.via, found.node.id));
    affected
}

/// What depends on the symbols only by way of what was found, at any depth, in no order.
pub fn beyond<'g>(changed: &[Node<'g>], found: &[Affected<'g>], cancelled: Cancelled) -> Vec<Node<'g>> {
    let Some(graph) = changed.first().map(|first| first.graph()) else { return Vec::new() };
    let _span = tracing::debug_span!("beyond").entered();
    let follows_files = changed.iter().any(|node| node.is_file());
    let mut frontier: Vec<NodeId> = found.iter().map(|found| found.node.id).collect();
    let mut seen = FixedBitSet::with_capacity(graph.node_count());
    let mut dispatches = Dispatches::default();
    let seeds = changed.iter().flat_map(|node| node.with_members()).map(|node| node.id);
    seen.extend(seeds.chain(frontier.iter().copied()).map(|id| id.0 as usize));
    let mut reached = Vec::new();
    let mut users = Vec::new();
    while !frontier.is_empty() {
        // In this order, each node's edges lie close to the last one's.
        frontier.sort_unstable();
        let mut next = Vec::new();
        let nodes = frontier.into_iter().take_while(|_| !cancelled()).map(|id| graph.node(id));
        for node in nodes.filter(|node| follows_files || !node.is_file()) {
            add_unseen_users(node, &seen, &mut dispatches, &mut users);
            next.extend(users.drain(..).map(|(user, ..)| user).filter(|user| !seen.put(user.0 as usize)));
        }
        reached.extend(next.iter().map(|&id| graph.node(id)));
        frontier = next;
    }
    reached
}

fn spread<'g>(seeds: &[Node<'g>], depth: u32, weakest: Via, cancelled: Cancelled) -> FxHashMap<NodeId, Affected<'g>> {
    // The seeds, and what earlier levels have reached.
    let mut settled: FixedBitSet = seeds.iter().map(|seed| seed.id.0 as usize).collect();
    let follows_files = seeds.iter().any(|seed| seed.is_file());
    let mut reached: FxHashMap<NodeId, Affected> = FxHashMap::default();
    let mut frontier: Vec<_> = seeds.iter().map(|&seed| (seed, Via::Calls, Provenance::Extracted)).collect();
    // A call is as sure as the chain that it joins, so chains of each sort claim their own.
    let mut dispatches: BTreeMap<(Via, Provenance), Dispatches> = BTreeMap::new();
    for level in 1..=depth {
        let mut added = Vec::new();
        for (through, chain, sureness) in frontier {
            if cancelled() || (through.is_file() && !follows_files) {
                continue;
            }
            let dispatches = (weakest > Via::Calls).then(|| dispatches.entry((chain, sureness)).or_default());
            for (user, site, via, provenance) in users_in_walk(through, level == 1, &settled, dispatches) {
                let via = if via <= Via::Dispatch { via.max(chain) } else { via };
                if via > weakest {
                    continue;
                }
                let node = through.graph().node(user);
                let provenance = provenance.max(sureness);
                let is_direct = level == 1;
                let found = reached.entry(user).or_insert_with(|| {
                    added.push(user);
                    Affected { node, via, depth: level, provenance, through, sites: Vec::new(), is_direct }
                });
                found.sites.push(site);
                (found.via, found.provenance) = (found.via, found.provenance).min((via, provenance));
            }
        }
        settled.extend(added.iter().map(|id| id.0 as usize));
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

pub(super) fn users(node: Node) -> Vec<Use> {
    users_in_walk(node, false, &FixedBitSet::new(), Some(&mut Dispatches::default()))
}

/// Calls come first, then dispatches, then other uses. Without `dispatches`, those are left out.
fn users_in_walk(node: Node, is_changed: bool, seen: &FixedBitSet, dispatches: Option<&mut Dispatches>) -> Vec<Use> {
    let is_new = |user: NodeId| !seen.contains(user.0 as usize);
    let own = node.incoming_sorted(is_new);
    let calls = own
        .iter()
        .copied()
        .chain(same_thing(node).into_iter().flat_map(|it| it.incoming_sorted(is_new)))
        .filter(is_call);
    let mut users: Vec<Use> = calls.map(use_of).collect();
    if let Some(dispatches) = dispatches {
        dispatches.reaching(node, is_new, |edge| users.push(dispatch_of(edge)));
    }
    users.extend(own.into_iter().filter(|edge| is_other_use(edge, is_changed)).map(use_of));
    users.extend(holder_of_callback(node).filter(|&(holder, ..)| is_new(holder)));
    users
}

/// The same for a node that is not changed itself, in no order, and without the users that a walk has seen.
pub(super) fn add_unseen_users(node: Node, seen: &FixedBitSet, dispatches: &mut Dispatches, users: &mut Vec<Use>) {
    let is_new = |user: NodeId| !seen[user.0 as usize];
    let own = node.incoming_from(is_new).filter(|edge| is_call(edge) || is_other_use(edge, false));
    own.for_each(|edge| users.push(use_of(edge)));
    for other in same_thing(node) {
        other.incoming_from(is_new).filter(is_call).for_each(|edge| users.push(use_of(edge)));
    }
    dispatches.reaching(node, is_new, |edge| users.push(dispatch_of(edge)));
    users.extend(holder_of_callback(node));
}

fn use_of(edge: Edge) -> Use {
    (edge.from, edge.site, Via::of(edge.kind), edge.provenance)
}

fn dispatch_of(edge: Edge) -> Use {
    (edge.from, edge.site, Via::Dispatch, edge.provenance)
}

fn is_other_use(edge: &Edge, is_changed: bool) -> bool {
    match edge.kind {
        EdgeKind::Calls | EdgeKind::Dispatches => false,
        // These name the symbol, and so matter if it changes, but not if it merely behaves differently.
        EdgeKind::Overrides | EdgeKind::ImportsName | EdgeKind::ReexportsName => is_changed,
        _ => edge.is_trusted(),
    }
}

/// A callback belongs to the function or the constant that it is written in.
fn holder_of_callback(node: Node) -> Option<Use> {
    let holder = node.parent().filter(|holder| match node.kind() {
        // Serving a route changes nothing for the code that registers it, unless that is its test.
        Kind::Route => node.is_test(),
        kind => kind.is_function() && (holder.kind().is_function() || holder.kind().is_data()),
    });
    holder.map(|holder| (holder.id, node.line(), Via::References, Provenance::Extracted))
}
