//! Cuts an answer to a size. Every cut is counted, and the best hit is the last to feel one.

use serde_json::Value;

use crate::answer::{Form, Hit};
use crate::{Answer, Relation};

/// Under the 8 KB past which some clients move an answer to a file.
pub(crate) const DEFAULT_TOKENS: usize = 2_000;
/// Room for a verdict, one hit and the receipt.
pub(crate) const MIN_TOKENS: usize = 100;
const BYTES_PER_TOKEN: usize = 4;
/// Beside an exact answer, a few mere mentions show what else there is, and a few uses in tests do too. A page of them
/// would bury it. So each kind gets one hit for so many tokens of the budget.
const TOKENS_A_MENTION: usize = 140;
const TOKENS_A_TEST: usize = 300;
const TOKENS_A_WEAK_HIT: usize = 200;
/// No hit takes fewer bytes than this, so no more than the budget's worth need be measured.
const MIN_HIT_BYTES: usize = 4;

const ECHO_BYTES: usize = 200;
/// A verdict is worth going over a tiny budget for.
const MIN_PROSE_BYTES: usize = 160;

/// Shortens an answer, given how much to keep.
type Cut = fn(&mut Answer, usize);

/// The fullest form of the answer that `size` puts within the budget.
pub(crate) fn fit(answer: &Answer, tokens: usize, size: impl Fn(&Answer) -> usize) -> Answer {
    let bytes = tokens.saturating_mul(BYTES_PER_TOKEN);
    let fits = |answer: &Answer| size(answer) <= bytes;
    let mut answer = answer.clone();
    // The asker has the question already.
    shorten_text(&mut answer.question, ECHO_BYTES);
    keep_telling_hits(&mut answer, tokens);
    keep_hits(&mut answer, bytes / MIN_HIT_BYTES);

    // Each cut, with the least that it must keep and the most that there could be.
    let cuts: [(Cut, usize, usize); 9] = [
        (keep_report, 3, 50),
        (keep_bodies, 3, 40),
        (keep_candidates, 3, 50),
        (keep_hits, 1, answer.hits.len()),
        (keep_lines_of_best, 1, 400),
        (keep_trimmings, 0, 1),
        (keep_summary_lines, 1, 20),
        (keep_hops, 2, answer.paths.iter().map(|path| path.hops.len()).max().unwrap_or(0)),
        (keep_prose, MIN_PROSE_BYTES, bytes),
    ];
    for (cut, least, most) in cuts {
        if fits(&answer) {
            break;
        }
        let keeping = |kept| {
            let mut shorter = answer.clone();
            cut(&mut shorter, kept);
            shorter
        };
        // A long answer needs several cuts in full, and each try copies it.
        let shortest = keeping(least);
        if !fits(&shortest) {
            answer = shortest;
            continue;
        }
        let mut low = least;
        let mut high = most.max(least);
        while low < high {
            let middle = high - (high - low) / 2;
            if fits(&keeping(middle)) { low = middle } else { high = middle - 1 }
        }
        answer = keeping(low);
    }
    answer
}

/// Shortens every list in the report, and puts the number that it lost beside it.
fn keep_report(answer: &mut Answer, items: usize) {
    fn shorten(value: &mut Value, items: usize) {
        let Value::Object(fields) = value else { return };
        let mut cuts = Vec::new();
        for (key, field) in fields.iter_mut() {
            if let Value::Array(list) = field {
                cuts.extend((list.len() > items).then(|| (format!("{key}_omitted"), Value::from(list.len() - items))));
                list.truncate(items);
                for item in list.iter_mut() {
                    shorten(item, items);
                }
            }
            shorten(field, items);
        }
        fields.extend(cuts);
    }
    if let Some(report) = &mut answer.report {
        shorten(report, items);
    }
    for (name, list) in [("changed", &mut answer.changed), ("tests", &mut answer.tests)] {
        if let Some(list) = list.as_mut().filter(|list| list.len() > items) {
            answer.report.get_or_insert_default()[format!("{name}_omitted")] = (list.len() - items).into();
            list.truncate(items);
        }
    }
}

/// Drops repeats, and most of what only stands beside the answer.
fn keep_telling_hits(answer: &mut Answer, tokens: usize) {
    let has_exact = answer.hits.iter().any(|hit| hit.is_exact);
    let is_of_uses = matches!(answer.receipt.relation, Relation::Callers | Relation::Uses | Relation::Mentions);
    let has_product = answer.hits.iter().any(|hit| !hit.is_test);
    let mut loose = 0..match (answer.is_weak, has_exact) {
        (true, _) => tokens.div_ceil(TOKENS_A_WEAK_HIT),
        (false, true) => tokens.div_ceil(TOKENS_A_MENTION),
        (false, false) => usize::MAX,
    };
    let mut tests = 0..if is_of_uses && has_product { tokens.div_ceil(TOKENS_A_TEST) } else { usize::MAX };
    let all = answer.hits.len();
    answer.hits.retain(|hit| match hit {
        Hit { is_repeat: true, .. } => false,
        Hit { is_test: true, .. } if tests.next().is_none() => false,
        Hit { is_exact, .. } => *is_exact || loose.next().is_some(),
    });
    answer.omitted += all - answer.hits.len();
}

fn keep_hits(answer: &mut Answer, hits: usize) {
    answer.omitted += answer.hits.len().saturating_sub(hits);
    answer.hits.truncate(hits);
}

fn keep_excerpt(hit: &mut Hit, lines: usize) {
    let mut excerpt = std::mem::take(&mut hit.excerpt);
    excerpt.lines.truncate(lines);
    hit.show(excerpt);
}

fn keep_bodies(answer: &mut Answer, lines: usize) {
    for hit in answer.hits.iter_mut().skip(1).filter(|hit| hit.excerpt.form == Form::Body) {
        keep_excerpt(hit, lines);
    }
}

fn keep_candidates(answer: &mut Answer, candidates: usize) {
    for subject in &mut answer.subjects {
        subject.candidates.truncate(candidates);
    }
}

fn keep_lines_of_best(answer: &mut Answer, lines: usize) {
    for hit in answer.hits.iter_mut().take(1) {
        hit.omitted_lines += hit.lines.len().saturating_sub(lines);
        hit.lines.truncate(lines);
        keep_excerpt(hit, lines);
    }
}

/// What the verdict, the hops or the stored receipt say too.
fn keep_trimmings(answer: &mut Answer, keeps: usize) {
    if keeps == 0 {
        answer.receipt.experts.retain(|expert| expert.status != crate::ExpertStatus::Gated);
        for subject in &mut answer.subjects {
            subject.candidates.truncate(1);
        }
        for hit in &mut answer.hits {
            hit.group = None;
            hit.signature = None;
        }
        for hop in answer.paths.iter_mut().flat_map(|path| &mut path.hops) {
            hop.source = None;
        }
    }
}

fn keep_summary_lines(answer: &mut Answer, lines: usize) {
    if let Some((end, _)) = answer.summary.match_indices('\n').nth(lines - 1) {
        answer.summary.replace_range(end.., " …");
    }
}

fn keep_hops(answer: &mut Answer, hops: usize) {
    answer.paths.truncate(1);
    for path in answer.paths.iter_mut().filter(|path| path.hops.len() > hops) {
        answer.warnings.push(format!("The path's last {} hops were cut by the budget.", path.hops.len() - hops));
        path.hops.truncate(hops);
    }
}

fn keep_prose(answer: &mut Answer, bytes: usize) {
    if answer.report.as_ref().is_some_and(|report| report.to_string().len() > bytes) {
        answer.report = Some(serde_json::json!({"cut": "by the budget"}));
    }
    let of_hits = answer.hits.iter_mut().flat_map(|hit| {
        let notes = hit.notes.iter_mut().map(|note| &mut note.text);
        let work = hit.work.iter_mut().flat_map(|item| [&mut item.title, &mut item.status]);
        [&mut hit.text, &mut hit.signature].into_iter().flatten().chain(notes).chain(work)
    });
    let of_experts = answer.receipt.experts.iter_mut().filter_map(|expert| expert.error.as_mut());
    let of_subjects = answer.subjects.iter_mut().map(|subject| &mut subject.asked).chain(&mut answer.receipt.subjects);
    let all = [&mut answer.summary, &mut answer.question]
        .into_iter()
        .chain(&mut answer.warnings)
        .chain(of_hits)
        .chain(of_experts)
        .chain(of_subjects);
    for text in all {
        shorten_text(text, bytes);
    }
}

pub(super) fn shorten_text(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        text.push('…');
    }
}

/// How many of the first things, of these sizes, fit in so many bytes together.
pub(crate) fn count_fitting(sizes: impl Iterator<Item = usize>, bytes: usize) -> usize {
    let totals = sizes.scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.take_while(|&total| total <= bytes).count()
}

pub(crate) fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
