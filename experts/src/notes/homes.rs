//! Tells a repository by its history, so that its notes are found wherever its folder goes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use quorum_index::Repository;
use quorum_notes::Anchor;
use tokio::time::Instant;

use crate::ExpertError;
use crate::history::Checkout;

const GIT_TIMEOUT: Duration = Duration::from_secs(20);

/// A repository that is searched.
pub(super) struct Home {
    root: PathBuf,
    /// What stands before its own paths in the index's.
    prefix: String,
    /// The root's path from git's top, with a final `/`.
    from_top: String,
    /// Those of the commits that were asked about which it has.
    commits: BTreeSet<String>,
}

/// A folder that git can't read is known by its path, like one that is not in git.
async fn checkout(root: &Path) -> Option<Checkout<'_>> {
    Checkout::open(root, Instant::now() + GIT_TIMEOUT).await.ok().flatten()
}

impl Home {
    pub(super) async fn all(repository: &Repository, commits: &BTreeSet<&str>) -> Result<Vec<Home>, ExpertError> {
        let mut homes = Vec::new();
        let asked = commits.iter().flat_map(|commit| [commit, "\n"]).collect::<String>();
        for (root, prefix) in repository.roots() {
            let mut from_top = String::new();
            let mut commits = BTreeSet::new();
            if let Some(checkout) = checkout(&root).await {
                let printed =
                    checkout.run_with(&["cat-file", "--batch-check"], asked.as_bytes(), &[]).await?.whole()?;
                let said = String::from_utf8_lossy(&printed);
                commits.extend(said.lines().filter_map(|line| Some(line.split_once(" commit ")?.0.to_owned())));
                from_top = checkout.prefix;
            }
            homes.push(Home { root, prefix, from_top, commits });
        }
        Ok(homes)
    }

    fn top(&self) -> &Path {
        self.root.ancestors().nth(self.from_top.matches('/').count()).unwrap_or(&self.root)
    }

    /// An anchor's path in the index, if it lies under this root.
    pub(super) fn path_of(&self, anchor: &Anchor) -> Option<String> {
        let from =
            if anchor.first_commit.is_none() && Path::new(&anchor.folder) == self.root { "" } else { &self.from_top };
        Some(format!("{}{}", self.prefix, anchor.path.strip_prefix(from)?))
    }

    pub(super) fn is_at(&self, anchor: &Anchor) -> bool {
        [self.top(), &self.root].contains(&Path::new(&anchor.folder))
    }

    pub(super) fn owns(&self, anchor: &Anchor) -> bool {
        anchor.first_commit.as_ref().map_or(self.is_at(anchor), |commit| self.commits.contains(commit))
    }

    /// Whether an anchor on a folder is of this repository, and at or under this root.
    pub(super) fn holds(&self, anchor: &Anchor) -> bool {
        (self.owns(anchor) || self.is_at(anchor)) && self.path_of(anchor).is_some()
    }

    pub(super) async fn root_anchor(&self) -> Anchor {
        self.anchor(&self.prefix, self.first_commit().await).unwrap_or_default()
    }

    /// An anchor with just its place. None if that path of the index is not under this root.
    pub(super) fn anchor(&self, path: &str, first_commit: Option<String>) -> Option<Anchor> {
        let (folder, from) = if first_commit.is_some() { (self.top(), &*self.from_top) } else { (&*self.root, "") };
        let path = format!("{from}{}", path.strip_prefix(&self.prefix)?);
        Some(Anchor { folder: folder.display().to_string(), first_commit, path, ..Anchor::default() })
    }

    pub(super) async fn first_commit(&self) -> Option<String> {
        let firsts = checkout(&self.root).await?.line(&["rev-list", "--max-parents=0", "HEAD", "--"]).await.ok()?;
        firsts.lines().last().map(str::to_owned)
    }

    pub(super) async fn user(&self) -> Option<String> {
        checkout(&self.root).await?.line(&["config", "user.name"]).await.ok()
    }
}
