//! Cuts are counted, and spare the best hit.

use crate::support::{Project, hits};

pub(crate) fn crowded() -> Project {
    let callers: String = (0..400).map(|n| format!("def caller_number_{n}():\n    return popular({n})\n")).collect();
    let body: String = (0..900).map(|n| format!("    value_{n} = {n}\n")).collect();
    Project::with(&[("a.py", &format!("def popular(n): ...\n{callers}def lengthy():\n{body}"))])
}

#[test]
fn text_stays_within_the_budget_and_counts_what_it_cut() {
    let project = crowded();
    for (budget, bytes) in [(None, 8_000), (Some("150"), 600)] {
        let options = budget.map_or(vec![], |budget| vec!["--budget", budget]);
        let text = project
            .run(&[&["search", "who calls popular", "--limit", "1000", "--experts", "symbol"], &options[..]].concat())
            .stdout;
        let shown = text.matches("return popular").count();
        assert!(text.len() <= bytes && text.starts_with("400 calls of popular") && shown > 0, "{text}");
        assert!(text.contains(&format!("… {} more hits cut", 400 - shown)), "{text}");
    }
}

#[test]
fn a_long_definition_is_folded_and_not_dropped() {
    let text = crowded().text(&["search", "lengthy"]);
    assert!(text.len() <= 8_000 && text.contains("def lengthy") && text.contains("… (to line 1702)"), "{text}");
}

#[test]
fn only_the_limit_cuts_json() {
    let answer =
        crowded().json(&["search", "who calls popular", "--limit", "390", "--budget", "100", "--experts", "symbol"]);
    assert_eq!((hits(&answer).len(), answer["omitted"].as_u64()), (390, Some(10)));
}
