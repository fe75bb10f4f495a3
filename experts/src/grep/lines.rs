//! Runs ripgrep's engine over a list of files.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks};
use quorum_graph::query::Cancelled;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::ExpertError;

const MAX_REGEX_BYTES: usize = 8 << 20;
/// Few enough to stay under that size.
const WORDS_PER_REGEX: usize = 1_000;
const MAX_LINE_BYTES: usize = 64 << 20;

/// How a pattern is matched.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub(super) any_case: bool,
    pub(super) whole_words: bool,
}

pub(super) fn matcher(patterns: &[String], manner: Manner) -> Result<RegexMatcher, ExpertError> {
    let mut builder = RegexMatcherBuilder::new();
    builder
        .multi_line(true)
        .crlf(true)
        .size_limit(MAX_REGEX_BYTES)
        .case_insensitive(manner.any_case)
        .word(manner.whole_words);
    builder.build_many(patterns).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
        let message = format!(
            "the regex {} is not valid: {cause}. Mend it, or put it in double quotes to search for that very text.",
            patterns.join("|")
        );
        ExpertError::new(ExpertError::BAD_QUESTION, message)
    })
}

/// The files of one search.
pub(crate) struct Haystack<'a> {
    pub(super) root: &'a Path,
    pub(super) paths: &'a [&'a str],
    cancelled: Cancelled<'a>,
    /// How many could not be read to the end.
    pub(super) unreadable: AtomicUsize,
}

impl<'a> Haystack<'a> {
    pub(crate) fn new(root: &'a Path, paths: &'a [&'a str], cancelled: Cancelled<'a>) -> Haystack<'a> {
        Haystack { root, paths, cancelled, unreadable: AtomicUsize::new(0) }
    }

    /// Each word that is found, with its file and line. Lines that are only a comment don't count.
    pub(crate) fn words_outside_comments<'w>(&self, words: &FxHashSet<&'w str>) -> Vec<(&'w str, &'a str, u32)> {
        let patterns: Vec<String> = words.iter().map(|word| regex::escape(word)).collect();
        let matchers = patterns.chunks(WORDS_PER_REGEX).filter_map(|some| matcher(some, Manner::default()).ok());
        let note = |found: &mut Vec<(&'w str, u32)>, number, line: &[u8]| {
            let line = String::from_utf8_lossy(line);
            if !["//", "# ", "* ", "/*"].iter().any(|start| line.trim_start().starts_with(start)) {
                let all = line.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '#'));
                found.extend(all.filter_map(|word| Some((*words.get(word)?, number))));
            }
        };
        let files = matchers.flat_map(|matcher| self.search(&matcher, note));
        files.flat_map(|(path, found)| found.into_iter().map(move |(word, line)| (word, path, line))).collect()
    }

    /// Folds each file's matching lines into a value. Files with no match are left out; the others keep their order.
    pub(super) fn search<T: Default + Send>(
        &self,
        matcher: &RegexMatcher,
        fold: impl Fn(&mut T, u32, &[u8]) + Sync,
    ) -> Vec<(&'a str, T)> {
        let searcher = || {
            let mut builder = SearcherBuilder::new();
            builder.binary_detection(BinaryDetection::quit(0)).heap_limit(Some(MAX_LINE_BYTES));
            (builder.line_terminator(grep_matcher::LineTerminator::crlf()).build(), matcher.clone())
        };
        let in_file = |(searcher, matcher): &mut (grep_searcher::Searcher, RegexMatcher), &path: &&'a str| {
            let mut found: Option<T> = None;
            let sink = sinks::Bytes(|number, line| {
                fold(found.get_or_insert_default(), number.try_into().unwrap_or(u32::MAX), line);
                Ok(true)
            });
            let open = || File::open(self.root.join(path)).map(|file| Cancellable { file, cancelled: self.cancelled });
            if !(self.cancelled)() && open().and_then(|file| searcher.search_reader(&*matcher, file, sink)).is_err() {
                self.unreadable.fetch_add(1, Ordering::Relaxed);
            }
            found.map(|found| (path, found))
        };
        self.paths.par_iter().with_min_len(64).map_init(searcher, in_file).flatten().collect()
    }
}

/// Stops even in the middle of a huge file.
struct Cancellable<'a> {
    file: File,
    cancelled: Cancelled<'a>,
}

impl io::Read for Cancellable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.cancelled)() { Ok(0) } else { self.file.read(buffer) }
    }
}
