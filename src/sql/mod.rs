//! A user's SQL, or a saved query, on the graph.

mod table;
mod views;

use std::sync::Arc;

use quorum_index::Snapshot;
use quorum_sqlite::{QueryError, Table};
use rusqlite::Connection;
use tokio_util::sync::CancellationToken;

use crate::render::wording::listed;
use crate::router::Door;
use crate::{Error, Router};
use table::Source;

const MAX_STATEMENT_BYTES: usize = 16 << 10;

pub(crate) const VIEWS: &str = "symbols(id, path, name, qualified, kind, line, end_line, parent_id, language, is_test, is_exported) \
    and edges(kind, from_id, from_path, from_name, from_qualified, to_id, to_path, to_name, to_qualified, site, provenance)";

pub(crate) struct Statement {
    /// SQL, or the name of a saved query.
    pub(crate) text: String,
    pub(crate) parameters: Vec<(String, serde_json::Value)>,
    pub(crate) with_ambiguous: bool,
    /// For a door that shows only so many bytes of rows. The others are just counted.
    pub(crate) shown_bytes: Option<usize>,
}

fn with_views(source: &Source) -> rusqlite::Result<Connection> {
    let database = Connection::open_in_memory()?;
    table::create::<views::Symbols>(&database, source)?;
    table::create::<views::Edges>(&database, source)?;
    // SQLite connects a virtual table when it is first named, which the guard on users' SQL would refuse.
    database.prepare("SELECT 1 FROM symbols, edges")?;
    Ok(database)
}

impl Router {
    pub(crate) async fn select(
        &self,
        statement: Statement,
        door: Door,
        cancel: CancellationToken,
    ) -> Result<Table, Error> {
        let Statement { text, parameters, with_ambiguous, shown_bytes } = statement;
        if text.len() > MAX_STATEMENT_BYTES {
            return Err(Error::Usage(format!("the query is over the limit of {} KB.", MAX_STATEMENT_BYTES >> 10)));
        }
        let sql = match self.queries.get(text.trim()) {
            Some(saved) => saved.sql.clone(),
            None if text.trim().contains(|c: char| c.is_whitespace() || c == '(' || c == '*') => text,
            None => {
                let known =
                    if self.queries.is_empty() { "none".to_owned() } else { listed(self.queries.keys().cloned(), 20) };
                return Err(Error::Usage(format!(
                    "`{text}` is neither SQL nor a saved query. The config has {known}."
                )));
            }
        };
        let stop = cancel.clone();
        let run = move |index: &Arc<Snapshot>| {
            let database = with_views(&Source { index: Arc::clone(index), with_ambiguous })
                .map_err(|cause| Error::Failed(format!("cannot show the graph to SQLite: {cause}")))?;
            let cancelled = Box::new(move || stop.is_cancelled());
            let result = quorum_sqlite::read_only(database, &sql, &parameters, shown_bytes, cancelled);
            result.map_err(|error| match (&error, door) {
                (QueryError::Invalid(_), _) => Error::Usage(format!("{error}. The views are {VIEWS}.")),
                (QueryError::Unbound(name), Door::Cli) => {
                    Error::Usage(format!("{error} Give it as --param {name}=VALUE."))
                }
                (QueryError::Unbound(_), _) => Error::Usage(format!("{error} Give it in `params`.")),
                _ => Error::Usage(error.to_string()),
            })
        };
        cancel.run_until_cancelled(self.with_index(door, run)).await.ok_or(Error::Cancelled)?
    }
}
