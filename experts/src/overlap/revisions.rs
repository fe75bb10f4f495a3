//! What the names of branches and worktrees stand for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::ExpertError;
use crate::change::Base;
use crate::history::Checkout;

pub(super) struct Revision {
    pub(super) name: String,
    pub(super) commit: String,
    /// For a worktree, its counterpart of the root. What is not committed there counts too.
    folder: Option<PathBuf>,
}

impl Revision {
    /// A branch wins over a folder of the same name, which `./name` still gives.
    pub(super) async fn named(checkout: &Checkout<'_>, name: &str) -> Result<Revision, ExpertError> {
        if let Some(commit) = checkout.commit_named(name).await? {
            return Ok(Revision { name: name.to_owned(), commit, folder: None });
        }
        let Some(folder) = dunce::canonicalize(name).ok().filter(|folder| folder.is_dir()) else {
            return Err(checkout.unknown_revision(name).await);
        };
        let foreign = || {
            let message = format!("{name} is not a worktree of this repository. `git worktree list` shows them.");
            ExpertError::new(ExpertError::BAD_QUESTION, message)
        };
        let worktree = checkout.open_inner(&folder).await?.ok_or_else(foreign)?;
        let head = worktree.commit_named("HEAD").await?.ok_or_else(foreign)?;
        let commit = checkout.commit_named(&head).await?.ok_or_else(foreign)?;
        let top = folder.ancestors().nth(worktree.prefix.matches('/').count()).unwrap_or(&folder);
        Ok(Revision { name: name.to_owned(), commit, folder: Some(top.join(&checkout.prefix)) })
    }

    /// Its files, where they differ from those on the disk at the root, and the paths of those that are not committed.
    pub(super) async fn files(&self, checkout: &Checkout<'_>) -> Result<(Base, Vec<String>), ExpertError> {
        let mut files = files_at(checkout, &self.commit).await?;
        let Some(folder) = &self.folder else { return Ok((files, Vec::new())) };
        let Some(worktree) = checkout.open_inner(folder).await? else { return Ok((files, Vec::new())) };
        let uncommitted = files_at(&worktree, &self.commit).await?;
        let paths = uncommitted.files.keys().chain(&uncommitted.unread).cloned().collect();
        files.unread.extend(uncommitted.unread);
        for path in uncommitted.files.into_keys() {
            let size = folder.join(&path).symlink_metadata().map_or(0, |file| file.len());
            if size > Base::most_bytes(&path) {
                files.unread.push(path);
            } else {
                let bytes = quorum_index::read_inside(folder, &path);
                files.files.insert(path, bytes);
            }
        }
        Ok((files, paths))
    }
}

pub(super) async fn files_at(checkout: &Checkout<'_>, commit: &str) -> Result<Base, ExpertError> {
    let mut base = Base::default();
    base.add(checkout, Some(commit), "").await?;
    Ok(base)
}

/// The places of every two revisions, by their merge base.
pub(super) async fn pairs_by_base(
    checkout: &Checkout<'_>,
    revisions: &[Revision],
) -> Result<BTreeMap<String, Vec<[usize; 2]>>, ExpertError> {
    let mut pairs = BTreeMap::<String, Vec<[usize; 2]>>::new();
    for (at, first) in revisions.iter().enumerate() {
        for (other_at, second) in revisions.iter().enumerate().skip(at + 1) {
            let apart = |_| {
                let names = format!("{} and {}", first.name, second.name);
                let message = format!("{names} share no commit here. In a shallow clone, run git fetch --unshallow.");
                ExpertError::new(ExpertError::BAD_QUESTION, message)
            };
            let base = checkout.line(&["merge-base", &first.commit, &second.commit]).await.map_err(apart)?;
            pairs.entry(base).or_default().push([at, other_at]);
        }
    }
    Ok(pairs)
}
