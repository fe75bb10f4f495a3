//! The rows of `symbols` and `edges`. They are those that an export to SQLite has.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use quorum_graph::{EdgeKind, Graph, Node, NodeId, Provenance};

use super::table::{Cell, Column, View};
use crate::export::Extract;
use crate::export::edges::Link;

const fn integer(name: &'static str, rows_of_a_value: Option<u32>) -> Column {
    Column { name, is_integer: true, rows_of_a_value }
}

const fn text(name: &'static str, rows_of_a_value: Option<u32>) -> Column {
    Column { name, is_integer: false, rows_of_a_value }
}

/// The nodes that may have this `id`, `path`, `name` or `qualified`.
fn nodes_with<'g>(graph: &'g Graph, column: &str, value: &Cell) -> Vec<Node<'g>> {
    match (column, value) {
        ("id", &Cell::Integer(id)) => {
            let id = u32::try_from(id).ok().filter(|&id| (id as usize) < graph.node_count());
            id.map(|id| graph.node(NodeId(id))).into_iter().collect()
        }
        ("path", Cell::Text(path)) => graph.file_at(path).into_iter().flat_map(|file| file.nodes()).collect(),
        ("name", Cell::Text(name)) => graph.named(name),
        // A name may have dots of its own.
        ("qualified", Cell::Text(qualified)) => {
            let starts = std::iter::once(0).chain(qualified.match_indices('.').map(|(at, _)| at + 1));
            let namesakes = starts.flat_map(|start| graph.named(&qualified[start..]));
            namesakes.filter(|node| node.qualified() == *qualified).collect()
        }
        _ => Vec::new(),
    }
}

fn cell_of<'g>(node: Node<'g>, column: &str) -> Cell<'g> {
    let number = |number: u32| Cell::Integer(number.into());
    match column {
        "id" => number(node.id.0),
        "path" => Cell::Text(node.path().into()),
        "kind" => Cell::Text(node.kind().as_str().into()),
        "line" => number(node.line()),
        "end_line" => number(node.end_line()),
        "language" => node.file().language().map_or(Cell::Null, |language| Cell::Text(language.as_str().into())),
        "is_test" => number(node.is_test().into()),
        "is_exported" => number(node.is_exported().into()),
        _ if node.is_file() => Cell::Null,
        "name" => Cell::Text(node.name().into()),
        "qualified" => Cell::Text(node.qualified().into()),
        "parent_id" => number(node.parent().unwrap_or(node.file().node()).id.0),
        _ => Cell::Null,
    }
}

pub(super) struct Symbols;

impl View for Symbols {
    type Row = NodeId;
    const NAME: &'static str = "symbols";
    const COLUMNS: &'static [Column] = &[
        integer("id", Some(1)),
        text("path", Some(40)),
        text("name", Some(5)),
        text("qualified", Some(3)),
        text("kind", None),
        integer("line", None),
        integer("end_line", None),
        integer("parent_id", Some(10)),
        text("language", None),
        integer("is_test", None),
        integer("is_exported", None),
    ];

    fn count(extract: &Extract) -> usize {
        extract.graph.node_count()
    }

    fn rows<'g>(extract: Extract<'g>) -> Box<dyn Iterator<Item = NodeId> + 'g> {
        Box::new(extract.graph.nodes().map(|node| node.id))
    }

    fn look_up(extract: &Extract, column: &str, value: &Cell) -> Vec<NodeId> {
        match column {
            "parent_id" => {
                nodes_with(extract.graph, "id", value).into_iter().flat_map(Node::children).map(|it| it.id).collect()
            }
            _ => nodes_with(extract.graph, column, value).into_iter().map(|node| node.id).collect(),
        }
    }

    fn cell<'g>(extract: &Extract<'g>, row: NodeId, column: &str) -> Cell<'g> {
        cell_of(extract.graph.node(row), column)
    }

    fn id(row: NodeId) -> i64 {
        row.0.into()
    }
}

pub(super) struct Edges;

#[derive(Clone, Copy)]
pub(super) struct EdgeRow {
    kind: &'static str,
    from: NodeId,
    to: NodeId,
    site: u32,
    provenance: Provenance,
    origin: Option<(NodeId, EdgeKind)>,
}

impl EdgeRow {
    fn of(Link { kind, from, to, site, provenance, origin }: Link) -> EdgeRow {
        EdgeRow { kind, from: from.id, to: to.id, site, provenance, origin }
    }
}

impl View for Edges {
    type Row = EdgeRow;
    const NAME: &'static str = "edges";
    const COLUMNS: &'static [Column] = &[
        text("kind", None),
        integer("from_id", Some(8)),
        text("from_path", Some(200)),
        text("from_name", Some(40)),
        text("from_qualified", Some(20)),
        integer("to_id", Some(8)),
        text("to_path", Some(200)),
        text("to_name", Some(40)),
        text("to_qualified", Some(20)),
        integer("site", None),
        text("provenance", None),
    ];

    fn count(extract: &Extract) -> usize {
        extract.graph.edge_count() + extract.graph.node_count()
    }

    fn rows<'g>(extract: Extract<'g>) -> Box<dyn Iterator<Item = EdgeRow> + 'g> {
        Box::new(extract.links().map(EdgeRow::of))
    }

    fn look_up(extract: &Extract, column: &str, value: &Cell) -> Vec<EdgeRow> {
        let (end, column) = column.split_once('_').unwrap_or_default();
        let nodes = nodes_with(extract.graph, column, value).into_iter();
        let links =
            nodes.flat_map(|node| if end == "from" { extract.links_from(node) } else { extract.links_to(node) });
        links.map(EdgeRow::of).collect()
    }

    fn cell<'g>(extract: &Extract<'g>, row: EdgeRow, column: &str) -> Cell<'g> {
        match column.split_once('_') {
            Some(("from", column)) => cell_of(extract.graph.node(row.from), column),
            Some((_, column)) => cell_of(extract.graph.node(row.to), column),
            None if column == "site" => Cell::Integer(row.site.into()),
            None => Cell::Text(if column == "kind" { row.kind } else { row.provenance.as_str() }.into()),
        }
    }

    fn id(row: EdgeRow) -> i64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((row.origin, row.to, row.site)).cast_signed()
    }
}
