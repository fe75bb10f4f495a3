//! The figures that `quorum receipts` shows.

use serde::Serialize;

use crate::receipt::rows;
use crate::{Error, Receipts};

/// Which runs to sum up. The default is all real use, without bakeoffs and check-ups.
#[derive(Default)]
pub struct Selection {
    /// Only those in this root.
    pub repo: Option<String>,
    /// Those of the bakeoff whose id starts so, instead. `last` is the newest.
    pub bakeoff: Option<String>,
    /// Only those of this arm.
    pub arm: Option<String>,
}

/// Stands in for the tables of the same names.
const SELECTED: &str = "WITH runs AS (
        SELECT rowid, * FROM main.runs
        WHERE coalesce(repo = ?1, ?1 IS NULL) AND coalesce(arm = ?3, ?3 IS NULL) AND CASE
            WHEN ?2 IS NULL THEN door NOT IN ('bakeoff', 'doctor')
            WHEN ?2 = 'last' THEN bakeoff = (SELECT bakeoff FROM main.runs WHERE door = 'bakeoff' ORDER BY rowid DESC)
            ELSE substr(bakeoff, 1, length(?2)) = ?2 END),
    expert_calls AS (SELECT * FROM main.expert_calls WHERE run_id IN (SELECT id FROM runs)),
    top_hits AS (SELECT * FROM main.top_hits WHERE run_id IN (SELECT id FROM runs))";

/// Some runs, summed up.
#[derive(Debug, Serialize)]
pub struct Dashboard {
    /// How many there are.
    pub runs: u32,
    /// How many of them gave no answer.
    pub failed: u32,
    /// Each slot and vendor that was ever called.
    pub experts: Vec<ExpertFigures>,
    /// The commonest first.
    pub classes: Vec<ClassShare>,
    /// The newest first.
    pub recent: Vec<Recent>,
}

/// One vendor in one slot, over the runs in which it was called.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct ExpertFigures {
    pub expert: String,
    pub vendor: String,
    pub calls: u32,
    pub p50_ms: f64,
    pub p95_ms: f64,
    pub timeouts: u32,
    pub errors: u32,
    /// Of all runs' top hits, the share that it voted for. Several experts may vote for one hit.
    pub top_hit_share: f64,
}

/// One class of questions.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct ClassShare {
    pub class: String,
    pub runs: u32,
    pub share: f64,
    pub p50_ms: f64,
    pub p95_ms: f64,
}

/// One of the latest runs.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "they are those of a receipt")]
pub struct Recent {
    pub id: String,
    pub at: String,
    pub class: String,
    pub outcome: String,
    pub question: String,
}

/// Percentiles are by nearest rank, so each is a latency that really occurred.
const PERCENTILES: &str =
    "min(latency_ms) FILTER (WHERE place >= 0.50) AS p50, min(latency_ms) FILTER (WHERE place >= 0.95) AS p95";

impl Receipts {
    /// Sums up some runs.
    pub fn dashboard(&self, selection: &Selection) -> Result<Dashboard, Error> {
        self.figures(selection).map_err(|cause| self.failed(cause))
    }

    /// The questions that were really asked about a root, the commonest first: the last receipt's id, the text, and how often.
    pub fn most_asked(&self, repo: &str) -> Result<Vec<(String, String, u32)>, Error> {
        // A command such as `path A B` is recorded in words that no search would read in the same way.
        let sql = format!(
            "{SELECTED} SELECT id, question, count(*), max(rowid) FROM runs
             WHERE outcome = 'answered' AND class <> 'unknown' AND reason NOT LIKE 'given by%'
             GROUP BY question ORDER BY 3 DESC, 4 DESC"
        );
        rows(&self.database, &sql, [Some(repo), None, None], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
            .map_err(|cause| self.failed(cause))
    }

    fn figures(&self, Selection { repo, bakeoff, arm }: &Selection) -> rusqlite::Result<Dashboard> {
        let (database, selection) = (self.database.unchecked_transaction()?, [repo, bakeoff, arm]);
        let totals = format!("{SELECTED} SELECT count(*), count(*) FILTER (WHERE outcome = 'failed') FROM runs");
        let (runs, failed) = database.query_row(&totals, selection, |row| Ok((row.get(0)?, row.get(1)?)))?;
        let by_expert = format!(
            "{SELECTED} SELECT expert, vendor, count(*), {PERCENTILES}, sum(status = 'timeout'), sum(status = 'error'),
                    coalesce(1.0 * sum(votes) / (SELECT count(*) FROM top_hits), 0.0)
             FROM (SELECT *, cume_dist() OVER (PARTITION BY expert, vendor ORDER BY latency_ms) AS place,
                          (SELECT count(*) FROM votes WHERE run_id = calls.run_id AND expert = calls.expert) AS votes
                   FROM expert_calls AS calls WHERE status NOT IN ('gated', 'indexing'))
             GROUP BY expert, vendor"
        );
        let experts = rows(&database, &by_expert, selection, |row| {
            let (expert, vendor, calls, p50_ms, p95_ms, timeouts, errors, top_hit_share) = row.try_into()?;
            Ok(ExpertFigures { expert, vendor, calls, p50_ms, p95_ms, timeouts, errors, top_hit_share })
        })?;
        let by_class = format!(
            "{SELECTED} SELECT class, count(*), 1.0 * count(*) / (SELECT count(*) FROM runs), {PERCENTILES}
             FROM (SELECT class, latency_ms, cume_dist() OVER (PARTITION BY class ORDER BY latency_ms) AS place FROM runs)
             GROUP BY class ORDER BY count(*) DESC, class"
        );
        let classes = rows(&database, &by_class, selection, |row| {
            let (class, runs, share, p50_ms, p95_ms) = row.try_into()?;
            Ok(ClassShare { class, runs, share, p50_ms, p95_ms })
        })?;
        let recent = rows(
            &database,
            &format!("{SELECTED} SELECT id, at, class, outcome, question FROM runs ORDER BY rowid DESC LIMIT 5"),
            selection,
            |row| {
                let (id, at, class, outcome, question) = row.try_into()?;
                Ok(Recent { id, at, class, outcome, question })
            },
        )?;
        Ok(Dashboard { runs, failed, experts, classes, recent })
    }
}
