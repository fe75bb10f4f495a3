//! Segments as files, which are mapped to be read.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use memmap2::Mmap;
use quorum_segments::{Bytes, Fill, Memory, Segment, Shelf};

use crate::envelope;
use crate::seal::Seals;
use crate::stamp::Stamp;

const SEALS: &str = "seal";
const EXTENSION: &str = "segment";
/// A smaller segment stays in memory until its snapshot is published, and is checked each time that it is opened.
const LARGE_BYTES: usize = 64 << 10;

struct Mapped(Mmap);

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.0[envelope::HEADER_BYTES..]
    }
}

/// An index's folder, while one snapshot is opened or made. Only the holder of the lock may put anything there.
pub(crate) struct FolderShelf<'a> {
    path: &'a Path,
    seals: Mutex<Seals>,
    written: AtomicU64,
}

/// The id of the segment that a file is.
pub(crate) fn segment_id(file: &Path) -> Option<u64> {
    u64::from_str_radix(file.file_stem()?.to_str()?, 16).ok().filter(|_| file.extension() == Some(EXTENSION.as_ref()))
}

impl FolderShelf<'_> {
    pub(crate) fn at(path: &Path) -> FolderShelf<'_> {
        FolderShelf { path, seals: Mutex::new(Seals::read(path.join(SEALS))), written: AtomicU64::new(0) }
    }

    fn file(&self, id: u64) -> PathBuf {
        self.path.join(format!("{id:016x}.{EXTENSION}"))
    }

    pub(crate) fn seals(&self) -> MutexGuard<'_, Seals> {
        self.seals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many bytes it has written.
    pub(crate) fn written(&self) -> u64 {
        self.written.load(Ordering::Relaxed)
    }

    /// Stores a segment that is only in memory.
    pub(crate) fn save(&self, segment: &Segment) -> io::Result<()> {
        self.write(segment.id, &|out| out.write_all(segment.bytes())).map(drop)
    }

    /// There is no sync: after a crash, the checksum tells a segment that is not whole.
    fn write(&self, id: u64, fill: Fill) -> io::Result<File> {
        let write = || {
            let file = File::options().read(true).write(true).create_new(true).open(self.file(id))?;
            envelope::stream(&file, fill)?;
            let bytes = file.metadata()?.len();
            self.written.fetch_add(bytes, Ordering::Relaxed);
            // With its time set back, even a write in this same tick of the clock changes its stamp.
            if bytes >= LARGE_BYTES as u64 && file.set_modified(SystemTime::now() - Duration::from_secs(10)).is_ok() {
                self.seals().set(id, Stamp::of(&file.metadata()?));
            }
            Ok(file)
        };
        write().inspect_err(|_| _ = fs::remove_file(self.file(id)))
    }
}

fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: a segment is written once, under a name that no other ever has, and is then only read or removed.
    unsafe { Mmap::map(file) }
}

// SAFETY: a file is given out only if it was just written whole, has passed its checksum, or is sealed as having done
// so. A mapping starts on a page, and the header keeps the payload aligned.
unsafe impl Shelf for FolderShelf<'_> {
    fn put(&self, id: u64, size: usize, fill: Fill) -> Bytes {
        match (size >= LARGE_BYTES).then(|| self.write(id, fill).and_then(|file| map(&file))) {
            Some(Ok(mapped)) => Arc::new(Mapped(mapped)),
            _ => Memory.put(id, size, fill),
        }
    }

    fn get(&self, id: u64) -> Option<Bytes> {
        let started = SystemTime::now();
        let file = File::open(self.file(id)).ok()?;
        let stamp = Stamp::of(&file.metadata().ok()?);
        let mapped = map(&file).ok()?;
        let is_large = mapped.len() >= LARGE_BYTES;
        if !(is_large && self.seals().hold(id, stamp)) {
            envelope::open(&mapped)?;
            if is_large && !stamp.is_racy(started) {
                self.seals().set(id, stamp);
            }
        }
        Some(Arc::new(Mapped(mapped)))
    }
}
