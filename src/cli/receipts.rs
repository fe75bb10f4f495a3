//! `quorum receipts`.

use crate::render::wording::{counted, first_line};
use quorum_receipts::{Aside, Dashboard, Receipt, Receipts, Selection};

use super::output::{self, Output};
use crate::render::{Ink, result_table, table};
use crate::{Error, Home};

const QUESTION_BYTES: usize = 70;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The start of a receipt's id, or `last`
    id: Option<String>,
    /// Run a query that only reads
    #[arg(long, value_name = "QUERY", conflicts_with = "id", allow_hyphen_values = true)]
    sql: Option<String>,
    /// Sum up a bakeoff's replays instead of real use: the start of its id, or `last`
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = "last", conflicts_with_all = ["id", "sql"])]
    bakeoff: Option<String>,
    /// Sum up only this arm of it
    #[arg(long, value_name = "NAME", requires = "bakeoff")]
    arm: Option<String>,
    /// Sum up every run, not only the latest 5000; slow for a large file
    #[arg(long, conflicts_with_all = ["id", "sql", "prune"])]
    all: bool,
    /// Delete the receipts that are older than this; with --repo, only that repository's
    #[arg(long, value_name = "DAYS", conflicts_with_all = ["id", "sql", "bakeoff"], value_parser = clap::value_parser!(u32).range(..=100_000))]
    prune: Option<u32>,
}

/// `repo` narrows the dashboard.
pub(super) fn run(arguments: Arguments, repo: Option<String>, home: &Home, output: Output) -> Result<(), Error> {
    let Arguments { id, sql, bakeoff, arm, all, prune } = arguments;
    let receipts = Receipts::open(&home.receipts())?;
    mention_those_aside(&Aside::of(&home.receipts()));
    if let Some(days) = prune {
        let deleted = receipts.prune(days, repo.as_deref())?;
        output
            .report(&serde_json::json!({"deleted": deleted}), |_| format!("Deleted {}.\n", counted(deleted, "receipt")))
    } else if let Some(sql) = sql {
        let result = receipts.query(&sql)?;
        output.report(&result.objects(), |ink| result_table(ink, &result))
    } else if let Some(id) = id {
        let receipt = receipts.find(&id)?;
        output.report(&receipt, |ink| one(&receipt, ink))
    } else {
        let dashboard = receipts.dashboard(&Selection { repo, bakeoff, arm, all, ..Selection::default() })?;
        output.report(&dashboard, |ink| summed_up(&dashboard, home, ink))
    }
}

fn mention_those_aside(aside: &Aside) {
    let waiting = aside.count();
    if waiting > 0 {
        output::complain(&format!(
            "this leaves out {} kept aside in {}. They are stored once the receipts file is unlocked, unless they are damaged.",
            counted(waiting, "receipt"),
            aside.folder().display()
        ));
    }
}

fn ms(time: f64) -> String {
    format!("{time:.1}")
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn summed_up(dashboard: &Dashboard, home: &Home, ink: Ink) -> String {
    if dashboard.totals.runs == 0 {
        return "There are no such receipts yet. Every search leaves one, and a bakeoff's are shown by --bakeoff.\n"
            .to_owned();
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
    let verdicts =
        dashboard.verdicts.iter().map(|row| vec![row.verdict.clone(), row.runs.to_string(), percent(row.share)]);
    let recent = dashboard.recent.iter().map(|run| {
        vec![
            run.id.clone(),
            run.at.clone(),
            run.verdict.clone().unwrap_or(run.outcome.clone()),
            first_line(run.question.trim(), QUESTION_BYTES),
        ]
    });
    [
        heading(dashboard, home, ink),
        table(
            ink,
            &["expert", "vendor", "calls", "p50 ms", "p95 ms", "timeouts", "errors", "share of top hits"],
            experts,
        ),
        table(ink, &["class", "runs", "share", "p50 ms", "p95 ms"], classes),
        table(ink, &["verdict", "runs", "share"], verdicts),
        table(ink, &["latest receipts", "at", "verdict", "question"], recent),
    ]
    .join("\n")
}

fn heading(Dashboard { totals, older_runs, .. }: &Dashboard, home: &Home, ink: Ink) -> String {
    let runs = counted(totals.runs as usize, "run");
    let cancelled = if totals.cancelled > 0 { format!(", {} cancelled", totals.cancelled) } else { String::new() };
    let heading =
        ink.strong(format_args!("{runs}, {} failed{cancelled}, in {}", totals.failed, home.receipts().display()));
    if *older_runs == 0 {
        return heading + "\n";
    }
    let older = counted(*older_runs as usize, "older run");
    format!("{heading}\nThese are the latest. Every figure leaves out {older}; --all sums up those too.\n")
}

/// "; callers of Cart.total, at a confidence of 0.98".
fn reading(receipt: &Receipt) -> String {
    let (Some(relation), Some(confidence)) = (&receipt.relation, receipt.confidence) else { return String::new() };
    let of = if receipt.subjects.is_empty() { "" } else { " of " };
    format!("; {relation}{of}{}, at a confidence of {confidence:.2}", receipt.subjects.join(", "))
}

fn one(receipt: &Receipt, ink: Ink) -> String {
    let from = receipt.client.as_ref().map(|client| format!(" from {client}")).unwrap_or_default();
    let mut head = vec![
        ink.strong(&receipt.question),
        ink.plain(format_args!(
            "Receipt {}, at {}, through {}{from}, in {}",
            receipt.id, receipt.at, receipt.door, receipt.repo
        )),
        ink.plain(format_args!("Class {}: {}{}", receipt.class, receipt.reason, reading(receipt))),
        format!(
            "Outcome: {} in {} ms, of which {} ms checked the index; {}, {} cut",
            receipt.outcome,
            ms(receipt.latency_ms),
            ms(receipt.refresh_ms),
            counted(receipt.hits as usize, "hit"),
            receipt.omitted
        ),
    ];
    head.extend(
        receipt.bakeoff.iter().zip(&receipt.arm).map(|(id, arm)| ink.plain(format_args!("Bakeoff {id}, arm {arm}"))),
    );
    head.extend(receipt.scope.as_ref().map(|scope| ink.plain(format_args!("Scope: {scope}"))));
    head.extend(receipt.error.as_ref().map(|error| ink.warning(error)));
    let experts = receipt.experts.iter().map(|call| {
        let error = call.error_class.iter().zip(&call.error).map(|(class, text)| format!("{class}: {text}")).collect();
        let weight = call.weight.map(|weight| weight.to_string()).unwrap_or_default();
        vec![
            call.expert.clone(),
            call.vendor.clone(),
            call.status.clone(),
            weight,
            ms(call.prepare_ms),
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
    parts.extend((!receipt.experts.is_empty()).then(|| {
        table(ink, &["expert", "vendor", "status", "weight", "start-up", "ms", "deadline", "hits", "error"], experts)
    }));
    parts.extend((!receipt.top_hits.is_empty()).then(|| table(ink, &["top hits", "name", "score", "votes"], hits)));
    parts.join("\n")
}
