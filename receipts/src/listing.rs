//! The runs behind a dashboard's counts.

use rusqlite::{Connection, Row, named_params};
use serde::Serialize;

use crate::Selection;
use crate::receipt::rows;

const LATEST_RUNS: u32 = 5;

/// Of a call and its run. One that ended because its search was cancelled is not the vendor's fault.
const IS_FAULT: &str = "status IN ('error', 'timeout') AND NOT (outcome = 'cancelled' AND error_class IS 'cancelled')";

/// One of the latest runs.
#[derive(Debug, Serialize)]
pub struct Recent {
    pub id: String,
    pub at: String,
    pub door: String,
    pub class: String,
    pub outcome: String,
    pub verdict: Option<String>,
    pub question: String,
    pub latency_ms: f64,
    pub hits: u32,
    pub faults: Vec<Fault>,
}

/// An expert that timed out or failed in a run.
#[derive(Debug, Serialize)]
pub struct Fault {
    pub expert: String,
    pub status: String,
}

/// The latest of the summed runs that are to be listed, and how many such runs there are.
pub(crate) fn latest(database: &Connection, selection: &Selection) -> rusqlite::Result<(Vec<Recent>, u32)> {
    let Selection { outcome, verdict, status, expert, vendor, error_class, .. } = selection;
    let filters = named_params! {
        ":outcome": outcome, ":verdict": verdict,
        ":status": status, ":expert": expert, ":vendor": vendor, ":error_class": error_class,
    };
    let listed = format!(
        "FROM real_runs
         WHERE (:outcome IS NULL OR outcome = :outcome OR (:outcome = 'empty' AND outcome = 'answered' AND hits = 0))
           AND (:verdict IS NULL OR verdict = :verdict)
           AND (coalesce(:status, :expert, :vendor, :error_class) IS NULL OR EXISTS (
               SELECT 1 FROM expert_calls WHERE run_id = id AND {IS_FAULT}
                   AND (:status IS NULL OR status = :status) AND (:expert IS NULL OR expert = :expert)
                   AND (:vendor IS NULL OR vendor = :vendor) AND (:error_class IS NULL OR error_class = :error_class)))"
    );
    let most = selection.latest.unwrap_or(LATEST_RUNS);
    let select = format!("SELECT * {listed} ORDER BY number DESC LIMIT {most}");
    let runs = rows(database, &select, filters, |row| recent(database, row))?;
    Ok((runs, database.query_row(&format!("SELECT count(*) {listed}"), filters, |row| row.get(0))?))
}

fn recent(database: &Connection, row: &Row) -> rusqlite::Result<Recent> {
    let id: String = row.get("id")?;
    let of_run = format!(
        "SELECT expert, status FROM runs JOIN expert_calls ON run_id = id WHERE id = ? AND {IS_FAULT} ORDER BY expert"
    );
    let faults = rows(database, &of_run, [&id], |call| Ok(Fault { expert: call.get(0)?, status: call.get(1)? }))?;
    Ok(Recent {
        id,
        at: row.get("at")?,
        door: row.get("door")?,
        class: row.get("class")?,
        outcome: row.get("outcome")?,
        verdict: row.get("verdict")?,
        question: row.get("question")?,
        latency_ms: row.get("latency_ms")?,
        hits: row.get("hits")?,
        faults,
    })
}
