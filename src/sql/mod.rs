//! A user's SQL, or a saved query, on the graph.

use crate::render::wording::listed;
use quorum_sqlite::{QueryError, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use crate::export::{Extract, sqlite};
use crate::router::Door;
use crate::{Error, Router};

const MAX_STATEMENT_BYTES: usize = 16 << 10;

pub(crate) const VIEWS: &str = "symbols(id, path, name, qualified, kind, line, end_line, parent_id, language, is_test, is_exported) \
    and edges(kind, from_id, from_path, from_name, from_qualified, to_id, to_path, to_name, to_qualified, site, provenance)";

/// A query that the config names.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"sql\": \"SELECT …\"}, or null")]
pub(crate) struct SavedQuery {
    /// One statement on the views `symbols` and `edges`. Each `:name` in it is a parameter.
    pub(crate) sql: String,
    /// What it finds.
    #[serde(default)]
    pub(crate) description: String,
}

pub(crate) struct Statement {
    /// SQL, or the name of a saved query.
    pub(crate) text: String,
    pub(crate) parameters: Vec<(String, serde_json::Value)>,
    pub(crate) with_ambiguous: bool,
}

impl Router {
    pub(crate) async fn select(
        &self,
        statement: Statement,
        door: Door,
        cancel: CancellationToken,
    ) -> Result<Table, Error> {
        let Statement { text, parameters, with_ambiguous } = statement;
        if text.len() > MAX_STATEMENT_BYTES {
            return Err(Error::Usage(format!("the query is over the limit of {} KB.", MAX_STATEMENT_BYTES >> 10)));
        }
        let sql = match self.queries.get(text.trim()) {
            Some(saved) => saved.sql.clone(),
            None if text.split_whitespace().nth(1).is_some() => text,
            None => {
                let known =
                    if self.queries.is_empty() { "none".to_owned() } else { listed(self.queries.keys().cloned(), 20) };
                return Err(Error::Usage(format!(
                    "`{text}` is neither SQL nor a saved query. The config has {known}."
                )));
            }
        };
        let stop = cancel.clone();
        let run = move |index: &quorum_index::Snapshot| {
            let database = sqlite::in_memory(&Extract { graph: index.graph(), scope: None, with_ambiguous })?;
            let result = quorum_sqlite::read_only(database, &sql, &parameters, Box::new(move || stop.is_cancelled()));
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
