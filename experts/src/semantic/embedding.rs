//! The vendor `embedding`: the words' score of each file, plus how close its best passage is in meaning.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use quorum_graph::File;
use quorum_graph::query::Cancelled;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::lexical::{self, Scored, Topic};
use super::model::{Model, Source};
use super::passages;
use super::report::Localiser;
use super::vectors::{Rows, Vectors};
use crate::expert::off_thread;
use crate::findings::Caution;
use crate::{Evidence, Expert, ExpertError, Options, Reply, Request, Work};

const MEANING_WEIGHT: f32 = 6.0;
const CLOSE_IN_MEANING: f32 = 0.35;
/// A search catches up with an edit by itself. More than this is bulk work, which it never waits for.
const CATCH_UP_FILES: usize = 40;
const CATCH_UP_PASSAGES: usize = 12;

/// Ranks by words and by meaning, with a model that runs in process.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// A model on huggingface.co. The default is Xenova/all-MiniLM-L6-v2.
    pub(super) model: Option<String>,
    /// A folder that holds a model's `tokenizer.json` and weights. Nothing is then downloaded.
    pub(super) folder: Option<PathBuf>,
    /// The ONNX file in it. The default is onnx/model_quantized.onnx.
    pub(super) weights: Option<String>,
}

pub(crate) struct Embedding {
    source: Source,
    cache: PathBuf,
    ready: OnceCell<Arc<Embedder>>,
}

pub(super) struct Embedder {
    pub(super) model: Model,
    vectors: Mutex<Vectors>,
}

impl Embedder {
    pub(super) fn vectors(&self) -> MutexGuard<'_, Vectors> {
        self.vectors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn question(&self, request: &Request) -> Result<Vec<f32>, ExpertError> {
        self.model.embed(&passages::spaced(&request.question))
    }
}

impl Embedding {
    pub(crate) fn new(Settings { model, folder, weights }: Settings, options: &Options) -> Result<Embedding, String> {
        let source = Source::new(model, folder, weights, options)?;
        Ok(Embedding { source, cache: options.setting.cache.clone(), ready: OnceCell::new() })
    }

    pub(super) async fn embedder(&self) -> Result<Arc<Embedder>, ExpertError> {
        let load = || async {
            let model = self.source.load().await?;
            let cache = self.cache.clone();
            off_thread(move || Ok(Arc::new(Embedder { vectors: Mutex::new(Vectors::open(&cache, &model)?), model })))
                .await
        };
        self.ready.get_or_try_init(load).await.cloned()
    }
}

#[async_trait]
impl Expert for Embedding {
    fn serves_groups(&self) -> bool {
        true
    }

    fn needs_index(&self) -> bool {
        true
    }

    async fn prepare(&self) -> Result<(), ExpertError> {
        self.embedder().await.map(drop)
    }

    async fn build(&self, work: Work) -> Result<(), ExpertError> {
        let embedder = self.embedder().await?;
        let stop = CancellationToken::new();
        let _stops_when_dropped = stop.clone().drop_guard();
        off_thread(move || {
            let vectors = embedder.vectors();
            let backlog = vectors.backlog(&work.index, &work.repo, passages::files(&work.index))?;
            vectors.work_off(&backlog, &embedder.model, &|done| {
                work.report(done, backlog.unembedded);
                !stop.is_cancelled()
            })
        })
        .await
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        let embedder = self.embedder().await?;
        off_thread(move || answer(&embedder, &request, &|| cancel.is_cancelled())).await
    }
}

/// Each file in scope, with its vectors if it has them.
fn embedded<'r>(
    embedder: &Embedder,
    request: &'r Request,
    cancelled: Cancelled,
) -> Result<Vec<(File<'r>, Option<Rows>)>, ExpertError> {
    let index = request.index()?;
    let vectors = embedder.vectors();
    let files = passages::files(index).take_while(|_| !cancelled()).filter(|file| request.is_in_scope(file.path()));
    let mut files =
        files.map(|file| Ok((file, vectors.rows(index, file)?))).collect::<Result<Vec<_>, ExpertError>>()?;
    let behind: Vec<File> = files.iter().filter(|(_, rows)| rows.is_none()).map(|(file, _)| *file).collect();
    if (1..=CATCH_UP_FILES).contains(&behind.len()) {
        let backlog = vectors.backlog(index, &request.repo, behind.into_iter())?;
        if backlog.unembedded <= CATCH_UP_PASSAGES {
            vectors.work_off(&backlog, &embedder.model, &|_| !cancelled())?;
            for (file, rows) in files.iter_mut().filter(|(_, rows)| rows.is_none()) {
                *rows = vectors.rows(index, *file)?;
            }
        }
    }
    Ok(files)
}

fn answer(embedder: &Embedder, request: &Request, cancelled: Cancelled) -> Result<Reply, ExpertError> {
    // The model reads only a report's first lines, and its vectors rank files where functions are wanted.
    if let Some(report) = &request.sub_query.report {
        return Ok(Localiser::search(request.index()?, request, report, cancelled).reply(request.limit));
    }
    let question = embedder.question(request)?;
    let files = embedded(embedder, request, cancelled)?;
    let topic = Topic::search(request.index()?, request, cancelled);
    let mut by_words = topic.scored().into_iter().peekable();
    let mut scored = Vec::new();
    let mut unembedded = Vec::new();
    let mut closeness = Vec::new();
    for (file, rows) in &files {
        let words = by_words.next_if(|scored| scored.file.id == file.id);
        let Some(rows) = rows else {
            unembedded.extend(words);
            continue;
        };
        let cosines: Vec<_> = rows.iter().map(|(spot, vector)| (spot, vector.cosine(&question))).collect();
        let Some(closest) = cosines.iter().map(|(_, cosine)| *cosine).reduce(f32::max) else { continue };
        let fit = |(spot, cosine): &&(_, f32)| {
            MEANING_WEIGHT * cosine
                + words.as_ref().filter(|words| words.spot == *spot).map_or(0.0, |words| words.spot_relevance)
        };
        let best = cosines.iter().max_by(|a, b| fit(a).total_cmp(&fit(b))).map_or(cosines[0].0, |(spot, _)| *spot);
        let relevance = words.as_ref().map_or(0.0, |words| words.relevance) + MEANING_WEIGHT * closest;
        scored.push(Scored { file: *file, relevance, spot: best, spot_relevance: 0.0 });
        closeness.push(closest);
    }
    // A file with no vectors is taken to be as close as the better of those that have them, so that its words decide.
    closeness.sort_by(|a, b| b.total_cmp(a));
    let assumed = closeness.get(closeness.len().min(10) / 2).copied().unwrap_or(0.0);
    scored.extend(
        unembedded.into_iter().map(|words| Scored { relevance: words.relevance + MEANING_WEIGHT * assumed, ..words }),
    );
    let missing = files.iter().filter(|(_, rows)| rows.is_none()).count();
    let caution = (missing > 0).then_some(Caution::NotEmbedded { missing, files: files.len() });
    let hits = lexical::ranked(scored, request);
    let by_words = hits.first().and_then(|best| topic.evidence(best.path.as_deref()?));
    // A hit that is close in meaning need not have the words.
    let is_close = closeness.first().is_some_and(|&closest| closest >= CLOSE_IN_MEANING);
    let evidence = match by_words {
        Some(evidence) => Evidence { is_weak: evidence.is_weak && !is_close, ..evidence },
        None => Evidence { is_weak: !is_close, ..Evidence::default() },
    };
    Ok(Reply { cautions: caution.into_iter().collect(), evidence: Some(evidence), ..Reply::new(hits) })
}
