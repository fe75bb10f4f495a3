//! In Go, a type implements every interface whose methods it has. This is redone when a type or a method changes.

use quorum_syntax::pack::Typing;
use quorum_syntax::{Definition, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Edge, EdgeKind, File, Graph, NodeId, Provenance, places};

/// Past this many pairs of an interface and a type, the interfaces that most types would fit are left out.
const MAX_PAIRS: usize = 500_000;

/// A method's name and the hash of its types.
type Signature = (Name, u32);

pub(crate) fn conformances(graph: &Graph) -> Vec<Edge> {
    let sets = method_sets(graph);
    let is_interface = |id: NodeId| graph.node(id).kind() == Kind::Interface;
    let mut having: FxHashMap<Signature, Vec<NodeId>> = FxHashMap::default();
    for (&id, methods) in sets.iter().filter(|(id, _)| !is_interface(**id)) {
        for &signature in methods.keys() {
            having.entry(signature).or_default().push(id);
        }
    }
    let mut edges = Vec::new();
    let mut add = |kind, from: NodeId, to| {
        let edge = Edge::new(kind, from, graph.node(from).line(), to);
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
            let has_body = |method: NodeId| !is_interface(graph.holder_of(method));
            for (method, open) in filled.into_iter().filter(|&(method, _)| has_body(method)) {
                add(EdgeKind::Overrides, method, open);
            }
        }
    }
    edges
}

/// Each type's methods, with those of all that it embeds.
fn method_sets(graph: &Graph) -> FxHashMap<NodeId, FxHashMap<Signature, NodeId>> {
    let has_method_sets = |file: &File| file.node().by_semantics(|it| it.typing == Typing::MethodSets);
    let files: Vec<File> = graph.files().filter(has_method_sets).collect();
    let mut declared: FxHashMap<NodeId, Vec<(Signature, NodeId)>> = FxHashMap::default();
    for method in files.iter().flat_map(|file| file.definitions()).filter(|node| node.signature() != 0) {
        // A private name is another name in every package.
        let package = if method.is_private() { places::split(method.path()).0 } else { "" };
        let name = Name::of(method.name()).within(Name::of(package));
        let holder = method.holder();
        declared.entry(holder.id).or_default().push(((name, method.signature()), method.id));
        if holder.kind() != Kind::Interface {
            declared.entry(holder.id).or_default().push(((name, Definition::ANY_SIGNATURE), method.id));
        }
    }
    let is_part = |edge: &Edge| matches!(edge.kind, EdgeKind::Extends | EdgeKind::Inherits);
    let edges: Vec<Edge> = files.iter().flat_map(|file| file.edges()).filter(is_part).collect();
    let mut parts: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for edge in edges.iter().filter(|edge| edge.kind == EdgeKind::Extends) {
        parts.entry(edge.to).or_default().push(edge.from);
    }
    for edge in edges.iter().filter(|edge| edge.kind == EdgeKind::Inherits) {
        parts.entry(edge.from).or_default().push(edge.to);
    }
    let set_of = |&id: &NodeId| {
        let mut queue = vec![id];
        let mut seen = FxHashSet::default();
        let mut set = FxHashMap::default();
        let mut next = 0;
        while let Some(part) = queue.get(next).copied() {
            for &(signature, method) in declared.get(&part).into_iter().flatten() {
                set.entry(signature).or_insert(method);
            }
            queue.extend(parts.get(&part).into_iter().flatten().filter(|&&inner| seen.insert(inner)));
            next += 1;
        }
        (id, set)
    };
    let types = declared.keys().filter(|id| graph.node(**id).kind() != Kind::Extension).chain(parts.keys());
    types.map(set_of).collect()
}
