//! What a user's config changes about the index.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use ignore::gitignore::GitignoreBuilder;
use quorum_syntax::{Family, Language, Rule};

/// Each set of these has an index of its own.
#[derive(Clone, Debug, Default, Hash)]
pub struct Settings {
    /// Lines in the syntax of `.gitignore`, which outrank all of the repository's own.
    pub ignore: Vec<String>,
    /// The language of files with each extension, given without its dot.
    pub extensions: BTreeMap<String, Language>,
    /// For a group of repositories, their paths from the folder that holds them all. Nothing else there is read.
    pub members: Vec<String>,
    /// The user's own rows, for frameworks that have none built in.
    pub rules: BTreeMap<Family, Vec<Rule>>,
}

impl Settings {
    /// Why one of the `ignore` lines is not valid.
    pub fn fault(&self) -> Option<String> {
        let mut builder = GitignoreBuilder::new("");
        self.ignore.iter().find_map(|line| builder.add_line(None, line).err()).map(|error| error.to_string())
    }

    /// The folders that a scan starts from.
    pub(crate) fn tops(&self) -> impl Iterator<Item = &str> {
        let is_inner =
            |member: &&str| self.members.iter().any(|outer| outer != member && inside(member, outer).is_some());
        self.members
            .iter()
            .map(String::as_str)
            .filter(move |it| !is_inner(it))
            .chain(self.members.is_empty().then_some(""))
    }

    pub(crate) fn rules_for(&self, language: Language) -> &[Rule] {
        language.family().and_then(|family| self.rules.get(&family)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn digest(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self)
    }
}

/// A path as seen from a folder around it.
pub(crate) fn inside<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}
