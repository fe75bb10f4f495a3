//! `cites` edges. Like guesses, they rest on names alone, and are redone over the whole graph after every update.

use quorum_syntax::{Kind, Name, Record};
use rustc_hash::FxHashMap;

use crate::{Edge, EdgeKind, GraphBuilder, NodeId, Provenance, places};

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

pub(crate) fn add_citations(builder: &mut GraphBuilder) {
    let data = &builder.data;
    let mut named: FxHashMap<Name, Vec<NodeId>> =
        data.citations.iter().map(|citation| (citation.name, Vec::new())).collect();
    if named.is_empty() {
        return;
    }
    for (node, id) in data.nodes.iter().zip((0..).map(NodeId)) {
        let (file, holder) = (&data.files[node.file.0 as usize], data.nodes[node.parent.0 as usize].kind);
        let name = match file.language.map(|language| language.family()) {
            Some(None) => record_of(node.kind, data.name(id)).map(Record::name),
            Some(Some(_)) => {
                (!matches!(node.kind, Kind::File | Kind::Extension) && !holder.is_function() && !file.is_auxiliary)
                    .then(|| Name::of(data.name(id)))
            }
            None => None,
        };
        if let Some(namesakes) = name.and_then(|name| named.get_mut(&name)) {
            // A record's title stands in for its file.
            namesakes.pop_if(|last| node.kind == Kind::Section && *last == file.node);
            namesakes.push(id);
        }
    }
    let edge = |citation: &crate::edge::Citation| {
        let namesakes = named.get(&citation.name).filter(|namesakes| namesakes.len() <= 200)?;
        let node = |id: NodeId| &data.nodes[id.0 as usize];
        let only = |test: &dyn Fn(NodeId) -> bool| {
            let mut fitting = namesakes.iter().copied().filter(|&id| test(id));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let in_qualifier = only(&|id| citation.qualifier == Some(Name::of(data.name(node(id).parent))));
        // A plain word such as `get` in backticks is rarely the one member of that name.
        let is_telling =
            |id| node(node(id).parent).kind == Kind::File || crate::words::parts(data.name(id)).nth(1).is_some();
        let to = in_qualifier.or_else(|| only(&|id| node(id).kind != Kind::Field).filter(|&id| is_telling(id)))?;
        let is_record = matches!(node(to).kind, Kind::File | Kind::Section);
        let provenance = if is_record { Provenance::Extracted } else { Provenance::Inferred };
        let in_prose = data.files[node(citation.from).file.0 as usize]
            .language
            .is_some_and(|language| language.family().is_none());
        (node(to).file != node(citation.from).file && (is_record || in_prose)).then(|| Edge {
            provenance,
            by_name: true,
            ..Edge::new(EdgeKind::Cites, citation.from, citation.site, to)
        })
    };
    let edges: Vec<Edge> = data.citations.iter().filter_map(edge).collect();
    edges.into_iter().for_each(|edge| builder.add_edge(edge));
}
