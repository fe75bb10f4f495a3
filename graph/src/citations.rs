//! `cites` edges. Like guesses, they rest on names alone.

use quorum_syntax::{Kind, Name, Record};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::{Edge, EdgeKind, File, Graph, Node, Provenance, places};

/// A name that more definitions than this have is cited by nothing.
const MAX_NAMESAKES: usize = 200;

/// A name in prose or in a comment.
#[derive(Archive, Serialize, Deserialize, Clone, Copy)]
pub(crate) struct Citation {
    /// The place, among its file's nodes, of the one that it is in.
    pub(crate) from: u32,
    pub(crate) site: u32,
    pub(crate) name: Name,
    pub(crate) qualifier: Option<Name>,
}

/// The record that a document or a section is: by `docs/adr/0009-x.md`, `ADR-009-x.md`, or a title "ADR-009: …".
pub(crate) fn record_of(kind: Kind, name: &str) -> Option<Record> {
    match kind {
        Kind::Section => Record::at_start_of(name).map(|(record, _)| record),
        Kind::File => {
            let (folder, file) = places::split(name);
            let holds_records = |folder: &str| {
                matches!(
                    &*folder.to_lowercase(),
                    "adr" | "adrs" | "decisions" | "decision-records" | "architecture-decisions"
                )
            };
            let is_dated = file.split('-').take(2).map(str::len).eq([4, 2]) && file.starts_with("20");
            let numbered = || {
                file.split(['-', '_', '.'])
                    .next()?
                    .parse()
                    .ok()
                    .filter(|_| !is_dated && folder.split('/').any(holds_records))
            };
            Record::at_start_of(file).map(|(record, _)| record).or_else(|| numbered().map(Record))
        }
        _ => None,
    }
}

pub(crate) struct Citer<'g> {
    graph: &'g Graph,
    namesakes: FxHashMap<Name, Vec<Node<'g>>>,
}

impl<'g> Citer<'g> {
    pub(crate) fn new(graph: &'g Graph) -> Citer<'g> {
        Citer { graph, namesakes: FxHashMap::default() }
    }

    pub(crate) fn citations(&mut self, file: File<'g>) -> Vec<Edge> {
        let in_prose = file.language().is_some_and(|language| language.family().is_none());
        let edge = |(from, citation): (Node, Citation)| {
            let namesakes = self.namesakes.entry(citation.name).or_insert_with(|| citable(self.graph, citation.name));
            let only = |test: &dyn Fn(Node) -> bool| {
                let mut fitting = namesakes.iter().copied().filter(|&node| test(node));
                fitting.next().filter(|_| fitting.next().is_none())
            };
            let in_qualifier = only(&|node| citation.qualifier.is_some_and(|it| it == Name::of(node.holder().name())));
            // A plain word such as `get` in backticks is rarely the one member of that name.
            let is_telling = |node: &Node| node.parent().is_none() || crate::words::parts(node.name()).nth(1).is_some();
            let to = in_qualifier.or_else(|| only(&|node| node.kind() != Kind::Field).filter(is_telling))?;
            let is_record = matches!(to.kind(), Kind::File | Kind::Section);
            let provenance = if is_record { Provenance::Extracted } else { Provenance::Inferred };
            (to.file().id != file.id && (is_record || in_prose)).then(|| Edge {
                provenance,
                by_name: true,
                ..Edge::new(EdgeKind::Cites, from.id, citation.site, to.id)
            })
        };
        file.citations().filter_map(edge).collect()
    }
}

/// The records and the product's definitions that have a name.
fn citable(graph: &Graph, name: Name) -> Vec<Node<'_>> {
    let mut namesakes: Vec<Node> = Vec::new();
    for node in graph.found_by(name) {
        let own_name = match node.file().language().map(|language| language.family()) {
            Some(None) => record_of(node.kind(), node.name()).map(Record::name),
            Some(Some(_)) => {
                let is_citable = !matches!(node.kind(), Kind::File | Kind::Extension)
                    && !node.holder().kind().is_function()
                    && !node.file().is_auxiliary();
                is_citable.then(|| Name::of(node.name()))
            }
            None => None,
        };
        if own_name == Some(name) {
            // A record's title stands in for its file.
            namesakes.pop_if(|last| node.kind() == Kind::Section && *last == node.file().node());
            namesakes.push(node);
        }
    }
    if namesakes.len() > MAX_NAMESAKES { Vec::new() } else { namesakes }
}
