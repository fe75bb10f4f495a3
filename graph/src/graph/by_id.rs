//! What the linker and the guesses ask of a node that they hold only by its id.

use quorum_syntax::pack::Semantics;

use super::Graph;
use crate::{Family, Language, NodeId};

impl Graph {
    pub(crate) fn name_of(&self, node: NodeId) -> &str {
        self.node(node).name()
    }

    pub(crate) fn path_of(&self, node: NodeId) -> &str {
        self.node(node).path()
    }

    /// The file's node, for what is at the top level.
    pub(crate) fn holder_of(&self, node: NodeId) -> NodeId {
        self.node(node).holder().id
    }

    pub(crate) fn language_of(&self, node: NodeId) -> Option<Language> {
        self.node(node).file().language()
    }

    pub(crate) fn family_of(&self, node: NodeId) -> Option<Family> {
        self.node(node).family()
    }

    pub(crate) fn by_semantics(&self, node: NodeId, holds: impl FnOnce(&Semantics) -> bool) -> bool {
        self.node(node).by_semantics(holds)
    }

    pub(crate) fn is_auxiliary(&self, node: NodeId) -> bool {
        self.node(node).is_auxiliary()
    }

    pub(crate) fn children(&self, holder: NodeId) -> impl Iterator<Item = NodeId> {
        self.node(holder).children().map(|child| child.id)
    }
}
