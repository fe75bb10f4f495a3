//! What receipts, notes and graph queries share: files with a versioned schema, and SQL that can only read.

mod opening;
mod reading;

pub use opening::{FileError, Schema, wait_until};
pub use reading::{Cancelled, QueryError, Table, read_only};
