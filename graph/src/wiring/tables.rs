//! `reads` and `writes` edges to a table's model, and `sends` edges from a write to the hooks that it sets off.

use quorum_syntax::{Kind, Wire, WireKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, Entry, Holder, Joined, Linker};
use crate::{EdgeKind, NodeId, Part, Space};

/// A statement's own filter is no read, if its write is within so many lines.
const STATEMENT_LINES: u32 = 3;

/// The same for `OrderLine`, `orderLine` and `order_lines`.
pub fn table_key(name: &str) -> String {
    let key: String = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    crate::words::singular(&key)
}

/// What is declared.
#[derive(Default)]
struct Tables {
    /// The key of each model, and of each class that stands for one.
    keys: FxHashMap<NodeId, String>,
    /// The key that each name of a table means, which is its model's if it has one.
    names: FxHashMap<String, String>,
    /// The definition that edges lead to.
    nodes: FxHashMap<String, NodeId>,
}

/// A read or a write whose table is known.
struct Access<'d> {
    wire: &'d Wire<Holder>,
    key: String,
    node: Option<NodeId>,
}

pub(super) fn link(linker: &Linker, entries: &[Entry], out: &mut Joined) {
    let tables = Tables::declared(linker, out);
    let accesses = |kind| linker.wires(kind).filter_map(|wire| tables.access(linker, wire)).collect::<Vec<_>>();
    let mut writes = accesses(WireKind::Write);
    let mut reads = accesses(WireKind::Read);
    // A commit stores what was assigned, unless the function says what it writes.
    let plain_writers: FxHashSet<NodeId> =
        writes.iter().filter(|it| it.wire.label != "commit").map(|it| it.wire.holder.at).collect();
    writes.retain(|write| write.wire.label != "commit" || !plain_writers.contains(&write.wire.holder.at));
    let written: FxHashSet<_> = writes
        .iter()
        .filter(|it| it.wire.text.is_empty())
        .map(|it| (it.wire.holder.at, &it.key, it.wire.line))
        .collect();
    reads.retain(|read| {
        let mut lines = read.wire.line..=read.wire.end_line.min(read.wire.line + STATEMENT_LINES);
        !lines.any(|line| written.contains(&(read.wire.holder.at, &read.key, line)))
    });
    for (accesses, part, kind) in [(&writes, Part::Writes, EdgeKind::Writes), (&reads, Part::Reads, EdgeKind::Reads)] {
        for Access { wire, key, node } in accesses {
            let name = node.map_or(&*wire.text, |node| linker.graph.name_of(node));
            out.links.push(Draft { target: *node, ..Draft::of(Space::Table, part, key, name, wire) });
            if let Some(node) = *node {
                out.join(kind, wire.holder.at, wire.line, node);
            }
        }
    }
    link_hooks(linker, &tables, &writes, out);
    link_view_sets(linker, &tables, entries, out);
}

/// A set of views that inherits its handlers writes its model with no line that says so.
fn link_view_sets(linker: &Linker, tables: &Tables, entries: &[Entry], out: &mut Joined) {
    for entry in entries.iter().filter(|entry| entry.registration.is_some() && entry.method != "GET") {
        let Some(key) = tables.keys.get(&entry.node) else { continue };
        let Some(&model) = tables.nodes.get(key) else { continue };
        out.join(EdgeKind::Writes, entry.node, entry.line, model);
        out.links.push(Draft {
            space: Space::Table,
            key: key.clone(),
            name: linker.graph.name_of(model).to_owned(),
            part: Part::Writes,
            label: "save".to_owned(),
            node: entry.node,
            line: entry.line,
            end_line: entry.line,
            target: Some(model),
        });
    }
}

fn link_hooks(linker: &Linker, tables: &Tables, writes: &[Access], out: &mut Joined) {
    let mut hooks: FxHashMap<&str, Vec<(String, NodeId)>> = FxHashMap::default();
    for wire in linker.wires(WireKind::Hook) {
        let Some((model, key)) = wire.types.iter().find_map(|it| Some((it.at, tables.keys.get(&it.at)?))) else {
            continue;
        };
        let signal = linker.text(wire).trim_matches(['{', '}']).to_owned();
        let handler = wire.target.definition();
        let draft = Draft::of(Space::Table, Part::Listens, key, linker.graph.name_of(model), wire);
        out.links.push(Draft { label: signal.clone(), target: handler, ..draft });
        hooks.entry(key).or_default().extend(handler.map(|handler| (signal, handler)));
    }
    for Access { wire, key, .. } in writes {
        for (signal, handler) in hooks.get(&**key).into_iter().flatten() {
            let is_set_off = match &*wire.label {
                "delete" => signal.contains("delete"),
                "save" | "insert" => signal.contains("save") || signal.contains("insert"),
                _ => signal.contains("update"),
            };
            // SQL passes by the hooks of a model.
            if is_set_off && wire.text.is_empty() && linker.sees(wire.holder.at, *handler) {
                out.join(EdgeKind::Sends, wire.holder.at, wire.line, *handler);
            }
        }
    }
}

impl Tables {
    fn declared(linker: &Linker, out: &mut Joined) -> Tables {
        let graph = linker.graph;
        let mut tables = Tables::default();
        let is_model = |wire: &Wire<Holder>| {
            let is_of_variable = linker.kind(wire.holder.at) == Kind::Variable
                && wire.label.is_empty()
                && wire.line == graph.node(wire.holder.at).line();
            matches!(linker.kind(wire.holder.at), Kind::Class | Kind::Table)
                && !graph.path_of(wire.holder.at).contains("migrations/0")
                || is_of_variable
        };
        let is_of_schema = |wire: &Wire<Holder>| linker.kind(wire.holder.at) == Kind::Table && wire.label.is_empty();
        let (mut models, others): (Vec<_>, Vec<_>) = linker.wires(WireKind::Table).partition(|wire| is_model(wire));
        // A model outranks the SQL that makes its table, and the product's own outranks a test's.
        models.sort_by_key(|wire| (graph.is_auxiliary(wire.holder.at), is_of_schema(wire)));
        for wire in models {
            let model = wire.holder.at;
            let name = linker.text(wire);
            let of_name = tables.names.get(&table_key(&name)).filter(|_| is_of_schema(wire)).cloned();
            let key = tables.keys.get(&model).cloned().or(of_name).unwrap_or_else(|| table_key(graph.name_of(model)));
            tables.names.entry(table_key(&name)).or_insert_with(|| key.clone());
            tables.add_model(linker, model, key, &name, out);
        }
        let mut classes: Vec<NodeId> =
            tables.keys.keys().copied().filter(|&it| linker.kind(it) == Kind::Class).collect();
        classes.sort_unstable();
        for heir in classes.into_iter().flat_map(|class| linker.lineage.downwards(class)) {
            if !tables.keys.contains_key(&heir) {
                tables.add_model(linker, heir, table_key(graph.name_of(heir)), graph.name_of(heir), out);
            }
        }
        for wire in others.into_iter().filter(|wire| wire.label != "model") {
            let name = linker.text(wire);
            let key = tables.names.entry(table_key(&name)).or_insert_with_key(String::clone);
            out.links.push(Draft::of(Space::Table, Part::Defines, key, &name, wire));
        }
        for wire in linker.wires(WireKind::StandsFor).filter(|wire| linker.kind(wire.holder.at) == Kind::Class) {
            if let Some(key) = wire.types.iter().find_map(|it| tables.keys.get(&it.at)).cloned() {
                tables.keys.entry(wire.holder.at).or_insert(key);
            }
        }
        tables
    }

    fn add_model(&mut self, linker: &Linker, node: NodeId, key: String, name: &str, out: &mut Joined) {
        let own_name = linker.graph.name_of(node);
        let model = linker.graph.node(node);
        self.names.entry(table_key(own_name)).or_insert_with(|| key.clone());
        self.nodes.entry(key.clone()).or_insert(node);
        let is_new = self.keys.insert(node, key.clone()).is_none();
        let draft = |key: String, label: &str| {
            let name = name.to_owned();
            let label = label.to_owned();
            let line = model.line();
            let end_line = model.end_line();
            Draft { space: Space::Table, key, name, part: Part::Defines, label, node, line, end_line, target: None }
        };
        // Its table's own name leads to it too.
        if table_key(name) != key {
            out.links.push(Draft { name: own_name.to_owned(), ..draft(table_key(name), "alias") });
        }
        if is_new {
            out.links.push(Draft { name: own_name.to_owned(), ..draft(key, "model") });
        }
    }

    fn access<'d>(&self, linker: &Linker, wire: &'d Wire<Holder>) -> Option<Access<'d>> {
        let key = match wire.text.is_empty() {
            true => wire.types.iter().find_map(|it| self.keys.get(&it.at))?.clone(),
            false => {
                let key = table_key(&linker.text(wire));
                self.names.get(&key).cloned().or((!wire.is_tentative).then_some(key))?
            }
        };
        let by_type = wire
            .types
            .iter()
            .map(|it| it.at)
            .find(|it| self.keys.get(it) == Some(&key) && table_key(linker.graph.name_of(*it)) == key);
        Some(Access { wire, node: by_type.or(self.nodes.get(&key).copied()), key })
    }
}
