//! The figures of a bakeoff. Like an answer's, these fields may be added to, and are never renamed or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use super::fixtures::{Expect, Fixture, Fixtures};
use super::score::Mark;
use super::standing::standing;
use super::{Arm, DEFAULT, STATUS_QUO};
use crate::{Class, Error};

/// A graph is worth its keep if it beats having none on over this share of at least this many questions.
const NEEDED_WIN_RATE: f64 = 0.4;
const NEEDED_QUESTIONS: usize = 50;
const RESAMPLES: usize = 10_000;
pub(super) const TIE: f64 = 1e-9;

#[derive(Serialize)]
pub(crate) struct Report {
    /// What its receipts are tagged with.
    pub(super) id: String,
    /// The fixtures.
    pub(super) files: Vec<String>,
    /// The folders that were searched.
    pub(super) repos: BTreeSet<String>,
    pub(super) arms: Vec<ArmReport>,
    pub(super) comparisons: Vec<Comparison>,
    /// None without graph questions, or without both built-in arms.
    pub(super) graph_win_rate: Option<f64>,
    pub(super) graph_questions: usize,
    pub(super) graph_is_proven: bool,
    /// Which arm won, and on what. None with only one.
    pub(super) standing: Option<String>,
    pub(super) verdict: String,
    pub(super) drafts: usize,
    pub(super) questions: Vec<Question>,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct ArmReport {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) overall: Figures,
    pub(super) by_class: BTreeMap<&'static str, Figures>,
}

#[derive(Serialize)]
pub(super) struct Figures {
    pub(super) questions: usize,
    pub(super) score: f64,
    pub(super) mrr: Option<f64>,
    pub(super) ndcg: Option<f64>,
    pub(super) class_accuracy: Option<f64>,
    pub(super) p50_ms: f64,
    pub(super) p95_ms: f64,
    pub(super) errors: usize,
    /// The mean size of the text form, at the default budget.
    pub(super) answer_bytes: usize,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    pub(super) arm: String,
    pub(super) against: String,
    #[serde(flatten)]
    pub(super) overall: Contest,
    pub(super) by_class: BTreeMap<&'static str, Contest>,
}

#[derive(Serialize)]
pub(super) struct Contest {
    pub(super) wins: usize,
    pub(super) ties: usize,
    pub(super) losses: usize,
    /// Of the mean scores.
    pub(super) difference: f64,
    /// 95%, by resampling the questions.
    pub(super) interval: [f64; 2],
}

#[derive(Serialize)]
pub(super) struct Question {
    pub(super) id: String,
    pub(super) class: Class,
    pub(super) question: String,
    /// In the order of the arms.
    pub(super) results: Vec<Outcome>,
    #[serde(skip)]
    is_class_given: bool,
}

/// One arm's answer to one question.
#[derive(Clone, Default, Serialize)]
pub(super) struct Outcome {
    pub(super) arm: String,
    #[serde(flatten)]
    pub(super) mark: Mark,
    pub(super) class: Option<Class>,
    pub(super) latency_ms: f64,
    pub(super) answer_bytes: usize,
    /// Why the search, or one of its experts, failed.
    pub(super) error: Option<String>,
    pub(super) receipt: Option<String>,
}

fn whole_path(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// By nearest rank.
fn percentiles<const N: usize>(mut values: Vec<f64>, shares: [f64; N]) -> [f64; N] {
    values.sort_by(f64::total_cmp);
    shares.map(|share| {
        values.get(((share * values.len() as f64).ceil() as usize).saturating_sub(1)).copied().unwrap_or(0.0)
    })
}

impl Figures {
    fn of(questions: &[&Question], arm: usize) -> Figures {
        let results = || questions.iter().map(|question| &question.results[arm]);
        let classed = questions.iter().filter(|question| question.is_class_given);
        let [p50_ms, p95_ms] = percentiles(results().map(|result| result.latency_ms).collect(), [0.5, 0.95]);
        Figures {
            questions: questions.len(),
            score: mean(results().map(|result| result.mark.score)).unwrap_or(0.0),
            mrr: mean(results().filter_map(|result| result.mark.reciprocal_rank)),
            ndcg: mean(results().filter_map(|result| result.mark.ndcg)),
            class_accuracy: mean(
                classed.map(|question| u8::from(question.results[arm].class == Some(question.class)).into()),
            ),
            p50_ms,
            p95_ms,
            errors: results().filter(|result| result.error.is_some()).count(),
            answer_bytes: results().map(|result| result.answer_bytes).sum::<usize>() / questions.len().max(1),
        }
    }
}

impl Contest {
    fn of(questions: &[&Question], [arm, against]: [usize; 2]) -> Contest {
        let gaps: Vec<f64> = questions
            .iter()
            .map(|question| question.results[arm].mark.score - question.results[against].mark.score)
            .collect();
        let wins = gaps.iter().filter(|gap| **gap > TIE).count();
        let losses = gaps.iter().filter(|gap| **gap < -TIE).count();
        // Seeded, so that the same scores give the same interval.
        let mut random = fastrand::Rng::with_seed(0);
        let resampled = (0..RESAMPLES).filter_map(|_| mean(gaps.iter().map(|_| gaps[random.usize(..gaps.len())])));
        let interval = percentiles(resampled.collect(), [0.025, 0.975]);
        Contest {
            wins,
            ties: gaps.len() - wins - losses,
            losses,
            difference: mean(gaps.iter().copied()).unwrap_or(0.0),
            interval,
        }
    }
}

/// The class that a line gives, or else the one that its expectation implies.
fn class_of(fixture: &Fixture) -> Class {
    fixture.class.unwrap_or_else(|| match fixture.expect {
        Expect::Path { .. } | Expect::NoPath { .. } => Class::PathQuery,
        Expect::List { is_blast: true, .. } => Class::BlastRadius,
        Expect::Hubs { .. } => Class::ArchitectureShape,
        _ => quorum_classifier::classify(&fixture.question).class,
    })
}

impl Report {
    /// `outcomes` has a list for each arm.
    pub(super) fn new(
        id: String,
        fixtures: &Fixtures,
        arms: &[Arm],
        outcomes: Vec<Vec<Outcome>>,
        warnings: Vec<String>,
    ) -> Report {
        let question = |(at, fixture): (usize, &Fixture)| Question {
            id: fixture.id.clone(),
            class: class_of(fixture),
            question: fixture.question.clone(),
            results: outcomes.iter().map(|of_arm| of_arm[at].clone()).collect(),
            is_class_given: fixture.class.is_some(),
        };
        let questions: Vec<Question> = fixtures.scored.iter().enumerate().map(question).collect();
        let (all, mut by_class): (Vec<&Question>, BTreeMap<_, Vec<&Question>>) =
            (questions.iter().collect(), BTreeMap::new());
        for question in &all {
            by_class.entry(question.class.as_str()).or_default().push(question);
        }
        let arm = |(at, arm): (usize, &Arm)| ArmReport {
            name: arm.name.clone(),
            overall: Figures::of(&all, at),
            by_class: by_class.iter().map(|(class, questions)| (*class, Figures::of(questions, at))).collect(),
        };
        let comparison = |pair: [usize; 2]| Comparison {
            arm: arms[pair[0]].name.clone(),
            against: arms[pair[1]].name.clone(),
            overall: Contest::of(&all, pair),
            by_class: by_class.iter().map(|(class, questions)| (*class, Contest::of(questions, pair))).collect(),
        };
        let pairs = (0..arms.len()).flat_map(|first| (first + 1..arms.len()).map(move |second| [first, second]));

        let is_of_graph = |question: &&Question| {
            matches!(question.class, Class::PathQuery | Class::BlastRadius | Class::ArchitectureShape)
        };
        let of_graph: Vec<&Question> = questions.iter().filter(is_of_graph).collect();
        let [with, without] = [DEFAULT, STATUS_QUO].map(|name| arms.iter().position(|arm| arm.name == name));
        let graph_win_rate = with.zip(without).filter(|_| !of_graph.is_empty());
        let graph_win_rate =
            graph_win_rate.map(|pair| Contest::of(&of_graph, pair.into()).wins as f64 / of_graph.len() as f64);
        let has_failed = |question: &&&Question| with.is_some_and(|arm| question.results[arm].error.is_some());
        let failures = of_graph.iter().filter(has_failed).count();
        // A graph that never loaded has not lost.
        let verdict = if 2 * failures > of_graph.len() {
            format!("No verdict on the graph: an expert failed on {failures} of its questions. Run `quorum doctor`.")
        } else {
            verdict(of_graph.len(), graph_win_rate)
        };
        let arms: Vec<ArmReport> = arms.iter().enumerate().map(arm).collect();
        let comparisons: Vec<Comparison> = pairs.map(comparison).collect();
        Report {
            id,
            files: fixtures.files.iter().map(|file| whole_path(file)).collect(),
            repos: fixtures.scored.iter().map(|fixture| whole_path(&fixture.repo)).collect(),
            standing: standing(&arms, &comparisons),
            arms,
            comparisons,
            graph_win_rate,
            graph_questions: of_graph.len(),
            graph_is_proven: of_graph.len() >= NEEDED_QUESTIONS && graph_win_rate > Some(NEEDED_WIN_RATE),
            verdict,
            drafts: fixtures.drafts.len(),
            questions,
            warnings,
        }
    }

    /// The gate holds the arm `default` to a score, or the first arm if none has that name.
    pub(crate) fn check_at_least(&self, least: f64) -> Result<(), Error> {
        let gated = self.arms.iter().find(|arm| arm.name == DEFAULT).or(self.arms.first());
        gated.filter(|arm| arm.overall.score + TIE < least).map_or(Ok(()), |arm| {
            Err(Error::Failed(format!("the arm {} scored {:.3}, which is under {least}.", arm.name, arm.overall.score)))
        })
    }
}

fn verdict(questions: usize, win_rate: Option<f64>) -> String {
    let Some(rate) = win_rate else {
        return format!(
            "No verdict on the graph: that takes the arms {DEFAULT} and {STATUS_QUO}, and path, blast-radius or architecture questions."
        );
    };
    let is_enough = questions >= NEEDED_QUESTIONS;
    let is_over = rate > NEEDED_WIN_RATE;
    format!(
        "{} It beats the status quo on {:.0}% of {questions} graph questions: {} the {:.0}% needed, and {} the {NEEDED_QUESTIONS} questions needed.",
        match (is_enough, is_over) {
            (true, true) => "The graph earns its place.",
            (true, false) => "The graph does not earn its place.",
            (false, _) => "There are too few questions to judge the graph.",
        },
        rate * 100.0,
        if is_over { "over" } else { "not over" },
        NEEDED_WIN_RATE * 100.0,
        if is_enough { "at least" } else { "under" },
    )
}
