//! Spares a process from checking a whole segment that is provably the very one that was written or checked before.
//!
//! A seal is a hash of the file's stamp and the id of this boot. A write changes the stamp, and a power cut the id.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::envelope;
use crate::stamp::Stamp;

/// None where the system gives no id of its boot. Every segment is then checked.
fn seal(stamp: Stamp) -> Option<u64> {
    static BOOT: LazyLock<Option<String>> =
        LazyLock::new(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").ok());
    Some(xxhash_rust::xxh3::xxh3_64(format!("{} {stamp:?} {}", envelope::VERSION, BOOT.as_ref()?).as_bytes()))
}

/// Those of one index, by the ids of its segments.
pub(crate) struct Seals {
    path: PathBuf,
    all: FxHashMap<u64, u64>,
    has_new: bool,
}

impl Seals {
    pub(crate) fn read(path: PathBuf) -> Seals {
        let bytes = fs::read(&path).unwrap_or_default();
        let numbers = bytes.as_chunks().0.as_chunks().0.iter();
        Seals { all: numbers.map(|pair| pair.map(u64::from_le_bytes).into()).collect(), path, has_new: false }
    }

    pub(crate) fn hold(&self, segment: u64, stamp: Stamp) -> bool {
        seal(stamp).is_some_and(|seal| self.all.get(&segment) == Some(&seal))
    }

    pub(crate) fn set(&mut self, segment: u64, stamp: Stamp) {
        self.all.extend(seal(stamp).map(|seal| (segment, seal)));
        self.has_new = true;
    }

    /// Keeps those of the segments in use. A failed or torn write only costs a check.
    pub(crate) fn write(&self, used: impl Iterator<Item = u64>) {
        if self.has_new {
            let pairs = used.filter_map(|segment| Some([segment, *self.all.get(&segment)?]));
            _ = fs::write(&self.path, pairs.flatten().flat_map(u64::to_le_bytes).collect::<Vec<u8>>());
        }
    }
}
