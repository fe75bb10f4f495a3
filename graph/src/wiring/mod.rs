//! The linker. Each place offers or wants a key in a space, and places with equal keys are joined.
//!
//! Each space has a file here, which groups its wires by key, and no key looks at another's wires. Like guesses, links
//! are redone after every update.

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

use std::cell::OnceCell;

use quorum_syntax::{Kind, Name, Wire, WireKind};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::graph::LinkRecord;
use crate::lineage::Lineage;
use crate::{Edge, EdgeKind, FileId, GraphBuilder, GraphData, NodeId, Part, Provenance, Space};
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

impl Holder {
    fn of(at: NodeId) -> Holder {
        Holder { at, local: None }
    }

    /// None for a local variable, or for a name that leads nowhere.
    fn definition(self) -> Option<NodeId> {
        self.local.is_none().then_some(self.at)
    }
}

#[derive(Archive, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct WireRecord {
    pub(crate) file: FileId,
    pub(crate) wire: Wire<Holder>,
}

/// Something that the world outside starts by name.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        let (key, name, label) = (key.to_owned(), name.to_owned(), wire.label.clone());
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

/// What all spaces read.
struct Linker<'d> {
    data: &'d GraphData,
    by_kind: FxHashMap<WireKind, Vec<&'d WireRecord>>,
    constants: FxHashMap<Holder, &'d Wire<Holder>>,
    lineage: OnceCell<Lineage<'d>>,
    functions: OnceCell<FxHashMap<&'d str, Vec<NodeId>>>,
}

impl<'d> Linker<'d> {
    fn new(data: &'d GraphData) -> Linker<'d> {
        let mut by_kind: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for record in &data.wires {
            by_kind.entry(record.wire.kind).or_default().push(record);
        }
        // Of two assignments, the first gives the default.
        let constants = by_kind.get(&WireKind::Constant).into_iter().flatten().rev();
        let constants = constants.map(|record| (record.wire.holder, &record.wire)).collect();
        Linker { data, by_kind, constants, lineage: OnceCell::new(), functions: OnceCell::new() }
    }

    fn records(&self, kind: WireKind) -> impl Iterator<Item = &'d WireRecord> {
        self.by_kind.get(&kind).into_iter().flatten().copied()
    }

    fn wires(&self, kind: WireKind) -> impl Iterator<Item = &'d Wire<Holder>> {
        self.records(kind).map(|record| &record.wire)
    }

    fn kind(&self, node: NodeId) -> Kind {
        self.data.record(node).kind
    }

    fn lineage(&self) -> &Lineage<'d> {
        self.lineage.get_or_init(|| Lineage::of(self.data))
    }

    /// The functions and methods of that name.
    fn functions(&self, name: &str) -> &[NodeId] {
        let by_name = self.functions.get_or_init(|| {
            let mut by_name: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
            for id in (0..self.data.nodes.len() as u32).map(NodeId).filter(|&id| self.kind(id).is_function()) {
                by_name.entry(self.data.name(id)).or_default().push(id);
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The product's code never reaches a test's.
    fn sees(&self, user: NodeId, used: NodeId) -> bool {
        self.data.is_auxiliary(user) || !self.data.is_auxiliary(used)
    }
}

pub(crate) fn add_wiring(builder: &mut GraphBuilder) {
    let (linker, mut joined) = (Linker::new(&builder.data), Joined::default());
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

    builder.data.edges.append(&mut joined.edges);
    for entry in entries.iter().rev() {
        builder.name_route(entry.node, &entry.name());
    }
    builder.data.entries = entries;
    store(builder, joined.links);
}

fn store(builder: &mut GraphBuilder, mut links: Vec<Draft>) {
    let order = |link: &Draft| (link.part, link.node, link.line, link.target);
    links.sort_by(|a, b| (a.space, &a.key, order(a)).cmp(&(b.space, &b.key, order(b))));
    links.dedup_by(|a, b| (a.space, &a.key, order(a)) == (b.space, &b.key, order(b)));
    for Draft { space, key, name, part, label, node, line, end_line, target } in links {
        let [key, name, label] = [key, name, label].map(|text| builder.span(&text));
        builder.data.links.push(LinkRecord { space, key, name, part, label, node, line, end_line, target });
    }
}
