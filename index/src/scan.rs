//! Lists a repository's files. A folder that has not changed since the last scan is not listed again.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use ignore::Match;
use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use crate::ignore_rules::{self, Rules};
use crate::stamp::{Stamp, nanoseconds};
use crate::{Settings, Skip, Snapshot};

const MAX_FOLDER_DEPTH: usize = 200;

#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) struct Folder {
    pub(crate) path: String,
    pub(crate) stamp: Stamp,
    /// That of its `.gitignore`, which may well ignore itself.
    pub(crate) rules: Option<Stamp>,
    /// For a repository inside the root, the digest of its own exclusions.
    pub(crate) nested: Option<u64>,
}

/// All paths are relative to the root, and sorted.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<String>,
    pub(crate) folders: Vec<Folder>,
    /// What is there, and is left out.
    pub(crate) passed_over: Vec<(String, Skip)>,
    pub(crate) outer_rules: u64,
    pub(crate) scanned_at: i64,
}

impl Listing {
    fn merge(mut self, mut other: Listing) -> Listing {
        self.files.append(&mut other.files);
        self.folders.append(&mut other.folders);
        self.passed_over.append(&mut other.passed_over);
        self
    }
}

/// What one folder directly holds.
#[derive(Default, Clone)]
struct Entries {
    files: Vec<String>,
    folders: Vec<String>,
    passed_over: Vec<(String, Skip)>,
}

struct Scanner<'a> {
    root: &'a Path,
    /// Quorum's own folder, in case it is inside the root.
    home: &'a Path,
    /// The config's rules, which outrank all others.
    overrides: Gitignore,
    known: &'a FxHashMap<String, (Folder, Entries)>,
    known_at: i64,
}

/// It also changes when a repository of a group comes or goes.
pub(crate) fn outer_rules_digest(root: &Path, settings: &Settings) -> u64 {
    let of_top = |top: &Path| Rules::above(top).map_or(u64::from(top.is_dir()), |rules| rules.digest());
    settings.tops().fold(0, |digest, top| digest.rotate_left(7) ^ of_top(&root.join(top)))
}

pub(crate) fn nested_digest(folder: &Path) -> Option<u64> {
    Rules::of_repository(folder).map(|rules| rules.digest())
}

pub(crate) fn scan(root: &Path, home: &Path, settings: &Settings, previous: Option<&Snapshot>) -> Listing {
    let scanned_at = nanoseconds(SystemTime::now());
    let outer_rules = outer_rules_digest(root, settings);
    let previous = previous.filter(|previous| previous.data().outer_rules == outer_rules);
    let known_at = previous.map_or(0, |previous| previous.data().scanned_at.to_native());
    let known = previous.map(known_entries).unwrap_or_default();
    let scan_top = |top: &str| {
        let absolute = root.join(top);
        let overrides = ignore_rules::compiled(&absolute, settings.ignore.iter().map(String::as_str));
        Scanner { root, home, overrides, known: &known, known_at }.visit(top, Rules::above(&absolute), false, 0)
    };
    let mut listing = settings.tops().map(scan_top).reduce(Listing::merge).unwrap_or_default();
    listing.files.par_sort_unstable();
    listing.folders.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.passed_over.sort_unstable();
    Listing { outer_rules, scanned_at, ..listing }
}

fn known_entries(snapshot: &Snapshot) -> FxHashMap<String, (Folder, Entries)> {
    let mut known: FxHashMap<_, _> =
        snapshot.folders().map(|folder| (folder.path.clone(), (folder, Entries::default()))).collect();
    let mut add = |path: &str, to: &dyn Fn(&mut Entries)| {
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        known.get_mut(parent).into_iter().for_each(|(_, entries)| to(entries));
    };
    for path in snapshot.graph().files().map(|file| file.path()) {
        add(path, &|entries| entries.files.push(path.to_owned()));
    }
    for path in snapshot.data().folders.iter().map(|folder| folder.path.as_str()).filter(|path| !path.is_empty()) {
        add(path, &|entries| entries.folders.push(path.to_owned()));
    }
    // An unreadable folder is among the folders, and is judged again when it is visited.
    for (path, why) in snapshot.passed_over().filter(|(_, why)| *why != Skip::Unreadable) {
        add(path, &|entries| entries.passed_over.push((path.to_owned(), why)));
    }
    known
}

impl Scanner<'_> {
    fn visit(&self, path: &str, mut rules: Option<Arc<Rules>>, mut rules_changed: bool, depth: usize) -> Listing {
        let absolute = self.root.join(path);
        let Some(stamp) = Stamp::at(&absolute) else { return Listing::default() };
        let known = self.known.get(path);
        let is_same = known.is_some_and(|(folder, _)| folder.stamp.vouches_for(Some(stamp), self.known_at));
        // A file can't appear in a folder without changing the folder's stamp.
        let may_have = |had: fn(&Folder) -> bool| !is_same || known.is_some_and(|(folder, _)| had(folder));
        let is_nested = depth > 0 && may_have(|folder| folder.nested.is_some()) && absolute.join(".git").exists();
        let own_rules =
            may_have(|folder| folder.rules.is_some()).then(|| Stamp::at(&absolute.join(".gitignore"))).flatten();
        let nested = is_nested.then(|| nested_digest(&absolute)).flatten();
        let folder = Folder { path: path.to_owned(), stamp, rules: own_rules, nested };
        rules_changed |= known.is_none_or(|(old, _)| {
            (old.rules, old.nested) != (own_rules, nested)
                || own_rules.is_some_and(|stamp| stamp.is_racy(self.known_at))
        });
        if is_nested {
            rules = Rules::of_repository(&absolute);
        }
        if own_rules.is_some() {
            rules = Rules::over(rules, &absolute, absolute.join(".gitignore"));
        }

        let reusable = known.filter(|(_, entries)| {
            is_same && !rules_changed && !(entries.files.is_empty() && entries.folders.is_empty())
        });
        let Entries { files, folders, passed_over } = match reusable {
            Some((_, entries)) => entries.clone(),
            None => self.list(path, &absolute, rules.as_deref(), depth),
        };
        let inner = folders.par_iter().map(|inner| self.visit(inner, rules.clone(), rules_changed, depth + 1));
        Listing { files, folders: vec![folder], passed_over, ..Listing::default() }
            .merge(inner.reduce(Listing::default, Listing::merge))
    }

    fn list(&self, path: &str, absolute: &Path, rules: Option<&Rules>, depth: usize) -> Entries {
        let mut entries = Entries::default();
        let Ok(found) = fs::read_dir(absolute) else {
            entries.passed_over.push((path.to_owned(), Skip::Unreadable));
            return entries;
        };
        for entry in found.flatten() {
            let (name, location, Ok(kind)) = (entry.file_name(), entry.path(), entry.file_type()) else { continue };
            let is_ignored = match self.overrides.matched(&location, kind.is_dir()) {
                Match::None => rules.is_some_and(|rules| rules.ignores(&location, kind.is_dir())),
                verdict => verdict.is_ignore(),
            };
            if name == ".git" || location == self.home {
                continue;
            }
            let inner = if path.is_empty() {
                name.to_string_lossy().into_owned()
            } else {
                format!("{path}/{}", name.to_string_lossy())
            };
            let skip = match name.to_str() {
                _ if is_ignored => Some(Skip::Ignored),
                None => Some(Skip::Unnamed),
                Some(_) if kind.is_symlink() => Some(Skip::Link),
                Some(_) if !kind.is_dir() => None,
                Some("node_modules" | "site-packages" | "bower_components") => Some(Skip::Installed),
                Some(_) => (depth == MAX_FOLDER_DEPTH).then_some(Skip::TooDeep),
            };
            match skip {
                Some(why) => entries.passed_over.push((inner, why)),
                None if kind.is_dir() => entries.folders.push(inner),
                None if kind.is_file() => entries.files.push(inner),
                None => {}
            }
        }
        entries
    }
}
