//! The graph as a SQLite database.

use rusqlite::{Connection, params};

use super::Extract;
use crate::Error;

/// Made last, which is quicker than to keep them up.
const INDEXES: &str = "CREATE INDEX edges_by_source ON stored_edges (from_id);
    CREATE INDEX edges_by_target ON stored_edges (to_id);
    CREATE INDEX symbols_by_name ON stored_symbols (name);
    CREATE INDEX symbols_by_file ON stored_symbols (file_id)";

pub(crate) fn bytes(extract: &Extract) -> Result<Vec<u8>, Error> {
    fill(extract).and_then(|mut database| Ok(database.serialize("main")?.to_vec())).map_err(failed)
}

fn failed(cause: rusqlite::Error) -> Error {
    Error::Failed(format!("cannot put the graph into SQLite: {cause}"))
}

fn fill(extract: &Extract) -> rusqlite::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    let transaction = database.transaction()?;
    transaction.execute_batch(include_str!("graph.sql"))?;
    insert(extract, &transaction)?;
    transaction.execute_batch(INDEXES)?;
    transaction.commit().map(|()| database)
}

fn insert(extract: &Extract, database: &Connection) -> rusqlite::Result<()> {
    let mut files = database.prepare("INSERT INTO stored_files VALUES (?, ?, ?)")?;
    let mut symbols = database.prepare("INSERT INTO stored_symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for file in extract.graph.files().filter(|&file| extract.holds(file)) {
        files.execute(params![file.id.0, file.path(), file.language().map(|language| language.as_str())])?;
        for node in std::iter::once(file.node()).chain(file.definitions()) {
            let definition = Some(node).filter(|node| !node.is_file());
            symbols.execute(params![
                node.id.0,
                file.id.0,
                definition.map(|node| node.name()),
                definition.map(|node| node.qualified()),
                node.kind().as_str(),
                node.line(),
                node.end_line(),
                definition.map(|node| node.parent().unwrap_or(file.node()).id.0),
                node.is_test(),
                node.is_exported(),
            ])?;
        }
    }
    let mut edges = database.prepare("INSERT INTO stored_edges VALUES (?, ?, ?, ?, ?)")?;
    extract.links().try_for_each(|link| {
        edges.execute(params![link.from.id.0, link.to.id.0, link.kind, link.site, link.provenance.as_str()]).map(drop)
    })
}
