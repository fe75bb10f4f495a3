//! The receipts file, which many processes may use at once.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::receipt::rows;
use crate::schema::{self, Holding};
use crate::{Error, Receipt};

const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// An open receipts file.
pub struct Receipts {
    pub(crate) database: Connection,
    path: PathBuf,
}

impl Receipts {
    /// Opens the file, which is made or migrated if need be.
    pub fn open(path: &Path) -> Result<Receipts, Error> {
        let failed = |cause| Error::File { path: path.to_owned(), cause };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| failed(cause.into()))?;
        let (database, holding) = connect(path).map_err(|cause| failed(cause.into()))?;
        match holding {
            Holding::Ours(_) => Ok(Receipts { database, path: path.to_owned() }),
            Holding::Newer(version) => Err(Error::Newer { path: path.to_owned(), version }),
            Holding::Foreign => Err(Error::Foreign { path: path.to_owned() }),
        }
    }

    pub(crate) fn failed(&self, cause: rusqlite::Error) -> Error {
        Error::File { path: self.path.clone(), cause: cause.into() }
    }

    /// Stores a run, whole or not at all.
    pub fn write(&mut self, receipt: &Receipt) -> Result<(), Error> {
        let written = self.database.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|transaction| {
            receipt.insert(&transaction)?;
            transaction.commit()
        });
        written.map_err(|cause| self.failed(cause))
    }

    /// Deletes the runs that are older than so many days, of one repository or of all. Returns how many.
    pub fn prune(&self, days: u32, repo: Option<&str>) -> Result<usize, Error> {
        let sql = "DELETE FROM runs WHERE at < strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?1) AND coalesce(repo = ?2, true)";
        let ready = self.database.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
        let deleted = ready.and_then(|()| self.database.execute(sql, (format!("-{days} days"), repo)));
        let deleted = deleted.map_err(|cause| self.failed(cause))?;
        // If the file can't be shrunk now, later runs fill the freed pages.
        _ = self.database.execute_batch("VACUUM");
        Ok(deleted)
    }

    /// The receipt whose id starts with `prefix`. `last` is the newest.
    pub fn find(&self, prefix: &str) -> Result<Receipt, Error> {
        let sql = "SELECT id FROM runs WHERE (?1 = 'last' AND rowid = (SELECT max(rowid) FROM runs)) OR substr(id, 1, length(?1)) = ?1 LIMIT 2";
        match &rows(&self.database, sql, [prefix], |row| row.get::<_, String>(0)).map_err(|cause| self.failed(cause))?[..]
        {
            [] => Err(Error::NoSuchReceipt(prefix.to_owned())),
            [id] => Receipt::select(&self.database, id).map_err(|cause| self.failed(cause)),
            _ => Err(Error::AmbiguousReceipt(prefix.to_owned())),
        }
    }
}

fn connect(path: &Path) -> rusqlite::Result<(Connection, Holding)> {
    let mut database = Connection::open(path)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    let mut holding = schema::inspect(&database)?;
    if !matches!(holding, Holding::Ours(_)) {
        return Ok((database, holding));
    }
    // In a write-ahead log this can lose the last runs to a power cut, but never damages the file.
    database.pragma_update(None, "synchronous", "NORMAL")?;
    if holding != Holding::CURRENT {
        use_write_ahead_log(&database)?;
        holding = schema::migrate(&mut database)?;
    }
    Ok((database, holding))
}

/// Unlike other statements, this one fails at once when another process is doing the same.
fn use_write_ahead_log(database: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match database.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < BUSY_TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}
