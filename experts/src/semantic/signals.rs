//! A linear ranker: named signals about each candidate, and a weight for each signal.
//!
//! `bench/fit_ranking.py` fits the weights in `weights/`.

use std::collections::BTreeMap;

/// What is known of some candidates.
pub struct Signals {
    candidates: usize,
    /// Each signal's name, and its value for each candidate.
    pub columns: Vec<(&'static str, Vec<f32>)>,
}

impl Signals {
    pub(crate) fn new(candidates: usize) -> Signals {
        Signals { candidates, columns: Vec::new() }
    }

    /// `value` is given a candidate's position.
    pub(crate) fn add(&mut self, name: &'static str, value: impl FnMut(usize) -> f32) {
        self.columns.push((name, (0..self.candidates).map(value).collect()));
    }

    /// Adds a score as a share of the best, as its size depends on the question and on the code base.
    pub(crate) fn add_relative(&mut self, name: &'static str, value: impl FnMut(usize) -> f32) {
        self.columns.push((name, relative((0..self.candidates).map(value).collect())));
    }

    /// The signals of some groups of the candidates, each the highest in its group.
    pub(super) fn of_groups(&self, groups: usize, group_of: impl Fn(usize) -> usize) -> Signals {
        let group_of: Vec<usize> = (0..self.candidates).map(group_of).collect();
        let highest = |values: &[f32]| {
            let mut highest = vec![0.0f32; groups];
            for (&group, value) in group_of.iter().zip(values) {
                highest[group] = highest[group].max(*value);
            }
            highest
        };
        Signals {
            candidates: groups,
            columns: self.columns.iter().map(|(name, values)| (*name, highest(values))).collect(),
        }
    }

    /// `weights` is a JSON object. A signal that it lacks counts for nothing.
    pub(crate) fn scores(&self, weights: &str) -> Vec<f32> {
        let weights: BTreeMap<&str, f32> = serde_json::from_str(weights).unwrap_or_default();
        let mut scores = vec![0.0; self.candidates];
        for (name, values) in &self.columns {
            let weight = weights.get(name).copied().unwrap_or_default();
            for (score, value) in scores.iter_mut().zip(values) {
                *score += weight * value;
            }
        }
        scores
    }
}

pub(super) fn relative(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    for score in &mut scores {
        *score /= best;
    }
    scores
}

/// The position of the first of the highest scores.
pub(super) fn best(scores: &[f32]) -> usize {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default()
}
