//! The edges as every export has them, and as JSON Lines.

use std::io::{self, Write};

use quorum_graph::{Edge, EdgeKind, Kind, Node, NodeId, Provenance};
use serde::{Serialize, Serializer};

use super::Extract;

#[derive(Serialize)]
pub(crate) struct Link<'g> {
    pub(crate) kind: &'static str,
    #[serde(serialize_with = "end")]
    pub(crate) from: Node<'g>,
    #[serde(serialize_with = "end")]
    pub(crate) to: Node<'g>,
    pub(crate) site: u32,
    pub(crate) provenance: Provenance,
    /// The source and the kind of the graph's own edge, unless it is one of containment.
    #[serde(skip)]
    pub(crate) origin: Option<(NodeId, EdgeKind)>,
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

impl<'g> Link<'g> {
    fn containing(node: Node<'g>) -> Option<Link<'g>> {
        let from = node.parent().unwrap_or(node.file().node());
        let provenance = Provenance::Extracted;
        (!node.is_file()).then(|| Link {
            kind: "contains",
            from,
            to: node,
            site: node.line(),
            provenance,
            origin: None,
        })
    }

    /// `node` is the edge's source.
    fn of(node: Node<'g>, edge: Edge) -> Link<'g> {
        // What a variable's initialiser does is done by the code around it.
        let is_own = matches!(node.kind(), Kind::Section | Kind::Route) || edge.kind == EdgeKind::Conforms;
        let from = if is_own { node } else { node.named_scope().unwrap_or(node.file().node()) };
        let to = node.graph().node(edge.to);
        let origin = Some((edge.from, edge.kind));
        Link { kind: edge.kind.as_str(), from, to, site: edge.site, provenance: edge.provenance, origin }
    }
}

impl<'g> Extract<'g> {
    fn is_sure_enough(&self, link: &Link) -> bool {
        self.with_ambiguous || link.provenance != Provenance::Ambiguous
    }

    /// In an order that depends only on the files.
    pub(crate) fn links(self) -> impl Iterator<Item = Link<'g>> {
        let is_held: Vec<bool> = self.graph.files().map(|file| self.holds(file)).collect();
        let links_of =
            |node| Link::containing(node).into_iter().chain(node.outgoing().map(move |it| Link::of(node, it)));
        self.graph.nodes().flat_map(links_of).filter(move |link| {
            self.is_sure_enough(link) && [link.from, link.to].iter().all(|end| is_held[end.file().id.0 as usize])
        })
    }

    /// Those that start at a node, whatever the scope.
    pub(crate) fn links_from(&self, start: Node<'g>) -> Vec<Link<'g>> {
        let mut links: Vec<Link> = start.children().filter_map(Link::containing).collect();
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            links.extend(node.outgoing().map(|edge| Link::of(node, edge)));
            pending.extend(node.children().filter(|&inner| inner.named_scope() != Some(inner)));
        }
        links.retain(|link| link.from == start && self.is_sure_enough(link));
        links.sort_by_key(|link| link.origin.map_or(link.to.id, |(source, _)| source));
        links
    }

    /// Those that end at a node, whatever the scope.
    pub(crate) fn links_to(&self, end: Node<'g>) -> Vec<Link<'g>> {
        let uses = end.incoming().map(|edge| Link::of(self.graph.node(edge.from), edge));
        Link::containing(end).into_iter().chain(uses).filter(|link| self.is_sure_enough(link)).collect()
    }
}

pub(crate) fn write(extract: &Extract, out: &mut dyn Write) -> io::Result<()> {
    extract.links().try_for_each(|link| {
        serde_json::to_writer(&mut *out, &link)?;
        out.write_all(b"\n")
    })
}
