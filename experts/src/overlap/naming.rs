//! Names one definition across several versions of the graph.

use quorum_graph::{Graph, Node};

use crate::findings::Definition;

/// What tells a definition in another graph.
pub(super) fn identity(node: Node) -> (String, String) {
    (node.path().to_owned(), node.qualified())
}

/// Of namesakes, such as overloads, it is the one in the same place among them.
pub(super) fn counterpart<'g>(node: Node, graph: &'g Graph) -> Option<Node<'g>> {
    let qualified = node.qualified();
    let is_namesake = |other: &Node| other.name() == node.name() && other.qualified() == qualified;
    let place = node.file().nodes().filter(is_namesake).position(|other| other.id == node.id)?;
    graph.file_at(node.path())?.nodes().filter(is_namesake).nth(place)
}

pub(super) fn definition(node: Node) -> Definition {
    Definition { path: node.path().to_owned(), line: node.line(), qualified: node.qualified() }
}
