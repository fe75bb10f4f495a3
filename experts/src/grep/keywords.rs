//! Searches for a topic's words, above all in the files whose words are not indexed.

use std::cmp::Reverse;

use grep_matcher::Matcher;
use quorum_index::terms::{self, Term};

use super::lines::{Haystack, Manner, matcher};
use crate::{Candidate, ExpertError};

/// Each has a bit in a mask.
const MAX_PIECES: usize = 32;

/// Which pieces a file holds, and its line that holds the most.
#[derive(Default)]
struct Held {
    pieces: u32,
    best_line: u32,
    in_best_line: u32,
}

fn held<'a>(
    haystack: &Haystack<'a>,
    paths: &[&'a str],
    pieces: &[String],
) -> Result<Vec<(&'a str, Held)>, ExpertError> {
    let escaped: Vec<String> = pieces.iter().map(|piece| regex::escape(piece)).collect();
    let matcher = matcher(&escaped, Manner { any_case: true, whole_words: false })?;
    Ok(haystack.search(paths, &matcher, |held: &mut Held, number, line| {
        let mut in_line = 0u32;
        let mut from = 0;
        // Pieces overlap, so each search starts just after the start of the last match.
        while let Some(found) = matcher.find_at(line, from).ok().flatten()
            && from < 2_000
        {
            in_line |= pieces
                .iter()
                .position(|piece| piece.as_bytes().eq_ignore_ascii_case(&line[found]))
                .map_or(0, |at| 1 << at);
            from = found.start() + 1;
        }
        held.pieces |= in_line;
        if in_line.count_ones() > held.in_best_line {
            held.best_line = number;
            held.in_best_line = in_line.count_ones();
        }
    }))
}

fn best_line((path, held): (&str, Held)) -> Candidate {
    Candidate { lines: vec![held.best_line], ..Candidate::at(path, held.best_line) }
}

/// Every file whose words are not indexed, and of the others, a few that have the most of these. What is huge or
/// minified holds any words, and is about none.
fn promising<'a>(haystack: &Haystack<'a>, words: &[String], limit: usize) -> Vec<&'a str> {
    let sought = words.iter().take(MAX_PIECES).map(|word| Term::of(&terms::stem(word)));
    let holders: Vec<Vec<bool>> = sought.filter_map(|term| Some(haystack.index?.holding(term))).collect();
    let mut paths = Vec::new();
    let mut ranked = Vec::new();
    for &(path, file) in &haystack.files {
        let chunks = haystack.index.zip(file).map_or(0, |(index, file)| index.terms(file).chunks().len());
        match file.filter(|_| chunks > 0) {
            Some(file) => {
                let held = holders.iter().filter(|holds| holds[file.0 as usize]).count();
                ranked.extend((held > 0).then_some((Reverse(held), chunks, path)));
            }
            None if haystack.index.zip(file).is_some_and(|(index, file)| index.skip(file).is_some()) => {}
            None => paths.push(path),
        }
    }
    ranked.sort_unstable();
    paths.extend(ranked.into_iter().take(limit.saturating_mul(2)).map(|(.., path)| path));
    paths.sort_unstable();
    paths
}

/// The files that hold most of the words, rare words counting for more.
pub(super) fn topic(haystack: &Haystack, words: &[String], limit: usize) -> Result<Vec<Candidate>, ExpertError> {
    // A stem such as "retri" is no prefix of its word.
    let root = |word: &String| {
        terms::stem(word).chars().zip(word.to_lowercase().chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
    };
    let mut roots: Vec<String> =
        words.iter().map(root).filter(|root: &String| root.len() > 2).take(MAX_PIECES).collect();
    roots.sort();
    roots.dedup();
    if roots.is_empty() {
        return Ok(Vec::new());
    }
    let mut files = held(haystack, &promising(haystack, words, limit), &roots)?;
    let holding = |bit: usize| files.iter().filter(|(_, held)| held.pieces >> bit & 1 == 1).count();
    let rarity: Vec<f32> =
        (0..roots.len()).map(|bit| (1.0 + haystack.files.len() as f32 / (1 + holding(bit)) as f32).ln()).collect();
    let score = |held: &Held| {
        (0..roots.len()).filter(|bit| held.pieces >> bit & 1 == 1).map(|bit| rarity[bit]).sum::<f32>()
            + held.in_best_line as f32
    };
    files.retain(|(_, held)| held.pieces.count_ones() as usize * 2 >= roots.len() && held.in_best_line > 0);
    files.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
    Ok(files.into_iter().take(limit).map(best_line).collect())
}
