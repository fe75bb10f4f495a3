//! Makes the next snapshot: parses the files that changed, and resolves those that looked at them.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use quorum_graph::{FileId, Loader, Previous, Program, ReadKey, Resolution, Source};
use quorum_syntax::{Difference, Facts, Language};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::content::{Content, ContentHash, MAX_INDEXED_BYTES, Treatment};
use crate::scan::Listing;
use crate::snapshot::{FileState, SnapshotData};
use crate::stamp::Stamp;
use crate::store::Store;
use crate::terms::{self, Terms};
use crate::{Overlay, Progress, Settings, Skip, Snapshot, decode};

pub(crate) struct Update<'a> {
    pub(crate) root: &'a Path,
    pub(crate) settings: &'a Settings,
    pub(crate) store: &'a Store,
    pub(crate) previous: Option<&'a Snapshot>,
    pub(crate) progress: Progress<'a>,
    pub(crate) overlay: &'a Overlay,
}

pub(crate) struct Updated {
    pub(crate) data: SnapshotData,
    /// How many indexed files were new, changed or gone.
    pub(crate) changed: usize,
    /// Whether a file changed again while its old facts were needed, so that some edges may be missing.
    pub(crate) was_overtaken: bool,
}

type Edit = (FileId, FileId, Difference);

/// A file as it is now.
#[derive(Default)]
struct Entry {
    state: FileState,
    language: Option<Language>,
    lines: u32,
    /// Its id in the previous snapshot, if its content is the same.
    unchanged: Option<FileId>,
    terms: Terms,
    spellings: Vec<u32>,
    offers: Vec<ReadKey>,
    facts: OnceLock<Facts>,
}

struct Files<'a> {
    update: &'a Update<'a>,
    paths: &'a [String],
    entries: &'a [Entry],
    was_overtaken: AtomicBool,
}

impl Loader for Files<'_> {
    fn facts(&self, file: FileId) -> &Facts {
        let entry = &self.entries[file.0 as usize];
        entry.facts.get_or_init(|| {
            if entry.state.skip.is_some() {
                return Facts::default();
            }
            let parse_again = || {
                let path = &self.paths[file.0 as usize];
                let bytes = self.update.read(path).ok()?;
                let treatment = Treatment::of(path, self.update.settings).given(path, &bytes);
                let is_same = ContentHash::of(&bytes, entry.state.seed) == entry.state.hash;
                is_same.then(|| self.update.content(&bytes, entry.state.hash, treatment).ok()).flatten()
            };
            let content = self.update.store.load(entry.state.hash).or_else(parse_again);
            self.was_overtaken.fetch_or(content.is_none(), Ordering::Relaxed);
            content.unwrap_or_default().facts
        })
    }

    fn text(&self, file: FileId) -> Option<String> {
        self.update.read(&self.paths[file.0 as usize]).ok().map(|bytes| decode(&bytes).into_owned())
    }
}

/// The names that a file has begun or ceased to offer.
fn changed_offers(previous: &Snapshot, paths: &[String], entries: &[Entry]) -> Vec<ReadKey> {
    let kept: FxHashSet<FileId> = entries.iter().filter_map(|entry| entry.unchanged).collect();
    let old = previous.graph().files().filter(|file| !kept.contains(&file.id));
    let old: FxHashSet<_> = old.flat_map(|file| previous.offers(file.id).map(move |key| (file.path(), key))).collect();
    let new = paths.iter().zip(entries).filter(|(_, entry)| entry.unchanged.is_none());
    let new: FxHashSet<_> = new.flat_map(|(path, entry)| entry.offers.iter().map(move |&key| (&**path, key))).collect();
    old.symmetric_difference(&new).map(|&(_, key)| key).collect()
}

impl Update<'_> {
    pub(crate) fn run(&self, listing: Listing) -> Updated {
        let paths = &listing.files;
        let done = AtomicUsize::new(0);
        let entry = |path: &String| {
            let entry = self.entry(path);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, paths.len());
            entry
        };
        let entries: Vec<Entry> =
            tracing::debug_span!("parse").in_scope(|| paths.par_iter().with_max_len(4).map(entry).collect());
        let sources = paths.iter().zip(&entries);
        let sources: Vec<Source> = sources
            .map(|(path, entry)| Source { path, language: entry.language, lines: entry.lines, offers: &entry.offers })
            .collect();
        let files = Files { update: self, paths, entries: &entries, was_overtaken: AtomicBool::new(false) };
        let program = Program::new(&sources, &self.root.file_name().unwrap_or_default().to_string_lossy(), &files);

        let edited: Vec<_> = (0..paths.len()).into_par_iter().filter_map(|index| self.edit(&files, index)).collect();
        let resolutions = tracing::debug_span!("resolve").in_scope(|| self.resolve(&program, paths, &entries, &edited));
        let unchanged: Vec<_> = entries.iter().map(|entry| entry.unchanged).collect();
        let previous =
            self.previous.map(|previous| Previous { graph: previous.graph(), unchanged: &unchanged, edited: &edited });
        let (graph, tables) = tracing::debug_span!("assemble").in_scope(|| {
            rayon::join(
                || quorum_graph::assemble(&program, &resolutions, previous),
                || self.tables(paths, &entries, &resolutions),
            )
        });
        let (layout_digest, was_overtaken) = (program.layout_digest(), files.was_overtaken.load(Ordering::Relaxed));
        let changed = self.count_changed(paths, &entries);
        let Listing { folders, passed_over, outer_rules, scanned_at, .. } = listing;
        let data = SnapshotData { graph, folders, passed_over, layout_digest, outer_rules, scanned_at, ..tables };
        Updated { data, changed, was_overtaken }
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, Skip> {
        if let Some(bytes) = self.overlay.get(path) {
            return bytes.clone().filter(|bytes| bytes.len() as u64 <= MAX_INDEXED_BYTES).ok_or(Skip::TooLarge);
        }
        let path = self.root.join(path);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.len() > MAX_INDEXED_BYTES => Err(Skip::TooLarge),
            Ok(metadata) if metadata.is_file() => fs::read(path).map_err(|_| Skip::Unreadable),
            _ => Err(Skip::Unreadable),
        }
    }

    fn entry(&self, path: &str) -> Entry {
        let treatment = Treatment::of(path, self.settings);
        let old = self.previous.and_then(|previous| previous.graph().file_at(path).map(|file| (previous, file)));
        let owes_a_parse = old.is_some_and(|(previous, file)| previous.owes_a_parse(file.id));
        let kept = |stamp| {
            old.map(|(previous, file)| Entry {
                state: FileState { stamp, ..previous.state(file.id) },
                language: file.language(),
                lines: file.node().end_line(),
                unchanged: Some(file.id),
                offers: previous.offers(file.id).collect(),
                ..Entry::default()
            })
        };
        let absolute = self.root.join(path);
        // The stamp is taken first: if the file changes while it is read, the next check sees a newer one.
        let stamp = (treatment != Treatment::Listed).then(|| Stamp::at(&absolute).unwrap_or_default());
        let fresh =
            |hash, skip| Entry { state: FileState { stamp, hash, skip, ..FileState::default() }, ..Entry::default() };
        let old_state = old.map(|(previous, file)| (previous.state(file.id), previous.data().scanned_at.to_native()));
        let is_vouched_for =
            old_state.as_ref().is_some_and(|(state, at)| state.stamp.is_some_and(|old| old.vouches_for(stamp, *at)));
        if (is_vouched_for && !owes_a_parse && !self.overlay.contains_key(path))
            || matches!(treatment, Treatment::Listed | Treatment::Manifest)
        {
            return kept(stamp).unwrap_or_else(|| fresh(ContentHash::default(), None));
        }
        let bytes = match self.read(path) {
            Ok(bytes) => bytes,
            Err(skip) => {
                return fresh(ContentHash::default(), Some(skip).filter(|_| treatment != Treatment::MaybeScript));
            }
        };
        let treatment = treatment.given(path, &bytes);
        let (language, seed) = (treatment.language(), treatment.seed(self.settings));
        let hash = ContentHash::of(&bytes, seed);
        let same_state = old_state.map(|(state, _)| state).filter(|state| state.hash == hash);
        if same_state.is_some()
            && !owes_a_parse
            && let Some(entry) = kept(stamp)
        {
            return entry;
        }
        if treatment == Treatment::Listed {
            return fresh(hash, None);
        }
        let slow_parses = |facts: &Facts| match facts.damage {
            Some(quorum_syntax::Damage::TooSlow) => same_state.as_ref().map_or(0, |state| state.slow_parses) + 1,
            _ => 0,
        };
        let stored = language.and_then(|_| self.store.load(hash));
        match stored.map_or_else(|| self.content(&bytes, hash, treatment), Ok) {
            Ok(Content { facts, terms, spellings, lines }) => Entry {
                state: FileState { slow_parses: slow_parses(&facts), seed, ..fresh(hash, None).state },
                offers: ReadKey::offers(path, language, &facts),
                language,
                lines,
                terms,
                spellings,
                facts: facts.into(),
                unchanged: None,
            },
            Err(skip) => fresh(hash, Some(skip)),
        }
    }

    fn content(&self, bytes: &[u8], hash: ContentHash, treatment: Treatment) -> Result<Content, Skip> {
        let content = Content::of(bytes, treatment, self.settings)?;
        // A parse that ran out of time may well finish on a machine that is less busy.
        if treatment.language().is_some() && content.facts.damage != Some(quorum_syntax::Damage::TooSlow) {
            self.store.save(hash, &content);
        }
        Ok(content)
    }

    /// For a file that was edited: its old id, its new one, and what that changes for others, if that can be told.
    fn edit(&self, files: &Files, index: usize) -> Option<Edit> {
        let (previous, entry) =
            (self.previous?, Some(&files.entries[index]).filter(|entry| entry.unchanged.is_none())?);
        let old = previous.graph().file_at(&files.paths[index]).filter(|old| old.language() == entry.language)?;
        let old_facts = self.store.load(previous.state(old.id).hash)?.facts;
        // Facts that ran out of time are not stored, so stored ones may be of a later parse than the graph's.
        let difference =
            Difference::between(&old_facts, entry.facts.get()?).filter(|_| old_facts.damage == old.damage());
        Some((old.id, FileId(index as u32), difference?))
    }

    /// None for each file whose edges still hold.
    fn resolve(
        &self,
        program: &Program,
        paths: &[String],
        entries: &[Entry],
        edits: &[Edit],
    ) -> Vec<Option<Resolution>> {
        let previous = self.previous.filter(|previous| previous.data().layout_digest == program.layout_digest());
        let mut changed: FxHashSet<ReadKey> = FxHashSet::default();
        if let Some(previous) = previous {
            let before: Vec<&str> = previous.graph().files().map(|file| file.path()).collect();
            changed.extend(ReadKey::of_listing(&before, &paths.iter().map(String::as_str).collect::<Vec<_>>()));
            changed.extend(changed_offers(previous, paths, entries));
            for (index, _) in entries.iter().enumerate().filter(|(_, entry)| entry.unchanged.is_none()) {
                let key = ReadKey::content(&paths[index]);
                match edits.binary_search_by_key(&FileId(index as u32), |(_, new, _)| *new) {
                    Ok(found) => changed.extend(edits[found].2.names.iter().map(|&name| key.export(name))),
                    Err(_) => _ = changed.insert(key),
                }
            }
        }
        let resolve = |(index, entry): (usize, &Entry)| {
            let kept = previous.zip(entry.unchanged);
            let holds =
                kept.is_some_and(|(previous, old)| !previous.reads(old).any(|key| changed.contains(&ReadKey(key))));
            (!holds).then(|| quorum_graph::resolve(program, FileId(index as u32)))
        };
        entries.par_iter().enumerate().with_max_len(4).map(resolve).collect()
    }

    /// Everything that is stored for each file, but for the graph.
    fn tables(&self, paths: &[String], entries: &[Entry], resolutions: &[Option<Resolution>]) -> SnapshotData {
        fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
            let start = table.len() as u32;
            table.extend(items);
            start..table.len() as u32
        }
        let mut data = SnapshotData::default();
        let old = self.previous.map(Snapshot::data);
        let new_postings: usize = entries.iter().map(|entry| entry.terms.postings.len()).sum();
        data.postings.reserve_exact(old.map_or(0, |old| old.postings.len()) + new_postings);
        let new_spellings: usize = entries.iter().map(|entry| entry.spellings.len()).sum();
        data.spellings.reserve_exact(old.map_or(0, |old| old.spellings.len()) + new_spellings);
        for ((path, entry), resolution) in paths.iter().zip(entries).zip(resolutions) {
            let mut state = entry.state.clone();
            let kept = self.previous.zip(entry.unchanged);
            if let Some(old) = kept.map(|(previous, old)| previous.terms(old)) {
                state.chunks = append(&mut data.chunks, old.chunks());
                state.postings = append(&mut data.postings, old.postings.iter().map(|posting| posting.to_native()));
                state.path_terms = append(&mut data.path_terms, old.path.iter().map(|term| term.to_native()));
            } else if !entry.terms.chunks.is_empty() {
                state.chunks = append(&mut data.chunks, entry.terms.chunks.iter().copied());
                state.postings = append(&mut data.postings, entry.terms.postings.iter().copied());
                state.path_terms = append(&mut data.path_terms, terms::of_path(path));
            }
            state.spellings = match kept {
                Some((previous, old)) => {
                    append(&mut data.spellings, previous.stored_spellings(old).iter().map(|it| it.to_native()))
                }
                None => append(&mut data.spellings, entry.spellings.iter().copied()),
            };
            state.offers = append(&mut data.offers, entry.offers.iter().map(|key| key.0));
            state.reads = match resolution {
                Some(resolution) => append(&mut data.reads, resolution.reads.iter().map(|key| key.0)),
                None => append(&mut data.reads, kept.into_iter().flat_map(|(previous, old)| previous.reads(old))),
            };
            data.files.push(state);
        }
        data
    }

    fn count_changed(&self, paths: &[String], entries: &[Entry]) -> usize {
        let is_indexed = |path: &str| {
            matches!(Treatment::of(path, self.settings), Treatment::Parse(_) | Treatment::Read(..) | Treatment::Words)
        };
        let read = paths.iter().zip(entries).filter(|(path, entry)| entry.unchanged.is_none() && is_indexed(path));
        let before = self.previous.into_iter().flat_map(|previous| previous.graph().files()).map(|file| file.path());
        let gone =
            before.filter(|old| paths.binary_search_by(|path| path.as_str().cmp(old)).is_err() && is_indexed(old));
        read.count() + gone.count()
    }
}
