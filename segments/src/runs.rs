//! A long sequence of numbers that mostly count up by one, and its inverse.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

/// From the position `start` on, the items are those of `source` from `offset` on.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the type's comment covers them")]
pub struct Run {
    pub start: u32,
    pub len: u32,
    pub source: u32,
    pub offset: u32,
}

/// Says for each position which item of which source stands there.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default)]
pub struct Runs(Vec<Run>);

impl Runs {
    /// How many positions there are.
    pub fn end(&self) -> u32 {
        self.0.last().map_or(0, |last| last.start + last.len)
    }

    /// In the order of their positions.
    pub fn all(&self) -> &[Run] {
        &self.0
    }

    /// Appends some items of a source.
    pub fn push(&mut self, source: u32, items: Range<u32>) {
        let (start, len) = (self.end(), items.end - items.start);
        match self.0.last_mut() {
            _ if len == 0 => {}
            Some(last) if last.source == source && last.offset + last.len == items.start => last.len += len,
            _ => self.0.push(Run { start, len, source, offset: items.start }),
        }
    }

    /// The sources and items at some positions.
    pub fn slice(&self, positions: Range<u32>) -> impl Iterator<Item = (u32, Range<u32>)> {
        let first = self.0.partition_point(|run| run.start + run.len <= positions.start);
        let runs = self.0[first..].iter().take_while(move |run| run.start < positions.end);
        runs.map(move |run| {
            let [start, end] = [positions.start.max(run.start), positions.end.min(run.start + run.len)];
            (run.source, run.offset + (start - run.start)..run.offset + (end - run.start))
        })
    }

    /// The source and the item at one position. None past the end.
    #[inline]
    pub fn at(&self, position: u32) -> Option<(u32, u32)> {
        let run = self.0.get(self.0.partition_point(|run| run.start + run.len <= position))?;
        Some((run.source, run.offset + (position - run.start)))
    }

    /// The inverse, for each of the first sources.
    pub fn places(&self, sources: usize) -> Vec<Places> {
        let mut all = vec![Places::default(); sources];
        for run in &self.0 {
            if let Some(places) = all.get_mut(run.source as usize) {
                places.0.push(*run);
            }
        }
        for places in &mut all {
            places.0.sort_unstable_by_key(|run| run.offset);
        }
        all
    }
}

/// Where the items of one source stand.
#[derive(Clone, Default)]
pub struct Places(Vec<Run>);

impl Places {
    /// None for an item that stands nowhere.
    #[inline]
    pub fn position(&self, item: u32) -> Option<u32> {
        let run = self.0.get(self.0.partition_point(|run| run.offset + run.len <= item))?;
        Some(run.start + item.checked_sub(run.offset)?)
    }

    /// Whether the last item of which `is_reached` holds stands somewhere. It must hold up to that item, and not after.
    #[inline]
    pub fn holds(&self, is_reached: impl Fn(u32) -> bool) -> bool {
        let run = self.0.get(self.0.partition_point(|run| is_reached(run.offset + run.len)));
        run.is_some_and(|run| is_reached(run.offset))
    }

    /// How many items stand somewhere.
    pub fn count(&self) -> u32 {
        self.0.iter().map(|run| run.len).sum()
    }

    /// Those items, in order.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().map(|run| run.offset..run.offset + run.len)
    }
}
