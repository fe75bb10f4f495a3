//! The linker. Each place offers or wants a key in a space, and places with equal keys are joined.
//!
//! Each space has a file here, which groups its wires by key, and no key looks at another's wires. It runs again, whole,
//! after an update that may concern it. Its work grows with the number of wires, not with the size of the graph.

mod conventions;
mod fixtures;
mod keys;
mod loading;
mod messages;
mod names;
pub(crate) mod pattern;
mod providers;
mod requests;
mod routes;
mod settings;
mod specs;
mod tables;
mod templates;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use quorum_syntax::{Kind, Language, Name, Wire, WireKind};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::lineage::Lineage;
use crate::stored::{Joints, Key, StoredEntry, StoredLink, name_key};
use crate::{Edge, EdgeKind, File, FileId, Graph, NodeId, Part, Provenance, Space};
pub(crate) use conventions::is_read_by_framework;
pub use pattern::address_fit;
pub use settings::setting_key;
pub use specs::is_generated_code;
pub use tables::table_key;

/// A definition or a file, or a variable in one.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Holder<Id = NodeId> {
    pub(crate) at: Id,
    pub(crate) local: Option<Name>,
}

impl<Id> Holder<Id> {
    pub(crate) fn map<Other>(self, convert: impl Fn(Id) -> Option<Other>) -> Option<Holder<Other>> {
        Some(Holder { at: convert(self.at)?, local: self.local })
    }
}

impl Holder {
    fn of(at: NodeId) -> Holder {
        Holder { at, local: None }
    }

    /// None for a local variable, or for a name that leads nowhere.
    fn definition(self) -> Option<NodeId> {
        self.local.is_none().then_some(self.at)
    }
}

struct WireRecord {
    file: FileId,
    wire: Wire<Holder>,
}

/// Something that the world outside starts by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// A route's whole path, or a command's name.
    pub path: String,
    /// An HTTP method in capitals, `ANY`, [`Entry::PROCEDURE`] or [`Entry::COMMAND`].
    pub method: String,
    /// What runs: the handler, or the route that calls it.
    pub node: NodeId,
    /// The line that declares it, in that node's file.
    pub line: u32,
    /// Where its class is registered with a router, if that is elsewhere.
    pub registration: Option<(FileId, u32)>,
}

impl Entry {
    /// The method of what is no route, but a command.
    pub const COMMAND: &str = "command";
    /// The method of a procedure that is called by name, as in gRPC and tRPC.
    pub const PROCEDURE: &str = "RPC";

    /// Such as `POST /orders` or `command sync`, which is valid in a question.
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

/// A place with its key, before it is stored.
struct Draft {
    space: Space,
    key: String,
    name: String,
    part: Part,
    label: String,
    node: NodeId,
    line: u32,
    end_line: u32,
    target: Option<NodeId>,
}

impl Draft {
    fn of(space: Space, part: Part, key: &str, name: &str, wire: &Wire<Holder>) -> Draft {
        let key = key.to_owned();
        let name = name.to_owned();
        let label = wire.label.clone();
        Draft {
            space,
            key,
            name,
            part,
            label,
            node: wire.holder.at,
            line: wire.line,
            end_line: wire.end_line,
            target: None,
        }
    }
}

/// What the spaces add to the graph.
#[derive(Default)]
struct Joined {
    edges: Vec<Edge>,
    links: Vec<Draft>,
}

impl Joined {
    fn join(&mut self, kind: EdgeKind, from: NodeId, site: u32, to: NodeId) {
        if from != to {
            self.edges.push(Edge {
                provenance: Provenance::Inferred,
                by_name: true,
                ..Edge::new(kind, from, site, to)
            });
        }
    }
}

/// What the linker looked for beyond the files that have wires, links or a place of note.
#[derive(Archive, Serialize, Deserialize, Clone, Default)]
pub(crate) struct Interests {
    /// The [`name_key`]s of functions. Sorted.
    pub(crate) names: Vec<u32>,
    /// Whether any file's calls or imports may give a link.
    pub(crate) is_in_any_use: bool,
}

/// All that the linker found.
pub(crate) struct Linked {
    pub(crate) edges: Vec<Edge>,
    pub(crate) joints: BTreeMap<FileId, Joints>,
    pub(crate) interests: Interests,
}

type Constants = FxHashMap<Holder, Rc<Wire<Holder>>>;

/// What all spaces read.
struct Linker<'d> {
    graph: &'d Graph,
    by_kind: FxHashMap<WireKind, Vec<&'d WireRecord>>,
    /// Those of the files that have been asked about.
    constants: RefCell<FxHashMap<FileId, Constants>>,
    lineage: Lineage<'d>,
    /// Those that have routes, or that a framework or a runner may find by their places.
    files: Vec<File<'d>>,
    interests: RefCell<Interests>,
}

/// A stored wire, with the ids of one graph.
fn placed(graph: &Graph, wire: &rkyv::Archived<Wire<Holder<Key>>>) -> Option<Wire<Holder>> {
    let wire = rkyv::deserialize::<Wire<Holder<Key>>, rkyv::rancor::Failure>(wire).ok()?;
    wire.map(|holder| holder.map(|key| graph.numbering.id(key)))
}

impl<'d> Linker<'d> {
    fn new(graph: &'d Graph, wires: &'d [WireRecord]) -> Linker<'d> {
        let mut by_kind: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for record in wires {
            by_kind.entry(record.wire.kind).or_default().push(record);
        }
        let files = graph.files().filter(|file| file.is_for_linker()).collect();
        Linker {
            graph,
            by_kind,
            files,
            interests: RefCell::default(),
            constants: RefCell::default(),
            lineage: Lineage::of(graph),
        }
    }

    /// Of two assignments, the first gives the default, and one in the holder's own file is the first.
    fn constant(&self, holder: Holder) -> Option<Rc<Wire<Holder>>> {
        let file = self.graph.node(holder.at).file();
        let of_file = || {
            let own = file.remarks().into_iter().flat_map(|remarks| remarks.constants.iter());
            let others = self.wires(WireKind::Constant).filter(|it| self.graph.node(it.holder.at).file().id == file.id);
            let all = own.filter_map(|wire| placed(self.graph, wire)).chain(others.cloned());
            all.collect::<Vec<_>>().into_iter().rev().map(|wire| (wire.holder, Rc::new(wire))).collect()
        };
        self.constants.borrow_mut().entry(file.id).or_insert_with(of_file).get(&holder).cloned()
    }

    fn has_any(&self, kind: WireKind) -> bool {
        self.by_kind.contains_key(&kind)
    }

    fn records(&self, kind: WireKind) -> impl Iterator<Item = &'d WireRecord> {
        self.by_kind.get(&kind).into_iter().flatten().copied()
    }

    fn wires(&self, kind: WireKind) -> impl Iterator<Item = &'d Wire<Holder>> {
        self.records(kind).map(|record| &record.wire)
    }

    fn kind(&self, node: NodeId) -> Kind {
        self.graph.node(node).kind()
    }

    /// The functions and methods of that name.
    fn functions(&self, name: &str) -> Vec<NodeId> {
        self.interests.borrow_mut().names.push(name_key(Name::of(name)));
        self.graph.named(name).into_iter().filter(|node| node.kind().is_function()).map(|node| node.id).collect()
    }

    fn look_at_all_uses(&self) {
        self.interests.borrow_mut().is_in_any_use = true;
    }

    /// The product's code never reaches a test's.
    fn sees(&self, user: NodeId, used: NodeId) -> bool {
        self.graph.is_auxiliary(user) || !self.graph.is_auxiliary(used)
    }
}

/// Whether a path alone may make a file a route, a command, a mock, a snapshot or a module of settings.
pub(crate) fn is_found_by_place(path: &str, language: Option<Language>) -> bool {
    let holds_settings =
        language.and_then(Language::family).is_some_and(|family| family.conventions().holds_settings(path));
    holds_settings || conventions::may_be_served(path) || loading::is_stand_in(path)
}

pub(crate) fn link(graph: &Graph) -> Linked {
    let mut wires = Vec::new();
    for (file, remarks) in graph.tables.remarks.each() {
        let own = remarks.wires.iter().filter_map(|wire| placed(graph, wire));
        wires.extend(own.map(|wire| WireRecord { file: FileId(file), wire }));
    }
    let linker = Linker::new(graph, &wires);
    let mut joined = Joined::default();
    let served = routes::read(&linker, &mut joined);
    let mut entries = served.entries;
    entries.extend(conventions::entries(&linker));
    entries.extend(specs::procedures(&linker));
    entries.sort_unstable();
    entries.dedup();
    requests::link(&linker, &entries, &served.requests, &mut joined);
    specs::link(&linker, &entries, &mut joined);
    messages::link(&linker, &mut joined);
    tables::link(&linker, &entries, &mut joined);
    templates::link(&linker, &mut joined);
    settings::link(&linker, &mut joined);
    providers::link(&linker, &mut joined);
    names::link(&linker, &mut joined);
    loading::link(&linker, &mut joined);
    fixtures::link(&linker, &mut joined);
    routes::link_unserved(&linker, &entries, &mut joined);
    let mut interests = linker.interests.take();
    interests.names.sort_unstable();
    interests.names.dedup();
    Linked { edges: joined.edges, joints: by_file(graph, entries, joined.links), interests }
}

fn by_file(graph: &Graph, entries: Vec<Entry>, mut links: Vec<Draft>) -> BTreeMap<FileId, Joints> {
    let order = |link: &Draft| (link.part, link.node, link.line, link.target);
    links.sort_by(|a, b| (a.space, &a.key, order(a)).cmp(&(b.space, &b.key, order(b))));
    links.dedup_by(|a, b| (a.space, &a.key, order(a)) == (b.space, &b.key, order(b)));
    let mut all: BTreeMap<FileId, Joints> = BTreeMap::new();
    for Draft { space, key, name, part, label, node, line, end_line, target } in links {
        let node = graph.node(node);
        let target = target.map(|it| graph.numbering.key(it));
        let link = StoredLink { space, key, name, part, label, node: node.key(), line, end_line, target };
        all.entry(node.file().id).or_default().links.push(link);
    }
    for Entry { path, method, node, line, registration } in entries {
        let node = graph.node(node);
        let registration = registration.map(|(file, line)| (graph.file(file).node().key(), line));
        let entry = StoredEntry { path, method, node: node.key(), line, registration };
        all.entry(node.file().id).or_default().entries.push(entry);
    }
    all
}
