//! The file of notes. A released migration never changes; a change to the schema is a new one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, TransactionBehavior, params};

use crate::{Anchor, Error, Note};

/// "QRMn", which marks a file as ours.
const APPLICATION_ID: i64 = 0x5152_4d6e;
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];
const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')";

/// An open file of notes, which many processes may use at once.
pub struct Store {
    database: Connection,
    path: PathBuf,
}

/// How many migrations one of our files has had. None for another program's.
fn version(database: &Connection) -> rusqlite::Result<Option<usize>> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    database.query_row(sql, [], |row| {
        Ok(match (row.get(0)?, row.get::<_, i64>(1)?, row.get::<_, i64>(2)?) {
            (0, 0, 0) => Some(0),
            (APPLICATION_ID, version, _) => version.try_into().ok(),
            _ => None,
        })
    })
}

fn migrate(database: &mut Connection) -> rusqlite::Result<Option<usize>> {
    let is_behind = |version: &usize| *version < MIGRATIONS.len();
    if version(database)?.is_some_and(|version| is_behind(&version)) {
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have done it meanwhile.
        if let Some(done) = version(&transaction)?.filter(is_behind) {
            MIGRATIONS[done..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        }
        transaction.commit()?;
    }
    version(database)
}

impl Store {
    /// Opens the file, which is made or migrated if need be.
    pub fn open(path: &Path) -> Result<Store, Error> {
        let failed = |cause| Error::File { path: path.to_owned(), cause };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| failed(cause.into()))?;
        let mut database = Connection::open(path).map_err(|cause| failed(cause.into()))?;
        match migrate(&mut database).map_err(|cause| failed(cause.into()))? {
            None => Err(Error::Foreign { path: path.to_owned() }),
            Some(version) if version > MIGRATIONS.len() => Err(Error::Newer { path: path.to_owned(), version }),
            Some(_) => Ok(Store { database, path: path.to_owned() }),
        }
    }

    /// The notes of all repositories, the oldest first. With no file there are none, and none is made.
    pub fn read(path: &Path) -> Result<Vec<Note>, Error> {
        if !path.exists() {
            return Ok(Vec::new());
        }
        let mut store = Store::open(path)?;
        store.select().map_err(|cause| Error::File { path: store.path, cause: cause.into() })
    }

    fn select(&mut self) -> rusqlite::Result<Vec<Note>> {
        let (database, mut anchors) = (self.database.transaction()?, HashMap::<String, Vec<Anchor>>::new());
        let sql =
            "SELECT note_id, folder, first_commit, path, symbol, fingerprint, was_unique FROM anchors ORDER BY rowid";
        let mut statement = database.prepare(sql)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (id, folder, first_commit, path, symbol, fingerprint, was_unique) = row.try_into()?;
            anchors.entry(id).or_default().push(Anchor { folder, first_commit, path, symbol, fingerprint, was_unique });
        }
        let mut statement =
            database.prepare("SELECT id, text, author, tags, created, updated FROM notes ORDER BY created, id")?;
        let notes = statement.query_map([], |row| {
            let (id, text, author, tags, created, updated): (String, _, _, String, _, _) = row.try_into()?;
            let tags = serde_json::from_str(&tags).unwrap_or_else(|_| vec![tags]);
            Ok(Note { anchors: anchors.remove(&id).unwrap_or_default(), id, text, author, tags, created, updated })
        });
        notes?.collect()
    }

    /// Deletes some notes and stores others in place of any with their ids, all or nothing.
    pub fn write(&mut self, removed: &[&str], notes: &[Note]) -> Result<(), Error> {
        let written = self.database.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|transaction| {
            for id in removed.iter().copied().chain(notes.iter().map(|note| note.id.as_str())) {
                transaction.execute("DELETE FROM anchors WHERE note_id = ?1", [id])?;
                transaction.execute("DELETE FROM notes WHERE id = ?1", [id])?;
            }
            let sql = format!("INSERT INTO notes VALUES (?1, ?2, ?3, ?4, coalesce(nullif(?5, ''), {NOW}), coalesce(nullif(?6, ''), {NOW}))");
            for Note { id, text, author, tags, created, updated, anchors } in notes {
                transaction.execute(&sql, params![id, text, author, serde_json::json!(tags).to_string(), created, updated])?;
                for Anchor { folder, first_commit, path, symbol, fingerprint, was_unique } in anchors {
                    let values = params![id, folder, first_commit, path, symbol, fingerprint, was_unique];
                    transaction.execute("INSERT INTO anchors VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", values)?;
                }
            }
            transaction.commit()
        });
        written.map_err(|cause| Error::File { path: self.path.clone(), cause: cause.into() })
    }
}
