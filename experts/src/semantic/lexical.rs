//! Scores files by a topic's words: BM25 of their best chunk and of their whole text, their names, and synonyms.

use quorum_classifier::Class;
use quorum_graph::File;
use quorum_graph::query::Cancelled;
use quorum_index::Snapshot;
use quorum_index::terms;

use super::evidence::OwnWords;
use super::matches::{FileMatches, Matches};
use super::question::Sought;
use super::signals::{Signals, best, relative};
use super::spot::Spot;
use crate::{Candidate, Evidence, Request};

const WEIGHTS: &str = include_str!("weights/topic.json");
/// Only the files that lead by their words alone are weighed in full.
const SHORTLIST: usize = 100;
/// What is left of the score of a test, an example or vendored code.
const AUXILIARY: f32 = 0.3;
/// What is left of the score of prose when code is asked about, and the other way round.
const OTHER_MEDIUM: f32 = 0.6;
/// What a synonym counts for in choosing a file's chunk, and its lines.
const SYNONYM: f32 = 0.7;
/// A type's own lines say less of what happens than a function's.
const NOT_A_FUNCTION: f32 = 0.75;
/// A hit that holds less of the question is a weak one. This marks nine in ten questions about another code base.
const LEAST_COVERAGE: f32 = 0.45;

/// A file, with how well it fits a question.
pub(super) struct Scored<'s> {
    pub(super) file: File<'s>,
    pub(super) relevance: f32,
    /// Its best chunk.
    pub(super) spot: Spot,
    /// That chunk's share of the relevance, from 0 to 1.
    pub(super) spot_relevance: f32,
}

/// The files in scope that hold a topic's words.
pub(super) struct Topic<'s> {
    class: Class,
    sought: Sought,
    matches: Matches<'s>,
    own: OwnWords,
    words: Vec<f32>,
    synonyms: Vec<f32>,
    /// Both of those.
    blended: Vec<f32>,
    /// Positions in `matches.files`, in the order of their paths.
    shortlist: Vec<usize>,
}

impl<'s> Topic<'s> {
    pub(super) fn search(index: &'s Snapshot, request: &Request, cancelled: Cancelled) -> Topic<'s> {
        let mut sought = Sought::default();
        let asked = &request.sub_query.words;
        let words = sought.spellings(asked);
        let synonyms = sought.synonyms(asked);
        let own = OwnWords::new(asked, &mut sought);
        let words = words.dense(&sought);
        let synonyms = synonyms.dense(&sought);
        let blended: Vec<f32> =
            words.iter().zip(&synonyms).map(|(word, synonym)| word.max(SYNONYM * synonym)).collect();
        let mut matches = Matches::find(index, &sought.terms, |file| request.is_in_scope(file.path()), cancelled);
        // Synonyms reorder what the words find. By themselves they find too much.
        matches.files.retain(|file| file.held(None).any(|term| words[term] > 0.0));

        let files = &matches.files;
        let of_chunk = relative(files.iter().map(|file| highest(&matches.chunk_scores(file, &blended))).collect());
        let of_file = relative(files.iter().map(|file| matches.file_score(file, &blended)).collect());
        let rough = |at: usize| (of_chunk[at] + of_file[at]) * standing(files[at].file, request.class);
        let mut rough: Vec<(usize, f32)> = (0..files.len()).map(|at| (at, rough(at))).collect();
        rough.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut shortlist: Vec<usize> =
            rough.into_iter().map(|(at, _)| at).take(SHORTLIST.max(request.limit)).collect();
        shortlist.sort_unstable();
        Topic { class: request.class, sought, matches, own, words, synonyms, blended, shortlist }
    }

    fn file(&self, at: usize) -> &FileMatches<'s> {
        &self.matches.files[self.shortlist[at]]
    }

    pub(super) fn files(&self) -> impl Iterator<Item = File<'s>> {
        (0..self.shortlist.len()).map(|at| self.file(at).file)
    }

    pub(super) fn signals(&self) -> Signals {
        let matches = &self.matches;
        let mut signals = Signals::new(self.shortlist.len());
        let best_chunk = |at: usize, query: &[f32]| highest(&matches.chunk_scores(self.file(at), query));
        signals.add_relative("best chunk", |at| best_chunk(at, &self.words));
        signals.add_relative("best chunk, with synonyms", |at| best_chunk(at, &self.blended));
        signals.add_relative("file", |at| matches.file_score(self.file(at), &self.words));
        signals.add_relative("file, by synonyms", |at| matches.file_score(self.file(at), &self.synonyms));
        signals.add_relative("path", |at| matches.path_score(self.file(at), &self.words));
        signals.add_relative("path, by synonyms", |at| matches.path_score(self.file(at), &self.synonyms));
        signals.add("share of the file's name", |at| {
            self.sought.share_of_name(file_name(self.file(at).file), &self.words)
        });
        signals.add("share of the words in the file", |at| self.own.coverage(matches, self.file(at), None));
        signals.add("size", |at| (self.file(at).file.node().end_line().min(2_000) as f32).ln_1p() / 8.0);
        let definitions = |at: usize| self.file(at).file.definitions();
        signals.add_relative("best name", |at| {
            let major = definitions(at).filter(|node| node.kind().is_function() || node.kind().is_type());
            major.map(|node| matches.name_score(node.name(), &self.words)).fold(0.0, f32::max)
        });
        signals.add("functions", |at| {
            (definitions(at).filter(|node| node.kind().is_function()).take(30).count() as f32).ln_1p() / 3.0
        });
        // It has no weight: it scales the whole score, and the fit must know that.
        signals.add("standing", |at| standing(self.file(at).file, self.class));
        signals
    }

    /// In the order of their paths.
    pub(super) fn scored(&self) -> Vec<Scored<'s>> {
        let chunks: Vec<(usize, f32)> = (0..self.shortlist.len()).map(|at| self.best_chunk(self.file(at))).collect();
        let of_chunks = relative(chunks.iter().map(|(_, score)| *score).collect());
        let scored = |(at, relevance): (usize, f32)| {
            let FileMatches { file, terms, .. } = *self.file(at);
            Scored { file, relevance, spot: Spot::of(file, terms.chunk(chunks[at].0)), spot_relevance: of_chunks[at] }
        };
        self.signals().scores(WEIGHTS).into_iter().enumerate().map(scored).collect()
    }

    fn best_chunk(&self, file: &FileMatches) -> (usize, f32) {
        let mut scores = self.matches.chunk_scores(file, &self.blended);
        for (score, chunk) in scores.iter_mut().zip(file.terms.chunks()) {
            if chunk.definition.is_none_or(|index| !file.file.definition(index).kind().is_function()) {
                *score *= NOT_A_FUNCTION;
            }
        }
        (best(&scores), highest(&scores))
    }

    /// None for a file that has none of the words.
    pub(super) fn evidence(&self, path: &str) -> Option<Evidence> {
        let file = self.matches.files.iter().find(|file| file.file.path() == path)?;
        Some(self.own.evidence(
            &self.matches,
            (file, self.best_chunk(file).0),
            &self.sought,
            &self.blended,
            LEAST_COVERAGE,
        ))
    }
}

/// One hit for each file, the best first.
pub(super) fn ranked(mut files: Vec<Scored>, request: &Request) -> Vec<Candidate> {
    for scored in &mut files {
        scored.relevance *= standing(scored.file, request.class);
    }
    files.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    files.iter().take(request.limit).map(|scored| scored.spot.candidate(scored.file)).collect()
}

fn highest(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(0.0, f32::max)
}

/// Without its extension. An index file goes by its folder's name.
pub(super) fn file_name(file: File<'_>) -> &str {
    let mut names = file.path().rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
    names.find(|name| !matches!(*name, "__init__" | "index" | "mod")).unwrap_or_default()
}

pub(super) fn is_prose(file: File) -> bool {
    file.language().map_or_else(|| terms::is_plain_prose(file.path()), |language| language.family().is_none())
}

fn standing(file: File, class: Class) -> f32 {
    let of_place = if file.is_auxiliary() { AUXILIARY } else { 1.0 };
    let of_medium = if is_prose(file) == (class == Class::Docs) { 1.0 } else { OTHER_MEDIUM };
    of_place * of_medium
}
