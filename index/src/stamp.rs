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
    inode: u64,
}

impl Stamp {
    /// None for what is missing, and for a link.
    pub(crate) fn at(path: &Path) -> Option<Stamp> {
        fs::symlink_metadata(path).ok().filter(|metadata| !metadata.is_symlink()).as_ref().map(Stamp::of)
    }

    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime().saturating_mul(SECOND).saturating_add(metadata.ctime_nsec()), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Stamp { size: metadata.len(), modified, changed, inode }
    }

    pub(crate) fn modified(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.modified.unsigned_abs())
    }

    /// Whether a write after `scanned_at` could have left this same stamp, by falling in the same tick of the clock.
    pub(crate) fn is_racy(&self, scanned_at: i64) -> bool {
        let tick = if self.changed % SECOND == 0 { COARSE_TICK } else { FINE_TICK };
        self.changed.saturating_add(tick) >= scanned_at
    }

    /// Whether this stamp, taken at `scanned_at`, proves that the file is as it was.
    pub(crate) fn vouches_for(&self, now: Option<Stamp>, scanned_at: i64) -> bool {
        now == Some(*self) && !self.is_racy(scanned_at)
    }
}

pub(crate) fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos().try_into().unwrap_or(i64::MAX))
}
