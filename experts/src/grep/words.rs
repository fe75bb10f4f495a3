//! Which of many words stand anywhere that a caller can't account for.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memchr::memmem;
use quorum_graph::FileId;
use quorum_index::Spelling;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Haystack, Manner, matcher};

/// Few enough to stay under the limit on a regex's size.
const WORDS_PER_REGEX: usize = 1_000;

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '#')
}

pub(super) fn is_comment(line: &str) -> bool {
    ["//", "# ", "* ", "/*"].iter().any(|start| line.trim_start().starts_with(start))
}

/// The words of a line, unless it is only a comment.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    (!is_comment(line)).then(|| line.split(|c| !is_in_word(c))).into_iter().flatten()
}

impl<'a> Haystack<'a> {
    /// `is_accounted_for` is given a word, and a file and a line that hold it.
    pub(crate) fn unaccounted<'w>(
        &self,
        words: &FxHashSet<&'w str>,
        is_accounted_for: impl Fn(&'w str, &'a str, u32) -> bool + Sync,
    ) -> FxHashSet<&'w str> {
        let mut indexed = Vec::new();
        let mut others = Vec::new();
        for &(path, file) in &self.files {
            match file.filter(|&file| self.index.is_some_and(|index| index.has_spellings(file))) {
                Some(file) => indexed.push((path, file)),
                None => others.push(path),
            }
        }
        let sought = words.iter().filter(|word| !word.is_empty());
        let sought: Vec<_> = sought.map(|&word| (word, AtomicBool::new(false))).collect();
        let mut by_file = FxHashMap::<FileId, Vec<_>>::default();
        let mut anywhere = Vec::new();
        for entry @ (word, _) in &sought {
            match self.index.zip(Spelling::all(word.as_bytes()).next()) {
                Some((index, first)) => {
                    for it in index.spelling(first) {
                        by_file.entry(it).or_default().push(entry);
                    }
                }
                None => anywhere.push(entry),
            }
        }
        // The first such line settles a word, so most files are never read.
        indexed.par_iter().filter(|_| !(self.cancelled)()).for_each(|&(path, file)| {
            let held = by_file.get(&file).into_iter().flatten().chain(&anywhere);
            let mut here = held.filter(|(_, is_found)| !is_found.load(Relaxed)).peekable();
            let bytes = here.peek().and_then(|_| std::fs::read(self.root.join(path)).ok()).unwrap_or_default();
            let text = quorum_index::decode(&bytes);
            for (.., is_found) in
                here.filter(|(word, ..)| has_line(&text, word, |line| !is_accounted_for(word, path, line)))
            {
                is_found.store(true, Relaxed);
            }
        });
        let with_state = |wanted: bool| sought.iter().filter(move |it| it.1.load(Relaxed) == wanted).map(|it| it.0);
        let found = with_state(true);
        let open = with_state(false);

        let note = |found: &mut Vec<(&'w str, u32)>, number, line: &[u8]| {
            found.extend(words_of(&String::from_utf8_lossy(line)).filter_map(|word| Some((*words.get(word)?, number))));
        };
        let patterns: Vec<String> = open.filter(|_| !others.is_empty()).map(regex::escape).collect();
        let matchers = patterns.chunks(WORDS_PER_REGEX).filter_map(|some| matcher(some, Manner::default()).ok());
        let files = matchers.flat_map(|matcher| self.search(&others, &matcher, note));
        let places = files.flat_map(|(path, found)| found.into_iter().map(move |(word, line)| (word, path, line)));
        let unaccounted = places.filter(|&(word, path, line)| !is_accounted_for(word, path, line));
        unaccounted.map(|(word, ..)| word).chain(found).collect()
    }
}

/// Whether a text has the word on a line that is wanted.
fn has_line(text: &str, word: &str, is_wanted: impl Fn(u32) -> bool) -> bool {
    let mut number = 1;
    let mut counted = 0;
    memmem::find_iter(text.as_bytes(), word).any(|at| {
        let before = &text[..at];
        let after = &text[at + word.len()..];
        if before.ends_with(is_in_word) || after.starts_with(is_in_word) {
            return false;
        }
        number += memchr::memchr_iter(b'\n', &before.as_bytes()[counted..]).count() as u32;
        counted = at;
        !is_comment(&text[before.rfind('\n').map_or(0, |end| end + 1)..]) && is_wanted(number)
    })
}
