//! Module rules: which file a specifier names. They read a table of paths, never the disk.

mod go;
mod manifests;
mod nuxt;
mod python;
mod rust;
mod script;
mod standard;

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use quorum_syntax::{Facts, Family, Language, Name};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use standard::is_standard_module;

use crate::{FileId, Loader, Source, places};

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

    /// Which files offer a name. In Go, only those of one folder count.
    pub fn offer(family: Family, folder: &str, name: Name) -> ReadKey {
        let scope = Name::of(if family == Family::Go { folder } else { "" });
        ReadKey(family as u32).export(name.within(scope))
    }

    /// The keys of all that a file offers, sorted.
    pub fn offers(path: &str, language: Option<Language>, facts: &Facts) -> Vec<ReadKey> {
        let key = |name| Some(ReadKey::offer(language?.family()?, places::split(path).0, name));
        let mut keys: Vec<ReadKey> = facts.offers().filter_map(key).collect();
        if language.and_then(Language::family) == Some(Family::Script) {
            keys.extend(
                nuxt::names_offered(path, facts).into_iter().filter_map(|name| key(name.within(Name::MODULES))),
            );
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether a file or folder exists, whatever its extensions, and whether such a folder has an index file.
    fn presence(path: &str) -> ReadKey {
        let (folder, name) = places::split(path);
        ReadKey::child(folder, Name::of(stem(name)))
    }

    fn child(folder: &str, stem: Name) -> ReadKey {
        ReadKey((Name::of(folder).0.rotate_left(17) ^ stem.0) as u32)
    }

    /// The keys that change when one list of files, sorted by path, is replaced by another.
    pub fn of_listing<'p>(before: &[&'p str], after: &[&'p str]) -> Vec<ReadKey> {
        let only_in = |one: &[&'p str], other: &[&'p str]| -> Vec<&'p str> {
            one.iter().copied().filter(|path| other.binary_search(path).is_err()).collect()
        };
        let mut keys = Vec::new();
        for (paths, other) in [(only_in(before, after), after), (only_in(after, before), before)] {
            let holds = |folder: &str| {
                let prefix = format!("{folder}/");
                other.get(other.partition_point(|path| **path < *prefix)).is_some_and(|path| path.starts_with(&prefix))
            };
            for path in paths {
                let (folder, name) = places::split(path);
                let is_entry = name.starts_with("index.") || name.starts_with("__init__.");
                keys.extend([ReadKey::presence(path), ReadKey::content(path)]);
                keys.extend(is_entry.then(|| ReadKey::presence(folder)));
                keys.extend(
                    places::ancestors(path)
                        .take_while(|folder| !folder.is_empty() && !holds(folder))
                        .map(ReadKey::presence),
                );
            }
        }
        keys
    }
}

/// A file's name up to its first dot.
fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Something that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Module {
    File(FileId),
    /// A Java package, wherever its files are.
    Package(Name),
    /// A Go package, or a Python one that has no `__init__.py`: so many bytes of the path of a file inside it.
    Folder(FileId, u32),
}

/// Where an import leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linked {
    Module(Module),
    /// A standard module that the prelude describes.
    Prelude,
    Outside,
    /// It should be in the repository, and isn't.
    Dangling,
}

pub(crate) struct Layout<'a> {
    sources: &'a [Source<'a>],
    files: FxHashMap<&'a str, FileId>,
    folders: FxHashMap<&'a str, Module>,
    /// The stems of the files and folders in each folder, as facts hold only the hash of a name.
    children: FxHashMap<(&'a str, Name), &'a str>,
    python: python::Roots<'a>,
    manifests: manifests::Manifests<'a>,
    go: go::Modules,
    crates: rust::Crates<'a>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(sources: &'a [Source<'a>], root_name: &str, loader: &dyn Loader) -> Layout<'a> {
        let files: FxHashMap<_, _> = sources.iter().map(|source| source.path).zip((0..).map(FileId)).collect();
        let mut folders = FxHashMap::default();
        for (source, id) in sources.iter().zip((0..).map(FileId)) {
            for folder in places::ancestors(source.path) {
                let Entry::Vacant(new) = folders.entry(folder) else { break };
                new.insert(Module::Folder(id, folder.len() as u32));
            }
        }
        let code = sources.iter().filter(|source| source.language.is_some()).map(|source| source.path);
        let entries = code.chain(folders.keys().copied()).map(places::split);
        let children = entries.map(|(folder, name)| ((folder, Name::of(stem(name))), stem(name))).collect();
        let python = python::Roots::new(sources, &files, root_name, loader);
        let manifests = manifests::Manifests::new(sources, &files, loader);
        let (go, crates) = (go::Modules::new(sources, loader), rust::Crates::new(sources, &files, loader));
        Layout { sources, files, folders, children, python, manifests, go, crates }
    }

    pub(crate) fn digest(&self) -> u64 {
        FxBuildHasher.hash_one((&self.python, &self.manifests, &self.go, &self.crates))
    }

    pub(crate) fn file(&self, path: &str) -> Option<FileId> {
        self.files.get(path).copied()
    }

    /// The first file that is `base` with one of the endings. The caller records the look-up.
    fn first_file(&self, base: &str, endings: &[&str]) -> Option<FileId> {
        let mut path = base.to_owned();
        endings.iter().find_map(|ending| {
            path.truncate(base.len());
            path.push_str(ending);
            self.file(path.trim_start_matches('/'))
        })
    }

    pub(crate) fn link(&self, family: Family, from: &'a str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        match family {
            Family::Python => self.link_python(from, specifier, reads),
            Family::Script => self.link_script(from, specifier, reads),
            Family::Rust => self.link_rust(from, specifier, reads),
            Family::Go => self.link_go(from, specifier, reads),
            // Its files say which package they are in, and their paths need not.
            Family::Java => Linked::Outside,
        }
    }
}
