//! Reads a repository through the `git` program, in such a way that the repository's own config runs nothing.

use std::ops::RangeInclusive;
use std::path::Path;

use imara_diff::{Algorithm, Diff, InternedInput};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::Instant;

use crate::ExpertError;
use crate::program::{MAX_REPLY_BYTES, Running, last_words};
use crate::secrets::Secrets;

/// Before this, git takes no config from the environment, which is how a repository's filters are kept from running.
const LEAST_VERSION: (u32, u32) = (2, 31);
/// Each switches off a way in which config makes a command that only reads run a program, fetch, or print otherwise.
const OVERRIDES: [&str; 21] = [
    "blame.showRoot=true",
    "color.diff=never",
    "color.grep=never",
    "color.ui=never",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.algorithm=myers",
    "diff.relative=false",
    "diff.renames=true",
    "grep.column=false",
    "grep.fullName=false",
    "grep.lineNumber=false",
    "grep.patternType=basic",
    "i18n.logOutputEncoding=UTF-8",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.mailmap=true",
    "log.showRoot=true",
    "log.showSignature=false",
    "protocol.allow=never",
    "submodule.recurse=false",
];
const NEAR_REVISIONS: usize = 3;
/// No message or name can hold a NUL.
const FORMAT: &str = "--format=%x00%H%x00%aN%x00%as%x00%s%x00%b%x00";

/// A folder in a git repository.
pub(crate) struct Checkout<'r> {
    root: &'r Path,
    /// When to stop a command and use what it has printed.
    give_up: Instant,
    /// The folder's path from the repository's top, with a final `/`.
    pub(crate) prefix: String,
    pub(crate) is_shallow: bool,
}

#[derive(Clone)]
pub(super) struct Commit {
    pub(super) hash: String,
    pub(super) author: String,
    pub(super) date: String,
    pub(super) subject: String,
    pub(super) body: String,
    /// Only where `--name-only` was given.
    pub(super) files: Vec<String>,
}

pub(crate) struct Printed {
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_whole: bool,
}

impl Printed {
    /// For output that is of no use in part.
    pub(crate) fn whole(self) -> Result<Vec<u8>, ExpertError> {
        let cut =
            || ExpertError::new("git", "git was too slow, or printed over 16 MB. Raise `deadline_ms` in the config.");
        self.is_whole.then_some(self.bytes).ok_or_else(cut)
    }
}

impl<'r> Checkout<'r> {
    /// None if the folder is in no repository.
    pub(crate) async fn open(root: &'r Path, give_up: Instant) -> Result<Option<Checkout<'r>>, ExpertError> {
        let checkout = Checkout { root, give_up, prefix: String::new(), is_shallow: false };
        let place = checkout.line(&["rev-parse", "--is-shallow-repository", "--show-prefix"]);
        let (version, place) = tokio::join!(checkout.line(&["version"]), place);
        check_version(&version?)?;
        match place {
            Ok(said) => {
                let (shallow, prefix) = said.split_once('\n').unwrap_or((&said, ""));
                Ok(Some(Checkout { prefix: prefix.to_owned(), is_shallow: shallow == "true", ..checkout }))
            }
            Err(error) if error.to_string().contains("not a git repository") => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A repository inside this one, under the same deadline.
    pub(crate) async fn open_inner<'i>(&self, root: &'i Path) -> Result<Option<Checkout<'i>>, ExpertError> {
        Checkout::open(root, self.give_up).await
    }

    pub(crate) fn root(&self) -> &Path {
        self.root
    }

    pub(crate) async fn run(&self, arguments: &[impl AsRef<str>]) -> Result<Printed, ExpertError> {
        self.run_with(arguments, b"", &[]).await
    }

    /// With this on its input, and these keys of its config made empty.
    pub(crate) async fn run_with(
        &self,
        arguments: &[impl AsRef<str>],
        input: &[u8],
        blanked: &[String],
    ) -> Result<Printed, ExpertError> {
        let mut command = tokio::process::Command::new("git");
        command.arg("-C").arg(self.root).arg("--no-pager").args(OVERRIDES.iter().flat_map(|setting| ["-c", setting]));
        command.args(arguments.iter().map(AsRef::as_ref));
        command.envs([
            ("LC_ALL", "C"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_FLUSH", "1"),
        ]);
        // Unlike `-c`, this takes a key with any characters in it.
        let inherited: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for (key, at) in blanked.iter().zip(inherited..) {
            command.env(format!("GIT_CONFIG_KEY_{at}"), key).env(format!("GIT_CONFIG_VALUE_{at}"), "");
            command.env("GIT_CONFIG_COUNT", (at + 1).to_string());
        }
        // In a git hook, these would point at another repository.
        for name in &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(name);
        }
        let mut running = Running::start(command).map_err(|error| {
            ExpertError::new(
                "spawn",
                format!("git cannot be run: {error}. Install it, or set the slot to null in the config."),
            )
        })?;
        let stdout = running.0.stdout().take();
        let stderr = running.0.stderr().take();
        let mut bytes = Vec::new();
        let read = async {
            let mut stdout = stdout.ok_or(())?.take(MAX_REPLY_BYTES as u64);
            while stdout.read_buf(&mut bytes).await.map_err(drop)? > 0 {}
            if stdout.limit() == 0 { Err(()) } else { Ok(()) }
        };
        let stdin = running.0.stdin().take();
        // A command that ends early says why on its own.
        let write = async { stdin.ok_or(())?.write_all(input).await.or(Ok(())) };
        let no_secrets = Secrets::default();
        let complaint = async { Ok(last_words(stderr, &no_secrets).await) };
        let exit = async { running.0.inner_mut().wait().await.map_err(drop) };
        match tokio::time::timeout_at(self.give_up, async { tokio::try_join!(write, read, complaint, exit) }).await {
            Ok(Ok(((), (), complaint, status))) if !status.success() => {
                Err(ExpertError::new("git", format!("git failed ({status}){complaint}")))
            }
            ended => Ok(Printed { bytes, is_whole: matches!(ended, Ok(Ok(_))) }),
        }
    }

    /// For a command that prints little, and is of no use in part.
    pub(crate) async fn line(&self, arguments: &[&str]) -> Result<String, ExpertError> {
        Ok(String::from_utf8_lossy(&self.run(arguments).await?.whole()?).trim_end().to_owned())
    }

    /// The hash of the commit that a name means.
    pub(crate) async fn commit_named(&self, name: &str) -> Result<Option<String>, ExpertError> {
        // This succeeds whether or not there is such a commit, so a failure is never taken for "none".
        let asked = format!("{}^{{commit}}\n", name.replace('\n', " "));
        let said = self.run_with(&["cat-file", "--batch-check"], asked.as_bytes(), &[]).await?.whole()?;
        let said = String::from_utf8_lossy(&said);
        Ok(match said.split_whitespace().collect::<Vec<_>>()[..] {
            [hash, "commit", size] if size.parse::<u64>().is_ok() => Some(hash.to_owned()),
            _ => None,
        })
    }

    /// The refusal of a name that means no commit, with the names that are most like it.
    pub(crate) async fn unknown_revision(&self, name: &str) -> ExpertError {
        let arguments = ["for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags"];
        let listed = self.line(&arguments).await.unwrap_or_default();
        let mut known: Vec<(f64, &str)> = listed.lines().map(|it| (strsim::jaro_winkler(name, it), it)).collect();
        known.sort_by(|a, b| b.0.total_cmp(&a.0));
        let near: Vec<&str> = known.iter().take(NEAR_REVISIONS).map(|(_, name)| *name).collect();
        let mut message = format!("git knows no commit, branch or tag named {name}.");
        if !near.is_empty() {
            message += &format!(" The nearest: {}.", near.join(", "));
        }
        ExpertError::new(ExpertError::BAD_QUESTION, message + " `git branch --all` lists the branches.")
    }

    /// The commits, and whether they are all that git had.
    pub(super) async fn log(&self, arguments: &[String]) -> Result<(Vec<Commit>, bool), ExpertError> {
        let fixed = ["log", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes", FORMAT];
        let all: Vec<&str> = fixed.into_iter().chain(arguments.iter().map(String::as_str)).collect();
        let printed = self.run(&all).await?;
        let text = String::from_utf8_lossy(&printed.bytes);
        let fields: Vec<&str> = text.split('\0').skip(1).collect();
        let commit = |[hash, author, date, subject, body, files]: &[&str; 6]| Commit {
            hash: (*hash).to_owned(),
            author: (*author).to_owned(),
            date: (*date).to_owned(),
            subject: (*subject).to_owned(),
            body: (*body).to_owned(),
            files: files.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect(),
        };
        let commits: Vec<Commit> = fields.as_chunks().0.iter().map(commit).collect();
        let is_whole = printed.is_whole;
        // With no commit by the deadline, nothing is known.
        if commits.is_empty() {
            printed.whole()?;
        }
        Ok((commits, is_whole))
    }

    /// Where lines of a file on disk are in the last commit. None if they are all new.
    pub(super) async fn committed_lines(&self, path: &str, lines: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        let committed = self.run(&["cat-file", "blob", &format!("HEAD:./{path}")]).await.ok()?.bytes;
        let on_disk = quorum_index::read_inside(self.root, path)?;
        let [before, after] = [&committed, &on_disk].map(|bytes| quorum_index::decode(bytes).replace("\r\n", "\n"));
        let input = InternedInput::new(&*before, &*after);
        let diff = Diff::compute(Algorithm::Histogram, &input);
        let kept_before = (0..input.before.len() as u32).filter(|&line| !diff.is_removed(line));
        let kept_after = (0..input.after.len() as u32).filter(|&line| !diff.is_added(line));
        let kept: Vec<u32> = kept_before
            .zip(kept_after)
            .filter(|(_, now)| lines.contains(&(now + 1)))
            .map(|(then, _)| then + 1)
            .collect();
        Some(*kept.first()?..=*kept.last()?)
    }

    /// The commit of each line, as of the last commit: blaming the file on disk would run its filters.
    pub(super) async fn blame(
        &self,
        path: &str,
        lines: Option<&RangeInclusive<u32>>,
    ) -> Result<Vec<(String, String)>, ExpertError> {
        let range = lines.map_or_else(|| "-L1,".to_owned(), |lines| format!("-L{},{}", lines.start(), lines.end()));
        let arguments = [
            "blame",
            "--no-textconv",
            "--no-ignore-revs-file",
            "--line-porcelain",
            "-w",
            "-C",
            &range,
            "HEAD",
            "--",
            path,
        ];
        let text = self.line(&arguments).await?;
        let lines: Vec<&str> = text.lines().collect();
        let of_line =
            |pair: &[&str]| Some((pair[0].split(' ').next()?.to_owned(), pair[1].strip_prefix("author ")?.to_owned()));
        Ok(lines.windows(2).filter_map(of_line).collect())
    }
}

/// `said` is such as "git version 2.39.3 (Apple Git-146)".
fn check_version(said: &str) -> Result<(), ExpertError> {
    let mut numbers = said.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()).is_some_and(|version| version < LEAST_VERSION) {
        let (major, minor) = LEAST_VERSION;
        return Err(ExpertError::new("git", format!("{said} is too old. Install git {major}.{minor} or later.")));
    }
    Ok(())
}
