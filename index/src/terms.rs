//! The words of a file, counted by chunk, for ranking by BM25.

use std::cell::RefCell;
use std::ops::Range;

use quorum_graph::words;
pub use quorum_lexicon::stem;
use quorum_syntax::{Definition, Extraction, Kind};
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::spellings;
pub use crate::words::FileTerms;

// A word's weight by where it stands, in halves.
const IN_NAME: u64 = 10;
const IN_CODE: u64 = 2;
const IN_COMMENT: u64 = 1;
const WEIGHT_BITS: u32 = 14;
const MAX_WEIGHT: u64 = (1 << WEIGHT_BITS) - 1;
const MAX_CHUNKS: usize = 1 << (32 - WEIGHT_BITS);
/// Text with no definitions is cut into chunks of this many lines.
pub const WINDOW_LINES: u32 = 40;
const LONG_FIELD_LINES: u32 = 8;
/// Longer runs of letters are data.
const MAX_WORD_BYTES: usize = 80;
const MAX_CACHED_WORDS: usize = 200_000;
/// A server has many threads for its questions, and they last.
const MAX_CACHED_FOR_QUESTIONS: usize = 4_000;

/// The hash of a stemmed word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) u32);

impl Term {
    /// The term of a stem.
    pub fn of(stem: &str) -> Term {
        Term(xxh3_64(stem.as_bytes()) as u32)
    }
}

/// Whether a file that has no grammar here is prose rather than code.
pub fn is_plain_prose(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').is_none_or(|(_, extension)| matches!(extension, "txt" | "adoc" | "org"))
}

/// The identifiers and words of a text, each with its offset.
pub fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_inside = |&byte: &u8| spellings::is_inside(byte) | !byte.is_ascii();
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(is_inside)?;
        end = start + bytes[start..].iter().take_while(|byte| is_inside(byte)).count();
        Some((start, &text[start..end]))
    })
}

/// An identifier's parts and, if it has several, the parts joined.
pub fn forms(identifier: &str) -> Vec<String> {
    let mut forms: Vec<String> = words::parts(identifier).map(str::to_owned).collect();
    if forms.len() > 1 {
        forms.push(forms.concat());
    }
    forms.retain(|form| form.len() > 1 && !form.starts_with(|c: char| c.is_ascii_digit()));
    forms
}

/// Stemming is slow and words repeat, so each thread remembers them.
#[derive(Default)]
struct Vocabulary {
    by_identifier: FxHashMap<u64, SmallVec<[Term; 4]>>,
    by_form: FxHashMap<u64, Term>,
}

impl Vocabulary {
    fn with<T>(most: usize, work: impl FnOnce(&mut Vocabulary) -> T) -> T {
        thread_local!(static VOCABULARY: RefCell<Vocabulary> = RefCell::default());
        VOCABULARY.with_borrow_mut(|vocabulary| {
            if vocabulary.by_identifier.len() > most {
                *vocabulary = Vocabulary::default();
            }
            work(vocabulary)
        })
    }

    fn terms_of(&mut self, text: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        identifiers(text).for_each(|(_, identifier)| terms.extend(self.terms(identifier)));
        terms
    }

    fn terms(&mut self, identifier: &str) -> &[Term] {
        if !(2..=MAX_WORD_BYTES).contains(&identifier.len()) {
            return &[];
        }
        let mut term_of =
            |form: &String| *self.by_form.entry(xxh3_64(form.as_bytes())).or_insert_with(|| Term::of(&stem(form)));
        let terms = self.by_identifier.entry(xxh3_64(identifier.as_bytes()));
        terms.or_insert_with(|| forms(identifier).iter().map(&mut term_of).collect())
    }
}

/// The terms of a path, without its extension.
pub(crate) fn of_path(path: &str) -> Vec<u32> {
    let path =
        path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(before, _)| before);
    Vocabulary::with(MAX_CACHED_WORDS, |vocabulary| vocabulary.terms_of(path)).into_iter().map(|term| term.0).collect()
}

/// The terms of a name or a line, as they are indexed.
pub fn of_text(text: &str) -> Vec<Term> {
    Vocabulary::with(MAX_CACHED_FOR_QUESTIONS, |vocabulary| vocabulary.terms_of(text))
}

/// A definition without the chunks inside it, or a run of lines, or the rest of a file.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    /// The index of its definition in the file.
    pub definition: Option<u32>,
    /// Its first line that holds a word.
    pub line: u32,
    /// How many terms it has.
    pub length: u32,
}

/// A term, a chunk of one file, and the term's weight there, packed as there are very many.
#[derive(Clone, Copy)]
pub(crate) struct Count(u64);

impl Count {
    pub(crate) fn new(term: Term, chunk: u32, weight: u16) -> Count {
        Count(u64::from(term.0) << 32 | u64::from(chunk) << WEIGHT_BITS | u64::from(weight))
    }

    pub(crate) fn term(self) -> Term {
        Term((self.0 >> 32) as u32)
    }

    pub(crate) fn chunk(self) -> u32 {
        self.0 as u32 >> WEIGHT_BITS
    }

    pub(crate) fn weight(self) -> u16 {
        (self.0 & MAX_WEIGHT) as u16
    }
}

#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) chunks: Vec<Chunk>,
    /// In no order.
    pub(crate) counts: Vec<Count>,
}

impl Terms {
    pub(crate) fn of(text: &str, extraction: &Extraction, lines: u32) -> Terms {
        let definitions = &extraction.facts.definitions;
        let (mut chunks, chunk_of_line) = chunks(definitions, lines);
        let mut weights: FxHashMap<u64, u64> = FxHashMap::with_capacity_and_hasher(text.len() / 32, FxBuildHasher);
        Vocabulary::with(MAX_CACHED_WORDS, |vocabulary| {
            let mut count = |identifier: &str, index: usize, chunk: &mut Chunk, weight: u64| {
                for term in vocabulary.terms(identifier) {
                    *weights.entry(Count::new(*term, index as u32, 0).0).or_default() += weight;
                    chunk.length += 1;
                }
            };
            for (index, chunk) in chunks.iter_mut().enumerate() {
                let name = chunk.definition.map_or("", |definition| &definitions[definition as usize].name);
                identifiers(name).for_each(|(_, identifier)| count(identifier, index, chunk, IN_NAME));
            }
            let mut comments = &extraction.comments[..];
            let mut imports = &extraction.imports[..];
            let mut line_start = 0;
            for (line, number) in text.split_inclusive('\n').zip(1..) {
                let index = chunk_of_line[number as usize] as usize;
                for (offset, identifier) in identifiers(line) {
                    let at = (line_start + offset) as u32;
                    if !covers(&mut imports, at) {
                        let chunk = &mut chunks[index];
                        chunk.line = chunk.line.min(number);
                        count(identifier, index, chunk, if covers(&mut comments, at) { IN_COMMENT } else { IN_CODE });
                    }
                }
                line_start += line.len();
            }
        });
        Terms { chunks, counts: weights.into_iter().map(|(key, weight)| Count(key | weight.min(MAX_WEIGHT))).collect() }
    }
}

/// Whether sorted ranges cover an offset. Offsets must rise from call to call.
fn covers(ranges: &mut &[Range<u32>], offset: u32) -> bool {
    while ranges.first().is_some_and(|range| range.end <= offset) {
        *ranges = &ranges[1..];
    }
    ranges.first().is_some_and(|range| range.start <= offset)
}

/// The chunks, and for each line the one that it belongs to.
fn chunks(definitions: &[Definition], lines: u32) -> (Vec<Chunk>, Vec<u32>) {
    let chunk = |definition| Chunk { definition, line: lines, length: 0 };
    if definitions.is_empty() {
        let chunk_of_line: Vec<u32> =
            (0..=lines).map(|line| (line.saturating_sub(1) / WINDOW_LINES).min(MAX_CHUNKS as u32 - 1)).collect();
        return (vec![chunk(None); chunk_of_line[lines as usize] as usize + 1], chunk_of_line);
    }
    let mut chunks = vec![chunk(None)];
    let mut chunk_of_line = vec![0; lines as usize + 1];
    for (definition, index) in definitions.iter().zip(0..) {
        let is_long = definition.end_line - definition.start_line >= 2;
        let is_inner = definition
            .parent
            .is_some_and(|parent| !matches!(definitions[parent.0 as usize].kind, Kind::Class | Kind::Extension));
        let is_chunk = match definition.kind {
            Kind::Namespace | Kind::Extension => false,
            // A long one is often a function that a helper wraps.
            Kind::Field => !is_inner && definition.end_line - definition.start_line >= LONG_FIELD_LINES,
            Kind::Section => true,
            Kind::Variable | Kind::Route => is_long,
            _ => is_long || !is_inner,
        };
        if is_chunk && chunks.len() < MAX_CHUNKS {
            let first = if definition.doc.is_empty() {
                definition.start_line
            } else {
                definition.doc.start.min(definition.start_line)
            };
            chunk_of_line[first.min(lines) as usize..=definition.end_line.min(lines) as usize]
                .fill(chunks.len() as u32);
            chunks.push(chunk(Some(index)));
        }
    }
    (chunks, chunk_of_line)
}

/// Distinct terms that are looked for together.
pub struct TermSet {
    positions: FxHashMap<Term, usize>,
    /// A bit for the top 16 bits of each. Most terms that are not in the set fail this test.
    filter: Vec<u64>,
}

impl TermSet {
    /// A term is known by its position among these.
    pub fn new(terms: &[Term]) -> TermSet {
        let mut filter = vec![0; 1 << 10];
        for term in terms {
            filter[term.0 as usize >> 22] |= 1 << (term.0 >> 16 & 63);
        }
        TermSet { positions: terms.iter().copied().zip(0..).collect(), filter }
    }

    /// None for a term that is not in the set.
    #[inline]
    pub fn position(&self, term: Term) -> Option<usize> {
        let may_hold = self.filter[term.0 as usize >> 22] >> (term.0 >> 16 & 63) & 1 == 1;
        if may_hold { self.positions.get(&term).copied() } else { None }
    }
}

/// That a chunk holds a term.
#[derive(Clone, Copy)]
pub struct Posting {
    /// The term's position in a [`TermSet`].
    pub term: usize,
    /// The chunk's position in its file.
    pub chunk: usize,
    /// Weighted by where the term stands.
    pub count: f32,
}

impl Posting {
    pub(crate) fn new(term: usize, chunk: u32, weight: u16) -> Posting {
        Posting { term, chunk: chunk as usize, count: f32::from(weight) / IN_CODE as f32 }
    }
}
