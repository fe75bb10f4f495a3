//! Picks the lines of a long hit that bear on the question, each with a little of what is around it.

use std::collections::{BTreeSet, HashMap};

use quorum_index::terms::{self, Term};

/// What is left of a term's weight each time that a line with it has been picked.
const REPEAT: f32 = 0.45;
/// A line that scores less than this share of the best adds nothing.
const LEAST_SHARE: f32 = 0.12;
/// Code says what happens, and a comment only what should.
const COMMENT: f32 = 0.6;
const LINES_BEFORE: usize = 1;
const LINES_AFTER: usize = 2;
/// Longer lines are data.
const MAX_LINE_BYTES: usize = 400;

/// The terms that matter, each with its weight.
pub(super) struct Focus(HashMap<Term, f32>);

/// A line that may be shown.
pub(super) struct Line<'t> {
    pub(super) number: u32,
    pub(super) text: &'t str,
    pub(super) is_comment: bool,
}

impl Focus {
    pub(super) fn new(weighted: impl IntoIterator<Item = (Term, f32)>) -> Focus {
        Focus(weighted.into_iter().collect())
    }

    /// For an expert that doesn't say how it weighs the words.
    pub(super) fn of_words(words: &[String]) -> Focus {
        Focus::new(words.iter().flat_map(|word| terms::of_text(word)).map(|term| (term, 1.0)))
    }

    /// At most `allowance` of the lines. None if no line has any of the terms.
    pub(super) fn pick(&self, lines: &[Line], allowance: usize) -> BTreeSet<u32> {
        let terms: Vec<Vec<Term>> = lines.iter().map(|line| self.terms_in(line.text)).collect();
        let mut weights = self.0.clone();
        let mut picked: BTreeSet<usize> = BTreeSet::new();
        let mut best_score = 0.0f32;
        while picked.len() < allowance {
            let score = |at: usize| {
                let sum: f32 = terms[at].iter().map(|term| weights[term]).sum();
                if lines[at].is_comment { COMMENT * sum } else { sum }
            };
            let open = (0..lines.len()).rev().filter(|at| !picked.contains(at));
            let Some((at, score)) = open.map(|at| (at, score(at))).max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            best_score = best_score.max(score);
            if score <= LEAST_SHARE * best_score {
                break;
            }
            let after = (at + 1..lines.len()).take(LINES_AFTER);
            let around = std::iter::once(at).chain(after).chain((0..at).rev().take(LINES_BEFORE));
            let is_adjacent =
                |other: &usize| lines[*other].number.abs_diff(lines[at].number) as usize == other.abs_diff(at);
            for shown in around.filter(is_adjacent) {
                if picked.len() < allowance && !lines[shown].text.is_empty() && picked.insert(shown) {
                    for term in &terms[shown] {
                        weights.entry(*term).and_modify(|weight| *weight *= REPEAT);
                    }
                }
            }
        }
        picked.into_iter().map(|at| lines[at].number).collect()
    }

    fn terms_in(&self, line: &str) -> Vec<Term> {
        let mut found = terms::of_text(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
        found.retain(|term| self.0.contains_key(term));
        found.sort_unstable();
        found.dedup();
        found
    }
}
