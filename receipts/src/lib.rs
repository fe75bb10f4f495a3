//! The SQLite record of every search: its schema, its writer, and the queries of the dashboards.
//!
//! Receipts are the user's data. A file that is foreign, damaged or newer is refused, and never overwritten.

mod dashboard;
mod query;
mod receipt;
mod schema;
mod store;

use std::path::PathBuf;

pub use dashboard::{ClassShare, Dashboard, ExpertFigures, Recent, Selection};
pub use query::Table;
pub use receipt::{ExpertCall, Receipt, TopHit, Vote};
pub use store::Receipts;

/// Why receipts could not be written or read.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot use {}: {cause}. Mend or move that file, or set QUORUM_HOME to another folder.", path.display())]
    File { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("{} is another program's database. Move it away, or set QUORUM_HOME to another folder.", path.display())]
    Foreign { path: PathBuf },
    #[error("{} was written by a newer Quorum (schema {version}). Upgrade Quorum, or set QUORUM_HOME to another folder.", path.display())]
    Newer { path: PathBuf, version: i64 },
    #[error("cannot run the query: {0}")]
    Query(String),
    #[error("no receipt's id starts with {0}. `quorum receipts` lists the latest.")]
    NoSuchReceipt(String),
    #[error("several receipts' ids start with {0}. Give more of the id.")]
    AmbiguousReceipt(String),
}
