//! Routes and commands: which one a question means, and which ones a change breaks.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::flow::is_injected;
use super::{Cancelled, Match, Via, impact, is_entry_point};
use crate::wiring::pattern::Address;
use crate::{Entry, Graph, Kind, Node, NodeId};

/// A flow that reaches a change only in more steps than this is not named.
const MAX_STEPS: usize = 12;

/// What `POST /orders/7`, `/orders` or `command sync` means. None if it is written like neither, or is no route's path.
pub(super) fn named<'g>(graph: &'g Graph, asked: &str) -> Option<(Match, Vec<Node<'g>>)> {
    let (method, path) = asked.split_once(' ').unwrap_or(("ANY", asked));
    let method = method.to_uppercase();
    let nodes = |found: Vec<Entry>| {
        let mut nodes: Vec<Node> = found.iter().map(|entry| graph.node(entry.node)).collect();
        nodes.sort_by_key(|node| node.id);
        nodes.dedup();
        nodes
    };
    if method.eq_ignore_ascii_case(Entry::COMMAND) {
        let found: Vec<Entry> = graph.entries().filter(|it| it.method == Entry::COMMAND && it.path == path).collect();
        return (!found.is_empty()).then(|| (Match::Exact, nodes(found)));
    }
    if !path.starts_with('/')
        || !(["ANY", Entry::PROCEDURE].contains(&&*method) || quorum_syntax::VERBS.contains(&&*method))
    {
        return None;
    }
    let address = Address::of(path);
    let best = |method: &str| {
        let rank = |entry: &Entry| {
            let is_same = entry.path == path && [method, "ANY"].contains(&&*entry.method);
            let fit = address.fit(method, entry).or(is_same.then_some((true, 0, true)))?;
            Some((
                fit.0,
                !graph.node(entry.node).is_test(),
                is_same && method != "ANY",
                fit.1,
                fit.2 && method != "ANY",
            ))
        };
        let fitting: Vec<_> = graph.entries().filter_map(|entry| Some((rank(&entry)?, entry))).collect();
        let best = fitting.iter().map(|(rank, _)| *rank).max()?;
        Some((best.0, nodes(fitting.into_iter().filter(|(rank, _)| *rank == best).map(|(_, entry)| entry).collect())))
    };
    match best(&method) {
        Some((is_whole, found)) => Some((if is_whole { Match::Exact } else { Match::Corrected }, found)),
        None if asked.contains(' ') => Some((Match::None, best("ANY").map(|(_, others)| others).unwrap_or_default())),
        None => None,
    }
}

/// The routes whose path ends in a word, such as `login`. Those that do something come before those that show a form.
pub fn routes_ending_in<'g>(graph: &'g Graph, word: &str) -> Vec<Node<'g>> {
    let ends_in_it = |entry: &Entry| {
        let last = entry.path.rsplit('/').find(|part| part.starts_with(char::is_alphabetic));
        last.is_some_and(|last| last.replace('-', "_") == word.replace('-', "_")) && !graph.node(entry.node).is_test()
    };
    let mut found: Vec<Entry> = graph.entries().filter(|it| it.method != Entry::COMMAND).filter(ends_in_it).collect();
    found.sort_by_key(|entry| (entry.method != "POST", entry.path.len()));
    let mut seen = rustc_hash::FxHashSet::default();
    found.iter().filter(|entry| seen.insert(entry.node)).map(|entry| graph.node(entry.node)).collect()
}

/// An entry point that runs changed code.
pub struct BrokenFlow<'g> {
    /// Such as `POST /orders`.
    pub name: String,
    /// Where it starts.
    pub entry: Node<'g>,
    /// The first step that is changed.
    pub changed: Node<'g>,
    /// What leads to that, and on which line. None if the entry point itself is changed.
    pub before: Option<(Node<'g>, u32)>,
}

/// The routes, commands and `main`s that reach any of the symbols, the nearest first.
pub fn broken_flows<'g>(changed: &[Node<'g>], cancelled: Cancelled) -> Vec<BrokenFlow<'g>> {
    let Some(graph) = changed.first().map(|first| first.graph()) else { return Vec::new() };
    let _span = tracing::debug_span!("flows").entered();
    let mut names: FxHashMap<NodeId, Vec<String>> = FxHashMap::default();
    graph.entries().for_each(|entry| names.entry(entry.node).or_default().push(entry.name()));
    let is_main = |node: &Node| node.kind() != Kind::Class && is_entry_point(*node);
    for main in graph.named("main").into_iter().filter(is_main) {
        names.entry(main.id).or_default().push(main.qualified());
    }
    let seeds: Vec<Node> = changed.iter().flat_map(|node| node.with_members()).collect();
    let mut seen = FixedBitSet::with_capacity(graph.node_count());
    let mut dispatches = impact::Dispatches::default();
    seen.extend(seeds.iter().map(|seed| seed.id.0 as usize));
    // Each node, the changed one that it leads to, and what uses that.
    let mut frontier: Vec<_> = seeds.iter().map(|seed| (seed.id, seed.id, None)).collect();
    let mut flows = Vec::new();
    let mut found = Vec::new();
    for step in 0..=MAX_STEPS {
        let mut next = Vec::new();
        for (id, changed, before) in frontier.into_iter().take_while(|_| !cancelled()) {
            let node = graph.node(id);
            if node.is_test() || node.is_file() {
                continue;
            }
            flows.extend(names.remove(&id).into_iter().flatten().map(|name| BrokenFlow {
                name,
                entry: node,
                changed: graph.node(changed),
                before: before.map(|(user, site)| (graph.node(user), site)),
            }));
            if names.is_empty() {
                return flows;
            }
            impact::add_unseen_users(node, &seen, &mut dispatches, &mut found);
            found.sort_unstable_by_key(|&(user, site, via, _)| (via.min(Via::Handles), user, site));
            for (user, site, via, _) in found.drain(..) {
                let is_run = via <= Via::Requests || node.parent().is_some_and(|it| it.id == user);
                let is_served = |user: Node| is_injected(node, user, site) || user.kind() == Kind::Route;
                if (is_run || step == 0 || is_served(graph.node(user))) && !seen.put(user.0 as usize) {
                    next.push((user, changed, before.or(Some((user, site)))));
                }
            }
        }
        // In this order, each node's edges lie close to the last one's.
        next.sort_unstable_by_key(|&(node, ..)| node);
        frontier = next;
    }
    flows
}
