//! What is a test, and what tests use.

use super::{Cancelled, hierarchy};
use crate::{EdgeKind, Graph, Kind, Node};

/// Whether a test runner starts it by its name.
pub fn is_test_case(node: Node) -> bool {
    let is_outermost = node.ancestors().all(|outer| !outer.kind().is_function());
    let is_marked = || node.by_convention(|customs, it| customs.is_test_case(it));
    matches!(node.kind(), Kind::Function | Kind::Method) && node.is_test() && is_outermost && is_marked()
}

/// Whether a runner collects its cases, inherited ones included.
pub fn is_test_class(node: Node) -> bool {
    let lineage = || std::iter::once(node).chain(hierarchy::overridden(node).into_iter().map(|base| base.node));
    node.kind() == Kind::Class
        && node.is_test()
        && node.ancestors().all(|outer| !outer.kind().is_function())
        && lineage().flat_map(Node::children).any(is_test_case)
        && node.by_convention(|customs, it| customs.collects(it))
}

/// Whether its tests have no names in code, so that their file stands for them.
pub(super) fn is_script_of_tests(node: Node) -> bool {
    node.file().node().by_convention(|customs, file| customs.has_unnamed_tests(file))
}

/// For each node, whether a test uses it, however indirectly.
pub fn tested(graph: &Graph, cancelled: Cancelled) -> Vec<bool> {
    let mut is_reached: Vec<bool> = graph.nodes().map(Node::is_test).collect();
    let mut pending: Vec<Node> = graph.nodes().filter(|node| node.is_test()).collect();
    while let Some(node) = pending.pop()
        && !cancelled()
    {
        let is_use = |kind: EdgeKind| !kind.is_import() && kind != EdgeKind::Overrides;
        let used =
            node.outgoing().filter(|edge| edge.is_trusted() && is_use(edge.kind)).map(|edge| graph.node(edge.to));
        let overrides =
            node.incoming_structure().filter(|edge| edge.kind == EdgeKind::Overrides).map(|edge| graph.node(edge.from));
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
