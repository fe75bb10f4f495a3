//! One expert's part in a run. Whatever goes wrong here costs that expert's hits, and nothing else.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::task::{JoinError, JoinHandle};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::freshness::until;
use super::milliseconds;
use crate::{Expert, ExpertError, ExpertStatus, Reply, Request, config};

/// How long an expert that was stopped gets to clean up, such as by ending its child processes.
const CLEAN_UP: Duration = Duration::from_millis(50);

/// A configured expert.
pub(crate) struct Slot {
    pub(crate) id: String,
    pub(crate) vendor: String,
    pub(crate) deadline: Duration,
    startup: Duration,
    pub(crate) expert: Arc<dyn Expert>,
    was_prepared: Mutex<bool>,
}

/// An expert that is starting up. It goes on if this is dropped.
pub(crate) type Starting = JoinHandle<Result<(), ExpertError>>;

impl Slot {
    pub(super) fn new(id: &str, slot: &config::SlotConfig, expert: Arc<dyn Expert>) -> Slot {
        Slot {
            id: id.to_owned(),
            vendor: slot.vendor.clone(),
            deadline: slot.deadline,
            startup: slot.startup,
            expert,
            was_prepared: Mutex::new(false),
        }
    }

    pub(super) fn needs_index(&self) -> bool {
        self.expert.needs_index()
    }

    /// Prepares the expert, unless that has been done and still holds.
    pub(crate) fn start(self: &Arc<Self>) -> Starting {
        let slot = Arc::clone(self);
        tokio::spawn(async move {
            let late = |_| {
                ExpertError::new(
                    "startup",
                    format!("did not start within {} ms. Raise `startup_ms` in the config.", slot.startup.as_millis()),
                )
            };
            let prepare = async {
                let mut was_prepared = slot.was_prepared.lock().await;
                if !(*was_prepared && slot.expert.is_prepared()) {
                    *was_prepared = false;
                    slot.expert.prepare().await?;
                    *was_prepared = true;
                }
                Ok(())
            };
            tokio::time::timeout(slot.startup, prepare).await.map_err(late)?
        })
    }
}

pub(super) enum Ending {
    Gated,
    NotReady,
    Answered(Box<Reply>),
    TimedOut,
    Failed(ExpertError),
}

impl Ending {
    pub(super) fn failed(class: &'static str, message: &str) -> Ending {
        Ending::Failed(ExpertError::new(class, message))
    }

    fn of(joined: Result<Result<Reply, ExpertError>, JoinError>) -> Ending {
        match joined.map_err(JoinError::try_into_panic) {
            Ok(Ok(reply)) => Ending::Answered(Box::new(reply)),
            Ok(Err(error)) => Ending::Failed(error),
            Err(Ok(panic)) => {
                let text = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or_else(|| panic.downcast_ref::<&str>().copied());
                Ending::failed("panic", &format!("panicked: {}", text.unwrap_or("no message")))
            }
            Err(Err(stopped)) => Ending::failed("cancelled", &stopped.to_string()),
        }
    }
}

pub(super) struct Call {
    pub(super) slot: Arc<Slot>,
    pub(super) weight: Option<f64>,
    pub(super) ending: Ending,
    pub(super) prepare_ms: f64,
    /// When the wait for its start-up ended.
    pub(super) asked_at: Option<Instant>,
    pub(super) latency_ms: f64,
}

impl Call {
    pub(super) fn unasked(slot: &Arc<Slot>, weight: Option<f64>) -> Call {
        Call { slot: Arc::clone(slot), weight, ending: Ending::Gated, prepare_ms: 0.0, asked_at: None, latency_ms: 0.0 }
    }

    pub(super) async fn run(
        mut self,
        starting: Starting,
        give_up: Option<tokio::time::Instant>,
        request: Request,
        cancel: CancellationToken,
    ) -> Call {
        let span =
            tracing::info_span!("expert", id = self.slot.id, vendor = self.slot.vendor, status = tracing::field::Empty);
        let waiting = Instant::now();
        // An expert that is ready needs only a moment, even if the index has used up all the patience.
        let give_up = give_up.map(|time| time.max(tokio::time::Instant::now() + CLEAN_UP));
        let started = cancel.run_until_cancelled(until(give_up, starting)).await;
        self.prepare_ms = milliseconds(waiting);
        self.asked_at = Some(Instant::now());
        self.ending = match started {
            None => Ending::failed("cancelled", "the search was cancelled"),
            Some(None) => Ending::NotReady,
            Some(Some(Ok(Ok(())))) => self.ask(request, cancel).instrument(span.clone()).await,
            Some(Some(failure)) => Ending::of(failure.map(|prepared| prepared.map(|()| Reply::default()))),
        };
        span.record("status", self.status().as_str());
        self
    }

    async fn ask(&mut self, mut request: Request, cancel: CancellationToken) -> Ending {
        let started = Instant::now();
        let expert = Arc::clone(&self.slot.expert);
        let token = cancel.clone();
        request.deadline_ms = self.slot.deadline.as_millis() as u64;
        let mut task = tokio::spawn(async move { expert.call(request, token).await }.in_current_span());
        let ending = tokio::select! {
            biased;
            () = cancel.cancelled() => Ending::failed("cancelled", "the search was cancelled"),
            joined = &mut task => Ending::of(joined),
            () = tokio::time::sleep(self.slot.deadline) => Ending::TimedOut,
        };
        self.latency_ms = milliseconds(started);
        cancel.cancel();
        if !task.is_finished() {
            task.abort();
            _ = tokio::time::timeout(CLEAN_UP, task).await;
        }
        ending
    }

    pub(super) fn id(&self) -> &str {
        &self.slot.id
    }

    pub(super) fn status(&self) -> ExpertStatus {
        match self.ending {
            Ending::Gated => ExpertStatus::Gated,
            Ending::NotReady => ExpertStatus::Indexing,
            Ending::Answered(_) => ExpertStatus::Ok,
            Ending::TimedOut => ExpertStatus::Timeout,
            Ending::Failed(_) => ExpertStatus::Error,
        }
    }

    /// The class and the text of its failure.
    pub(super) fn failure(&self) -> Option<(&'static str, String)> {
        match &self.ending {
            Ending::TimedOut => Some((
                "timeout",
                format!("no answer within {} ms. Raise `deadline_ms` in the config.", self.slot.deadline.as_millis()),
            )),
            Ending::Failed(error) => Some((error.class(), error.to_string())),
            _ => None,
        }
    }

    pub(super) fn reply(&self) -> Option<&Reply> {
        if let Ending::Answered(reply) = &self.ending { Some(reply) } else { None }
    }
}
