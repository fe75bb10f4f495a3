//! What is a test, and what tests use.

use super::{Cancelled, hierarchy};
use crate::{EdgeKind, Family, Graph, Kind, Language, Node, places};

/// Whether a test runner starts it by its name.
pub fn is_test_case(node: Node) -> bool {
    let is_outermost = node.ancestors().all(|outer| !outer.kind().is_function());
    let is_marked = || match node.file().language().and_then(Language::family) {
        // A fixture may have such a name too.
        Some(Family::Python) => {
            node.name().starts_with("test")
                && !node.path().ends_with("conftest.py")
                && !node.incoming().any(|edge| edge.by_name && edge.kind == EdgeKind::References)
        }
        Some(Family::Go) => ["Test", "Example", "Fuzz"].iter().any(|start| node.name().starts_with(start)),
        Some(Family::Rust | Family::Java) => {
            node.is_decorated() && (node.record().test || node.name().starts_with("test"))
        }
        _ => false,
    };
    matches!(node.kind(), Kind::Function | Kind::Method) && node.is_test() && is_outermost && is_marked()
}

/// Whether a runner collects its cases, inherited ones included.
pub fn is_test_class(node: Node) -> bool {
    let lineage = || std::iter::once(node).chain(hierarchy::overridden(node).into_iter().map(|base| base.node));
    let is_python = node.file().language() == Some(Language::Python);
    node.kind() == Kind::Class
        && node.is_test()
        && node.ancestors().all(|outer| !outer.kind().is_function())
        && lineage().flat_map(Node::children).any(is_test_case)
        && (!is_python || node.name().starts_with("Test") || lineage().any(Node::has_outside_supertype))
}

/// Jest's and Vitest's tests have no names in code, so their file stands for them.
pub(super) fn is_script_of_tests(node: Node) -> bool {
    let name = places::split(node.path()).1;
    node.file().language().and_then(Language::family) == Some(Family::Script)
        && ([".test.", ".spec.", "-spec."].iter().any(|sign| name.contains(sign))
            || places::split(node.path()).0.rsplit('/').take(2).any(|it| matches!(it, "test" | "tests" | "__tests__"))
                && node.file().node().incoming().len() == 0)
}

/// For each node, whether a test uses it, however indirectly.
pub fn tested(graph: &Graph, cancelled: Cancelled) -> Vec<bool> {
    let mut is_reached: Vec<bool> = graph.nodes().map(Node::is_test).collect();
    let mut pending: Vec<Node> = graph.nodes().filter(|node| node.is_test()).collect();
    while let Some(node) = pending.pop().filter(|_| !cancelled()) {
        let is_use = |kind: EdgeKind| !kind.is_import() && kind != EdgeKind::Overrides;
        let used =
            node.outgoing().filter(|edge| edge.is_trusted() && is_use(edge.kind)).map(|edge| graph.node(edge.to));
        let overrides =
            node.incoming().filter(|edge| edge.kind == EdgeKind::Overrides).map(|edge| graph.node(edge.from));
        let runs_with_it =
            |inner: &Node| inner.kind() == Kind::Constructor || (!node.kind().is_type() && !node.is_file());
        for next in used
            .chain(overrides)
            .chain(node.children().filter(runs_with_it))
            .chain(node.parent().filter(|it| it.kind().is_type()))
        {
            pending.extend((!std::mem::replace(&mut is_reached[next.id.0 as usize], true)).then_some(next));
        }
    }
    is_reached
}
