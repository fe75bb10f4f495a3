//! Files that a tool loads though no import names them: globs, workers, a runner's set-up files and its mocks.

use globset::GlobBuilder;
use quorum_syntax::WireKind;
use rustc_hash::FxHashMap;

use super::{Joined, Linker};
use crate::{EdgeKind, NodeId, places};

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let data = linker.data;
    let file_of = |node: NodeId| data.files[data.record(node).file.0 as usize].node;
    let files_in = |folder: &str| {
        let (first, folder) = (data.files.partition_point(|file| data.name(file.node) < folder), folder.to_owned());
        data.files[first..].iter().take_while(move |file| data.name(file.node).starts_with(&folder))
    };
    for wire in linker.wires(WireKind::GlobImport).filter(|wire| wire.text.starts_with('.')) {
        let Some(pattern) = places::join(places::split(data.path_of(wire.holder.at)).0, &wire.text) else { continue };
        let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() else { continue };
        let (matcher, fixed) = (glob.compile_matcher(), pattern.split(['*', '{', '[', '?']).next().unwrap_or_default());
        for file in files_in(fixed).filter(|file| matcher.is_match(data.name(file.node))) {
            out.join(EdgeKind::Imports, file_of(wire.holder.at), wire.line, file.node);
        }
    }
    for wire in linker.wires(WireKind::SetUp) {
        let folder = places::split(data.path_of(wire.holder.at)).0;
        let path = places::join(folder, &wire.text.replace("<rootDir>", ".")).unwrap_or_default();
        let Some(set_up) = files_in(&path).next().filter(|_| !path.is_empty()) else { continue };
        for test in
            files_in(folder).filter(|it| it.is_test && data.family_of(it.node) == data.family_of(wire.holder.at))
        {
            out.join(EdgeKind::Injects, test.node, 1, set_up.node);
        }
    }
    link_mocks_and_snapshots(linker, out);
}

/// `__snapshots__/a.test.js.snap` belongs to `a.test.js`, and `__mocks__/a.js` stands in for `a.js` in its tests.
fn link_mocks_and_snapshots(linker: &Linker, out: &mut Joined) {
    let data = linker.data;
    let mut mocks: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for file in &data.files {
        let (folder, name) = places::split(data.name(file.node));
        let (outer, own_folder @ ("__mocks__" | "__snapshots__")) = places::split(folder) else { continue };
        let path = places::join(outer, name.trim_end_matches(".snap")).unwrap_or_default();
        let Ok(at) = data.files.binary_search_by(|other| data.name(other.node).cmp(&path)) else { continue };
        match own_folder {
            "__mocks__" => _ = mocks.insert(data.files[at].node, file.node),
            _ => out.join(EdgeKind::Injects, data.files[at].node, 1, file.node),
        }
    }
    for edge in data.edges.iter().filter(|edge| !mocks.is_empty() && edge.kind == EdgeKind::Imports) {
        if let Some(&mock) = mocks.get(&edge.to) {
            out.join(EdgeKind::Injects, edge.from, edge.site, mock);
        }
    }
}
