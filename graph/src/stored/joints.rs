//! What the linker found in a file besides edges: its routes, and its places that offer or want a key.

use quorum_segments::{Weigh, native};
use rkyv::{Archive, Deserialize, Serialize};

use super::Key;
use crate::{Part, Space};

/// See [`Link`](crate::Link).
#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct StoredLink {
    pub(crate) space: Space,
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) part: Part,
    pub(crate) label: String,
    pub(crate) node: Key,
    pub(crate) line: u32,
    pub(crate) end_line: u32,
    pub(crate) target: Option<Key>,
}

/// See [`Entry`](crate::Entry).
#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct StoredEntry {
    pub(crate) path: String,
    pub(crate) method: String,
    pub(crate) node: Key,
    pub(crate) line: u32,
    /// A file's node, and a line.
    pub(crate) registration: Option<(Key, u32)>,
}

#[derive(Archive, Serialize, Deserialize, Default)]
pub(crate) struct Joints {
    /// Sorted by space, key and part.
    pub(crate) links: Vec<StoredLink>,
    pub(crate) entries: Vec<StoredEntry>,
}

impl Weigh for Joints {
    fn weight(&self) -> usize {
        size_of_val(&self.links[..]) + size_of_val(&self.entries[..])
    }
}

impl ArchivedJoints {
    pub(crate) fn is_empty(&self) -> bool {
        self.links.is_empty() && self.entries.is_empty()
    }
}

impl Joints {
    /// Whether the stored ones are the same.
    pub(crate) fn is_as(&self, stored: &ArchivedJoints) -> bool {
        let is_same_link = |(new, old): (&StoredLink, &ArchivedStoredLink)| {
            (new.space, new.part, new.node, new.target)
                == (native(&old.space), native(&old.part), native(&old.node), native(&old.target))
                && [new.line, new.end_line] == [old.line, old.end_line].map(u32::from)
                && [&*new.key, &new.name, &new.label] == [&*old.key, &old.name, &old.label]
        };
        let is_same_entry = |(new, old): (&StoredEntry, &ArchivedStoredEntry)| {
            (new.node, new.line, new.registration) == (native(&old.node), old.line.into(), native(&old.registration))
                && [&*new.path, &new.method] == [&*old.path, &old.method]
        };
        (self.links.len(), self.entries.len()) == (stored.links.len(), stored.entries.len())
            && self.links.iter().zip(stored.links.iter()).all(is_same_link)
            && self.entries.iter().zip(stored.entries.iter()).all(is_same_entry)
    }

    pub(crate) fn rekeyed(self, rekey: &dyn Fn(Key) -> Option<Key>) -> Joints {
        let link = |it: StoredLink| Some(StoredLink { node: rekey(it.node)?, target: it.target.and_then(rekey), ..it });
        let entry = |it: StoredEntry| {
            let registration = it.registration.and_then(|(file, line)| Some((rekey(file)?, line)));
            Some(StoredEntry { node: rekey(it.node)?, registration, ..it })
        };
        Joints {
            links: self.links.into_iter().filter_map(link).collect(),
            entries: self.entries.into_iter().filter_map(entry).collect(),
        }
    }
}
