//! A file of the user's data. One that is foreign, damaged or newer is refused, and never overwritten.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// A kind of file, which many processes may use at once.
pub struct Schema {
    /// Marks a file as one of this kind.
    pub application_id: i64,
    /// A released migration never changes; a change to the schema is a new one.
    pub migrations: &'static [&'static str],
    /// Whether writes go to a write-ahead log and aren't waited for. A power cut can lose the last, but damages nothing.
    pub writes_often: bool,
}

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FileError {
    #[error("cannot use {}: {cause}. Mend or move that file, or set QUORUM_HOME to another folder.", path.display())]
    Unusable { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("{} is another program's database. Move it away, or set QUORUM_HOME to another folder.", path.display())]
    Foreign { path: PathBuf },
    #[error("{} was written by a newer Quorum (schema {version}). Upgrade Quorum, or set QUORUM_HOME to another folder.", path.display())]
    Newer { path: PathBuf, version: usize },
}

impl FileError {
    /// Any failure of the file at `path`.
    pub fn at(path: &Path, cause: impl std::error::Error + Send + Sync + 'static) -> FileError {
        FileError::Unusable { path: path.to_owned(), cause: cause.into() }
    }

    /// Whether another process held the file for longer than we waited.
    pub fn is_locked(&self) -> bool {
        matches!(self, FileError::Unusable { cause, .. } if cause.downcast_ref().is_some_and(is_busy))
    }
}

impl Schema {
    /// Opens a file, which is made or migrated if need be.
    pub fn open(&self, path: &Path) -> Result<Connection, FileError> {
        let database = self.open_by(path, Instant::now() + BUSY_TIMEOUT)?;
        database.busy_timeout(BUSY_TIMEOUT).map_err(|cause| FileError::at(path, cause))?;
        Ok(database)
    }

    /// The same, but it waits for other processes only until the deadline. [`wait_until`] sets a later one.
    pub fn open_by(&self, path: &Path, deadline: Instant) -> Result<Connection, FileError> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| FileError::at(path, cause))?;
        match self.connect(path, deadline).map_err(|cause| FileError::at(path, cause))? {
            (_, None) => Err(FileError::Foreign { path: path.to_owned() }),
            (_, Some(version)) if version > self.migrations.len() => {
                Err(FileError::Newer { path: path.to_owned(), version })
            }
            (database, Some(_)) => Ok(database),
        }
    }

    fn connect(&self, path: &Path, deadline: Instant) -> rusqlite::Result<(Connection, Option<usize>)> {
        let mut database = Connection::open(path)?;
        wait_until(&database, deadline)?;
        let mut version = self.version(&database)?;
        if self.writes_often {
            database.pragma_update(None, "synchronous", "NORMAL")?;
        }
        if version.is_some_and(|done| done < self.migrations.len()) {
            if self.writes_often {
                use_write_ahead_log(&database, deadline)?;
            }
            wait_until(&database, deadline)?;
            version = self.migrate(&mut database)?;
        }
        Ok((database, version))
    }

    /// How many migrations a file has had. None for another program's.
    fn version(&self, database: &Connection) -> rusqlite::Result<Option<usize>> {
        // One statement sees one state, even while another process migrates.
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        database.query_row(sql, [], |row| {
            Ok(match <(i64, i64, i64)>::try_from(row)? {
                (0, 0, 0) => Some(0),
                (id, version @ 1.., _) if id == self.application_id => Some(version as usize),
                _ => None,
            })
        })
    }

    fn migrate(&self, database: &mut Connection) -> rusqlite::Result<Option<usize>> {
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have done it meanwhile.
        let done = match self.version(&transaction)? {
            Some(done) if done < self.migrations.len() => done,
            other => return Ok(other),
        };
        self.migrations[done..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "application_id", self.application_id)?;
        transaction.pragma_update(None, "user_version", self.migrations.len() as i64)?;
        transaction.commit().map(|()| Some(self.migrations.len()))
    }
}

/// Makes the next statement give up on a locked file at the deadline.
pub fn wait_until(database: &Connection, deadline: Instant) -> rusqlite::Result<()> {
    database.busy_timeout(deadline.saturating_duration_since(Instant::now()))
}

fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

/// Unlike other statements, this one fails at once when another process is doing the same.
fn use_write_ahead_log(database: &Connection, deadline: Instant) -> rusqlite::Result<()> {
    loop {
        wait_until(database, deadline)?;
        match database.pragma_update(None, "journal_mode", "WAL") {
            Err(error) if is_busy(&error) && Instant::now() < deadline => std::thread::sleep(Duration::from_millis(5)),
            result => return result,
        }
    }
}
