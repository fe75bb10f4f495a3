//! The edges that start in a file, and the table that finds those that end at a node.

use std::ops::Range;

use quorum_segments::{Inverted, Layer, Live, native};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use super::{Key, Numbering};
use crate::{Dispatch, Edge, EdgeKind, NodeId, Provenance};

/// Whether an edge is one of the few that say how types and methods are related. Those can be asked for alone.
fn is_structural(kind: EdgeKind) -> bool {
    matches!(
        kind,
        EdgeKind::Inherits | EdgeKind::Overrides | EdgeKind::Conforms | EdgeKind::Extends | EdgeKind::Declares
    )
}

/// Which of a node's edges are meant.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Incoming,
    IncomingStructure,
    OutgoingStructure,
}

/// All of an edge but its ends and its line. There are few different ones, so each is stored once.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, PartialEq, Eq, Hash)]
struct Manner {
    kind: EdgeKind,
    provenance: Provenance,
    in_handler: bool,
    is_deferred: bool,
    by_name: bool,
    dispatch: Dispatch<Key>,
}

#[derive(Archive, Serialize, Deserialize, Clone, Copy, PartialEq)]
pub(crate) struct StoredEdge {
    from: Key,
    to: Key,
    site: u32,
    manner: u32,
}

/// Numbers manners in the order in which they first come.
#[derive(Default)]
struct Manners {
    all: Vec<Manner>,
    numbers: FxHashMap<Manner, u32>,
}

impl Manners {
    fn number(&mut self, manner: Manner) -> u32 {
        *self.numbers.entry(manner).or_insert_with(|| {
            self.all.push(manner);
            self.all.len() as u32 - 1
        })
    }
}

/// One file's edges, in the order of their sources' ids, then of their sites.
#[derive(Default, PartialEq)]
pub(crate) struct Uses {
    edges: Vec<StoredEdge>,
    manners: Vec<Manner>,
}

impl Uses {
    /// Of edges that differ only in how sure they are, the surest is kept.
    pub(crate) fn new(mut edges: Vec<Edge>, numbering: &Numbering) -> Uses {
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.from, edge.site, edge.to, edge.kind));
        let mut manners = Manners::default();
        let stored = |&Edge { from, site, to, kind, provenance, in_handler, is_deferred, by_name, dispatch }: &Edge| {
            let dispatch = dispatch.map(|receiver| numbering.key(receiver));
            let manner = manners.number(Manner { kind, provenance, in_handler, is_deferred, by_name, dispatch });
            StoredEdge { from: numbering.key(from), to: numbering.key(to), site, manner }
        };
        Uses { edges: edges.iter().map(stored).collect(), manners: manners.all }
    }

    /// The kind and the ends of each structural edge.
    pub(crate) fn structure(&self) -> impl Iterator<Item = (EdgeKind, Key, Key)> {
        let all = self.edges.iter().map(|edge| (self.manners[edge.manner as usize].kind, edge.from, edge.to));
        all.filter(|&(kind, ..)| is_structural(kind))
    }

    pub(crate) fn rekeyed(mut self, rekey: &dyn Fn(Key) -> Option<Key>) -> Uses {
        let moved = |edge: &StoredEdge| Some(StoredEdge { from: rekey(edge.from)?, to: rekey(edge.to)?, ..*edge });
        self.edges = self.edges.iter().filter_map(moved).collect();
        for manner in &mut self.manners {
            if let Dispatch::Within(receiver) = manner.dispatch {
                manner.dispatch = rekey(receiver).map_or(Dispatch::Open, Dispatch::Within);
            }
        }
        self
    }
}

#[derive(Archive, Serialize)]
pub(crate) struct Edges {
    /// For each file, and one past the last, where its edges start.
    first_edges: Vec<u32>,
    edges: Vec<StoredEdge>,
    manners: Vec<Manner>,
    /// From twice a target's key, plus one if the edge is structural, to edges.
    incoming: Inverted,
    /// From a source's key to its structural edges.
    structure: Inverted,
}

impl Layer for Edges {
    type Record = Uses;

    const SEGMENT_BYTES: usize = 64 << 20;

    fn weight(uses: &Uses) -> usize {
        size_of_val(&uses.edges[..]) + size_of_val(&uses.manners[..])
    }

    fn of(records: Vec<Uses>) -> Edges {
        let (mut first_edges, mut manners) = (vec![0], Manners::default());
        let mut edges = Vec::with_capacity(records.iter().map(|uses| uses.edges.len()).sum());
        for uses in records {
            let numbers: Vec<u32> = uses.manners.iter().map(|&manner| manners.number(manner)).collect();
            edges.extend(uses.edges.iter().map(|edge| StoredEdge { manner: numbers[edge.manner as usize], ..*edge }));
            first_edges.push(edges.len() as u32);
        }
        let target =
            |edge: &StoredEdge| edge.to.0 * 2 + u32::from(is_structural(manners.all[edge.manner as usize].kind));
        let incoming = Inverted::of(edges.iter().zip(0..).map(|(edge, index)| (target(edge), index, ())));
        let structural = edges.iter().zip(0..).filter(|(edge, _)| target(edge) % 2 == 1);
        let structure = Inverted::of(structural.map(|(edge, index)| (edge.from.0, index, ())));
        Edges { first_edges, edges, manners: manners.all, incoming, structure }
    }

    fn records(segment: &ArchivedEdges, wanted: &[u32]) -> Vec<Uses> {
        wanted.iter().map(|&file| segment.uses(file as usize)).collect()
    }
}

impl ArchivedEdges {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The indexes of the edges of some files.
    #[inline]
    pub(crate) fn of_files(&self, files: Range<usize>) -> Range<usize> {
        self.first_edges[files.start].to_native() as usize..self.first_edges[files.end].to_native() as usize
    }

    /// Of those of one file, the ones that start at a node.
    #[inline]
    pub(crate) fn of_node(&self, file: usize, node: NodeId, numbering: &Numbering) -> Range<usize> {
        let all = self.of_files(file..file + 1);
        let (edges, key) = (&self.edges[all.clone()], numbering.key(node));
        let first = edges.partition_point(|edge| numbering.id(native(&edge.from)) < Some(node));
        let count = edges[first..].iter().take_while(|edge| edge.from.0 == key.0).count();
        all.start + first..all.start + first + count
    }

    pub(crate) fn uses(&self, file: usize) -> Uses {
        let mut manners = Manners::default();
        let renumbered = |edge: &ArchivedStoredEdge| {
            let edge: StoredEdge = native(edge);
            StoredEdge { manner: manners.number(native(&self.manners[edge.manner as usize])), ..edge }
        };
        Uses { edges: self.edges[self.of_files(file..file + 1)].iter().map(renumbered).collect(), manners: manners.all }
    }

    /// None if one of its ends is gone.
    #[inline(always)]
    pub(crate) fn edge(&self, index: usize, numbering: &Numbering) -> Option<Edge> {
        let StoredEdge { from, to, site, manner } = native(&self.edges[index]);
        let Manner { kind, provenance, in_handler, is_deferred, by_name, dispatch } =
            native(&self.manners[manner as usize]);
        let (from, to) = (numbering.id(from)?, numbering.id(to)?);
        let dispatch = dispatch.map(|receiver| numbering.id(receiver).unwrap_or(to));
        Some(Edge { from, site, to, kind, provenance, in_handler, is_deferred, by_name, dispatch })
    }

    /// The indexes of some of a node's edges, but for those of files that a later segment has replaced.
    #[inline]
    pub(crate) fn at(live: Live<'_, Edges>, node: Key, side: Side) -> impl Iterator<Item = usize> {
        let ArchivedEdges { incoming, structure, .. } = live.data;
        let (table, found) = match side {
            Side::Incoming => (incoming, incoming.find_twins(node.0 * 2)),
            Side::IncomingStructure => (incoming, incoming.find(node.0 * 2 + 1)),
            Side::OutgoingStructure => (structure, structure.find(node.0)),
        };
        let is_live = move |&index: &usize| {
            let first_edges = &live.data.first_edges;
            let is_before = |file: u32| first_edges[file as usize].to_native() as usize <= index;
            live.is_whole || live.places.holds(is_before)
        };
        found.map(|position| table.value(position) as usize).filter(is_live)
    }

    /// How many there are of all kinds.
    #[inline]
    pub(crate) fn count_ending_at(live: Live<'_, Edges>, target: Key) -> usize {
        match live.is_whole {
            true => live.data.incoming.find_twins(target.0 * 2).len(),
            false => ArchivedEdges::at(live, target, Side::Incoming).count(),
        }
    }
}
