//! A search, with what the page needs beside the public answer.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::routing::{get, post};
use quorum_experts::on_own_thread;
use quorum_index::Snapshot;
use serde::{Deserialize, Serialize};

use super::{Refusal, Reply, Shared, Site, reply};
use crate::render::wording::first_line;
use crate::router::masking::masked;
use crate::router::{Door, MAX_QUESTION_BYTES};
use crate::{Answer, Error, Hit, Query};

const MAX_PATH_BYTES: usize = 1024;
const MAX_LINE_BYTES: usize = 240;

pub(super) fn routes() -> axum::Router<Arc<Site>> {
    axum::Router::new().route("/api/search", post(search)).route("/api/edition", get(current_edition))
}

#[derive(Deserialize)]
struct SearchRequest {
    question: String,
    scope: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize)]
struct PageAnswer {
    #[serde(flatten)]
    answer: Answer,
    /// For each hit.
    standings: Vec<Standing>,
    #[serde(flatten)]
    of_index: OfIndex,
}

/// What the text form knows of a hit, and the public JSON leaves out.
#[derive(Serialize)]
struct Standing {
    is_exact: bool,
    is_test: bool,
    starts_flow: bool,
}

impl Standing {
    fn of(hit: &Hit) -> Standing {
        Standing { is_exact: hit.is_exact, is_test: hit.is_test, starts_flow: hit.starts_flow }
    }
}

#[derive(Default, Serialize)]
struct OfIndex {
    /// The code that the answer is true of. None if that may have changed while the search ran.
    edition: Option<String>,
    /// The indexed files that the summary names with a line.
    cited_files: BTreeSet<String>,
    /// The text of each loose end.
    loose_lines: Vec<String>,
}

#[derive(Deserialize)]
struct LooseEnd {
    path: String,
    line: usize,
}

async fn search(State(site): Shared, asked: Result<Json<SearchRequest>, JsonRejection>) -> Reply {
    let Json(SearchRequest { question, scope, limit }) = asked.map_err(unreadable)?;
    let query = Query { scope, limit, door: Door::Web, ..Query::new(question) };
    let cancel = site.stop.child_token();
    // A browser that leaves drops this future. The search must outlive it, to store its receipt.
    let _leaving = cancel.clone().drop_guard();
    let started = SystemTime::now();
    let searcher = Arc::clone(&site);
    let outcome = tokio::spawn(on_own_thread(async move { searcher.router.search(query, cancel).await })).await;
    let answer = match outcome.flatten().map_err(|error| Error::Failed(format!("the search failed: {error}")))? {
        Ok(answer) => answer.with_paths_from_top(),
        Err(Error::NoAnswer(answer)) => answer.with_paths_from_top(),
        Err(error) => return Err(error.into()),
    };

    let summary = answer.summary.clone();
    let loose_ends = loose_ends(&answer);
    let root = site.router.index.repository.root().to_owned();
    let masks_secrets = site.router.masks_secrets;
    let of_index = site.router.with_index(Door::Web, move |index| {
        let is_settled = index.graph().files().all(|file| index.modified(file.id) < started);
        Ok(OfIndex {
            edition: is_settled.then(|| edition(index)),
            cited_files: cited_files(&summary, index),
            loose_lines: loose_lines(&loose_ends, index, &root, masks_secrets),
        })
    });
    // Some experts answer with no index.
    let of_index = of_index.await.unwrap_or_default();
    reply(PageAnswer { standings: answer.hits.iter().map(Standing::of).collect(), answer, of_index })
}

fn unreadable(rejection: JsonRejection) -> Refusal {
    if rejection.status() != StatusCode::PAYLOAD_TOO_LARGE {
        return Refusal::malformed();
    }
    Refusal(rejection.status(), format!("The question is over the limit of {} KB.", MAX_QUESTION_BYTES >> 10))
}

async fn current_edition(State(site): Shared) -> Reply {
    reply(site.router.with_index(Door::Web, |index| Ok(edition(index))).await?)
}

/// Changes whenever a file does.
fn edition(index: &Snapshot) -> String {
    let mut hasher = DefaultHasher::new();
    for file in index.graph().files() {
        (file.path(), index.content_hash(file.id)).hash(&mut hasher);
    }
    format!("{:x}", hasher.finish())
}

/// A path may hold spaces and brackets, so only the index can tell where one starts.
fn cited_files(text: &str, index: &Snapshot) -> BTreeSet<String> {
    let mut cited = BTreeSet::new();
    for (colon, _) in text.match_indices(':') {
        if !text[colon + 1..].starts_with(|next: char| next.is_ascii_digit()) {
            continue;
        }
        let before = &text[text.floor_char_boundary(colon.saturating_sub(MAX_PATH_BYTES))..colon];
        let starts = std::iter::once(0).chain(before.match_indices([' ', '(', '\n']).map(|(at, _)| at + 1));
        let longest = starts.map(|start| &before[start..]).find(|path| index.graph().file_at(path).is_some());
        cited.extend(longest.map(str::to_owned));
    }
    cited
}

fn loose_ends(answer: &Answer) -> Vec<LooseEnd> {
    let sites = answer.report.as_ref().and_then(|report| report.pointer("/loose_ends/sites"));
    sites.and_then(|sites| Vec::deserialize(sites).ok()).unwrap_or_default()
}

fn loose_lines(ends: &[LooseEnd], index: &Snapshot, root: &Path, masks_secrets: bool) -> Vec<String> {
    let read = |path: &str| {
        let text = index.text(root, index.graph().file_at(path)?.id)?;
        Some(if masks_secrets { masked(root, path, text) } else { text })
    };
    let mut texts = HashMap::new();
    let mut lines = Vec::new();
    for LooseEnd { path, line } in ends {
        let text = texts.entry(path).or_insert_with(|| read(path).unwrap_or_default());
        let line = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        lines.push(first_line(line.trim(), MAX_LINE_BYTES));
    }
    lines
}
