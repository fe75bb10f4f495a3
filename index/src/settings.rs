//! What a user's config changes about the index.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use ignore::gitignore::GitignoreBuilder;
use quorum_syntax::Language;

/// Each set of these has an index of its own.
#[derive(Clone, Debug, Default, Hash)]
pub struct Settings {
    /// Lines in the syntax of `.gitignore`, which outrank all of the repository's own.
    pub ignore: Vec<String>,
    /// The language of files with each extension, given without its dot.
    pub extensions: BTreeMap<String, Language>,
}

impl Settings {
    /// Why one of the `ignore` lines is not valid.
    pub fn fault(&self) -> Option<String> {
        let mut builder = GitignoreBuilder::new("");
        self.ignore.iter().find_map(|line| builder.add_line(None, line).err()).map(|error| error.to_string())
    }

    pub(crate) fn digest(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self)
    }
}
