//! Routes, and the places that offer or want a key.

use std::sync::OnceLock;

use quorum_segments::native;
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use super::{Graph, Node};
use crate::stored::{ArchivedStoredLink, Key};
use crate::{Entry, Kind, NodeId};

/// What sort of key something is. Keys of two spaces never meet.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    /// The address of a request. Routes are [`Graph::entries`].
    Request,
    /// An event, a signal, a task, a job or a channel.
    Message,
    /// A table, or its model.
    Table,
    /// A setting or a variable of the environment.
    Setting,
    /// An option of the command line.
    Flag,
}

/// What a place does with a key.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Declares it, or gives it a value.
    Defines,
    /// Writes a table, or sends a message or a request.
    Writes,
    /// Reads a table or a setting.
    Reads,
    /// Runs on a message, or on a write of a table.
    Listens,
}

/// One such place.
#[derive(Clone, Copy)]
pub struct Link<'g> {
    /// The sort of its key.
    pub space: Space,
    /// The same for every spelling of one key.
    pub key: &'g str,
    /// The key as this place spells it.
    pub name: &'g str,
    /// What it does with it.
    pub part: Part,
    /// Says more: an HTTP method, the sort of message, or the sort of write.
    pub label: &'g str,
    /// The code that it is in.
    pub node: Node<'g>,
    /// Its line.
    pub line: u32,
    /// The last line of its call.
    pub end_line: u32,
    /// A listener's handler, or what a request or a job reaches.
    pub target: Option<Node<'g>>,
}

/// They are stored by file, and put in order when they are first asked for.
#[derive(Default)]
pub(super) struct Sorted {
    /// For each space: a file, and a place among its links.
    links: [OnceLock<Vec<(u32, u32)>>; Space::Flag as usize + 1],
    entries: OnceLock<Vec<Entry>>,
    route_names: OnceLock<FxHashMap<NodeId, String>>,
}

impl Graph {
    /// Those of one space, in the order of their keys, then of their parts, then of their files.
    pub fn links(&self, space: Space) -> impl Iterator<Item = Link<'_>> + Clone {
        self.sorted_links(space).iter().filter_map(|&place| self.link(place))
    }

    /// Those of one key.
    pub fn links_of<'g>(&'g self, space: Space, key: &str) -> impl Iterator<Item = Link<'g>> + Clone + use<'g> {
        let all = self.sorted_links(space);
        let key_at = |&place: &(u32, u32)| self.stored_link(place).map(|it| &*it.key);
        let first = all.partition_point(|place| key_at(place) < Some(key));
        let count = all[first..].partition_point(|place| key_at(place) == Some(key));
        all[first..first + count].iter().filter_map(|&place| self.link(place))
    }

    fn sorted_links(&self, space: Space) -> &[(u32, u32)] {
        self.sorted.links[space as usize].get_or_init(|| {
            let mut all = Vec::new();
            for (file, joints) in self.tables.joints.each() {
                let own = joints.links.iter().zip(0..).filter(|(link, _)| native::<Space>(&link.space) == space);
                all.extend(own.map(|(link, at)| (&*link.key, native::<Part>(&link.part), (file, at))));
            }
            all.sort_unstable();
            all.into_iter().map(|(.., place)| place).collect()
        })
    }

    fn stored_link(&self, (file, at): (u32, u32)) -> Option<&ArchivedStoredLink> {
        self.tables.joints.get(file)?.links.get(at as usize)
    }

    fn link(&self, place: (u32, u32)) -> Option<Link<'_>> {
        let link = self.stored_link(place)?;
        Some(Link {
            space: native(&link.space),
            key: &link.key,
            name: &link.name,
            part: native(&link.part),
            label: &link.label,
            node: self.node_with(native(&link.node))?,
            line: link.line.to_native(),
            end_line: link.end_line.to_native(),
            target: native::<Option<Key>>(&link.target).and_then(|key| self.node_with(key)),
        })
    }

    /// Every route and command, in the order of their paths.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.sorted_entries().iter().cloned()
    }

    fn sorted_entries(&self) -> &[Entry] {
        self.sorted.entries.get_or_init(|| {
            let stored = self.tables.joints.each().flat_map(|(_, joints)| joints.entries.iter());
            let entries = stored.filter_map(|entry| {
                let registration = native::<Option<(Key, u32)>>(&entry.registration);
                Some(Entry {
                    path: entry.path.to_string(),
                    method: entry.method.to_string(),
                    node: self.numbering.id(native(&entry.node))?,
                    line: entry.line.to_native(),
                    registration: registration.and_then(|(file, line)| Some((self.node_with(file)?.file, line))),
                })
            });
            let mut entries: Vec<Entry> = entries.collect();
            entries.sort_unstable();
            entries
        })
    }

    fn route_names(&self) -> &FxHashMap<NodeId, String> {
        self.sorted.route_names.get_or_init(|| {
            let of_routes = self.sorted_entries().iter().filter(|entry| self.node(entry.node).kind() == Kind::Route);
            // Of several entries, the first names a route.
            of_routes.rev().map(|entry| (entry.node, entry.name())).collect()
        })
    }

    /// A route's whole path is known only once all files are, so its outline doesn't have it.
    pub(super) fn route_name(&self, route: NodeId) -> Option<&str> {
        self.route_names().get(&route).map(String::as_str)
    }

    pub(super) fn routes_named(&self, name: &str) -> Vec<Node<'_>> {
        let names = name.contains(' ').then(|| self.route_names()).into_iter().flatten();
        names.filter(|(_, own)| *own == name).map(|(&route, _)| self.node(route)).collect()
    }
}
