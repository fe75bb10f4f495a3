//! What the file system says of a file without its being read.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rkyv::{Archive, Deserialize, Serialize};

const SECOND: i64 = 1_000_000_000;
/// Kernels stamp files from a clock that lags by a tick, of at most 16 ms.
const FINE_TICK: i64 = SECOND / 25;
/// FAT rounds to two seconds.
const COARSE_TICK: i64 = 3 * SECOND;

/// Times are in nanoseconds since 1970.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    modified: i64,
    /// Unlike `modified`, no program can set this back.
    changed: i64,
    pub(crate) inode: u64,
    /// Whether it has other names, through which it may be written.
    pub(crate) is_linked: bool,
}

/// Takes the stamps of many files or folders under one root, which come in the order of their paths.
pub(crate) struct Stamper<'r> {
    root: &'r Path,
    /// The last one's folder, kept open so that the system need not walk its path again.
    #[cfg(target_os = "linux")]
    folder: Option<(&'r str, rustix::fd::OwnedFd)>,
    /// The last one's folder, and how many in a row were directly in it.
    #[cfg(target_os = "linux")]
    run: (&'r str, usize),
}

/// Opening a folder costs about as much as this many walks of its path.
#[cfg(target_os = "linux")]
const WALKS_BEFORE_OPENING: usize = 2;

impl<'r> Stamper<'r> {
    pub(crate) fn new(root: &Path) -> Stamper<'_> {
        Stamper {
            root,
            #[cfg(target_os = "linux")]
            folder: None,
            #[cfg(target_os = "linux")]
            run: ("", 0),
        }
    }

    /// As [`Stamp::at`].
    #[cfg(not(target_os = "linux"))]
    pub(crate) fn stamp(&mut self, path: &str) -> Option<Stamp> {
        Stamp::at(&self.root.join(path))
    }

    /// As [`Stamp::at`].
    #[cfg(target_os = "linux")]
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ from one processor to another")]
    pub(crate) fn stamp(&mut self, path: &'r str) -> Option<Stamp> {
        use rustix::fs::{AtFlags, FileType, Mode, OFlags};
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        self.run = (parent, if self.run.0 == parent { self.run.1 + 1 } else { 1 });
        let within = |folder: &str| crate::settings::inside(path, folder);
        let is_near = self
            .folder
            .as_ref()
            .is_some_and(|(open, _)| *open == parent || (self.run.1 <= WALKS_BEFORE_OPENING && within(open).is_some()));
        if !is_near {
            let folder = if self.run.1 > WALKS_BEFORE_OPENING { parent } else { "" };
            let opened = rustix::fs::open(self.root.join(folder), OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
            self.folder = opened.ok().map(|opened| (folder, opened));
        }
        let (folder, opened) = self.folder.as_ref()?;
        let found =
            rustix::fs::statat(opened, within(folder)?, AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH).ok()?;
        let time = |seconds: i64, nanoseconds: i64| seconds.saturating_mul(SECOND).saturating_add(nanoseconds);
        let kind = FileType::from_raw_mode(found.st_mode);
        (kind != FileType::Symlink).then(|| Stamp {
            size: found.st_size as u64,
            modified: time(found.st_mtime as i64, found.st_mtime_nsec as i64).max(0),
            changed: time(found.st_ctime as i64, found.st_ctime_nsec as i64),
            inode: found.st_ino as u64,
            is_linked: kind == FileType::RegularFile && found.st_nlink > 1,
        })
    }
}

/// A stamp that is kept, to be compared with a later one.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Witness {
    pub(crate) stamp: Stamp,
    is_racy: bool,
}

impl Witness {
    /// None for what is missing, and for a link.
    pub(crate) fn at(path: &Path) -> Option<Witness> {
        let now = SystemTime::now();
        Stamp::at(path).map(|stamp| Witness { stamp, is_racy: stamp.is_racy(now) })
    }

    /// Whether it proves that what has this stamp now is as it was.
    pub(crate) fn vouches_for(&self, now: Option<Stamp>) -> bool {
        now == Some(self.stamp) && !self.is_racy
    }
}

impl Stamp {
    /// None for what is missing, and for a link.
    pub(crate) fn at(path: &Path) -> Option<Stamp> {
        fs::symlink_metadata(path).ok().filter(|metadata| !metadata.is_symlink()).as_ref().map(Stamp::of)
    }

    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (changed, inode, is_linked) = {
            use std::os::unix::fs::MetadataExt;
            let changed = metadata.ctime().saturating_mul(SECOND).saturating_add(metadata.ctime_nsec());
            (changed, metadata.ino(), metadata.is_file() && metadata.nlink() > 1)
        };
        #[cfg(not(unix))]
        let (changed, inode, is_linked) = (modified, 0, false);
        Stamp { size: metadata.len(), modified, changed, inode, is_linked }
    }

    pub(crate) fn modified(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.modified.unsigned_abs())
    }

    /// Whether a write after this time could have left this same stamp, by falling in the same tick of the clock.
    pub(crate) fn is_racy(&self, taken: SystemTime) -> bool {
        let tick = if self.changed % SECOND == 0 { COARSE_TICK } else { FINE_TICK };
        self.changed.saturating_add(tick) >= nanoseconds(taken)
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos().try_into().unwrap_or(i64::MAX))
}
