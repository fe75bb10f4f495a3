//! Scores files by a question's words: BM25 of their best chunk and of their whole text, and their name.

use quorum_classifier::Class;
use quorum_graph::query::Cancelled;
use quorum_graph::{File, Kind, Node, words};
use quorum_index::Snapshot;
use quorum_index::terms::{self, Chunk, FileTerms};

use super::question::{self, Sought};
use crate::structure::definition;
use crate::{Candidate, Request};

const K1: f32 = 3.0;
const B: f32 = 0.75;
const FILE_NAME_WEIGHT: f32 = 0.75;
/// What is left of the score of a test, an example or vendored code.
const AUXILIARY: f32 = 0.3;
/// What is left of the score of prose when code is asked about, and the other way round.
const OTHER_MEDIUM: f32 = 0.6;

/// A set of documents, as far as BM25 must know it.
struct Collection {
    documents: usize,
    length: f32,
    /// For each term of the question, the documents that hold it.
    holding: Vec<usize>,
}

impl Collection {
    fn new(terms: usize) -> Collection {
        Collection { documents: 0, length: 0.0, holding: vec![0; terms] }
    }

    /// Returns what scores a document by its length and its count of each term.
    fn scorer(&self, wanted: &[Sought]) -> impl Fn(f32, &[f32]) -> f32 + use<> {
        let (documents, mean_length) = (self.documents as f32, self.length / self.documents.max(1) as f32);
        let idf: Vec<f32> = self
            .holding
            .iter()
            .zip(wanted)
            .map(|(&n, sought)| sought.weight * (1.0 + (documents - n as f32 + 0.5) / (n as f32 + 0.5)).ln())
            .collect();
        move |length, counts| {
            let saturation = K1 * (1.0 - B + B * length / mean_length);
            counts.iter().zip(&idf).map(|(count, idf)| idf * count * (K1 + 1.0) / (count + saturation)).sum()
        }
    }
}

/// A file that holds some of the terms.
struct Found<'s> {
    file: File<'s>,
    terms: FileTerms<'s>,
    /// A row for each chunk, with a count for each term.
    counts: Vec<f32>,
    length: f32,
    totals: Vec<f32>,
}

/// A file, with how well it fits a question.
pub(super) struct Scored<'s> {
    pub(super) file: File<'s>,
    pub(super) relevance: f32,
    /// Its best chunk.
    pub(super) spot: Spot,
    /// That chunk's share of the relevance, from 0 to 1.
    pub(super) spot_relevance: f32,
}

/// Where a chunk is in its file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    /// The line of its name, or its first.
    pub(super) line: u32,
    pub(super) is_definition: bool,
}

impl Spot {
    pub(super) fn of(file: File, chunk: Chunk) -> Spot {
        let line = chunk.definition.map(|index| file.definition(index).line());
        Spot { line: line.unwrap_or(chunk.line), is_definition: line.is_some() }
    }

    pub(super) fn definition(self, file: File) -> Option<Node> {
        file.definitions().find(|node| self.is_definition && node.line() == self.line && node.kind() != Kind::Field)
    }

    fn candidate(self, file: File) -> Candidate {
        let passage = || Candidate { is_passage: true, ..Candidate::at(file.path(), self.line) };
        self.definition(file).map_or_else(passage, definition)
    }
}

/// One hit for each file, the best first.
pub(super) fn ranked(mut files: Vec<Scored>, request: &Request) -> Vec<Candidate> {
    files.iter_mut().for_each(|scored| scored.relevance *= standing(scored.file, request.class));
    files.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    files.iter().take(request.limit).map(|scored| scored.spot.candidate(scored.file)).collect()
}

/// The files in scope that hold any of the words, in the order of their paths.
pub(super) fn scored<'s>(index: &'s Snapshot, request: &Request, cancelled: Cancelled) -> Vec<Scored<'s>> {
    let wanted = question::terms_of(&request.sub_query.words);
    if wanted.is_empty() {
        return Vec::new();
    }
    let (mut chunks, mut files) = (Collection::new(wanted.len()), Collection::new(wanted.len()));
    let all = index.graph().files().take_while(|_| !cancelled());
    let mut found: Vec<Found> =
        all.filter_map(|file| count(file, index.terms(file.id), &wanted, &mut chunks, &mut files)).collect();
    found.retain(|found| request.is_in_scope(found.file.path()));

    let (score_chunk, score_file) = (chunks.scorer(&wanted), files.scorer(&wanted));
    let best_chunk = |found: &Found| {
        let rows = found
            .counts
            .chunks(wanted.len())
            .zip(found.terms.chunks())
            .enumerate()
            .filter(|(_, (_, chunk))| chunk.length > 0);
        let scores = rows.map(|(at, (counts, chunk))| {
            (score_chunk(chunk.length as f32 + found.terms.path_length() as f32, counts), at)
        });
        scores.reduce(|best, next| if next.0 > best.0 { next } else { best }).unwrap_or_default()
    };
    let scores: Vec<((f32, usize), f32)> =
        found.iter().map(|found| (best_chunk(found), score_file(found.length, &found.totals))).collect();
    let (top_chunk, top_file) = scores
        .iter()
        .fold((f32::MIN_POSITIVE, f32::MIN_POSITIVE), |top, ((chunk, _), file)| (top.0.max(*chunk), top.1.max(*file)));
    let scored = |(found, ((chunk, at), whole)): (&Found<'s>, ((f32, usize), f32))| Scored {
        file: found.file,
        relevance: chunk / top_chunk + whole / top_file + FILE_NAME_WEIGHT * name_share(found.file.path(), &wanted),
        spot: Spot::of(found.file, found.terms.chunk(at)),
        spot_relevance: chunk / top_chunk,
    };
    found.iter().zip(scores).map(scored).collect()
}

/// Adds a file to the collections, and returns its counts if it has any.
fn count<'s>(
    file: File<'s>,
    terms: FileTerms<'s>,
    wanted: &[Sought],
    chunks: &mut Collection,
    files: &mut Collection,
) -> Option<Found<'s>> {
    let filled = terms.chunks().filter(|chunk| chunk.length > 0).count();
    if filled == 0 {
        return None;
    }
    let length = terms.chunks().map(|chunk| chunk.length as f32).sum::<f32>() + (filled * terms.path_length()) as f32;
    (chunks.documents, chunks.length) = (chunks.documents + filled, chunks.length + length);
    (files.documents, files.length) = (files.documents + 1, files.length + length);
    let (mut counts, mut totals) = (Vec::new(), Vec::new());
    for (column, &Sought { term, .. }) in wanted.iter().enumerate() {
        let (in_path, mut in_text) = (terms.count_in_path(term) as f32, terms.counts(term).peekable());
        if in_path == 0.0 && in_text.peek().is_none() {
            continue;
        }
        counts.resize(terms.chunks().len() * wanted.len(), 0.0);
        totals.resize(wanted.len(), 0.0);
        let mut holding = 0;
        for (row, count) in in_text {
            counts[row * wanted.len() + column] = count;
            totals[column] += count;
            holding += 1;
        }
        if in_path > 0.0 {
            counts.iter_mut().skip(column).step_by(wanted.len()).for_each(|count| *count += in_path);
            totals[column] += in_path * filled as f32;
            holding = filled;
        }
        chunks.holding[column] += holding;
        files.holding[column] += 1;
    }
    (!counts.is_empty()).then_some(Found { file, terms, counts, length, totals })
}

/// The share of the words of a file's name that the question has too.
fn name_share(path: &str, wanted: &[Sought]) -> f32 {
    let mut names = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
    let name = names.find(|name| !matches!(*name, "__init__" | "index" | "mod")).unwrap_or_default();
    let is_asked = |part: &String| {
        wanted.iter().any(|Sought { stem, .. }| {
            stem == part
                || (stem.len().min(part.len()) >= 3
                    && (stem.starts_with(part.as_str()) || part.starts_with(stem.as_str())))
        })
    };
    let parts: Vec<String> = words::parts(name).map(terms::stem).collect();
    parts.iter().filter(|part| is_asked(part)).count() as f32 / parts.len().max(1) as f32
}

fn standing(file: File, class: Class) -> f32 {
    let is_prose =
        file.language().map_or_else(|| terms::is_plain_prose(file.path()), |language| language.family().is_none());
    (if file.is_auxiliary() { AUXILIARY } else { 1.0 })
        * (if is_prose == (class == Class::Docs) { 1.0 } else { OTHER_MEDIUM })
}
