//! The header that every file of the cache starts with, so that a cut, garbled or foreign one is never read.

use std::fs::File;
use std::io::{self, Seek, Write};

use quorum_segments::Fill;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// Names the code that made the cache.
pub(crate) const VERSION: &str = env!("QUORUM_INDEX_VERSION");
const MAGIC: &[u8; 8] = b"quorumix";
/// A multiple of 16, which keeps the payload aligned.
pub(crate) const HEADER_BYTES: usize = 32;

fn header(checksum: u64) -> Vec<u8> {
    [MAGIC, VERSION.as_bytes(), &checksum.to_le_bytes()].concat()
}

pub(crate) fn write(mut file: impl Write, payload: &[u8]) -> io::Result<()> {
    file.write_all(&[&header(xxh3_64(payload)), payload].concat())
}

/// A file that keeps the checksum of what is written to it.
struct Summing<'f> {
    file: &'f File,
    sum: Xxh3Default,
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sum.update(bytes);
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// For a payload too large to be worth a copy in memory.
pub(crate) fn stream(mut file: &File, fill: Fill) -> io::Result<()> {
    file.write_all(&[0; HEADER_BYTES])?;
    let mut out = Summing { file, sum: Xxh3Default::new() };
    fill(&mut out)?;
    file.rewind()?;
    file.write_all(&header(out.sum.digest()))
}

/// The payload, if the bytes are whole and of this version.
pub(crate) fn open(bytes: &[u8]) -> Option<&[u8]> {
    let (found, payload) = bytes.split_at_checked(HEADER_BYTES)?;
    (found == header(xxh3_64(payload))).then_some(payload)
}
