//! What a container injects: a class that is bound to a token fills the type that the token is injected as.

use quorum_syntax::{Kind, Wire, WireKind};
use rustc_hash::FxHashMap;

use super::{Holder, Joined, Linker};
use crate::{EdgeKind, NodeId};

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let first_type = |wire: &Wire<Holder>| wire.types.iter().map(|it| it.at).find(|&it| linker.kind(it).is_type());
    let mut injected_as: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
    for wire in linker.wires(WireKind::Inject) {
        if let Some((token, declared)) = linker.name(wire).zip(first_type(wire)) {
            injected_as.entry(token).or_default().push(declared);
        }
    }
    for wire in linker.wires(WireKind::Provide) {
        let Some(class) = wire.target.definition().filter(|&it| linker.kind(it) == Kind::Class) else { continue };
        let by_token = linker.name(wire).and_then(|token| injected_as.get(&token));
        // The token may be a type itself. What a test binds stands in for nothing in the product.
        for declared in by_token.into_iter().flatten().copied().chain(first_type(wire)) {
            if linker.sees(declared, wire.holder.at) && !linker.lineage.upwards(class).contains(&declared) {
                fill(linker, class, declared, out);
            }
        }
    }
    // The graph has the functions that a parameter names, but not the method that runs for an instance.
    for wire in linker.wires(WireKind::Dependency).filter(|wire| linker.kind(wire.holder.at).is_function()) {
        if let Some(method) = callable(linker, wire).filter(|&it| it != wire.target.at) {
            out.join(EdgeKind::Injects, wire.holder.at, wire.line, method);
        }
    }
}

fn fill(linker: &Linker, class: NodeId, declared: NodeId, out: &mut Joined) {
    let graph = linker.graph;
    out.join(EdgeKind::Conforms, class, graph.node(class).line(), declared);
    for open in graph.children(declared).filter(|&it| linker.kind(it) == Kind::Method) {
        if let Some(method) = linker.lineage.member(class, graph.name_of(open)) {
            out.join(EdgeKind::Overrides, method, graph.node(method).line(), open);
        }
    }
}

/// What runs for a dependency: the function that it names, or `__call__` of its instance.
pub(super) fn callable(linker: &Linker, wire: &Wire<Holder>) -> Option<NodeId> {
    let function = wire.target.definition().filter(|&it| linker.kind(it).is_function() && it != wire.holder.at);
    let classes = wire.types.iter().filter(|it| linker.kind(it.at) == Kind::Class);
    function.or_else(|| classes.into_iter().find_map(|class| linker.lineage.member(class.at, "__call__")))
}
