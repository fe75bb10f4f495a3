//! A sparse vector of hashed features.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The first buckets are kept for features that every example has, so that nothing collides with them.
const DENSE_BUCKETS: usize = 512;

/// What a model is given.
#[derive(Clone, Default)]
pub struct Features {
    dense: Vec<f32>,
    hashed: Vec<(u32, f32)>,
}

impl Features {
    /// Each feature's row in a model of so many buckets, and its value.
    pub fn in_buckets(&self, buckets: usize) -> impl Iterator<Item = (usize, f32)> {
        let bucket = move |hash: u32| DENSE_BUCKETS + hash as usize % (buckets - DENSE_BUCKETS);
        let hashed = self.hashed.iter().map(move |&(hash, value)| (bucket(hash), value));
        self.dense.iter().copied().enumerate().chain(hashed)
    }

    /// How many come first, and are known by their position.
    pub fn dense_count(&self) -> usize {
        self.dense.len()
    }

    /// Adds features that are known by their position, which must be the same for every example.
    pub(super) fn add_dense(&mut self, values: impl IntoIterator<Item = f32>) {
        self.dense.extend(values);
    }

    pub(super) fn add(&mut self, parts: &[&str], value: f32) {
        self.hashed.push((hash(parts), value));
    }

    /// Adds features that together have this length, so that a long question weighs no more than a short one.
    pub(super) fn add_block(&mut self, mut hashes: Vec<u32>, length: f32) {
        hashes.sort_unstable();
        hashes.dedup();
        let value = length / (hashes.len().max(1) as f32).sqrt();
        self.hashed.extend(hashes.into_iter().map(|hash| (hash, value)));
    }
}

pub(super) fn hash(parts: &[&str]) -> u32 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed)) as u32
}

/// The runs of one to `longest` words, under a name that keeps them apart from those of another block.
pub(super) fn word_grams(block: &str, words: &[&str], longest: usize) -> Vec<u32> {
    let mut grams = Vec::new();
    for length in 1..=longest {
        grams.extend(words.windows(length).map(|run| hash(run) ^ hash(&[block])));
    }
    grams
}

/// A word's runs of three to five characters or, in a script with no spaces, of one to three.
pub(super) fn character_grams(word: &str) -> Vec<u32> {
    let lengths = if word.contains(crate::tokens::is_unspaced_letter) { 1..=3 } else { 3..=5 };
    let marked = format!(" {word} ");
    let starts: Vec<usize> = marked.char_indices().map(|(at, _)| at).chain([marked.len()]).collect();
    let mut grams = Vec::new();
    for length in lengths {
        grams.extend(starts.windows(length + 1).map(|run| hash(&["characters", &marked[run[0]..run[length]]])));
    }
    grams
}
