//! Dispatches for the members of unknown receivers, where types are not declared. Like guesses, they are redone after every update.
//!
//! A receiver's class is the one that callers pass for it. Failing that, it is the one that is named like it, or that
//! has most of the other members which the file uses on it.

use quorum_syntax::pack::Typing;
use quorum_syntax::{Family, Kind, Name};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lineage::Lineage;
use crate::{Edge, EdgeKind, FileId, GraphBuilder, GraphData, NodeId, Program, Provenance, words};

/// With more unrelated classes than this that fit equally well, the use is left alone.
const MAX_CLASSES: usize = 8;
/// A name that more unrelated classes than this have is not weighed at all.
const MAX_CANDIDATES: usize = 40;
/// So many of a receiver's other members are weighed.
const MAX_EVIDENCE: usize = 12;
/// What it counts for, in members, that a receiver is named like a class.
const NAMED_ALIKE: usize = 3;

/// `receiver.name`, where the types don't tell the receiver's class.
#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct UntypedUse {
    pub(crate) from: NodeId,
    pub(crate) site: u32,
    pub(crate) receiver: Name,
    pub(crate) name: Name,
    pub(crate) is_call: bool,
}

/// Some call hands an instance of the class to this parameter.
#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct Passed<Id = NodeId> {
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

struct Guesser<'d> {
    data: &'d GraphData,
    lineage: Lineage<'d>,
    /// The methods and properties of each name, without those that override another.
    candidates: FxHashMap<Name, Vec<NodeId>>,
    /// By a function, or by the class whose constructor it is, and the parameter's name.
    passed: FxHashMap<(NodeId, Name), Vec<NodeId>>,
    /// The members that each file uses on each receiver.
    evidence: FxHashMap<(FileId, Name), Vec<Name>>,
    profiles: FxHashMap<NodeId, Profile>,
    platform: FxHashSet<Name>,
}

pub(crate) fn add_dispatches(builder: &mut GraphBuilder, program: &Program) {
    let data = &builder.data;
    if data.untyped_uses.is_empty() {
        return;
    }
    let mut guesser = Guesser::new(data, program);
    let is_sure_guess = |edge: &&Edge| edge.by_name && edge.kind == EdgeKind::Calls && edge.is_trusted();
    let guessed: FxHashSet<_> = data.edges.iter().filter(is_sure_guess).map(|it| (it.from, it.site, it.to)).collect();
    let mut edges = Vec::new();
    for used in &data.untyped_uses {
        for to in guesser.targets(used).into_iter().filter(|&to| !guessed.contains(&(used.from, used.site, to))) {
            let edge = Edge::new(EdgeKind::Dispatches, used.from, used.site, to);
            edges.push(Edge { provenance: Provenance::Inferred, by_name: true, ..edge });
        }
    }
    builder.data.edges.extend(edges);
}

impl<'d> Guesser<'d> {
    fn new(data: &'d GraphData, program: &Program) -> Guesser<'d> {
        let overrides: FxHashSet<NodeId> =
            data.edges.iter().filter(|it| it.kind == EdgeKind::Overrides).map(|it| it.from).collect();
        let mut candidates: FxHashMap<Name, Vec<NodeId>> = FxHashMap::default();
        for (node, id) in data.nodes.iter().zip((0..).map(NodeId)) {
            if matches!(node.kind, Kind::Method | Kind::Property)
                && data.by_semantics(id, |it| it.typing == Typing::Duck)
                && !overrides.contains(&id)
                && !data.name(id).ends_with("__")
            {
                candidates.entry(Name::of(data.name(id))).or_default().push(id);
            }
        }
        let mut passed: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
        for (_, Passed { function, parameter, class }) in &data.passed {
            let record = data.record(*function);
            let holder = if record.kind == Kind::Constructor { record.parent } else { *function };
            passed.entry((holder, *parameter)).or_default().push(*class);
        }
        let mut evidence: FxHashMap<_, Vec<Name>> = FxHashMap::default();
        for used in &data.untyped_uses {
            evidence.entry((data.record(used.from).file, used.receiver)).or_default().push(used.name);
        }
        for names in evidence.values_mut() {
            names.sort_unstable();
            names.dedup();
            names.truncate(MAX_EVIDENCE);
        }
        let families: FxHashSet<Family> =
            data.untyped_uses.iter().filter_map(|used| data.family_of(used.from)).collect();
        let platform = families.iter().flat_map(|&it| program.facts(program.prelude(it)).member_names()).collect();
        Guesser {
            data,
            lineage: Lineage::of(data),
            candidates,
            passed,
            evidence,
            profiles: FxHashMap::default(),
            platform,
        }
    }

    fn targets(&mut self, used: &UntypedUse) -> Vec<NodeId> {
        let data = self.data;
        let Some(candidates) = self.candidates.get(&used.name).filter(|all| all.len() <= MAX_CANDIDATES) else {
            return Vec::new();
        };
        let wanted = if used.is_call { Kind::Method } else { Kind::Property };
        let is_possible = |&id: &NodeId| {
            data.record(id).kind == wanted
                && data.family_of(id) == data.family_of(used.from)
                && (data.is_auxiliary(used.from) || !data.is_auxiliary(id))
        };
        let candidates: Vec<NodeId> = candidates.iter().copied().filter(is_possible).collect();
        let holders = [used.from, data.record(used.from).parent];
        let passed = holders.iter().find_map(|&holder| self.passed.get(&(holder, used.receiver)));
        let is_self = used.receiver == Name::of("self");
        let others = &self.evidence[&(data.record(used.from).file, used.receiver)];

        let mut weighed = Vec::new();
        for member in candidates {
            let class = data.record(member).parent;
            let profile = self.profiles.entry(class).or_insert_with(|| profile(data, &self.lineage, class));
            let is_passed = passed.is_some_and(|classes| classes.iter().any(|it| profile.relatives.contains(it)));
            let is_named_alike =
                profile.nicknames.contains(&used.receiver) || (is_self && profile.relatives.contains(&holders[1]));
            let shared = others.iter().filter(|name| profile.members.contains(name)).count();
            // A list has `append` too, and any object may have a `name`.
            let needs_more = self.platform.contains(&used.name) || !(used.is_call || data.name(member).contains('_'));
            if is_passed || is_named_alike || !needs_more || (shared > 1 && !self.platform.contains(&used.name)) {
                weighed.push((
                    (is_passed || is_named_alike),
                    shared + NAMED_ALIKE * usize::from(is_named_alike),
                    member,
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

fn profile(data: &GraphData, lineage: &Lineage, class: NodeId) -> Profile {
    let mut relatives = lineage.downwards(class);
    let above = lineage.upwards(class);
    relatives.extend(&above[1..]);
    let members =
        relatives.iter().flat_map(|&holder| data.children(holder)).map(|id| Name::of(data.name(id))).collect();
    let mut nicknames = FxHashSet::default();
    for name in above.iter().map(|&it| data.name(it)) {
        let parts: Vec<String> = words::parts(name).map(str::to_lowercase).collect();
        nicknames.extend((0..parts.len()).map(|first| Name::of(&parts[first..].join("_"))));
    }
    Profile { members, nicknames, relatives }
}
