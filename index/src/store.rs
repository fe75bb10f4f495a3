//! The cache on disk: a snapshot for each repository, and facts by content, which all repositories share.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use memmap2::Mmap;
use rkyv::rancor::Failure;
use rkyv::ser::writer::IoWriter;
use rkyv::util::AlignedVec;

use crate::content::{Content, ContentHash};
use crate::snapshot::SnapshotData;
use crate::stamp::{Stamp, nanoseconds};
use crate::{Settings, Snapshot, envelope, seal};

pub(crate) const INDEXES: &str = "index";
pub(crate) const FACTS: &str = "facts";
pub(crate) const LOCK: &str = "lock";
const ROOT: &str = "root";
const SEAL: &str = "seal";

pub(crate) struct Store {
    /// This repository's folder.
    pub(crate) folder: PathBuf,
    facts: PathBuf,
}

impl Store {
    pub(crate) fn new(cache: &Path, root: &Path, settings: &Settings) -> Store {
        let key = xxhash_rust::xxh3::xxh3_64_with_seed(root.as_os_str().as_encoded_bytes(), settings.digest());
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        Store::at(cache, cache.join(INDEXES).join(format!("{name}-{key:016x}")))
    }

    pub(crate) fn at(cache: &Path, folder: PathBuf) -> Store {
        Store { folder, facts: cache.join(FACTS).join(envelope::VERSION) }
    }

    /// The folder that it is the index of.
    pub(crate) fn root(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(ROOT)).ok()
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
        let (started, file) = (SystemTime::now(), File::open(self.snapshot_path()).ok()?);
        let stamp = Stamp::of(&file.metadata().ok()?);
        // SAFETY: a published snapshot is never written to; a new one takes its name by a rename.
        let mapped = unsafe { Mmap::map(&file) }.ok()?;
        if seal::holds(&self.folder.join(SEAL), stamp) {
            // SAFETY: this very file was written whole by this build, or has passed the check.
            return Some((unsafe { Snapshot::mapped_unchecked(mapped) }, stamp));
        }
        let snapshot = Snapshot::mapped(mapped)?;
        if !stamp.is_racy(nanoseconds(started)) {
            seal::set(&self.folder.join(SEAL), stamp);
        }
        Some((snapshot, stamp))
    }

    /// Waits for other writers. The lock ends with the returned file, or with the process.
    pub(crate) fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        fs::create_dir_all(&self.facts)?;
        let lock = File::create(self.folder.join(LOCK))?;
        lock.lock()?;
        Ok(lock)
    }

    /// Needs the lock. There is no sync: after a crash, the checksum tells a snapshot that is not whole.
    pub(crate) fn publish(&self, data: &SnapshotData, root: &Path) -> io::Result<Snapshot> {
        let draft = self.folder.join("snapshot.draft");
        let write = || {
            if self.root().as_deref() != root.to_str() {
                fs::write(self.folder.join(ROOT), root.as_os_str().as_encoded_bytes())?;
            }
            let file = File::options().read(true).write(true).create(true).truncate(true).open(&draft)?;
            envelope::stream(&file, |out| {
                rkyv::api::high::to_bytes_in::<_, Failure>(data, IoWriter::new(out)).is_ok()
            })?;
            // SAFETY: it was just serialised whole, and is never written to again.
            let snapshot = unsafe { Snapshot::mapped_unchecked(Mmap::map(&file)?) };
            // With its time set back, even a write in this same tick of the clock changes its stamp.
            let is_dated = file.set_modified(SystemTime::now() - Duration::from_secs(10)).is_ok();
            // Renaming over a file makes ext4 flush the new one. A reader that finds none waits for the lock.
            _ = fs::remove_file(self.snapshot_path());
            fs::rename(&draft, self.snapshot_path())?;
            if is_dated {
                seal::set(&self.folder.join(SEAL), Stamp::of(&file.metadata()?));
            }
            Ok(snapshot)
        };
        write().inspect_err(|_| _ = fs::remove_file(&draft))
    }

    pub(crate) fn content_path(&self, hash: ContentHash) -> PathBuf {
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
