//! Types and methods, up and down their hierarchy.

use std::cell::{LazyCell, RefCell};

use quorum_syntax::pack::Typing;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Dispatch, Edge, EdgeKind, Graph, Kind, Node};

/// Something that extends, implements or overrides another.
pub struct Subtype<'g> {
    /// That thing.
    pub node: Node<'g>,
    /// The edge by which it does so.
    pub edge: Edge,
    /// 1 if it does so directly.
    pub depth: u32,
}

/// Breadth first, along edges of these kinds or against them.
fn closure<'g>(start: Node<'g>, kinds: &[EdgeKind], upwards: bool) -> Vec<Subtype<'g>> {
    let mut found: Vec<Subtype> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut node = start;
    let mut depth = 0;
    let mut next = 0;
    loop {
        let mut visit = |edge: Edge, other| {
            if kinds.contains(&edge.kind) && edge.is_trusted() && other != start.id && seen.insert(other) {
                found.push(Subtype { node: start.graph().node(other), edge, depth: depth + 1 });
            }
        };
        if upwards {
            let whole = node.extended();
            let parts = std::iter::once(whole).chain(whole.extensions());
            parts.flat_map(Node::outgoing_structure).for_each(|edge| visit(edge, edge.to));
        } else {
            node.incoming_structure().for_each(|edge| visit(edge, edge.from));
        }
        let Some(reached) = found.get(next) else { return found };
        node = reached.node;
        depth = reached.depth;
        next += 1;
    }
}

/// All that extends, implements or overrides a node, and the constants and types that fit it.
pub fn subtypes(node: Node<'_>) -> Vec<Subtype<'_>> {
    closure(node, &[EdgeKind::Inherits, EdgeKind::Overrides, EdgeKind::Conforms], false)
}

/// The methods that override one, however indirectly.
pub fn overriders(method: Node<'_>) -> Vec<Subtype<'_>> {
    closure(method, &[EdgeKind::Overrides], false)
}

/// The methods that one overrides, or the types that one extends, however indirectly.
pub fn overridden(node: Node<'_>) -> Vec<Subtype<'_>> {
    let kinds = [EdgeKind::Overrides, EdgeKind::Inherits, EdgeKind::Conforms];
    closure(node, &kinds[..if node.kind().is_type() { 3 } else { 2 }], true)
}

/// Tells whether a call may run this override of its target.
pub(super) fn may_dispatch_to(method: Node<'_>) -> impl Fn(&Edge) -> bool + use<'_> {
    let bases = LazyCell::new(move || method.parent().map(overridden).unwrap_or_default());
    move |call| match call.dispatch {
        Dispatch::Open => true,
        Dispatch::Never => false,
        Dispatch::Within(receiver) => method.parent().is_some_and(|holder| {
            let is_literal = !holder.kind().is_type();
            is_literal || holder.extended().id == receiver || bases.iter().any(|base| base.node.id == receiver)
        }),
    }
}

fn own_constructor(class: Node<'_>) -> Option<Node<'_>> {
    class.members().find(|member| member.kind() == Kind::Constructor && !member.is_prototype())
}

/// The constructor that runs when a class is called: its own, or the nearest base's.
pub(super) fn constructor(class: Node<'_>) -> Option<Node<'_>> {
    own_constructor(class).or_else(|| overridden(class).into_iter().find_map(|base| own_constructor(base.node)))
}

/// The classes whose construction runs a constructor.
pub(super) fn constructed_by(method: Node<'_>) -> Vec<Node<'_>> {
    let Some(class) = method.parent().map(Node::extended).filter(|_| method.kind() == Kind::Constructor) else {
        return Vec::new();
    };
    let heirs = closure(class, &[EdgeKind::Inherits], false).into_iter().map(|heir| heir.node);
    std::iter::once(class).chain(heirs.filter(|&heir| constructor(heir) == Some(method))).collect()
}

/// The members of interfaces, by name.
pub struct Signatures<'g> {
    graph: &'g Graph,
    by_name: RefCell<FxHashMap<&'g str, Vec<Node<'g>>>>,
}

impl<'g> Signatures<'g> {
    /// Each name is looked up when it is first needed.
    pub fn of(graph: &'g Graph) -> Signatures<'g> {
        Signatures { graph, by_name: RefCell::default() }
    }

    fn named(&self, name: &'g str) -> Vec<Node<'g>> {
        let in_interface = |node: &Node| node.parent().is_some_and(|holder| holder.kind() == Kind::Interface);
        let look_up = || self.graph.named(name).into_iter().filter(in_interface).collect();
        self.by_name.borrow_mut().entry(name).or_insert_with(look_up).clone()
    }

    /// Those that a method would fill, in the interfaces that its class has all the methods of and doesn't name.
    pub fn fitted_by(&self, method: Node<'g>) -> Vec<Node<'g>> {
        let is_structural = !method.by_semantics(|it| it.typing == Typing::Nominal) && method.kind() == Kind::Method;
        let class = method.parent().filter(|class| class.kind() == Kind::Class && is_structural);
        let namesakes = class.map(|_| self.named(method.name())).unwrap_or_default();
        let Some(class) = class.filter(|_| !namesakes.is_empty()) else { return Vec::new() };
        let lineage: Vec<Node> =
            std::iter::once(class).chain(overridden(class).into_iter().map(|base| base.node)).collect();
        let names: FxHashSet<&str> = lineage.iter().flat_map(|class| class.children()).map(Node::name).collect();
        let is_fitted = |interface: Node| {
            let is_alike =
                interface.file().language().map(|it| it.family()) == class.file().language().map(|it| it.family());
            let mut methods = interface.children().filter(|member| member.kind() == Kind::Method);
            is_alike && !lineage.contains(&interface) && methods.all(|member| names.contains(member.name()))
        };
        namesakes.into_iter().filter(|node| node.parent().is_some_and(is_fitted)).collect()
    }
}
