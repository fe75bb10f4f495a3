//! Files that a tool loads though no import names them: globs, workers, a runner's set-up files and its mocks.

use globset::GlobBuilder;
use quorum_syntax::WireKind;

use super::{Joined, Linker};
use crate::{EdgeKind, NodeId, places};

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let graph = linker.graph;
    let file_of = |node: NodeId| graph.node(node).file().node().id;
    for wire in linker.wires(WireKind::GlobImport).filter(|wire| wire.text.starts_with('.')) {
        let Some(pattern) = places::join(places::split(graph.path_of(wire.holder.at)).0, &wire.text) else { continue };
        let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() else { continue };
        let matcher = glob.compile_matcher();
        let fixed = pattern.split(['*', '{', '[', '?']).next().unwrap_or_default();
        for file in graph.files_starting_with(fixed).filter(|file| matcher.is_match(file.path())) {
            out.join(EdgeKind::Imports, file_of(wire.holder.at), wire.line, file.node().id);
        }
    }
    for wire in linker.wires(WireKind::SetUp) {
        let folder = places::split(graph.path_of(wire.holder.at)).0;
        let path = places::join(folder, &wire.text.replace("<rootDir>", ".")).unwrap_or_default();
        let Some(set_up) = graph.files_starting_with(&path).next().filter(|_| !path.is_empty()) else { continue };
        for test in graph
            .files_starting_with(folder)
            .filter(|it| it.is_test() && it.node().family() == graph.family_of(wire.holder.at))
        {
            out.join(EdgeKind::Injects, test.node().id, 1, set_up.node().id);
        }
    }
    link_mocks_and_snapshots(linker, out);
}

pub(super) fn is_stand_in(path: &str) -> bool {
    matches!(places::split(places::split(path).0).1, "__mocks__" | "__snapshots__")
}

/// `__snapshots__/a.test.js.snap` belongs to `a.test.js`, and `__mocks__/a.js` stands in for `a.js` in its tests.
fn link_mocks_and_snapshots(linker: &Linker, out: &mut Joined) {
    let graph = linker.graph;
    for file in linker.files.iter().filter(|file| is_stand_in(file.path())) {
        let (folder, name) = places::split(file.path());
        let (outer, own_folder) = places::split(folder);
        let path = places::join(outer, name.trim_end_matches(".snap")).unwrap_or_default();
        let Some(original) = graph.file_at(&path).map(|original| original.node()) else { continue };
        if own_folder == "__snapshots__" {
            out.join(EdgeKind::Injects, original.id, 1, file.node().id);
            continue;
        }
        linker.look_at_all_uses();
        for import in original.incoming().filter(|edge| edge.kind == EdgeKind::Imports) {
            out.join(EdgeKind::Injects, import.from, import.site, file.node().id);
        }
    }
}
