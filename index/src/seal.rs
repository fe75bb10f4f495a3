//! Spares a process from checking a whole snapshot that is provably the very one that was written or checked before.
//!
//! A seal is the file's stamp and the id of this boot. A write changes the stamp, and a power cut the id.

use std::fs;
use std::path::Path;

use crate::envelope;
use crate::stamp::Stamp;

/// None where the system gives no id of its boot. Every snapshot is then checked.
fn text(stamp: Stamp) -> Option<String> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some(format!("{} {stamp:?} {boot}", envelope::VERSION))
}

pub(crate) fn holds(seal: &Path, stamp: Stamp) -> bool {
    text(stamp).is_some_and(|text| fs::read(seal).is_ok_and(|found| found == text.as_bytes()))
}

/// A failed or torn write only costs a check.
pub(crate) fn set(seal: &Path, stamp: Stamp) {
    text(stamp).into_iter().for_each(|text| _ = fs::write(seal, text));
}
