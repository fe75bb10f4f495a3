//! One complete, unchanging state of the index. Opening it maps a file; nothing is parsed or loaded.

use std::ops::{Deref, Range};
use std::path::Path;
use std::time::SystemTime;

use memmap2::Mmap;
use quorum_graph::{FileId, Graph, GraphData, ReadKey};
use rayon::prelude::*;
use rkyv::rancor::{Failure, Infallible, ResultExt, Strategy};
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};

use crate::content::ContentHash;
use crate::scan::{self, Folder};
use crate::stamp::Stamp;
use crate::terms::{Chunk, FileTerms};
use crate::{Skip, Spellings, envelope};

const MAX_SLOW_PARSES: u8 = 2;

#[derive(Archive, Serialize, Default)]
pub(crate) struct SnapshotData {
    pub(crate) graph: GraphData,
    /// In the order of the graph's files.
    pub(crate) files: Vec<FileState>,
    pub(crate) folders: Vec<Folder>,
    pub(crate) passed_over: Vec<(String, Skip)>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) postings: Vec<u64>,
    pub(crate) path_terms: Vec<u32>,
    pub(crate) spellings: Vec<u32>,
    pub(crate) reads: Vec<u32>,
    pub(crate) offers: Vec<u32>,
    pub(crate) layout_digest: u64,
    pub(crate) outer_rules: u64,
    pub(crate) scanned_at: i64,
}

#[derive(Archive, Serialize, Deserialize, Clone, Default)]
pub(crate) struct FileState {
    /// How many times in a row the parse of this content ran out of time.
    pub(crate) slow_parses: u8,
    /// None for a file that is only listed.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) hash: ContentHash,
    /// What the hash started from.
    pub(crate) seed: u64,
    pub(crate) skip: Option<Skip>,
    pub(crate) chunks: Range<u32>,
    pub(crate) postings: Range<u32>,
    pub(crate) path_terms: Range<u32>,
    pub(crate) spellings: Range<u32>,
    /// What its resolution looked at.
    pub(crate) reads: Range<u32>,
    /// What others may find in it without naming it.
    pub(crate) offers: Range<u32>,
}

pub(crate) fn native<T: Archive>(archived: &T::Archived) -> T
where
    T::Archived: Deserialize<T, Strategy<(), Infallible>>,
{
    rkyv::api::low::deserialize(archived).always_ok()
}

fn part<'s, T>(all: &'s [T], range: &rkyv::Archived<Range<u32>>) -> &'s [T] {
    &all[range.start.to_native() as usize..range.end.to_native() as usize]
}

enum Bytes {
    Mapped(Mmap),
    Owned(AlignedVec),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Mapped(file) => &file[envelope::HEADER_BYTES..],
            Bytes::Owned(bytes) => bytes,
        }
    }
}

/// A repository's graph and words at one moment.
pub struct Snapshot {
    /// A valid archive of [`SnapshotData`].
    bytes: Bytes,
}

impl Snapshot {
    /// None if the file is cut, garbled or of another version.
    pub(crate) fn mapped(file: Mmap) -> Option<Snapshot> {
        rkyv::access::<ArchivedSnapshotData, Failure>(envelope::open(&file)?).ok()?;
        Some(Snapshot { bytes: Bytes::Mapped(file) })
    }

    /// # Safety
    /// The file must be one that [`Snapshot::mapped`] would accept.
    pub(crate) unsafe fn mapped_unchecked(file: Mmap) -> Snapshot {
        Snapshot { bytes: Bytes::Mapped(file) }
    }

    /// None if it would pass the 2 GB that an archive can address.
    pub(crate) fn of(data: &SnapshotData) -> Option<Snapshot> {
        rkyv::to_bytes::<Failure>(data).ok().map(|bytes| Snapshot { bytes: Bytes::Owned(bytes) })
    }

    pub(crate) fn data(&self) -> &ArchivedSnapshotData {
        // SAFETY: all constructors give bytes that were validated or just serialised, and they never change.
        unsafe { rkyv::access_unchecked(&self.bytes) }
    }

    /// Its size.
    pub fn len_in_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Every file that is not ignored, with the definitions and edges of those that are source.
    pub fn graph(&self) -> &Graph {
        &self.data().graph
    }

    /// The words of one file.
    pub fn terms(&self, file: FileId) -> FileTerms<'_> {
        let (data, state) = (self.data(), &self.data().files[file.0 as usize]);
        FileTerms {
            chunks: part(&data.chunks, &state.chunks),
            postings: part(&data.postings, &state.postings),
            path: part(&data.path_terms, &state.path_terms),
        }
    }

    /// How the words of one file are spelt. None if it was not read, or has none.
    pub fn spellings(&self, file: FileId) -> Option<Spellings<'_>> {
        Some(self.stored_spellings(file)).filter(|all| !all.is_empty()).map(Spellings)
    }

    pub(crate) fn stored_spellings(&self, file: FileId) -> &[rkyv::Archived<u32>] {
        part(&self.data().spellings, &self.data().files[file.0 as usize].spellings)
    }

    /// When a file was last written. None for one that is only listed.
    pub fn modified(&self, file: FileId) -> Option<SystemTime> {
        self.state(file).stamp.map(|stamp| stamp.modified())
    }

    /// A file's text, if the disk still has what was indexed.
    pub fn text(&self, root: &Path, file: FileId) -> Option<String> {
        let path = self.graph().file(file).path();
        let bytes = crate::read_inside(root, path)?;
        let is_same = ContentHash::of(&bytes, self.state(file).seed) == self.state(file).hash;
        is_same.then(|| crate::decode(&bytes).into_owned())
    }

    /// Differs whenever the file's bytes do.
    pub fn content_hash(&self, file: FileId) -> [u64; 2] {
        self.state(file).hash.0
    }

    /// What is not ignored, and is still not indexed.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, Skip)> {
        let files = self.graph().files().filter_map(|file| Some((file.path(), self.state(file.id).skip?)));
        self.passed_over().filter(|(_, why)| *why != Skip::Ignored).chain(files)
    }

    /// The outermost files and folders that are ignored.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.passed_over().filter(|(_, why)| *why == Skip::Ignored).map(|(path, _)| path)
    }

    pub(crate) fn passed_over(&self) -> impl Iterator<Item = (&str, Skip)> {
        self.data().passed_over.iter().map(|entry| (entry.0.as_str(), native(&entry.1)))
    }

    pub(crate) fn state(&self, file: FileId) -> FileState {
        native(&self.data().files[file.0 as usize])
    }

    /// Whether a file's parse ran out of time, and not so often that the file itself must be the cause.
    pub(crate) fn owes_a_parse(&self, file: FileId) -> bool {
        (1..MAX_SLOW_PARSES).contains(&self.data().files[file.0 as usize].slow_parses)
    }

    pub(crate) fn reads(&self, file: FileId) -> impl Iterator<Item = u32> {
        part(&self.data().reads, &self.data().files[file.0 as usize].reads).iter().map(|key| key.to_native())
    }

    pub(crate) fn offers(&self, file: FileId) -> impl Iterator<Item = ReadKey> {
        part(&self.data().offers, &self.data().files[file.0 as usize].offers).iter().map(|key| ReadKey(key.to_native()))
    }

    pub(crate) fn folders(&self) -> impl Iterator<Item = Folder> {
        self.data().folders.iter().map(native)
    }

    /// Whether the disk is provably as it was. This only stats; it lists no folder and reads no source.
    pub(crate) fn is_current(&self, root: &Path, settings: &crate::Settings) -> bool {
        let data = self.data();
        let scanned_at = data.scanned_at.to_native();
        let is_same = |stamp: Stamp, path: &Path| stamp.vouches_for(Stamp::at(path), scanned_at);
        let same_files = || {
            data.files.par_iter().enumerate().with_min_len(256).all(|(index, state)| {
                let path = || root.join(self.graph().file(FileId(index as u32)).path());
                state.stamp.as_ref().is_none_or(|stamp| is_same(native(stamp), &path()))
            })
        };
        let same_folders = || {
            data.folders.par_iter().with_min_len(128).all(|folder| {
                let path = root.join(folder.path.as_str());
                is_same(native(&folder.stamp), &path)
                    && folder.rules.as_ref().is_none_or(|stamp| is_same(native(stamp), &path.join(".gitignore")))
                    && folder
                        .nested
                        .as_ref()
                        .is_none_or(|digest| scan::nested_digest(&path) == Some(digest.to_native()))
            })
        };
        let owes_a_parse = || self.graph().files().any(|file| self.owes_a_parse(file.id));
        data.outer_rules == scan::outer_rules_digest(root, settings)
            && !owes_a_parse()
            && same_files()
            && same_folders()
    }
}
