//! Sentences about a change, planned or made.

use quorum_experts::findings::{BrokenFlow, Change, ChangeKind, ChangedDefinition, Impact, RiskLevel, Tested, Tests};

use super::phrases::{agreeing, counted, list_line, listed};
use super::symbols::unresolved;

const LISTED_FLOWS: usize = 6;

pub(super) fn impact(impact: &Impact) -> Vec<String> {
    let mut lines = vec![direct_uses(impact)];
    if impact.by_member.len() > 1 {
        let counts = impact.by_member.iter().map(|(member, count)| format!("{count} in {member}"));
        lines.push(format!("Affected: {}.", listed(counts, 20)));
    }
    if impact.files > 0 {
        lines.push(further(impact));
    }
    lines.extend(flows(&impact.flows));
    if !impact.published_at.is_empty() {
        let sites = listed(&impact.published_at, 4);
        lines.push(format!("Public: it is exported at {sites}, so code outside this repository may break."));
    } else if impact.is_exported {
        lines.push("Its module exports it, but no entry point of a package names it.".to_owned());
    }
    lines.extend(impact.unresolved.as_ref().map(unresolved));
    lines
}

fn direct_uses(impact: &Impact) -> String {
    let what = match &impact.changed[..] {
        [only] => only.to_string(),
        several => {
            let noun = if several.iter().all(|it| it.is_file) { "file" } else { "definition" };
            format!("{} ({})", counted(several.len(), noun), listed(several, 4))
        }
    };
    if impact.files == 0 {
        return format!("Nothing else in this repository uses {what}.");
    }
    let direct = &impact.direct;
    let counts = [
        (direct.calls, "call"),
        (direct.routes, "route"),
        (direct.requests, "request"),
        (direct.inheritances, "inheritance"),
        (direct.others, "other use"),
        (direct.imports, "import"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
    let verb = agreeing(impact.changed.len(), "is", "are");
    format!("{what} {verb} used directly in {}: {}.", counted(impact.files, "file"), listed(counts, usize::MAX))
}

fn further(impact: &Impact) -> String {
    let mut sentences = Vec::new();
    let indirect: usize = impact.rings.iter().map(|(_, count)| count).sum();
    if indirect > 0 {
        let rings = listed(impact.rings.iter().map(|(depth, count)| format!("{count} at depth {depth}")), 6);
        sentences
            .push(format!("Through those, {} may behave differently: {rings}.", counted(indirect, "more definition")));
    } else if impact.deeper == 0 {
        sentences.push("Nothing else depends on those.".to_owned());
    }
    if impact.test_files > 0 {
        sentences.push(format!("That includes {}.", counted(impact.test_files, "test file")));
    } else if impact.deeper_test_files == 0 {
        sentences.push("No test is among them.".to_owned());
    }
    if impact.deeper > 0 {
        let tests = match impact.deeper_test_files {
            0 => String::new(),
            files => format!(", with tests in {}", counted(files, "file")),
        };
        sentences.push(format!("{}{tests}.", beyond(impact.deeper, impact.depth)));
    }
    sentences.join(" ")
}

fn beyond(deeper: usize, depth: u32) -> String {
    format!("{deeper} more {} beyond depth {depth}", agreeing(deeper, "lies", "lie"))
}

fn flows(flows: &[BrokenFlow]) -> Vec<String> {
    let line = |BrokenFlow { name, step, is_at_start, .. }: &BrokenFlow| match is_at_start {
        true => format!("  {name}, at its start, {} ({}:{})", step.name, step.path, step.line),
        false => format!("  {name}, where {} ({}:{}) uses {}", step.name, step.path, step.line, step.uses),
    };
    let mut lines: Vec<String> = flows.iter().take(LISTED_FLOWS).map(line).collect();
    if flows.len() > LISTED_FLOWS {
        lines.push(format!("  … and {} more", flows.len() - LISTED_FLOWS));
    }
    if !flows.is_empty() {
        lines.insert(0, format!("It breaks {}:", counted(flows.len(), "flow")));
    }
    lines
}

pub(super) fn change(change: &Change) -> Vec<String> {
    let Change { base, risk, definitions, .. } = change;
    let others = not_followed(&change.other_files);
    if definitions.is_empty() && risk.uses_of_removed == 0 {
        return match others {
            Some(others) => vec![format!("No definition differs from {base}."), others],
            None => vec![format!("Nothing differs from {base}.")],
        };
    }
    let level = match risk.level {
        RiskLevel::High => "high",
        RiskLevel::Medium => "medium",
        RiskLevel::Low => "low",
    };
    let mut lines = vec![format!(
        "{} changed since {base}. Risk is {level}: {} of what is gone, {} of a changed signature, {} within depth {}, {} with no test.",
        counted(definitions.len(), "definition"),
        counted(risk.uses_of_removed, "use"),
        counted(risk.untouched_uses_of_signatures, "untouched use"),
        counted(risk.dependents, "dependent"),
        change.depth,
        counted(risk.untested, "used definition"),
    )];
    for same in definitions.chunk_by(|a, b| a.kind == b.kind) {
        lines.push(format!("{}: {}.", label(same[0].kind), listed(same.iter().map(described), 8)));
    }
    lines.extend(list_line("No longer served:", &change.no_longer_served, 8));
    lines.extend(others);
    let modules = change.modules.iter().zip(&change.module_sizes).map(|(folder, size)| format!("{folder} ({size})"));
    lines.extend(list_line("Modules:", &modules.collect::<Vec<_>>(), 8));
    if change.deeper > 0 {
        lines.push(beyond(change.deeper, change.depth) + ".");
    }
    lines.extend(flows(&change.flows));
    lines.extend(list_line("Documents that mention it:", &change.documents, 8));
    lines.extend(tests_reaching(&change.tests, "it"));
    lines
}

fn not_followed(paths: &[String]) -> Option<String> {
    list_line("With no changed definition, so not followed:", paths, 6)
}

fn label(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Removed => "Removed",
        ChangeKind::Renamed => "Renamed",
        ChangeKind::Moved => "Moved",
        ChangeKind::Signature => "Signature changed",
        ChangeKind::Body => "Body changed",
        ChangeKind::Added => "Added",
    }
}

fn described(ChangedDefinition { kind, now, was }: &ChangedDefinition) -> String {
    match (kind, was) {
        (ChangeKind::Renamed, Some(was)) => format!("{} to {now}", was.qualified),
        (ChangeKind::Moved, Some(was)) => format!("{now} from {}", was.site.path),
        (ChangeKind::Removed, Some(was)) if !was.is_file => format!("{} (was at {})", was.qualified, was.site),
        _ => now.to_string(),
    }
}

pub(super) fn tests(tests: &Tests) -> Vec<String> {
    match &tests.of {
        Tested::Symbols(named) => tests_reaching(tests, &listed(named, 3)),
        Tested::Changes { base, definitions, other_files } => {
            let mut lines = match definitions {
                _ if *definitions > 0 || !tests.is_empty() => {
                    tests_reaching(tests, &format!("the {} since {base}", counted(*definitions, "changed definition")))
                }
                _ if other_files.is_empty() => {
                    vec![format!("Nothing differs from {base}. An overview says how to run all tests.")]
                }
                _ => vec![format!("No definition differs from {base}.")],
            };
            lines.extend(not_followed(other_files));
            lines
        }
    }
}

fn tests_reaching(tests: &Tests, what: &str) -> Vec<String> {
    let named = format!("{} in {}", tests.cases, counted(tests.files_of_cases, "file"));
    let mut first = match (tests.cases, tests.whole_files) {
        (0, 0) => return vec![format!("No test reaches {what}.")],
        (0, whole) => format!("Tests that reach {what}: {}.", counted(whole, "file")),
        (_, 0) => format!("Tests that reach {what}: {named}."),
        (_, whole) => format!("Tests that reach {what}: {named}, and all of {whole} more."),
    };
    if let Some(shorter) = &tests.shorter {
        first += " The commands that run just those are long, and are under `report.commands` in the JSON.";
        first += &match shorter.nearest_files {
            Some(files) => format!(" This runs only the nearest {}.", counted(files, "file")),
            None => " This runs their whole files.".to_owned(),
        };
    }
    vec![first + &run_lines(shown_commands(tests))]
}

pub(super) fn shown_commands(tests: &Tests) -> &[String] {
    tests.shorter.as_ref().map_or(&tests.commands, |shorter| &shorter.commands)
}

/// Each starts a new line.
pub(crate) fn run_lines(commands: &[String]) -> String {
    commands.iter().flat_map(|command| ["\nRun: ", command]).collect()
}
