//! A sequence of records, read in place from its segments.

use std::marker::PhantomData;
use std::sync::Arc;

use rkyv::{Archive, Deserialize, Serialize};

use crate::{Layer, Places, Plain, Runs, Segment, Shelf};

/// The source of the positions that have no record.
pub(crate) const NO_SEGMENT: u32 = u32::MAX;

/// What a manifest must say of a table.
#[derive(Archive, Serialize, Deserialize, Clone, Default)]
pub struct Plan {
    /// Each one's id, its count of records, and whether it is full.
    segments: Vec<(u64, u32, bool)>,
    runs: Runs,
}

#[derive(Default)]
struct Parts {
    segments: Vec<Segment>,
    /// For each segment.
    places: Vec<Places>,
    runs: Runs,
}

/// It never changes, and is cheap to clone. A position may lack a record.
pub struct Table<L>(Arc<Parts>, PhantomData<fn() -> L>);

impl<L> Clone for Table<L> {
    fn clone(&self) -> Table<L> {
        Table(Arc::clone(&self.0), PhantomData)
    }
}

impl<L> Default for Table<L> {
    fn default() -> Table<L> {
        Table(Arc::default(), PhantomData)
    }
}

/// A segment, some of whose records a table uses.
pub struct Live<'t, L: Layer> {
    /// All of its records.
    pub data: &'t L::Archived,
    /// Whether the table uses them all.
    pub is_whole: bool,
    /// Where those that it uses stand.
    pub places: &'t Places,
}

impl<L: Layer> Clone for Live<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L: Layer> Copy for Live<'_, L> {}

impl<L: Layer> Live<'_, L> {
    /// None for a record that another has replaced.
    #[inline]
    pub fn position(self, record: u32) -> Option<u32> {
        self.places.position(record)
    }
}

impl<L> Table<L> {
    /// The segments must be archives of `L`.
    pub(crate) fn new(segments: Vec<Segment>, runs: Runs) -> Table<L> {
        Table(Arc::new(Parts { places: runs.places(segments.len()), segments, runs }), PhantomData)
    }

    /// None if a segment is gone or damaged.
    ///
    /// # Safety
    /// The plan must be that of a table of this same layer, as this build lays it out.
    pub unsafe fn open(plan: Plan, shelf: &dyn Shelf) -> Option<Table<L>> {
        let open = |(id, records, is_full)| Some(Segment::new(id, records, is_full, shelf.get(id)?));
        Some(Table::new(plan.segments.into_iter().map(open).collect::<Option<_>>()?, plan.runs))
    }

    /// What it takes to open it again.
    pub fn plan(&self) -> Plan {
        let segments = self.0.segments.iter().map(|it| (it.id, it.records, it.is_full)).collect();
        Plan { segments, runs: self.0.runs.clone() }
    }

    /// The sources of its runs.
    pub fn segments(&self) -> &[Segment] {
        &self.0.segments
    }

    /// Which record of which segment stands at each position.
    pub fn runs(&self) -> &Runs {
        &self.0.runs
    }

    /// How many positions it has.
    pub fn end(&self) -> u32 {
        self.0.runs.end()
    }
}

impl<L: Layer> Table<L> {
    /// The segment that is a run's source, if there is one.
    #[inline]
    pub fn data(&self, source: u32) -> Option<&L::Archived> {
        self.0.segments.get(source as usize).map(Self::archive)
    }

    #[inline]
    fn archive(segment: &Segment) -> &L::Archived {
        // SAFETY: a writer of this layer made the segment, or `open` was promised so, and a shelf keeps bytes as they are.
        unsafe { rkyv::access_unchecked(segment.bytes()) }
    }

    /// The segment that has the record at a position, and the record's number there.
    #[inline]
    pub fn at(&self, position: u32) -> Option<(&L::Archived, usize)> {
        let (source, record) = self.0.runs.at(position)?;
        Some((self.data(source)?, record as usize))
    }

    /// Its segments.
    #[inline]
    pub fn live(&self) -> impl Iterator<Item = Live<'_, L>> + Clone {
        self.live_if(|_| true)
    }

    /// Those of them that pass a test.
    #[inline]
    pub fn live_if(&self, test: impl Fn(&L::Archived) -> bool + Clone) -> impl Iterator<Item = Live<'_, L>> + Clone {
        let passing =
            self.0.segments.iter().zip(&self.0.places).filter(move |(segment, _)| test(Self::archive(segment)));
        passing.map(|(segment, places)| {
            let is_whole = places.ranges().next() == Some(0..segment.records);
            Live { data: Self::archive(segment), is_whole, places }
        })
    }

    /// Each position that has a record, as [`Table::at`] gives it.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &L::Archived, usize)> + Clone {
        let runs = self.0.runs.all().iter().filter_map(|run| Some((run, self.data(run.source)?)));
        runs.flat_map(|(run, data)| (0..run.len).map(move |at| (run.start + at, data, (run.offset + at) as usize)))
    }

    /// The positions that have no record, or one of which `is_wanted` holds.
    pub fn missing_or(&self, is_wanted: impl Fn(&L::Archived, usize) -> bool) -> Vec<u32> {
        let mut found = Vec::new();
        for run in self.0.runs.all() {
            let data = self.data(run.source);
            let is_found = |&at: &u32| data.is_none_or(|data| is_wanted(data, (run.offset + at) as usize));
            found.extend((0..run.len).filter(is_found).map(|at| run.start + at));
        }
        found
    }

    /// Reads back the records at some positions, with one pass over each segment.
    pub fn records(&self, positions: &[u32]) -> Vec<Option<L::Record>> {
        let located = positions.iter().enumerate().filter_map(|(at, &it)| Some((self.0.runs.at(it)?, at)));
        let mut located: Vec<((u32, u32), usize)> = located.collect();
        located.sort_unstable();
        let mut records: Vec<Option<L::Record>> = positions.iter().map(|_| None).collect();
        for group in located.chunk_by(|a, b| a.0.0 == b.0.0) {
            let Some(data) = self.data(group[0].0.0) else { continue };
            let wanted: Vec<u32> = group.iter().map(|((_, record), _)| *record).collect();
            group.iter().zip(L::records(data, &wanted)).for_each(|((_, at), record)| records[*at] = Some(record));
        }
        records
    }
}

impl<R: Archive> Table<Plain<R>>
where
    Plain<R>: Layer<Archived = crate::layer::ArchivedPlain<R>>,
{
    /// The record at a position.
    #[inline]
    pub fn get(&self, position: u32) -> Option<&R::Archived> {
        self.at(position).map(|(data, record)| &data.0[record])
    }

    /// As that of a slice. Every position must have a record.
    pub fn partition_point(&self, is_before: impl Fn(&R::Archived) -> bool) -> u32 {
        let mut low = 0;
        let mut high = self.end();
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_some_and(&is_before) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Each record, with its position.
    pub fn each(&self) -> impl Iterator<Item = (u32, &R::Archived)> + Clone {
        self.iter().map(|(position, data, record)| (position, &data.0[record]))
    }
}
