//! Which branches or worktrees collide. Each is compared with its merge base, as an overlay on the index, so nothing is
//! checked out.

mod collisions;
mod files;
mod naming;
mod revisions;
mod uses;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use quorum_graph::query::Hub;
use quorum_index::{Overlay, Repository, Snapshot};
use tokio::time::Instant;

use crate::ExpertError;
use crate::change::Diff;
use crate::findings::{Cause, Collision, Overlap, Pair};
use crate::history::Checkout;
use files::ChangedFiles;
use revisions::Revision;
use version::Version;

const MAX_REVISIONS: usize = 16;
const GIT_TIMEOUT: Duration = Duration::from_secs(600);

/// Compares every pair. A name is a branch, a tag, a commit, or the folder of a worktree.
pub async fn overlap(repository: &Repository, index: &Snapshot, names: &[String]) -> Result<Overlap, ExpertError> {
    let refusal = |message: String| ExpertError::new(ExpertError::BAD_QUESTION, message);
    let mut seen = BTreeSet::new();
    let names: Vec<&String> = names.iter().filter(|&name| seen.insert(name)).collect();
    if !(2..=MAX_REVISIONS).contains(&names.len()) {
        return Err(refusal(format!("give from 2 to {MAX_REVISIONS} different revisions, not {}.", names.len())));
    }
    let root = repository.root();
    let Some(checkout) = Checkout::open(root, Instant::now() + GIT_TIMEOUT).await? else {
        return Err(refusal(format!("{} is not in a git repository. Give one with --repo.", root.display())));
    };
    let mut revisions = Vec::new();
    for name in names {
        revisions.push(Revision::named(&checkout, name).await?);
    }
    let mut tips = Vec::new();
    for revision in &revisions {
        let (files, uncommitted) = revision.files(&checkout).await?;
        tips.push(Version::of(repository, index, files, uncommitted)?);
    }

    let mut unread = BTreeSet::new();
    let mut pairs = Vec::new();
    for (commit, of_base) in revisions::pairs_by_base(&checkout, &revisions).await? {
        let version = Version::of(repository, index, revisions::files_at(&checkout, &commit).await?, Vec::new())?;
        let base = MergeBase { commit, hubs: collisions::hubs(version.graph()), version: &version, index };
        let members: BTreeSet<usize> = of_base.iter().flatten().copied().collect();
        let befores: BTreeMap<usize, Overlay> =
            members.iter().map(|&at| (at, version.files_changed_in(&tips[at]))).collect();
        let mut branches = BTreeMap::new();
        for (&at, before) in &befores {
            let tip = &tips[at];
            let files = ChangedFiles::since(&base.commit, &revisions[at], tip, before, &checkout).await?;
            branches
                .insert(at, Branch { name: &revisions[at].name, tip, before, diff: version.diff(tip, before), files });
        }
        for places in of_base {
            pairs.push(base.compare(places.map(|at| &branches[&at]), &mut unread)?);
        }
    }
    pairs.sort_by_key(|pair| {
        let worst = pair.collisions.first().map(Collision::rank);
        (worst.is_none(), worst, std::cmp::Reverse((pair.collisions.len(), pair.shared_files.len())))
    });
    Ok(Overlap { pairs, unread: unread.into_iter().collect() })
}

/// What one revision has done since a merge base. All its pairs with that base share it.
struct Branch<'a> {
    name: &'a str,
    tip: &'a Version<'a>,
    /// The files that it changes, as the base has them.
    before: &'a Overlay,
    diff: Diff<'a>,
    files: ChangedFiles,
}

struct MergeBase<'a> {
    commit: String,
    version: &'a Version<'a>,
    hubs: Vec<Hub<'a>>,
    /// That of the disk.
    index: &'a Snapshot,
}

impl MergeBase<'_> {
    /// Adds the changed files that it could not read to `unread`.
    fn compare(&self, branches: [&Branch; 2], unread: &mut BTreeSet<String>) -> Result<Pair, ExpertError> {
        let names = branches.map(|branch| branch.name.to_owned());
        let tips = branches.map(|branch| branch.tip);
        let diffs = branches.map(|branch| &branch.diff);
        let mut merged = [None, None];
        for (side, other) in [(0, 1), (1, 0)] {
            if uses::may_cut_a_way(diffs[side]) && !diffs[other].symbols.is_empty() {
                merged[side] = Some(tips[side].with_files_of(tips[other], branches[other].before, self.index)?);
            }
        }
        let merged = merged.each_ref().map(|index| index.as_ref().map(Snapshot::graph));
        let collisions = collisions::between(&names, diffs, merged, &self.hubs);

        let changed = branches.map(|branch| &branch.files);
        let all_unread = tips.into_iter().chain([self.version]).flat_map(|version| &version.unread);
        unread.extend(all_unread.filter(|path| changed.iter().any(|files| files.has(path))).cloned());
        let mut shared_files = files::changed_in_two_ways(changed, tips);
        for collision in collisions.iter().filter(|it| matches!(it.cause, Cause::SameDefinition { .. })) {
            shared_files.remove(&collision.definition.path);
        }
        Ok(Pair {
            revisions: names,
            base: self.commit.clone(),
            changed_files: changed.map(ChangedFiles::len),
            collisions,
            shared_files: shared_files.into_iter().collect(),
        })
    }
}
