//! How far an answer meets an expectation, from 0 to 1.

use crate::render::wording::listed;
use serde::Serialize;

use super::fixtures::{Expect, Fixture, Wanted};
use crate::{Answer, CodePath, ExpertStatus, Hit, Hop, Match, PathKind, Via};

const BLAST_DEPTH: u32 = 3;
const RANKS: usize = 10;

#[derive(Clone, Default, Serialize)]
pub(super) struct Mark {
    pub(super) score: f64,
    /// For a question with one right place, or a ranking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reciprocal_rank: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ndcg: Option<f64>,
    /// What was wrong, or what was not checked.
    pub(super) note: String,
}

impl Mark {
    fn of(is_right: bool, note: impl Into<String>) -> Mark {
        Mark { score: f64::from(u8::from(is_right)), note: note.into(), ..Mark::default() }
    }
}

pub(super) fn unanswered(fixture: &Fixture) -> Mark {
    let zero_if = |applies: bool| applies.then_some(0.0);
    Mark {
        reciprocal_rank: zero_if(matches!(fixture.expect, Expect::First(_) | Expect::Files(_))),
        ndcg: zero_if(matches!(fixture.expect, Expect::Files(_))),
        ..Mark::of(false, "no expert answered")
    }
}

pub(super) fn mark(fixture: &Fixture, answer: &Answer) -> Mark {
    match &fixture.expect {
        Expect::First(wanted) => first(wanted, &answer.hits),
        Expect::List { wanted, tolerated, is_blast } => list(wanted, tolerated, *is_blast, &answer.hits),
        Expect::Path { from, to, is_of_calls, through, never } => match answer.paths.first() {
            None => Mark::of(false, "no path"),
            Some(path) if *is_of_calls && path.kind != PathKind::Calls => Mark::of(false, "the path is not all calls"),
            Some(path) => route(path, [from, to], through, never),
        },
        Expect::NoPath { .. } if !fixture.missing_files.is_empty() => Mark::of(false, "an end is in no file"),
        Expect::NoPath { from, to } => no_path(answer, [from, to]),
        Expect::Hubs { wanted, tolerated } => hubs(wanted, tolerated, &fixture.question, &answer.hits),
        Expect::Files(files) => ranking(files, &answer.hits),
    }
}

impl Wanted {
    /// A name may be plain or qualified. Without one, it stands for its file's top level.
    fn is(&self, hit: &Hit) -> bool {
        if let Some(commit) = &self.commit {
            return hit.commit.as_ref().is_some_and(|hash| hash.starts_with(commit));
        }
        let is_named = |name: &Option<String>| *name == hit.name || (name.is_some() && *name == hit.qualified);
        self.path == hit.path && hit.commit.is_none() && std::iter::once(&self.name).chain(&self.or).any(is_named)
    }

    /// A class or a file stands for its members.
    fn holds(&self, hop: &Hop) -> bool {
        let mut names = std::iter::once(&self.name).chain(&self.or);
        self.path.as_ref() == Some(&hop.path) && names.any(|name| name.as_ref().is_none_or(|name| is_in(hop, name)))
    }

    fn label(&self) -> String {
        self.name.clone().or(self.path.clone()).or(self.commit.clone()).unwrap_or_default()
    }
}

fn is_in(hop: &Hop, name: &str) -> bool {
    let qualified = hop.qualified.as_ref().or(hop.name.as_ref());
    hop.path == name || qualified.is_some_and(|qualified| format!(".{qualified}.").contains(&format!(".{name}.")))
}

fn label(hit: &Hit) -> String {
    hit.qualified.clone().or(hit.commit.clone()).or(hit.url.clone()).or(hit.path.clone()).unwrap_or_default()
}

fn reciprocal(rank: Option<usize>) -> Option<f64> {
    Some(rank.map_or(0.0, |rank| 1.0 / (rank + 1) as f64))
}

fn first(wanted: &[Wanted], hits: &[Hit]) -> Mark {
    let fits = |wanted: &Wanted, hit: &Hit| {
        let has_line = wanted.line.is_none_or(|line| (hit.line..=hit.end_line).contains(&Some(line)));
        has_line && (wanted.is(hit) || (wanted.name.is_none() && wanted.commit.is_none() && wanted.path == hit.path))
    };
    let rank = hits.iter().position(|hit| wanted.iter().any(|wanted| fits(wanted, hit)));
    let note = match hits.first() {
        _ if rank == Some(0) => String::new(),
        Some(first) => format!("the first hit is {}", label(first)),
        None => "no hits".to_owned(),
    };
    Mark { reciprocal_rank: reciprocal(rank), ..Mark::of(rank == Some(0), note) }
}

pub(super) fn is_claim(hit: &Hit) -> bool {
    hit.experts.iter().any(|expert| expert == "symbol" || expert == "graph")
}

/// F1. Only what the slots `symbol` and `graph` claim earns, and a mere mention is free only below all that is right.
fn list(wanted: &[Wanted], tolerated: &[Wanted], is_blast: bool, hits: &[Hit]) -> Mark {
    let is_claim = |hit: &Hit| is_claim(hit) && hit.depth.is_none_or(|depth| !is_blast || depth <= BLAST_DEPTH);
    let is_wanted = |hit: &Hit| wanted.iter().any(|wanted| wanted.is(hit));
    let missing: Vec<&Wanted> =
        wanted.iter().filter(|wanted| !hits.iter().any(|hit| is_claim(hit) && wanted.is(hit))).collect();
    let last_right = hits.iter().rposition(|hit| is_claim(hit) && is_wanted(hit));
    let is_false = |&(rank, hit): &(usize, &Hit)| {
        // A list of callers has no say on what is reached in other ways.
        let is_beside = is_blast && hit.via.is_some_and(|via| via != Via::Calls || !is_claim(hit));
        let is_free = is_beside || (!is_claim(hit) && Some(rank) > last_right);
        !is_free && !is_wanted(hit) && !tolerated.iter().any(|tolerated| tolerated.is(hit))
    };
    let wrong: Vec<String> = hits.iter().enumerate().filter(is_false).map(|(_, hit)| label(hit)).collect();
    let right = wanted.len() - missing.len();
    let faults = missing.len() + wrong.len();
    let notes = [("missing", missing.iter().map(|wanted| wanted.label()).collect()), ("false", wrong)];
    let notes = notes.into_iter().filter(|(_, names): &(_, Vec<String>)| !names.is_empty());
    Mark {
        score: if faults == 0 { 1.0 } else { (2 * right) as f64 / (2 * right + faults) as f64 },
        note: notes.map(|(kind, names)| format!("{kind} {}", listed(names, 5))).collect::<Vec<_>>().join("; "),
        ..Mark::default()
    }
}

fn joins(path: &CodePath, [from, to]: [&Wanted; 2]) -> bool {
    matches!(&path.hops[..], [first, .., last] if from.holds(first) && to.holds(last))
}

fn route(path: &CodePath, ends: [&Wanted; 2], through: &[String], never: &[String]) -> Mark {
    let passes = |name: &&String| path.hops.iter().any(|hop| is_in(hop, name));
    if !joins(path, ends) {
        Mark::of(false, "the path has other ends")
    } else if let Some(missed) = through.iter().find(|name| !passes(name)) {
        Mark::of(false, format!("the path misses {missed}"))
    } else if let Some(forbidden) = never.iter().find(passes) {
        Mark::of(false, format!("the path runs through {forbidden}"))
    } else {
        Mark::of(true, if through.is_empty() && never.is_empty() { "only its ends were checked" } else { "" })
    }
}

/// An arm that can't look for a path has not found that there is none.
fn no_path(answer: &Answer, ends: [&Wanted; 2]) -> Mark {
    let has_looked =
        answer.receipt.experts.iter().any(|expert| expert.id == "graph" && expert.status == ExpertStatus::Ok);
    if answer.paths.iter().any(|path| path.kind == PathKind::Calls && joins(path, ends)) {
        Mark::of(false, "a chain of calls was given where there is none")
    } else if !has_looked || answer.subjects.iter().any(|subject| subject.matched == Match::None) {
        Mark::of(false, "no path was looked for")
    } else {
        Mark::of(true, "")
    }
}

/// The share of the first hits that are hubs.
fn hubs(wanted: &[Wanted], tolerated: &[Wanted], question: &str, hits: &[Hit]) -> Mark {
    let is_hub = |hit: &&Hit| wanted.iter().chain(tolerated).any(|hub| hub.is(hit));
    // A ranking by callers can't place a much-used type or constant, which is a fair hub too.
    let is_passed_over = |hit: &&Hit| {
        let is_of_callers = wanted.iter().all(|hub| hub.name.is_some() && hub.fan_in.is_some());
        let can_be_called = matches!(hit.kind, Some("function" | "method" | "constructor" | "file"));
        is_of_callers && !can_be_called && !is_hub(hit) && !question.to_lowercase().contains("call")
    };
    let (right, wrong): (Vec<&Hit>, Vec<&Hit>) =
        hits.iter().filter(|hit| !is_passed_over(hit)).take(wanted.len()).partition(is_hub);
    let note =
        if wrong.is_empty() { String::new() } else { format!("false {}", listed(wrong.into_iter().map(label), 5)) };
    Mark { score: right.len() as f64 / wanted.len() as f64, note, ..Mark::default() }
}

/// NDCG@10. A file earns at its first hit.
fn ranking(files: &[String], hits: &[Hit]) -> Mark {
    let rank = |file: &String| hits.iter().take(RANKS).position(|hit| hit.path.as_ref() == Some(file));
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let files: std::collections::BTreeSet<&String> = files.iter().collect();
    let ndcg = files.iter().copied().filter_map(rank).map(gain).fold(0.0, |sum, gain| sum + gain)
        / (0..files.len().min(RANKS)).map(gain).sum::<f64>();
    let missing: Vec<String> = files.iter().copied().filter(|file| rank(file).is_none()).cloned().collect();
    let note = if missing.is_empty() { String::new() } else { format!("missing {}", listed(missing, 5)) };
    Mark { score: ndcg, ndcg: Some(ndcg), reciprocal_rank: reciprocal(files.into_iter().filter_map(rank).min()), note }
}
