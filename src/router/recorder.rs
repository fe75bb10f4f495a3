//! Stores receipts, and keeps aside those that meet a locked file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use quorum_receipts::{Aside, Error, Receipt, Receipts};
use tokio::sync::Mutex;

const PATIENCE: Duration = Duration::from_secs(1);
/// A search is often cancelled because its process is about to end.
const PATIENCE_IF_CANCELLED: Duration = Duration::from_millis(100);

pub(super) struct Recorder {
    path: PathBuf,
    /// Tokio's lock is fair, so no search waits behind one with a later deadline.
    open: Arc<Mutex<Option<Receipts>>>,
}

impl Recorder {
    /// Stores what earlier commands kept aside, if that takes no waiting.
    pub(super) fn new(path: PathBuf) -> Recorder {
        if Aside::of(&path).count() > 0 {
            let now = Instant::now();
            _ = Receipts::open_by(&path, now).and_then(|mut receipts| receipts.catch_up_by(now));
        }
        Recorder { path, open: Arc::default() }
    }

    /// Opens the file while the experts work. If that fails, the write tries again, and says why.
    pub(super) fn open_early(&self) {
        if let Ok(mut open) = Arc::clone(&self.open).try_lock_owned()
            && open.is_none()
        {
            let path = self.path.clone();
            tokio::task::spawn_blocking(move || *open = Receipts::open_by(&path, Instant::now()).ok());
        }
    }

    pub(super) async fn write(&self, mut receipt: Receipt) -> Result<(), String> {
        let _span = tracing::debug_span!("receipt");
        receipt.at = format!("{:.3}", jiff::Timestamp::now());
        let deadline = Instant::now() + if receipt.outcome == "cancelled" { PATIENCE_IF_CANCELLED } else { PATIENCE };
        let path = self.path.clone();
        let mut open = Arc::clone(&self.open).lock_owned().await;
        let stored = tokio::task::spawn_blocking(move || match store(&mut open, &path, &receipt, deadline) {
            Err(error) if error.is_locked() => {
                tracing::info!("{} is locked, so the receipt is kept aside", path.display());
                Aside::of(&path).keep(&receipt)
            }
            result => result,
        });
        stored.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
    }
}

/// A file that failed, or that the user has since deleted, is opened afresh the next time.
fn store(open: &mut Option<Receipts>, path: &Path, receipt: &Receipt, deadline: Instant) -> Result<(), Error> {
    let mut receipts = match open.take() {
        Some(receipts) if path.exists() => receipts,
        _ => Receipts::open_by(path, deadline)?,
    };
    receipts.write_by(receipt, deadline)?;
    *open = Some(receipts);
    Ok(())
}
