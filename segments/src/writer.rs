//! Makes the next table from the last, and merges segments so that they stay few.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::table::NO_SEGMENT;
use crate::{Layer, Memory, Runs, Segment, Shelf, Table};

const SEGMENT_RECORDS: usize = u16::MAX as usize;
/// So many segments of about the same number of records are merged into one.
const MERGE_FACTOR: u32 = 4;
/// A merge reads so many records back at a time.
const MERGE_RECORDS: usize = 2_048;

/// Is told what stands at each position of the next table, from the first to the last.
pub struct Writer<'a, L: Layer> {
    old: &'a Table<L>,
    shelf: &'a dyn Shelf,
    /// The old ones, then the new. Pending records will be in the one after these.
    segments: Vec<Segment>,
    runs: Runs,
    pending: Vec<L::Record>,
    weight: usize,
}

impl<'a, L: Layer> Writer<'a, L> {
    /// One that has been told nothing yet.
    pub fn new(old: &'a Table<L>, shelf: &'a dyn Shelf) -> Writer<'a, L> {
        Writer { old, shelf, segments: old.segments().to_vec(), runs: Runs::default(), pending: Vec::new(), weight: 0 }
    }

    /// Appends what the old table has at some positions.
    pub fn keep(&mut self, positions: Range<u32>) {
        self.old.runs().slice(positions).for_each(|(source, records)| self.runs.push(source, records));
    }

    /// Appends a new record.
    pub fn add(&mut self, record: L::Record) {
        let number = self.pending.len() as u32;
        self.runs.push(self.segments.len() as u32, number..number + 1);
        self.weight += size_of::<L::Record>() + L::weight(&record);
        self.pending.push(record);
        if self.weight >= L::SEGMENT_BYTES || self.pending.len() == SEGMENT_RECORDS {
            self.flush(true);
        }
    }

    /// Where no position comes or goes: keeps all up to this one, and gives it a new record.
    pub fn replace(&mut self, position: u32, record: L::Record) {
        self.keep(self.runs.end()..position);
        self.add(record);
    }

    /// The end of such replacements.
    pub fn keep_the_rest(mut self) -> Table<L> {
        self.keep(self.runs.end()..self.old.end());
        self.finish()
    }

    fn flush(&mut self, is_full: bool) {
        let records = std::mem::take(&mut self.pending);
        let weight = std::mem::take(&mut self.weight);
        if !records.is_empty() {
            self.segments.push(Segment::of::<L>(records, weight, is_full, self.shelf));
        }
    }

    /// The table, with only the segments that it uses.
    pub fn finish(mut self) -> Table<L> {
        self.flush(false);
        let (mut segments, mut runs, mut numbers) = (Vec::new(), Runs::default(), vec![None; self.segments.len()]);
        for run in self.runs.all() {
            let Some(number) = numbers.get_mut(run.source as usize) else {
                runs.push(NO_SEGMENT, run.start..run.start + run.len);
                continue;
            };
            let number = *number.get_or_insert_with(|| {
                segments.push(self.segments[run.source as usize].clone());
                segments.len() as u32 - 1
            });
            runs.push(number, run.offset..run.offset + run.len);
        }
        Table::new(segments, runs)
    }
}

impl<L: Layer> Table<L> {
    /// The same records at other positions. The items of source 0 are old positions; any others get no record.
    pub fn rearranged(&self, origins: &Runs) -> Table<L> {
        let mut writer = Writer::new(self, &Memory);
        for run in origins.all() {
            match run.source {
                0 => writer.keep(run.offset..run.offset + run.len),
                _ => writer.runs.push(NO_SEGMENT, run.start..run.start + run.len),
            }
        }
        writer.finish()
    }

    /// The same records, in fewer segments if that is due.
    ///
    /// Merges are by tiers of size, so a record is copied only a few times however many edits follow it.
    pub fn merged(&self, shelf: &dyn Shelf) -> Table<L> {
        let mut due = Vec::new();
        let mut tiers = BTreeMap::<u32, Vec<u32>>::new();
        for ((segment, live), source) in self.segments().iter().zip(self.live()).zip(0..) {
            let used = live.places.count();
            if used * 2 < segment.records {
                due.push(source);
            } else if !segment.is_full {
                tiers.entry(used.ilog(MERGE_FACTOR)).or_default().push(source);
            }
        }
        due.extend(tiers.into_values().filter(|tier| tier.len() >= MERGE_FACTOR as usize).flatten());
        if due.is_empty() { self.clone() } else { self.rewritten(|source| due.contains(&source), shelf, |it| it) }
    }

    /// Every record, converted, in as few segments and runs as can be.
    pub fn compacted(&self, shelf: &dyn Shelf, convert: impl Fn(L::Record) -> L::Record) -> Table<L> {
        self.rewritten(|_| true, shelf, convert)
    }

    fn rewritten(
        &self,
        is_due: impl Fn(u32) -> bool,
        shelf: &dyn Shelf,
        convert: impl Fn(L::Record) -> L::Record,
    ) -> Table<L> {
        let runs = self.runs().all().iter().filter(|run| is_due(run.source));
        let positions: Vec<u32> = runs.flat_map(|run| run.start..run.start + run.len).collect();
        let mut writer = Writer::new(self, shelf);
        for some in positions.chunks(MERGE_RECORDS) {
            for (&position, record) in some.iter().zip(self.records(some)) {
                if let Some(record) = record {
                    writer.replace(position, convert(record));
                }
            }
        }
        writer.keep_the_rest()
    }
}
