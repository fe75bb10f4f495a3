//! Functions that a string names: in serde's attributes, and in `getattr` with a literal prefix.

use std::cell::LazyCell;

use quorum_syntax::{Kind, WireKind};

use super::{Joined, Linker};
use crate::{EdgeKind, Node, NodeId};

/// A shorter prefix may start any name.
const MIN_PREFIX_BYTES: usize = 3;
/// On a receiver of unknown class, a prefix or a name that more methods than this have says too little.
const MAX_WITH_PREFIX: usize = 300;
const MAX_NAMESAKES: usize = 2;

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let graph = linker.graph;
    let is_member = |node: &Node| matches!(node.kind(), Kind::Method | Kind::Property);
    let members = LazyCell::new(|| graph.nodes().filter(is_member).collect::<Vec<_>>());
    for wire in linker.wires(WireKind::Names) {
        let text = linker.text(wire);
        let from = wire.holder.at;
        if wire.label != "member" {
            let namesakes = linker.functions(text.rsplit("::").next().unwrap_or(&text));
            let in_file = namesakes.iter().find(|&&it| graph.node(it).file().id == graph.node(from).file().id);
            let user = if linker.kind(from) == Kind::Field { graph.holder_of(from) } else { from };
            if let Some(&function) = in_file.or(namesakes.first().filter(|_| namesakes.len() == 1)) {
                out.join(EdgeKind::References, user, wire.line, function);
            }
            continue;
        }
        let (prefix, is_whole) = text.split_once('{').map_or((&*text, true), |(prefix, _)| (prefix, false));
        if prefix.trim_matches('_').len() < MIN_PREFIX_BYTES - 1 {
            continue;
        }
        let fits = |id: &NodeId| {
            let is_named = if is_whole { graph.name_of(*id) == prefix } else { graph.name_of(*id).starts_with(prefix) };
            matches!(linker.kind(*id), Kind::Method | Kind::Property) && is_named && linker.sees(from, *id)
        };
        let methods: Vec<NodeId> = match wire.types.first().filter(|it| linker.kind(it.at) == Kind::Class) {
            Some(class) => {
                let classes = linker.lineage.downwards(class.at).into_iter().chain(linker.lineage.upwards(class.at));
                classes.flat_map(|class| graph.children(class)).filter(fits).collect()
            }
            None if is_whole => linker.functions(prefix).into_iter().filter(fits).collect(),
            None => members.iter().filter(|it| it.name().starts_with(prefix)).map(|it| it.id).filter(fits).collect(),
        };
        if methods.len() <= if is_whole && wire.types.is_empty() { MAX_NAMESAKES } else { MAX_WITH_PREFIX } {
            for method in methods {
                out.join(EdgeKind::Dispatches, from, wire.line, method);
            }
        }
    }
}
