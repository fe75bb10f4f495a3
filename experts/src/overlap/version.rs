//! The code base as a commit or a worktree has it.

use quorum_graph::Graph;
use quorum_index::{Overlay, Repository, Snapshot};

use crate::ExpertError;
use crate::change::{Base, Diff, FileVersion};

pub(super) struct Version<'r> {
    repository: &'r Repository,
    /// Its files, where they differ from those on the disk.
    overlay: Overlay,
    index: Snapshot,
    pub(super) unread: Vec<String>,
    /// In a worktree, the files that differ from its commit.
    pub(super) uncommitted: Vec<String>,
}

impl<'r> Version<'r> {
    pub(super) fn of(
        repository: &'r Repository,
        index: &Snapshot,
        mut base: Base,
        uncommitted: Vec<String>,
    ) -> Result<Version<'r>, ExpertError> {
        base.set_aside_unindexed(index.graph(), repository.root());
        let mut overlay = base.ignored;
        overlay.extend(base.files);
        let index = with_overlay(repository, index, &overlay)?;
        Ok(Version { repository, overlay, index, unread: base.unread, uncommitted })
    }

    /// This version with some files as another has them. `index` is that of the disk.
    pub(super) fn with_files_of(
        &self,
        other: &Version,
        files: &Overlay,
        index: &Snapshot,
    ) -> Result<Snapshot, ExpertError> {
        let mut overlay = self.overlay.clone();
        overlay.extend(files.keys().map(|path| (path.clone(), other.read(path))));
        with_overlay(self.repository, index, &overlay)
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

    pub(super) fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.overlay.get(path) {
            Some(bytes) => bytes.clone(),
            None => quorum_index::read_inside(self.repository.root(), path),
        }
    }
}

fn with_overlay(repository: &Repository, index: &Snapshot, overlay: &Overlay) -> Result<Snapshot, ExpertError> {
    repository.with_overlay(index, overlay).map_err(|error| ExpertError::new("index", error.to_string()))
}
