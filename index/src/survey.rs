//! Where the disk may differ from a snapshot. It stats, and lists only the folders whose stamps have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use quorum_graph::FileId;
use quorum_segments::native;
use quorum_syntax::layout::places;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::ignore_rules::Rules;
use crate::scan::{self, Listed, Listing, Scanner};
use crate::settings::inside;
use crate::stamp::{Stamp, Stamper, Witness};
use crate::state::{self, ArchivedFolder, Folder};
use crate::{Settings, Snapshot};

/// Files and folders of a snapshot, by their positions. Both lists are sorted.
#[derive(Default)]
pub(crate) struct Suspects {
    pub(crate) files: Vec<u32>,
    pub(crate) folders: Vec<u32>,
}

impl Suspects {
    pub(crate) fn all(snapshot: &Snapshot) -> Suspects {
        Suspects { files: (0..snapshot.states.end()).collect(), folders: (0..snapshot.folders.end()).collect() }
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    /// The files that are new or may have changed, and with false those that are gone.
    pub(crate) files: BTreeMap<String, bool>,
    /// The folders that are not as they were. None stands for one that is gone.
    pub(crate) folders: BTreeMap<String, Option<Folder>>,
    pub(crate) outer_rules: u64,
    /// How many files and folders were statted.
    pub(crate) checked: usize,
}

pub(crate) struct Surveyor<'a> {
    pub(crate) root: &'a Path,
    /// Where indexes are stored.
    pub(crate) cache: &'a Path,
    pub(crate) settings: &'a Settings,
    pub(crate) snapshot: &'a Snapshot,
}

impl Survey {
    /// Whether the disk is provably as the snapshot has it.
    pub(crate) fn is_empty(&self, snapshot: &Snapshot) -> bool {
        self.files.is_empty() && self.folders.is_empty() && self.outer_rules == snapshot.outer_rules
    }
}

/// What starts the paths of all that is inside a folder.
fn prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

impl<'a> Surveyor<'a> {
    /// All that is not among the suspects is taken to be as it was.
    pub(crate) fn survey(&self, suspects: &Suspects) -> Survey {
        let _span = tracing::debug_span!("survey").entered();
        let mut survey =
            Survey { outer_rules: scan::outer_rules_digest(self.root, self.settings), ..Survey::default() };
        survey.checked = suspects.files.len() + suspects.folders.len();
        let path = |&file: &u32| self.snapshot.graph().file(FileId(file)).path();
        let files = suspects.files.par_iter().with_min_len(256);
        let files = files
            .map_init(|| Stamper::new(self.root), |stamper, file| self.has_changed(*file, stamper).then(|| path(file)));
        survey.files = files.flatten_iter().map(|path| (path.to_owned(), true)).collect();

        let home = || dunce::canonicalize(self.cache).unwrap_or_default();
        if survey.outer_rules != self.snapshot.outer_rules || self.snapshot.folders.end() == 0 {
            self.replace("", scan::scan(self.root, &home(), self.settings), &mut survey);
            return survey;
        }
        let changed = |stamper: &mut Stamper<'a>, &at: &u32| {
            let is_same = self.is_same(self.snapshot.folders.get(at)?, stamper);
            if is_same { None } else { self.snapshot.folder(at) }
        };
        let folders = suspects.folders.par_iter().with_min_len(256).map_init(|| Stamper::new(self.root), changed);
        let folders: Vec<Folder> = folders.flatten_iter().collect();
        if !folders.is_empty() {
            self.list_again(&folders, &home(), &mut survey);
        }
        survey
    }

    fn has_changed(&self, file: u32, stamper: &mut Stamper<'a>) -> bool {
        let Some(state) = self.snapshot.states.get(file) else { return true };
        let witness: Witness = native(&state.witness);
        let path = self.snapshot.graph().file(FileId(file)).path();
        state::owes_a_parse(state.slow_parses) || !witness.vouches_for(stamper.stamp(path))
    }

    /// A file can't come or go without changing its folder's stamp.
    fn is_same(&self, folder: &'a ArchivedFolder, stamper: &mut Stamper<'a>) -> bool {
        let (witness, rules, nested): (Witness, Option<Witness>, Option<u64>) =
            (native(&folder.witness), native(&folder.rules), native(&folder.nested));
        let absolute = || self.root.join(folder.path.as_str());
        witness.vouches_for(stamper.stamp(&folder.path))
            && rules.is_none_or(|rules| rules.vouches_for(Stamp::at(&absolute().join(".gitignore"))))
            && nested.is_none_or(|digest| scan::nested_digest(&absolute()) == Some(digest))
    }

    /// `folders` are sorted, so each comes before those inside it.
    fn list_again(&self, folders: &[Folder], home: &Path, survey: &mut Survey) {
        let mut known_rules = FxHashMap::default();
        let mut replaced = BTreeSet::<String>::new();
        for scanner in self.settings.tops().map(|top| Scanner::new(self.root, top, home, self.settings)) {
            for old in folders.iter().filter(|it| it.path == scanner.top || inside(&it.path, scanner.top).is_some()) {
                if places::ancestors(&old.path).chain([&*old.path]).any(|folder| replaced.contains(folder)) {
                    continue;
                }
                let outer = self.rules_around(&scanner, &old.path, &mut known_rules);
                let has_same_rules = |new: &Listed| {
                    let stamp = new.folder.rules.map(|rules| rules.stamp);
                    old.nested == new.folder.nested && old.rules.map_or(stamp.is_none(), |it| it.vouches_for(stamp))
                };
                match scanner.list(&old.path, outer.clone()).filter(has_same_rules) {
                    Some(listed) => replaced.extend(self.compare(&scanner, listed, survey)),
                    None => {
                        self.replace(&old.path, scanner.visit(&old.path, outer), survey);
                        replaced.insert(old.path.clone());
                    }
                }
            }
        }
    }

    fn rules_around(
        &self,
        scanner: &Scanner,
        path: &str,
        known: &mut FxHashMap<String, Option<Arc<Rules>>>,
    ) -> Option<Arc<Rules>> {
        if path == scanner.top {
            return scanner.outer_rules();
        }
        let parent = places::split(path).0;
        if !known.contains_key(parent) {
            let outer = self.rules_around(scanner, parent, known);
            let folder = self.snapshot.folder_at(parent).and_then(|at| self.snapshot.folder(at));
            known.insert(parent.to_owned(), folder.and_then(|folder| scanner.rules_inside(&folder, outer)));
        }
        known[parent].clone()
    }

    /// Notes what has come into one folder or gone from it. Returns the folders in it that have.
    fn compare(&self, scanner: &Scanner, listed: Listed, survey: &mut Survey) -> Vec<String> {
        let Listed { folder, files, folders, rules } = listed;
        let snapshot = self.snapshot;
        let start = prefix(&folder.path);
        let is_direct = |path: &&str| path.len() > start.len() && !path[start.len()..].contains('/');
        let old_files = snapshot.graph().files_starting_with(&start).map(|file| file.path());
        note_files(old_files.filter(is_direct), files, survey);

        let old: BTreeSet<&str> =
            snapshot.folders_starting_with(&start).map(|(_, path)| path).filter(is_direct).collect();
        let new: BTreeSet<&str> = folders.iter().map(String::as_str).collect();
        for gone in old.difference(&new) {
            self.replace(gone, Listing::default(), survey);
        }
        for come in new.difference(&old) {
            self.replace(come, scanner.visit(come, rules.clone()), survey);
        }
        survey.folders.insert(folder.path.clone(), Some(folder));
        old.symmetric_difference(&new).map(|path| (*path).to_owned()).collect()
    }

    /// Notes that a folder, with all that is under it, is now as listed.
    fn replace(&self, folder: &str, listing: Listing, survey: &mut Survey) {
        let start = prefix(folder);
        let snapshot = self.snapshot;
        note_files(snapshot.graph().files_starting_with(&start).map(|file| file.path()), listing.files, survey);
        let old = snapshot.folders_starting_with(&start).map(|(_, path)| path);
        let old = old.chain(snapshot.folder_at(folder).map(|_| folder));
        survey.folders.extend(old.map(|path| (path.to_owned(), None)));
        survey.folders.extend(listing.folders.into_iter().map(|folder| (folder.path.clone(), Some(folder))));
    }
}

/// `old` is sorted.
fn note_files<'p>(old: impl Iterator<Item = &'p str>, mut new: Vec<String>, survey: &mut Survey) {
    new.sort_unstable();
    let old: Vec<&str> = old.collect();
    let gone = old.iter().filter(|path| new.binary_search_by(|other| other.as_str().cmp(path)).is_err());
    survey.files.extend(gone.map(|&path| (path.to_owned(), false)));
    survey.files.extend(new.into_iter().filter(|path| old.binary_search(&&**path).is_err()).map(|path| (path, true)));
}
