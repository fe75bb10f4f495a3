//! The figures that `quorum receipts` shows.

use serde::Serialize;

use crate::receipt::rows;
use crate::{Error, Receipts};

/// All runs, summed up.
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
    /// Sums up all runs.
    pub fn dashboard(&self) -> Result<Dashboard, Error> {
        self.figures().map_err(|cause| self.failed(cause))
    }

    fn figures(&self) -> rusqlite::Result<Dashboard> {
        let database = self.database.unchecked_transaction()?;
        let totals = "SELECT count(*), count(*) FILTER (WHERE outcome = 'failed') FROM runs";
        let (runs, failed) = database.query_row(totals, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let by_expert = format!(
            "SELECT expert, vendor, count(*), {PERCENTILES}, sum(status = 'timeout'), sum(status = 'error'),
                    coalesce(1.0 * sum(votes) / (SELECT count(*) FROM top_hits), 0.0)
             FROM (SELECT *, cume_dist() OVER (PARTITION BY expert, vendor ORDER BY latency_ms) AS place,
                          (SELECT count(*) FROM votes WHERE run_id = calls.run_id AND expert = calls.expert) AS votes
                   FROM expert_calls AS calls WHERE status NOT IN ('gated', 'indexing'))
             GROUP BY expert, vendor"
        );
        let experts = rows(&database, &by_expert, [], |row| {
            let (expert, vendor, calls, p50_ms, p95_ms, timeouts, errors, top_hit_share) = row.try_into()?;
            Ok(ExpertFigures { expert, vendor, calls, p50_ms, p95_ms, timeouts, errors, top_hit_share })
        })?;
        let by_class = format!(
            "SELECT class, count(*), 1.0 * count(*) / (SELECT count(*) FROM runs), {PERCENTILES}
             FROM (SELECT class, latency_ms, cume_dist() OVER (PARTITION BY class ORDER BY latency_ms) AS place FROM runs)
             GROUP BY class ORDER BY count(*) DESC, class"
        );
        let classes = rows(&database, &by_class, [], |row| {
            let (class, runs, share, p50_ms, p95_ms) = row.try_into()?;
            Ok(ClassShare { class, runs, share, p50_ms, p95_ms })
        })?;
        let recent = rows(
            &database,
            "SELECT id, at, class, outcome, question FROM runs ORDER BY rowid DESC LIMIT 5",
            [],
            |row| {
                let (id, at, class, outcome, question) = row.try_into()?;
                Ok(Recent { id, at, class, outcome, question })
            },
        )?;
        Ok(Dashboard { runs, failed, experts, classes, recent })
    }
}
