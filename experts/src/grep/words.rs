//! Which of many words stand anywhere that a caller can't account for.

use memchr::memmem;
use quorum_index::Spelling;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Haystack, Manner, matcher};

/// Few enough to stay under the limit on a regex's size.
const WORDS_PER_REGEX: usize = 1_000;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '#')
}

fn is_comment(line: &str) -> bool {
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
        let spelling = |word: &str| Spelling::all(word.as_bytes()).next();
        let mut holders: FxHashMap<Spelling, Vec<&str>> =
            words.iter().filter_map(|word| Some((spelling(word)?, Vec::new()))).collect();
        let (mut indexed, mut others) = (Vec::new(), Vec::new());
        for &(path, file) in &self.files {
            let held = self.index.zip(file).and_then(|(index, file)| index.spellings(file));
            if held.is_some() { &mut indexed } else { &mut others }.push(path);
            for part in held.into_iter().flat_map(|held| held.iter()) {
                holders.get_mut(&part).into_iter().for_each(|paths| paths.push(path));
            }
        }
        // The first such line settles a word, so most need only a file or two.
        let is_found = |word: &&'w str| {
            let paths = spelling(word).map_or(&indexed, |part| &holders[&part]);
            paths.iter().any(|path| self.has_line(word, path, |line| !is_accounted_for(word, path, line)))
        };
        let (found, open): (Vec<&str>, Vec<&str>) =
            words.par_iter().copied().filter(|word| !word.is_empty()).partition(is_found);

        let note = |found: &mut Vec<(&'w str, u32)>, number, line: &[u8]| {
            found.extend(words_of(&String::from_utf8_lossy(line)).filter_map(|word| Some((*words.get(word)?, number))));
        };
        let patterns: Vec<String> = open.into_iter().filter(|_| !others.is_empty()).map(regex::escape).collect();
        let matchers = patterns.chunks(WORDS_PER_REGEX).filter_map(|some| matcher(some, Manner::default()).ok());
        let files = matchers.flat_map(|matcher| self.search(&others, &matcher, note));
        let places = files.flat_map(|(path, found)| found.into_iter().map(move |(word, line)| (word, path, line)));
        let unaccounted = places.filter(|&(word, path, line)| !is_accounted_for(word, path, line));
        unaccounted.map(|(word, ..)| word).chain(found).collect()
    }

    /// Whether a file has the word on a line that is wanted.
    fn has_line(&self, word: &str, path: &str, is_wanted: impl Fn(u32) -> bool) -> bool {
        let bytes =
            (!(self.cancelled)()).then(|| std::fs::read(self.root.join(path)).ok()).flatten().unwrap_or_default();
        let (text, mut number, mut counted) = (quorum_index::decode(&bytes), 1, 0);
        memmem::find_iter(text.as_bytes(), word).any(|at| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            if before.ends_with(is_in_word) || after.starts_with(is_in_word) {
                return false;
            }
            number += memchr::memchr_iter(b'\n', &before.as_bytes()[counted..]).count() as u32;
            counted = at;
            !is_comment(&text[before.rfind('\n').map_or(0, |end| end + 1)..]) && is_wanted(number)
        })
    }
}
