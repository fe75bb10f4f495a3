//! Edges from pytest's tests to the fixtures that they get.

use quorum_syntax::{Kind, WireKind};
use rustc_hash::FxHashMap;

use super::{Joined, Linker};
use crate::{EdgeKind, GraphData, NodeId, places};

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let data = linker.data;
    let mut by_name: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for wire in linker.wires(WireKind::Fixture).chain(linker.wires(WireKind::AutomaticFixture)) {
        by_name.entry(&wire.text).or_default().push(wire.holder.at);
    }
    for wire in linker.wires(WireKind::Needs) {
        let (user, namesakes) = (wire.holder.at, by_name.get(&*wire.text).map_or(&[][..], Vec::as_slice));
        let nearest =
            namesakes.iter().filter(|&&it| it != user).filter_map(|&it| Some((nearness(data, it, user)?, it))).max();
        // One that a plugin or an import brings is known by its name alone.
        let only = namesakes.first().copied().filter(|&only| namesakes.len() == 1 && only != user);
        if let Some(fixture) = nearest.map(|(_, it)| it).or(only) {
            out.join(EdgeKind::References, user, wire.line, fixture);
        }
    }
    for wire in linker.wires(WireKind::AutomaticFixture) {
        let (fixture, holder) = (wire.holder.at, data.record(wire.holder.at).parent);
        if linker.kind(holder) == Kind::Class {
            out.join(EdgeKind::References, holder, wire.line, fixture);
            continue;
        }
        let files = data.files.iter().filter(|file| file.is_test && file.language == data.language_of(fixture));
        for file in files.filter(|file| nearness(data, fixture, file.node).is_some()) {
            out.join(EdgeKind::References, file.node, 1, fixture);
        }
    }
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
