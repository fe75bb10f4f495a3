//! Edges from pytest's tests to the fixtures that they get.

use quorum_syntax::{Kind, WireKind};
use rustc_hash::FxHashMap;

use super::{Joined, Linker};
use crate::{EdgeKind, Graph, NodeId, places};

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let graph = linker.graph;
    let mut by_name: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for wire in linker.wires(WireKind::Fixture).chain(linker.wires(WireKind::AutomaticFixture)) {
        by_name.entry(&wire.text).or_default().push(wire.holder.at);
    }
    for wire in linker.wires(WireKind::Needs) {
        let user = wire.holder.at;
        let namesakes = by_name.get(&*wire.text).map_or(&[][..], Vec::as_slice);
        let nearest =
            namesakes.iter().filter(|&&it| it != user).filter_map(|&it| Some((nearness(graph, it, user)?, it))).max();
        // One that a plugin or an import brings is known by its name alone.
        let only = namesakes.first().copied().filter(|&only| namesakes.len() == 1 && only != user);
        if let Some(fixture) = nearest.map(|(_, it)| it).or(only) {
            out.join(EdgeKind::References, user, wire.line, fixture);
        }
    }
    for wire in linker.wires(WireKind::AutomaticFixture) {
        let fixture = wire.holder.at;
        let holder = graph.holder_of(wire.holder.at);
        if linker.kind(holder) == Kind::Class {
            out.join(EdgeKind::References, holder, wire.line, fixture);
            continue;
        }
        let files = graph.files().filter(|file| file.is_test() && file.language() == graph.language_of(fixture));
        for file in files.filter(|file| nearness(graph, fixture, file.node().id).is_some()) {
            out.join(EdgeKind::References, file.node().id, 1, fixture);
        }
    }
}

/// Its class outranks its module, and that the nearest `conftest.py`. None if the user doesn't see the fixture.
fn nearness(graph: &Graph, fixture: NodeId, user: NodeId) -> Option<usize> {
    let [own, other] = [fixture, user].map(|id| graph.node(id));
    let path = graph.path_of(fixture);
    if own.file().id == other.file().id {
        return Some(usize::MAX - usize::from(own.holder() != other.holder()));
    }
    let (folder, name) = places::split(path);
    (name == "conftest.py" && places::ancestors(graph.path_of(user)).any(|around| around == folder))
        .then_some(folder.len())
}
