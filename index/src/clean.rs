//! Finds and removes what the cache no longer needs. It touches only names that the store makes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::facts::{FACTS, FactsStore};
use crate::store::{self, Store};
use crate::{Error, envelope};

/// What was removed.
#[derive(Default)]
pub struct Cleaned {
    /// The folders whose indexes were.
    pub roots: Vec<String>,
    /// How many files of facts were.
    pub facts: usize,
    /// What all that took up.
    pub bytes: u64,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn ends_in_hex(path: &Path, digits: usize) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit('-').next().is_some_and(|end| end.len() == digits && end.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

/// Each index, with the folder that it is of.
fn indexes(cache: &Path) -> Vec<(Store, String)> {
    let stores = entries(&cache.join(store::INDEXES)).filter(|folder| ends_in_hex(folder, 16));
    let with_root = |store: Store| store.root().map(|root| (store, root));
    let mut all: Vec<_> = stores.map(|folder| Store { folder }).filter_map(with_root).collect();
    all.sort_by(|a, b| a.1.cmp(&b.1));
    all
}

/// A folder that can't be looked at may still be there.
fn is_gone(root: &str) -> bool {
    Path::new(root).try_exists().is_ok_and(|exists| !exists)
}

/// The folders that are gone, and still have an index.
pub fn orphans(cache: &Path) -> Vec<String> {
    indexes(cache).into_iter().map(|(_, root)| root).filter(|root| is_gone(root)).collect()
}

/// What the facts of all repositories take up.
pub fn facts_bytes(cache: &Path) -> u64 {
    let files: Vec<PathBuf> = entries(&cache.join(FACTS)).flat_map(|version| entries(&version)).collect();
    files.par_iter().map(|file| size(file)).sum()
}

/// Removes their indexes, the indexes that this build can't read, and the facts that no index uses.
pub fn clean(cache: &Path) -> Result<Cleaned, Error> {
    let mut cleaned = Cleaned::default();
    let mut used = FxHashSet::default();
    let facts = FactsStore::new(cache);
    let removed = |path: &Path, outcome: io::Result<()>| match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::Clean { path: path.to_owned(), cause }),
        _ => Ok(()),
    };
    for (store, root) in indexes(cache) {
        let lock = File::open(store.folder.join(store::LOCK));
        let is_being_built = lock.as_ref().is_ok_and(|lock| lock.try_lock().is_err());
        match store.open().filter(|_| !is_gone(&root)) {
            Some((snapshot, _)) => {
                used.extend(snapshot.graph().files().map(|file| facts.path(snapshot.state(file.id).hash)));
            }
            None if is_being_built => {}
            None => {
                cleaned.bytes += entries(&store.folder).map(|file| size(&file)).sum::<u64>();
                removed(&store.folder, fs::remove_dir_all(&store.folder))?;
                cleaned.roots.push(root);
            }
        }
    }
    for version in entries(&cache.join(FACTS)).filter(|folder| ends_in_hex(folder, envelope::VERSION.len())) {
        for file in entries(&version).filter(|file| ends_in_hex(file, 32) && !used.contains(file)) {
            (cleaned.facts, cleaned.bytes) = (cleaned.facts + 1, cleaned.bytes + size(&file));
            removed(&file, fs::remove_file(&file))?;
        }
        if !version.ends_with(envelope::VERSION) {
            _ = fs::remove_dir(version);
        }
    }
    Ok(cleaned)
}
