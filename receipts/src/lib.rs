//! The SQLite record of every search: its schema, its writer, and the queries of the dashboards.

mod aside;
mod bakeoffs;
mod dashboard;
mod listing;
mod receipt;
mod selection;
mod store;

pub use aside::Aside;
pub use dashboard::Dashboard;
pub use receipt::{ExpertCall, Receipt, TopHit, Vote};
pub use selection::Selection;
pub use store::Receipts;

/// Why receipts could not be written or read.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] quorum_sqlite::FileError),
    #[error("{0}")]
    Query(String),
    #[error("no receipt's id starts with {0}. `quorum receipts` lists the latest.")]
    NoSuchReceipt(String),
    #[error("several receipts' ids start with {0}. Give more of the id.")]
    AmbiguousReceipt(String),
}

impl Error {
    /// Whether another process held the file for longer than we waited.
    pub fn is_locked(&self) -> bool {
        matches!(self, Error::File(error) if error.is_locked())
    }
}
