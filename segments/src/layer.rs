//! What a table holds.

use std::io::{BufWriter, Write};

use rkyv::api::high::{HighDeserializer, HighSerializer};
use rkyv::rancor::{Failure, Infallible, ResultExt, Strategy};
use rkyv::ser::allocator::ArenaHandle;
use rkyv::ser::writer::IoWriter;
use rkyv::{Archive, Deserialize, Serialize};

/// What a segment is serialised into.
pub type Sink<'w, 'a> = HighSerializer<IoWriter<BufWriter<&'w mut dyn Write>>, ArenaHandle<'a>, Failure>;

/// The form in which a segment holds its records.
pub trait Layer: Sized + for<'w, 'a> Serialize<Sink<'w, 'a>> + Archive<Archived: Sync> + 'static {
    /// One record, before it is stored.
    type Record: Send;

    /// A writer holds no more than this before it stores a segment. With more, a look-up has fewer segments to ask.
    const SEGMENT_BYTES: usize = 24 << 20;

    /// About how many bytes of memory a record takes.
    fn weight(record: &Self::Record) -> usize;

    /// A segment of these records, which are numbered from 0. There are fewer than 65,536.
    fn of(records: Vec<Self::Record>) -> Self;

    /// Reads some back, for a merge. `wanted` rises.
    fn records(segment: &Self::Archived, wanted: &[u32]) -> Vec<Self::Record>;
}

/// A record that knows about how many bytes it takes.
pub trait Weigh {
    /// That number.
    fn weight(&self) -> usize;
}

/// Records as they are, one after the other.
#[derive(Archive, Serialize)]
pub struct Plain<R>(pub Vec<R>);

impl<R> Layer for Plain<R>
where
    R: Weigh + Send + Archive + for<'w, 'a> Serialize<Sink<'w, 'a>> + 'static,
    R::Archived: Sync + Deserialize<R, HighDeserializer<Failure>>,
{
    type Record = R;

    fn weight(record: &R) -> usize {
        record.weight()
    }

    fn of(records: Vec<R>) -> Plain<R> {
        Plain(records)
    }

    fn records(segment: &ArchivedPlain<R>, wanted: &[u32]) -> Vec<R> {
        let read = |&record: &u32| rkyv::deserialize::<R, Failure>(&segment.0[record as usize]);
        wanted.iter().map(|record| read(record).expect("only an allocation could fail")).collect()
    }
}

/// An archived value in its usual form.
#[inline]
pub fn native<T: Archive>(archived: &T::Archived) -> T
where
    T::Archived: Deserialize<T, Strategy<(), Infallible>>,
{
    rkyv::api::low::deserialize(archived).always_ok()
}
