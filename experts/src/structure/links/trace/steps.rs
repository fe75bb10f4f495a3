//! The ways from one piece of code to the next: edges, and what names alone suggest where the graph has none.

use quorum_graph::{
    EdgeKind, Entry, Graph, Kind, Name, Node, NodeId, Space, address_fit, is_generated_code, query, words,
};
use rustc_hash::FxHashMap;

const MAX_NAMESAKES: usize = 4;
/// A shorter name, such as `get` or `push`, is more likely a library's.
const LEAST_NAME_BYTES: usize = 6;
/// What more code than this names is no one message.
const MAX_SHARERS: usize = 12;
const OF_MESSAGES: [&str; 9] =
    ["queue", "job", "event", "topic", "task", "signal", "channel", "message", "notification"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Call,
    Dispatch,
    Override,
    Reference,
    Handles,
    Request,
    Message,
    Renders,
    /// To a function that is written inside it.
    Nesting,
    /// A request whose address is only partly known.
    OpenRequest,
    /// To a function that only its name suggests.
    Namesake,
    /// Both name the same queue, event or the like.
    SharedName,
}

impl Sort {
    pub(super) fn is_guess(self) -> bool {
        matches!(self, Sort::OpenRequest | Sort::Namesake | Sort::SharedName)
    }

    pub(super) fn is_crossing(self) -> bool {
        matches!(self, Sort::Request | Sort::OpenRequest | Sort::Message | Sort::Handles | Sort::Override)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step<'g> {
    pub(super) from: Node<'g>,
    pub(super) to: Node<'g>,
    /// In the file of `from`.
    pub(super) site: Option<u32>,
    pub(super) sort: Sort,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

pub(super) struct Steps<'g> {
    graph: &'g Graph,
    guesses: FxHashMap<(NodeId, Way), Vec<Step<'g>>>,
}

impl<'g> Steps<'g> {
    pub(super) fn new(graph: &'g Graph, entries: &[Entry]) -> Steps<'g> {
        let mut guesses: FxHashMap<_, Vec<Step>> = FxHashMap::default();
        for step in open_requests(graph, entries).into_iter().chain(namesakes(graph, entries)).chain(handed_off(graph))
        {
            guesses.entry((step.from.id, Way::Down)).or_default().push(step);
            guesses.entry((step.to.id, Way::Up)).or_default().push(step);
        }
        Steps { graph, guesses }
    }

    /// One for each neighbour.
    pub(super) fn of(&self, node: Node<'g>, way: Way) -> Vec<Step<'g>> {
        let edges: Vec<_> = if way == Way::Up { node.incoming().collect() } else { node.outgoing().collect() };
        let mut steps = Vec::new();
        for edge in edges.into_iter().filter(|edge| edge.is_trusted() && !edge.in_handler) {
            let sort = match edge.kind {
                EdgeKind::Calls => Sort::Call,
                EdgeKind::Dispatches | EdgeKind::Injects => Sort::Dispatch,
                EdgeKind::References => Sort::Reference,
                EdgeKind::Handles => Sort::Handles,
                EdgeKind::Requests => Sort::Request,
                EdgeKind::Sends => Sort::Message,
                EdgeKind::Renders => Sort::Renders,
                _ => continue,
            };
            let from = self.graph.node(edge.from);
            let to = self.graph.node(edge.to);
            steps.push(Step { from, to, site: Some(edge.site), sort });
        }
        let unwritten = |sort, other: Node<'g>| match way {
            Way::Up => Step { from: other, to: node, site: None, sort },
            Way::Down => Step { from: node, to: other, site: None, sort },
        };
        if node.kind().is_function() {
            let methods = if way == Way::Up { query::overridden(node) } else { query::overriders(node) };
            steps.extend(methods.into_iter().map(|method| unwritten(Sort::Override, method.node)));
        }
        let nested: Vec<Node> = match way {
            Way::Up => node.parent().filter(|&parent| nests(parent, node)).into_iter().collect(),
            Way::Down if node.is_file() => Vec::new(),
            Way::Down => node.children().filter(|&child| nests(node, child)).collect(),
        };
        steps.extend(nested.into_iter().map(|other| unwritten(Sort::Nesting, other)));
        steps.extend(self.guesses.get(&(node.id, way)).into_iter().flatten());
        steps.extend(self.shared_names(node, way));

        steps.retain(|step| step.from != step.to && runs(step.end(way)) && !step.end(way).is_test());
        steps.sort_by_key(|step| (step.end(way).id, !step.sort.is_crossing(), step.sort as u8));
        steps.dedup_by_key(|step| step.end(way).id);
        steps
    }

    /// An in-house queue has no rows, but its producer and its worker both name it.
    fn shared_names(&self, node: Node<'g>, way: Way) -> Vec<Step<'g>> {
        let is_use = |edge: &quorum_graph::Edge| matches!(edge.kind, EdgeKind::References | EdgeKind::Calls);
        let mut steps = Vec::new();
        for own in node.outgoing().filter(is_use) {
            let named = self.graph.node(own.to);
            if named.incoming_count() > 8 * MAX_SHARERS || !is_message(named) {
                continue;
            }
            let mut others: Vec<_> = named.incoming().filter(is_use).collect();
            others.retain(|edge| !self.graph.node(edge.from).is_test());
            others.dedup_by_key(|edge| edge.from);
            if others.len() <= MAX_SHARERS {
                for edge in &others {
                    let other = self.graph.node(edge.from);
                    let (from, to, site) =
                        if way == Way::Up { (other, node, edge.site) } else { (node, other, own.site) };
                    if other.file().id != node.file().id {
                        steps.push(Step { from, to, site: Some(site), sort: Sort::SharedName });
                    }
                }
            }
        }
        steps
    }
}

/// Whether it may be a step.
pub(super) fn runs(node: Node) -> bool {
    let does_something = || {
        let is_action =
            |kind| matches!(kind, EdgeKind::Calls | EdgeKind::Requests | EdgeKind::Sends | EdgeKind::Writes);
        node.outgoing().any(|edge| is_action(edge.kind))
    };
    match node.kind() {
        Kind::Route | Kind::Element | Kind::Operation => true,
        Kind::Variable | Kind::Field | Kind::File => does_something(),
        Kind::Class => node.incoming().any(|edge| edge.kind == EdgeKind::Handles),
        kind => kind.is_function(),
    }
}

fn nests(outer: Node, inner: Node) -> bool {
    inner.kind().is_function() && (outer.kind().is_function() || matches!(outer.kind(), Kind::Variable | Kind::Route))
}

fn is_message(node: Node) -> bool {
    let says_so = |node: Node| {
        let mut parts = words::parts(node.name());
        parts.any(|part| OF_MESSAGES.iter().any(|word| part.trim_end_matches('s').eq_ignore_ascii_case(word)))
    };
    match node.kind() {
        Kind::Variable => says_so(node),
        Kind::Class => ["Event", "Job", "Message"].iter().any(|end| node.name().ends_with(end)),
        Kind::Field => node.parent().is_some_and(|parent| parent.kind() == Kind::Enum && says_so(parent)),
        _ => false,
    }
}

fn open_requests<'g>(graph: &'g Graph, entries: &[Entry]) -> Vec<Step<'g>> {
    let mut steps = Vec::new();
    let open = graph.links(Space::Request).filter(|link| link.target.is_none() && link.name.contains('{'));
    for link in open.filter(|link| !link.node.is_test()) {
        let has_method = |entry: &&Entry| entry.method == link.label || [&*entry.method, link.label].contains(&"ANY");
        for entry in entries.iter().filter(has_method).filter(|it| address_fit(&it.path, link.name).is_some()) {
            let from = link.node;
            let to = graph.node(entry.node);
            steps.push(Step { from, to, site: Some(link.line), sort: Sort::OpenRequest });
        }
    }
    steps
}

/// Stores and containers hand functions out by name, and a generated client names its methods after their handlers.
fn namesakes<'g>(graph: &'g Graph, entries: &[Entry]) -> Vec<Step<'g>> {
    let is_written = |node: &Node| !node.is_test() && !node.file().is_auxiliary() && !is_generated_code(node.path());
    let functions = graph.nodes().filter(|node| node.kind().is_function() || node.kind() == Kind::Variable);
    let functions = functions.filter(|&node| runs(node)).map(|node| (node.name(), node));
    let procedures = entries.iter().filter(|entry| entry.method == Entry::PROCEDURE);
    let procedures =
        procedures.map(|entry| (entry.path.rsplit('/').next().unwrap_or_default(), graph.node(entry.node)));
    let mut by_name: FxHashMap<Name, Vec<Node>> = FxHashMap::default();
    for (name, node) in functions.chain(procedures).filter(|it| it.0.len() >= LEAST_NAME_BYTES && is_written(&it.1)) {
        by_name.entry(Name::of(name)).or_default().push(node);
    }
    let mut steps = Vec::new();
    for call in graph.unresolved_calls() {
        let from = graph.node(call.from);
        let all = call.name.and_then(|name| by_name.get(&name)).filter(|all| all.len() <= MAX_NAMESAKES);
        if is_written(&from) {
            for &to in all.into_iter().flatten() {
                steps.push(Step { from, to, site: Some(call.site), sort: Sort::Namesake });
            }
        }
    }
    steps
}

/// An object with one such method is made so that an executor or a bus will call that.
fn handed_off(graph: &Graph) -> Vec<Step<'_>> {
    let is_hook =
        |node: &Node| node.kind() == Kind::Method && ["run", "call", "perform", "Handle"].contains(&node.name());
    let mut steps = Vec::new();
    for to in graph.nodes().filter(is_hook) {
        let Some(class) = to.parent().map(Node::extended) else { continue };
        let constructors = class.children().filter(|member| member.kind() == Kind::Constructor);
        for edge in constructors.chain([class]).flat_map(Node::incoming).filter(|edge| edge.kind == EdgeKind::Calls) {
            steps.push(Step { from: graph.node(edge.from), to, site: Some(edge.site), sort: Sort::Namesake });
        }
    }
    steps
}
