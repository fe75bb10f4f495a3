//! What a resolution looked at, so that an update knows which files to redo.

use super::places;
use crate::pack::ModuleSystem;
use crate::{Facts, Language, Name};

/// Something that a resolution looked at. An update redoes the files whose keys it has changed.
///
/// Keys are short hashes: a collision costs some needless work, never a stale edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReadKey(pub u32);

impl ReadKey {
    /// Anything about a file.
    pub fn content(path: &str) -> ReadKey {
        ReadKey((Name::of(path).0 >> 32) as u32)
    }

    /// What one of that file's exports leads to, or that it has none of the name.
    pub fn export(self, name: Name) -> ReadKey {
        ReadKey(self.0 ^ (name.0 >> 32) as u32 ^ name.0 as u32)
    }

    /// Which files offer a name. Where a folder is a package, only its own count.
    pub fn offer(language: Language, folder: &str, name: Name) -> ReadKey {
        let is_package = language.family().is_some_and(|it| it.semantics().modules == ModuleSystem::Folders);
        ReadKey(0).export(name.within(Name::of(if is_package { folder } else { "" })).within(language.realm().0))
    }

    /// The keys of all that a file offers, sorted.
    pub fn offers(path: &str, language: Option<Language>, facts: &Facts) -> Vec<ReadKey> {
        let Some((language, family)) = language.zip(language.and_then(Language::family)) else { return Vec::new() };
        let names = facts.offers().chain(family.conventions().offers_by_place(path, facts));
        let mut keys: Vec<ReadKey> = names.map(|name| ReadKey::offer(language, places::split(path).0, name)).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether a file or folder exists, whatever its extensions, and whether such a folder has an index file.
    pub(crate) fn presence(path: &str) -> ReadKey {
        let (folder, name) = places::split(path);
        ReadKey::child(folder, Name::of(stem(name)))
    }

    /// Which files have this name, in any folder.
    pub(crate) fn named(name: &str) -> ReadKey {
        ReadKey::child("/", Name::of(name))
    }

    pub(crate) fn child(folder: &str, stem: Name) -> ReadKey {
        ReadKey((Name::of(folder).0.rotate_left(17) ^ stem.0) as u32)
    }

    /// The keys that change when a file comes or goes. `holds` says whether the side without it has a folder.
    pub fn of_presence(path: &str, holds: impl Fn(&str) -> bool) -> Vec<ReadKey> {
        let (folder, name) = places::split(path);
        let mut keys = vec![ReadKey::presence(path), ReadKey::content(path), ReadKey::named(name)];
        let is_entry = name.starts_with("index.") || name.starts_with("__init__.");
        keys.extend(is_entry.then(|| ReadKey::presence(folder)));
        let own_folders = places::ancestors(path).take_while(|folder| !folder.is_empty() && !holds(folder));
        keys.extend(own_folders.map(ReadKey::presence));
        keys
    }
}

/// A file's name up to its first dot.
pub(super) fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}
