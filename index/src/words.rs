//! The words of all files, inverted: from a term to the chunks that hold it, and from a spelling to the files.

use quorum_graph::FileId;
use quorum_segments::{Inverted, Layer, native};
use rkyv::{Archive, Serialize};

use crate::terms::{ArchivedChunk, Chunk, Count, Posting, Term, Terms};
use crate::{Snapshot, Spelling, decode, spellings};

/// Stands for a weight that is among the segment's `heavy` ones.
const HEAVY: u8 = u8::MAX;

/// One file's.
#[derive(Default)]
pub(crate) struct FileWords {
    pub(crate) terms: Terms,
    pub(crate) path: Vec<u32>,
    /// Distinct. None if they are not known.
    pub(crate) spellings: Option<Vec<u32>>,
}

impl FileWords {
    /// Those of a file that only grep reads, which stops at the first NUL.
    pub(crate) fn only_spelt(bytes: &[u8]) -> FileWords {
        let has_wide_characters = encoding_rs::Encoding::for_bom(bytes).is_some();
        let end = memchr::memchr(0, bytes).filter(|_| !has_wide_characters).unwrap_or(bytes.len());
        FileWords { spellings: Some(spellings::of_text(&decode(&bytes[..end]))), ..FileWords::default() }
    }

    fn spellings(&self) -> &[u32] {
        self.spellings.as_deref().unwrap_or_default()
    }
}

/// Each range ends where that of the next file starts.
#[derive(Archive, Serialize, Default)]
struct FileRecord {
    first_chunk: u32,
    first_path_term: u32,
    filled_chunks: u32,
    /// The sum of its chunks' lengths.
    length: u32,
    has_spellings: bool,
}

#[derive(Archive, Serialize)]
pub(crate) struct Words {
    /// With one more, which ends the last.
    files: Vec<FileRecord>,
    chunks: Vec<Chunk>,
    path_terms: Vec<u32>,
    postings: Inverted<u8>,
    /// The term, the chunk and the weight of the few postings whose weights don't fit a byte. Sorted.
    heavy: Vec<(u32, u32, u16)>,
    spellings: Inverted,
}

impl Layer for Words {
    type Record = FileWords;

    fn weight(words: &FileWords) -> usize {
        size_of_val(&words.terms.counts[..]) + size_of_val(&words.terms.chunks[..]) + size_of_val(words.spellings())
    }

    fn of(records: Vec<FileWords>) -> Words {
        let mut files = Vec::new();
        let mut chunks = Vec::new();
        let mut path_terms = Vec::new();
        for words in records.iter().chain([&FileWords::default()]) {
            files.push(FileRecord {
                first_chunk: chunks.len() as u32,
                first_path_term: path_terms.len() as u32,
                filled_chunks: words.terms.chunks.iter().filter(|chunk| chunk.length > 0).count() as u32,
                length: words.terms.chunks.iter().map(|chunk| chunk.length).sum(),
                has_spellings: words.spellings.is_some(),
            });
            chunks.extend(&words.terms.chunks);
            path_terms.extend(&words.path);
        }
        let counts = records.iter().zip(&files).flat_map(|(words, file)| {
            words.terms.counts.iter().map(|count| (count.term().0, file.first_chunk + count.chunk(), count.weight()))
        });
        let mut heavy: Vec<_> = counts.clone().filter(|&(.., weight)| weight >= u16::from(HEAVY)).collect();
        heavy.sort_unstable();
        let postings =
            Inverted::of(counts.map(|(term, chunk, weight)| (term, chunk, weight.try_into().unwrap_or(HEAVY))));
        let spellings =
            records.iter().zip(0..).flat_map(|(it, file)| it.spellings().iter().map(move |&it| (it, file, ())));
        Words { spellings: Inverted::of(spellings), files, chunks, path_terms, postings, heavy }
    }

    fn records(segment: &ArchivedWords, wanted: &[u32]) -> Vec<FileWords> {
        let mut all: Vec<Option<FileWords>> = segment.files.iter().map(|_| None).collect();
        let mut file_of = vec![usize::MAX; segment.chunks.len()];
        for file in wanted.iter().map(|&file| file as usize) {
            let own = FileTerms { segment: Some(segment), file };
            file_of[own.first_chunk() as usize..][..own.chunks().len()].fill(file);
            let terms = Terms { chunks: own.chunks().collect(), counts: Vec::new() };
            let path = own.of_path();
            all[file] = Some(FileWords {
                terms,
                path: path.map(|term| term.0).collect(),
                spellings: segment.files[file].has_spellings.then(Vec::new),
            });
        }
        for (position, (term, chunk)) in segment.postings.pairs().enumerate() {
            let file = file_of[chunk as usize];
            if let Some(Some(words)) = all.get_mut(file) {
                let own = chunk - segment.files[file].first_chunk.to_native();
                words.terms.counts.push(Count::new(Term(term), own, segment.weight(Term(term), position)));
            }
        }
        for (spelling, file) in segment.spellings.pairs() {
            all[file as usize].iter_mut().flat_map(|words| &mut words.spellings).for_each(|all| all.push(spelling));
        }
        all.into_iter().flatten().collect()
    }
}

impl ArchivedWords {
    #[inline]
    fn weight(&self, term: Term, position: usize) -> u16 {
        let light = *self.postings.payload(position);
        if light < HEAVY {
            return light.into();
        }
        let sought = (term.0, self.postings.value(position));
        let found = self.heavy.binary_search_by_key(&sought, |it| (it.0.to_native(), it.1.to_native()));
        found.map_or(light.into(), |at| self.heavy[at].2.to_native())
    }
}

/// One file's chunks, read in place.
#[derive(Clone, Copy)]
pub struct FileTerms<'s> {
    segment: Option<&'s ArchivedWords>,
    file: usize,
}

impl<'s> FileTerms<'s> {
    /// The part of one of the segment's lists that is this file's.
    #[inline]
    fn part<T>(self, list: impl Fn(&'s ArchivedWords) -> &'s [T], first: fn(&ArchivedFileRecord) -> u32) -> &'s [T] {
        let Some(segment) = self.segment else { return &[] };
        &list(segment)[first(&segment.files[self.file]) as usize..first(&segment.files[self.file + 1]) as usize]
    }

    #[inline]
    fn stored_chunks(self) -> &'s [ArchivedChunk] {
        self.part(|segment| &segment.chunks, |file| file.first_chunk.to_native())
    }

    fn record(self) -> Option<&'s ArchivedFileRecord> {
        self.segment.map(|segment| &segment.files[self.file])
    }

    fn first_chunk(self) -> u32 {
        self.record().map_or(0, |record| record.first_chunk.to_native())
    }

    /// Its chunks. A file whose words are not indexed has none.
    #[inline]
    pub fn chunks(self) -> impl ExactSizeIterator<Item = Chunk> {
        self.stored_chunks().iter().map(native)
    }

    /// One of its chunks.
    #[inline]
    pub fn chunk(self, index: usize) -> Chunk {
        native(&self.stored_chunks()[index])
    }

    /// How many of its chunks have any terms.
    pub fn filled_chunks(self) -> usize {
        self.record().map_or(0, |record| record.filled_chunks.to_native() as usize)
    }

    /// How many terms they have.
    pub fn length(self) -> usize {
        self.record().map_or(0, |record| record.length.to_native() as usize)
    }

    /// The terms of the file's path.
    #[inline]
    pub fn of_path(self) -> impl ExactSizeIterator<Item = Term> {
        let terms = self.part(|segment| &segment.path_terms, |file| file.first_path_term.to_native());
        terms.iter().map(|term| Term(term.to_native()))
    }

    /// How many terms its path has.
    #[inline]
    pub fn path_length(self) -> usize {
        self.of_path().len()
    }
}

impl Snapshot {
    /// The chunks of one file.
    #[inline]
    pub fn terms(&self, file: FileId) -> FileTerms<'_> {
        let found = self.words.at(file.0);
        FileTerms { segment: found.map(|(segment, _)| segment), file: found.map_or(0, |(_, file)| file) }
    }

    /// For each file, its postings of some terms: in the order of those, then of its chunks.
    pub fn postings(&self, terms: &[Term]) -> Vec<Vec<Posting>> {
        let mut all = vec![Vec::new(); self.words.end() as usize];
        for (position, &term) in terms.iter().enumerate() {
            self.each_posting(term, |file, chunk, weight| all[file].push(Posting::new(position, chunk, weight)));
        }
        all
    }

    /// For each file, whether it holds a term.
    pub fn holding(&self, term: Term) -> Vec<bool> {
        let mut holds = vec![false; self.words.end() as usize];
        self.each_posting(term, |file, _, _| holds[file] = true);
        holds
    }

    fn each_posting(&self, term: Term, mut visit: impl FnMut(usize, u32, u16)) {
        for live in self.words.live() {
            let files = &live.data.files;
            let postings = &live.data.postings;
            // A file's postings follow each other.
            let mut chunks = 0..0;
            let mut file = None;
            for position in postings.find(term.0) {
                let chunk = postings.value(position);
                if !chunks.contains(&chunk) {
                    let next = files.partition_point(|file| file.first_chunk.to_native() <= chunk);
                    chunks = files[next - 1].first_chunk.to_native()..files[next].first_chunk.to_native();
                    file = live.position(next as u32 - 1);
                }
                if let Some(file) = file {
                    visit(file as usize, chunk - chunks.start, live.data.weight(term, position));
                }
            }
        }
    }

    /// Whether it is known how a file's words are spelt. It is not for one that was not read.
    pub fn has_spellings(&self, file: FileId) -> bool {
        self.terms(file).record().is_some_and(|record| record.has_spellings)
    }

    /// The files that have a word of this spelling, in order.
    pub fn spelling(&self, spelling: Spelling) -> Vec<FileId> {
        let found = self
            .words
            .live()
            .flat_map(|live| live.data.spellings.values(spelling.0).filter_map(move |file| live.position(file)));
        let mut files: Vec<FileId> = found.map(FileId).collect();
        files.sort();
        files
    }
}
