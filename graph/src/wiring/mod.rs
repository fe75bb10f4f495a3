//! Joins the files' wires: full routes, the requests that reach them, and the fixtures that tests get.
//!
//! Like guesses, this is redone over the whole graph after every update.

mod conventions;
mod fixtures;
pub(crate) mod pattern;
mod requests;
mod routes;

use quorum_syntax::{Name, Wire, WireKind};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::{FileId, GraphBuilder, GraphData, NodeId};

/// A definition or a file, or a variable in one.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Holder<Id = NodeId> {
    pub(crate) at: Id,
    pub(crate) local: Option<Name>,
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
    /// An HTTP method in capitals, `ANY`, or [`Entry::COMMAND`].
    pub method: String,
    /// What runs: the handler, or the route that calls it.
    pub node: NodeId,
    /// The line that declares it, in that node's file.
    pub line: u32,
}

impl Entry {
    /// The method of what is no route, but a command.
    pub const COMMAND: &str = "command";

    /// Such as `POST /orders` or `command sync`, which is valid in a question.
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

pub(crate) fn add_wiring(builder: &mut GraphBuilder) {
    let data = &builder.data;
    let constants = Constants::of(data);
    let mut entries = routes::entries(data, &constants);
    entries.extend(conventions::entries(data));
    entries.sort_unstable();
    entries.dedup();
    let edges = [requests::edges(data, &entries, &constants), routes::view_methods(data), fixtures::edges(data)];
    edges.into_iter().flatten().for_each(|edge| builder.add_edge(edge));
    entries.iter().rev().for_each(|entry| builder.name_route(entry.node, &entry.name()));
    builder.data.entries = entries;
}

impl GraphData {
    fn wires_of(&self, kinds: &[WireKind]) -> impl Iterator<Item = &WireRecord> {
        self.wires.iter().filter(|record| kinds.contains(&record.wire.kind))
    }

    fn path_of(&self, node: NodeId) -> &str {
        self.name(self.files[self.nodes[node.0 as usize].file.0 as usize].node)
    }
}

/// The strings that each file uses, by their names, each with the file that defines it.
struct Constants<'d>(FxHashMap<(FileId, &'d str), &'d WireRecord>);

impl<'d> Constants<'d> {
    fn of(data: &'d GraphData) -> Constants<'d> {
        let by_node: FxHashMap<NodeId, _> =
            data.wires_of(&[WireKind::Constant]).map(|it| (it.wire.holder.at, it)).collect();
        let used = data.edges.iter().take_while(|_| !by_node.is_empty()).filter(|edge| !edge.kind.is_import());
        let used = used.filter_map(|edge| {
            let constant = *by_node.get(&edge.to)?;
            Some(((data.nodes[edge.from.0 as usize].file, data.name(edge.to)), constant))
        });
        Constants(used.collect())
    }

    /// A wire's text with the constants that it names put in.
    fn fill(&self, record: &WireRecord, depth: u8) -> String {
        let mut parts = record.wire.text.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let known = part.split_once('}').filter(|_| depth > 0).and_then(|(name, after)| {
                Some(self.fill(self.0.get(&(record.file, name.rsplit('.').next()?))?, depth - 1) + after)
            });
            text + &known.unwrap_or_else(|| format!("{{{part}"))
        })
    }

    fn text(&self, record: &WireRecord) -> String {
        self.fill(record, 2)
    }
}
