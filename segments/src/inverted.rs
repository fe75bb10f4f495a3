//! A table from numbers to numbers, at about four bytes a pair.

use std::ops::Range;

use rkyv::{Archive, Serialize};

/// A bucket has about this many pairs, which is one line of the processor's cache.
const BUCKET_PAIRS: usize = 16;

/// Pairs of a key and a value, each with an optional payload.
///
/// A key's high bits pick a bucket. Its low bits share one number with the value, so each bucket sorts by both.
#[derive(Archive, Serialize)]
pub struct Inverted<P = ()> {
    low_bits: u8,
    value_bits: u8,
    /// For each bucket, and one past the last, where its entries start.
    starts: Vec<u32>,
    entries: Vec<u32>,
    payloads: Vec<P>,
}

fn bits(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

impl<P: Copy + Default> Inverted<P> {
    /// The pairs are gone through several times, and so need never be held. Values must be under 2^30.
    pub fn of(pairs: impl Iterator<Item = (u32, u32, P)> + Clone) -> Inverted<P> {
        let (count, keys, values) = pairs
            .clone()
            .fold((0, 0, 0), |(count, keys, values), (key, value, _)| (count + 1, key | keys, value | values));
        let key_bits = bits(keys);
        let value_bits = bits(values).max(1);
        let low_bits = key_bits.saturating_sub(bits((count / BUCKET_PAIRS) as u32)).clamp(1, u32::BITS - value_bits);
        let mut starts = vec![0u32; (keys >> low_bits) as usize + 2];
        pairs.clone().for_each(|(key, ..)| starts[(key >> low_bits) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);

        let mut next = starts.clone();
        let mut filled = vec![(0, P::default()); count];
        pairs.for_each(|(key, value, payload)| {
            let slot = &mut next[(key >> low_bits) as usize];
            filled[*slot as usize] = ((key & ((1 << low_bits) - 1)) << value_bits | value, payload);
            *slot += 1;
        });
        for bounds in starts.windows(2) {
            filled[bounds[0] as usize..bounds[1] as usize].sort_unstable_by_key(|(entry, _)| *entry);
        }
        let payloads = if size_of::<P>() == 0 { Vec::new() } else { filled.iter().map(|it| it.1).collect() };
        let entries = filled.into_iter().map(|(entry, _)| entry).collect();
        Inverted { low_bits: low_bits as u8, value_bits: value_bits as u8, starts, entries, payloads }
    }
}

impl<P: Archive> ArchivedInverted<P> {
    /// The positions of a key's pairs, which are in the order of their values.
    #[inline]
    pub fn find(&self, key: u32) -> Range<usize> {
        self.between(key, key)
    }

    /// Those of an even key, then those of the odd one after it.
    #[inline]
    pub fn find_twins(&self, key: u32) -> Range<usize> {
        self.between(key & !1, key | 1)
    }

    /// Both keys must be of one bucket.
    #[inline]
    fn between(&self, first: u32, last: u32) -> Range<usize> {
        let Some([start, end, ..]) = self.starts.get((first >> self.low_bits) as usize..) else { return 0..0 };
        let start = start.to_native() as usize;
        let entries = &self.entries[start..end.to_native() as usize];
        let mask = (1 << self.low_bits) - 1;
        let from = entries.partition_point(|entry| entry.to_native() >> self.value_bits < first & mask);
        let count = entries[from..].partition_point(|entry| entry.to_native() >> self.value_bits <= last & mask);
        start + from..start + from + count
    }

    /// The value at a position.
    #[inline]
    pub fn value(&self, position: usize) -> u32 {
        self.entries[position].to_native() & ((1 << self.value_bits) - 1)
    }

    /// The payload at a position.
    #[inline]
    pub fn payload(&self, position: usize) -> &P::Archived {
        &self.payloads[position]
    }

    /// A key's values, in order.
    #[inline]
    pub fn values(&self, key: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.find(key).map(|position| self.value(position))
    }

    /// Every key and value, in the order of their positions.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.starts.windows(2).zip(0u32..).flat_map(move |(bounds, bucket)| {
            (bounds[0].to_native() as usize..bounds[1].to_native() as usize).map(move |position| {
                let low = self.entries[position].to_native() >> self.value_bits;
                (bucket << self.low_bits | low, self.value(position))
            })
        })
    }
}
