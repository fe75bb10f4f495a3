//! Stems of English words, and vectors for their meanings.
//!
//! `make_vectors.py` makes the vectors with all-MiniLM-L6-v2 (Nils Reimers and others, Apache-2.0). Their file has the
//! stems, sorted and padded with zeros to 16 bytes, then a row of signed bytes for each. It is read in place.

use rust_stemmers::{Algorithm, Stemmer};

/// How many numbers a vector has.
pub const DIMENSIONS: usize = 96;
const STEM_BYTES: usize = 16;
/// The length of a vector as it is stored.
const STORED_LENGTH: f32 = 256.0;

static FILE: &[u8] = include_bytes!("../data/vectors.bin");

/// A word in lower case, without its English ending.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// The meaning of a stem.
#[derive(Clone, Copy)]
pub struct Vector(&'static [u8; DIMENSIONS]);

impl Vector {
    /// None for a stem that is not a common word's.
    pub fn of(stem: &str) -> Option<Vector> {
        let mut key = [0; STEM_BYTES];
        key.get_mut(..stem.len())?.copy_from_slice(stem.as_bytes());
        let (stems, rows) = tables();
        stems.binary_search(&key).ok().map(|row| Vector(&rows[row]))
    }

    /// Its numbers, of unit length together.
    pub fn values(self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|byte| f32::from(byte.cast_signed()) / STORED_LENGTH)
    }

    /// How alike two meanings are, from -1 to 1.
    pub fn cosine(self, other: Vector) -> f32 {
        let products = self.0.iter().zip(other.0).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()));
        products.sum::<i32>() as f32 / (STORED_LENGTH * STORED_LENGTH)
    }

    /// The stems that are at least so close to it, with their cosines, the closest first. Its own is among them.
    pub fn neighbours(self, least_cosine: f32) -> Vec<(&'static str, f32)> {
        let (stems, rows) = tables();
        let mut found = Vec::new();
        for (stem, row) in stems.iter().zip(rows) {
            let cosine = self.cosine(Vector(row));
            if cosine >= least_cosine {
                found.push((std::str::from_utf8(stem).unwrap_or_default().trim_end_matches('\0'), cosine));
            }
        }
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found
    }
}

fn tables() -> (&'static [[u8; STEM_BYTES]], &'static [[u8; DIMENSIONS]]) {
    let (stems, rows) = FILE.split_at(FILE.len() / (STEM_BYTES + DIMENSIONS) * STEM_BYTES);
    (stems.as_chunks().0, rows.as_chunks().0)
}

#[cfg(test)]
mod tests {
    use super::{Vector, stem};

    #[test]
    fn a_word_is_closest_to_itself_and_close_to_its_synonym() {
        let neighbours = Vector::of(&stem("Deleting")).unwrap().neighbours(0.6);
        assert_eq!(neighbours[0].0, "delet");
        assert!(neighbours.iter().any(|(stem, _)| *stem == "remov"));
        assert!(neighbours.iter().all(|(stem, _)| *stem != "creat"));
    }

    #[test]
    fn a_rare_or_long_word_has_no_vector() {
        assert!(Vector::of("zxqv").is_none());
        assert!(Vector::of(&"long".repeat(9)).is_none());
    }
}
