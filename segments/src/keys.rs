//! A layer whose records are sets of hashes, and which is asked who has one.

use rkyv::{Archive, Serialize};

use crate::{Inverted, Layer, Table};

/// Only the inverted form is kept.
#[derive(Archive, Serialize)]
pub struct Keys {
    records: u32,
    holders: Inverted,
}

impl Layer for Keys {
    /// Distinct.
    type Record = Vec<u32>;

    fn weight(keys: &Vec<u32>) -> usize {
        size_of_val(&keys[..])
    }

    fn of(records: Vec<Vec<u32>>) -> Keys {
        let pairs = records.iter().zip(0..).flat_map(|(keys, record)| keys.iter().map(move |&key| (key, record, ())));
        Keys { records: records.len() as u32, holders: Inverted::of(pairs) }
    }

    fn records(segment: &ArchivedKeys, wanted: &[u32]) -> Vec<Vec<u32>> {
        let mut all: Vec<Option<Vec<u32>>> = vec![None; segment.records.to_native() as usize];
        for &record in wanted {
            all[record as usize] = Some(Vec::new());
        }
        for (key, record) in segment.holders.pairs() {
            if let Some(keys) = &mut all[record as usize] {
                keys.push(key);
            }
        }
        all.into_iter().flatten().collect()
    }
}

impl Table<Keys> {
    /// The positions of the records that have a key, in no fixed order.
    pub fn holders(&self, key: u32) -> impl Iterator<Item = u32> {
        self.live().flat_map(move |live| live.data.holders.values(key).filter_map(move |record| live.position(record)))
    }
}
