//! The edges as every export has them, and as JSON Lines.

use std::io::{self, Write};

use quorum_graph::{Edge, EdgeKind, Kind, Node, Provenance};
use serde::{Serialize, Serializer};

use super::Extract;

#[derive(Serialize)]
pub(super) struct Link<'g> {
    pub(super) kind: &'static str,
    #[serde(serialize_with = "end")]
    pub(super) from: Node<'g>,
    #[serde(serialize_with = "end")]
    pub(super) to: Node<'g>,
    pub(super) site: u32,
    pub(super) provenance: Provenance,
}

fn end<S: Serializer>(node: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct End<'g> {
        path: &'g str,
        name: Option<&'g str>,
        line: u32,
    }
    End { path: node.path(), name: (!node.is_file()).then(|| node.name()), line: node.line() }.serialize(serializer)
}

impl<'g> Extract<'g> {
    /// In an order that depends only on the files.
    pub(super) fn links(&self) -> impl Iterator<Item = Link<'g>> {
        let is_held: Vec<bool> = self.graph.files().map(|file| self.holds(file)).collect();
        let links_of = move |node: Node<'g>| {
            let (file, provenance) = (node.file().node(), Provenance::Extracted);
            let from = node.parent().unwrap_or(file);
            let contains =
                (!node.is_file()).then(|| Link { kind: "contains", from, to: node, site: node.line(), provenance });
            let link = move |edge: Edge| {
                // What a variable's initialiser does is done by the code around it.
                let is_own = matches!(node.kind(), Kind::Section | Kind::Route) || edge.kind == EdgeKind::Conforms;
                let from = if is_own { node } else { node.named_scope().unwrap_or(file) };
                let to = self.graph.node(edge.to);
                Link { kind: edge.kind.as_str(), from, to, site: edge.site, provenance: edge.provenance }
            };
            contains.into_iter().chain(node.outgoing().map(link))
        };
        self.graph.nodes().flat_map(links_of).filter(move |link| {
            (self.with_ambiguous || link.provenance != Provenance::Ambiguous)
                && [link.from, link.to].iter().all(|end| is_held[end.file().id.0 as usize])
        })
    }
}

pub(crate) fn write(extract: &Extract, out: &mut dyn Write) -> io::Result<()> {
    extract.links().try_for_each(|link| {
        serde_json::to_writer(&mut *out, &link)?;
        out.write_all(b"\n")
    })
}
