//! The two numbers of a node: its id, which is its place in one graph, and its key, which lasts through edits.

use quorum_segments::{Places, Runs};
use rkyv::{Archive, Deserialize, Serialize};

use crate::NodeId;

/// Allocated when a node first appears. No other node gets it until the graph is compacted.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(crate) u32);

/// Keys count up with ids, but for a break around each edit.
#[derive(Clone, Default)]
pub(crate) struct Numbering {
    /// By id.
    pub(crate) keys: Runs,
    /// By key.
    ids: Places,
    pub(crate) next_key: u32,
}

impl Numbering {
    pub(crate) fn new(keys: Runs, next_key: u32) -> Numbering {
        Numbering { ids: keys.places(1).remove(0), keys, next_key }
    }

    /// Each key is its node's id.
    pub(crate) fn plain(nodes: u32) -> Numbering {
        let mut keys = Runs::default();
        keys.push(0, 0..nodes);
        Numbering::new(keys, nodes)
    }

    #[inline]
    pub(crate) fn key(&self, id: NodeId) -> Key {
        Key(self.keys.at(id.0).map_or(self.next_key, |(_, key)| key))
    }

    /// None for a node that is gone.
    #[inline]
    pub(crate) fn id(&self, key: Key) -> Option<NodeId> {
        self.ids.position(key.0).map(NodeId)
    }
}
