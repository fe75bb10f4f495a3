//! Limits how many calls run at once, and knows when the last has ended.

use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::Error;
use crate::render::wording::counted;

/// What becomes of a call past the limit.
#[derive(Clone, Copy)]
pub(super) enum WhenFull {
    Wait,
    Refuse,
}

pub(super) struct Admission {
    limit: usize,
    when_full: WhenFull,
    places: Semaphore,
    calls: TaskTracker,
}

/// Held for as long as a call runs.
pub(super) struct Admitted<'a> {
    _place: SemaphorePermit<'a>,
    _tracked: TaskTrackerToken,
}

impl Admission {
    pub(super) fn new(limit: usize, when_full: WhenFull) -> Admission {
        Admission { limit, when_full, places: Semaphore::new(limit), calls: TaskTracker::new() }
    }

    pub(super) async fn admit(&self) -> Result<Admitted<'_>, Error> {
        let tracked = self.calls.token();
        let place = match self.when_full {
            WhenFull::Wait => self.places.acquire().await.map_err(|_| Error::Cancelled)?,
            WhenFull::Refuse => self.places.try_acquire().map_err(|_| {
                Error::Failed(format!(
                    "the server is busy: it answers at most {} at once. Ask again shortly, or raise its --max-questions.",
                    counted(self.limit, "question")
                ))
            })?,
        };
        Ok(Admitted { _place: place, _tracked: tracked })
    }

    pub(super) fn running(&self) -> usize {
        self.limit - self.places.available_permits()
    }

    /// Waits until no call runs, but no longer than `patience`.
    pub(super) async fn drained(&self, patience: Duration) {
        self.calls.close();
        _ = tokio::time::timeout(patience, self.calls.wait()).await;
    }
}
