//! The figures that `quorum receipts` and the web page show: the file's own views, over a selection of runs.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::receipt::rows;
use crate::{Error, Receipts};

const FIGURES: &str = include_str!("migrations/2-figures.sql");
const LATEST_RUNS: u16 = 5;
const LISTED_ROWS: u32 = 20;

/// Which runs to sum up. The default is all real use, without bakeoffs and check-ups.
#[derive(Default, Deserialize)]
pub struct Selection {
    /// Only those in this root, or in a group with a top hit in it.
    pub repo: Option<String>,
    /// Only those through this door.
    pub door: Option<String>,
    /// Only those of the last so many hours.
    pub hours: Option<u32>,
    /// Those of the bakeoff whose id starts so, instead. `last` is the newest.
    pub bakeoff: Option<String>,
    /// Only those of this arm.
    pub arm: Option<String>,
    /// How many of the latest to list.
    pub latest: Option<u16>,
}

const SELECT: &str = "CREATE TEMP TABLE real_runs AS SELECT rowid AS number, * FROM runs
    WHERE (?1 IS NULL OR repo = ?1 OR id IN (SELECT run_id FROM top_hits WHERE repo = ?1))
        AND coalesce(arm = ?3, ?3 IS NULL) AND coalesce(door = ?4, true)
        AND coalesce(at >= strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -?5 || ' hours'), true) AND CASE
            WHEN ?2 IS NULL THEN ?4 IS NOT NULL OR door NOT IN ('bakeoff', 'doctor')
            WHEN ?2 = 'last' THEN bakeoff = (SELECT bakeoff FROM runs WHERE door = 'bakeoff' ORDER BY rowid DESC)
            ELSE substr(bakeoff, 1, length(?2)) = ?2 END";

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
    Totals { runs: u32, failed: u32, empty: u32, p50_ms: Option<f64>, p95_ms: Option<f64> }
}
row! {
    /// Of `runs_over_time`.
    Period { grain: String, start: String, runs: u32, failed: u32, p50_ms: f64, p95_ms: f64 }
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
row! {
    /// One of the latest runs.
    Recent { id: String, at: String, door: String, class: String, outcome: String, verdict: Option<String>, question: String, latency_ms: f64, hits: u32 }
}

/// Some runs, summed up.
#[derive(Debug, Serialize)]
pub struct Dashboard {
    /// Of them all.
    #[serde(flatten)]
    pub totals: Totals,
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
    /// The newest first.
    pub recent: Vec<Recent>,
}

impl Receipts {
    /// Sums up some runs.
    pub fn dashboard(&self, selection: &Selection) -> Result<Dashboard, Error> {
        self.figures(selection).map_err(|cause| self.failed(cause))
    }

    /// Every root that was really searched.
    pub fn repos(&self) -> Result<Vec<String>, Error> {
        rows(&self.database, "SELECT DISTINCT repo FROM real_runs ORDER BY 1", [], |row| row.get(0))
            .map_err(|cause| self.failed(cause))
    }

    /// The questions that were really asked about a root, the commonest first: the last receipt's id, the text, and how often.
    pub fn most_asked(&self, repo: &str) -> Result<Vec<(String, String, u32)>, Error> {
        // A command such as `path A B` is recorded in words that no search would read in the same way.
        let sql = "SELECT id, question, count(*), max(number) FROM real_runs
             WHERE repo = ? AND outcome = 'answered' AND class <> 'unknown' AND reason NOT LIKE 'given by%'
             GROUP BY question ORDER BY 3 DESC, 4 DESC";
        rows(&self.database, sql, [repo], |row| row.try_into()).map_err(|cause| self.failed(cause))
    }

    fn figures(
        &self,
        Selection { repo, door, hours, bakeoff, arm, latest }: &Selection,
    ) -> rusqlite::Result<Dashboard> {
        self.database.pragma_update(None, "temp_store", "MEMORY")?;
        // Temporary objects hide those of the same name, until this is rolled back.
        let database = self.database.unchecked_transaction()?;
        database.execute(SELECT, params![repo, bakeoff, arm, door, hours])?;
        database.execute_batch(&FIGURES.replace("CREATE VIEW", "CREATE TEMP VIEW"))?;
        let grain: String = database.query_row(GRAIN, [], |row| row.get(0))?;
        let unanswered = "SELECT * FROM unanswered ORDER BY runs DESC, last_at DESC LIMIT ?";
        let recent = "SELECT * FROM real_runs ORDER BY number DESC LIMIT ?";
        Ok(Dashboard {
            totals: database.query_row("SELECT * FROM run_totals", [], Totals::read)?,
            periods: rows(
                &database,
                "SELECT * FROM runs_over_time WHERE grain = ? ORDER BY start",
                [grain],
                Period::read,
            )?,
            experts: rows(&database, "SELECT * FROM expert_figures ORDER BY expert, vendor", [], ExpertFigures::read)?,
            errors: rows(&database, "SELECT * FROM expert_errors ORDER BY calls DESC", [], ExpertErrors::read)?,
            classes: rows(&database, "SELECT * FROM class_mix ORDER BY runs DESC, class", [], ClassShare::read)?,
            verdicts: rows(&database, VERDICTS, [], VerdictShare::read)?,
            unanswered: rows(&database, unanswered, [LISTED_ROWS], Unanswered::read)?,
            recent: rows(&database, recent, [latest.unwrap_or(LATEST_RUNS)], Recent::read)?,
        })
    }
}
