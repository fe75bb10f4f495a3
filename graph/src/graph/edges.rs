//! Edges, gathered from the four tables that hold them.

use std::ops::Range;

use quorum_segments::{Live, Table};

use super::{File, Graph, Node};
use crate::stored::{ArchivedEdges, Edges, Key, Side};
use crate::{Edge, FileId, NodeId};

impl Graph {
    #[inline]
    fn edge_tables(&self) -> impl Iterator<Item = &Table<Edges>> {
        let tables = &self.tables;
        [&tables.resolved, &tables.fitted, &tables.guessed, &tables.linked].into_iter()
    }

    #[inline]
    fn segments_with_edges_to(&self, node: Key) -> impl Iterator<Item = Live<'_, Edges>> {
        self.edge_tables().flat_map(move |table| table.live_if(move |data| data.may_end_at(node)))
    }

    /// Every edge, in the order of files.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.files().flat_map(File::edges)
    }

    /// How many those are.
    pub fn edge_count(&self) -> usize {
        let segments = self.edge_tables().flat_map(Table::live);
        let counts = segments.flat_map(|live| {
            live.places.ranges().map(move |files| {
                live.data.indexes(live.data.sources_in(files.start as usize..files.end as usize)).len()
            })
        });
        counts.sum()
    }

    /// The edges of some of a file's sources, in order. `pick` is given a segment and the file's number there.
    #[inline]
    fn picked<P: Fn(&ArchivedEdges, usize) -> Range<usize>>(
        &self,
        file: FileId,
        pick: P,
    ) -> impl Iterator<Item = Edge> + use<'_, P> {
        let decode = |(data, range): (&'_ ArchivedEdges, Range<usize>), into: &mut Vec<Edge>| {
            data.starting_at(range, &self.numbering).for_each(|edge| into.push(edge));
        };
        // Mostly only one table has any, and then nothing needs to be copied.
        let mut only = None;
        let mut merged = Vec::new();
        for (data, record) in self.edge_tables().filter_map(|table| table.at(file.0)) {
            let range = pick(data, record);
            match (range.is_empty(), only.is_none() && merged.is_empty()) {
                (true, _) => {}
                (false, true) => only = Some((data, range)),
                (false, false) => only.take().into_iter().chain([(data, range)]).for_each(|it| decode(it, &mut merged)),
            }
        }
        merged.sort();
        let only = only.into_iter().flat_map(|(data, range)| data.starting_at(range, &self.numbering));
        only.chain(merged)
    }
}

impl File<'_> {
    pub(crate) fn edges(self) -> impl Iterator<Item = Edge> {
        self.graph.picked(self.id, |data, record| data.sources_in(record..record + 1))
    }
}

impl Node<'_> {
    /// The uses that are written in it, in the order of their lines.
    #[inline]
    pub fn outgoing(self) -> impl Iterator<Item = Edge> {
        self.graph.picked(self.file, move |data, record| data.source_of(record, self.id, &self.graph.numbering))
    }

    /// Its uses, in the order of their files.
    pub fn incoming(self) -> impl Iterator<Item = Edge> {
        self.incoming_sorted(|_| true).into_iter()
    }

    /// The same in no order, which is quicker where that doesn't matter.
    #[inline]
    pub fn incoming_unordered(self) -> impl Iterator<Item = Edge> {
        self.unordered(Side::All, |_| true)
    }

    /// Those of them whose sources are wanted. The others are not even read.
    #[inline]
    pub(crate) fn incoming_from(self, is_wanted: impl Fn(NodeId) -> bool + Copy) -> impl Iterator<Item = Edge> {
        self.unordered(Side::All, is_wanted)
    }

    /// The same in the order of their files.
    pub(crate) fn incoming_sorted(self, is_wanted: impl Fn(NodeId) -> bool + Copy) -> Vec<Edge> {
        self.in_order(Side::All, is_wanted)
    }

    /// How many uses it has, which is quicker to tell.
    pub fn incoming_count(self) -> usize {
        let key = self.key();
        self.graph.segments_with_edges_to(key).map(|live| ArchivedEdges::count_ending_at(live, key)).sum()
    }

    /// Those of its uses that inherit, override, conform to, extend or declare it. A hub has far fewer of these.
    pub fn incoming_structure(self) -> impl Iterator<Item = Edge> {
        self.in_order(Side::Structural, |_| true).into_iter()
    }

    /// What it inherits, overrides, conforms to, extends or declares.
    pub fn outgoing_structure(self) -> impl Iterator<Item = Edge> {
        let key = self.key();
        let numbering = &self.graph.numbering;
        let mut edges = Vec::new();
        for (data, _) in self.graph.edge_tables().filter_map(|table| table.at(self.file.0)) {
            edges.extend(data.structure_of(key).filter_map(|index| data.edge(self.id, index, numbering)));
        }
        edges.sort_unstable();
        edges.into_iter()
    }

    #[inline]
    fn unordered(self, side: Side, is_wanted: impl Fn(NodeId) -> bool + Copy) -> impl Iterator<Item = Edge> {
        let key = self.key();
        let numbering = &self.graph.numbering;
        self.graph.segments_with_edges_to(key).flat_map(move |live| {
            ArchivedEdges::ending_at(live, key, side).filter_map(move |(from, index)| {
                live.data.edge(numbering.id(from).filter(|&from| is_wanted(from))?, index, numbering)
            })
        })
    }

    fn in_order(self, side: Side, is_wanted: impl Fn(NodeId) -> bool + Copy) -> Vec<Edge> {
        let mut edges = Vec::new();
        self.unordered(side, is_wanted).for_each(|edge| edges.push(edge));
        // The stable sort is quick on the sorted runs that segments bring.
        edges.sort();
        edges
    }
}
