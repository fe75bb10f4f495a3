//! What the changed files held at the commit that they are compared with.

use std::time::Duration;

use quorum_index::Overlay;
use tokio::time::Instant;

use crate::history::Checkout;
use crate::{ExpertError, Request};

/// What a question about "my branch" is compared with, and what stands in where there is no remote.
const DEFAULT_BRANCHES: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

#[derive(Default)]
pub(crate) struct Base {
    /// What to call it.
    pub(crate) name: String,
    pub(crate) files: Overlay,
    pub(crate) warnings: Vec<String>,
}

impl Base {
    /// One repository of a group that can't be compared costs only its own changes.
    pub(crate) async fn read(request: &Request) -> Result<Base, ExpertError> {
        let (mut base, roots) = (Base::default(), request.context.repository.roots());
        let give_up = Instant::now() + Duration::from_millis(request.deadline_ms);
        let mut failures = Vec::new();
        for (root, prefix) in &roots {
            let missing = || {
                bad(format!(
                    "{} is not in a git repository, so it has no changes to compare. Name a symbol instead.",
                    root.display()
                ))
            };
            let outcome = match Checkout::open(root, give_up).await {
                Ok(Some(checkout)) => base.add(&checkout, request.sub_query.revision.as_deref(), prefix).await,
                other => Err(other.err().unwrap_or_else(missing)),
            };
            failures.extend(outcome.err().map(|error| (prefix, error)));
        }
        if let Some((_, error)) = failures.first().filter(|_| failures.len() == roots.len()) {
            return Err(error.clone());
        }
        base.warnings.extend(failures.iter().map(|(prefix, error)| format!("{prefix} is left out: {error}")));
        Ok(base)
    }

    async fn add(&mut self, checkout: &Checkout<'_>, revision: Option<&str>, prefix: &str) -> Result<(), ExpertError> {
        let (name, commit) = commit(checkout, revision).await?;
        self.name = name;
        // Comparing a file would run the filters that the repository's own config names.
        let filters = checkout.line(&["config", "--name-only", "--get-regexp", r"^filter\."]).await.unwrap_or_default();
        let filters: Vec<String> = filters.lines().map(str::to_owned).collect();
        let paths = async |arguments: &[&str]| -> Result<Vec<String>, ExpertError> {
            let printed = checkout.run_with(arguments, b"", &filters).await?.whole()?;
            Ok(String::from_utf8_lossy(&printed).split_terminator('\0').map(str::to_owned).collect())
        };
        let untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
        let mut new = paths(&untracked).await?;
        let Some(commit) = commit else {
            new.extend(paths(&["ls-files", "-z"]).await?);
            self.files.extend(new.into_iter().map(|path| (format!("{prefix}{path}"), None)));
            return Ok(());
        };
        self.files.extend(new.into_iter().map(|path| (format!("{prefix}{path}"), None)));
        let options =
            ["--numstat", "-z", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];
        let counts = paths(&[&["diff-index"], &options[..], &[&commit, "--"]].concat()).await?;
        // A binary file has dashes for its counts, and is not worth reading.
        let (binary, text): (Vec<_>, Vec<_>) = counts.iter().partition(|row| row.starts_with('-'));
        let path = |row: &&String| row.splitn(3, '\t').nth(2).filter(|it| !it.contains('\n')).map(str::to_owned);
        self.files.extend(binary.iter().filter_map(path).map(|path| (format!("{prefix}{path}"), Some(vec![0]))));
        for batch in text.iter().filter_map(path).collect::<Vec<_>>().chunks(50) {
            let asked: String = batch.iter().map(|path| format!("{commit}:./{path}\n")).collect();
            let printed = checkout.run_with(&["cat-file", "--batch"], asked.as_bytes(), &[]).await?.whole()?;
            let mut rest = &printed[..];
            self.files.extend(batch.iter().map(|path| (format!("{prefix}{path}"), next_blob(&mut rest))));
        }
        Ok(())
    }
}

fn bad(message: String) -> ExpertError {
    ExpertError::new(ExpertError::BAD_QUESTION, message)
}

/// With what to call it. There is none before the first commit.
async fn commit(checkout: &Checkout<'_>, revision: Option<&str>) -> Result<(String, Option<String>), ExpertError> {
    let Some(revision) = revision else { return Ok(("HEAD".to_owned(), checkout.commit_named("HEAD").await)) };
    let names = if revision == DEFAULT_BRANCHES[0] { &DEFAULT_BRANCHES[..] } else { &[revision] };
    for name in names {
        if let Some(hash) = checkout.commit_named(name).await {
            let apart = |_| {
                bad(format!("HEAD and {name} share no commit here. In a shallow clone, run git fetch --unshallow."))
            };
            let shared = checkout.line(&["merge-base", "HEAD", &hash]).await.map_err(apart)?;
            return Ok((
                if shared == hash { (*name).to_owned() } else { format!("the merge base with {name}") },
                Some(shared),
            ));
        }
    }
    Err(bad(format!("git knows no commit, branch or tag named {revision}. `git branch --all` lists the branches.")))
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
