//! The edges that start in a file, and the table that finds those that end at a node.

use std::ops::Range;

use quorum_segments::{Inverted, Layer, Live, native};
use rkyv::{Archive, Serialize};

use super::packed::Packed;
use super::{Key, Numbering};
use crate::{Dispatch, Edge, EdgeKind, NodeId};

/// Whether an edge is one of the few that say how types and methods are related. Those can be asked for alone.
fn is_structural(kind: EdgeKind) -> bool {
    matches!(
        kind,
        EdgeKind::Inherits | EdgeKind::Overrides | EdgeKind::Conforms | EdgeKind::Extends | EdgeKind::Declares
    )
}

/// Which of the edges that end at a node are meant.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    All,
    Structural,
}

/// One file's edges, in the order of their sources' ids, then of their sites.
#[derive(Default, PartialEq)]
pub(crate) struct Uses {
    /// Each with its source.
    edges: Vec<(Key, Packed)>,
    /// For each edge whose dispatch is within a receiver, that receiver.
    receivers: Vec<Key>,
}

impl Uses {
    /// Of edges that differ only in how sure they are, the surest is kept.
    pub(crate) fn new(mut edges: Vec<Edge>, numbering: &Numbering) -> Uses {
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.from, edge.site, edge.to, edge.kind));
        let receiver =
            |edge: &Edge| if let Dispatch::Within(it) = edge.dispatch { Some(numbering.key(it)) } else { None };
        Uses {
            edges: edges
                .iter()
                .map(|edge| (numbering.key(edge.from), Packed::of(edge, numbering.key(edge.to))))
                .collect(),
            receivers: edges.iter().filter_map(receiver).collect(),
        }
    }

    /// The kind and the ends of each structural edge.
    pub(crate) fn structure(&self) -> impl Iterator<Item = (EdgeKind, Key, Key)> {
        self.edges.iter().map(|&(from, edge)| (edge.kind(), from, edge.to())).filter(|&(kind, ..)| is_structural(kind))
    }

    pub(crate) fn rekeyed(self, rekey: &dyn Fn(Key) -> Option<Key>) -> Uses {
        let mut moved = Uses::default();
        let mut receivers = self.receivers.into_iter();
        for (from, edge) in self.edges {
            let receiver = edge.has_receiver().then(|| receivers.next()).flatten();
            if let Some((from, to)) = rekey(from).zip(rekey(edge.to())) {
                moved.edges.push((from, edge.with_target(to)));
                moved.receivers.extend(receiver.map(|receiver| rekey(receiver).unwrap_or(to)));
            }
        }
        moved
    }
}

/// A node that has edges.
#[derive(Archive, Serialize)]
struct Source {
    key: Key,
    first_edge: u32,
}

#[derive(Archive, Serialize)]
pub(crate) struct Edges {
    /// For each file, and one past the last, where its sources start.
    first_sources: Vec<u32>,
    /// With one more, which ends the last.
    sources: Vec<Source>,
    edges: Vec<Packed>,
    /// From an edge to its receiver.
    receivers: Inverted<u32>,
    /// From twice a target's key, plus one if the edge is structural, to edges. Each has its source's key, so that a
    /// walk need not read the edges that lead to what it has seen.
    incoming: Inverted<u32>,
    /// A bit for each key that `incoming` has, as most segments have no edge to a given node. Empty in a small segment.
    targets: Vec<u64>,
    /// From a source's key to its structural edges.
    structure: Inverted,
}

impl Layer for Edges {
    type Record = Uses;

    const SEGMENT_BYTES: usize = 48 << 20;

    fn weight(uses: &Uses) -> usize {
        size_of_val(&uses.edges[..]) + size_of_val(&uses.receivers[..])
    }

    fn of(records: Vec<Uses>) -> Edges {
        let mut first_sources = vec![0];
        let mut sources = Vec::new();
        let mut receivers = Vec::new();
        let mut edges: Vec<Packed> = Vec::with_capacity(records.iter().map(|uses| uses.edges.len()).sum());
        for uses in records {
            let within = uses.edges.iter().zip(edges.len() as u32..).filter(|((_, edge), _)| edge.has_receiver());
            receivers.extend(within.zip(&uses.receivers).map(|((_, index), receiver)| (index, 0, receiver.0)));
            for own in uses.edges.chunk_by(|a, b| a.0 == b.0) {
                sources.push(Source { key: own[0].0, first_edge: edges.len() as u32 });
                edges.extend(own.iter().map(|(_, edge)| edge));
            }
            first_sources.push(sources.len() as u32);
        }
        sources.push(Source { key: Key(0), first_edge: edges.len() as u32 });
        let all = sources.windows(2).flat_map(|pair| {
            (pair[0].first_edge..pair[1].first_edge).map(|index| (pair[0].key.0, index, edges[index as usize]))
        });
        let target = |edge: Packed| edge.to().0 * 2 + u32::from(is_structural(edge.kind()));
        let incoming = Inverted::of(all.clone().map(|(from, index, edge)| (target(edge), index, from)));
        let structural = all.filter(|&(.., edge)| is_structural(edge.kind()));
        let structure = Inverted::of(structural.map(|(from, index, _)| (from, index, ())));
        let words = edges.iter().map(|edge| edge.to().0 as usize / 64 + 1).max().unwrap_or(0);
        let mut targets = vec![0u64; if words * size_of::<u64>() <= edges.len() { words } else { 0 }];
        for key in edges.iter().map(|edge| edge.to().0 as usize) {
            if let Some(word) = targets.get_mut(key / 64) {
                *word |= 1 << (key % 64);
            }
        }
        Edges {
            first_sources,
            receivers: Inverted::of(receivers.into_iter()),
            targets,
            incoming,
            structure,
            sources,
            edges,
        }
    }

    fn records(segment: &ArchivedEdges, wanted: &[u32]) -> Vec<Uses> {
        wanted.iter().map(|&file| segment.uses(file as usize)).collect()
    }
}

impl ArchivedEdges {
    /// The indexes of the sources in some files.
    #[inline]
    pub(crate) fn sources_in(&self, files: Range<usize>) -> Range<usize> {
        self.first_sources[files.start].to_native() as usize..self.first_sources[files.end].to_native() as usize
    }

    /// Of those in one file, the one that is this node, if it is one.
    #[inline]
    pub(crate) fn source_of(&self, file: usize, node: NodeId, numbering: &Numbering) -> Range<usize> {
        let all = self.sources_in(file..file + 1);
        let found = self.sources[all.clone()].binary_search_by_key(&Some(node), |it| numbering.id(native(&it.key)));
        found.map_or(0..0, |at| all.start + at..all.start + at + 1)
    }

    /// The indexes of the edges of some sources.
    #[inline]
    pub(crate) fn indexes(&self, sources: Range<usize>) -> Range<usize> {
        self.sources[sources.start].first_edge.to_native() as usize
            ..self.sources[sources.end].first_edge.to_native() as usize
    }

    /// Those edges.
    #[inline]
    pub(crate) fn starting_at(&self, sources: Range<usize>, numbering: &Numbering) -> impl Iterator<Item = Edge> {
        let sources = sources.filter_map(|at| Some((numbering.id(native(&self.sources[at].key))?, at)));
        sources
            .flat_map(move |(from, at)| self.indexes(at..at + 1).filter_map(move |it| self.edge(from, it, numbering)))
    }

    fn receiver(&self, index: usize) -> Option<Key> {
        self.receivers.find(index as u32).next().map(|position| Key(self.receivers.payload(position).to_native()))
    }

    pub(crate) fn uses(&self, file: usize) -> Uses {
        let mut uses = Uses::default();
        for source in self.sources_in(file..file + 1) {
            for index in self.indexes(source..source + 1) {
                let edge: Packed = native(&self.edges[index]);
                uses.edges.push((native(&self.sources[source].key), edge));
                uses.receivers.extend(edge.has_receiver().then(|| self.receiver(index)).flatten());
            }
        }
        uses
    }

    #[inline]
    pub(crate) fn may_end_at(&self, node: Key) -> bool {
        let word = self.targets.get(node.0 as usize / 64).map_or(0, |word| word.to_native());
        if self.targets.is_empty() { !self.edges.is_empty() } else { word >> (node.0 % 64) & 1 == 1 }
    }

    /// The indexes of a node's structural edges, if this segment has the record of its file.
    #[inline]
    pub(crate) fn structure_of(&self, node: Key) -> impl Iterator<Item = usize> {
        self.structure.values(node.0).map(|index| index as usize)
    }

    /// None if its target is gone.
    #[inline(always)]
    pub(crate) fn edge(&self, from: NodeId, index: usize, numbering: &Numbering) -> Option<Edge> {
        let edge: Packed = native(&self.edges[index]);
        let to = numbering.id(edge.to())?;
        Some(edge.unpacked(from, to, || self.receiver(index).and_then(|key| numbering.id(key)).unwrap_or(to)))
    }

    /// The sources and indexes of the edges that end at a node, but for those of files that have been replaced.
    #[inline]
    pub(crate) fn ending_at(live: Live<'_, Edges>, node: Key, side: Side) -> impl Iterator<Item = (Key, usize)> {
        let incoming = &live.data.incoming;
        let found = match side {
            Side::All => incoming.find_twins(node.0 * 2),
            Side::Structural => incoming.find(node.0 * 2 + 1),
        };
        let read = |position| (Key(incoming.payload(position).to_native()), incoming.value(position) as usize);
        let is_live = move |&(_, index): &(Key, usize)| {
            let first_edge = |file: usize| live.data.indexes(live.data.sources_in(file..file)).start;
            live.is_whole || live.places.holds(|file| first_edge(file as usize) <= index)
        };
        found.map(read).filter(is_live)
    }

    /// How many end at a node.
    #[inline]
    pub(crate) fn count_ending_at(live: Live<'_, Edges>, target: Key) -> usize {
        match live.is_whole {
            true => live.data.incoming.find_twins(target.0 * 2).len(),
            false => ArchivedEdges::ending_at(live, target, Side::All).count(),
        }
    }
}
