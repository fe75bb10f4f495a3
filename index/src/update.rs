//! Makes the next snapshot from a survey. Each file's records are written as it is parsed, and not held.

use std::collections::BTreeMap;

use quorum_graph::Revision;
use quorum_segments::{Plain, Shelf, Table, Writer, in_order};
use rustc_hash::FxHashSet;

use crate::content::{ContentHash, Treatment};
use crate::examine::{Examined, examine};
use crate::loader::{Disk, FactsLoader};
use crate::state::Folder;
use crate::survey::Survey;
use crate::{Progress, Snapshot, Work};

#[derive(Clone, Copy)]
pub(crate) struct Update<'a> {
    pub(crate) disk: Disk<'a>,
    pub(crate) shelf: &'a dyn Shelf,
    pub(crate) previous: &'a Snapshot,
    pub(crate) progress: Progress<'a>,
}

pub(crate) struct Updated {
    pub(crate) snapshot: Snapshot,
    /// How many indexed files were new, changed or gone.
    pub(crate) changed: usize,
    pub(crate) work: Work,
    /// The contents that some file has ceased to keep.
    pub(crate) dropped: FxHashSet<ContentHash>,
}

impl Update<'_> {
    /// None if a file changed again while its facts were needed.
    pub(crate) fn run(&self, survey: &Survey) -> Option<Updated> {
        let (Update { disk, shelf, previous, progress }, old) = (*self, self.previous.graph());
        let files: Vec<(&str, bool)> = survey.files.iter().map(|(path, &is_there)| (&**path, is_there)).collect();
        let mut revision = Revision::of(old, shelf);
        let mut states = Writer::new(&previous.states, shelf);
        let mut words = Writer::new(&previous.words, shelf);
        let mut next_old = 0;
        let mut changed = 0;
        let mut parsed = 0;
        let mut dropped = FxHashSet::default();

        let look = |at: usize| files[at].1.then(|| examine(disk, previous, files[at].0));
        let take = |at: usize, examined: Option<Examined>| {
            let path = files[at].0;
            let position = old.files_before(path);
            let known = old.file_at(path).map(|file| file.id);
            states.keep(next_old..position);
            words.keep(next_old..position);
            next_old = position + u32::from(known.is_some());
            dropped.extend(known.into_iter().flat_map(|file| previous.state(file).contents()));

            let treatment = Treatment::of(path, disk.settings);
            let is_changed = examined.as_ref().map_or(known.is_some(), |it| it.arrival.is_some());
            changed += usize::from(is_changed && treatment.is_indexed());
            // A manifest may extend a file of any name.
            if !treatment.is_indexed() {
                revision.doubt_the_layout();
            }
            match examined {
                None => {
                    if let Some(file) = known {
                        revision.remove(file);
                    }
                }
                Some(Examined { state, arrival, words: own_words, was_parsed }) => {
                    parsed += usize::from(was_parsed);
                    for kept in state.contents() {
                        dropped.remove(&kept);
                    }
                    states.add(state);
                    if let Some(arrival) = arrival {
                        revision.put(arrival);
                    }
                    match own_words {
                        Some(own_words) => words.add(own_words),
                        None => words.keep(position..next_old),
                    }
                }
            }
            progress(at + 1, files.len());
        };
        tracing::debug_span!("parse").in_scope(|| in_order(files.len(), look, take));
        states.keep(next_old..previous.states.end());
        words.keep(next_old..previous.words.end());
        let states = states.finish();
        let words = words.finish();

        let loader = FactsLoader::new(disk, &states);
        let (graph, done) = revision.finish(&disk.root.file_name().unwrap_or_default().to_string_lossy(), &loader);
        if loader.was_overtaken() {
            return None;
        }
        let snapshot = Snapshot::new(graph, states, words, self.folders(&survey.folders), survey.outer_rules);
        let work = Work {
            parsed,
            resolved: done.resolved,
            guessed: done.guessed,
            was_linked: done.was_linked,
            ..Work::default()
        };
        Some(Updated { snapshot, changed, work, dropped })
    }

    fn folders(&self, changes: &BTreeMap<String, Option<Folder>>) -> Table<Plain<Folder>> {
        let mut folders = Writer::new(&self.previous.folders, self.shelf);
        let mut next_old = 0;
        for (path, folder) in changes {
            let position = self.previous.folders_before(path);
            folders.keep(next_old..position);
            next_old = position + u32::from(self.previous.folder_at(path).is_some());
            if let Some(folder) = folder {
                folders.add(folder.clone());
            }
        }
        folders.keep(next_old..self.previous.folders.end());
        folders.finish()
    }
}
