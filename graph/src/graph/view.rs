//! The graph as a language's conventions see it.

use std::ops::Range;

use quorum_syntax::Kind;
use quorum_syntax::pack::{CodeBase, Conventions, Mark, Relation, Semantics, Symbol};

use super::{Graph, Node};
use crate::{Edge, EdgeKind, Family, NodeId, query};

impl<'g> Node<'g> {
    /// The rules of its file, if that is code.
    pub fn family(self) -> Option<Family> {
        self.file().language()?.family()
    }

    /// Itself, to be handed to a convention.
    pub fn symbol(self) -> Symbol<'g> {
        Symbol::new(self.graph, self.id.0)
    }

    /// Whether its language's conventions say so of it.
    pub fn by_convention(self, holds: impl FnOnce(&dyn Conventions, Symbol<'g>) -> bool) -> bool {
        self.family().is_some_and(|family| holds(family.conventions(), self.symbol()))
    }

    /// Whether its language makes such a choice.
    pub fn by_semantics(self, holds: impl FnOnce(&Semantics) -> bool) -> bool {
        self.family().is_some_and(|family| holds(family.semantics()))
    }
}

impl CodeBase for Graph {
    fn name(&self, node: u32) -> &str {
        self.node(NodeId(node)).name()
    }

    fn kind(&self, node: u32) -> Kind {
        self.node(NodeId(node)).kind()
    }

    fn path(&self, node: u32) -> &str {
        self.node(NodeId(node)).path()
    }

    fn decorator_lines(&self, node: u32) -> Range<u32> {
        let node = self.node(NodeId(node));
        node.start_line()..node.line() + 1
    }

    fn has(&self, node: u32, mark: Mark) -> bool {
        let node = self.node(NodeId(node));
        match mark {
            Mark::Private => node.is_private(),
            Mark::Decorated => node.is_decorated(),
            Mark::DeclaredTest => node.is_declared_test(),
            Mark::TestCase => query::is_test_case(node),
            Mark::TestClass => query::is_test_class(node),
            Mark::OutsideSupertype => node.has_outside_supertype(),
            Mark::Published => !query::published_at(node).is_empty(),
            Mark::Auxiliary => node.file().is_auxiliary(),
        }
    }

    fn related(&self, node: u32, relation: Relation) -> Vec<u32> {
        let node = self.node(NodeId(node));
        let users = |is_wanted: fn(&Edge) -> bool| node.incoming().filter(is_wanted).map(|it| it.from.0).collect();
        match relation {
            Relation::Children => node.children().map(|it| it.id.0).collect(),
            Relation::Users => users(|_| true),
            Relation::Askers => users(|edge| edge.by_name && edge.kind == EdgeKind::References),
            Relation::Importers => users(|edge| edge.kind.is_import()),
            Relation::Imported => node.outgoing().filter(|it| it.kind.is_import()).map(|it| it.to.0).collect(),
            Relation::Supertypes => query::overridden(node).iter().map(|it| it.node.id.0).collect(),
            Relation::Subtypes => query::subtypes(node).iter().map(|it| it.node.id.0).collect(),
            Relation::Extended => vec![node.extended().id.0],
            Relation::Parent => node.parent().map(|it| it.id.0).into_iter().collect(),
            Relation::File => vec![node.file().node().id.0],
        }
    }

    fn outside_imports(&self, node: u32) -> Vec<&str> {
        self.node(NodeId(node)).file().outside_imports().map(|import| import.specifier).collect()
    }

    fn file_at(&self, path: &str) -> Option<u32> {
        Graph::file_at(self, path).map(|file| file.node().id.0)
    }

    fn paths(&self) -> Vec<&str> {
        self.files().map(|file| file.path()).collect()
    }
}
