//! Dispatches for the members of unknown receivers, where types are not declared.
//!
//! A receiver's class is the one that callers pass for it. Failing that, it is the one that is named like it, or that
//! has most of the other members which the file uses on it.

use std::cell::OnceCell;

use quorum_segments::native;
use quorum_syntax::pack::Typing;
use quorum_syntax::{Kind, Name};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::guess::PlatformNames;
use crate::lineage::Lineage;
use crate::stored::Key;
use crate::{Edge, EdgeKind, File, Graph, Node, NodeId, Provenance, words};

/// With more unrelated classes than this that fit equally well, the use is left alone.
const MAX_CLASSES: usize = 8;
/// A name that more unrelated classes than this have is not weighed at all.
const MAX_CANDIDATES: usize = 40;
/// So many of a receiver's other members are weighed.
const MAX_EVIDENCE: usize = 12;
/// What it counts for, in members, that a receiver is named like a class.
const NAMED_ALIKE: usize = 3;

/// `receiver.name`, where the types don't tell the receiver's class.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, PartialEq)]
pub(crate) struct UntypedUse<Id = NodeId> {
    pub(crate) from: Id,
    pub(crate) site: u32,
    pub(crate) receiver: Name,
    pub(crate) name: Name,
    pub(crate) is_call: bool,
}

impl<Id> UntypedUse<Id> {
    pub(crate) fn map<Other>(self, convert: impl Fn(Id) -> Option<Other>) -> Option<UntypedUse<Other>> {
        let UntypedUse { from, site, receiver, name, is_call } = self;
        Some(UntypedUse { from: convert(from)?, site, receiver, name, is_call })
    }
}

pub(crate) fn untyped_uses(file: File) -> Vec<UntypedUse> {
    let numbering = &file.node().graph().numbering;
    let stored = file.remarks().into_iter();
    let stored = stored.flat_map(|remarks| remarks.untyped_uses.iter()).map(native::<UntypedUse<Key>>);
    stored.filter_map(|used| used.map(|key| numbering.id(key))).collect()
}

/// Some call hands an instance of the class to this parameter.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Passed<Id> {
    pub(crate) function: Id,
    pub(crate) parameter: Name,
    pub(crate) class: Id,
}

impl<Id: Copy> Passed<Id> {
    pub(crate) fn map<Other>(self, convert: impl Fn(Id) -> Option<Other>) -> Option<Passed<Other>> {
        Some(Passed { function: convert(self.function)?, parameter: self.parameter, class: convert(self.class)? })
    }
}

/// What is known of a class with its supertypes and subtypes.
struct Profile {
    members: FxHashSet<Name>,
    /// What a variable that holds one may be called.
    nicknames: FxHashSet<Name>,
    relatives: Vec<NodeId>,
}

pub(crate) struct Ducks<'g> {
    graph: &'g Graph,
    lineage: Lineage<'g>,
    /// The methods and properties of each name, without those that override another.
    candidates: FxHashMap<Name, Vec<Node<'g>>>,
    /// Sorted.
    passed: OnceCell<Vec<Passed<Key>>>,
    profiles: FxHashMap<NodeId, Profile>,
    platform: PlatformNames,
}

impl<'g> Ducks<'g> {
    pub(crate) fn new(graph: &'g Graph) -> Ducks<'g> {
        Ducks {
            graph,
            lineage: Lineage::of(graph),
            candidates: FxHashMap::default(),
            passed: OnceCell::new(),
            profiles: FxHashMap::default(),
            platform: PlatformNames::default(),
        }
    }

    /// Those of one file, but for the calls that its guesses are sure of.
    pub(crate) fn dispatches(&mut self, file: File<'g>, guesses: &[Edge]) -> Vec<Edge> {
        let uses = untyped_uses(file);
        let mut edges = Vec::new();
        if uses.is_empty() {
            return edges;
        }
        let mut evidence: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        for used in &uses {
            evidence.entry(used.receiver).or_default().push(used.name);
        }
        for names in evidence.values_mut() {
            names.sort_unstable();
            names.dedup();
            names.truncate(MAX_EVIDENCE);
        }
        let sure = guesses.iter().filter(|edge| edge.is_trusted());
        let guessed: FxHashSet<_> = sure.map(|edge| (edge.from, edge.site, edge.to)).collect();
        let passed = self.passed_to(file);
        for used in &uses {
            let targets = self.targets(used, &evidence[&used.receiver], &passed);
            for to in targets.into_iter().filter(|&to| !guessed.contains(&(used.from, used.site, to))) {
                let edge = Edge::new(EdgeKind::Dispatches, used.from, used.site, to);
                edges.push(Edge { provenance: Provenance::Inferred, by_name: true, ..edge });
            }
        }
        edges
    }

    /// The classes that callers pass: by a function, or by the class whose constructor it is, and the parameter's name.
    fn passed_to(&self, file: File<'g>) -> FxHashMap<(NodeId, Name), Vec<NodeId>> {
        let all = self.passed.get_or_init(|| {
            let stored = self.graph.tables.remarks.each().flat_map(|(_, remarks)| remarks.passed.iter());
            let mut all: Vec<Passed<Key>> = stored.map(native).collect();
            all.sort_unstable_by_key(|passed| passed.function);
            all
        });
        let mut classes: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
        for function in file.nodes() {
            let key = function.key();
            let holder = if function.kind() == Kind::Constructor { function.holder() } else { function };
            for passed in all[all.partition_point(|it| it.function < key)..].iter().take_while(|it| it.function == key)
            {
                classes.entry((holder.id, passed.parameter)).or_default().extend(self.graph.numbering.id(passed.class));
            }
        }
        classes
    }

    /// `others` are the members that the file uses on the receiver.
    fn targets(
        &mut self,
        used: &UntypedUse,
        others: &[Name],
        passed: &FxHashMap<(NodeId, Name), Vec<NodeId>>,
    ) -> Vec<NodeId> {
        let (graph, user) = (self.graph, self.graph.node(used.from));
        let candidates = self.candidates.entry(used.name).or_insert_with(|| candidates(graph, used.name));
        let Some(family) = user.family().filter(|_| (1..=MAX_CANDIDATES).contains(&candidates.len())) else {
            return Vec::new();
        };
        let wanted = if used.is_call { Kind::Method } else { Kind::Property };
        let is_possible = |node: &&Node| {
            node.kind() == wanted && node.family() == Some(family) && (user.is_auxiliary() || !node.is_auxiliary())
        };
        let holders = [used.from, user.holder().id];
        let passed = holders.iter().find_map(|&holder| passed.get(&(holder, used.receiver)));
        let is_self = used.receiver == Name::of("self");
        let is_of_platform = self.platform.has(family, used.name);

        let mut weighed = Vec::new();
        for member in candidates.iter().filter(is_possible) {
            let class = member.holder().id;
            let profile = self.profiles.entry(class).or_insert_with(|| profile(graph, &self.lineage, class));
            let is_passed = passed.is_some_and(|classes| classes.iter().any(|it| profile.relatives.contains(it)));
            let is_named_alike =
                profile.nicknames.contains(&used.receiver) || (is_self && profile.relatives.contains(&holders[1]));
            let shared = others.iter().filter(|name| profile.members.contains(name)).count();
            // A list has `append` too, and any object may have a `name`.
            let needs_more = is_of_platform || !(used.is_call || member.name().contains('_'));
            if is_passed || is_named_alike || !needs_more || (shared > 1 && !is_of_platform) {
                weighed.push((
                    (is_passed || is_named_alike),
                    shared + NAMED_ALIKE * usize::from(is_named_alike),
                    member.id,
                ));
            }
        }
        // Classes with like members stand in for each other, so only those that plainly fit worse drop out.
        let best = weighed.iter().map(|it| (it.0, it.1)).max().unwrap_or_default();
        weighed.retain(|it| {
            (it.0 || !best.0 || it.1 + NAMED_ALIKE >= best.1) && 2 * it.1 >= best.1.saturating_sub(NAMED_ALIKE)
        });
        if weighed.len() > MAX_CLASSES { Vec::new() } else { weighed.into_iter().map(|it| it.2).collect() }
    }
}

fn candidates(graph: &Graph, name: Name) -> Vec<Node<'_>> {
    let is_candidate = |node: &Node| {
        matches!(node.kind(), Kind::Method | Kind::Property)
            && node.by_semantics(|it| it.typing == Typing::Duck)
            && !node.name().ends_with("__")
            && !node.outgoing_structure().any(|edge| edge.kind == EdgeKind::Overrides)
    };
    graph.hashed(name).into_iter().filter(is_candidate).take(MAX_CANDIDATES + 1).collect()
}

fn profile(graph: &Graph, lineage: &Lineage, class: NodeId) -> Profile {
    let mut relatives = lineage.downwards(class);
    let above = lineage.upwards(class);
    relatives.extend(&above[1..]);
    let members = relatives
        .iter()
        .flat_map(|&holder| graph.node(holder).children())
        .map(|member| Name::of(member.name()))
        .collect();
    let mut nicknames = FxHashSet::default();
    for name in above.iter().map(|&it| graph.name_of(it)) {
        let parts: Vec<String> = words::parts(name).map(str::to_lowercase).collect();
        nicknames.extend((0..parts.len()).map(|first| Name::of(&parts[first..].join("_"))));
    }
    Profile { members, nicknames, relatives }
}
