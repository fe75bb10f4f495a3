//! Edges for the calls that types could not resolve, from their names alone.
//!
//! This runs over the whole graph after every update, as a definition in any file may change a guess.

use quorum_syntax::pack::{Extensions, Semantics};
use quorum_syntax::{Family, Kind, Name, Realm};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Edge, EdgeKind, GraphBuilder, GraphData, NodeId, Program, Provenance, Unresolved};

/// With more candidates than this, a name says too little to be worth a review.
const MAX_CANDIDATES: usize = 3;

pub(crate) fn add_guesses(builder: &mut GraphBuilder, program: &Program) {
    let data = &builder.data;
    let candidates = candidates(data);
    let mut platform_names: FxHashMap<Family, FxHashSet<Name>> = FxHashMap::default();
    let mut guesses = Vec::new();
    for call in &data.unresolved {
        let caller = &data.files[data.nodes[call.from.0 as usize].file.0 as usize];
        let (Some(name), Some(language), Some(family)) = (call.name, caller.language, data.family_of(call.from)) else {
            continue;
        };
        let Some(namesakes) = candidates.get(&(language.realm(), name)).filter(|_| call.why != Unresolved::Value)
        else {
            continue;
        };
        let is_outline = family.semantics().is_outline();
        let fits = |id: &&NodeId| {
            let node = &data.nodes[id.0 as usize];
            let is_member = data.nodes[node.parent.0 as usize].kind != Kind::File
                && !(node.kind == Kind::Function && family.semantics().extensions == Extensions::Blocks);
            let is_test = |id: NodeId| data.nodes[id.0 as usize].test;
            let is_visible = caller.is_auxiliary
                || is_test(call.from)
                || !(data.files[node.file.0 as usize].is_auxiliary || node.test);
            let has_form = if call.why == Unresolved::Global { !is_member && !node.exported } else { is_member };
            is_visible && (has_form || is_outline)
        };
        // Scripts often have helpers of the same name, and each calls its own.
        let file_of = |id: &NodeId| data.nodes[id.0 as usize].file;
        let from_own = &namesakes[namesakes.partition_point(|id| file_of(id) < file_of(&call.from))..];
        let own = &from_own[..from_own.partition_point(|id| file_of(id) == file_of(&call.from))];
        let is_own = is_outline && !own.is_empty();
        let namesakes = if is_own { own } else { namesakes };
        let found: SmallVec<[NodeId; 4]> = namesakes.iter().filter(fits).take(MAX_CANDIDATES + 1).copied().collect();
        let platform = platform_names
            .entry(family)
            .or_insert_with(|| program.facts(program.prelude(family)).member_names().collect());
        if found.len() > MAX_CANDIDATES || platform.contains(&name) {
            continue;
        }
        let is_sure = found.len() == 1
            && call.why != Unresolved::OutsideResult
            && (is_distinctive(data, found[0]) || (is_own && data.nodes[found[0].0 as usize].kind == Kind::Function));
        guesses.extend(found.iter().filter(|to| data.nodes[to.0 as usize].kind != Kind::Field).map(|&to| Edge {
            provenance: if is_sure { Provenance::Inferred } else { Provenance::Ambiguous },
            in_handler: call.in_handler,
            by_name: true,
            ..Edge::new(EdgeKind::Calls, call.from, call.site, to)
        }));
    }
    guesses.into_iter().for_each(|edge| builder.add_edge(edge));
}

/// The functions and fields of each name that some call is missing. An override counts as the method that it overrides.
fn candidates(data: &GraphData) -> FxHashMap<(Realm, Name), Vec<NodeId>> {
    let wanted: FxHashSet<Name> = data.unresolved.iter().filter_map(|call| call.name).collect();
    let overrides: FxHashSet<NodeId> =
        data.edges.iter().filter(|edge| edge.kind == EdgeKind::Overrides).map(|edge| edge.from).collect();
    let prototypes: FxHashSet<NodeId> =
        data.edges.iter().filter(|edge| edge.kind == EdgeKind::Declares).map(|edge| edge.from).collect();
    let mut candidates: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
    for (node, id) in data.nodes.iter().zip((0..).map(NodeId)) {
        if prototypes.contains(&id) {
            continue;
        }
        let is_local = node.kind == Kind::Function && data.nodes[node.parent.0 as usize].kind != Kind::File;
        let has_callable_fields = !data.by_semantics(id, Semantics::has_overloads);
        let is_callable =
            matches!(node.kind, Kind::Method | Kind::Function) || (node.kind == Kind::Field && has_callable_fields);
        let is_outlined = data.by_semantics(id, Semantics::is_outline);
        let is_callable =
            (is_callable && !is_local) || (is_outlined && (node.kind.is_function() || node.kind == Kind::Class));
        // Every object has `__eq__` and its like, so those say nothing of the receiver.
        if !is_callable || overrides.contains(&id) || data.name(id).ends_with("__") {
            continue;
        }
        let name = Name::of(data.name(id));
        if let Some(language) = data.language_of(id).filter(|_| wanted.contains(&name)) {
            candidates.entry((language.realm(), name)).or_default().push(id);
        }
    }
    candidates
}

/// A private name or one of several words is unlikely to be an outside library's too.
fn is_distinctive(data: &GraphData, id: NodeId) -> bool {
    let name = data.name(id);
    name.starts_with(['_', '#']) || crate::words::parts(name).nth(1).is_some()
}
