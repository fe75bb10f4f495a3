//! Which words a file holds, exactly as they are spelt. A search for a name reads only the files that have it.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a run of ASCII letters, digits and underscores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spelling(pub(crate) u32);

static IS_INSIDE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline]
pub(crate) fn is_inside(byte: u8) -> bool {
    IS_INSIDE[usize::from(byte)]
}

impl Spelling {
    /// Those of a text. A file that holds the text as whole words has them all.
    pub fn all(text: &[u8]) -> impl Iterator<Item = Spelling> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end + text[end..].iter().position(|&byte| is_inside(byte))?;
            end = text[start..].iter().position(|&byte| !is_inside(byte)).map_or(text.len(), |at| start + at);
            Some(Spelling(xxh3_64(&text[start..end]) as u32))
        })
    }
}

/// Distinct.
pub(crate) fn of_text(text: &str) -> Vec<u32> {
    let mut distinct = FxHashSet::with_capacity_and_hasher(text.len() / 32, Default::default());
    distinct.extend(Spelling::all(text.as_bytes()).map(|spelling| spelling.0));
    distinct.into_iter().collect()
}
