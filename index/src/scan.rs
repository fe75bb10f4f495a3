//! Lists a repository's folders.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use crate::ignore_rules::{self, Rules};
use crate::stamp::Witness;
use crate::state::Folder;
use crate::{Settings, Skip};

const MAX_FOLDER_DEPTH: usize = 200;

/// All paths are relative to the root, and in no order.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<String>,
    pub(crate) folders: Vec<Folder>,
}

impl Listing {
    fn merge(mut self, mut other: Listing) -> Listing {
        self.files.append(&mut other.files);
        self.folders.append(&mut other.folders);
        self
    }
}

/// One folder, with what it directly holds.
pub(crate) struct Listed {
    pub(crate) folder: Folder,
    pub(crate) files: Vec<String>,
    pub(crate) folders: Vec<String>,
    /// Those that hold inside it.
    pub(crate) rules: Option<Arc<Rules>>,
}

/// Lists what is under one of the folders that a scan starts from.
pub(crate) struct Scanner<'a> {
    root: &'a Path,
    pub(crate) top: &'a str,
    /// Quorum's own folder, in case it is inside the root.
    home: &'a Path,
    /// The config's rules, which outrank all others.
    overrides: Gitignore,
}

/// It also changes when a repository of a group comes or goes.
pub(crate) fn outer_rules_digest(root: &Path, settings: &Settings) -> u64 {
    let of_top = |top: &Path| Rules::above(top).map_or(u64::from(top.is_dir()), |rules| rules.digest());
    settings.tops().fold(0, |digest, top| digest.rotate_left(7) ^ of_top(&root.join(top)))
}

pub(crate) fn nested_digest(folder: &Path) -> Option<u64> {
    Rules::of_repository(folder).map(|rules| rules.digest())
}

/// Everything.
pub(crate) fn scan(root: &Path, home: &Path, settings: &Settings) -> Listing {
    let scan_top = |top: &str| {
        let scanner = Scanner::new(root, top, home, settings);
        scanner.visit(top, scanner.outer_rules())
    };
    settings.tops().map(scan_top).reduce(Listing::merge).unwrap_or_default()
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(root: &'a Path, top: &'a str, home: &'a Path, settings: &Settings) -> Scanner<'a> {
        let overrides = ignore_rules::compiled(&root.join(top), settings.ignore.iter().map(String::as_str));
        Scanner { root, top, home, overrides }
    }

    /// Those that the top inherits.
    pub(crate) fn outer_rules(&self) -> Option<Arc<Rules>> {
        Rules::above(&self.root.join(self.top))
    }

    /// Those that hold inside a folder, given those around it.
    pub(crate) fn rules_inside(&self, folder: &Folder, outer: Option<Arc<Rules>>) -> Option<Arc<Rules>> {
        let absolute = self.root.join(&folder.path);
        let rules = if folder.nested.is_some() { Rules::of_repository(&absolute) } else { outer };
        if folder.rules.is_some() { Rules::over(rules, &absolute, absolute.join(".gitignore")) } else { rules }
    }

    /// A folder with all that is under it.
    pub(crate) fn visit(&self, path: &str, outer: Option<Arc<Rules>>) -> Listing {
        let Some(Listed { folder, files, folders, rules }) = self.list(path, outer) else { return Listing::default() };
        let inner = folders.par_iter().map(|inner| self.visit(inner, rules.clone()));
        Listing { files, folders: vec![folder] }.merge(inner.reduce(Listing::default, Listing::merge))
    }

    /// None if the folder is gone.
    pub(crate) fn list(&self, path: &str, outer: Option<Arc<Rules>>) -> Option<Listed> {
        let absolute = self.root.join(path);
        // The stamps are taken first: if something changes while it is read, the next check sees newer ones.
        let witness = Witness::at(&absolute)?;
        let rules = Witness::at(&absolute.join(".gitignore"));
        let is_nested = path != self.top && absolute.join(".git").exists();
        let nested = is_nested.then(|| nested_digest(&absolute)).flatten();
        let folder = Folder { path: path.to_owned(), witness, rules, nested, passed_over: Vec::new() };
        let rules = self.rules_inside(&folder, outer);
        let mut listed = Listed { folder, files: Vec::new(), folders: Vec::new(), rules };
        match fs::read_dir(&absolute) {
            Ok(entries) => {
                for entry in entries.flatten() {
                    self.add(&entry, &mut listed);
                }
            }
            Err(_) => listed.folder.passed_over.push((path.to_owned(), Skip::Unreadable)),
        }
        listed.folder.passed_over.sort_unstable();
        Some(listed)
    }

    fn add(&self, entry: &fs::DirEntry, listed: &mut Listed) {
        let (name, location, Ok(kind)) = (entry.file_name(), entry.path(), entry.file_type()) else { return };
        if name == ".git" || location == self.home {
            return;
        }
        let is_ignored = match self.overrides.matched(&location, kind.is_dir()) {
            Match::None => listed.rules.as_ref().is_some_and(|rules| rules.ignores(&location, kind.is_dir())),
            verdict => verdict.is_ignore(),
        };
        let path = match &*listed.folder.path {
            "" => name.to_string_lossy().into_owned(),
            folder => format!("{folder}/{}", name.to_string_lossy()),
        };
        let depth = || path[self.top.len()..].split('/').filter(|part| !part.is_empty()).count();
        let skip = match name.to_str() {
            _ if is_ignored => Some(Skip::Ignored),
            None => Some(Skip::Unnamed),
            Some(_) if kind.is_symlink() => Some(Skip::Link),
            Some(_) if !kind.is_dir() => None,
            Some("node_modules" | "site-packages" | "bower_components") => Some(Skip::Installed),
            Some(_) => (depth() > MAX_FOLDER_DEPTH).then_some(Skip::TooDeep),
        };
        match skip {
            Some(why) => listed.folder.passed_over.push((path, why)),
            None if kind.is_dir() => listed.folders.push(path),
            None if kind.is_file() => listed.files.push(path),
            None => {}
        }
    }
}
