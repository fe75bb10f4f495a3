//! Whole paths, from routes and the routers that they are mounted under.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Kind, VERBS, Wire, WireKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{Address, without_regex};
use super::requests::Request;
use super::{Entry, Holder, Joined, Linker, WireRecord};
use crate::{EdgeKind, NodeId, places};

const MAX_NESTING: usize = 12;
/// The steps that the prefixes of one router may take to find, as routers may be mounted in each other many times.
const FUEL: u32 = 500;

#[derive(Default)]
pub(super) struct Served {
    pub(super) entries: Vec<Entry>,
    /// The mappings of clients, such as Feign's.
    pub(super) requests: Vec<Request>,
}

/// A route, before its prefixes are known.
struct Route {
    router: Holder,
    entry: Entry,
}

struct Routers<'l, 'd> {
    linker: &'l Linker<'d>,
    prefixes: FxHashMap<Holder, &'d Wire<Holder>>,
    mounts: FxHashMap<Holder, Vec<&'d WireRecord>>,
    /// By a class or a method.
    versions: FxHashMap<NodeId, String>,
}

fn joined(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        prefix.to_owned()
    } else {
        format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
    }
}

pub(super) fn read(linker: &Linker, out: &mut Joined) -> Served {
    let routers = Routers::new(linker);
    let clients: FxHashSet<NodeId> = linker.wires(WireKind::Client).map(|wire| wire.holder.at).collect();
    let mut served = Served::default();
    let mut known = FxHashMap::default();
    for Route { router, entry } in routers.declared().into_iter().chain(routers.inherited()) {
        let prefixes = known.entry(router).or_insert_with(|| routers.prefixes(router, &mut Vec::new(), &mut { FUEL }));
        for prefix in prefixes.iter() {
            let path = routers.in_application(router, entry.node, joined(prefix, &entry.path));
            let graph = linker.graph;
            let node = entry.node;
            let names = [
                graph.name_of(if linker.kind(router.at).is_type() { router.at } else { graph.holder_of(node) }),
                graph.name_of(node),
            ];
            let path = graph
                .family_of(node)
                .map_or(path.clone(), |it| it.conventions().whole_route(path, graph.path_of(node), names));
            let entry = Entry { path: if path.is_empty() { "/".to_owned() } else { path }, ..entry.clone() };
            match clients.contains(&router.at) {
                true => served.requests.push(Request::of_client(entry)),
                false => served.entries.push(entry),
            }
        }
        routers.add_dependencies(router, &entry, out);
    }
    for wire in linker.wires(WireKind::Command) {
        let is_class = linker.kind(wire.target.at) == Kind::Class
            && linker.graph.by_semantics(wire.target.at, |it| it.modules == ModuleSystem::Namespaces);
        let node = if is_class { super::messages::worker_method(linker, wire.target.at) } else { wire.target.at };
        served.entries.push(entry(Entry::COMMAND, linker.text(wire), node, wire.line));
    }
    served
}

pub(super) fn entry(method: &str, path: String, node: NodeId, line: u32) -> Entry {
    Entry { path, method: method.to_owned(), node, line, registration: None }
}

impl<'l, 'd> Routers<'l, 'd> {
    fn new(linker: &'l Linker<'d>) -> Routers<'l, 'd> {
        let prefixes = linker.wires(WireKind::Prefix).map(|wire| (wire.holder, wire)).collect();
        let versions = linker.wires(WireKind::Version).map(|wire| (wire.holder.at, linker.text(wire))).collect();
        let mut routers = Routers { linker, prefixes, mounts: FxHashMap::default(), versions };
        for mount in linker.records(WireKind::Mount).chain(linker.records(WireKind::Remount)) {
            // Where a test mounts a router says nothing of where the application does.
            let is_in_test = linker.graph.file(mount.file).is_auxiliary();
            if !is_in_test || linker.graph.is_auxiliary(mount.wire.target.at) {
                routers.mounts.entry(mount.wire.target).or_default().push(mount);
            }
        }
        for mount in linker.records(WireKind::MountFile) {
            let (graph, from) = (linker.graph, linker.graph.path_of(mount.wire.holder.at));
            let is_named = |&file: &NodeId| format!("/{}", graph.path_of(file)).ends_with(&mount.wire.label);
            let named = graph.files().map(|file| file.node().id).filter(is_named);
            if let Some(file) = named.max_by_key(|&file| places::closeness(graph.path_of(file), from)) {
                routers.mounts.entry(Holder::of(file)).or_default().push(mount);
            }
        }
        routers
    }

    /// A base address that settings may give is empty by default.
    fn path(&self, wire: &Wire<Holder>) -> String {
        let text = without_regex(&self.linker.text(wire));
        let after_base =
            text.split_once("}/").filter(|_| wire.text.starts_with(quorum_syntax::HOLE) && text.starts_with('{'));
        after_base.map_or(text.clone(), |(_, rest)| format!("/{rest}"))
    }

    /// A controller also serves what its supertypes declare, with its own methods.
    fn declared(&self) -> Vec<Route> {
        let linker = self.linker;
        let controllers: FxHashSet<NodeId> = linker.wires(WireKind::Controller).map(|wire| wire.holder.at).collect();
        let mut routes = Vec::new();
        let is_handled = |route: NodeId| linker.graph.node(route).outgoing().any(|it| it.kind == EdgeKind::Handles);
        for wire in linker.wires(WireKind::Route).filter(|it| !it.is_tentative || is_handled(it.target.at)) {
            let text = self.path(wire);
            let is_unknown =
                wire.values.len() == 1 && text.starts_with('{') && text.ends_with('}') && !text.contains('/');
            if is_unknown && linker.kind(wire.target.at) == Kind::Route {
                continue;
            }
            let with_method = text.split_once(' ').filter(|(method, _)| VERBS.contains(method));
            let (method, path) = with_method.map_or((&*wire.label, &*text), |(method, path)| (method, path.trim()));
            let own = entry(method, path.trim_end_matches("{$}").to_owned(), wire.target.at, wire.line);
            let is_of_class = wire.holder.local.is_none() && linker.kind(wire.holder.at).is_type();
            let mut heirs = if is_of_class { linker.lineage.downwards(wire.holder.at) } else { Vec::new() };
            heirs.retain(|class| controllers.contains(class));
            if heirs.is_empty() {
                routes.push(Route { router: wire.holder, entry: own.clone() });
            }
            for class in heirs {
                let node =
                    linker.lineage.member(class, linker.graph.name_of(own.node)).filter(|_| class != wire.holder.at);
                let (node, line) = node
                    .filter(|&it| it != own.node)
                    .map_or((own.node, own.line), |it| (it, linker.graph.node(it).line()));
                routes.push(Route { router: Holder::of(class), entry: Entry { node, line, ..own.clone() } });
            }
        }
        routes
    }

    /// Those of the sets of views that are registered with a router.
    fn inherited(&self) -> Vec<Route> {
        let linker = self.linker;
        let mut by_class: FxHashMap<NodeId, Vec<&Wire<Holder>>> = FxHashMap::default();
        for wire in linker.wires(WireKind::InheritedRoute) {
            by_class.entry(wire.holder.at).or_default().push(wire);
        }
        let mut routes = Vec::new();
        for mount in linker.records(WireKind::Mount).filter(|mount| linker.kind(mount.wire.target.at) == Kind::Class) {
            let class = mount.wire.target.at;
            for wire in linker.lineage.upwards(class).iter().filter_map(|base| by_class.get(base)).flatten() {
                let (method, handler) = wire.label.split_once(' ').unwrap_or_default();
                let own = linker.lineage.member(class, handler).filter(|&it| linker.kind(it).is_function());
                if let Some(node) = own.or((!wire.is_tentative).then_some(class)) {
                    let entry = entry(method, without_regex(&wire.text), node, linker.graph.node(node).line());
                    let registration = Some((mount.file, mount.wire.line));
                    routes.push(Route { router: mount.wire.target, entry: Entry { registration, ..entry } });
                }
            }
        }
        routes
    }

    fn own_prefix(&self, router: Holder) -> String {
        let is_class = router.local.is_none() && self.linker.kind(router.at).is_type();
        let holders = if is_class { self.linker.lineage.upwards(router.at) } else { vec![router.at] };
        let prefix = holders.into_iter().find_map(|at| self.prefixes.get(&Holder { at, ..router }));
        prefix.map_or(String::new(), |prefix| self.path(prefix))
    }

    /// Each path that a router is served under. `below` are the routers on the way to it.
    fn prefixes(&self, router: Holder, below: &mut Vec<Holder>, fuel: &mut u32) -> Vec<String> {
        if below.contains(&router) || below.len() == MAX_NESTING || *fuel == 0 {
            return Vec::new();
        }
        *fuel -= 1;
        below.push(router);
        let own = self.own_prefix(router);
        let mut all = Vec::new();
        for WireRecord { wire: mount, .. } in self.mounts.get(&router).into_iter().flatten() {
            let own = if mount.kind == WireKind::Remount { "" } else { &own };
            let above = self.prefixes(mount.holder, below, fuel);
            all.extend(above.iter().map(|above| joined(&joined(above, &self.path(mount)), own)));
        }
        if all.is_empty() {
            let above = self.around(router).map(|around| self.prefixes(around, below, fuel)).unwrap_or_default();
            all.extend(above.iter().map(|above| joined(above, &own)));
        }
        if all.is_empty() {
            all.push(joined("", &own));
        }
        below.pop();
        all
    }

    /// A router that nothing mounts by name is mounted with the function that builds it, or with its module.
    fn around(&self, router: Holder) -> Option<Holder> {
        let node = self.linker.graph.node(router.at);
        let at = if router.local.is_some() { router.at } else { node.holder().id };
        (router.local.is_some() || !node.is_file()).then_some(Holder::of(at))
    }

    /// A controller of NestJS has the prefix and the version of the nearest application.
    fn in_application(&self, router: Holder, handler: NodeId, path: String) -> String {
        let (linker, graph) = (self.linker, self.linker.graph);
        if linker.kind(router.at) != Kind::Class {
            return path;
        }
        let folder = |wire: &Wire<Holder>| places::split(graph.path_of(wire.holder.at)).0;
        let around = |kind| {
            linker.wires(kind).filter(|wire| {
                graph.family_of(wire.holder.at) == graph.family_of(router.at)
                    && graph.path_of(router.at).starts_with(folder(wire))
            })
        };
        let nearest = |kind, label: &str| {
            around(kind)
                .filter(|wire| wire.label == label)
                .max_by_key(|wire| folder(wire).len())
                .map(|wire| linker.text(wire))
        };
        let is_excluded =
            around(WireKind::Unprefixed).any(|wire| Address::of(&linker.text(wire)).parts == Address::of(&path).parts);
        let prefix = nearest(WireKind::GlobalPrefix, "").filter(|_| !is_excluded).unwrap_or_default();
        let own_version = [handler, router.at].iter().find_map(|holder| self.versions.get(holder)).cloned();
        let version = nearest(WireKind::Version, "default").map(|default| own_version.unwrap_or(default));
        let version = version.filter(|it| !it.contains('{')).map_or(String::new(), |it| format!("v{it}"));
        joined(&joined(&joined("", &prefix), &version), &path)
    }

    /// What the routers above a route list as their dependencies runs before it.
    fn add_dependencies(&self, router: Holder, entry: &Entry, out: &mut Joined) {
        let linker = self.linker;
        if !linker.has_any(WireKind::Dependency) {
            return;
        }
        let mut chain = vec![router];
        let mut mounts = Vec::new();
        let mut next = 0;
        while let Some(below) = chain.get(next).copied()
            && next < MAX_NESTING
        {
            mounts.extend(self.mounts.get(&below).into_iter().flatten().copied());
            chain.extend(self.mounts.get(&below).into_iter().flatten().map(|mount| mount.wire.holder));
            next += 1;
        }
        for WireRecord { file, wire } in linker.records(WireKind::Dependency) {
            let is_in = |mount: &&WireRecord| {
                mount.file == *file && (mount.wire.line..=mount.wire.end_line).contains(&wire.line)
            };
            if (chain.contains(&wire.holder) || mounts.iter().any(is_in))
                && let Some(to) = super::providers::callable(linker, wire)
            {
                out.join(EdgeKind::Injects, entry.node, entry.line, to);
            }
        }
    }
}

/// A framework runs the methods of a class that is given as a view. And a call that turned out to declare no route is
/// still a part of the code around it.
pub(super) fn link_unserved(linker: &Linker, entries: &[Entry], out: &mut Joined) {
    let graph = linker.graph;
    let edges = linker.files.iter().flat_map(|file| file.edges());
    for edge in edges.filter(|edge| edge.kind == EdgeKind::Handles && linker.kind(edge.to) == Kind::Class) {
        let is_verb = |method: NodeId| VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(graph.name_of(method)));
        for class in linker.lineage.upwards(edge.to) {
            for method in
                graph.children(class).filter(|&it| linker.kind(it) == Kind::Method && !graph.node(it).is_private())
            {
                if class == edge.to
                    || (is_verb(method) && linker.lineage.member(edge.to, graph.name_of(method)) == Some(method))
                {
                    out.join(EdgeKind::Handles, edge.from, edge.site, method);
                }
            }
        }
    }
    let served: FxHashSet<NodeId> = entries.iter().map(|entry| entry.node).collect();
    for node in linker.files.iter().flat_map(|file| file.definitions()) {
        if node.kind() == Kind::Route && !served.contains(&node.id) {
            out.join(EdgeKind::References, node.holder().id, node.line(), node.id);
        }
    }
}
