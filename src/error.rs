//! Why there is no answer.

use crate::{Answer, ExpertError};

/// Each message names the cause, and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question, an option or the config is wrong. Asking again in the same way can't help.
    #[error("{0}")]
    Usage(String),
    /// The expert that was needed gave no answer. The answer that is held says what became of each.
    #[error("{}", .0.summary)]
    NoAnswer(Box<Answer>),
    /// The caller gave up.
    #[error("the search was cancelled")]
    Cancelled,
    /// Something else went wrong.
    #[error("{0}")]
    Failed(String),
}

impl From<quorum_index::Error> for Error {
    fn from(error: quorum_index::Error) -> Error {
        match error {
            quorum_index::Error::Root { .. } => Error::Usage(error.to_string()),
            _ => Error::Failed(error.to_string()),
        }
    }
}

impl From<quorum_receipts::Error> for Error {
    fn from(error: quorum_receipts::Error) -> Error {
        use quorum_receipts::Error::{AmbiguousReceipt, NoSuchReceipt, Query};
        match error {
            Query(_) | NoSuchReceipt(_) | AmbiguousReceipt(_) => Error::Usage(error.to_string()),
            _ => Error::Failed(error.to_string()),
        }
    }
}

impl From<quorum_sqlite::FileError> for Error {
    fn from(error: quorum_sqlite::FileError) -> Error {
        Error::Failed(error.to_string())
    }
}

impl From<ExpertError> for Error {
    fn from(error: ExpertError) -> Error {
        if error.class() == ExpertError::BAD_QUESTION {
            Error::Usage(error.to_string())
        } else {
            Error::Failed(error.to_string())
        }
    }
}
