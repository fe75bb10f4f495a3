//! The hierarchy of classes while the graph is being built, before its edges are sorted.

use quorum_syntax::pack::Semantics;
use rustc_hash::FxHashMap;

use crate::graph::NodeRecord;
use crate::{EdgeKind, Family, GraphData, Language, NodeId};

const MAX_RELATIVES: usize = 256;

pub(crate) struct Lineage<'d> {
    data: &'d GraphData,
    supertypes: FxHashMap<NodeId, Vec<NodeId>>,
    subtypes: FxHashMap<NodeId, Vec<NodeId>>,
}

impl GraphData {
    pub(crate) fn record(&self, id: NodeId) -> &NodeRecord {
        &self.nodes[id.0 as usize]
    }

    pub(crate) fn language_of(&self, node: NodeId) -> Option<Language> {
        self.files[self.record(node).file.0 as usize].language
    }

    pub(crate) fn family_of(&self, node: NodeId) -> Option<Family> {
        self.language_of(node)?.family()
    }

    /// Whether a node's language makes such a choice.
    pub(crate) fn by_semantics(&self, node: NodeId, holds: impl FnOnce(&Semantics) -> bool) -> bool {
        self.family_of(node).is_some_and(|family| holds(family.semantics()))
    }

    pub(crate) fn path_of(&self, node: NodeId) -> &str {
        self.name(self.files[self.record(node).file.0 as usize].node)
    }

    pub(crate) fn is_auxiliary(&self, node: NodeId) -> bool {
        self.record(node).test || self.files[self.record(node).file.0 as usize].is_auxiliary
    }

    /// The definitions directly inside one.
    pub(crate) fn children(&self, holder: NodeId) -> impl Iterator<Item = NodeId> {
        let record = self.record(holder);
        let later = (holder.0 + 1..self.nodes.len() as u32).map(NodeId);
        let inside =
            later.take_while(move |&id| self.record(id).file == record.file && self.record(id).line <= record.end_line);
        inside.filter(move |&id| self.record(id).parent == holder)
    }
}

impl<'d> Lineage<'d> {
    pub(crate) fn of(data: &'d GraphData) -> Lineage<'d> {
        let mut lineage = Lineage { data, supertypes: FxHashMap::default(), subtypes: FxHashMap::default() };
        for edge in data.edges.iter().filter(|edge| edge.kind == EdgeKind::Inherits) {
            lineage.supertypes.entry(edge.from).or_default().push(edge.to);
            lineage.subtypes.entry(edge.to).or_default().push(edge.from);
        }
        // Kept and new edges come in another order.
        lineage.supertypes.values_mut().chain(lineage.subtypes.values_mut()).for_each(|all| all.sort_unstable());
        lineage
    }

    /// A class, then its supertypes, the nearest first.
    pub(crate) fn upwards(&self, class: NodeId) -> Vec<NodeId> {
        closure(class, &self.supertypes)
    }

    /// A class, then its subtypes.
    pub(crate) fn downwards(&self, class: NodeId) -> Vec<NodeId> {
        closure(class, &self.subtypes)
    }

    /// A class's own member of that name, or else the one that it inherits.
    pub(crate) fn member(&self, class: NodeId, name: &str) -> Option<NodeId> {
        self.upwards(class)
            .into_iter()
            .find_map(|holder| self.data.children(holder).find(|&id| self.data.name(id) == name))
    }
}

fn closure(start: NodeId, steps: &FxHashMap<NodeId, Vec<NodeId>>) -> Vec<NodeId> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(current) = found.get(next).copied() {
        for &other in steps.get(&current).into_iter().flatten() {
            if found.len() < MAX_RELATIVES && !found.contains(&other) {
                found.push(other);
            }
        }
        next += 1;
    }
    found
}
