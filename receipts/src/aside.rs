//! Receipts that met a locked file. Each waits in a file of its own, in a folder beside that one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use quorum_sqlite::FileError;

use crate::{Error, Receipt};

/// The receipts that wait to be stored in one receipts file.
pub struct Aside {
    folder: PathBuf,
}

impl Aside {
    /// Those of the receipts file at `path`.
    pub fn of(path: &Path) -> Aside {
        Aside { folder: path.with_extension("aside") }
    }

    /// Where they wait.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// How many wait, with any that can't be read.
    pub fn count(&self) -> usize {
        self.files().len()
    }

    /// Keeps one for a later write. It should have its `at`, or it gets the time of that write.
    pub fn keep(&self, receipt: &Receipt) -> Result<(), Error> {
        self.write(receipt).map_err(|cause| FileError::at(&self.folder, cause).into())
    }

    fn write(&self, receipt: &Receipt) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        // Other processes must never see half of one.
        let unfinished = self.folder.join(&receipt.id).with_extension("part");
        let written = fs::write(&unfinished, serde_json::to_vec(receipt)?);
        let finished = written.and_then(|()| fs::rename(&unfinished, unfinished.with_extension("json")));
        finished.inspect_err(|_| _ = fs::remove_file(&unfinished))
    }

    /// Each with its file, the oldest first. One that is damaged stays where it is.
    pub(crate) fn read(&self) -> Vec<(PathBuf, Receipt)> {
        let with_receipt = |file: PathBuf| {
            let receipt: Receipt = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            Some((file, receipt))
        };
        let mut waiting: Vec<_> = self.files().into_iter().filter_map(with_receipt).collect();
        waiting.sort_by(|(_, a), (_, b)| a.at.cmp(&b.at));
        waiting
    }

    fn files(&self) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(&self.folder) else { return Vec::new() };
        let files = entries.flatten().map(|entry| entry.path());
        files.filter(|file| file.extension().is_some_and(|extension| extension == "json")).collect()
    }
}
