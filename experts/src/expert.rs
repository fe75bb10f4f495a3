//! What the router knows of an expert.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use quorum_index::Snapshot;
use tokio::task::JoinError;
use tokio_util::sync::CancellationToken;

use crate::{Reply, Request, on_own_thread};

/// Something that answers questions with a ranked list.
#[async_trait]
pub trait Expert: Send + Sync {
    /// Whether it can answer only once Quorum's index is ready.
    fn needs_index(&self) -> bool {
        false
    }

    /// Whether it answers from Quorum's index alone, which covers a whole group. Else each repository gets its own.
    #[doc(hidden)]
    fn serves_groups(&self) -> bool {
        false
    }

    /// Whether, in a group, it needs an index of its own repository. Else it is lent the group's.
    #[doc(hidden)]
    fn needs_own_index(&self) -> bool {
        false
    }

    /// Whether it is normal for it to have nothing on a question about the most used symbol.
    #[doc(hidden)]
    fn is_sparse(&self) -> bool {
        false
    }

    /// Spawns, loads or warms up. It runs before the first call and outside its deadline, and again if it failed.
    async fn prepare(&self) -> Result<(), ExpertError> {
        Ok(())
    }

    /// Whether what `prepare` set up still holds. Once it doesn't, as after a crash, it is prepared again.
    fn is_prepared(&self) -> bool {
        true
    }

    /// Does the slow work on a whole repository, such as embedding it. `quorum index` waits for this; a search doesn't.
    async fn build(&self, _work: Work) -> Result<(), ExpertError> {
        Ok(())
    }

    /// Answers one question. At the deadline `cancel` fires and the future is dropped.
    ///
    /// Heavy work belongs on another thread, which must watch `cancel`.
    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError>;
}

/// A repository to be built for.
#[derive(Clone)]
#[non_exhaustive]
pub struct Work {
    /// The absolute path of its root.
    pub repo: PathBuf,
    pub(crate) index: Arc<Snapshot>,
    progress: Arc<dyn Fn(usize, usize) + Send + Sync>,
}

impl Work {
    /// Moves the progress bar.
    pub fn report(&self, done: usize, total: usize) {
        (self.progress)(done, total);
    }
}

/// The work on a repository whose index is ready.
pub fn work(repo: PathBuf, index: Arc<Snapshot>, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Work {
    Work { repo, index, progress: Arc::new(progress) }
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
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ExpertError> + Send + 'static,
) -> Result<T, ExpertError> {
    outcome_of(tokio::task::spawn_blocking(work).await)
}

/// The same, for work that reads files between its waits for a program.
pub(crate) async fn off_thread_async<T: Send + 'static>(
    work: impl Future<Output = Result<T, ExpertError>> + Send + 'static,
) -> Result<T, ExpertError> {
    outcome_of(on_own_thread(work).await)
}

fn outcome_of<T>(joined: Result<Result<T, ExpertError>, JoinError>) -> Result<T, ExpertError> {
    match joined.map_err(JoinError::try_into_panic) {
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
    off_thread(move || Ok(work(request.index()?, &request))).await
}

/// An error with those that it stems from, as some say little by themselves.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
        if !text.contains(&cause) {
            text += &format!(": {cause}");
        }
    }
    text
}
