//! The scenarios of a feature, and their steps.

use crate::{Facts, Kind, WireKind};

const SCENARIOS: [&str; 5] = ["Scenario:", "Scenario Outline:", "Scenario Template:", "Example:", "Background:"];
const STEPS: [&str; 6] = ["Given ", "When ", "Then ", "And ", "But ", "* "];

pub(super) fn read(source: &str, facts: &mut Facts) {
    let mut scenario = None;
    for (text, line) in source.lines().map(str::trim).zip(1..) {
        if let Some(title) = SCENARIOS.iter().find_map(|keyword| text.strip_prefix(keyword)) {
            let title = if title.is_empty() { text.trim_end_matches(':') } else { title.trim() };
            let def = facts.define(Kind::Operation, title, line..=line, None);
            facts.definitions[def.0 as usize].test = true;
            scenario = Some(def);
        } else if let Some(step) = STEPS.iter().find_map(|keyword| text.strip_prefix(keyword)) {
            facts.add_wire(WireKind::Step, line, "", step.trim(), scenario);
            facts.extend_last(line);
        }
    }
}
