//! Edges for the calls that types could not resolve, from their names alone.
//!
//! A file's guesses are redone when a definition of one of those names comes, goes or changes, in any file.

use quorum_syntax::pack::{Extensions, Semantics};
use quorum_syntax::{Family, Kind, Name, Realm};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Edge, EdgeKind, File, Graph, Node, Provenance, Unresolved, program};

/// With more candidates than this, a name says too little to be worth a review.
const MAX_CANDIDATES: usize = 3;

/// The names of the members of each family's standard types.
#[derive(Default)]
pub(crate) struct PlatformNames(FxHashMap<Family, FxHashSet<Name>>);

impl PlatformNames {
    pub(crate) fn has(&mut self, family: Family, name: Name) -> bool {
        self.0.entry(family).or_insert_with(|| program::prelude(family).member_names().collect()).contains(&name)
    }
}

pub(crate) struct Guesser<'g> {
    graph: &'g Graph,
    candidates: FxHashMap<(Realm, Name), Vec<Node<'g>>>,
    platform: PlatformNames,
}

impl<'g> Guesser<'g> {
    pub(crate) fn new(graph: &'g Graph) -> Guesser<'g> {
        Guesser { graph, candidates: FxHashMap::default(), platform: PlatformNames::default() }
    }

    pub(crate) fn guesses(&mut self, file: File<'g>) -> Vec<Edge> {
        let graph = self.graph;
        let mut guesses = Vec::new();
        let Some((language, family)) = file.language().zip(file.node().family()) else { return guesses };
        let realm = language.realm();
        let is_outline = family.semantics().is_outline();
        for call in file.unresolved_calls().filter(|call| call.why != Unresolved::Value) {
            let Some(name) = call.name.filter(|&name| !self.platform.has(family, name)) else { continue };
            let namesakes = self.candidates.entry((realm, name)).or_insert_with(|| candidates(graph, realm, name));
            let sees_tests = graph.node(call.from).is_auxiliary();
            let fits = |node: &&Node| {
                let is_member = node.parent().is_some()
                    && !(node.kind() == Kind::Function && family.semantics().extensions == Extensions::Blocks);
                let has_form =
                    if call.why == Unresolved::Global { !is_member && !node.is_exported() } else { is_member };
                (sees_tests || !node.is_auxiliary()) && (has_form || is_outline)
            };
            // Scripts often have helpers of the same name, and each calls its own.
            let from_own = &namesakes[namesakes.partition_point(|node| node.file().id < file.id)..];
            let own = &from_own[..from_own.partition_point(|node| node.file().id == file.id)];
            let is_own = is_outline && !own.is_empty();
            let namesakes = if is_own { own } else { namesakes };
            let found: SmallVec<[Node; 4]> = namesakes.iter().filter(fits).take(MAX_CANDIDATES + 1).copied().collect();
            if found.len() > MAX_CANDIDATES {
                continue;
            }
            let is_sure = found.len() == 1
                && call.why != Unresolved::OutsideResult
                && (is_distinctive(found[0].name()) || (is_own && found[0].kind() == Kind::Function));
            guesses.extend(found.iter().filter(|to| to.kind() != Kind::Field).map(|to| Edge {
                provenance: if is_sure { Provenance::Inferred } else { Provenance::Ambiguous },
                in_handler: call.in_handler,
                by_name: true,
                ..Edge::new(EdgeKind::Calls, call.from, call.site, to.id)
            }));
        }
        guesses
    }
}

/// The functions and fields of a name. An override counts as the method that it overrides.
fn candidates(graph: &Graph, realm: Realm, name: Name) -> Vec<Node<'_>> {
    let is_candidate = |node: &Node| {
        let kind = node.kind();
        let is_local = kind == Kind::Function && node.parent().is_some();
        let has_callable_fields = !node.by_semantics(Semantics::has_overloads);
        let is_callable = matches!(kind, Kind::Method | Kind::Function) || (kind == Kind::Field && has_callable_fields);
        let is_outlined = node.by_semantics(Semantics::is_outline);
        ((is_callable && !is_local) || (is_outlined && (kind.is_function() || kind == Kind::Class)))
            && node.file().language().is_some_and(|language| language.realm() == realm)
            // Every object has `__eq__` and its like, so those say nothing of the receiver.
            && !node.name().ends_with("__")
            && !node.outgoing_structure().any(|edge| matches!(edge.kind, EdgeKind::Overrides | EdgeKind::Declares))
    };
    graph.hashed(name).into_iter().filter(is_candidate).collect()
}

/// A private name or one of several words is unlikely to be an outside library's too.
fn is_distinctive(name: &str) -> bool {
    name.starts_with(['_', '#']) || crate::words::parts(name).nth(1).is_some()
}
