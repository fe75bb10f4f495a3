//! An edge, but for its source, in eight bytes. A large program has tens of millions.

use rkyv::{Archive, Deserialize, Serialize};

use super::Key;
use crate::{Dispatch, Edge, EdgeKind, NodeId, Provenance};

/// No file that is indexed has more lines.
const MAX_SITE: u32 = (1 << 23) - 1;

// Only a call has a dispatch, and only an import is deferred, so they share two bits.
const PLAIN: u32 = 0;
const WITHIN: u32 = 1;
const NEVER: u32 = 2;
const DEFERRED: u32 = 3;

#[derive(Archive, Serialize, Deserialize, Clone, Copy, PartialEq)]
pub(super) struct Packed {
    /// The target's key, then those two bits.
    target: u32,
    /// The site, five bits of kind, two of provenance, `in_handler` and `by_name`.
    manner: u32,
}

impl Packed {
    pub(super) fn of(edge: &Edge, to: Key) -> Packed {
        let form = match edge.dispatch {
            Dispatch::Within(_) => WITHIN,
            Dispatch::Never => NEVER,
            Dispatch::Open if edge.is_deferred => DEFERRED,
            Dispatch::Open => PLAIN,
        };
        let flags = (edge.provenance as u32) << 2 | u32::from(edge.in_handler) << 1 | u32::from(edge.by_name);
        Packed { target: to.0 << 2 | form, manner: edge.site.min(MAX_SITE) << 9 | (edge.kind as u32) << 4 | flags }
    }

    #[inline]
    pub(super) fn to(self) -> Key {
        Key(self.target >> 2)
    }

    pub(super) fn with_target(self, to: Key) -> Packed {
        Packed { target: to.0 << 2 | self.target & 3, ..self }
    }

    #[inline]
    pub(super) fn kind(self) -> EdgeKind {
        EdgeKind::ALL[(self.manner >> 4 & 31) as usize]
    }

    #[inline]
    pub(super) fn has_receiver(self) -> bool {
        self.target & 3 == WITHIN
    }

    #[inline]
    pub(super) fn unpacked(self, from: NodeId, to: NodeId, receiver: impl FnOnce() -> NodeId) -> Edge {
        Edge {
            from,
            site: self.manner >> 9,
            to,
            kind: self.kind(),
            provenance: match self.manner >> 2 & 3 {
                0 => Provenance::Extracted,
                1 => Provenance::Inferred,
                _ => Provenance::Ambiguous,
            },
            in_handler: self.manner & 2 != 0,
            is_deferred: self.target & 3 == DEFERRED,
            by_name: self.manner & 1 != 0,
            dispatch: match self.target & 3 {
                WITHIN => Dispatch::Within(receiver()),
                NEVER => Dispatch::Never,
                _ => Dispatch::Open,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_of_any_kind_comes_back_as_it_was() {
        let from = NodeId(1);
        let to = NodeId((1 << 30) - 1);
        let receiver = NodeId(3);
        let provenances = [Provenance::Extracted, Provenance::Inferred, Provenance::Ambiguous];
        let dispatches = [Dispatch::Open, Dispatch::Open, Dispatch::Never, Dispatch::Within(receiver)];
        for (kind, at) in EdgeKind::ALL.into_iter().zip(0..) {
            let edge = Edge {
                provenance: provenances[at % 3],
                in_handler: at % 5 == 0,
                by_name: at % 7 < 3,
                is_deferred: at % 4 == 0,
                dispatch: dispatches[at % 4],
                ..Edge::new(kind, from, MAX_SITE, to)
            };
            assert_eq!(Packed::of(&edge, Key(to.0)).unpacked(from, to, || receiver), edge);
        }
    }
}
