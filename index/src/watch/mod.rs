//! Spares a process that keeps asking from statting every file each time.
//!
//! The system queues an event before the write that causes it returns. So once the queue is drained, whatever it did not
//! name is as it was. Wherever that is in doubt, the watcher says nothing, and every file is statted.

#[cfg(target_os = "linux")]
mod inotify;
#[cfg(not(target_os = "linux"))]
mod nothing;

use std::collections::BTreeSet;
use std::path::Path;

use quorum_graph::File;

use crate::stamp::Stamp;
use crate::state::{self, Folder};
use crate::survey::{Survey, Suspects};
use crate::{Settings, Snapshot};
#[cfg(target_os = "linux")]
use inotify::Queue;
#[cfg(not(target_os = "linux"))]
use nothing::Queue;

/// A command that refreshes no more often than this is not worth watching for.
const UNWATCHED_REFRESHES: u32 = 2;

/// Something happened to a file.
pub(super) struct Event {
    folder: String,
    name: String,
    /// Whether it came or went, and was not only written.
    is_of_listing: bool,
}

#[derive(Default)]
pub(crate) struct Watcher {
    /// None stands for half of what the system allows the user.
    pub(crate) max_folders: Option<usize>,
    refreshes: u32,
    queue: Option<Queue>,
    /// The system has refused, or can't be trusted here.
    has_given_up: bool,
    /// The snapshot that the disk matched when the queue was last drained.
    edition: Option<u64>,
    /// Whether every folder was watched before the disk was last looked at.
    is_covered: bool,
    /// The inodes that the tops had then. A watch stays with its folder, even if one around it is replaced.
    tops: Vec<Option<u64>>,
    /// Files that have other names, for whose writes no event need come, and those that are due again anyway.
    unheard: Option<BTreeSet<String>>,
}

impl Watcher {
    /// All that may differ from the snapshot. [`Watcher::settle`] must follow, or the next answer is "everything".
    pub(crate) fn suspects(&mut self, root: &Path, settings: &Settings, snapshot: &Snapshot) -> Suspects {
        self.refreshes = self.refreshes.saturating_add(1);
        let tops: Vec<_> = settings.tops().map(|top| Stamp::at(&root.join(top)).map(|stamp| stamp.inode)).collect();
        let is_trusted = self.edition.take() == Some(snapshot.edition) && tops == self.tops;
        self.tops = tops;
        match self.queue.as_mut().and_then(Queue::drain).filter(|_| is_trusted) {
            Some(events) => self.named_by(&events, settings, snapshot),
            None => {
                self.cover(root, snapshot);
                Suspects::all(snapshot)
            }
        }
    }

    fn cover(&mut self, root: &Path, snapshot: &Snapshot) {
        self.is_covered = false;
        self.unheard = None;
        if self.has_given_up || self.refreshes <= UNWATCHED_REFRESHES {
            return;
        }
        let folders: Vec<&str> = snapshot.folders_starting_with("").map(|(_, path)| path).collect();
        let queue = self.queue.take().map_or_else(Queue::new, Ok);
        match queue.and_then(|mut queue| Ok((queue.watch(root, &folders, self.max_folders)?, queue))) {
            Ok((is_covered, queue)) => (self.is_covered, self.queue) = (is_covered, Some(queue)),
            Err(cause) => {
                tracing::info!("files are not watched, so each question checks them all: {cause}");
                self.has_given_up = true;
            }
        }
    }

    fn named_by(&self, events: &[Event], settings: &Settings, snapshot: &Snapshot) -> Suspects {
        let file_at = |path: &str| snapshot.graph().file_at(path).map(|file| file.id.0);
        let mut suspects = Suspects::default();
        for Event { folder, name, is_of_listing } in events {
            suspects.files.extend(file_at(format!("{folder}/{name}").trim_start_matches('/')));
            if *is_of_listing || name == ".gitignore" {
                suspects.folders.extend(snapshot.folder_at(folder));
            }
        }
        suspects.files.extend(self.unheard.iter().flatten().filter_map(|path| file_at(path)));
        // What is around a top is not watched, and nor is a nested repository's own folder.
        suspects.folders.extend(settings.tops().filter_map(|top| snapshot.folder_at(top)));
        suspects.folders.extend(snapshot.folders.each().filter(|(_, it)| it.nested.is_some()).map(|(at, _)| at));
        for positions in [&mut suspects.files, &mut suspects.folders] {
            positions.sort_unstable();
            positions.dedup();
        }
        suspects
    }

    /// The disk matched `next`, which is what a survey of the suspects made of `previous`.
    pub(crate) fn settle(&mut self, previous: &Snapshot, survey: &Survey, next: &Snapshot) {
        let is_new =
            |(path, folder): (&String, &Option<Folder>)| folder.is_some() && previous.folder_at(path).is_none();
        if !self.is_covered || survey.folders.iter().any(is_new) {
            return;
        }
        let is_unheard = |file: &File| {
            let state = next.state(file.id);
            state.witness.stamp.is_linked || state::owes_a_parse(state.slow_parses)
        };
        let graph = next.graph();
        let known = self.unheard.take();
        let files: Vec<File> = match &known {
            Some(known) => known.iter().chain(survey.files.keys()).filter_map(|path| graph.file_at(path)).collect(),
            None => graph.files().collect(),
        };
        let unheard: BTreeSet<String> =
            files.into_iter().filter(is_unheard).map(|file| file.path().to_owned()).collect();
        // The other name of a new link may be here too, and no event has told of it.
        self.edition = known.is_none_or(|known| unheard.is_subset(&known)).then_some(next.edition);
        self.unheard = Some(unheard);
    }
}
