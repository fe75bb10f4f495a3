//! A user's own SQL, which can only read.

use std::time::{Duration, Instant};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{self, ValueRef};
use rusqlite::{Connection, ErrorCode};
use serde_json::{Map, Value};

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
    /// How many more rows there were.
    pub omitted: usize,
}

impl Table {
    /// Each row with its columns' names.
    pub fn objects(&self) -> Vec<Map<String, Value>> {
        self.rows.iter().map(|row| self.columns.iter().cloned().zip(row.iter().cloned()).collect()).collect()
    }
}

/// Says whether the caller has given up.
pub type Cancelled = Box<dyn Fn() -> bool + Send>;

/// Why a query gave no result.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum QueryError {
    #[error("cannot run the query: it may only read. Use SELECT.")]
    Writes,
    #[error("cannot run the query: it ran past the limit of {} s. Narrow it.", MAX_TIME.as_secs())]
    TooSlow,
    #[error("cannot run the query: its result is too large. Add a LIMIT.")]
    TooLarge,
    #[error("cannot run the query: its parameter `{0}` has no value.")]
    Unbound(String),
    #[error("cannot run the query: it has no parameter `:{0}`.")]
    NoSuchParameter(String),
    #[error("cannot run the query: {0}")]
    Invalid(String),
}

impl From<rusqlite::Error> for QueryError {
    fn from(error: rusqlite::Error) -> QueryError {
        match error.sqlite_error_code() {
            Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly) => QueryError::Writes,
            Some(ErrorCode::OperationInterrupted) => QueryError::TooSlow,
            Some(ErrorCode::TooBig) => QueryError::TooLarge,
            _ if error.to_string().ends_with("because it is a view") => QueryError::Writes,
            _ => QueryError::Invalid(error.to_string()),
        }
    }
}

/// Runs one statement that reads, with values for its `:name`s. It takes the connection, which can never write again.
///
/// With `shown_bytes`, it keeps the rows that fit so many as lines of JSON, and only counts the others.
pub fn read_only(
    mut database: Connection,
    sql: &str,
    parameters: &[(String, Value)],
    shown_bytes: Option<usize>,
    cancelled: Cancelled,
) -> Result<Table, QueryError> {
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
    database.progress_handler(10_000, Some(move || cancelled() || Instant::now() > deadline))?;

    let mut statement = database.prepare(sql)?;
    bind(&mut statement, parameters)?;
    let mut columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
    // As keys of an object, two columns of one name would lose one.
    for at in 1..columns.len() {
        if columns[..at].contains(&columns[at]) {
            columns[at] = format!("{}:{}", columns[at], at + 1);
        }
    }
    let mut table = Table { columns, rows: Vec::new(), omitted: 0 };
    let mut results = statement.raw_query();
    let mut held = 0;
    let mut room = shown_bytes;
    while let Some(row) = results.next()? {
        if table.omitted > 0 {
            table.omitted += 1;
            continue;
        }
        let cells: Vec<ValueRef> = (0..table.columns.len()).map(|at| row.get_ref(at)).collect::<Result<_, _>>()?;
        // It is weighed before it is copied, as one row may be huge.
        let bytes: usize = cells.iter().map(|cell| cell.as_bytes().map_or(0, <[u8]>::len)).sum();
        if room.is_some_and(|room| bytes > room) {
            table.omitted = 1;
            continue;
        }
        held += bytes + cells.len() * size_of::<Value>();
        if held > MAX_RESULT_BYTES {
            return Err(QueryError::TooLarge);
        }
        let values: Vec<Value> = cells.into_iter().map(json).collect();
        match room.map(|room| room.checked_sub(serde_json::json!(values).to_string().len() + 1)) {
            Some(None) => table.omitted = 1,
            left => {
                room = left.flatten();
                table.rows.push(values);
            }
        }
    }
    Ok(table)
}

fn bind(statement: &mut rusqlite::Statement, parameters: &[(String, Value)]) -> Result<(), QueryError> {
    let name_at = |at| statement.parameter_name(at).unwrap_or("?").trim_start_matches([':', '@', '$']).to_owned();
    let names: Vec<String> = (1..=statement.parameter_count()).map(name_at).collect();
    if let Some((unknown, _)) = parameters.iter().find(|(name, _)| !names.contains(name)) {
        return Err(QueryError::NoSuchParameter(unknown.clone()));
    }
    for (name, at) in names.into_iter().zip(1..) {
        let (_, given) = parameters.iter().rfind(|(given, _)| *given == name).ok_or(QueryError::Unbound(name))?;
        // As text, a number would be greater than every count.
        let as_number = given.as_str().and_then(|text| text.parse().ok()).map(Value::Number);
        let value = match as_number.as_ref().unwrap_or(given) {
            Value::Null => types::Value::Null,
            Value::Bool(truth) => types::Value::from(*truth),
            Value::Number(number) => number.as_i64().map_or(number.as_f64().into(), types::Value::Integer),
            Value::String(text) => types::Value::Text(text.clone()),
            json => types::Value::Text(json.to_string()),
        };
        statement.raw_bind_parameter(at as usize, value)?;
    }
    Ok(())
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
