//! Whole paths, from routes and the routers that they are mounted under.

use quorum_syntax::{Family, Kind, Language, WireKind};
use rustc_hash::FxHashMap;

use super::{Constants, Entry, Holder, WireRecord};
use crate::{Edge, EdgeKind, GraphData, NodeId, Provenance, places};

const MAX_NESTING: usize = 12;
/// The steps that the prefixes of one router may take to find, as routers may be mounted in each other many times.
const FUEL: u32 = 500;

struct Routers<'d> {
    data: &'d GraphData,
    constants: &'d Constants<'d>,
    prefixes: FxHashMap<Holder, &'d WireRecord>,
    mounts: FxHashMap<Holder, Vec<&'d WireRecord>>,
}

fn joined(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        prefix.to_owned()
    } else {
        format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
    }
}

pub(super) fn entries(data: &GraphData, constants: &Constants) -> Vec<Entry> {
    let prefixes = data.wires_of(&[WireKind::Prefix]).map(|it| (it.wire.holder, it)).collect();
    let mut routers = Routers { data, constants, prefixes, mounts: FxHashMap::default() };
    let is_auxiliary = |file: crate::FileId| data.files[file.0 as usize].is_auxiliary;
    for mount in data.wires_of(&[WireKind::Mount, WireKind::Remount]) {
        // Where a test mounts a router says nothing of where the application does.
        if !is_auxiliary(mount.file) || is_auxiliary(data.nodes[mount.wire.target.at.0 as usize].file) {
            routers.mounts.entry(mount.wire.target).or_default().push(mount);
        }
    }
    let (mut entries, mut known) = (Vec::new(), FxHashMap::default());
    for record in data.wires_of(&[WireKind::Route, WireKind::Command]) {
        let (wire, text) = (&record.wire, constants.text(record));
        let entry =
            |method: &str, path| Entry { path, method: method.to_owned(), node: wire.target.at, line: wire.line };
        if wire.kind == WireKind::Command {
            entries.push(entry(Entry::COMMAND, text));
            continue;
        }
        let prefixes =
            known.entry(wire.holder).or_insert_with(|| routers.prefixes(wire.holder, &mut Vec::new(), &mut { FUEL }));
        let whole =
            |prefix: &String| Some(joined(prefix, &text)).filter(|path| !path.is_empty()).unwrap_or("/".to_owned());
        entries.extend(prefixes.iter().map(|prefix| entry(&wire.method, whole(prefix))));
    }
    entries
}

impl Routers<'_> {
    /// Each path that a router is served under. `below` are the routers on the way to it.
    fn prefixes(&self, router: Holder, below: &mut Vec<Holder>, fuel: &mut u32) -> Vec<String> {
        if below.contains(&router) || below.len() == MAX_NESTING || *fuel == 0 {
            return Vec::new();
        }
        *fuel -= 1;
        below.push(router);
        let own = self.prefixes.get(&router).map_or(String::new(), |prefix| self.constants.text(prefix));
        let mut all = Vec::new();
        for mount in self.mounts.get(&router).into_iter().flatten() {
            let own = if mount.wire.kind == WireKind::Remount { "" } else { &own };
            let above = self.prefixes(mount.wire.holder, below, fuel);
            all.extend(above.iter().map(|above| joined(&joined(above, &self.constants.text(mount)), own)));
        }
        if all.is_empty() {
            let above = self.around(router).map(|around| self.prefixes(around, below, fuel)).unwrap_or_default();
            all.extend(above.iter().map(|above| joined(above, &own)));
        }
        if all.is_empty() {
            all.push(joined(&self.global_prefix(below[0]), &own));
        }
        below.pop();
        all
    }

    /// A router that nothing mounts by name is mounted with the function that builds it, or with its module.
    fn around(&self, router: Holder) -> Option<Holder> {
        let node = &self.data.nodes[router.at.0 as usize];
        let at = if router.local.is_some() { router.at } else { node.parent };
        (router.local.is_some() || node.kind != Kind::File).then_some(Holder { at, local: None })
    }

    /// That of the nearest application, for a controller of NestJS.
    fn global_prefix(&self, router: Holder) -> String {
        let (node, path) = (&self.data.nodes[router.at.0 as usize], self.data.path_of(router.at));
        let family = self.data.files[node.file.0 as usize].language.and_then(Language::family);
        let is_controller = node.kind == Kind::Class && family == Some(Family::Script);
        let folder = |prefix: &WireRecord| places::split(self.data.path_of(prefix.wire.holder.at)).0;
        let all = is_controller.then(|| self.data.wires_of(&[WireKind::GlobalPrefix])).into_iter().flatten();
        let nearest = all.filter(|it| path.starts_with(folder(it))).max_by_key(|it| folder(it).len());
        nearest.map_or(String::new(), |prefix| joined("", &self.constants.text(prefix)))
    }
}

/// A framework runs the methods of a class that is given as a view.
pub(super) fn view_methods(data: &GraphData) -> Vec<Edge> {
    let has_routes = data.wires_of(&[WireKind::Route]).next().is_some();
    let to_class = |edge: &&Edge| edge.kind == EdgeKind::Handles && data.nodes[edge.to.0 as usize].kind == Kind::Class;
    let methods = |&edge: &Edge| {
        let class = &data.nodes[edge.to.0 as usize];
        let later = data.nodes.iter().zip((0..).map(NodeId)).skip(edge.to.0 as usize + 1);
        let inside = later.take_while(|(node, _)| node.file == class.file && node.line <= class.end_line);
        let own = inside.filter(move |(node, _)| node.parent == edge.to && node.kind == Kind::Method && !node.private);
        own.map(move |(_, to)| Edge { to, provenance: Provenance::Inferred, by_name: true, ..edge })
    };
    data.edges.iter().take_while(|_| has_routes).filter(to_class).flat_map(methods).collect()
}
