//! The header that every file of the cache starts with, so that a cut, garbled or foreign one is never read.

use std::io::{self, Write};

use xxhash_rust::xxh3::xxh3_64;

/// Names the code that made the cache.
pub(crate) const VERSION: &str = env!("QUORUM_INDEX_VERSION");
const MAGIC: &[u8; 8] = b"quorumix";
/// A multiple of 16, which keeps the payload aligned.
pub(crate) const HEADER_BYTES: usize = 32;

fn header(payload: &[u8]) -> Vec<u8> {
    [MAGIC, VERSION.as_bytes(), &xxh3_64(payload).to_le_bytes()].concat()
}

pub(crate) fn write(mut file: impl Write, payload: &[u8]) -> io::Result<()> {
    file.write_all(&header(payload))?;
    file.write_all(payload)
}

/// The payload, if the bytes are whole and of this version.
pub(crate) fn open(bytes: &[u8]) -> Option<&[u8]> {
    let (found, payload) = bytes.split_at_checked(HEADER_BYTES)?;
    (found == header(payload)).then_some(payload)
}
