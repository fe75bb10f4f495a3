//! Runs ripgrep's engine over a list of files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks};
use quorum_graph::FileId;
use quorum_graph::query::Cancelled;
use quorum_index::{Snapshot, Spelling};
use rayon::prelude::*;

use crate::ExpertError;

const MAX_REGEX_BYTES: usize = 8 << 20;
const MAX_ECHOED_BYTES: usize = 500;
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
        let regex = patterns.join("|");
        let message = match regex.len() > MAX_ECHOED_BYTES {
            true => format!("the text is too long or too odd to search for: {cause}. Give one line of it."),
            false => format!(
                "the regex {regex} is not valid: {cause}. Mend it, or put it in double quotes to search for that very text."
            ),
        };
        ExpertError::new(ExpertError::BAD_QUESTION, message)
    })
}

/// A file to search, with its id if there is an index.
pub(crate) type Straw<'a> = (&'a str, Option<FileId>);

/// The files of one search.
pub(crate) struct Haystack<'a> {
    pub(super) root: &'a Path,
    pub(super) index: Option<&'a Snapshot>,
    pub(super) files: Vec<Straw<'a>>,
    pub(super) cancelled: Cancelled<'a>,
    /// How many could not be read to the end.
    pub(super) unreadable: AtomicUsize,
}

impl<'a> Haystack<'a> {
    pub(crate) fn new(
        root: &'a Path,
        index: Option<&'a Snapshot>,
        files: Vec<Straw<'a>>,
        cancelled: Cancelled<'a>,
    ) -> Haystack<'a> {
        Haystack { root, index, files, cancelled, unreadable: AtomicUsize::new(0) }
    }

    pub(super) fn paths(&self) -> Vec<&'a str> {
        self.files.iter().map(|&(path, _)| path).collect()
    }

    /// The files that may hold any of the names, as whole words.
    pub(super) fn with_any(&self, names: &[&str]) -> Vec<&'a str> {
        let Some(index) = self.index else { return self.paths() };
        let mut may_match = vec![false; index.graph().files().len()];
        for name in names {
            let holders = Spelling::all(name.as_bytes()).map(|part| index.spelling(part));
            let with_all = holders.reduce(|mut files, others| {
                files.retain(|file| others.binary_search(file).is_ok());
                files
            });
            let Some(files) = with_all else { return self.paths() };
            for file in files {
                may_match[file.0 as usize] = true;
            }
        }
        let is_ruled_out = |file: FileId| !may_match[file.0 as usize] && index.has_spellings(file);
        self.files.iter().filter(|(_, file)| !file.is_some_and(is_ruled_out)).map(|&(path, _)| path).collect()
    }

    /// Folds each file's matching lines into a value. Files with no match are left out; the others keep their order.
    pub(super) fn search<T: Default + Send>(
        &self,
        paths: &[&'a str],
        matcher: &RegexMatcher,
        fold: impl Fn(&mut T, u32, &[u8]) + Sync,
    ) -> Vec<(&'a str, T)> {
        let searcher = || {
            let mut builder = SearcherBuilder::new();
            builder.binary_detection(BinaryDetection::quit(0)).heap_limit(Some(MAX_LINE_BYTES));
            builder.line_terminator(grep_matcher::LineTerminator::crlf()).build()
        };
        let in_file = |searcher: &mut grep_searcher::Searcher, &path: &&'a str| {
            let mut found: Option<T> = None;
            let sink = sinks::Bytes(|number, line| {
                fold(found.get_or_insert_default(), number.try_into().unwrap_or(u32::MAX), line);
                Ok(true)
            });
            let open = || File::open(self.root.join(path)).map(|file| Cancellable { file, cancelled: self.cancelled });
            if !(self.cancelled)() && open().and_then(|file| searcher.search_reader(matcher, file, sink)).is_err() {
                self.unreadable.fetch_add(1, Ordering::Relaxed);
            }
            found.map(|found| (path, found))
        };
        paths
            .par_iter()
            .with_min_len(paths.len() / (8 * rayon::current_num_threads()))
            .map_init(searcher, in_file)
            .flatten()
            .collect()
    }
}

/// Stops even in the middle of a huge file.
struct Cancellable<'a> {
    file: File,
    cancelled: Cancelled<'a>,
}

impl Read for Cancellable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.cancelled)() { Ok(0) } else { self.file.read(buffer) }
    }
}
