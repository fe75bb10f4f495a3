//! The worklog's tables, in the file of notes.

use std::collections::HashMap;
use std::path::Path;

use quorum_sqlite::FileError;
use rusqlite::{Connection, Row, TransactionBehavior, params};

use crate::store::{anchors_by_owner, insert_anchor};
use crate::work::{Entry, Item, Kind, Status};
use crate::{Anchor, Store};

impl Store {
    /// The items of all repositories, in the order in which they came here. With no file there are none, and none is made.
    pub fn read_work(path: &Path) -> Result<Vec<Item>, FileError> {
        if !path.exists() {
            return Ok(Vec::new());
        }
        let mut store = Store::open(path)?;
        let items = store.database.transaction().and_then(|transaction| select_items(&transaction));
        items.map_err(|cause| FileError::at(path, cause))
    }

    /// Merges items into the stored ones, all or nothing. Statuses and comments are only ever added, so writers at
    /// once lose nothing. Of two titles, kinds and sets of anchors, the later `updated` stays.
    pub fn merge_work(&mut self, items: &[Item]) -> Result<(), FileError> {
        let merged = self.database.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|transaction| {
            for item in items {
                merge_head(&transaction, item)?;
                merge_entries(&transaction, item)?;
            }
            transaction.commit()
        });
        merged.map_err(|cause| FileError::at(&self.path, cause))
    }
}

fn select_items(database: &Connection) -> rusqlite::Result<Vec<Item>> {
    let mut anchors = anchors_by_owner(database, "work_anchors")?;
    let mut statuses = statuses_by_item(database)?;
    let sql = "SELECT id, title, kind, updated, folder, first_commit, path FROM work_items ORDER BY rowid";
    let mut statement = database.prepare(sql)?;
    let items = statement.query_map([], |row| {
        let (id, title, kind, updated, folder, first_commit, path): (String, _, String, _, _, _, _) = row.try_into()?;
        Ok(Item {
            title,
            kind: Kind::named(&kind).unwrap_or(Kind::Task),
            updated,
            home: Anchor { folder, first_commit, path, ..Anchor::default() },
            anchors: anchors.remove(&id).unwrap_or_default(),
            statuses: statuses.remove(&id).unwrap_or_default(),
            id,
        })
    });
    items?.collect()
}

fn statuses_by_item(database: &Connection) -> rusqlite::Result<HashMap<String, Vec<Status>>> {
    let mut comments = HashMap::<(String, String), Vec<Entry>>::new();
    let mut statement = database.prepare("SELECT * FROM work_comments ORDER BY created, rowid")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        comments.entry((row.get("item_id")?, row.get("status_id")?)).or_default().push(entry(row)?);
    }

    let mut statuses = HashMap::<String, Vec<Status>>::new();
    let mut statement = database.prepare("SELECT * FROM work_statuses ORDER BY created, rowid")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let item_id: String = row.get("item_id")?;
        let entry = entry(row)?;
        let comments = comments.remove(&(item_id.clone(), entry.id.clone())).unwrap_or_default();
        statuses.entry(item_id).or_default().push(Status { entry, comments });
    }
    Ok(statuses)
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry { id: row.get("id")?, text: row.get("text")?, author: row.get("author")?, created: row.get("created")? })
}

fn merge_head(database: &Connection, item: &Item) -> rusqlite::Result<()> {
    let sql = "INSERT INTO work_items VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
        ON CONFLICT (id) DO UPDATE SET title = ?2, kind = ?3, updated = ?4 WHERE updated < ?4";
    let Anchor { folder, first_commit, path, .. } = &item.home;
    let values = params![item.id, item.title, item.kind.as_str(), item.updated, folder, first_commit, path];
    if database.execute(sql, values)? == 0 {
        return Ok(());
    }
    database.execute("DELETE FROM work_anchors WHERE item_id = ?1", [&item.id])?;
    for anchor in &item.anchors {
        insert_anchor(database, "work_anchors", &item.id, anchor)?;
    }
    Ok(())
}

fn merge_entries(database: &Connection, item: &Item) -> rusqlite::Result<()> {
    for Status { entry: status, comments } in &item.statuses {
        database.execute(
            "INSERT OR IGNORE INTO work_statuses VALUES (?1, ?2, ?3, ?4, ?5)",
            params![item.id, status.id, status.text, status.author, status.created],
        )?;
        for comment in comments {
            database.execute(
                "INSERT OR IGNORE INTO work_comments VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                params![item.id, status.id, comment.id, comment.text, comment.author, comment.created],
            )?;
        }
    }
    Ok(())
}
