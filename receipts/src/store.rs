//! The receipts file, which many processes may use at once.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quorum_sqlite::{FileError, QueryError, Schema, Table};
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};

use crate::receipt::rows;
use crate::{Aside, Error, Receipt};

/// How long a write with no deadline waits for a locked file.
const PATIENCE: Duration = Duration::from_secs(1);

const SCHEMA: Schema = Schema {
    // "QRMr"
    application_id: 0x5152_4d72,
    migrations: &[
        include_str!("migrations/1.sql"),
        concat!(include_str!("migrations/2.sql"), include_str!("migrations/2-figures.sql")),
        include_str!("migrations/3.sql"),
        include_str!("migrations/4.sql"),
        concat!(include_str!("migrations/5.sql"), include_str!("migrations/5-figures.sql")),
    ],
    writes_often: true,
};

/// An open receipts file.
pub struct Receipts {
    pub(crate) database: Connection,
    path: PathBuf,
}

impl Receipts {
    /// Opens the file, which is made or migrated if need be, and stores what was kept aside.
    pub fn open(path: &Path) -> Result<Receipts, Error> {
        if Aside::of(path).count() > 0 {
            // A file that can't be written now can still be read, and those receipts go on waiting.
            let deadline = Instant::now() + PATIENCE;
            _ = Receipts::open_by(path, deadline).and_then(|mut receipts| receipts.catch_up_by(deadline));
        }
        Ok(Receipts { database: SCHEMA.open(path)?, path: path.to_owned() })
    }

    /// Opens the file for writes with deadlines, and waits for other processes only until this one.
    pub fn open_by(path: &Path, deadline: Instant) -> Result<Receipts, Error> {
        Ok(Receipts { database: SCHEMA.open_by(path, deadline)?, path: path.to_owned() })
    }

    pub(crate) fn failed(&self, cause: rusqlite::Error) -> Error {
        FileError::at(&self.path, cause).into()
    }

    /// Makes any long read fail soon after the caller has given up.
    pub fn stop_when(&mut self, is_abandoned: impl FnMut() -> bool + Send + 'static) -> Result<(), Error> {
        self.database.progress_handler(1_000, Some(is_abandoned)).map_err(|cause| self.failed(cause))
    }

    /// The id of the run that was stored last.
    pub fn newest(&self) -> Result<Option<String>, Error> {
        let newest = self.database.query_row("SELECT id FROM runs ORDER BY rowid DESC LIMIT 1", [], |row| row.get(0));
        newest.optional().map_err(|cause| self.failed(cause))
    }

    /// Runs one statement that reads. It takes the connection, which can never write again.
    pub fn query(self, sql: &str) -> Result<Table, Error> {
        quorum_sqlite::read_only(self.database, sql, &[], None, Box::new(|| false)).map_err(|error| match error {
            QueryError::Invalid(_) => Error::Query(format!(
                "{error}. The tables are runs, expert_calls, top_hits and votes; `PRAGMA table_list` has the views too."
            )),
            _ => Error::Query(error.to_string()),
        })
    }

    /// Stores a run, whole or not at all, after those that were kept aside.
    pub fn write(&mut self, receipt: &Receipt) -> Result<(), Error> {
        self.write_by(receipt, Instant::now() + PATIENCE)
    }

    /// The same, but it waits for a locked file until the deadline.
    pub fn write_by(&mut self, receipt: &Receipt, deadline: Instant) -> Result<(), Error> {
        self.store(Some(receipt), deadline).map_err(|cause| self.failed(cause))
    }

    /// Stores only the runs that were kept aside.
    pub fn catch_up_by(&mut self, deadline: Instant) -> Result<(), Error> {
        self.store(None, deadline).map_err(|cause| self.failed(cause))
    }

    fn store(&mut self, new: Option<&Receipt>, deadline: Instant) -> rusqlite::Result<()> {
        quorum_sqlite::wait_until(&self.database, deadline)?;
        let mut transaction = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut stored_files = Vec::new();
        for (file, receipt) in Aside::of(&self.path).read() {
            // One that the tables refuse must not cost the others.
            let attempt = transaction.savepoint()?;
            // Another process may have stored it, and not yet removed its file.
            let is_stored = attempt.prepare_cached("SELECT 1 FROM runs WHERE id = ?")?.exists([&receipt.id])?;
            match if is_stored { Ok(()) } else { receipt.insert(&attempt) } {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => continue,
                inserted => inserted?,
            }
            attempt.commit()?;
            stored_files.push(file);
        }
        if let Some(receipt) = new {
            receipt.insert(&transaction)?;
        }
        transaction.commit()?;
        for file in stored_files {
            _ = std::fs::remove_file(file);
        }
        Ok(())
    }

    /// Deletes the runs that are older than so many days, of one repository or of all. Returns how many.
    pub fn prune(&self, days: u32, repo: Option<&str>) -> Result<usize, Error> {
        let sql = "DELETE FROM runs WHERE at < strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?1) AND coalesce(repo = ?2, true)";
        let ready = self.database.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
        let deleted = ready.and_then(|()| self.database.execute(sql, (format!("-{days} days"), repo)));
        let deleted = deleted.map_err(|cause| self.failed(cause))?;
        let emptied = "DELETE FROM bakeoffs WHERE id NOT IN (SELECT bakeoff FROM runs WHERE bakeoff IS NOT NULL)";
        self.database.execute(emptied, []).map_err(|cause| self.failed(cause))?;
        // If the file can't be shrunk now, later runs fill the freed pages.
        _ = self.database.execute_batch("VACUUM");
        Ok(deleted)
    }

    /// The receipt whose id starts with `prefix`. `last` is the newest.
    pub fn find(&self, prefix: &str) -> Result<Receipt, Error> {
        let ids = if prefix == "last" {
            Vec::from_iter(self.newest()?)
        } else {
            let sql = "SELECT id FROM runs WHERE id >= ?1 AND id < ?1 || char(0x10FFFF) LIMIT 2";
            rows(&self.database, sql, [prefix], |row| row.get(0)).map_err(|cause| self.failed(cause))?
        };
        match &ids[..] {
            [] => Err(Error::NoSuchReceipt(prefix.to_owned())),
            [id] => Receipt::select(&self.database, id).map_err(|cause| self.failed(cause)),
            _ => Err(Error::AmbiguousReceipt(prefix.to_owned())),
        }
    }
}
