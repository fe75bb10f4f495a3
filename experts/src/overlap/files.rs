//! Which files a revision changes, as git sees it: links, submodules, modes and large files too.

use std::collections::{BTreeMap, BTreeSet};

use quorum_index::Overlay;

use super::revisions::Revision;
use super::version::Version;
use crate::ExpertError;
use crate::history::Checkout;

/// For each path, what it becomes. Two revisions change a file alike if that is equal.
pub(super) struct ChangedFiles(BTreeMap<String, Outcome>);

#[derive(PartialEq)]
enum Outcome {
    /// Its mode and its object's id, which are zeros if it is deleted.
    Committed(String),
    RenamedTo(String),
    /// It is on a worktree's disk.
    Uncommitted,
}

impl ChangedFiles {
    /// `read` has the files that differ in their bytes.
    pub(super) async fn since(
        base: &str,
        revision: &Revision,
        tip: &Version<'_>,
        read: &Overlay,
        checkout: &Checkout<'_>,
    ) -> Result<ChangedFiles, ExpertError> {
        let arguments = ["diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--relative", "-M", base, &revision.commit];
        let printed = checkout.run(&arguments).await?.whole()?;
        let printed = String::from_utf8_lossy(&printed);
        let mut fields = printed.split_terminator('\0');
        let mut outcomes = BTreeMap::new();
        while let (Some(about), Some(mut path)) = (fields.next(), fields.next()) {
            let [_, mode, _, object, status] = about.split(' ').collect::<Vec<_>>()[..] else { continue };
            if status.starts_with('R') {
                let new_path = fields.next().unwrap_or_default();
                outcomes.insert(path.to_owned(), Outcome::RenamedTo(new_path.to_owned()));
                path = new_path;
            }
            outcomes.insert(path.to_owned(), Outcome::Committed(format!("{mode} {object}")));
        }
        for path in &tip.uncommitted {
            if read.contains_key(path) || tip.unread.contains(path) {
                outcomes.insert(path.clone(), Outcome::Uncommitted);
            } else {
                outcomes.remove(path);
            }
        }
        Ok(ChangedFiles(outcomes))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }
}

/// The files that both change, in different ways.
pub(super) fn changed_in_two_ways([first, second]: [&ChangedFiles; 2], tips: [&Version; 2]) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for (path, one) in &first.0 {
        let Some(other) = second.0.get(path) else { continue };
        let differs = if *one == Outcome::Uncommitted || *other == Outcome::Uncommitted {
            tips.iter().any(|tip| tip.unread.contains(path)) || tips[0].read(path) != tips[1].read(path)
        } else {
            one != other
        };
        if differs {
            paths.insert(path.clone());
        }
    }
    paths
}
