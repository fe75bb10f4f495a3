//! Which of many words stand anywhere that a caller can't account for.

use memchr::memmem;
use quorum_index::Spelling;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Haystack, Manner, matcher};

/// Few enough to stay under the limit on a regex's size.
const WORDS_PER_REGEX: usize = 1_000;

/// The words of a line, unless it is only a comment.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    let is_comment = ["//", "# ", "* ", "/*"].iter().any(|start| line.trim_start().starts_with(start));
    line.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '#')).filter(move |_| !is_comment)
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
            paths
                .iter()
                .any(|path| self.lines_with(word, path).into_iter().any(|line| !is_accounted_for(word, path, line)))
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

    fn lines_with(&self, word: &str, path: &str) -> Vec<u32> {
        let bytes =
            (!(self.cancelled)()).then(|| std::fs::read(self.root.join(path)).ok()).flatten().unwrap_or_default();
        let text = quorum_index::decode(&bytes);
        let (mut lines, mut number, mut end) = (Vec::new(), 1, 0);
        while let Some(at) = memmem::find(&text.as_bytes()[end..], word.as_bytes()).map(|at| end + at) {
            number += memchr::memchr_iter(b'\n', &text.as_bytes()[end..at]).count() as u32;
            let start = text[..at].rfind('\n').map_or(0, |before| before + 1);
            end = text[at + word.len()..].find('\n').map_or(text.len(), |rest| at + word.len() + rest);
            lines.extend(words_of(&text[start..end]).any(|found| found == word).then_some(number));
        }
        lines
    }
}
