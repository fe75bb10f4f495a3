//! `quorum receipts`.

use comfy_table::{CellAlignment, presets};
use quorum_experts::wording::counted;
use quorum_receipts::{Dashboard, Receipt, Receipts};
use serde_json::{Map, Value};

use super::output::Output;
use crate::render::Ink;
use crate::{Error, Home};

const QUESTION_CHARS: usize = 70;

pub(super) fn run(home: &Home, id: Option<String>, sql: Option<String>, output: Output) -> Result<(), Error> {
    let receipts = Receipts::open(&home.receipts())?;
    if let Some(sql) = sql {
        let result = receipts.query(&sql)?;
        let objects: Vec<Map<String, Value>> =
            result.rows.iter().map(|row| result.columns.iter().cloned().zip(row.iter().cloned()).collect()).collect();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        output.report(&objects, |ink| {
            table(ink, &result.columns, result.rows.iter().map(|row| row.iter().map(text).collect()))
        })
    } else if let Some(id) = id {
        let receipt = receipts.find(&id)?;
        output.report(&receipt, |ink| one(&receipt, ink))
    } else {
        let dashboard = receipts.dashboard()?;
        output.report(&dashboard, |ink| all(&dashboard, home, ink))
    }
}

/// Columns of numbers are aligned to the right.
fn table(ink: Ink, headings: &[impl AsRef<str>], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(|cell| ink.plain(cell)).collect()).collect();
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| ink.plain(heading.as_ref())))
        .add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().all(|row| row[index].is_empty() || row[index].trim_end_matches('%').parse::<f64>().is_ok()) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let text = table.trim_fmt();
    let (head, body) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{}\n{body}{}", ink.strong(head), if body.is_empty() { "" } else { "\n" })
}

fn ms(time: f64) -> String {
    format!("{time:.1}")
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn all(dashboard: &Dashboard, home: &Home, ink: Ink) -> String {
    if dashboard.runs == 0 {
        return "There are no receipts yet. Every `quorum search` leaves one.\n".to_owned();
    }
    let experts = dashboard.experts.iter().map(|row| {
        let counts = [
            row.calls.to_string(),
            ms(row.p50_ms),
            ms(row.p95_ms),
            row.timeouts.to_string(),
            row.errors.to_string(),
            percent(row.top_hit_share),
        ];
        [row.expert.clone(), row.vendor.clone()].into_iter().chain(counts).collect()
    });
    let classes = dashboard
        .classes
        .iter()
        .map(|row| vec![row.class.clone(), row.runs.to_string(), percent(row.share), ms(row.p50_ms), ms(row.p95_ms)]);
    let recent = dashboard.recent.iter().map(|run| {
        vec![run.id.clone(), run.at.clone(), run.outcome.clone(), run.question.chars().take(QUESTION_CHARS).collect()]
    });
    [
        ink.strong(format_args!(
            "{}, {} failed, in {}",
            counted(dashboard.runs as usize, "run"),
            dashboard.failed,
            home.receipts().display()
        )) + "\n",
        table(
            ink,
            &["expert", "vendor", "calls", "p50 ms", "p95 ms", "timeouts", "errors", "share of top hits"],
            experts,
        ),
        table(ink, &["class", "runs", "share", "p50 ms", "p95 ms"], classes),
        table(ink, &["latest receipts", "at", "outcome", "question"], recent),
    ]
    .join("\n")
}

fn one(receipt: &Receipt, ink: Ink) -> String {
    let mut head = vec![
        ink.strong(&receipt.question),
        ink.plain(format_args!(
            "Receipt {}, at {}, through {}, in {}",
            receipt.id, receipt.at, receipt.door, receipt.repo
        )),
        ink.plain(format_args!("Class {}: {}", receipt.class, receipt.reason)),
        format!(
            "Outcome: {} in {} ms, of which {} ms checked the index; {}, {} cut",
            receipt.outcome,
            ms(receipt.latency_ms),
            ms(receipt.refresh_ms),
            counted(receipt.hits as usize, "hit"),
            receipt.omitted
        ),
    ];
    head.extend(receipt.error.as_ref().map(|error| ink.warning(error)));
    let experts = receipt.experts.iter().map(|call| {
        let error = call.error_class.iter().zip(&call.error).map(|(class, text)| format!("{class}: {text}")).collect();
        let weight = call.weight.map(|weight| weight.to_string()).unwrap_or_default();
        vec![
            call.expert.clone(),
            call.vendor.clone(),
            call.status.clone(),
            weight,
            ms(call.latency_ms),
            call.deadline_ms.to_string(),
            call.hits.to_string(),
            error,
        ]
    });
    let hits = receipt.top_hits.iter().map(|hit| {
        let votes: Vec<String> = hit.votes.iter().map(|vote| format!("{} #{}", vote.expert, vote.rank)).collect();
        let place = hit.line.map_or(hit.location.clone(), |line| format!("{}:{line}", hit.location));
        vec![place, hit.name.clone().unwrap_or_default(), format!("{:.5}", hit.score), votes.join(", ")]
    });
    let mut parts = vec![head.join("\n") + "\n"];
    parts
        .extend((!receipt.experts.is_empty()).then(|| {
            table(ink, &["expert", "vendor", "status", "weight", "ms", "deadline", "hits", "error"], experts)
        }));
    parts.extend((!receipt.top_hits.is_empty()).then(|| table(ink, &["top hits", "name", "score", "votes"], hits)));
    parts.join("\n")
}
