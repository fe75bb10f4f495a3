//! The code base as a commit or a worktree has it.

use std::path::Path;

use quorum_graph::Graph;
use quorum_index::{Overlay, Repository, Snapshot};

use crate::ExpertError;
use crate::change::{Base, Diff, FileVersion};

pub(super) struct Version<'r> {
    root: &'r Path,
    /// Its files, where they differ from those on the disk.
    overlay: Overlay,
    index: Snapshot,
    pub(super) unread: Vec<String>,
}

impl<'r> Version<'r> {
    pub(super) fn of(repository: &'r Repository, index: &Snapshot, mut base: Base) -> Result<Version<'r>, ExpertError> {
        let root = repository.root();
        base.set_aside_unindexed(index.graph(), root);
        let mut overlay = base.ignored;
        overlay.extend(base.files);
        let index = repository.with_overlay(index, &overlay);
        let index = index.map_err(|error| ExpertError::new("index", error.to_string()))?;
        Ok(Version { root, overlay, index, unread: base.unread })
    }

    pub(super) fn graph(&self) -> &Graph {
        self.index.graph()
    }

    /// The files that a later version changes, as they are in this one.
    pub(super) fn files_changed_in(&self, later: &Version) -> Overlay {
        let paths = self.overlay.keys().chain(later.overlay.keys());
        let readable = paths.filter(|path| !self.unread.contains(path) && !later.unread.contains(path));
        readable.map(|path| (path.clone(), self.read(path))).filter(|(path, old)| *old != later.read(path)).collect()
    }

    pub(super) fn diff<'g>(&'g self, later: &'g Version, before: &'g Overlay) -> Diff<'g> {
        let after = |path: &str| later.read(path).map_or(FileVersion::Absent, FileVersion::Read);
        Diff::of([self.graph(), later.graph()], before, &after)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.overlay.get(path) {
            Some(bytes) => bytes.clone(),
            None => quorum_index::read_inside(self.root, path),
        }
    }
}
