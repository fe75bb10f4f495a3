//! What is recorded of one run, and how it is written and read back.

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

/// One run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// Unique among all runs.
    pub id: String,
    /// When it ended, in UTC. If this is empty, the database sets it.
    pub at: String,
    /// `cli`, `mcp`, `web`, `library`, `bakeoff` or `doctor`.
    pub door: String,
    /// What the MCP client calls itself. Other doors have none, nor have receipts before version 4.
    pub client: Option<String>,
    /// The id of the bakeoff that replayed it.
    pub bakeoff: Option<String>,
    /// The arm that it was replayed for.
    pub arm: Option<String>,
    /// The root that was searched.
    pub repo: String,
    /// As it was asked.
    pub question: String,
    /// The glob that its hits had to be in. Like the next two, it is not in receipts before version 5.
    pub scope: Option<String>,
    /// The most hits that were asked for, if that was said.
    pub hit_limit: Option<u32>,
    /// The slots that were asked for, in place of the gate's.
    pub chosen_experts: Option<Vec<String>>,
    /// The question's class.
    pub class: String,
    /// Why it has that class.
    pub reason: String,
    /// The probability of its reading. Receipts of version 2 have none.
    pub confidence: Option<f64>,
    /// What was wanted. Receipts of version 2 have none.
    pub relation: Option<String>,
    /// The names that it was wanted of.
    pub subjects: Vec<String>,
    /// `found`, `none`, `unsure` or `failed`. A cancelled run has none, nor have receipts of version 2.
    pub verdict: Option<String>,
    /// `answered`, `failed` or `cancelled`.
    pub outcome: String,
    /// Why it failed.
    pub error: Option<String>,
    /// The whole run.
    pub latency_ms: f64,
    /// Checking and updating the index.
    pub refresh_ms: f64,
    /// How far into the run the last expert of any reading had ended. Receipts before version 5 have none.
    pub gathered_ms: Option<f64>,
    /// Whether the index matched the disk.
    pub fresh: bool,
    /// How many hits the answer had.
    pub hits: u32,
    /// How many more were cut.
    pub omitted: u32,
    /// Every configured expert, gated ones too.
    pub experts: Vec<ExpertCall>,
    /// The first hits of the answer.
    pub top_hits: Vec<TopHit>,
}

/// One expert's part in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExpertCall {
    /// Its slot.
    pub expert: String,
    /// What filled the slot.
    pub vendor: String,
    /// Its weight in the fusion. None if it was gated.
    pub weight: Option<f64>,
    /// `ok`, `timeout`, `error`, `gated` or `indexing`.
    pub status: String,
    /// The time of its call.
    pub latency_ms: f64,
    /// How long the run waited for it to start, which is outside its deadline.
    pub prepare_ms: f64,
    /// How far into the run that wait ended. None if it was not called, and before version 5.
    pub asked_ms: Option<f64>,
    /// The time that it was allowed.
    pub deadline_ms: f64,
    /// How many hits it gave.
    pub hits: u32,
    /// How many of those were outside the root or the scope.
    pub dropped: u32,
    /// The kind of its failure.
    pub error_class: Option<String>,
    /// The text of its failure.
    pub error: Option<String>,
}

/// One of the first hits of an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TopHit {
    /// The repository that it is in.
    pub repo: String,
    /// Its file, its commit or its URL.
    pub location: String,
    /// Its line, in a file.
    pub line: Option<u32>,
    /// Its qualified name.
    pub name: Option<String>,
    /// Its fused score.
    pub score: f64,
    /// The experts behind it.
    pub votes: Vec<Vote>,
}

/// An expert's vote for a hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vote {
    /// Its slot.
    pub expert: String,
    /// Where it ranked the hit, from 1.
    pub rank: u32,
}

impl Receipt {
    pub(crate) fn insert(&self, database: &Connection) -> rusqlite::Result<()> {
        let Receipt {
            id,
            at,
            door,
            client,
            repo,
            question,
            class,
            reason,
            confidence,
            relation,
            subjects,
            verdict,
            outcome,
            error,
            latency_ms,
            refresh_ms,
            fresh,
            hits,
            omitted,
            bakeoff,
            arm,
            scope,
            hit_limit,
            chosen_experts,
            gathered_ms,
            ..
        } = self;
        let subjects = serde_json::json!(subjects).to_string();
        let chosen_experts = chosen_experts.as_ref().map(|slots| serde_json::json!(slots).to_string());
        database.execute(
            "INSERT INTO runs (id, door, repo, question, class, reason, outcome, error, latency_ms, refresh_ms, fresh, hits, omitted, bakeoff, arm,
                               confidence, relation, subjects, verdict, client, scope, hit_limit, chosen_experts, gathered_ms, at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
                     coalesce(nullif(?, ''), strftime('%Y-%m-%dT%H:%M:%fZ', 'now')))",
            params![id, door, repo, question, class, reason, outcome, error, latency_ms, refresh_ms, fresh, hits, omitted, bakeoff, arm,
                    confidence, relation, subjects, verdict, client, scope, hit_limit, chosen_experts, gathered_ms, at],
        )?;
        let mut insert_call = database.prepare_cached(
            "INSERT INTO expert_calls
             (run_id, expert, vendor, weight, status, latency_ms, prepare_ms, deadline_ms, hits, dropped, error_class, error, asked_ms)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for call in &self.experts {
            let ExpertCall {
                expert,
                vendor,
                weight,
                status,
                latency_ms,
                prepare_ms,
                deadline_ms,
                hits,
                dropped,
                error_class,
                error,
                asked_ms,
            } = call;
            insert_call.execute(params![
                id,
                expert,
                vendor,
                weight,
                status,
                latency_ms,
                prepare_ms,
                deadline_ms,
                hits,
                dropped,
                error_class,
                error,
                asked_ms
            ])?;
        }
        let mut insert_hit = database.prepare_cached(
            "INSERT INTO top_hits (run_id, rank, repo, location, line, name, score) VALUES (?, ?, ?, ?, ?, ?, ?)",
        )?;
        let mut insert_vote =
            database.prepare_cached("INSERT INTO votes (run_id, rank, expert, expert_rank) VALUES (?, ?, ?, ?)")?;
        for (hit, rank) in self.top_hits.iter().zip(1u32..) {
            insert_hit.execute(params![id, rank, hit.repo, hit.location, hit.line, hit.name, hit.score])?;
            for vote in &hit.votes {
                insert_vote.execute(params![id, rank, vote.expert, vote.rank])?;
            }
        }
        Ok(())
    }

    pub(crate) fn select(database: &Connection, id: &str) -> rusqlite::Result<Receipt> {
        let experts = rows(database, "SELECT * FROM expert_calls WHERE run_id = ? ORDER BY expert", [id], |row| {
            Ok(ExpertCall {
                expert: row.get("expert")?,
                vendor: row.get("vendor")?,
                weight: row.get("weight")?,
                status: row.get("status")?,
                latency_ms: row.get("latency_ms")?,
                prepare_ms: row.get("prepare_ms")?,
                asked_ms: row.get("asked_ms")?,
                deadline_ms: row.get("deadline_ms")?,
                hits: row.get("hits")?,
                dropped: row.get("dropped")?,
                error_class: row.get("error_class")?,
                error: row.get("error")?,
            })
        })?;
        let top_hits = rows(database, "SELECT * FROM top_hits WHERE run_id = ? ORDER BY rank", [id], |row| {
            let of_hit = params![id, row.get::<_, u32>("rank")?];
            let vote = |row: &Row| Ok(Vote { expert: row.get("expert")?, rank: row.get("expert_rank")? });
            Ok(TopHit {
                repo: row.get("repo")?,
                location: row.get("location")?,
                line: row.get("line")?,
                name: row.get("name")?,
                score: row.get("score")?,
                votes: rows(
                    database,
                    "SELECT * FROM votes WHERE run_id = ? AND rank = ? ORDER BY expert",
                    of_hit,
                    vote,
                )?,
            })
        })?;
        database.query_row("SELECT * FROM runs WHERE id = ?", [id], |row| {
            Ok(Receipt {
                id: row.get("id")?,
                at: row.get("at")?,
                door: row.get("door")?,
                client: row.get("client")?,
                bakeoff: row.get("bakeoff")?,
                arm: row.get("arm")?,
                repo: row.get("repo")?,
                question: row.get("question")?,
                scope: row.get("scope")?,
                hit_limit: row.get("hit_limit")?,
                chosen_experts: row
                    .get::<_, Option<String>>("chosen_experts")?
                    .and_then(|json| serde_json::from_str(&json).ok()),
                class: row.get("class")?,
                reason: row.get("reason")?,
                confidence: row.get("confidence")?,
                verdict: row.get("verdict")?,
                relation: row.get("relation")?,
                subjects: serde_json::from_str(&row.get::<_, String>("subjects")?).unwrap_or_default(),
                outcome: row.get("outcome")?,
                error: row.get("error")?,
                latency_ms: row.get("latency_ms")?,
                refresh_ms: row.get("refresh_ms")?,
                gathered_ms: row.get("gathered_ms")?,
                fresh: row.get("fresh")?,
                hits: row.get("hits")?,
                omitted: row.get("omitted")?,
                experts,
                top_hits,
            })
        })
    }
}

pub(crate) fn rows<T>(
    database: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    database.prepare(sql)?.query_map(parameters, read)?.collect()
}
