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
    /// Whether it has other names, through which it may be written.
    pub(crate) is_linked: bool,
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
