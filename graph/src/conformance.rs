//! In Go, a type implements every interface whose methods it has. This is redone after every update, as guesses are.

use quorum_syntax::pack::Typing;
use quorum_syntax::{Definition, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Edge, EdgeKind, GraphBuilder, GraphData, NodeId, Provenance, places};

/// Past this many pairs of an interface and a type, the interfaces that most types would fit are left out.
const MAX_PAIRS: usize = 500_000;

/// A method's name and the hash of its types.
type Signature = (Name, u32);

pub(crate) fn add_conformances(builder: &mut GraphBuilder) {
    let data = &builder.data;
    let sets = method_sets(data);
    let is_interface = |id: NodeId| data.nodes[id.0 as usize].kind == Kind::Interface;
    let mut having: FxHashMap<Signature, Vec<NodeId>> = FxHashMap::default();
    for (&id, methods) in sets.iter().filter(|(id, _)| !is_interface(**id)) {
        methods.keys().for_each(|&signature| having.entry(signature).or_default().push(id));
    }
    let mut edges = Vec::new();
    let mut add = |kind, from: NodeId, to| {
        let edge = Edge::new(kind, from, data.nodes[from.0 as usize].line, to);
        edges.push(Edge { provenance: Provenance::Inferred, by_name: true, ..edge });
    };
    let fewest = |wanted: &FxHashMap<Signature, NodeId>| {
        let candidates = wanted.keys().map(|it| having.get(it).map_or(&[][..], Vec::as_slice));
        candidates.min_by_key(|all| all.len()).unwrap_or_default()
    };
    let mut interfaces: Vec<_> =
        sets.iter().filter(|(id, _)| is_interface(**id)).map(|(&id, it)| (id, it, fewest(it))).collect();
    interfaces.sort_by_key(|&(id, _, candidates)| (candidates.len(), id));
    let mut budget = MAX_PAIRS;
    for (interface, wanted, candidates) in interfaces {
        let Some(left) = budget.checked_sub(candidates.len()) else { break };
        budget = left;
        for &candidate in candidates {
            let filled = wanted.iter().map(|(signature, &open)| Some((*sets[&candidate].get(signature)?, open)));
            let Some(filled) = filled.collect::<Option<Vec<(NodeId, NodeId)>>>() else { continue };
            add(EdgeKind::Conforms, candidate, interface);
            // A struct that embeds an interface only passes its methods on.
            let has_body = |method: NodeId| !is_interface(data.nodes[method.0 as usize].parent);
            filled
                .into_iter()
                .filter(|&(method, _)| has_body(method))
                .for_each(|(method, open)| add(EdgeKind::Overrides, method, open));
        }
    }
    edges.into_iter().for_each(|edge| builder.add_edge(edge));
}

/// Each type's methods, with those of all that it embeds.
fn method_sets(data: &GraphData) -> FxHashMap<NodeId, FxHashMap<Signature, NodeId>> {
    let methods = data.nodes.iter().zip((0..).map(NodeId)).filter(|(node, _)| node.signature != 0);
    let mut declared: FxHashMap<NodeId, Vec<(Signature, NodeId)>> = FxHashMap::default();
    for (node, id) in methods {
        // A private name is another name in every package.
        let package = if node.private { places::split(data.name(data.files[node.file.0 as usize].node)).0 } else { "" };
        let signature = (Name::of(data.name(id)).within(Name::of(package)), node.signature);
        declared.entry(node.parent).or_default().push((signature, id));
        if data.nodes[node.parent.0 as usize].kind != Kind::Interface {
            declared.entry(node.parent).or_default().push(((signature.0, Definition::ANY_SIGNATURE), id));
        }
    }
    if declared.is_empty() {
        return FxHashMap::default();
    }
    let has_method_set = |id: NodeId| data.by_semantics(id, |it| it.typing == Typing::MethodSets);
    let mut parts: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for edge in data.edges.iter().filter(|edge| edge.kind == EdgeKind::Extends && has_method_set(edge.from)) {
        parts.entry(edge.to).or_default().push(edge.from);
    }
    for edge in data.edges.iter().filter(|edge| edge.kind == EdgeKind::Inherits && has_method_set(edge.from)) {
        parts.entry(edge.from).or_default().push(edge.to);
    }
    let set_of = |&id: &NodeId| {
        let (mut queue, mut seen, mut set, mut next) = (vec![id], FxHashSet::default(), FxHashMap::default(), 0);
        while let Some(part) = queue.get(next).copied() {
            declared
                .get(&part)
                .into_iter()
                .flatten()
                .for_each(|&(signature, method)| _ = set.entry(signature).or_insert(method));
            queue.extend(parts.get(&part).into_iter().flatten().filter(|&&inner| seen.insert(inner)));
            next += 1;
        }
        (id, set)
    };
    let types = declared.keys().filter(|id| data.nodes[id.0 as usize].kind != Kind::Extension).chain(parts.keys());
    types.map(set_of).collect()
}
