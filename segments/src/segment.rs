//! One immutable archive, and where such archives are kept.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use rkyv::rancor::Failure;
use rkyv::ser::writer::IoWriter;
use rkyv::util::AlignedVec;

use crate::Layer;

/// Small enough to stay in the processor's cache.
const BUFFER_BYTES: usize = 128 << 10;

/// Aligned to 16, and never changed or moved.
pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Writes a segment's bytes. It may be called again.
pub type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Keeps the bytes of segments.
///
/// # Safety
/// Both methods must give exactly the bytes that were written under the id, as [`Bytes`] describes them.
pub unsafe trait Shelf: Sync {
    /// Takes a segment of about so many bytes. It can't fail: memory is the last resort.
    fn put(&self, id: u64, size: usize, fill: Fill) -> Bytes;

    /// None if it is gone or damaged.
    fn get(&self, id: u64) -> Option<Bytes>;
}

/// The shelf of what is never stored.
pub struct Memory;

struct Aligned(AlignedVec);

impl AsRef<[u8]> for Aligned {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

// SAFETY: it gives back the very buffer that was filled, which is aligned to 16.
unsafe impl Shelf for Memory {
    fn put(&self, _: u64, _: usize, fill: Fill) -> Bytes {
        let mut bytes = AlignedVec::new();
        fill(&mut bytes).expect("memory takes any write, and a segment is far smaller than an archive can address");
        Arc::new(Aligned(bytes))
    }

    fn get(&self, _: u64) -> Option<Bytes> {
        None
    }
}

/// A segment of any layer.
#[derive(Clone)]
pub struct Segment {
    /// Random, so that no two processes give one id to different bytes.
    pub id: u64,
    /// How many records it has, whether or not they are still used.
    pub(crate) records: u32,
    /// Whether it is as large as segments get.
    pub(crate) is_full: bool,
    /// The same bytes, with no call to find them. It must not outlive `_owner`.
    bytes: &'static [u8],
    _owner: Bytes,
}

impl Segment {
    pub(crate) fn new(id: u64, records: u32, is_full: bool, owner: Bytes) -> Segment {
        // SAFETY: the bytes never move, `owner` keeps them alive, and they are lent only for as long as `self` is.
        let bytes = unsafe { &*std::ptr::from_ref::<[u8]>((*owner).as_ref()) };
        Segment { id, records, is_full, bytes, _owner: owner }
    }

    pub(crate) fn of<L: Layer>(records: Vec<L::Record>, weight: usize, is_full: bool, shelf: &dyn Shelf) -> Segment {
        let id = RandomState::new().hash_one(weight);
        let count = records.len() as u32;
        let data = L::of(records);
        let fill = |out: &mut dyn Write| {
            let sink = IoWriter::new(BufWriter::with_capacity(BUFFER_BYTES.min(weight), out));
            rkyv::api::high::to_bytes_in::<_, Failure>(&data, sink).map_err(io::Error::other)?.into_inner().flush()
        };
        Segment::new(id, count, is_full, shelf.put(id, weight, &fill))
    }

    /// Its archive.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes
    }
}
