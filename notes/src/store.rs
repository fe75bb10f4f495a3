//! The file of notes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use quorum_sqlite::{FileError, Schema};
use rusqlite::{Connection, TransactionBehavior, params};

use crate::{Anchor, Note};

const SCHEMA: Schema = Schema {
    // "QRMn"
    application_id: 0x5152_4d6e,
    migrations: &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")],
    writes_often: false,
};
const NOW: &str = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')";

/// An open file of notes, which many processes may use at once.
pub struct Store {
    pub(crate) database: Connection,
    pub(crate) path: PathBuf,
}

impl Store {
    /// Opens the file, which is made or migrated if need be.
    pub fn open(path: &Path) -> Result<Store, FileError> {
        Ok(Store { database: SCHEMA.open(path)?, path: path.to_owned() })
    }

    /// The notes of all repositories, the oldest first. With no file there are none, and none is made.
    pub fn read(path: &Path) -> Result<Vec<Note>, FileError> {
        if !path.exists() {
            return Ok(Vec::new());
        }
        let mut store = Store::open(path)?;
        store.select().map_err(|cause| FileError::at(path, cause))
    }

    fn select(&mut self) -> rusqlite::Result<Vec<Note>> {
        let database = self.database.transaction()?;
        let mut anchors = anchors_by_owner(&database, "anchors")?;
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
    pub fn write(&mut self, removed: &[&str], notes: &[Note]) -> Result<(), FileError> {
        let written = self.database.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|transaction| {
            for id in removed.iter().copied().chain(notes.iter().map(|note| note.id.as_str())) {
                transaction.execute("DELETE FROM anchors WHERE note_id = ?1", [id])?;
                transaction.execute("DELETE FROM notes WHERE id = ?1", [id])?;
            }
            let sql = format!("INSERT INTO notes VALUES (?1, ?2, ?3, ?4, coalesce(nullif(?5, ''), {NOW}), coalesce(nullif(?6, ''), {NOW}))");
            for Note { id, text, author, tags, created, updated, anchors } in notes {
                transaction.execute(&sql, params![id, text, author, serde_json::json!(tags).to_string(), created, updated])?;
                for anchor in anchors {
                    insert_anchor(&transaction, "anchors", id, anchor)?;
                }
            }
            transaction.commit()
        });
        written.map_err(|cause| FileError::at(&self.path, cause))
    }
}

/// The tables of anchors have the same columns, of which the first is the id of a note or of an item.
pub(crate) fn anchors_by_owner(database: &Connection, table: &str) -> rusqlite::Result<HashMap<String, Vec<Anchor>>> {
    let mut anchors = HashMap::<String, Vec<Anchor>>::new();
    let mut statement = database.prepare(&format!("SELECT * FROM {table} ORDER BY rowid"))?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (owner, folder, first_commit, path, symbol, fingerprint, was_unique) = row.try_into()?;
        anchors.entry(owner).or_default().push(Anchor { folder, first_commit, path, symbol, fingerprint, was_unique });
    }
    Ok(anchors)
}

pub(crate) fn insert_anchor(database: &Connection, table: &str, owner: &str, anchor: &Anchor) -> rusqlite::Result<()> {
    let Anchor { folder, first_commit, path, symbol, fingerprint, was_unique } = anchor;
    let values = params![owner, folder, first_commit, path, symbol, fingerprint, was_unique];
    database.execute(&format!("INSERT INTO {table} VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"), values).map(drop)
}
