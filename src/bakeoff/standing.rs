//! Which arm won, and on what.

use super::report::{ArmReport, Comparison, TIE};

/// The best arm against the next. None with only one arm.
pub(super) fn standing(arms: &[ArmReport], comparisons: &[Comparison]) -> Option<String> {
    let mut ranked: Vec<&ArmReport> = arms.iter().collect();
    ranked.sort_by(|a, b| b.overall.score.total_cmp(&a.overall.score));
    let [best, next, ..] = ranked[..] else { return None };
    let is_of_both =
        |pair: &&Comparison| [best, next].iter().all(|arm| arm.name == pair.arm || arm.name == pair.against);
    let pair = comparisons.iter().find(is_of_both)?;
    let contest = &pair.overall;
    let (wins, losses) =
        if pair.arm == best.name { (contest.wins, contest.losses) } else { (contest.losses, contest.wins) };

    let high = best.overall.score;
    let low = next.overall.score;
    let is_tied = high - low <= TIE;
    let mut sentences = vec![if is_tied {
        format!("{} and {} tie at {high:.3}.", best.name, next.name)
    } else {
        format!(
            "{} wins, with {high:.3} against {low:.3} for {}: better on {wins} and worse on {losses} of the questions.",
            best.name, next.name
        )
    }];
    sentences.extend(lead(best, next));
    sentences.extend(lead(next, best));
    if !is_tied && contest.interval[0] <= TIE && contest.interval[1] >= -TIE {
        sentences.push("The gap may be chance, as its 95% interval includes zero.".to_owned());
    }
    Some(sentences.join(" "))
}

/// The classes of question in which an arm beats another.
fn lead(arm: &ArmReport, other: &ArmReport) -> Option<String> {
    let is_ahead = |class: &&str| arm.by_class[class].score > other.by_class[class].score + TIE;
    let classes: Vec<&str> = arm.by_class.keys().copied().filter(is_ahead).collect();
    (!classes.is_empty()).then(|| format!("{} leads in {}.", arm.name, classes.join(", ")))
}
