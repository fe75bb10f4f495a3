//! What the router knows of an expert.

use async_trait::async_trait;
use quorum_index::Snapshot;
use tokio_util::sync::CancellationToken;

use crate::{Reply, Request};

/// Something that answers questions with a ranked list.
#[async_trait]
pub trait Expert: Send + Sync {
    /// Whether it can answer only once Quorum's index is ready.
    fn needs_index(&self) -> bool {
        false
    }

    /// Spawns, loads or warms up. It runs before the first call and outside its deadline, and again if it failed.
    async fn prepare(&self) -> Result<(), ExpertError> {
        Ok(())
    }

    /// Answers one question. At the deadline `cancel` fires and the future is dropped.
    ///
    /// Heavy work belongs on another thread, which must watch `cancel`.
    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError>;
}

/// Why an expert has no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ExpertError {
    class: &'static str,
    message: String,
}

impl ExpertError {
    /// The class of an error that is the question's fault, such as a regex that is not valid.
    pub const BAD_QUESTION: &str = "bad-question";

    /// `class` is a short word that receipts count errors by. `message` names the cause, and the way out.
    pub fn new(class: &'static str, message: impl Into<String>) -> ExpertError {
        ExpertError { class, message: message.into() }
    }

    /// The short word.
    pub fn class(&self) -> &'static str {
        self.class
    }
}

/// Runs CPU work off the async threads. A panic in it goes on to the router, like any other.
pub(crate) async fn off_thread(
    work: impl FnOnce() -> Result<Reply, ExpertError> + Send + 'static,
) -> Result<Reply, ExpertError> {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(reply) => reply,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(stopped)) => Err(ExpertError::new("cancelled", stopped.to_string())),
    }
}

/// [`off_thread`], for work that reads the index.
pub(crate) async fn with_index(
    request: Request,
    work: impl FnOnce(&Snapshot, &Request) -> Reply + Send + 'static,
) -> Result<Reply, ExpertError> {
    off_thread(move || {
        let index = request.context.index.as_deref().ok_or_else(|| ExpertError::new("index", "there is no index"))?;
        Ok(work(index, &request))
    })
    .await
}
