//! How well the best hit bears a question out, and which words to show it by.

use quorum_index::terms;

use super::matches::{FileMatches, Matches};
use super::question::{Sought, plain_words};
use crate::Evidence;

/// Long questions are never held whole, so past this many words, less and less of them is expected.
const EXPECTED_WORDS: f32 = 3.0;

/// A question's own words, each with the position of its term.
pub(super) struct OwnWords(Vec<(String, usize)>);

impl OwnWords {
    pub(super) fn new(words: &[String], sought: &mut Sought) -> OwnWords {
        let mut own: Vec<(String, usize)> = Vec::new();
        for word in plain_words(words) {
            let term = sought.position(terms::stem(word));
            if own.iter().all(|(_, known)| *known != term) {
                own.push((word.to_owned(), term));
            }
        }
        OwnWords(own)
    }

    /// The share of the words that a chunk holds, or with none, that the file holds. Rare words count for more.
    pub(super) fn coverage(&self, matches: &Matches, file: &FileMatches, chunk: Option<usize>) -> f32 {
        let is_own = |term: &usize| self.0.iter().any(|(_, own)| own == term);
        let held: f32 = file.held(chunk).filter(is_own).map(|term| matches.rarity(term)).sum();
        held / self.0.iter().map(|&(_, term)| matches.rarity(term)).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// `query` weighs the terms that lines are picked by.
    pub(super) fn evidence(
        &self,
        matches: &Matches,
        best: (&FileMatches, usize),
        sought: &Sought,
        query: &[f32],
        least_coverage: f32,
    ) -> Evidence {
        let (file, chunk) = best;
        let coverage = (self.coverage(matches, file, Some(chunk)) + self.coverage(matches, file, None)) / 2.0;
        let expected = (EXPECTED_WORDS / self.0.len() as f32).sqrt().min(1.0);
        let held: Vec<usize> = file.held(Some(chunk)).collect();
        let mut lacking: Vec<&(String, usize)> = self.0.iter().filter(|(_, term)| !held.contains(term)).collect();
        lacking.sort_by(|a, b| matches.rarity(b.1).total_cmp(&matches.rarity(a.1)));
        let weighed = (0..query.len()).map(|term| (sought.terms[term], query[term] * matches.rarity(term)));
        Evidence {
            is_weak: coverage < least_coverage * expected,
            is_decisive: false,
            lacking: lacking.into_iter().map(|(word, _)| word.clone()).collect(),
            focus: weighed.filter(|(_, weight)| *weight > 0.0).collect(),
        }
    }
}
