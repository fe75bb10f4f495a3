//! The vendor `git`: `git log -L` for a definition, `--follow` for a file, `-S` for other text, and blame for authors.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use quorum_classifier::{Aspect, Past, Point};
use quorum_graph::query::{Match, look_up};
use quorum_graph::{Kind, Node};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::log::{Checkout, Commit};
use super::order::{self, Found};
use crate::expert::off_thread_async;
use crate::findings::{Caution, Doubt, Finding, History, HistorySubject, Named, Site};
use crate::{Expert, ExpertError, Reply, Request};

/// More commits than this are not read.
const MAX_COMMITS: usize = 50_000;
/// How many times a definition is followed into the file that it was moved from.
const MAX_MOVES: usize = 4;
const MAX_PATHS: usize = 500;
/// The rest of the deadline is for saying what was found by then.
const SHARE_OF_DEADLINE: f32 = 0.85;

pub(crate) struct Git;

/// What the commits are about.
enum Subject {
    Everything,
    Lines {
        path: String,
        name: Option<String>,
        lines: RangeInclusive<u32>,
    },
    File(String),
    /// By git's pathspecs.
    Paths(Vec<String>),
    Text(String),
    /// A POSIX regex.
    Pattern(String),
    Topic(Vec<String>),
}

impl Subject {
    fn path_mut(&mut self) -> Option<&mut String> {
        match self {
            Subject::Lines { path, .. } | Subject::File(path) => Some(path),
            _ => None,
        }
    }
}

/// Takes the innermost repository inside the root off the start of a path, with its final `/`.
fn take_submodule(root: &Path, path: &mut String) -> Option<String> {
    let (end, _) = path.rmatch_indices('/').find(|(at, _)| root.join(&path[..*at]).join(".git").exists())?;
    Some(path.drain(..=end).collect())
}

#[async_trait]
impl Expert for Git {
    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        off_thread_async(history(request)).await
    }
}

async fn history(request: Request) -> Result<Reply, ExpertError> {
    let give_up = Instant::now() + Duration::from_millis(request.deadline_ms).mul_f32(SHARE_OF_DEADLINE);
    let no_history =
        |history| Ok(Reply { cautions: vec![Caution::NoHistory], ..Reply::of(Finding::History(history), Vec::new()) });
    let folder = request.repo.display().to_string();
    let Some(checkout) = Checkout::open(&request.repo, give_up).await? else {
        return no_history(History::NoRepository(folder));
    };
    if checkout.commit_named("HEAD").await?.is_none() {
        return no_history(History::NoCommits(folder));
    }
    let topic = || Past { topic: request.sub_query.words.clone(), ..Past::default() };
    let past = request.sub_query.past.clone().unwrap_or_else(topic);
    let mut reply = Search { checkout: &checkout, request: &request, past: &past }.answer().await?;
    if checkout.is_shallow {
        reply.cautions.push(Caution::ShallowClone);
        if reply.statement.is_negative() {
            reply.statement.doubts.push(Doubt::PartialHistory);
        }
    }
    Ok(reply)
}

#[derive(Clone, Copy)]
struct Search<'a> {
    checkout: &'a Checkout<'a>,
    request: &'a Request,
    past: &'a Past,
}

impl Search<'_> {
    async fn answer(&self) -> Result<Reply, ExpertError> {
        let unknown =
            |name: &str| Ok(Reply::of(Finding::History(History::UnknownRevision(name.to_owned())), Vec::new()));
        if let Some(name) = &self.past.commit {
            let Some(hash) = self.checkout.commit_named(name).await? else { return unknown(name) };
            let options = ["-1", "--name-only", "--relative", "-m", "--first-parent", &hash, "--"];
            let (commits, _) = self.checkout.log(&options.map(str::to_owned)).await?;
            return commits.first().map_or_else(|| unknown(name), |commit| Ok(order::one_commit(commit)));
        }
        let (mut subject, mut named) = self.subject();
        // A submodule's files have their history in it.
        let submodule = subject.path_mut().and_then(|path| take_submodule(&self.request.repo, path));
        let root = self.request.repo.join(submodule.as_deref().unwrap_or_default());
        let inner = match submodule {
            Some(_) => self.checkout.open_inner(&root).await?,
            None => None,
        };
        let search = Search { checkout: inner.as_ref().unwrap_or(self.checkout), ..*self };
        let filters = match search.filters().await? {
            Ok(filters) => filters,
            Err(name) => return unknown(name),
        };
        let mut found = Found::default();
        // A changelog goes on naming what was removed, so a definition counts before a mention does.
        if let (Subject::Text(name), Aspect::Removal) = (&subject, self.past.aspect) {
            found = search.commits(&Subject::Pattern(declaration(name)), &filters).await?;
            if !found.commits.is_empty() {
                named = HistorySubject::DefinitionOf(name.clone());
            }
        }
        if found.commits.is_empty() {
            found = search.commits(&subject, &filters).await?;
        }
        if let (true, Subject::Text(word)) = (found.commits.is_empty(), &subject) {
            found = search.commits(&Subject::Topic(vec![word.clone()]), &filters).await?;
            named = HistorySubject::Topic(word.clone());
        }
        if let (Some((path, _)), Some(folder)) = (&mut found.place, &submodule) {
            path.insert_str(0, folder);
        }
        let mut reply = order::reply(found, named, self.past, self.request);
        reply.cautions.extend(self.past.period.unread.clone().map(Caution::UnreadPeriod));
        Ok(reply)
    }

    /// The options that keep commits to a period and an author, or else a name that git doesn't know.
    async fn filters(&self) -> Result<Result<Vec<String>, &str>, ExpertError> {
        let mut filters = vec![format!("--max-count={MAX_COMMITS}")];
        let mut ends = [None, Some("HEAD".to_owned())];
        for ((point, option), end) in
            [(&self.past.period.since, "since"), (&self.past.period.until, "until")].into_iter().zip(&mut ends)
        {
            match point {
                Some(Point::Time(time)) => filters.push(format!("--{option}={time}")),
                Some(Point::Name(name)) => match self.version(name).await? {
                    Some(hash) => *end = Some(hash),
                    None => return Ok(Err(name)),
                },
                Some(Point::ReleaseBefore(name)) => {
                    let Some(hash) = self.version(name).await? else { return Ok(Err(name)) };
                    let parent = format!("{hash}^");
                    let earlier = ["describe", "--tags", "--abbrev=0", "--exclude=*rc*", &parent];
                    *end = self.checkout.line(&earlier).await.ok().map(|tag| format!("refs/tags/{tag}"));
                }
                None => {}
            }
        }
        filters.extend(self.past.days.map(|days| format!("--since={days} days ago")));
        filters.extend(
            ["--regexp-ignore-case", "--fixed-strings"]
                .map(str::to_owned)
                .into_iter()
                .filter(|_| self.past.author.is_some()),
        );
        filters.extend(self.past.author.iter().map(|author| format!("--author={author}")));
        let [since, until] = ends;
        filters.extend(since.map(|hash| format!("^{hash}")).into_iter().chain(until));
        Ok(Ok(filters))
    }

    async fn version(&self, name: &str) -> Result<Option<String>, ExpertError> {
        let other = name.strip_prefix('v').map_or_else(|| format!("v{name}"), str::to_owned);
        Ok(self.checkout.commit_named(name).await?.or(self.checkout.commit_named(&other).await?))
    }

    /// As git is asked about it, and as the answer names it.
    fn subject(&self) -> (Subject, HistorySubject) {
        let plain = |subject, what: String| (subject, HistorySubject::Place(what));
        let Some(asked) = self.request.sub_query.names.first().filter(|_| self.past.aspect != Aspect::Churn) else {
            return (Subject::Everything, HistorySubject::Everything);
        };
        let is_words = asked.contains(' ');
        let meant = self.meant_by(asked);
        let is_path = asked.contains('/') || quorum_graph::Language::of_path(asked).is_some();
        let line: Option<u32> = asked.rsplit_once(':').and_then(|(_, line)| line.parse().ok());
        match meant[..] {
            [node, ..] if let Some(line) = line.filter(|&line| node.is_file() || line != node.line()) => {
                let path = self.path_of(node);
                let what = format!("{}:{line}", self.path_of(node));
                plain(Subject::Lines { path, name: None, lines: line..=line }, what)
            }
            [file] if file.is_file() => plain(Subject::File(self.path_of(file)), self.path_of(file)),
            [first, ..] if first.is_file() && asked.contains('/') => {
                plain(Subject::Paths(anywhere(asked)), asked.clone())
            }
            [first, ..] if first.is_file() => {
                let paths = meant.iter().take(MAX_PATHS).map(|file| format!(":(literal){}", self.path_of(*file)));
                (Subject::Paths(paths.collect()), HistorySubject::Files { asked: asked.clone(), count: meant.len() })
            }
            [node, ..] if self.past.aspect != Aspect::Removal => {
                let path = self.path_of(node);
                let name = Some(node.name().to_owned());
                let named = HistorySubject::Definition {
                    named: Named { site: Site::new(&path, node.line()), ..Named::of(node) },
                    asked: asked.clone(),
                    namesakes: meant.len() - 1,
                };
                (Subject::Lines { path, name, lines: node.start_line()..=node.end_line() }, named)
            }
            _ if is_path && !is_words => plain(Subject::Paths(anywhere(asked)), asked.clone()),
            _ if is_words && self.past.topic.len() > 1 => {
                (Subject::Topic(self.past.topic.clone()), HistorySubject::Topic(asked.clone()))
            }
            _ => {
                let text = if is_words { asked } else { asked.rsplit(['.', ':']).next().unwrap_or(asked) };
                (Subject::Text(text.to_owned()), HistorySubject::Text(text.to_owned()))
            }
        }
    }

    /// The definitions or files of this repository that a name means. The index may hold other repositories too.
    fn meant_by(&self, asked: &str) -> Vec<Node<'_>> {
        let Some(index) = &self.request.context.index else { return Vec::new() };
        let graph = index.graph();
        let prefix = &self.request.index_prefix;
        let path = asked.split(':').next().unwrap_or(asked);
        let is_whole_path = graph.file_at(&format!("{prefix}{path}")).is_some();
        let name = if is_whole_path { format!("{prefix}{asked}") } else { asked.to_owned() };
        let mut readings = Vec::new();
        for mut reading in [look_up(graph, &name), look_up(graph, &format!("{name}/"))] {
            reading.candidates.retain(|node| node.path().starts_with(prefix));
            let is_sure = matches!(reading.matched, Match::Exact | Match::Several)
                || (reading.matched == Match::Corrected && asked.contains(' '));
            if is_sure && reading.candidates.first().is_some_and(|node| node.kind() != Kind::Section) {
                readings.push(reading.candidates);
            }
        }
        readings.into_iter().min_by_key(|found| found[0].kind() == Kind::Field).unwrap_or_default()
    }

    /// From this repository's root.
    fn path_of(&self, node: Node) -> String {
        node.path().strip_prefix(&self.request.index_prefix).unwrap_or(node.path()).to_owned()
    }

    async fn log(
        &self,
        filters: &[String],
        options: &[&str],
        paths: &[String],
    ) -> Result<(Vec<Commit>, bool), ExpertError> {
        let options = options.iter().map(|option| (*option).to_owned());
        let all: Vec<String> =
            options.chain(filters.iter().cloned()).chain(["--".to_owned()]).chain(paths.iter().cloned()).collect();
        let (commits, is_whole) = self.checkout.log(&all).await?;
        let is_whole = is_whole && commits.len() < MAX_COMMITS;
        Ok((commits, is_whole))
    }

    /// Lines drift back into the code that was there before, and stop where the code was moved. A name does neither.
    async fn first_with(&self, name: &str, path: &str, filters: &[String]) -> Result<Option<Commit>, ExpertError> {
        let declared = declaration(name);
        let pattern =
            if self.holding(&declared, "HEAD", &[path.to_owned()]).await.is_empty() { word(name) } else { declared };
        let pickaxe = format!("-S{pattern}");
        let mut path = path.to_owned();
        let mut filters = filters.to_vec();
        let mut first = None;
        for _ in 0..=MAX_MOVES {
            let (mut commits, is_whole) =
                self.log(&filters, &["--follow", "--pickaxe-regex", &pickaxe], &[format!(":(literal){path}")]).await?;
            let Some(oldest) = commits.pop().filter(|_| is_whole) else { break };
            let (hash, parent) = (oldest.hash.clone(), format!("{}^", oldest.hash));
            first = Some(oldest);
            let options =
                ["--no-walk", "--name-only", "--relative", "--no-renames", "--pickaxe-regex", &pickaxe, &hash];
            let touched: Vec<String> =
                self.log(&[], &options, &[]).await?.0.into_iter().flat_map(|it| it.files).collect();
            let (before, after) =
                tokio::join!(self.holding(&pattern, &parent, &touched), self.holding(&pattern, &hash, &touched));
            let Some(source) = before.into_iter().find(|file| !after.contains(file)) else { break };
            path = source;
            filters = vec![parent];
        }
        Ok(first)
    }

    /// Which of the files match a POSIX regex in a commit. With none given, any may.
    async fn holding(&self, pattern: &str, commit: &str, files: &[String]) -> Vec<String> {
        let options =
            ["grep", "--files-with-matches", "--no-textconv", "--extended-regexp", "-e", pattern, commit, "--"];
        let files: Vec<String> = files.iter().take(MAX_PATHS).map(|file| format!(":(literal){file}")).collect();
        let arguments: Vec<&str> = options.into_iter().chain(files.iter().map(String::as_str)).collect();
        let said = self.checkout.line(&arguments).await.unwrap_or_default();
        said.lines().filter_map(|line| Some(line.split_once(':')?.1.to_owned())).collect()
    }

    /// The pathspecs of all that is searched.
    fn within(&self) -> Vec<String> {
        // With none, or with only those that exclude, git searches from its own top, which may be above the root.
        let mut whole_root = if self.checkout.prefix.is_empty() { Vec::new() } else { vec![".".to_owned()] };
        match self.request.scope.as_deref().map(|glob| (glob.strip_prefix('!'), glob)) {
            Some((Some(left_out), _)) => {
                whole_root.extend(anywhere(left_out).iter().map(|spec| spec.replacen(":(", ":(exclude,", 1)));
                whole_root
            }
            Some((None, glob)) => anywhere(glob),
            None => whole_root,
        }
    }

    async fn commits(&self, subject: &Subject, filters: &[String]) -> Result<Found, ExpertError> {
        let aspect = self.past.aspect;
        let within = self.within();
        // Blame knows only how things stand now.
        let blames = aspect == Aspect::Authors && self.past.period.words.is_empty() && self.past.days.is_none();
        let mut found = Found { is_whole: true, ..Found::default() };
        let literal = |path: &str| [format!(":(literal){path}")];
        (found.commits, found.is_whole) = match subject {
            Subject::Everything if aspect == Aspect::Churn => {
                let folder = self.request.sub_query.names.iter().find(|name| name.contains('/'));
                self.log(
                    filters,
                    &["--name-only", "--relative", "--no-renames"],
                    &folder.map_or(within, |folder| anywhere(folder)),
                )
                .await?
            }
            Subject::Everything => self.log(filters, &[], &within).await?,
            Subject::Paths(paths) if aspect == Aspect::Removal => {
                self.log(filters, &["--diff-filter=D"], paths).await?
            }
            Subject::Paths(paths) => self.log(filters, &[], paths).await?,
            Subject::Text(text) => self.log(filters, &[&format!("-S{text}")], &within).await?,
            Subject::Pattern(pattern) => {
                self.log(filters, &["--pickaxe-regex", &format!("-S{pattern}")], &within).await?
            }
            Subject::Topic(words) => {
                let stems: Vec<String> = words.iter().map(|word| order::start_of(word)).collect();
                let patterns: Vec<String> = stems.iter().map(|stem| format!("--grep={stem}")).collect();
                let options =
                    ["--regexp-ignore-case", "--fixed-strings"].into_iter().chain(patterns.iter().map(String::as_str));
                found.topic = stems;
                self.log(filters, &options.collect::<Vec<_>>(), &within).await?
            }
            Subject::File(path) => {
                let log = self.log(filters, &["--follow"], &literal(path)).await?;
                if blames && !log.0.is_empty() {
                    found.blame = self.checkout.blame(path, None).await?;
                }
                found.place = Some((path.clone(), 1));
                log
            }
            Subject::Lines { path, name, lines } => {
                found.place = Some((path.clone(), *lines.start()));
                let Some(lines) = self.checkout.committed_lines(path, lines.clone()).await else {
                    found.is_uncommitted = true;
                    return Ok(found);
                };
                if blames {
                    found.blame = self.checkout.blame(path, Some(&lines)).await?;
                }
                let range = format!("-L{},{}:{path}", lines.start(), lines.end());
                let (mut commits, mut is_whole) = self.log(filters, &["--no-patch", &range], &[]).await?;
                if let Some(name) = name.as_ref()
                    && aspect == Aspect::Origin
                    && let Some(first) = self.first_with(name, path, filters).await?
                {
                    commits
                        .truncate(commits.iter().position(|commit| commit.hash == first.hash).unwrap_or(commits.len()));
                    commits.push(first);
                    is_whole = true;
                }
                (commits, is_whole)
            }
        };
        // Blame follows code from file to file, further than the log does.
        let mut blamed: Vec<&str> = found.blame.iter().map(|(hash, _)| hash.as_str()).collect();
        blamed.sort_unstable();
        blamed.dedup();
        if (1..=MAX_PATHS).contains(&blamed.len()) {
            (found.commits, found.is_whole) = self.log(&[], &[&["--no-walk"], &blamed[..]].concat(), &[]).await?;
        }
        found.is_gone = aspect == Aspect::Removal
            && match subject {
                Subject::Text(text) => {
                    let arguments = ["grep", "--quiet", "--no-textconv", "--fixed-strings", "-e", text, "HEAD", "--"];
                    self.checkout.run(&arguments).await.is_err()
                }
                Subject::Pattern(pattern) => self.holding(pattern, "HEAD", &[]).await.is_empty(),
                subject => matches!(subject, Subject::Paths(_)),
            };
        if let Some(first) = found.commits.last()
            && aspect == Aspect::Origin
            && found.is_whole
        {
            let tag = self.checkout.line(&["describe", "--contains", &first.hash]).await.ok();
            found.first_tag = tag.and_then(|tag| tag.split(['~', '^']).next().map(str::to_owned));
        }
        Ok(found)
    }
}

/// The pathspecs of a file, a folder or a glob, at any depth.
fn anywhere(path: &str) -> Vec<String> {
    // Git would follow `..` out of the root. Escaped, it matches nothing.
    let path = path.trim_start_matches("./").trim_matches('/').replace("..", "[.][.]");
    vec![format!(":(glob)**/{path}"), format!(":(glob)**/{path}/**")]
}

const WORD_END: &str = "([^A-Za-z0-9_]|$)";

fn escaped(name: &str) -> String {
    name.chars().flat_map(|c| r"\.[()*+?{|^$".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn word(name: &str) -> String {
    format!("(^|[^A-Za-z0-9_]){}{WORD_END}", escaped(name))
}

fn declaration(name: &str) -> String {
    format!(
        r"(def|class|function|fn|func|func \([^)]*\)|interface|struct|trait|enum|type|const) {}{WORD_END}",
        escaped(name)
    )
}
