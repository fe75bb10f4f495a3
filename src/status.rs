//! What is indexed, and what was left out.

use std::collections::BTreeMap;

use crate::render::wording::{counted, listed};
use quorum_graph::Damage;
use quorum_index::Snapshot;
use schemars::JsonSchema;
use serde::Serialize;

use crate::render::Ink;
use crate::router::{Door, IndexState};
use crate::{Error, Router};

/// How many skipped or damaged files a short status names.
const LISTED_REMARKS: usize = 20;

/// The state of a repository's index.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Status {
    /// The root that is searched.
    repo: String,
    /// For a group, each repository with its count of files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    repos: Vec<Member>,
    /// Whether the index matches the disk. It is false while the index is being built.
    fresh: bool,
    /// While it is being built: how many files are done, and how many there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<[usize; 2]>,
    /// The files that grep searches.
    files: usize,
    /// How many of them were parsed, by language.
    languages: BTreeMap<&'static str, usize>,
    /// How many are source in a language that has no graph, by language. They are searched as text and by topic.
    without_graph: BTreeMap<&'static str, usize>,
    definitions: usize,
    edges: usize,
    /// What git would not ignore, and is still not indexed.
    skipped: Vec<Remark>,
    /// Files that parsed only in part. Their other definitions are indexed.
    partial: Vec<Remark>,
    /// How many more of those two, and of `orphans`, were cut.
    omitted: usize,
    /// Where the index is stored.
    index: String,
    index_bytes: usize,
    /// What the parsed files of all repositories take up beside their indexes.
    facts_bytes: u64,
    /// Folders that are gone, and still have an index. `quorum clean` removes those.
    pub(crate) orphans: Vec<String>,
    experts: Vec<Configured>,
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    repo: String,
    files: usize,
}

#[derive(Serialize, JsonSchema)]
struct Remark {
    path: String,
    reason: String,
}

#[derive(Serialize, JsonSchema)]
struct Configured {
    id: String,
    vendor: String,
    deadline_ms: u64,
}

impl Router {
    /// Brings the index up to date, if the door will wait for that, and describes it.
    pub(crate) async fn status(&self, door: Door) -> Result<Status, Error> {
        let repository = &self.index.repository;
        let configured = self.slots.iter().map(|slot| Configured {
            id: slot.id.clone(),
            vendor: slot.vendor.clone(),
            deadline_ms: slot.deadline.as_millis() as u64,
        });
        let mut status = Status {
            repo: repository.root().display().to_string(),
            index: repository.index_folder().display().to_string(),
            experts: configured.collect(),
            ..Status::default()
        };
        let index = self.refreshed(door.give_up()).await;
        if !repository.members().is_empty() {
            for (root, prefix) in repository.roots() {
                let count = |index: std::sync::Arc<Snapshot>| {
                    index.graph().files().filter(|it| it.path().starts_with(&prefix)).count()
                };
                status
                    .repos
                    .push(Member { repo: root.display().to_string(), files: index.snapshot().map_or(0, count) });
            }
        }
        match index {
            IndexState::Ready(refreshed) => {
                status.describe(&refreshed.snapshot);
                status.warnings.extend(refreshed.unsaved.map(|error| error.to_string()));
            }
            IndexState::Building => status.progress = self.progress.get().map(|step| [step.done, step.total]),
            IndexState::Failed(cause) => return Err(Error::Failed(cause)),
        }
        let cache = repository.cache().to_owned();
        let measure = move || (quorum_index::orphans(&cache), quorum_index::facts_bytes(&cache));
        (status.orphans, status.facts_bytes) = tokio::task::spawn_blocking(measure).await.unwrap_or_default();
        status.warnings.extend(self.missing());
        Ok(status)
    }

    /// Builds all that the configured experts need, to the end. An index that can't be stored is a failure.
    pub(crate) async fn build(&self) -> Result<Status, Error> {
        let mut status = self.status(Door::Cli).await?;
        let index = self.refreshed(None).await.snapshot();
        for (slot, index) in self.slots.iter().filter_map(|slot| Some((slot, index.clone()?))) {
            let progress = self.progress.clone();
            let what = format!("Building {} ({})", slot.id, slot.vendor);
            let work = quorum_experts::work(self.index.repository.root().to_owned(), index, move |done, total| {
                progress.set(&what, done, total)
            });
            let built = slot.expert.build(work).await.map_err(|error| error.to_string());
            self.progress.clear();
            let started =
                async { slot.start().await.map_err(|panic| panic.to_string())?.map_err(|error| error.to_string()) };
            let failure = if built.is_ok() { started.await.err() } else { built.err() };
            status.warnings.extend(failure.map(|cause| format!("{} ({}): {cause}", slot.id, slot.vendor)));
        }
        if status.warnings == self.missing() { Ok(status) } else { Err(Error::Failed(status.warnings.join("\n"))) }
    }
}

impl Status {
    fn describe(&mut self, snapshot: &Snapshot) {
        let graph = snapshot.graph();
        self.fresh = true;
        self.index_bytes = snapshot.len_in_bytes();
        (self.files, self.definitions, self.edges) =
            (graph.files().len(), graph.node_count() - graph.files().len(), graph.edge_count());
        self.skipped = snapshot
            .skipped()
            .map(|(path, why)| Remark { path: path.to_owned(), reason: why.reason().to_owned() })
            .collect();
        for file in graph.files() {
            if let Some(language) = file.language() {
                *self.languages.entry(language.as_str()).or_default() += 1;
            }
            let other = quorum_index::language_without_grammar(file.path()).filter(|_| !file.is_code());
            if let Some(language) = other {
                *self.without_graph.entry(language).or_default() += 1;
            }
            let reason = file.damage().map(|damage| match damage {
                Damage::SyntaxError(line) => format!("syntax not understood at line {line}"),
                Damage::TooDeep(line) => format!("nested over 2,000 deep at line {line}"),
                Damage::DeepMacros => "macros nested too deep".to_owned(),
                Damage::OtherMarkup => "its template is not HTML".to_owned(),
                Damage::TooLong => "only its first 512 KB were read".to_owned(),
                Damage::Crashed => "a fault in Quorum while reading it, so searched only as text".to_owned(),
                Damage::OtherBranch(line) => format!("only the first branch of the #if at line {line} was read"),
                Damage::TooSlow => "not parsed within 10 s".to_owned(),
            });
            self.partial.extend(reason.map(|reason| Remark { path: file.path().to_owned(), reason }));
        }
    }

    /// Keeps the first few of each list.
    pub(crate) fn shorten(&mut self) {
        self.omitted += self.orphans.len().saturating_sub(LISTED_REMARKS);
        self.orphans.truncate(LISTED_REMARKS);
        for list in [&mut self.skipped, &mut self.partial] {
            self.omitted += list.len().saturating_sub(LISTED_REMARKS);
            list.truncate(LISTED_REMARKS);
        }
    }

    pub(crate) fn text(&self, ink: Ink) -> String {
        let mut out = vec![ink.strong(match (self.fresh, self.progress) {
            (true, _) => format!(
                "{}{} is indexed: {}, {}, {}.",
                if self.repos.is_empty() { "" } else { "This group in " },
                self.repo,
                counted(self.files, "file"),
                counted(self.definitions, "definition"),
                counted(self.edges, "edge")
            ),
            (false, Some([done, total])) => {
                format!("{} is being indexed: {done} of {total} files. Until then, only text is searched.", self.repo)
            }
            (false, None) => format!("{} is being indexed. Until then, only text is searched.", self.repo),
        })];
        out.extend(self.repos.iter().map(|it| format!("  {}  {}", ink.place(&it.repo), counted(it.files, "file"))));
        if self.fresh {
            let languages = self.languages.iter().map(|(language, files)| format!("{files} {language}"));
            out.push(if self.languages.is_empty() {
                "No file is in a language that has a graph. All are searched as text.".to_owned()
            } else {
                format!("Parsed: {}.", listed(languages, usize::MAX))
            });
            if !self.without_graph.is_empty() {
                let others = self.without_graph.iter().map(|(language, files)| format!("{files} {language}"));
                out.push(format!("With no graph, searched as text and by topic: {}.", listed(others, usize::MAX)));
            }
            out.push(ink.plain(format_args!("Index: {:.1} MB in {}", self.index_bytes as f64 / 1e6, self.index)));
            out.push(format!("Facts of parsed files, for all repositories: {:.1} MB", self.facts_bytes as f64 / 1e6));
        }
        out.push(ink.plain(format_args!(
            "Experts: {}.",
            listed(self.experts.iter().map(|expert| format!("{} ({})", expert.id, expert.vendor)), usize::MAX)
        )));
        for (heading, remarks) in [("Skipped:", &self.skipped), ("Parsed only in part:", &self.partial)]
            .iter()
            .filter(|(_, remarks)| !remarks.is_empty())
        {
            out.push(ink.strong(heading));
            out.extend(remarks.iter().map(|remark| format!("  {}  {}", ink.place(&remark.path), remark.reason)));
        }
        if !self.orphans.is_empty() {
            out.push(ink.strong("These folders are gone. `quorum clean` removes their indexes:"));
            out.extend(self.orphans.iter().map(|root| format!("  {}", ink.place(root))));
        }
        out.extend(
            (self.omitted > 0)
                .then(|| ink.faint(format_args!("… and {} more, which `quorum status --json` lists.", self.omitted))),
        );
        out.extend(self.warnings.iter().map(|warning| ink.warning(format_args!("! {warning}"))));
        out.join("\n") + "\n"
    }
}
