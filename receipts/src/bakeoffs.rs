//! The reports of bakeoffs, which hold the scores that their replays' receipts lack.

use rusqlite::OptionalExtension;
use serde::Serialize;

use crate::receipt::rows;
use crate::{Error, Receipts};

/// A row of the view `bakeoff_arms`.
#[derive(Debug, Serialize)]
pub struct BakeoffArm {
    bakeoff: String,
    at: String,
    arm: String,
    questions: u32,
    score: f64,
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
        let sql = "SELECT bakeoff, at, arm, questions, score FROM bakeoff_arms ORDER BY at DESC";
        let arms = rows(&self.database, sql, [], |row| {
            let (bakeoff, at, arm, questions, score) = row.try_into()?;
            Ok(BakeoffArm { bakeoff, at, arm, questions, score })
        });
        arms.map_err(|cause| self.failed(cause))
    }
}
