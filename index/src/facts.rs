//! Files' facts, by content. All repositories share them, and any can be made again from its file.

use std::cell::RefCell;
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use quorum_syntax::{Extraction, Facts};
use rkyv::rancor::Failure;
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxBuildHasher;
use zstd::bulk::{Compressor, Decompressor};

use crate::content::ContentHash;
use crate::envelope;

pub(crate) const FACTS: &str = "facts";
/// It shrinks facts to a fifth, at a small part of the time of a parse.
const ZSTD_LEVEL: i32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// What is held between updates: enough for what a few files depend on.
const RESTING_BYTES: u64 = 64 << 20;
/// While many files are resolved, more is held, in proportion to the repository.
const BYTES_FOR_A_FILE: u64 = 7 << 10;
const WORKING_BYTES: Range<u64> = 96 << 20..512 << 20;
/// Few, as one file's facts must fit into a shard.
const SHARDS: usize = 2;

#[derive(Archive, Serialize, Deserialize)]
struct Stored {
    facts: Facts,
    comments: Vec<Range<u32>>,
    imports: Vec<Range<u32>>,
}

/// Facts, and about how many bytes they take.
type Held = (Arc<Facts>, u64);

#[derive(Clone)]
struct BySize;

impl Weighter<ContentHash, Held> for BySize {
    fn weight(&self, _: &ContentHash, (_, bytes): &Held) -> u64 {
        *bytes
    }
}

pub(crate) struct FactsStore {
    pub(crate) folder: PathBuf,
    held: Cache<ContentHash, Held, BySize, FxBuildHasher>,
}

impl FactsStore {
    pub(crate) fn new(cache: &Path) -> FactsStore {
        let mut options = OptionsBuilder::new();
        options.shards(SHARDS).estimated_items_capacity(4_096).weight_capacity(RESTING_BYTES);
        let options = options.build().expect("both capacities are given");
        let held = Cache::with_options(options, BySize, FxBuildHasher, DefaultLifecycle::default());
        FactsStore { folder: cache.join(FACTS).join(envelope::VERSION), held }
    }

    /// Does some work on a repository of so many files, with room for more facts in memory.
    pub(crate) fn with_room<T>(&self, files: usize, work: impl FnOnce() -> T) -> T {
        self.held.set_capacity((files as u64 * BYTES_FOR_A_FILE).clamp(WORKING_BYTES.start, WORKING_BYTES.end));
        let done = work();
        self.held.set_capacity(RESTING_BYTES);
        done
    }

    pub(crate) fn path(&self, hash: ContentHash) -> PathBuf {
        self.folder.join(format!("{:016x}{:016x}", hash.0[0], hash.0[1]))
    }

    pub(crate) fn facts(&self, hash: ContentHash) -> Option<Arc<Facts>> {
        self.held.get(&hash).map(|(facts, _)| facts).or_else(|| Some(self.hold(hash, self.load(hash)?.facts)))
    }

    /// Keeps facts in memory, until others need the room.
    pub(crate) fn hold(&self, hash: ContentHash, facts: Facts) -> Arc<Facts> {
        let bytes = facts.bytes() as u64;
        let facts = Arc::new(facts);
        self.held.insert(hash, (Arc::clone(&facts), bytes));
        facts
    }

    pub(crate) fn load(&self, hash: ContentHash) -> Option<Extraction> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let file = fs::read(self.path(hash)).ok()?;
        let packed = envelope::open(&file)?;
        let size = zstd::zstd_safe::get_frame_content_size(packed).ok()?.filter(|&size| size < MAX_BYTES)?;
        let mut bytes = AlignedVec::<16>::new();
        bytes.resize(size as usize, 0);
        DECOMPRESSOR.with_borrow_mut(|it| it.decompress_to_buffer(packed, &mut bytes[..])).ok()?;
        // SAFETY: the envelope shows that this build wrote just these bytes, which were an archive of this type.
        let Stored { facts, comments, imports } = unsafe { rkyv::from_bytes_unchecked::<_, Failure>(&bytes) }.ok()?;
        Some(Extraction { facts, comments, imports })
    }

    /// A failed or torn write only means that the file is parsed again, so it is not an error.
    pub(crate) fn save(&self, hash: ContentHash, extraction: Extraction) -> Extraction {
        thread_local!(static COMPRESSOR: RefCell<Option<Compressor<'static>>> = Compressor::new(ZSTD_LEVEL).ok().into());
        let Extraction { facts, comments, imports } = extraction;
        let stored = Stored { facts, comments, imports };
        let packed = rkyv::to_bytes::<Failure>(&stored)
            .ok()
            .and_then(|bytes| COMPRESSOR.with_borrow_mut(|it| it.as_mut()?.compress(&bytes).ok()));
        if let (Some(packed), Ok(file)) = (packed, File::create(self.path(hash))) {
            _ = envelope::write(file, &packed);
        }
        Extraction { facts: stored.facts, comments: stored.comments, imports: stored.imports }
    }

    pub(crate) fn remove(&self, hash: ContentHash) {
        self.held.remove(&hash);
        _ = fs::remove_file(self.path(hash));
    }
}
