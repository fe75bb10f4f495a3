//! Which tests reach some code. A test that is missed costs more than one that is run for nothing, so this also
//! follows what the rest of the graph leaves out: doubtful edges, unresolved calls, and methods that run unnamed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cancelled, hierarchy, impact};
use crate::{EdgeKind, Family, Graph, Kind, Language, Name, Node, NodeId, Provenance, places};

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
fn is_script_of_tests(node: Node) -> bool {
    let name = places::split(node.path()).1;
    node.file().language().and_then(Language::family) == Some(Family::Script)
        && ([".test.", ".spec.", "-spec."].iter().any(|sign| name.contains(sign))
            || places::split(node.path()).0.rsplit('/').take(2).any(|it| matches!(it, "test" | "tests" | "__tests__"))
                && node.file().node().incoming().len() == 0)
}

/// The test cases, and the files of unnamed ones, that may run any of the symbols. They are in the order of their files.
pub fn tests_reaching<'g>(changed: &[Node<'g>], cancelled: Cancelled) -> Vec<Node<'g>> {
    let Some(graph) = changed.first().map(|first| first.graph()) else { return Vec::new() };
    let mut by_name: FxHashMap<Name, Vec<NodeId>> = FxHashMap::default();
    graph
        .unresolved_calls()
        .for_each(|call| call.name.into_iter().for_each(|it| by_name.entry(it).or_default().push(call.from)));
    let mut pending: Vec<Node> = changed.iter().flat_map(|node| node.with_members()).collect();
    let mut seen: FxHashSet<NodeId> = pending.iter().map(|node| node.id).collect();
    let mut tests = Vec::new();
    while let Some(node) = pending.pop().filter(|_| !cancelled()) {
        if node.is_test() && is_script_of_tests(node) {
            tests.push(node.file().node());
        } else if is_test_case(node) || is_test_class(node) {
            tests.push(node);
        }
        let is_changed = changed.contains(&node);
        let namesakes =
            by_name.get(&Name::of(node.name())).filter(|_| node.kind() == Kind::Method).into_iter().flatten();
        let users = users(node, is_changed).into_iter().chain(namesakes.map(|&id| graph.node(id)));
        pending.extend(users.filter(|user| seen.insert(user.id)));
    }
    tests.sort_by_key(|test| test.id);
    tests.dedup();
    tests
}

fn users(node: Node<'_>, is_changed: bool) -> Vec<Node<'_>> {
    let graph = node.graph();
    // What is only imported is not run, but a file's own code is.
    if node.is_file() {
        let importers = node.incoming().filter(|_| is_changed).map(|edge| graph.node(edge.from));
        return importers.chain(node.file().definitions().filter(|&it| is_test_case(it))).collect();
    }
    let mut users: Vec<Node> = impact::users(node, false).into_iter().map(|(user, ..)| graph.node(user)).collect();
    users.extend(
        node.incoming().filter(|edge| edge.provenance == Provenance::Ambiguous).map(|edge| graph.node(edge.from)),
    );
    let holder = node.parent().map(Node::extended);
    let is_hook = || {
        let is_protocol = node.name().starts_with("__") && node.name().ends_with("__");
        let lineage =
            holder.into_iter().flat_map(|it| hierarchy::overridden(it).into_iter().map(|base| base.node).chain([it]));
        // Outside code calls what overrides its own methods.
        let is_called = node.incoming().len() > 0 || node.outgoing().any(|edge| edge.kind == EdgeKind::Overrides);
        is_protocol || (!is_called && lineage.chain(node.parent()).any(Node::has_outside_supertype))
    };
    match node.kind() {
        // Set-up and helpers of a class of tests run with its cases, and a class in a test is made for it.
        Kind::Class if node.is_test() => {
            users.extend(node.children().filter(|&it| is_test_case(it)));
            users.extend(node.parent());
        }
        Kind::Method | Kind::Property if node.is_test() && !is_test_case(node) => users.extend(holder),
        Kind::Method if is_test_case(node) => {
            let heirs = holder.map(hierarchy::subtypes).unwrap_or_default();
            users.extend(heirs.into_iter().map(|heir| heir.node));
        }
        Kind::Method if is_hook() => users.extend(holder),
        Kind::Property => users.extend(hierarchy::overridden(node).into_iter().map(|base| base.node)),
        _ => {}
    }
    users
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
