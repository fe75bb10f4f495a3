//! Functions that a string names: in serde's attributes, and in `getattr` with a literal prefix.

use quorum_syntax::{Kind, WireKind};

use super::{Joined, Linker};
use crate::{EdgeKind, NodeId};

/// A shorter prefix may start any name.
const MIN_PREFIX_BYTES: usize = 3;
/// On a receiver of unknown class, a prefix or a name that more methods than this have says too little.
const MAX_WITH_PREFIX: usize = 300;
const MAX_NAMESAKES: usize = 2;

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let data = linker.data;
    for wire in linker.wires(WireKind::Names) {
        let (text, from) = (linker.text(wire), wire.holder.at);
        if wire.label != "member" {
            let namesakes = linker.functions(text.rsplit("::").next().unwrap_or(&text));
            let in_file = namesakes.iter().find(|&&it| data.record(it).file == data.record(from).file);
            let user = if linker.kind(from) == Kind::Field { data.record(from).parent } else { from };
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
            let is_named = if is_whole { data.name(*id) == prefix } else { data.name(*id).starts_with(prefix) };
            matches!(linker.kind(*id), Kind::Method | Kind::Property) && is_named && linker.sees(from, *id)
        };
        let methods: Vec<NodeId> = match wire.types.first().filter(|it| linker.kind(it.at) == Kind::Class) {
            Some(class) => {
                let classes =
                    linker.lineage().downwards(class.at).into_iter().chain(linker.lineage().upwards(class.at));
                classes.flat_map(|class| data.children(class)).filter(fits).collect()
            }
            None if is_whole => linker.functions(prefix).iter().copied().filter(fits).collect(),
            None => (0..data.nodes.len() as u32).map(NodeId).filter(fits).collect(),
        };
        if methods.len() <= if is_whole && wire.types.is_empty() { MAX_NAMESAKES } else { MAX_WITH_PREFIX } {
            methods.into_iter().for_each(|method| out.join(EdgeKind::Dispatches, from, wire.line, method));
        }
    }
}
