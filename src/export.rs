//! The graph, for other programs.

use std::io::{self, Write};

use quorum_graph::{EdgeKind, Graph, Kind, Node, Provenance};
use serde::Serialize;

#[derive(Serialize)]
struct Line<'g> {
    kind: &'static str,
    from: End<'g>,
    to: End<'g>,
    site: u32,
    provenance: Provenance,
}

#[derive(Serialize)]
struct End<'g> {
    path: &'g str,
    name: Option<&'g str>,
    line: u32,
}

impl<'g> End<'g> {
    fn of(node: Node<'g>) -> End<'g> {
        End { path: node.path(), name: (!node.is_file()).then(|| node.name()), line: node.line() }
    }
}

/// One JSON object a line, in an order that depends only on the files.
pub(crate) fn edges(graph: &Graph, with_ambiguous: bool, out: &mut impl Write) -> io::Result<()> {
    let mut write = |line: Line| {
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n")
    };
    for node in graph.nodes() {
        if !node.is_file() {
            let from = End::of(node.parent().unwrap_or(node.file().node()));
            write(Line {
                kind: "contains",
                from,
                to: End::of(node),
                site: node.line(),
                provenance: Provenance::Extracted,
            })?;
        }
        for edge in node.outgoing().filter(|edge| with_ambiguous || edge.provenance != Provenance::Ambiguous) {
            // What a variable's initialiser does is done by the code around it.
            let is_own = node.kind() == Kind::Section || edge.kind == EdgeKind::Conforms;
            let from = End::of(if is_own { node } else { node.named_scope().unwrap_or(node.file().node()) });
            write(Line {
                kind: edge.kind.as_str(),
                from,
                to: End::of(graph.node(edge.to)),
                site: edge.site,
                provenance: edge.provenance,
            })?;
        }
    }
    Ok(())
}
