//! The reports of bakeoffs, which hold the scores that their replays' receipts lack.

use rusqlite::OptionalExtension;
use serde::Serialize;

use crate::receipt::rows;
use crate::{Error, Receipts};

/// A row of the view `bakeoff_arms`, with what the bakeoff ran on.
#[derive(Debug, Serialize)]
pub struct BakeoffArm {
    bakeoff: String,
    at: String,
    arm: String,
    questions: u32,
    score: f64,
    /// The bakeoff's fixtures and repositories. A report from before it named them has none.
    files: Vec<String>,
    repos: Vec<String>,
}

impl Receipts {
    /// Stores a bakeoff's report, which is JSON.
    pub fn write_bakeoff(&self, id: &str, report: &str) -> Result<(), Error> {
        let written = self.database.execute("INSERT INTO bakeoffs (id, report) VALUES (?, ?)", [id, report]);
        written.map(drop).map_err(|cause| self.failed(cause))
    }

    /// The report of the bakeoff whose id starts so. `last` is the newest.
    pub fn bakeoff(&self, id: &str) -> Result<Option<String>, Error> {
        let sql = "SELECT report FROM bakeoffs WHERE ?1 IN ('last', substr(id, 1, length(?1))) ORDER BY rowid DESC";
        let found = self.database.query_row(sql, [id], |row| row.get(0));
        found.optional().map_err(|cause| self.failed(cause))
    }

    /// The arms of all bakeoffs, the newest first.
    pub fn bakeoff_arms(&self) -> Result<Vec<BakeoffArm>, Error> {
        let sql = "SELECT bakeoff, arms.at, arm, questions, score, report -> '$.files', report -> '$.repos'
            FROM bakeoff_arms AS arms JOIN bakeoffs ON id = bakeoff ORDER BY arms.at DESC";
        let list = |json: Option<String>| json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let arms = rows(&self.database, sql, [], |row| {
            let (bakeoff, at, arm, questions, score, files, repos) = row.try_into()?;
            Ok(BakeoffArm { bakeoff, at, arm, questions, score, files: list(files), repos: list(repos) })
        });
        arms.map_err(|cause| self.failed(cause))
    }
}
