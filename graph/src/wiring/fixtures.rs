//! Edges from pytest's tests to the fixtures that they get.

use quorum_syntax::{Kind, Language, WireKind};
use rustc_hash::FxHashMap;

use super::WireRecord;
use crate::{Edge, EdgeKind, GraphData, NodeId, Provenance, places};

pub(super) fn edges(data: &GraphData) -> Vec<Edge> {
    let edge = |from, site, to| Edge {
        provenance: Provenance::Inferred,
        by_name: true,
        ..Edge::new(EdgeKind::References, from, site, to)
    };
    let mut by_name: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for WireRecord { wire, .. } in data.wires_of(&[WireKind::Fixture, WireKind::AutomaticFixture]) {
        by_name.entry(&wire.text).or_default().push(wire.holder.at);
    }
    let mut edges = Vec::new();
    for WireRecord { wire, .. } in data.wires_of(&[WireKind::Needs]) {
        let (user, namesakes) = (wire.holder.at, by_name.get(&*wire.text).map_or(&[][..], Vec::as_slice));
        let nearest =
            namesakes.iter().filter(|&&it| it != user).filter_map(|&it| Some((nearness(data, it, user)?, it))).max();
        // One that a plugin or an import brings is known by its name alone.
        let only = namesakes.first().copied().filter(|&only| namesakes.len() == 1 && only != user);
        edges.extend(nearest.map(|(_, it)| it).or(only).map(|fixture| edge(user, wire.line, fixture)));
    }
    for WireRecord { wire, .. } in data.wires_of(&[WireKind::AutomaticFixture]) {
        let (fixture, holder) = (wire.holder.at, data.nodes[wire.holder.at.0 as usize].parent);
        if data.nodes[holder.0 as usize].kind == Kind::Class {
            edges.push(edge(holder, wire.line, fixture));
            continue;
        }
        let files = data.files.iter().filter(|file| file.is_test && file.language == Some(Language::Python));
        edges.extend(
            files.filter(|file| nearness(data, fixture, file.node).is_some()).map(|file| edge(file.node, 1, fixture)),
        );
    }
    edges
}

/// Its class outranks its module, and that the nearest `conftest.py`. None if the user doesn't see the fixture.
fn nearness(data: &GraphData, fixture: NodeId, user: NodeId) -> Option<usize> {
    let ([own, other], path) = ([fixture, user].map(|id| &data.nodes[id.0 as usize]), data.path_of(fixture));
    if own.file == other.file {
        return Some(usize::MAX - usize::from(own.parent != other.parent));
    }
    let (folder, name) = places::split(path);
    (name == "conftest.py" && places::ancestors(data.path_of(user)).any(|around| around == folder))
        .then_some(folder.len())
}
