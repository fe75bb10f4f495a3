//! The hierarchy of classes, as the linker and the guesses go by it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{Edge, EdgeKind, Graph, Node, NodeId};

const MAX_RELATIVES: usize = 256;

/// For each class that has been asked about, its direct relatives in one direction, sorted.
type Steps = RefCell<FxHashMap<NodeId, Vec<NodeId>>>;

pub(crate) struct Lineage<'g> {
    graph: &'g Graph,
    supertypes: Steps,
    subtypes: Steps,
}

fn is_inheritance(edge: &Edge) -> bool {
    edge.kind == EdgeKind::Inherits
}

impl<'g> Lineage<'g> {
    pub(crate) fn of(graph: &'g Graph) -> Lineage<'g> {
        Lineage { graph, supertypes: Steps::default(), subtypes: Steps::default() }
    }

    /// A class, then its supertypes, the nearest first.
    pub(crate) fn upwards(&self, class: NodeId) -> Vec<NodeId> {
        self.closure(class, &self.supertypes, |it| {
            it.outgoing_structure().filter(is_inheritance).map(|edge| edge.to).collect()
        })
    }

    /// A class, then its subtypes.
    pub(crate) fn downwards(&self, class: NodeId) -> Vec<NodeId> {
        let heirs = |it: Node| it.incoming_structure().filter(is_inheritance).map(|edge| edge.from).collect();
        self.closure(class, &self.subtypes, heirs)
    }

    /// A class's own member of that name, or else the one that it inherits.
    pub(crate) fn member(&self, class: NodeId, name: &str) -> Option<NodeId> {
        let own = |holder: NodeId| self.graph.node(holder).children().find(|member| member.name() == name);
        self.upwards(class).into_iter().find_map(own).map(|member| member.id)
    }

    fn closure(&self, start: NodeId, known: &Steps, relatives: impl Fn(Node) -> Vec<NodeId>) -> Vec<NodeId> {
        let mut found = vec![start];
        let mut next = 0;
        let mut known = known.borrow_mut();
        while let Some(current) = found.get(next).copied() {
            let others = known.entry(current).or_insert_with(|| {
                let mut others = relatives(self.graph.node(current));
                others.sort_unstable();
                others
            });
            for &other in &*others {
                if found.len() < MAX_RELATIVES && !found.contains(&other) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }
}
