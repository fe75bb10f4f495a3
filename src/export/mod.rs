//! The graph, for other programs.

pub(crate) mod diagrams;
pub(crate) mod edges;
pub(crate) mod sqlite;
pub(crate) mod vault;

use quorum_experts::Scope;
use quorum_graph::{File, Graph};

use crate::map::Map;

/// The part of a graph that is to be exported.
#[derive(Clone, Copy)]
pub(crate) struct Extract<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) scope: Option<&'g Scope>,
    pub(crate) with_ambiguous: bool,
}

impl<'g> Extract<'g> {
    fn holds(&self, file: File) -> bool {
        self.scope.is_none_or(|scope| scope.holds(file.path()))
    }

    fn map(&self) -> Map<'g> {
        Map::new(self.graph, &|file| self.holds(file), self.with_ambiguous)
    }
}
