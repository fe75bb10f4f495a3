//! Joins what OpenAPI, GraphQL, Protobuf, MyBatis and Gherkin declare to the code that implements and uses it.

use quorum_syntax::{Kind, Name, Wire, WireKind};
use rustc_hash::FxHashMap;

use super::pattern::Address;
use super::routes::entry;
use super::{Draft, Entry, Holder, Joined, Linker};
use crate::{EdgeKind, Node, NodeId, Part, Space, words};

/// Whether a file was written by a generator, going by its path.
pub fn is_generated_code(path: &str) -> bool {
    let is_generated_folder = |folder: &str| matches!(folder, "gen" | "generated" | "__generated__");
    [".pb.", "_pb2", "_pb.", ".gen.", "_gen.", ".generated.", ".connect.go", "Grpc.java"]
        .iter()
        .any(|sign| path.contains(sign))
        || path.split('/').any(is_generated_folder)
}

pub(super) fn procedures(linker: &Linker) -> Vec<Entry> {
    let procedures = linker.wires(WireKind::Operation).filter(|wire| wire.label == Entry::PROCEDURE);
    procedures.map(|wire| entry(Entry::PROCEDURE, wire.text.clone(), wire.target.at, wire.line)).collect()
}

pub(super) fn link(linker: &Linker, entries: &[Entry], out: &mut Joined) {
    let operations = || linker.wires(WireKind::Operation);
    link_procedures(linker, &operations().filter(|wire| wire.label == Entry::PROCEDURE).collect::<Vec<_>>(), out);
    link_graphql(linker, &operations().filter(|wire| wire.label == "GRAPHQL").collect::<Vec<_>>(), out);
    for wire in operations().filter(|wire| !matches!(&*wire.label, "GRAPHQL" | Entry::PROCEDURE)) {
        let address = Address::of(&wire.text);
        let is_code =
            |entry: &&Entry| linker.kind(entry.node) != Kind::Operation && linker.sees(wire.holder.at, entry.node);
        let route = entries
            .iter()
            .filter(is_code)
            .filter_map(|entry| Some((address.fit(&wire.label, entry)?, entry.node)))
            .max();
        let by_name =
            || Some(implementations(linker, linker.graph.name_of(wire.holder.at))).filter(|all| all.len() == 1);
        for handler in route.map(|(_, node)| vec![node]).or_else(by_name).unwrap_or_default() {
            out.join(EdgeKind::Handles, wire.holder.at, wire.line, handler);
        }
    }
    for wire in linker.wires(WireKind::Implements) {
        let (class, name) = wire.text.split_once('.').unwrap_or_default();
        for method in
            linker.functions(name).into_iter().filter(|&it| linker.graph.name_of(linker.graph.holder_of(it)) == class)
        {
            out.join(EdgeKind::Dispatches, method, linker.graph.node(method).line(), wire.holder.at);
        }
    }
    link_steps(linker, out);
}

/// As it is, in camelCase, in PascalCase and in snake_case.
fn spellings(name: &str) -> Vec<String> {
    let (initial, rest) = name.split_at(name.ceil_char_boundary(1));
    let snake = words::parts(name).map(str::to_lowercase).collect::<Vec<_>>().join("_");
    let mut all = vec![initial.to_lowercase() + rest, words::capitalised(name), snake];
    all.sort();
    all.dedup();
    all
}

/// The functions of that name which a person wrote for the product.
fn implementations(linker: &Linker, name: &str) -> Vec<NodeId> {
    let namesakes = spellings(name).into_iter().flat_map(|spelling| linker.functions(&spelling));
    namesakes.filter(|&it| !linker.graph.is_auxiliary(it) && !is_generated_code(linker.graph.path_of(it))).collect()
}

/// The class that has most of a service's methods implements it. Calls of its generated stubs are requests.
fn link_procedures(linker: &Linker, procedures: &[&Wire<Holder>], out: &mut Joined) {
    let graph = linker.graph;
    let holder_name = |method: NodeId| graph.name_of(graph.holder_of(method));
    let mut by_name: FxHashMap<Name, Vec<NodeId>> = FxHashMap::default();
    for service in procedures.chunk_by(|a, b| graph.holder_of(a.holder.at) == graph.holder_of(b.holder.at)) {
        let methods: Vec<Vec<NodeId>> =
            service.iter().map(|rpc| implementations(linker, graph.name_of(rpc.holder.at))).collect();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for &method in methods
            .iter()
            .flatten()
            .filter(|&&it| linker.kind(it) == Kind::Method && !holder_name(it).ends_with("Client"))
        {
            *counts.entry(holder_name(method)).or_default() += 1;
        }
        let most = counts.values().max().filter(|&&most| 2 * most >= service.len());
        for (rpc, methods) in service.iter().zip(methods) {
            for method in methods.into_iter().filter(|&it| most.is_some() && counts.get(holder_name(it)) == most) {
                out.join(EdgeKind::Handles, rpc.holder.at, rpc.line, method);
            }
            for spelling in spellings(graph.name_of(rpc.holder.at)) {
                by_name.entry(Name::of(&spelling)).or_default().push(rpc.holder.at);
            }
        }
    }
    if by_name.is_empty() {
        return;
    }
    linker.look_at_all_uses();
    let generated = graph.files().filter(|file| is_generated_code(file.path())).flat_map(|file| file.definitions());
    let is_stub = |node: &Node| {
        node.kind().is_function()
            && by_name.contains_key(&Name::of(node.name()))
            && !holder_name(node.id).ends_with("Server")
    };
    let uses = generated.filter(is_stub).flat_map(Node::incoming);
    let resolved = uses.filter(|edge| edge.kind == EdgeKind::Calls && edge.is_trusted());
    let resolved = resolved.map(|edge| (edge.from, edge.site, Some(Name::of(graph.name_of(edge.to)))));
    for (from, site, name) in resolved.chain(graph.unresolved_calls().map(|call| (call.from, call.site, call.name))) {
        let Some(&[procedure]) = name.and_then(|name| by_name.get(&name)).map(Vec::as_slice) else { continue };
        if !is_generated_code(graph.path_of(from)) && words::parts(graph.name_of(procedure)).nth(1).is_some() {
            out.join(EdgeKind::Requests, from, site, procedure);
            let key = graph.name_of(procedure).to_owned();
            let label = Entry::PROCEDURE.to_owned();
            let space = Space::Request;
            let part = Part::Writes;
            let target = Some(procedure);
            out.links.push(Draft {
                space,
                name: key.clone(),
                key,
                part,
                label,
                node: from,
                line: site,
                end_line: site,
                target,
            });
        }
    }
}

fn link_graphql(linker: &Linker, fields: &[&Wire<Holder>], out: &mut Joined) {
    let graph = linker.graph;
    let resolvers = |name: &str| {
        let is_resolver = |id: &NodeId| {
            format!("{} {}", graph.path_of(*id), graph.name_of(graph.holder_of(*id)))
                .to_lowercase()
                .contains("resolver")
        };
        let prefixed = implementations(linker, &format!("resolve_{name}"));
        implementations(linker, name).into_iter().filter(is_resolver).chain(prefixed).collect::<Vec<_>>()
    };
    for field in fields {
        for it in resolvers(&field.text) {
            out.join(EdgeKind::Handles, field.holder.at, field.line, it);
        }
    }
    let by_name: FxHashMap<&str, NodeId> = fields.iter().map(|field| (&*field.text, field.holder.at)).collect();
    for wire in linker.wires(WireKind::Request).filter(|wire| wire.label == "GRAPHQL") {
        // Where the code is the schema, the resolver is all there is.
        for target in by_name.get(&*wire.text).map_or_else(|| resolvers(&wire.text), |&field| vec![field]) {
            out.join(EdgeKind::Requests, wire.holder.at, wire.line, target);
            out.links.push(Draft {
                target: Some(target),
                ..Draft::of(Space::Request, Part::Writes, &wire.text, &wire.text, wire)
            });
        }
    }
}

fn link_steps(linker: &Linker, out: &mut Joined) {
    let pattern = |wire| (fixed_parts(&linker.text(wire)), wire);
    let definitions: Vec<(Vec<String>, &Wire<Holder>)> = linker.wires(WireKind::StepDefinition).map(pattern).collect();
    for step in linker.wires(WireKind::Step) {
        let fits = |parts: &[String]| {
            parts.iter().try_fold(&*step.text, |rest, part| Some(rest.split_once(&**part)?.1)).is_some()
        };
        let fitting = definitions.iter().filter(|(parts, _)| !parts.is_empty() && fits(parts));
        if let Some((_, definition)) = fitting.max_by_key(|(parts, _)| parts.iter().map(String::len).sum::<usize>()) {
            out.join(EdgeKind::Handles, step.holder.at, step.line, definition.target.at);
        }
    }
}

/// What a pattern has between its `{parameters}` and its `(groups)`.
fn fixed_parts(pattern: &str) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut depth = 0_usize;
    for character in pattern.chars().filter(|c| !matches!(c, '^' | '$' | '\\' | '?')) {
        match character {
            '{' | '(' => {
                depth += 1;
                parts.push(String::new());
            }
            '}' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
                if let Some(part) = parts.last_mut() {
                    part.push(character);
                }
            }
            _ => {}
        }
    }
    parts.retain(|part| !part.trim().is_empty());
    parts
}
