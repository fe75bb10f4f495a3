//! A report for people: the same tables for a terminal and in Markdown.

use crate::render::wording::{counted, first_line};

use super::report::{Contest, Figures, Outcome, Question, Report};
use crate::render::{Ink, markdown, table};

const QUESTION_BYTES: usize = 60;

struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

fn strings<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).to_vec()
}

fn figures_row(arm: &str, class: &str, figures: &Figures) -> Vec<String> {
    let shares = [Some(figures.score), figures.mrr, figures.ndcg, figures.class_accuracy];
    let shares = shares.map(|share| share.map(|share| format!("{share:.3}")).unwrap_or_default());
    let times = [figures.p50_ms, figures.p95_ms].map(|time| format!("{time:.1}"));
    let counts = [figures.errors, figures.answer_bytes].map(|count| count.to_string());
    [&strings([arm, class, &figures.questions.to_string()])[..], &shares, &times, &counts].concat()
}

fn contest_row(arm: &str, against: &str, contest: &Contest) -> Vec<String> {
    let Contest { wins, ties, losses, difference, interval: [low, high] } = contest;
    let counts = [wins, ties, losses].map(usize::to_string);
    [&strings([arm, against])[..], &counts, &[format!("{difference:+.3}"), format!("{low:+.3} to {high:+.3}")]].concat()
}

/// The first thing that went wrong for an arm other than one that is meant to lose, or else any remark.
fn note(question: &Question) -> String {
    let said =
        |result: &Outcome| result.error.clone().or(Some(result.mark.note.clone())).filter(|note| !note.is_empty());
    let faulted = question
        .results
        .iter()
        .find(|result| result.arm != super::STATUS_QUO && (result.mark.score < 1.0 || result.error.is_some()));
    faulted
        .and_then(|result| Some(format!("{}: {}", result.arm, said(result)?)))
        .or_else(|| question.results.iter().filter(|result| result.mark.score >= 1.0).find_map(said))
        .unwrap_or_default()
}

impl Report {
    fn tables(&self) -> Vec<Table> {
        let headings = strings([
            "arm",
            "class",
            "questions",
            "score",
            "MRR",
            "NDCG",
            "classed right",
            "p50 ms",
            "p95 ms",
            "errors",
            "bytes",
        ]);
        let classes = self.arms.iter().take(1).flat_map(|arm| arm.by_class.keys());
        let by_class = classes
            .flat_map(|class| self.arms.iter().map(move |arm| figures_row(&arm.name, class, &arm.by_class[class])));
        let overall = self.arms.iter().map(|arm| figures_row(&arm.name, "all", &arm.overall));
        let question = |question: &Question| {
            let words: Vec<&str> = question.question.split_whitespace().collect();
            let asked = first_line(&words.join(" "), QUESTION_BYTES);
            let scores = question.results.iter().map(|result| format!("{:.2}", result.mark.score));
            [question.id.clone(), asked].into_iter().chain(scores).chain([note(question)]).collect()
        };
        let arms = self.arms.iter().map(|arm| arm.name.clone());
        let tables = [
            Table {
                headings: strings(["id", "question"]).into_iter().chain(arms).chain(strings(["note"])).collect(),
                rows: self.questions.iter().map(question).collect(),
            },
            Table { headings: headings.clone(), rows: by_class.collect() },
            Table { headings, rows: overall.collect() },
            Table {
                headings: strings(["arm", "against", "wins", "ties", "losses", "difference", "95% interval"]),
                rows: self
                    .comparisons
                    .iter()
                    .map(|pair| contest_row(&pair.arm, &pair.against, &pair.overall))
                    .collect(),
            },
        ];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }

    fn remarks(&self) -> Vec<String> {
        let drafts = (self.drafts > 0).then(|| format!("Not scored: {}.", counted(self.drafts, "draft")));
        let receipts = format!("Its receipts: quorum receipts --bakeoff {}", self.id);
        let warnings = self.warnings.iter().map(|warning| format!("! {warning}"));
        warnings.chain(drafts).chain([receipts]).collect()
    }

    /// A terminal shows the end, so the verdict comes last.
    pub(crate) fn text(&self, ink: Ink) -> String {
        let tables = self.tables().into_iter().map(|Table { headings, rows }| table(ink, &headings, rows.into_iter()));
        let remarks: String = self.remarks().iter().map(|remark| ink.plain(remark) + "\n").collect();
        let standing = self.standing.as_ref().map(|standing| ink.strong(standing) + "\n").unwrap_or_default();
        tables.chain([remarks + &standing + &ink.strong(&self.verdict) + "\n"]).collect::<Vec<_>>().join("\n")
    }

    /// A page is read from the top, so the verdict comes first.
    pub(crate) fn markdown(&self) -> String {
        let mut tables = self.tables();
        let details = tables.len().min(2);
        tables[..details].reverse();
        tables.rotate_left(details);
        let tables = tables.iter().map(|Table { headings, rows }| markdown::table(headings, rows));
        let remarks = self.remarks().into_iter().map(|remark| markdown::escaped(&remark) + "\n");
        let standing = self.standing.iter().map(|standing| markdown::escaped(standing) + "\n");
        [format!("**{}**\n", self.verdict)]
            .into_iter()
            .chain(standing)
            .chain(tables)
            .chain(remarks)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
