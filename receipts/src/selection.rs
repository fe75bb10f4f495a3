//! Which runs a dashboard sums up, and which of those it lists.

use rusqlite::{Connection, named_params};
use serde::{Deserialize, Deserializer};

/// How many of the latest runs are summed up, unless all are asked for. Exact percentiles take a sort.
const SUMMED_RUNS: u32 = 5_000;

/// Which runs to sum up. The default is the latest of real use, without bakeoffs and check-ups.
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
    /// Every one that fits, rather than only the latest.
    #[serde(default)]
    pub all: bool,
    /// The reader's time zone, as pairs of a Unix time and the minutes ahead of UTC from then on. With any, periods
    /// start by the reader's clock.
    #[serde(default, deserialize_with = "from_json")]
    pub utc_offsets: Vec<(i64, i16)>,
    /// How many of the questions with no answer to list.
    pub questions: Option<u32>,

    /// How many of the latest to list. This field and those below narrow that list, and no figure.
    pub latest: Option<u32>,
    /// List those with this outcome, or with `empty`, those answered with no hit.
    pub outcome: Option<String>,
    /// List those with this verdict.
    pub verdict: Option<String>,
    /// List those in which an expert ended so: `timeout` or `error`.
    pub status: Option<String>,
    /// List those in which this slot timed out or failed.
    pub expert: Option<String>,
    /// The same, for a vendor.
    pub vendor: Option<String>,
    /// The same, for a class of failures.
    pub error_class: Option<String>,
}

fn from_json<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(i64, i16)>, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// A group's root is above its members, so no other run's hits need be read.
const FITS: &str = "
    CASE WHEN :bakeoff IS NULL THEN coalesce(door = :door, door <> 'bakeoff' AND door <> 'doctor')
         WHEN :bakeoff = 'last' THEN bakeoff = (SELECT bakeoff FROM runs WHERE door = 'bakeoff' ORDER BY rowid DESC)
         ELSE substr(bakeoff, 1, length(:bakeoff)) = :bakeoff END
    AND (:arm IS NULL OR arm = :arm)
    AND (:hours IS NULL OR coalesce(at >= strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -:hours || ' hours'), true))
    AND (:repo IS NULL OR repo = :repo OR (
        instr(:repo, repo) = 1 AND EXISTS (SELECT 1 FROM top_hits WHERE run_id = runs.id AND top_hits.repo = :repo)))";

impl Selection {
    /// Puts the runs in a temporary table that hides the view `real_runs`. Returns how many older ones fit too.
    pub(crate) fn apply(&self, database: &Connection) -> rusqlite::Result<u32> {
        let Selection { repo, door, hours, bakeoff, arm, .. } = self;
        let filters = named_params! {":repo": repo, ":door": door, ":hours": hours, ":bakeoff": bakeoff, ":arm": arm};
        let limit = if self.all { String::new() } else { format!("ORDER BY rowid DESC LIMIT {SUMMED_RUNS}") };
        let select = format!(
            "CREATE TEMP TABLE real_runs AS
             SELECT rowid AS number, id, at, door, question, class, verdict, outcome, error, latency_ms, hits
             FROM runs WHERE {FITS} {limit}"
        );
        database.execute(&select, filters)?;
        let summed: u32 = database.query_row("SELECT count(*) FROM real_runs", [], |row| row.get(0))?;
        if self.all || summed < SUMMED_RUNS {
            return Ok(0);
        }
        let older = format!("SELECT count(*) FROM runs WHERE rowid < (SELECT min(number) FROM real_runs) AND {FITS}");
        database.query_row(&older, filters, |row| row.get(0))
    }

    /// Sets the times of those runs by the reader's clock.
    pub(crate) fn use_local_time(&self, database: &Connection) -> rusqlite::Result<()> {
        if self.utc_offsets.is_empty() {
            return Ok(());
        }
        database.execute("CREATE TEMP TABLE utc_offsets (since INTEGER PRIMARY KEY, minutes INTEGER)", [])?;
        for &offset in &self.utc_offsets {
            database.execute("REPLACE INTO utc_offsets VALUES (?, ?)", offset)?;
        }
        let minutes = "SELECT minutes FROM utc_offsets WHERE since <= unixepoch(at) ORDER BY since DESC";
        let shift = format!(
            "UPDATE real_runs SET at = coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', at, ({minutes}) || ' minutes'), at)"
        );
        database.execute(&shift, []).map(drop)
    }
}
