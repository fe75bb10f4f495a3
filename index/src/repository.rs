//! A folder that is searched, and the one call that brings its index up to date.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::settings::inside;
use crate::stamp::Stamp;
use crate::store::Store;
use crate::update::{Update, Updated};
use crate::{Settings, Snapshot, scan};

/// An update starts again if files change under it, but not for ever.
const MAX_ATTEMPTS: usize = 3;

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
    #[error("the index would be over 2 GB. Give a smaller folder with --repo, or ignore generated code in .gitignore.")]
    TooLarge,
    #[error("cannot start threads for indexing: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("files kept changing while they were indexed. Ask again.")]
    Overtaken,
}

/// An index that matched the disk a moment ago.
pub struct Refreshed {
    /// That index.
    pub snapshot: Arc<Snapshot>,
    /// How many files were new, changed or gone. None if the index was built from nothing.
    pub changed: Option<usize>,
    /// Why the index lives only in this process.
    pub unsaved: Option<Error>,
}

/// A snapshot, with the stamp that the stored one had when it was taken up.
type Held = (Arc<Snapshot>, Option<Stamp>);

/// A folder of code. Nothing is ever written into it, and nothing in it is run.
pub struct Repository {
    root: PathBuf,
    cache: PathBuf,
    settings: Settings,
    pub(crate) store: Store,
    held: Mutex<Option<Held>>,
}

impl Repository {
    /// Keeps the index of `root` under `cache`.
    pub fn open(root: &Path, cache: &Path, settings: Settings) -> Result<Repository, Error> {
        let root = root
            .read_dir()
            .and_then(|_| root.canonicalize())
            .map_err(|cause| Error::Root { path: root.to_owned(), cause })?;
        Ok(Repository {
            store: Store::new(cache, &root, &settings),
            cache: cache.to_owned(),
            root,
            settings,
            held: Mutex::new(None),
        })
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
        self.scan(None).files
    }

    fn scan(&self, previous: Option<&Snapshot>) -> scan::Listing {
        let _span = tracing::debug_span!("scan").entered();
        scan::scan(&self.root, &self.cache.canonicalize().unwrap_or_default(), &self.settings, previous)
    }

    /// The newest snapshot there is, current or not.
    fn latest(&self) -> Option<Arc<Snapshot>> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if held.as_ref().is_none_or(|(_, stamp)| *stamp != self.store.snapshot_stamp()) {
            *held = self.store.open().map(|(snapshot, stamp)| (Arc::new(snapshot), Some(stamp)));
        }
        held.as_ref().map(|(snapshot, _)| Arc::clone(snapshot))
    }

    /// Checks the disk, and builds or updates the index if it has to. Only then does it wait for other writers.
    pub fn refresh(&self, progress: Progress) -> Result<Refreshed, Error> {
        let current = |snapshot: &Option<Arc<Snapshot>>| {
            let snapshot = snapshot.clone().filter(|snapshot| snapshot.is_current(&self.root, &self.settings))?;
            Some(Refreshed { snapshot, changed: Some(0), unsaved: None })
        };
        let seen = self.latest();
        if let Some(refreshed) = current(&seen) {
            return Ok(refreshed);
        }
        let lock = self.store.lock();
        let previous = self.latest();
        let is_newer = previous.as_ref().map(Arc::as_ptr) != seen.as_ref().map(Arc::as_ptr);
        if let Some(refreshed) = is_newer.then(|| current(&previous)).flatten() {
            return Ok(refreshed);
        }

        let Updated { data, changed, .. } = self.update(previous.as_deref(), &Overlay::new(), progress)?;
        let _span = tracing::debug_span!("store").entered();
        let stored = lock.and_then(|lock| Ok((self.store.publish(&data, &self.root)?, lock)));
        let (snapshot, _lock, unsaved) = match stored {
            Ok((snapshot, lock)) => (snapshot, Some(lock), None),
            Err(cause) => {
                let unsaved = Error::Store { path: self.store.folder.clone(), cause };
                (Snapshot::of(&data).ok_or(Error::TooLarge)?, None, Some(unsaved))
            }
        };
        let snapshot = Arc::new(snapshot);
        *self.held.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((Arc::clone(&snapshot), self.store.snapshot_stamp()));
        Ok(Refreshed { snapshot, changed: previous.map(|_| changed), unsaved })
    }

    /// The index as it would be with other contents for some files. It is not stored.
    pub fn with_overlay(&self, current: &Snapshot, overlay: &Overlay) -> Result<Snapshot, Error> {
        Snapshot::of(&self.update(Some(current), overlay, &|_, _| {})?.data).ok_or(Error::TooLarge)
    }

    fn update(&self, previous: Option<&Snapshot>, overlay: &Overlay, progress: Progress) -> Result<Updated, Error> {
        // Its own threads: extraction needs deep stacks, and grep must not queue behind a long build.
        let threads = rayon::ThreadPoolBuilder::new().stack_size(quorum_syntax::STACK_BYTES).build()?;
        let update =
            Update { root: &self.root, settings: &self.settings, store: &self.store, previous, progress, overlay };
        let listing = || {
            let mut listing = self.scan(previous);
            if !overlay.is_empty() {
                listing.files.retain(|path| !overlay.contains_key(path));
                listing.files.extend(overlay.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path.clone()));
                listing.files.sort();
            }
            listing
        };
        let mut attempts = (0..MAX_ATTEMPTS).map(|_| threads.install(|| update.run(listing())));
        attempts.find(|updated| !updated.was_overtaken).ok_or(Error::Overtaken)
    }
}
