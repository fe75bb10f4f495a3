//! Brings the index up to date for a question, without blocking the async threads.

use std::sync::Arc;

use quorum_index::{Refreshed, Repository, Snapshot};
use tokio::time::Instant;

use super::{Door, Progress};
use crate::{Error, Router};

pub(crate) enum IndexState {
    Ready(Refreshed),
    /// It is still being built, and the caller would not wait.
    Building,
    Failed(String),
}

impl IndexState {
    pub(crate) fn snapshot(&self) -> Option<Arc<Snapshot>> {
        if let IndexState::Ready(refreshed) = self { Some(Arc::clone(&refreshed.snapshot)) } else { None }
    }
}

pub(crate) struct Freshness {
    pub(crate) repository: Arc<Repository>,
    /// Questions queue here, rather than each holding a thread through a long build. It has the last refresh, and when
    /// that began.
    turn: Arc<tokio::sync::Mutex<Option<(Instant, Refreshed)>>>,
}

impl Freshness {
    pub(super) fn new(repository: Repository) -> Freshness {
        Freshness { repository: Arc::new(repository), turn: Arc::default() }
    }

    /// A refresh that began after a question came is fresh enough for it, so all who waited together share one.
    ///
    /// A build that is begun runs to its end, even if the caller gives up on it.
    pub(crate) async fn refreshed(self: &Arc<Self>, give_up: Option<Instant>, progress: &Progress) -> IndexState {
        let progress = progress.clone();
        let asked = Instant::now();
        let refresh = async {
            let mut turn = Arc::clone(&self.turn).lock_owned().await;
            if let Some((_, shared)) = turn.as_ref().filter(|(began, _)| *began > asked) {
                return IndexState::Ready(shared.clone());
            }
            let this = Arc::clone(self);
            let span = tracing::info_span!("refresh");
            let work = move || {
                let began = Instant::now();
                let _span = span.entered();
                let refreshed = this.repository.refresh(&|done, total| progress.set("Indexing", done, total));
                *turn = refreshed.as_ref().ok().map(|refreshed| (began, refreshed.clone()));
                progress.clear();
                refreshed
            };
            match tokio::task::spawn_blocking(work).await {
                Ok(Ok(refreshed)) => IndexState::Ready(refreshed),
                Ok(Err(error)) => IndexState::Failed(error.to_string()),
                Err(error) => IndexState::Failed(format!("indexing failed: {error}")),
            }
        };
        until(give_up, refresh).await.unwrap_or(IndexState::Building)
    }
}

impl Router {
    /// The index, brought up to date, unless the time to give up comes first.
    pub(crate) async fn refreshed(&self, give_up: Option<Instant>) -> IndexState {
        self.index.refreshed(give_up, &self.progress).await
    }

    /// The same, for work that can't go on without it.
    pub(crate) async fn index_for(&self, door: Door) -> Result<Arc<Snapshot>, Error> {
        match self.refreshed(door.give_up()).await {
            IndexState::Ready(Refreshed { snapshot, unsaved, .. }) => {
                if let Some(cause) = &unsaved {
                    tracing::warn!("{cause}");
                }
                Ok(snapshot)
            }
            IndexState::Building => Err(Error::Failed("the index is still being built. Ask again shortly.".to_owned())),
            IndexState::Failed(cause) => Err(Error::Failed(cause)),
        }
    }

    /// Does such work off the async threads.
    pub(crate) async fn with_index<T: Send + 'static>(
        &self,
        door: Door,
        work: impl FnOnce(&Arc<Snapshot>) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let index = self.index_for(door).await?;
        let done = tokio::task::spawn_blocking(move || work(&index)).await;
        done.map_err(|error| Error::Failed(format!("reading the index failed: {error}")))?
    }
}

/// None if the time to give up comes first.
pub(super) async fn until<T>(give_up: Option<Instant>, work: impl Future<Output = T>) -> Option<T> {
    match give_up {
        Some(time) => tokio::time::timeout_at(time, work).await.ok(),
        None => Some(work.await),
    }
}
