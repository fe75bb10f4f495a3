//! Reads files, from the disk or from what is laid over it, and gives the resolver their facts.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use quorum_graph::{FileId, Loader};
use quorum_segments::{Plain, Table, native};
use quorum_syntax::{Damage, Extraction, Facts};

use crate::content::{Content, ContentHash, MAX_INDEXED_BYTES, Treatment};
use crate::facts::FactsStore;
use crate::stamp::Stamp;
use crate::state::FileState;
use crate::{Overlay, Settings, Skip, decode};

/// The repository's files.
#[derive(Clone, Copy)]
pub(crate) struct Disk<'a> {
    pub(crate) root: &'a Path,
    pub(crate) settings: &'a Settings,
    pub(crate) facts: &'a FactsStore,
    pub(crate) overlay: &'a Overlay,
}

impl Disk<'_> {
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, Skip> {
        self.read_up_to(path, MAX_INDEXED_BYTES)
    }

    pub(crate) fn read_up_to(&self, path: &str, most: u64) -> Result<Vec<u8>, Skip> {
        if let Some(bytes) = self.overlay.get(path) {
            return bytes.clone().filter(|bytes| bytes.len() as u64 <= most).ok_or(Skip::TooLarge);
        }
        let path = self.root.join(path);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.len() > most => Err(Skip::TooLarge),
            Ok(metadata) if metadata.is_file() => fs::read(path).map_err(|_| Skip::Unreadable),
            _ => Err(Skip::Unreadable),
        }
    }

    /// Parses a file, and stores its facts if a later update may want them.
    pub(crate) fn extract(&self, path: &str, content: &Content, hash: ContentHash) -> Extraction {
        let extraction = content.extract(self.settings);
        // A parse that ran out of time may well finish on a machine that is less busy.
        let is_lasting = extraction.facts.damage != Some(Damage::TooSlow) && !self.overlay.contains_key(path);
        if is_lasting && content.has_facts() { self.facts.save(hash, extraction) } else { extraction }
    }
}

/// The facts of the files that have these states.
pub(crate) struct FactsLoader<'a> {
    disk: Disk<'a>,
    states: &'a Table<Plain<FileState>>,
    was_overtaken: AtomicBool,
}

impl<'a> FactsLoader<'a> {
    pub(crate) fn new(disk: Disk<'a>, states: &'a Table<Plain<FileState>>) -> FactsLoader<'a> {
        FactsLoader { disk, states, was_overtaken: AtomicBool::new(false) }
    }

    /// Whether a file had changed again when its text was needed, so that some edges may be missing.
    pub(crate) fn was_overtaken(&self) -> bool {
        self.was_overtaken.load(Ordering::Relaxed)
    }

    fn parse_again(&self, path: &str, hash: ContentHash, seed: u64) -> Option<Arc<Facts>> {
        let bytes = self.disk.read(path).ok().filter(|bytes| ContentHash::of(bytes, seed) == hash)?;
        let content = Content::of(&bytes, Treatment::of(path, self.disk.settings).given(path, &bytes)).ok()?;
        Some(self.disk.facts.hold(hash, self.disk.extract(path, &content, hash).facts))
    }
}

impl Loader for FactsLoader<'_> {
    fn facts(&self, file: FileId, path: &str) -> Arc<Facts> {
        let state = self.states.get(file.0).filter(|state| state.skip.is_none() && state.slow_parses == 0);
        let Some(state) = state else { return Arc::default() };
        let hash = native(&state.hash);
        let facts = self.disk.facts.facts(hash).or_else(|| self.parse_again(path, hash, state.seed.to_native()));
        facts.unwrap_or_else(|| {
            self.was_overtaken.store(true, Ordering::Relaxed);
            Arc::default()
        })
    }

    fn text(&self, file: FileId, path: &str) -> Option<String> {
        let (state, bytes): (FileState, _) = (native(self.states.get(file.0)?), self.disk.read(path).ok());
        // A large one has no hash.
        let is_same = match &bytes {
            Some(bytes) if state.hash != ContentHash::default() => ContentHash::of(bytes, state.seed) == state.hash,
            _ => Stamp::at(&self.disk.root.join(path)).unwrap_or_default() == state.witness.stamp,
        };
        self.was_overtaken.fetch_or(!is_same, Ordering::Relaxed);
        bytes.map(|bytes| decode(&bytes).into_owned())
    }
}
