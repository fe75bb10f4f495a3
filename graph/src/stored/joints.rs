//! What the linker found in a file besides edges: its routes, and its places that offer or want a key.

use quorum_segments::Weigh;
use rkyv::{Archive, Deserialize, Serialize};

use super::Key;
use crate::{Part, Space};

/// See [`Link`](crate::Link).
#[derive(Archive, Serialize, Deserialize, PartialEq)]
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
#[derive(Archive, Serialize, Deserialize, PartialEq)]
pub(crate) struct StoredEntry {
    pub(crate) path: String,
    pub(crate) method: String,
    pub(crate) node: Key,
    pub(crate) line: u32,
    /// A file's node, and a line.
    pub(crate) registration: Option<(Key, u32)>,
}

#[derive(Archive, Serialize, Deserialize, Default, PartialEq)]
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

impl Joints {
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
