//! Where a question's terms are in the index, and BM25 of chunks, files, paths and names.

use quorum_graph::File;
use quorum_graph::query::Cancelled;
use quorum_index::Snapshot;
use quorum_index::terms::{self, FileTerms, Posting, Term, TermSet};

const K1: f32 = 3.0;
const B: f32 = 0.75;
/// A name or a path has about this many terms.
const USUAL_NAME_LENGTH: f32 = 4.0;

/// The files that hold any of some terms. A query is a weight for each of those terms.
pub(super) struct Matches<'s> {
    /// In the order of their paths.
    pub(super) files: Vec<FileMatches<'s>>,
    sought: TermSet,
    of_chunks: Collection,
    of_files: Collection,
}

pub(super) struct FileMatches<'s> {
    pub(super) file: File<'s>,
    pub(super) terms: FileTerms<'s>,
    /// Sorted by term. A term of the path is in every chunk.
    postings: Vec<Posting>,
    in_path: Vec<usize>,
    filled_chunks: usize,
    length: f32,
}

/// A set of documents, as far as BM25 must know it.
struct Collection {
    mean_length: f32,
    /// For each term.
    idf: Vec<f32>,
}

impl Collection {
    fn new(documents: usize, length: f32, holding: &[usize]) -> Collection {
        // A term that nothing holds counts as the rarest that something does.
        let idf = |&holding: &usize| ((documents as f32 + 1.0) / (holding.max(1) as f32 + 0.5)).ln().max(0.0);
        Collection { mean_length: length / documents.max(1) as f32, idf: holding.iter().map(idf).collect() }
    }

    fn score(&self, term: usize, count: f32, length: f32) -> f32 {
        self.idf[term] * count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length / self.mean_length))
    }
}

impl<'s> FileMatches<'s> {
    fn new(file: File<'s>, terms: FileTerms<'s>, mut postings: Vec<Posting>, sought: &TermSet) -> FileMatches<'s> {
        let filled = || terms.chunks().enumerate().filter(|(_, chunk)| chunk.length > 0);
        let filled_chunks = terms.filled_chunks();
        let length = (terms.length() + filled_chunks * terms.path_length()) as f32;
        let in_path: Vec<usize> = terms.of_path().filter_map(|term| sought.position(term)).collect();
        if !in_path.is_empty() {
            for &term in &in_path {
                postings.extend(filled().map(|(chunk, _)| Posting { term, chunk, count: 1.0 }));
            }
            postings.sort_by_key(|posting| (posting.term, posting.chunk));
            postings.dedup_by(|next, kept| {
                let is_same = (next.term, next.chunk) == (kept.term, kept.chunk);
                if is_same {
                    kept.count += next.count;
                }
                is_same
            });
        }
        FileMatches { file, terms, postings, in_path, filled_chunks, length }
    }

    pub(super) fn postings(&self) -> &[Posting] {
        &self.postings
    }

    fn by_term(&self) -> impl Iterator<Item = &[Posting]> {
        self.postings.chunk_by(|a, b| a.term == b.term)
    }

    /// For each chunk, the sum of the weights of the terms that it holds, however often.
    pub(super) fn presence_scores(&self, weights: &[f32]) -> Vec<f32> {
        let mut scores = vec![0.0; self.terms.chunks().len()];
        for posting in &self.postings {
            scores[posting.chunk] += weights[posting.term];
        }
        scores
    }

    /// The terms that it holds, in one chunk or in any.
    pub(super) fn held(&self, chunk: Option<usize>) -> impl Iterator<Item = usize> {
        let holding =
            self.by_term().filter(move |run| run.iter().any(|it| chunk.is_none_or(|chunk| it.chunk == chunk)));
        holding.map(|run| run[0].term)
    }
}

impl<'s> Matches<'s> {
    /// Rarity is counted over all files, and only those that are wanted are kept.
    pub(super) fn find(
        index: &'s Snapshot,
        terms: &[Term],
        is_wanted: impl Fn(File) -> bool,
        cancelled: Cancelled,
    ) -> Matches<'s> {
        let sought = TermSet::new(terms);
        let all = index.graph().files().zip(index.postings(terms)).take_while(|_| !cancelled());
        let all = all.map(|(file, postings)| FileMatches::new(file, index.terms(file.id), postings, &sought));
        let mut files: Vec<FileMatches> = all.filter(|file| file.filled_chunks > 0).collect();

        let mut in_chunks = vec![0; terms.len()];
        let mut in_files = vec![0; terms.len()];
        for run in files.iter().flat_map(FileMatches::by_term) {
            in_chunks[run[0].term] += run.len();
            in_files[run[0].term] += 1;
        }
        let length = files.iter().map(|file| file.length).sum();
        let of_chunks = Collection::new(files.iter().map(|file| file.filled_chunks).sum(), length, &in_chunks);
        let of_files = Collection::new(files.len(), length, &in_files);
        files.retain(|file| !file.postings.is_empty() && is_wanted(file.file));
        Matches { files, sought, of_chunks, of_files }
    }

    /// How much a term tells one chunk from another.
    pub(super) fn rarity(&self, term: usize) -> f32 {
        self.of_chunks.idf[term]
    }

    /// A score for each chunk of a file.
    pub(super) fn chunk_scores(&self, file: &FileMatches, query: &[f32]) -> Vec<f32> {
        let mut scores = vec![0.0; file.terms.chunks().len()];
        for posting in file.postings.iter().filter(|posting| query[posting.term] > 0.0) {
            let length = file.terms.chunk(posting.chunk).length as f32 + file.terms.path_length() as f32;
            scores[posting.chunk] += query[posting.term] * self.of_chunks.score(posting.term, posting.count, length);
        }
        scores
    }

    pub(super) fn file_score(&self, file: &FileMatches, query: &[f32]) -> f32 {
        let of_term = |run: &[Posting]| {
            let count = run.iter().map(|posting| posting.count).sum();
            query[run[0].term] * self.of_files.score(run[0].term, count, file.length)
        };
        file.by_term().map(of_term).sum()
    }

    pub(super) fn path_score(&self, file: &FileMatches, query: &[f32]) -> f32 {
        self.short_score(file.in_path.clone(), file.terms.path_length(), query)
    }

    pub(super) fn name_score(&self, name: &str, query: &[f32]) -> f32 {
        let terms = terms::of_text(name);
        self.short_score(terms.iter().filter_map(|&term| self.sought.position(term)).collect(), terms.len(), query)
    }

    /// The share of a name's terms that a query has.
    pub(super) fn share_of_name(&self, name: &str, query: &[f32]) -> f32 {
        let terms = terms::of_text(name);
        let asked = terms.iter().filter_map(|&term| self.sought.position(term)).filter(|&term| query[term] > 0.0);
        asked.count() as f32 / terms.len().max(1) as f32
    }

    /// In a name or a path, a term counts once.
    fn short_score(&self, mut held: Vec<usize>, length: usize, query: &[f32]) -> f32 {
        held.sort_unstable();
        held.dedup();
        let sum: f32 = held.into_iter().map(|term| query[term] * self.rarity(term)).sum();
        sum / (1.0 + length as f32 / USUAL_NAME_LENGTH)
    }
}
