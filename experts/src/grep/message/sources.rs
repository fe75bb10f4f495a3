//! The lines whose strings could have made a message.

use std::cmp::Reverse;

use quorum_graph::{Language, is_auxiliary, locale_of};
use quorum_index::terms::is_plain_prose;

use super::format::{Fit, Message, word_spans};
use crate::ExpertError;
use crate::grep::lines::{Haystack, Manner, matcher};
use crate::grep::words::is_comment;

/// Of a message with more pairs of words than this, those at its start and its end are searched for.
pub(super) const MAX_PAIRS: usize = 200;
/// A string that is shorter than this stands in too many messages, unless it is all of one.
const MIN_LETTERS: usize = 10;
/// So many words in common are worth showing, even where the rest differs.
const MIN_WORDS_OF_A_PART: usize = 4;

/// A string that fits, on one line or several.
pub(super) struct Source<'a> {
    pub(super) path: &'a str,
    pub(super) lines: Vec<u32>,
    pub(super) standing: Standing,
    fit: Fit,
}

/// The likeliest to make a message come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Code,
    /// A template, a translation or config.
    Data,
    /// A test, a comment or a document, which only quotes it.
    Quotation,
}

/// The lines that fit, and whether they only share a part with the message.
pub(super) struct Sources<'a> {
    pub(super) found: Vec<Source<'a>>,
    pub(super) are_parts: bool,
    /// Whether the best of them makes so much of the text that this is surely a message.
    pub(super) is_decisive: bool,
}

/// Pairs of adjacent words. A string of two words or more that made the message holds one of them.
pub(super) fn pairs(said: &str) -> Vec<&str> {
    let spans = word_spans(said);
    if let [only] = &spans[..] {
        return vec![&said[only.clone()]];
    }
    let is_word = |text: &str| text.chars().all(char::is_alphabetic);
    let mut pairs: Vec<&str> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for pair in spans.windows(2) {
        let text = &said[pair[0].start..pair[1].end];
        let is_telling = text.len() > 6 && (is_word(&said[pair[0].clone()]) || is_word(&said[pair[1].clone()]));
        if (is_telling || spans.len() < 4) && !text.contains('\n') && seen.insert(text) {
            pairs.push(text);
        }
    }
    pairs
}

pub(super) fn find<'a>(haystack: &Haystack<'a>, said: &str, pairs: &[&str]) -> Result<Sources<'a>, ExpertError> {
    let message = Message::new(said);
    let mut fitting = search(haystack, &haystack.with_any(pairs), &message, pairs, Manner::default())?;
    let is_all_of_it = |fit: &Fit| fit.words.len() == message.word_count();
    let is_whole = |Source { fit, .. }: &Source| {
        fit.is_whole() && (is_all_of_it(fit) || (fit.letters >= MIN_LETTERS && fit.words.len() > 1))
    };
    // A screen may show a text in capitals.
    if !fitting.iter().any(is_whole) && pairs.len() < MIN_WORDS_OF_A_PART * 2 {
        fitting = search(haystack, &haystack.paths(), &message, pairs, Manner { any_case: true, whole_words: false })?;
    }
    // Two words in common with a long message are chance.
    let is_good = |source: &Source| is_whole(source) && (source.fit.words.len() > 2 || message.word_count() < 25);
    // What was pasted may be only a part of a string.
    let is_made_whole = fitting
        .iter()
        .any(|source| is_good(source) && is_all_of_it(&source.fit) && source.standing != Standing::Quotation);
    let makes_it = |source: &Source| is_good(source) || (is_all_of_it(&source.fit) && !is_made_whole);
    let are_parts = !fitting.iter().any(makes_it);
    fitting.retain(|source| if are_parts { source.fit.words.len() >= MIN_WORDS_OF_A_PART } else { makes_it(source) });
    let found = best_of_each_part(fitting);
    let is_decisive = found.first().is_some_and(|Source { fit, standing, .. }| {
        let is_much = fit.words.len() >= MIN_WORDS_OF_A_PART && fit.words.len() * 3 >= message.word_count().min(20);
        let is_all = fit.words.len() == message.word_count() && fit.words.len() > 2;
        fit.is_whole() && (is_much || is_all) && *standing != Standing::Quotation
    });
    Ok(Sources { found, are_parts, is_decisive })
}

fn search<'a>(
    haystack: &Haystack<'a>,
    paths: &[&'a str],
    message: &Message,
    pairs: &[&str],
    manner: Manner,
) -> Result<Vec<Source<'a>>, ExpertError> {
    let matcher = matcher(&pairs.iter().copied().map(regex::escape).collect::<Vec<_>>(), manner)?;
    let files = haystack.search(paths, &matcher, |strings: &mut Vec<(Vec<u32>, Fit, bool)>, number, line| {
        let line = String::from_utf8_lossy(line);
        let fit = message.fit_of_line(&line);
        if fit.words.is_empty() {
            return;
        }
        if let Some((lines, open, _)) = strings.last_mut()
            && lines.last() == Some(&(number - 1))
            && open.continue_with(&fit)
        {
            return lines.push(number);
        }
        strings.push((vec![number], fit, is_comment(&line)));
    });
    let mut sources = Vec::new();
    for (path, strings) in files {
        let file = haystack.index.and_then(|index| index.graph().file_at(path));
        let is_docstring =
            |line: &u32| file.is_some_and(|file| file.definitions().any(|node| node.doc().contains(line)));
        for (lines, fit, is_comment) in strings {
            let standing = if is_comment || is_docstring(&lines[0]) { Standing::Quotation } else { standing(path) };
            sources.push(Source { path, lines, fit, standing });
        }
    }
    Ok(sources)
}

fn standing(path: &str) -> Standing {
    let is_code = Language::of_path(path).map(|language| language.family().is_some());
    match is_code {
        _ if is_auxiliary(path) => Standing::Quotation,
        _ if locale_of(path).is_some() && is_code != Some(false) => Standing::Data,
        Some(true) => Standing::Code,
        Some(false) => Standing::Quotation,
        None if quorum_index::language_without_grammar(path).is_some() => Standing::Code,
        None if is_plain_prose(path) => Standing::Quotation,
        None => Standing::Data,
    }
}

/// A wrapped error has a string for each of its parts. Of those for one part, only the longest are kept.
fn best_of_each_part(mut sources: Vec<Source>) -> Vec<Source> {
    // A test may hold the message with all its values, and must not displace the string that makes it.
    sources
        .sort_by_key(|source| (source.standing == Standing::Quotation, Reverse(source.fit.letters), source.standing));
    let longest = sources.first().map_or(0, |source| source.fit.letters);
    let mut leaders: Vec<Fit> = Vec::new();
    sources.retain(|Source { fit, standing, .. }| {
        match leaders.iter().find(|leader| fit.overlaps(leader) || leader.overlaps(fit)) {
            Some(leader) => {
                // The leader may only share a value with the message, where this has a placeholder.
                let has_own_word = fit.words.iter().any(|word| !leader.words.contains(word));
                let is_rival = *standing == Standing::Code && fit.is_whole() && has_own_word && fit.words.len() > 2;
                fit.letters * 10 >= leader.letters * if is_rival { 7 } else { 9 }
            }
            None => {
                let is_own_part = fit.words.len() > 2 && fit.letters * 3 >= longest && *standing != Standing::Quotation;
                let leads = leaders.is_empty() || is_own_part;
                if leads {
                    leaders.push(fit.clone());
                }
                leads
            }
        }
    });
    sources
}
