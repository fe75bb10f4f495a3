//! The features that tell which way a path runs: "A reaches B", but "B is reached from A".

use std::ops::Range;

use super::Sentence;
use super::features::{Features, character_grams, hash, word_grams};

/// Only so many words before the first end and after the second say anything about them.
const MARGIN: usize = 6;

pub(super) fn features(sentence: &Sentence, first: Range<usize>, second: Range<usize>) -> Features {
    let words = |range: Range<usize>| {
        let masks = sentence.masks[range].iter().map(String::as_str);
        masks.filter(|word| !matches!(*word, "the" | "a" | "an" | "our")).collect::<Vec<_>>()
    };
    let before = words(first.start.saturating_sub(MARGIN)..first.start);
    let between = words(first.end..second.start);
    let after = words(second.end..sentence.masks.len().min(second.end + MARGIN));

    let mut features = Features::default();
    features.add_dense([1.0]);
    features.add_block(word_grams("before", &[&before[..], &["<first>"]].concat(), 3), 1.0);
    features.add_block(word_grams("between", &[&["<first>"], &between[..], &["<second>"]].concat(), 3), 1.5);
    features.add_block(word_grams("after", &[&["<second>"], &after[..]].concat(), 3), 1.0);
    for (place, words) in [("between", &between), ("after", &after)] {
        let grams = words.iter().flat_map(|word| character_grams(word));
        features.add_block(grams.map(|gram| gram ^ hash(&[place])).collect(), 0.7);
    }
    features.add(&["last before", before.last().unwrap_or(&"")], 0.7);
    features.add(&["last between", between.last().unwrap_or(&"")], 0.7);
    features
}
