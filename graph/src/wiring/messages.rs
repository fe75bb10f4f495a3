//! `sends` edges: from what emits an event, queues a task or writes to a channel, to what listens.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Kind, Wire, WireKind};
use rustc_hash::FxHashMap;

use super::{Draft, Holder, Joined, Linker};
use crate::{Edge, EdgeKind, NodeId, Part, Space};

/// Every stream and socket has these events, so they join only within a file.
const COMMON_EVENTS: &str = "abort cancel change close complete connect connection data disconnect done drain end error \
    exit finish message open progress readable ready request response start stop timeout update";
const MAX_LISTENERS: usize = 64;

struct Listener<'d> {
    wire: &'d Wire<Holder>,
    key: String,
    /// None if it is written in the call that registers it.
    handler: Option<NodeId>,
    /// What a message leads to: the handler, or else what that code calls.
    runs: Vec<NodeId>,
}

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let listeners = listeners(linker);
    let mut by_key: FxHashMap<&str, Vec<&Listener>> = FxHashMap::default();
    for listener in &listeners {
        by_key.entry(&listener.key).or_default().push(listener);
        let draft = Draft::of(Space::Message, Part::Listens, &listener.key, &listener.key, listener.wire);
        out.links.push(Draft { target: listener.handler, ..draft });
    }
    for wire in linker.wires(WireKind::Send) {
        if let Some(task) = named_task(linker, wire, &by_key) {
            let own = listeners.iter().find(|listener| listener.handler == Some(task) && listener.wire.label == "task");
            let key = own.map_or(linker.graph.name_of(task), |listener| &listener.key);
            out.join(EdgeKind::Sends, wire.holder.at, wire.line, task);
            out.links.push(Draft { target: Some(task), ..Draft::of(Space::Message, Part::Writes, key, key, wire) });
            continue;
        }
        let Some(key) = linker.name(wire) else { continue };
        // What sends is often of a type of ours too, so the message is the first that anything listens to.
        let by_type = wire.types.iter().map(|it| linker.graph.name_of(it.at)).find(|name| by_key.contains_key(name));
        let key = by_type
            .filter(|_| {
                wire.text.is_empty()
                    && linker.graph.by_semantics(wire.holder.at, |it| it.modules == ModuleSystem::Namespaces)
            })
            .map_or(key, str::to_owned);
        let mut heard: Vec<&Listener> = by_key.get(&*key).cloned().unwrap_or_default();
        // A listener of an event's type also hears its subtypes.
        if let (Some(event), true) = (wire.types.first(), wire.label == "event") {
            let bases = linker.lineage.upwards(event.at);
            heard.extend(bases[1..].iter().filter_map(|&base| by_key.get(linker.graph.name_of(base))).flatten());
        }
        heard.retain(|listener| may_hear(linker, listener, wire));
        // Channels are keyed by what they carry, so one that its own package receives from is no other package's.
        let folder = |wire: &Wire<Holder>| crate::places::split(linker.graph.path_of(wire.holder.at)).0;
        if wire.label == "channel" && heard.iter().any(|listener| folder(listener.wire) == folder(wire)) {
            heard.retain(|listener| folder(listener.wire) == folder(wire));
        }
        for &to in heard.iter().filter(|_| heard.len() <= MAX_LISTENERS).flat_map(|listener| &listener.runs) {
            out.join(EdgeKind::Sends, wire.holder.at, wire.line, to);
        }
        if !heard.is_empty() || !wire.is_tentative && (wire.label != "job" || key.contains('.')) {
            out.links.push(Draft::of(Space::Message, Part::Writes, &key, &key, wire));
        }
    }
    for wire in linker.wires(WireKind::Flag) {
        out.links.push(Draft::of(Space::Flag, Part::Defines, wire.text.trim_start_matches('-'), &wire.text, wire));
    }
}

fn listeners<'d>(linker: &Linker<'d>) -> Vec<Listener<'d>> {
    let mut listeners = Vec::new();
    for wire in linker.wires(WireKind::Listen) {
        let holder = linker.graph.node(wire.holder.at);
        let is_whole_holder = wire.line <= holder.line()
            || (wire.target == wire.holder
                && holder.kind() == Kind::Class
                && linker.graph.by_semantics(wire.holder.at, |it| it.modules == ModuleSystem::Namespaces))
            || matches!(&*wire.label, "channel" | "job");
        let handler = wire.target.definition().filter(|&target| target != wire.holder.at || is_whole_holder);
        let handler = handler.map(|it| if linker.kind(it) == Kind::Class { worker_method(linker, it) } else { it });
        let of_job = handler.filter(|_| wire.label == "job" && linker.name(wire).is_none());
        let key = of_job.map(|it| linker.graph.name_of(it).to_owned()).or_else(|| linker.name(wire));
        let is_inline = |edge: &Edge| {
            edge.kind == EdgeKind::Calls && edge.is_trusted() && (wire.line..=wire.end_line).contains(&edge.site)
        };
        let inline = || holder.outgoing().filter(is_inline).map(|edge| edge.to).collect();
        listeners.push(Listener {
            wire,
            key: key.unwrap_or_else(|| linker.text(wire)),
            handler,
            runs: handler.map_or_else(inline, |handler| vec![handler]),
        });
    }
    listeners
}

pub(super) fn worker_method(linker: &Linker, class: NodeId) -> NodeId {
    [
        "process",
        "run",
        "execute",
        "call",
        "perform",
        "handle",
        "Handle",
        "HandleAsync",
        "Consume",
        "Execute",
        "ExecuteAsync",
        "toMail",
        "build",
        "content",
    ]
    .iter()
    .find_map(|name| linker.lineage.member(class, name))
    .unwrap_or(class)
}

/// The function in `resize.delay(…)`, `enqueue(resize)` or `send_task("photos.tasks.resize")`.
fn named_task(linker: &Linker, wire: &Wire<Holder>, by_key: &FxHashMap<&str, Vec<&Listener>>) -> Option<NodeId> {
    if !matches!(&*wire.label, "task" | "job") {
        return None;
    }
    if let Some(function) = linker.sole_definition(wire).filter(|&it| linker.kind(it) == Kind::Function) {
        return Some(function);
    }
    let text = linker.text(wire);
    let (module, name) = text.rsplit_once('.').filter(|_| !by_key.contains_key(&*text))?;
    linker.functions(name).into_iter().find(|&it| linker.graph.path_of(it).contains(&module.replace('.', "/")))
}

fn may_hear(linker: &Linker, listener: &Listener, sender: &Wire<Holder>) -> bool {
    let [own, other] = [listener.wire, sender].map(|wire| linker.graph.node(wire.holder.at).file().id);
    let is_common = COMMON_EVENTS.split(' ').any(|event| event == listener.key);
    let is_of_channel = [listener.wire, sender].map(|wire| wire.label == "channel");
    linker.sees(sender.holder.at, listener.wire.holder.at)
        && (own == other || !is_common)
        && is_of_channel[0] == is_of_channel[1]
        && listener.wire.label != "job"
        && !listener.key.contains('{')
}
