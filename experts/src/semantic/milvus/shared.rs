//! Keeps a repository's rows in step with a checkout, and reads them back as hits in any other checkout of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use quorum_index::Snapshot;
use rustc_hash::FxHashSet;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Settings;
use super::collection::{Collection, Row};
use crate::expert::{off_thread, with_causes};
use crate::history::Checkout;
use crate::secrets::Secrets;
use crate::semantic::lexical::{self, Scored};
use crate::semantic::spot::Spot;
use crate::semantic::{Embedding, embedding, passages};
use crate::{Expert, ExpertError, Options, Reply, Request, Work};

const BATCH: usize = 500;
/// A hit is a file's best passage, so more passages are fetched than hits are wanted.
const PASSAGES_PER_HIT: usize = 10;
const GIT_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct Milvus {
    settings: Settings,
    repo: PathBuf,
    embedding: Embedding,
    session: OnceCell<Session>,
}

struct Session {
    collection: Collection,
    identity: String,
    secrets: Secrets,
}

pub(crate) fn milvus(mut settings: Settings, options: &Options) -> Result<Milvus, String> {
    let model = settings.model.take();
    let folder = settings.folder.take();
    let weights = settings.weights.take();
    let embedding = Embedding::new(embedding::Settings { model, folder, weights }, options)?;
    Ok(Milvus { settings, repo: options.setting.repo.clone(), embedding, session: OnceCell::new() })
}

/// The same for every clone: `git@host:team/shop.git` and `https://user@host/team/shop` are both `host/team/shop`.
async fn identity(root: &Path) -> Result<String, ExpertError> {
    let unknown = || {
        ExpertError::new(
            "identity",
            "git doesn't say which repository this is. Name it with `repository` in the slot's options.",
        )
    };
    let checkout = Checkout::open(root, tokio::time::Instant::now() + GIT_TIMEOUT).await?.ok_or_else(unknown)?;
    let origin = checkout
        .line(&["config", "--get", "remote.origin.url"])
        .await
        .ok()
        .filter(|url| url.contains(':') && !url.starts_with("file:"));
    let name = match origin {
        Some(url) => {
            let address = url.rsplit("://").next().and_then(|address| address.rsplit('@').next()).unwrap_or(&url);
            address.trim_end_matches('/').trim_end_matches(".git").replacen(':', "/", 1).to_lowercase()
        }
        None if checkout.is_shallow => return Err(unknown()),
        None => {
            let firsts = checkout.line(&["rev-list", "--max-parents=0", "HEAD"]).await.map_err(|_| unknown())?;
            firsts.lines().last().ok_or_else(unknown)?.to_owned()
        }
    };
    Ok(format!("{name}/{}", checkout.prefix).trim_end_matches('/').to_owned())
}

fn hex(parts: &[&str]) -> String {
    format!("{:032x}", xxh3_128(parts.join("\0").as_bytes()))
}

fn digest(index: &Snapshot) -> String {
    let mut hasher = Xxh3::new();
    for file in passages::files(index) {
        hasher.update(&passages::file_key(index, file).to_le_bytes());
    }
    format!("{:032x}", hasher.digest128())
}

impl Milvus {
    fn failed(&self, secrets: &Secrets, error: &milvus::v2::error::Error) -> ExpertError {
        let url = &self.settings.url;
        let cause = secrets.hide(&with_causes(error));
        ExpertError::new(
            "milvus",
            format!("Milvus at {url} failed: {cause}. Check that it runs, and `url` and `token`."),
        )
    }

    async fn session(&self) -> Result<&Session, ExpertError> {
        self.session.get_or_try_init(|| self.connect()).await
    }

    async fn connect(&self) -> Result<Session, ExpertError> {
        let mut secrets = Secrets::default();
        let url = secrets.fill(&self.settings.url)?;
        let token = self.settings.token.as_deref().map(|token| secrets.fill(token)).transpose()?;
        let identity = match &self.settings.repository {
            Some(given) => given.clone(),
            None => identity(&self.repo).await?,
        };
        let model = self.embedding.embedder().await?.model.id.clone();
        let name = self.settings.collection.clone().unwrap_or_else(|| format!("quorum_{model}"));
        let connect = async {
            let collection = Collection::connect(url, token, name, hex(&[&identity, &model])).await?;
            if collection.exists().await? {
                collection.load().await?;
            }
            Ok(collection)
        };
        let collection = connect.await.map_err(|error| self.failed(&secrets, &error))?;
        Ok(Session { collection, identity, secrets })
    }

    /// New rows go in before old ones go out, so a search meanwhile misses nothing.
    async fn sync(&self, session: &Session, work: Work) -> Result<(), ExpertError> {
        let collection = &session.collection;
        let embedder = self.embedding.embedder().await?;
        let failed = |error| self.failed(&session.secrets, &error);
        let any_vector = embedder.model.embed("state")?;
        if !collection.exists().await.map_err(failed)? {
            collection.create(any_vector.len()).await.map_err(failed)?;
            collection.load().await.map_err(failed)?;
        }
        let stored = collection.ids().await.map_err(failed)?;
        let mut wanted = FxHashSet::default();
        let mut behind = Vec::new();
        let rows_of = |file: quorum_graph::File| {
            let row = |passage: passages::Passage| {
                let name = passage.spot.definition(file).map(|node| node.qualified()).unwrap_or_default();
                let id = hex(&[&session.identity, &embedder.model.id, file.path(), &passage.text]);
                (Row { id, path: file.path().to_owned(), name, line: passage.spot.line }, passage.text)
            };
            passages::of(&work.index, &work.repo, file).unwrap_or_default().into_iter().map(row).collect::<Vec<_>>()
        };
        for (row, text) in passages::files(&work.index).flat_map(rows_of) {
            if wanted.insert(row.id.clone()) && !stored.contains(&row.id) {
                behind.push((row, text));
            }
        }
        for (batch, done) in behind.chunks(BATCH).zip((0..).step_by(BATCH)) {
            work.report(done, behind.len());
            let (texts, embedder): (Vec<String>, _) =
                (batch.iter().map(|(_, text)| text.clone()).collect(), Arc::clone(&embedder));
            let vectors =
                off_thread(move || embedder.model.embed_all(&texts.iter().map(String::as_str).collect::<Vec<_>>()))
                    .await?;
            let rows = batch.iter().zip(vectors).map(|((row, text), vector)| collection.encoded(row, text, vector));
            collection.upsert(rows.collect()).await.map_err(failed)?;
        }
        for gone in stored.difference(&wanted).cloned().collect::<Vec<_>>().chunks(BATCH) {
            collection.delete(gone).await.map_err(failed)?;
        }
        collection.set_state(digest(&work.index), any_vector).await.map_err(failed)
    }
}

#[async_trait]
impl Expert for Milvus {
    fn needs_own_index(&self) -> bool {
        true
    }

    fn needs_index(&self) -> bool {
        true
    }

    async fn prepare(&self) -> Result<(), ExpertError> {
        self.session().await.map(drop)
    }

    async fn build(&self, work: Work) -> Result<(), ExpertError> {
        let session = self.session().await?;
        if self.settings.read_only { Ok(()) } else { self.sync(session, work).await }
    }

    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        let session = self.session().await?;
        let embedder = self.embedding.embedder().await?;
        let index = request.index()?;
        let collection = &session.collection;
        let failed = |error| self.failed(&session.secrets, &error);
        let state =
            if collection.exists().await.map_err(failed)? { collection.state().await.map_err(failed)? } else { None };
        let absent = || {
            ExpertError::new(
                "unindexed",
                format!("Milvus has no finished index of {}. Run `quorum index`.", session.identity),
            )
        };
        let is_behind = state.ok_or_else(absent)? != digest(index);
        let asked = request.clone();
        let meaning = off_thread(move || embedder.question(&asked)).await?;
        let words = passages::spaced(&request.sub_query.words.join(" "));
        let rows =
            collection.search(meaning, words, request.limit.saturating_mul(PASSAGES_PER_HIT)).await.map_err(failed)?;
        let mut seen = FxHashSet::default();
        let scored = |(row, rank): (&Row, u16)| {
            let file = index
                .graph()
                .file_at(&row.path)
                .filter(|file| request.is_in_scope(file.path()) && seen.insert(file.id))?;
            let node = file
                .definitions()
                .filter(|node| node.qualified() == row.name)
                .min_by_key(|node| node.line().abs_diff(row.line));
            let line = node.map_or(row.line.clamp(1, file.node().end_line()), |node| node.line());
            let spot = Spot { line, is_definition: node.is_some() };
            Some(Scored { file, relevance: 1.0 / f32::from(10 + rank), spot, spot_relevance: 0.0 })
        };
        let hits = lexical::ranked(rows.iter().zip(0..).filter_map(scored).collect(), &request);
        let caution = is_behind.then_some(crate::findings::Caution::OtherVersionInMilvus);
        Ok(Reply { cautions: caution.into_iter().collect(), ..Reply::new(hits) })
    }
}
