//! The edges of tiny repositories. Each is one string, in which `//- path` starts a file.
//!
//! They lie in each language's folder, and are run here, as they need the resolver.
//!
//! An edge is written `from kind to`, where an end is `path:name`, with `?` after what is inferred.

#[path = "../../../syntax/src/languages/c/tests/edges.rs"]
mod c;
#[path = "../../../syntax/src/languages/script/tests/components.rs"]
mod components;
#[path = "../../../syntax/src/languages/csharp/tests/edges.rs"]
mod csharp;
mod generated;
#[path = "../../../syntax/src/languages/go/tests/edges.rs"]
mod go;
#[path = "../../../syntax/src/languages/java/tests/edges.rs"]
mod java;
#[path = "../../../syntax/src/languages/kotlin/tests/edges.rs"]
mod kotlin;
#[path = "../../../syntax/src/languages/outlines/tests/edges.rs"]
mod outlines;
#[path = "../../../syntax/src/languages/php/tests/edges.rs"]
mod php;
#[path = "../../../syntax/src/languages/python/tests/edges.rs"]
mod python;
#[path = "../../../syntax/src/languages/ruby/tests/edges.rs"]
mod ruby;
#[path = "../../../syntax/src/languages/rust/tests/edges.rs"]
mod rust;
#[path = "../../../syntax/src/languages/script/tests/modules.rs"]
mod script_modules;
#[path = "../../../syntax/src/languages/script/tests/types.rs"]
mod script_types;

use expect_test::Expect;
use quorum_graph::{EdgeKind, Graph, Node, Provenance};

fn graph_of(fixture: &str) -> Graph {
    let mut files: Vec<(&str, &str)> =
        fixture.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
    files.sort();
    quorum_graph::graph_of(&files)
}

fn edges_of(kinds: &[EdgeKind], fixture: &str) -> String {
    let graph = graph_of(fixture);
    let end = |node: Node| match (node.is_file(), graph.files().len()) {
        (true, _) => node.path().to_owned(),
        (false, 1) => node.qualified(),
        (false, _) => format!("{}:{}", node.path(), node.qualified()),
    };
    let mut lines = Vec::new();
    for edge in graph.edges().filter(|edge| kinds.contains(&edge.kind)) {
        let doubt = match edge.provenance {
            Provenance::Extracted => "",
            Provenance::Inferred => " ?",
            Provenance::Ambiguous => " ??",
        };
        let line =
            format!("{} {} {}{doubt}\n", end(graph.node(edge.from)), edge.kind.as_str(), end(graph.node(edge.to)));
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    lines.concat()
}

/// Checks every edge of these kinds, so that a wrong one fails as a missing one does.
fn check_kinds(kinds: &[EdgeKind], fixture: &str, expected: Expect) {
    expected.assert_eq(&edges_of(kinds, fixture));
}

fn check_calls(fixture: &str, expected: Expect) {
    check_kinds(&[EdgeKind::Calls, EdgeKind::Inherits], fixture, expected);
}

fn check_imports(fixture: &str, expected: Expect) {
    check_kinds(&[EdgeKind::Calls, EdgeKind::Imports], fixture, expected);
}
