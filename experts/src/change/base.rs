//! What the changed files held at the commit that they are compared with.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use quorum_graph::{Graph, Language};
use quorum_index::Overlay;
use tokio::time::Instant;

use crate::findings::Caution;
use crate::history::Checkout;
use crate::{ExpertError, Request};

/// What a question about "my branch" is compared with, and what stands in where there is no remote.
const DEFAULT_BRANCHES: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
const MAX_SOURCE_BYTES: u64 = 8 << 20;
/// A larger file that is no source is data, and is only named.
const MAX_OTHER_BYTES: u64 = 512 << 10;
/// Half of what one command may print.
const BATCH_BYTES: u64 = 8 << 20;
const SUBMODULE_MODE: &str = "160000";

#[derive(Default)]
pub(crate) struct Base {
    /// What to call it.
    pub(crate) name: String,
    pub(crate) files: Overlay,
    /// The changed files that were not read.
    pub(crate) unread: Vec<String>,
    /// Source that git tracks although it is ignored, as it is now. The index lacks it.
    pub(crate) ignored: Overlay,
    pub(crate) cautions: Vec<Caution>,
}

/// A file that git takes to have changed, going by its size and its times.
struct Suspect {
    path: String,
    old_blob: String,
}

/// One repository, with what keeps its own filters from running.
struct Tree<'a> {
    checkout: &'a Checkout<'a>,
    filters: Vec<String>,
}

impl Base {
    /// One repository of a group that can't be compared costs only its own changes.
    pub(crate) async fn read(request: &Request) -> Result<Base, ExpertError> {
        let mut base = Base::default();
        let roots = request.context.repository.roots();
        let give_up = Instant::now() + Duration::from_millis(request.deadline_ms);
        let mut failures = Vec::new();
        for (root, prefix) in &roots {
            let added = async {
                let Some(checkout) = Checkout::open(root, give_up).await? else {
                    return Err(bad(format!(
                        "{} is not in a git repository, so it has no changes to compare. Name a symbol instead.",
                        root.display()
                    )));
                };
                let (name, commit) = commit(&checkout, request.sub_query.revision.as_deref()).await?;
                base.name = name;
                base.add(&checkout, commit.as_deref(), prefix).await
            };
            if let Err(error) = added.await {
                failures.push((prefix, error));
            }
        }
        if failures.len() == roots.len()
            && let Some((_, error)) = failures.pop()
        {
            return Err(error);
        }
        for (prefix, error) in failures {
            base.cautions.push(Caution::LeftOut { folder: prefix.clone(), cause: error.to_string() });
        }
        Ok(base)
    }

    /// The most of a file that is read.
    pub(crate) fn most_bytes(path: &str) -> u64 {
        if is_source(path) { MAX_SOURCE_BYTES } else { MAX_OTHER_BYTES }
    }

    /// A file that is there and is not indexed would seem to have been deleted.
    pub(crate) fn set_aside_unindexed(&mut self, now: &Graph, root: &Path) {
        let is_unindexed = |path: &str| now.file_at(path).is_none() && root.join(path).is_file();
        let unindexed = self.files.extract_if(.., |path, old| old.is_some() && is_unindexed(path));
        self.unread.extend(unindexed.map(|(path, _)| path));
    }

    /// With no commit, every file is new.
    pub(crate) async fn add(
        &mut self,
        checkout: &Checkout<'_>,
        commit: Option<&str>,
        prefix: &str,
    ) -> Result<(), ExpertError> {
        let keys = checkout.line(&["config", "--name-only", "--list"]).await?;
        let filters = keys.lines().filter(|key| key.starts_with("filter.")).map(str::to_owned).collect();
        let tree = Tree { checkout, filters };
        let (untracked, tracked, ignored) = tokio::try_join!(
            tree.rows(&["ls-files", "-z", "--others", "--exclude-standard"]),
            tree.rows(&["ls-files", "-z", "-t", "--stage"]),
            tree.rows(&["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]),
        )?;
        let tracked: Vec<(&str, &str)> = tracked.iter().filter_map(|row| row.split_once('\t')).collect();
        self.files.extend(untracked.iter().map(|path| (format!("{prefix}{path}"), None)));
        for path in ignored.iter().filter(|path| is_source(path) && !quorum_graph::is_auxiliary(path)) {
            if let Some(bytes) = quorum_index::read_inside(checkout.root(), path) {
                self.ignored.insert(format!("{prefix}{path}"), Some(bytes));
            }
        }
        match commit {
            Some(commit) => {
                // A sparse checkout lacks these on purpose.
                let is_left_out = |(about, _): &&(&str, &str)| about.starts_with('S');
                let absent = tracked.iter().filter(is_left_out).map(|(_, path)| *path).collect();
                self.add_changed(&tree, commit, &absent, prefix).await?;
            }
            None => self.files.extend(tracked.iter().map(|(_, path)| (format!("{prefix}{path}"), None))),
        }
        for (_, path) in tracked.iter().filter(|(about, _)| about.split(' ').nth(1) == Some(SUBMODULE_MODE)) {
            let folder = format!("{prefix}{path}/");
            if let Err(error) = self.add_submodule(checkout, commit, path, &folder).await {
                self.cautions.push(Caution::LeftOut { folder, cause: error.to_string() });
            }
        }
        Ok(())
    }

    async fn add_submodule(
        &mut self,
        outer: &Checkout<'_>,
        commit: Option<&str>,
        path: &str,
        prefix: &str,
    ) -> Result<(), ExpertError> {
        let root = outer.root().join(path);
        if !root.join(".git").exists() || dunce::canonicalize(&root).ok().as_ref() != Some(&root) {
            return Ok(());
        }
        let Some(inner) = outer.open_inner(&root).await? else { return Ok(()) };
        let entry = match commit {
            Some(commit) => outer.line(&["--literal-pathspecs", "ls-tree", commit, "--", path]).await?,
            None => String::new(),
        };
        let pinned = entry.strip_prefix(SUBMODULE_MODE).and_then(|rest| rest.split_whitespace().nth(1));
        Box::pin(self.add(&inner, pinned, prefix)).await
    }

    async fn add_changed(
        &mut self,
        tree: &Tree<'_>,
        commit: &str,
        absent: &BTreeSet<&str>,
        prefix: &str,
    ) -> Result<(), ExpertError> {
        let options = ["--raw", "-z", "--no-abbrev", "--relative", "--no-renames", "--ignore-submodules=all"];
        let rows = tree.rows(&[&["diff-index"], &options[..], &[commit, "--"]].concat()).await?;
        let mut suspects = Vec::new();
        for [about, path] in rows.as_chunks().0 {
            let fields: Vec<&str> = about.trim_start_matches(':').split(' ').collect();
            match fields[..] {
                _ if absent.contains(path.as_str()) && !tree.checkout.root().join(path).exists() => {}
                [.., "A"] => _ = self.files.insert(format!("{prefix}{path}"), None),
                [mode, _, old_blob, ..] if mode.starts_with("100") && !path.contains('\n') => {
                    suspects.push(Suspect { path: path.clone(), old_blob: old_blob.to_owned() });
                }
                _ => {}
            }
        }
        // The commit has these, so none is new, even if git doesn't track it now.
        for suspect in &suspects {
            self.files.remove(&format!("{prefix}{}", suspect.path));
        }
        let suspects = tree.without_merely_touched(suspects).await?;

        let mut batch: Vec<&Suspect> = Vec::new();
        let mut batch_bytes = 0;
        for (suspect, size) in suspects.iter().zip(tree.old_sizes(&suspects).await?) {
            let Some(size) = size.filter(|&size| size <= Base::most_bytes(&suspect.path)) else {
                if size.is_none() && is_source(&suspect.path) {
                    return Err(ExpertError::new(
                        "git",
                        format!(
                            "git has not fetched the old version of {}. In a partial clone, run git diff {commit} once.",
                            suspect.path
                        ),
                    ));
                }
                self.unread.push(format!("{prefix}{}", suspect.path));
                continue;
            };
            if batch_bytes + size > BATCH_BYTES {
                self.files.extend(tree.old_contents(&std::mem::take(&mut batch), prefix).await?);
                batch_bytes = 0;
            }
            batch.push(suspect);
            batch_bytes += size + 100;
        }
        self.files.extend(tree.old_contents(&batch, prefix).await?);
        Ok(())
    }
}

impl Tree<'_> {
    async fn rows(&self, arguments: &[&str]) -> Result<Vec<String>, ExpertError> {
        let printed = self.checkout.run_with(arguments, b"", &self.filters).await?.whole()?;
        Ok(String::from_utf8_lossy(&printed).split_terminator('\0').map(str::to_owned).collect())
    }

    /// Gives a command a line for each item, and returns all that it prints.
    async fn ask(&self, arguments: &[&str], lines: impl Iterator<Item = String>) -> Result<Vec<u8>, ExpertError> {
        let input: String = lines.map(|line| line + "\n").collect();
        if input.is_empty() {
            return Ok(Vec::new());
        }
        self.checkout.run_with(arguments, input.as_bytes(), &self.filters).await?.whole()
    }

    async fn without_merely_touched(&self, suspects: Vec<Suspect>) -> Result<Vec<Suspect>, ExpertError> {
        let file = |suspect: &Suspect| self.checkout.root().join(&suspect.path);
        let is_there = |suspect: &Suspect| file(suspect).symlink_metadata().is_ok_and(|it| it.is_file());
        let (there, mut changed): (Vec<Suspect>, Vec<Suspect>) = suspects.into_iter().partition(is_there);
        let paths: Vec<String> = there.iter().map(|suspect| file(suspect).display().to_string()).collect();
        let hashes = self.ask(&["hash-object", "--no-filters", "--stdin-paths"], paths.into_iter()).await?;
        let hashes = String::from_utf8_lossy(&hashes);
        changed.extend(there.into_iter().zip(hashes.lines()).filter(|(it, hash)| it.old_blob != *hash).map(|it| it.0));
        Ok(changed)
    }

    /// None for one that a partial clone lacks.
    async fn old_sizes(&self, suspects: &[Suspect]) -> Result<Vec<Option<u64>>, ExpertError> {
        let blobs: Vec<String> = suspects.iter().map(|it| it.old_blob.clone()).collect();
        let said = self.ask(&["cat-file", "--batch-check"], blobs.into_iter()).await?;
        Ok(String::from_utf8_lossy(&said).lines().map(|line| line.rsplit(' ').next()?.parse().ok()).collect())
    }

    async fn old_contents(&self, suspects: &[&Suspect], prefix: &str) -> Result<Overlay, ExpertError> {
        let blobs: Vec<String> = suspects.iter().map(|it| it.old_blob.clone()).collect();
        let printed = self.ask(&["cat-file", "--batch"], blobs.into_iter()).await?;
        let mut rest = &printed[..];
        Ok(suspects.iter().map(|suspect| (format!("{prefix}{}", suspect.path), next_blob(&mut rest))).collect())
    }
}

fn is_source(path: &str) -> bool {
    Language::of_path(path).and_then(Language::family).is_some()
}

fn bad(message: String) -> ExpertError {
    ExpertError::new(ExpertError::BAD_QUESTION, message)
}

/// With what to call it. There is none before the first commit.
async fn commit(checkout: &Checkout<'_>, revision: Option<&str>) -> Result<(String, Option<String>), ExpertError> {
    let Some(revision) = revision else { return Ok(("HEAD".to_owned(), checkout.commit_named("HEAD").await?)) };
    let names = if revision == DEFAULT_BRANCHES[0] { &DEFAULT_BRANCHES[..] } else { &[revision] };
    for name in names {
        if let Some(hash) = checkout.commit_named(name).await? {
            let apart = |_| {
                bad(format!("HEAD and {name} share no commit here. In a shallow clone, run git fetch --unshallow."))
            };
            let shared = checkout.run(&["merge-base", "HEAD", &hash]).await.map_err(apart)?.whole()?;
            let shared = String::from_utf8_lossy(&shared).trim_end().to_owned();
            return Ok((
                if shared == hash { (*name).to_owned() } else { format!("the merge base with {name}") },
                Some(shared),
            ));
        }
    }
    Err(checkout.unknown_revision(revision).await)
}

/// Takes one answer of `cat-file --batch` from its output. None if there was no such file.
fn next_blob(rest: &mut &[u8]) -> Option<Vec<u8>> {
    let end = memchr::memchr(b'\n', rest)?;
    let header = String::from_utf8_lossy(&rest[..end]).into_owned();
    *rest = &rest[end + 1..];
    let (content, after) = rest.split_at_checked(header.rsplit(' ').next()?.parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(content.to_vec())
}
