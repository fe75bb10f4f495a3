//! The cache on disk: a snapshot for each repository, and facts by content, which all repositories share.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use rkyv::rancor::Failure;
use rkyv::util::AlignedVec;

use crate::content::{Content, ContentHash};
use crate::stamp::Stamp;
use crate::{Snapshot, envelope};

pub(crate) struct Store {
    /// This repository's folder.
    pub(crate) folder: PathBuf,
    facts: PathBuf,
}

impl Store {
    pub(crate) fn new(cache: &Path, root: &Path) -> Store {
        let key = xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes());
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        Store {
            folder: cache.join("index").join(format!("{name}-{key:016x}")),
            facts: cache.join("facts").join(envelope::VERSION),
        }
    }

    fn snapshot_path(&self) -> PathBuf {
        self.folder.join("snapshot")
    }

    /// Changes when any process replaces the snapshot.
    pub(crate) fn snapshot_stamp(&self) -> Option<Stamp> {
        Stamp::at(&self.snapshot_path())
    }

    /// None if there is none that this build can use.
    pub(crate) fn open(&self) -> Option<(Snapshot, Stamp)> {
        let file = File::open(self.snapshot_path()).ok()?;
        let stamp = Stamp::of(&file.metadata().ok()?);
        // SAFETY: a published snapshot is never written to; a new one takes its name by a rename.
        let mapped = unsafe { Mmap::map(&file) }.ok()?;
        Some((Snapshot::mapped(mapped)?, stamp))
    }

    /// Waits for other writers. The lock ends with the returned file, or with the process.
    pub(crate) fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        fs::create_dir_all(&self.facts)?;
        let lock = File::create(self.folder.join("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    /// Needs the lock. There is no sync: after a crash, the checksum tells a snapshot that is not whole.
    pub(crate) fn publish(&self, snapshot: &Snapshot, root: &Path) -> io::Result<()> {
        let (draft, note) = (self.folder.join("snapshot.draft"), self.folder.join("root"));
        if !note.exists() {
            fs::write(note, root.as_os_str().as_encoded_bytes())?;
        }
        let written = File::create(&draft).and_then(|file| envelope::write(file, snapshot.bytes()));
        written.and_then(|()| fs::rename(&draft, self.snapshot_path())).inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn content_path(&self, hash: ContentHash) -> PathBuf {
        self.facts.join(format!("{:016x}{:016x}", hash.0[0], hash.0[1]))
    }

    pub(crate) fn load(&self, hash: ContentHash) -> Option<Content> {
        let mut file = File::open(self.content_path(hash)).ok()?;
        let mut bytes = AlignedVec::<16>::new();
        bytes.resize(file.metadata().ok()?.len().try_into().ok().filter(|&size| size < 1 << 30)?, 0);
        file.read_exact(&mut bytes).ok()?;
        rkyv::from_bytes::<Content, Failure>(envelope::open(&bytes)?).ok()
    }

    /// A failed or torn write only means that the file is parsed again, so it is not an error.
    pub(crate) fn save(&self, hash: ContentHash, content: &Content) {
        if let (Ok(bytes), Ok(file)) = (rkyv::to_bytes::<Failure>(content), File::create(self.content_path(hash))) {
            _ = envelope::write(file, &bytes);
        }
    }
}
