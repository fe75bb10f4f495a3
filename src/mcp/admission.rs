//! Limits how many calls run at once, and knows when the last has ended.

use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::Error;

pub(super) struct Admission {
    places: Semaphore,
    calls: TaskTracker,
}

/// Held for as long as a call runs.
pub(super) struct Admitted<'a> {
    _place: SemaphorePermit<'a>,
    _tracked: TaskTrackerToken,
}

impl Admission {
    pub(super) fn new(limit: usize) -> Admission {
        Admission { places: Semaphore::new(limit), calls: TaskTracker::new() }
    }

    pub(super) async fn admit(&self) -> Result<Admitted<'_>, Error> {
        let tracked = self.calls.token();
        let place = self.places.acquire().await.map_err(|_| Error::Cancelled)?;
        Ok(Admitted { _place: place, _tracked: tracked })
    }

    /// Waits until no call runs, but no longer than `patience`.
    pub(super) async fn drained(&self, patience: Duration) {
        self.calls.close();
        _ = tokio::time::timeout(patience, self.calls.wait()).await;
    }
}
