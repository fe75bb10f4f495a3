//! The most telling chain of calls, requests and messages through a piece of code.

use quorum_graph::{EdgeKind, Entry, Graph, Kind, Language, Name, Node, NodeId, Space, address_fit, query};
use rustc_hash::FxHashMap;

/// What a step must make up for to be shown.
const STEP_COST: f32 = 0.3;
const MAX_DEPTH: u32 = 12;
/// What more callers than this use is a helper, whatever its name.
const HUB_CALLERS: usize = 25;
const MAX_NAMESAKES: usize = 3;
/// A shorter name, such as `get` or `push`, is more likely a library's.
const LEAST_NAME_BYTES: usize = 8;

/// A way from one piece of code to the next.
#[derive(Clone, Copy)]
pub(super) struct Step<'g> {
    pub(super) from: Node<'g>,
    pub(super) to: Node<'g>,
    /// In the file of `from`.
    pub(super) site: Option<u32>,
    pub(super) kind: EdgeKind,
    /// Whether only a name, or a part of an address, speaks for it.
    pub(super) is_guess: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Up,
    Down,
}

impl<'g> Step<'g> {
    pub(super) fn end(self, way: Way) -> Node<'g> {
        match way {
            Way::Up => self.from,
            Way::Down => self.to,
        }
    }
}

/// Remembers the best way on from each node. `prize` says what showing a node is worth.
pub(super) struct Trails<'g, 'p> {
    graph: &'g Graph,
    prize: &'p dyn Fn(Node) -> f32,
    /// From a request whose address is only partly known to each route that it may ask for.
    open_requests: Vec<Step<'g>>,
    /// From a call that stayed unresolved to the few functions of that name.
    guesses: FxHashMap<(NodeId, Way), Vec<Step<'g>>>,
    best: FxHashMap<(NodeId, Way), (f32, Option<Step<'g>>)>,
}

impl<'g, 'p> Trails<'g, 'p> {
    pub(super) fn new(graph: &'g Graph, entries: &[Entry], prize: &'p dyn Fn(Node) -> f32) -> Trails<'g, 'p> {
        let mut open_requests = Vec::new();
        for link in
            graph.links(Space::Request).filter(|it| it.target.is_none() && it.name.contains('{') && !it.node.is_test())
        {
            let has_method =
                |entry: &&Entry| entry.method == link.label || [&*entry.method, link.label].contains(&"ANY");
            for entry in entries.iter().filter(has_method).filter(|it| address_fit(&it.path, link.name).is_some()) {
                let to = graph.node(entry.node);
                open_requests.push(Step {
                    from: link.node,
                    to,
                    site: Some(link.line),
                    kind: EdgeKind::Dispatches,
                    is_guess: true,
                });
            }
        }
        Trails { graph, prize, open_requests, guesses: guesses(graph), best: FxHashMap::default() }
    }

    /// From the node outwards.
    pub(super) fn follow(&mut self, start: Node<'g>, way: Way) -> Vec<Step<'g>> {
        self.worth_beyond(start, way, 0);
        let (mut steps, mut at): (Vec<Step>, Node) = (Vec::new(), start);
        while let Some(&(_, Some(step))) = self.best.get(&(at.id, way)) {
            at = step.end(way);
            if at == start || steps.iter().any(|it| it.end(way) == at) {
                break;
            }
            steps.push(step);
        }
        steps
    }

    /// What a step and the best chain after it are worth.
    pub(super) fn worth(&mut self, step: Step<'g>, way: Way, depth: u32) -> f32 {
        let crossing = match step.kind {
            // A link to another page is rarely a part of what an action does.
            EdgeKind::Requests if step.from.name().starts_with("<a>") => -0.3,
            EdgeKind::Requests => 0.7,
            EdgeKind::Sends => 0.5,
            EdgeKind::Handles | EdgeKind::Overrides => STEP_COST,
            EdgeKind::References | EdgeKind::Dispatches => -0.15,
            _ => 0.0,
        };
        let node = step.end(way);
        // The further off, the less it has to do with what was asked.
        crossing + (self.prize)(node) - STEP_COST + 0.85 * self.worth_beyond(node, way, depth + 1)
    }

    fn worth_beyond(&mut self, node: Node<'g>, way: Way, depth: u32) -> f32 {
        if let Some(known) = self.best.get(&(node.id, way)) {
            return known.0;
        }
        if depth >= MAX_DEPTH || (node.kind() == Kind::Element && way == Way::Up) {
            return 0.0;
        }
        // A cycle finds this, and ends.
        self.best.insert((node.id, way), (0.0, None));
        let mut best = (0.0, None);
        for step in self.steps(node, way) {
            let worth = self.worth(step, way, depth);
            if worth > best.0 {
                best = (worth, Some(step));
            }
        }
        self.best.insert((node.id, way), best);
        best.0
    }

    fn sends_request(&self, node: Node) -> bool {
        self.open_requests.iter().any(|step| step.from == node)
            || node.outgoing().any(|edge| edge.kind == EdgeKind::Requests)
    }

    pub(super) fn steps(&self, node: Node<'g>, way: Way) -> Vec<Step<'g>> {
        let edges: Vec<_> = if way == Way::Up { node.incoming().collect() } else { node.outgoing().collect() };
        let mut steps = Vec::new();
        for edge in edges.into_iter().filter(|edge| edge.is_trusted() && !edge.in_handler) {
            let (from, to) = (self.graph.node(edge.from), self.graph.node(edge.to));
            let runs = match edge.kind {
                EdgeKind::Calls | EdgeKind::Dispatches => {
                    to.incoming().len() <= HUB_CALLERS || to == node || self.sends_request(to)
                }
                EdgeKind::Handles | EdgeKind::Requests | EdgeKind::Sends => true,
                EdgeKind::References => to.kind().is_function() && to.incoming().len() <= HUB_CALLERS,
                _ => false,
            };
            if runs {
                steps.push(Step { from, to, site: Some(edge.site), kind: edge.kind, is_guess: false });
            }
        }
        let dispatch = |from, to| Step { from, to, site: None, kind: EdgeKind::Overrides, is_guess: false };
        match way {
            Way::Up => steps.extend(query::overridden(node).into_iter().map(|base| dispatch(base.node, node))),
            Way::Down => steps.extend(query::overriders(node).into_iter().map(|method| dispatch(node, method.node))),
        }
        steps.extend(self.open_requests.iter().filter(|step| node == if way == Way::Up { step.to } else { step.from }));
        steps.extend(self.guesses.get(&(node.id, way)).into_iter().flatten());
        steps.retain(|step| {
            step.from != step.to
                && !step.end(way).is_test()
                && (!step.end(way).is_file() || is_component(step.end(way)))
        });
        steps
    }
}

/// Such a file's markup calls its functions.
pub(super) fn is_component(node: Node) -> bool {
    node.is_file() && [".vue", ".svelte"].iter().any(|end| node.path().ends_with(end))
}

/// Stores and containers hand functions out by name, as Vuex's `mapActions` does.
fn guesses(graph: &Graph) -> FxHashMap<(NodeId, Way), Vec<Step<'_>>> {
    let family = |node: Node| node.file().language().and_then(Language::family);
    let mut by_name: FxHashMap<_, Vec<Node>> = FxHashMap::default();
    for node in
        graph.nodes().filter(|it| it.kind().is_function() && it.name().len() >= LEAST_NAME_BYTES && !it.is_test())
    {
        by_name.entry((Name::of(node.name()), family(node))).or_default().push(node);
    }
    let mut guesses: FxHashMap<_, Vec<Step>> = FxHashMap::default();
    for call in graph.unresolved_calls() {
        let from = graph.node(call.from);
        let namesakes = call.name.and_then(|name| by_name.get(&(name, family(from))));
        for &to in namesakes.filter(|all| all.len() <= MAX_NAMESAKES).into_iter().flatten() {
            let step = Step { from, to, site: Some(call.site), kind: EdgeKind::Dispatches, is_guess: true };
            guesses.entry((from.id, Way::Down)).or_default().push(step);
            guesses.entry((to.id, Way::Up)).or_default().push(step);
        }
    }
    guesses
}
