//! A user's own SQL, which can only read.

use std::time::{Duration, Instant};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};
use serde_json::Value;

use crate::{Error, Receipts};

const MAX_TIME: Duration = Duration::from_secs(10);
const MAX_VALUE_BYTES: i32 = 16 << 20;
const MAX_RESULT_BYTES: usize = 256 << 20;

/// A query's result.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// The names of its columns.
    pub columns: Vec<String>,
    /// A value for each column. A blob is given in hexadecimal.
    pub rows: Vec<Vec<Value>>,
}

impl Receipts {
    /// Runs one statement that reads. It takes the connection, which can never write again.
    pub fn query(mut self, sql: &str) -> Result<Table, Error> {
        run(&mut self.database, sql).map_err(|error| {
            Error::Query(match error.sqlite_error_code() {
                Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => {
                    "receipts are read-only. Use SELECT.".to_owned()
                }
                Some(ErrorCode::OperationInterrupted) => {
                    format!("it ran past the limit of {} s. Narrow it.", MAX_TIME.as_secs())
                }
                Some(ErrorCode::TooBig) => "its result is too large. Add a LIMIT.".to_owned(),
                _ => format!("{error}. The tables are runs, expert_calls, top_hits and votes."),
            })
        })
    }
}

fn run(database: &mut Connection, sql: &str) -> rusqlite::Result<Table> {
    database.pragma_update(None, "query_only", true)?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    // `query_only` alone would still let ATTACH and VACUUM INTO make files, and a pragma undo it.
    database.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Function { .. } | AuthAction::Recursive => {
            Authorization::Allow
        }
        AuthAction::Pragma { pragma_name: "table_info" | "table_list" | "index_list", .. } => Authorization::Allow,
        AuthAction::Pragma {
            pragma_name: "user_version" | "application_id" | "journal_mode" | "integrity_check",
            pragma_value: None,
        } => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    let deadline = Instant::now() + MAX_TIME;
    database.progress_handler(10_000, Some(move || Instant::now() > deadline))?;

    let mut statement = database.prepare(sql)?;
    let mut columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
    // As keys of an object, two columns of one name would lose one.
    for at in 1..columns.len() {
        if columns[..at].contains(&columns[at]) {
            columns[at] = format!("{}:{}", columns[at], at + 1);
        }
    }
    let mut bytes = 0;
    let rows = statement.query_map([], |row| {
        let values =
            (0..columns.len()).map(|column| row.get_ref(column).map(json)).collect::<rusqlite::Result<Vec<_>>>()?;
        bytes += values.iter().map(|value| size_of::<Value>() + value.as_str().map_or(0, str::len)).sum::<usize>();
        let too_big = || rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_TOOBIG), None);
        if bytes > MAX_RESULT_BYTES { Err(too_big()) } else { Ok(values) }
    })?;
    Ok(Table { rows: rows.collect::<rusqlite::Result<_>>()?, columns })
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
    }
}
