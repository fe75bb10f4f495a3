//! A folder that is searched, and the one call that brings its index up to date.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use quorum_segments::{Memory, Shelf, native};
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashSet;

use crate::content::ContentHash;
use crate::facts::FactsStore;
use crate::loader::Disk;
use crate::settings::inside;
use crate::shelf::FolderShelf;
use crate::state::FileState;
use crate::store::{Mark, Store};
use crate::survey::{Survey, Surveyor};
use crate::update::{Update, Updated};
use crate::watch::Watcher;
use crate::{Settings, Snapshot, scan};

/// An update starts again if files change under it, but not for ever.
const MAX_ATTEMPTS: usize = 3;

/// After more files than this, the threads end, and give back what they hold.
const MAX_SMALL_UPDATE: usize = 200;

/// Is told how many files are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// What some files hold in place of what is on the disk. None stands for no file.
pub type Overlay = std::collections::BTreeMap<String, Option<Vec<u8>>>;

/// Why there is no index.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot search {}: {cause}. Give a folder that exists with --repo.", path.display())]
    Root { path: PathBuf, cause: io::Error },
    #[error("cannot store the index in {}: {cause}. Set QUORUM_HOME to a folder with room that can be written to.", path.display())]
    Store { path: PathBuf, cause: io::Error },
    #[error("cannot remove {}: {cause}. It is only a cache, and may be deleted by hand.", path.display())]
    Clean { path: PathBuf, cause: io::Error },
    #[error("cannot start threads for indexing: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("files kept changing while they were indexed. Ask again.")]
    Overtaken,
}

/// What a refresh had to do, in counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Files and folders that were checked against the disk.
    pub checked: usize,
    /// Files that were parsed.
    pub parsed: usize,
    /// Files that were resolved.
    pub resolved: usize,
    /// Files whose guesses from names were redone.
    pub guessed: usize,
    /// Whether the linker ran.
    pub was_linked: bool,
    /// Bytes of segments and of the manifest.
    pub written: u64,
    /// Whether every segment was written anew.
    pub was_compacted: bool,
}

/// An index that matched the disk a moment ago.
#[derive(Clone)]
pub struct Refreshed {
    /// That index.
    pub snapshot: Arc<Snapshot>,
    /// How many files were new, changed or gone. None if the index was built from nothing.
    pub changed: Option<usize>,
    /// Why the index lives only in this process.
    pub unsaved: Option<Arc<Error>>,
    /// What it took.
    pub work: Work,
}

/// What one refresh leaves for the next.
#[derive(Default)]
struct Held {
    snapshot: Option<Arc<Snapshot>>,
    /// That of the stored manifest, when the snapshot was taken up.
    mark: Option<Mark>,
    watcher: Watcher,
}

impl Held {
    /// The snapshot as it is, if the survey found nothing.
    fn if_current(&mut self, survey: &Survey) -> Option<Refreshed> {
        let snapshot = self.snapshot.clone().filter(|snapshot| survey.is_empty(snapshot))?;
        self.watcher.settle(&snapshot, survey, &snapshot);
        let work = Work { checked: survey.checked, ..Work::default() };
        Some(Refreshed { snapshot, changed: Some(0), unsaved: None, work })
    }
}

/// A folder of code. Nothing is ever written into it, and nothing in it is run.
pub struct Repository {
    root: PathBuf,
    cache: PathBuf,
    settings: Settings,
    store: Store,
    facts: FactsStore,
    held: Mutex<Held>,
    /// Kept between small updates, as each remembers stems and parsers.
    threads: Mutex<Option<Arc<ThreadPool>>>,
}

impl Repository {
    /// Keeps the index of `root` under `cache`.
    pub fn open(root: &Path, cache: &Path, settings: Settings) -> Result<Repository, Error> {
        let root = root
            .read_dir()
            .and_then(|_| dunce::canonicalize(root))
            .map_err(|cause| Error::Root { path: root.to_owned(), cause })?;
        Ok(Repository {
            store: Store::new(cache, &root, &settings),
            facts: FactsStore::new(cache),
            cache: cache.to_owned(),
            root,
            settings,
            held: Mutex::default(),
            threads: Mutex::default(),
        })
    }

    /// With more folders than this, it watches none. By default that is half of what the system allows a user.
    pub fn watching_at_most(mut self, folders: usize) -> Repository {
        self.held.get_mut().unwrap_or_else(PoisonError::into_inner).watcher.max_folders = Some(folders);
        self
    }

    /// Its absolute path, with no links in it.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// For a group, the paths of its repositories from the root. Else none.
    pub fn members(&self) -> &[String] {
        &self.settings.members
    }

    /// The repository of the group that a path is in, and the path from there.
    pub fn member_of<'p>(&self, path: &'p str) -> Option<(&str, &'p str)> {
        let holding = self.members().iter().filter_map(|member| Some((member.as_str(), inside(path, member)?)));
        holding.max_by_key(|(member, _)| member.len())
    }

    /// Each repository's absolute root, with what stands before its own paths in the index's.
    pub fn roots(&self) -> Vec<(PathBuf, String)> {
        let members = self.members().iter().map(String::as_str).chain(self.members().is_empty().then_some(""));
        let with_prefix = |member: &str| match member {
            "" => (self.root.clone(), String::new()),
            _ => (self.root.join(member), format!("{member}/")),
        };
        members.map(with_prefix).collect()
    }

    /// Where all indexes are stored.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// Where its index is stored.
    pub fn index_folder(&self) -> &Path {
        &self.store.folder
    }

    /// Its files that are not ignored, for when there is no index yet.
    pub fn list_files(&self) -> Vec<String> {
        let mut files =
            scan::scan(&self.root, &dunce::canonicalize(&self.cache).unwrap_or_default(), &self.settings).files;
        files.sort_unstable();
        files
    }

    /// Takes up the stored snapshot if it is not the one that is held, and says whether it did.
    fn catch_up(&self, held: &mut Held) -> bool {
        if held.snapshot.is_some() && held.mark == self.store.mark() {
            return false;
        }
        let opened = tracing::debug_span!("open").in_scope(|| self.store.open());
        let had_none = held.snapshot.is_none();
        (held.snapshot, held.mark) = opened.map(|(snapshot, mark)| (Arc::new(snapshot), mark)).unzip();
        !had_none || held.snapshot.is_some()
    }

    /// What differs from the snapshot that is held, if anything does.
    fn survey(&self, held: &mut Held) -> Survey {
        let snapshot = &*held.snapshot.clone().unwrap_or_default();
        let suspects = held.watcher.suspects(&self.root, &self.settings, snapshot);
        Surveyor { root: &self.root, cache: &self.cache, settings: &self.settings, snapshot }.survey(&suspects)
    }

    /// Checks the disk, and builds or updates the index if it has to. Only then does it wait for other writers.
    pub fn refresh(&self, progress: Progress) -> Result<Refreshed, Error> {
        self.refresh_and(false, progress)
    }

    /// The same, and stores the index as if it had been built at once. A refresh does so by itself when that is due.
    pub fn compact(&self) -> Result<Refreshed, Error> {
        self.refresh_and(true, &|_, _| {})
    }

    fn refresh_and(&self, compacts: bool, progress: Progress) -> Result<Refreshed, Error> {
        let held = &mut *self.held.lock().unwrap_or_else(PoisonError::into_inner);
        self.catch_up(held);
        let mut survey = held.snapshot.is_some().then(|| self.survey(held));
        if let Some(refreshed) = survey.as_ref().filter(|_| !compacts).and_then(|survey| held.if_current(survey)) {
            return Ok(refreshed);
        }
        let lock = fs::create_dir_all(&self.facts.folder).and_then(|()| self.store.lock(&self.root));
        // While it waited, another process may have done the work.
        if self.catch_up(held) {
            survey = None;
        }
        let folder = FolderShelf::at(&self.store.folder);
        let shelf: &dyn Shelf = if lock.is_ok() { &folder } else { &Memory };
        for _ in 0..MAX_ATTEMPTS {
            let survey = survey.take().unwrap_or_else(|| self.survey(held));
            if let Some(refreshed) = held.if_current(&survey)
                && !compacts
            {
                return Ok(refreshed);
            }
            let is_first = held.snapshot.is_none();
            let previous = held.snapshot.clone().unwrap_or_default();
            let Some(updated) = self.update(&previous, &survey, &Overlay::new(), shelf, progress)? else { continue };
            let Updated { snapshot, changed, mut work, dropped } = updated;
            let _span = tracing::debug_span!("store").entered();
            work.checked = survey.checked;
            work.was_compacted = compacts || snapshot.graph().is_fragmented();
            let snapshot =
                Arc::new(if work.was_compacted { snapshot.compacted(shelf) } else { snapshot.merged(shelf) });
            let stored = lock.and_then(|_lock| {
                let written = self.publish(&snapshot, &folder, dropped);
                held.mark = self.store.mark();
                written.map(|written| work.written = written)
            });
            held.snapshot = Some(Arc::clone(&snapshot));
            held.watcher.settle(&previous, &survey, &snapshot);
            let unsaved = stored.err().map(|cause| Arc::new(Error::Store { path: self.store.folder.clone(), cause }));
            return Ok(Refreshed { snapshot, changed: (!is_first).then_some(changed), unsaved, work });
        }
        Err(Error::Overtaken)
    }

    /// Needs the lock. It then removes those of the dropped facts that no file keeps.
    fn publish(
        &self,
        snapshot: &Snapshot,
        folder: &FolderShelf,
        mut dropped: FxHashSet<ContentHash>,
    ) -> io::Result<u64> {
        // What a failed update wrote is removed, so that a full disk gets its room back.
        let take_back = |_: &io::Error| self.store.keep_only(self.store.open().as_ref().map(|(stored, _)| stored));
        let written = self.store.publish(snapshot, folder).inspect_err(take_back)?;
        if !dropped.is_empty() {
            let kept = snapshot.states.each().flat_map(|(_, state)| native::<FileState>(state).contents());
            for hash in kept {
                dropped.remove(&hash);
            }
            for hash in dropped {
                self.facts.remove(hash);
            }
        }
        Ok(written)
    }

    /// The index as it would be with other contents for some files. It is one more segment of each table, in memory.
    pub fn with_overlay(&self, current: &Snapshot, overlay: &Overlay) -> Result<Snapshot, Error> {
        let files = overlay.iter().map(|(path, bytes)| (path.clone(), bytes.is_some())).collect();
        let survey = Survey { files, outer_rules: current.outer_rules, ..Survey::default() };
        let updated = self.update(current, &survey, overlay, &Memory, &|_, _| {})?;
        updated.map(|updated| updated.snapshot).ok_or(Error::Overtaken)
    }

    /// None if files changed under it.
    fn update(
        &self,
        previous: &Snapshot,
        survey: &Survey,
        overlay: &Overlay,
        shelf: &dyn Shelf,
        progress: Progress,
    ) -> Result<Option<Updated>, Error> {
        let update = Update { disk: self.disk(overlay), shelf, previous, progress };
        let updated =
            self.on_own_threads(previous.graph().files().len().max(survey.files.len()), || update.run(survey));
        if survey.files.len() > MAX_SMALL_UPDATE {
            *self.threads.lock().unwrap_or_else(PoisonError::into_inner) = None;
        }
        updated
    }

    pub(crate) fn disk<'a>(&'a self, overlay: &'a Overlay) -> Disk<'a> {
        Disk { root: &self.root, settings: &self.settings, facts: &self.facts, overlay }
    }

    /// Extraction needs deep stacks, and grep must not queue behind a long build.
    pub(crate) fn on_own_threads<T: Send>(&self, files: usize, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let kept = self.threads.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let threads = match kept {
            Some(threads) => threads,
            None => Arc::new(ThreadPoolBuilder::new().stack_size(quorum_syntax::STACK_BYTES).build()?),
        };
        *self.threads.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&threads));
        Ok(self.facts.with_room(files, || threads.install(work)))
    }
}
