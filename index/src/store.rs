//! One repository's index on disk: its segments, and the manifest that names those in use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rkyv::rancor::Failure;
use rkyv::util::AlignedVec;
use rustc_hash::FxHashSet;

use crate::shelf::{self, FolderShelf};
use crate::snapshot::Manifest;
use crate::{Settings, Snapshot, envelope};

pub(crate) const INDEXES: &str = "index";
pub(crate) const LOCK: &str = "lock";
const ROOT: &str = "root";
const MANIFEST: &str = "snapshot";

pub(crate) struct Store {
    pub(crate) folder: PathBuf,
}

/// The header of a manifest. It has the checksum, and so differs whenever the manifest does.
pub(crate) type Mark = [u8; envelope::HEADER_BYTES];

impl Store {
    pub(crate) fn new(cache: &Path, root: &Path, settings: &Settings) -> Store {
        let key = xxhash_rust::xxh3::xxh3_64_with_seed(root.as_os_str().as_encoded_bytes(), settings.digest());
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        Store { folder: cache.join(INDEXES).join(format!("{name}-{key:016x}")) }
    }

    /// The folder that it is the index of.
    pub(crate) fn root(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(ROOT)).ok()
    }

    /// Changes when any process publishes a snapshot.
    pub(crate) fn mark(&self) -> Option<Mark> {
        let mut mark = Mark::default();
        io::Read::read_exact(&mut File::open(self.folder.join(MANIFEST)).ok()?, &mut mark).ok().map(|()| mark)
    }

    /// None if there is none that this build can use, or if a writer has just removed one of its segments.
    pub(crate) fn open(&self) -> Option<(Snapshot, Mark)> {
        let file = fs::read(self.folder.join(MANIFEST)).ok()?;
        let mut bytes = AlignedVec::<16>::new();
        bytes.extend_from_slice(envelope::open(&file)?);
        let manifest = rkyv::from_bytes::<Manifest, Failure>(&bytes).ok()?;
        let shelf = FolderShelf::at(&self.folder);
        // SAFETY: the envelope shows that this build made the manifest.
        let snapshot = unsafe { Snapshot::open(manifest, &shelf) }?;
        shelf.seals().write(snapshot.segments().map(|segment| segment.id));
        Some((snapshot, *file.first_chunk()?))
    }

    /// Waits for other writers. The lock ends with the returned file, or with the process.
    pub(crate) fn lock(&self, root: &Path) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(LOCK))?;
        lock.lock()?;
        if self.root().as_deref() != root.to_str() {
            fs::write(self.folder.join(ROOT), root.as_os_str().as_encoded_bytes())?;
        }
        Ok(lock)
    }

    /// Needs the lock. Until the rename, the last snapshot is whole. Returns how many bytes the update wrote in all.
    pub(crate) fn publish(&self, snapshot: &Snapshot, shelf: &FolderShelf) -> io::Result<u64> {
        let draft = self.folder.join(MANIFEST).with_extension("draft");
        let stored = self.segment_files();
        let present: FxHashSet<u64> = stored.iter().map(|(id, _)| *id).collect();
        let write = || {
            snapshot.segments().filter(|it| !present.contains(&it.id)).try_for_each(|it| shelf.save(it))?;
            shelf.seals().write(snapshot.segments().map(|segment| segment.id));
            let manifest = rkyv::to_bytes::<Failure>(&snapshot.manifest()).map_err(io::Error::other)?;
            envelope::write(File::create(&draft)?, &manifest)?;
            // Renaming over a file makes ext4 flush the new one. A reader that finds none waits for the lock.
            _ = fs::remove_file(self.folder.join(MANIFEST));
            fs::rename(&draft, self.folder.join(MANIFEST))?;
            Ok(shelf.written() + manifest.len() as u64)
        };
        let written = write().inspect_err(|_: &io::Error| _ = fs::remove_file(&draft))?;
        remove_unused(stored, Some(snapshot));
        Ok(written)
    }

    /// Needs the lock. Removes every other segment: the replaced ones, and those of an update that failed or was killed.
    ///
    /// A process that has one mapped can go on reading it.
    pub(crate) fn keep_only(&self, snapshot: Option<&Snapshot>) {
        remove_unused(self.segment_files(), snapshot);
    }

    fn segment_files(&self) -> Vec<(u64, PathBuf)> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter_map(|file| Some((shelf::segment_id(&file)?, file))).collect()
    }
}

fn remove_unused(files: Vec<(u64, PathBuf)>, snapshot: Option<&Snapshot>) {
    let used: FxHashSet<u64> = snapshot.iter().flat_map(|it| it.segments()).map(|segment| segment.id).collect();
    for (_, file) in files.into_iter().filter(|(id, _)| !used.contains(id)) {
        _ = fs::remove_file(file);
    }
}
