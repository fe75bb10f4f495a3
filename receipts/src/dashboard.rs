//! The figures that `quorum receipts` and the web page show: the file's own views, over a selection of runs.

use rusqlite::Connection;
use serde::Serialize;

use crate::listing::{self, Recent};
use crate::receipt::rows;
use crate::{Error, Receipts, Selection};

const FIGURES: &str = include_str!("migrations/5-figures.sql");
const LISTED_QUESTIONS: u32 = 20;

/// The finest grain that gives a chart of a readable number of bars.
const GRAIN: &str = "SELECT CASE WHEN days < 0.1 THEN 'minute' WHEN days < 5 THEN 'hour' ELSE 'day' END
    FROM (SELECT julianday(max(at)) - julianday(min(at)) AS days FROM real_runs)";

const VERDICTS: &str = "SELECT verdict, count(*) AS runs, 1.0 * count(*) / sum(count(*)) OVER () AS share
    FROM real_runs WHERE verdict IS NOT NULL GROUP BY verdict ORDER BY runs DESC, verdict";

/// A struct with a field for each column that it reads.
macro_rules! row {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* }) => {
        $(#[$doc])*
        #[derive(Debug, Serialize)]
        pub struct $name { $(pub $field: $type),* }

        impl $name {
            fn read(row: &rusqlite::Row) -> rusqlite::Result<$name> {
                Ok($name { $($field: row.get(stringify!($field))?),* })
            }
        }
    };
}

row! {
    /// Of the view `run_totals`.
    Totals { runs: u32, failed: u32, empty: u32, p50_ms: Option<f64>, p95_ms: Option<f64>, cancelled: u32 }
}
row! {
    /// Of `runs_over_time`.
    Period { grain: String, start: String, runs: u32, failed: u32, p50_ms: f64, p95_ms: f64, cancelled: u32 }
}
row! {
    /// Of `expert_figures`.
    ExpertFigures {
        expert: String, vendor: String, calls: u32, p50_ms: f64, p95_ms: f64, deadline_ms: f64,
        timeouts: u32, errors: u32, top_hit_share: f64
    }
}
row! {
    /// Of `expert_errors`.
    ExpertErrors {
        expert: String, vendor: String, error_class: Option<String>, calls: u32, last_error: Option<String>, last_run: String
    }
}
row! {
    /// Of `class_mix`.
    ClassShare { class: String, runs: u32, share: f64, p50_ms: f64, p95_ms: f64 }
}
row! {
    /// How many runs had a verdict.
    VerdictShare { verdict: String, runs: u32, share: f64 }
}
row! {
    /// Of `unanswered`.
    Unanswered { question: String, class: String, runs: u32, last_error: Option<String>, last_run: String }
}

/// Some runs, summed up.
#[derive(Debug, Serialize)]
pub struct Dashboard {
    /// Of them all.
    #[serde(flatten)]
    pub totals: Totals,
    /// How many older runs fit the selection too, and are in no figure.
    pub older_runs: u32,
    /// The oldest first. A period with no run is left out.
    pub periods: Vec<Period>,
    /// Each slot and vendor that was called.
    pub experts: Vec<ExpertFigures>,
    /// The commonest first.
    pub errors: Vec<ExpertErrors>,
    /// The commonest first.
    pub classes: Vec<ClassShare>,
    /// The commonest first.
    pub verdicts: Vec<VerdictShare>,
    /// The questions that most often got no hit.
    pub unanswered: Vec<Unanswered>,
    /// How many such questions there are.
    pub unanswered_count: u32,
    /// The newest first.
    pub recent: Vec<Recent>,
    /// How many runs that list would have, if it were whole.
    pub recent_count: u32,
}

impl Receipts {
    /// Sums up some runs.
    pub fn dashboard(&self, selection: &Selection) -> Result<Dashboard, Error> {
        self.figures(selection).map_err(|cause| self.failed(cause))
    }

    /// Every root that was really searched.
    pub fn repos(&self) -> Result<Vec<String>, Error> {
        let repos = rows(&self.database, "SELECT DISTINCT repo FROM real_runs", [], |row| row.get(0));
        let mut repos: Vec<String> = repos.map_err(|cause| self.failed(cause))?;
        // With ORDER BY, SQLite would sort every run.
        repos.sort();
        Ok(repos)
    }

    /// The questions that were really asked about a root, the commonest first: the last receipt's id, the text, and how often.
    pub fn most_asked(&self, repo: &str) -> Result<Vec<(String, String, u32)>, Error> {
        // A command such as `path A B` is recorded in words that no search would read in the same way.
        let sql = "SELECT id, question, count(*), max(number) FROM real_runs
             WHERE repo = ? AND outcome = 'answered' AND class <> 'unknown' AND reason NOT LIKE 'given by%'
             GROUP BY question ORDER BY 3 DESC, 4 DESC";
        rows(&self.database, sql, [repo], |row| row.try_into()).map_err(|cause| self.failed(cause))
    }

    fn figures(&self, selection: &Selection) -> rusqlite::Result<Dashboard> {
        // The sorts of all runs may not fit in memory.
        self.database.pragma_update(None, "temp_store", if selection.all { "FILE" } else { "MEMORY" })?;
        // Temporary objects hide those of the same name, until this is rolled back.
        let database = self.database.unchecked_transaction()?;
        let older_runs = selection.apply(&database)?;
        database.execute_batch(&FIGURES.replace("CREATE VIEW", "CREATE TEMP VIEW"))?;
        let (recent, recent_count) = listing::latest(&database, selection)?;
        let unanswered = "SELECT * FROM unanswered ORDER BY runs DESC, last_at DESC LIMIT ?";
        Ok(Dashboard {
            totals: database.query_row("SELECT * FROM run_totals", [], Totals::read)?,
            older_runs,
            experts: rows(&database, "SELECT * FROM expert_figures ORDER BY expert, vendor", [], ExpertFigures::read)?,
            errors: rows(&database, "SELECT * FROM expert_errors ORDER BY calls DESC", [], ExpertErrors::read)?,
            classes: rows(&database, "SELECT * FROM class_mix ORDER BY runs DESC, class", [], ClassShare::read)?,
            verdicts: rows(&database, VERDICTS, [], VerdictShare::read)?,
            unanswered: rows(
                &database,
                unanswered,
                [selection.questions.unwrap_or(LISTED_QUESTIONS)],
                Unanswered::read,
            )?,
            unanswered_count: database.query_row("SELECT count(*) FROM unanswered", [], |row| row.get(0))?,
            recent,
            recent_count,
            periods: periods(&database, selection)?,
        })
    }
}

/// It shifts the runs' times, so it comes after all else.
fn periods(database: &Connection, selection: &Selection) -> rusqlite::Result<Vec<Period>> {
    let grain: String = database.query_row(GRAIN, [], |row| row.get(0))?;
    selection.use_local_time(database)?;
    rows(database, "SELECT * FROM runs_over_time WHERE grain = ? ORDER BY start", [grain], Period::read)
}
