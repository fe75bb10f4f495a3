//! `requests` edges: from a client's call to the route that its method and path match.

use quorum_syntax::WireKind;
use rustc_hash::FxHashMap;

use super::pattern::Address;
use super::{Constants, Entry};
use crate::{Edge, EdgeKind, GraphData, Provenance, places};

/// More routes than this that fit equally well leave a request unplaced.
const MAX_TIES: usize = 3;

pub(super) fn edges(data: &GraphData, entries: &[Entry], constants: &Constants) -> Vec<Edge> {
    let mut by_part: FxHashMap<&str, Vec<&Entry>> = FxHashMap::default();
    for entry in entries {
        let parts = entry.path.split('/').filter(|part| !part.is_empty() || entry.path == "/");
        parts.for_each(|part| by_part.entry(part).or_default().push(entry));
    }
    let mut edges = Vec::new();
    for record in data.wires_of(&[WireKind::Request]).take_while(|_| !entries.is_empty()) {
        let (wire, url) = (&record.wire, constants.text(record));
        let (address, from) = (Address::of(&url), data.path_of(wire.holder.at));
        let parts = address.parts.iter().map(|part| part.split('{').next().unwrap_or(part)).filter(|it| !it.is_empty());
        let sharing = parts
            .chain((address.parts.is_empty() && url.ends_with('/')).then_some(""))
            .filter_map(|part| by_part.get(part));
        let rank = |entry: &Entry| {
            let (node, path) = (&data.nodes[entry.node.0 as usize], data.path_of(entry.node));
            let (file, holder) = (&data.files[node.file.0 as usize], data.nodes[node.parent.0 as usize].parent);
            // A test's own routes are for that test alone.
            let is_own = [node.parent, holder].contains(&wire.holder.at);
            let is_visible = !file.is_auxiliary || data.files[record.file.0 as usize].is_auxiliary;
            Some((address.fit(&wire.method, entry).filter(|_| is_visible)?, is_own, places::closeness(path, from)))
        };
        let mut fitting: Vec<_> = sharing.flatten().filter_map(|entry| Some((rank(entry)?, entry.node))).collect();
        let best = fitting.iter().map(|(rank, _)| *rank).max();
        fitting.retain(|(rank, to)| Some(*rank) == best && *to != wire.holder.at);
        fitting.sort_unstable();
        fitting.dedup();
        edges.extend(fitting.iter().filter(|_| fitting.len() <= MAX_TIES).map(|&(_, to)| Edge {
            provenance: Provenance::Inferred,
            by_name: true,
            ..Edge::new(EdgeKind::Requests, wire.holder.at, wire.line, to)
        }));
    }
    edges
}
