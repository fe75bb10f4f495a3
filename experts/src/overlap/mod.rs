//! Which branches or worktrees collide. Each is compared with its merge base, as an overlay on the index, so nothing is
//! checked out.

mod collisions;
mod revisions;
mod version;

use std::collections::BTreeSet;
use std::time::Duration;

use quorum_index::{Repository, Snapshot};
use tokio::time::Instant;

use crate::ExpertError;
use crate::findings::{Collision, Overlap, Pair};
use crate::history::Checkout;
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
        tips.push(Version::of(repository, index, revision.files(&checkout).await?)?);
    }

    let mut unread: BTreeSet<String> = tips.iter().flat_map(|tip| tip.unread.iter().cloned()).collect();
    let mut pairs = Vec::new();
    for (commit, of_base) in revisions::pairs_by_base(&checkout, &revisions).await? {
        let base = Version::of(repository, index, revisions::files_at(&checkout, &commit).await?)?;
        unread.extend(base.unread.iter().cloned());
        let hubs = collisions::hubs(base.graph());
        for places in of_base {
            let names = places.map(|at| revisions[at].name.clone());
            let befores = places.map(|at| base.files_changed_in(&tips[at]));
            let diffs = [0, 1].map(|side| base.diff(&tips[places[side]], &befores[side]));
            let collisions = collisions::between(&names, &diffs, &hubs);
            let shared_files = collisions::shared_files(&diffs, &collisions);
            let changed_files = diffs.each_ref().map(|diff| diff.files.len());
            pairs.push(Pair { revisions: names, base: commit.clone(), changed_files, collisions, shared_files });
        }
    }
    pairs.sort_by_key(|pair| {
        let worst = pair.collisions.first().map(Collision::rank);
        (worst.is_none(), worst, std::cmp::Reverse((pair.collisions.len(), pair.shared_files.len())))
    });
    Ok(Overlap { pairs, unread: unread.into_iter().collect() })
}
