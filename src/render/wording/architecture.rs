//! Sentences about the code base as a whole.

use std::cmp::Reverse;

use quorum_experts::findings::{
    Communities, Cycle, Cycles, DeadCode, Diagnosis, EntryPoints, Hubs, Overview, Part, Unneeded,
};

use super::labels::noun;
use super::phrases::{agreeing, counted, list_line, listed};
use crate::{Provenance, Relation};

const LISTED_PARTS: usize = 10;

pub(super) fn hubs(hubs: &Hubs) -> String {
    let what = match hubs.relation {
        Relation::FileHubs => "files by how many others import them",
        Relation::CallHubs => "symbols by how many definitions call them",
        Relation::FanOut => "functions by how many definitions they call",
        Relation::UntestedHubs => "symbols that no test reaches, by how many definitions use them",
        _ => "symbols by how many definitions use them",
    };
    match &hubs.leader {
        Some((name, count)) => {
            format!(
                "{name} leads, with {}. These are the top {what}, tests left out.",
                counted(*count, noun(hubs.unit))
            )
        }
        None if hubs.relation == Relation::UntestedHubs => "A test reaches every symbol that anything uses.".to_owned(),
        None => {
            "There are no hubs: nothing in the graph depends on anything else. `status` says which languages have one."
                .to_owned()
        }
    }
}

pub(super) fn entry_points(found: &EntryPoints) -> String {
    let in_tests =
        if found.in_tests == 0 { String::new() } else { format!(" {} more in tests are left out.", found.in_tests) };
    let routes = counted(found.routes.len(), "route");
    let commands = counted(found.commands.len(), "command");
    format!("{routes}, {commands}, {}.{in_tests}", counted(found.entry_points.len(), "program"))
}

pub(super) fn communities(Communities { communities }: &Communities) -> String {
    let files = counted(communities.iter().map(|community| community.size).sum(), "file");
    match communities.len() {
        0 => "There are no communities: no file here depends on another.".to_owned(),
        1 => format!("{files} form one community. Tests are left out."),
        count => {
            format!("{files} form {count} communities, each shown with what is most used in it. Tests are left out.")
        }
    }
}

pub(super) fn cycles(Cycles { cycles, on_loading }: &Cycles) -> String {
    let files = |cycles: &[Cycle]| counted(cycles.iter().map(|cycle| cycle.files.len()).sum(), "file");
    let found = format!("{} among {}", counted(cycles.len(), "import cycle"), files(cycles));
    match (cycles.len(), on_loading.len()) {
        (0, _) => "There is no import cycle.".to_owned(),
        (_, 0) => format!("{found}, and none without type-only and deferred imports."),
        _ if files(cycles) == files(on_loading) => format!("{found}."),
        (whole, count) if count > whole => {
            format!(
                "{found}, which without type-only and deferred imports fall into {count} among {}.",
                files(on_loading)
            )
        }
        (_, count) => format!("{found}; without type-only and deferred imports, {count} among {}.", files(on_loading)),
    }
}

pub(super) fn dead_code(found: &DeadCode) -> Vec<String> {
    let first = match found.dead_code.len() {
        0 => "No definition looks dead.".to_owned(),
        count => format!(
            "{} {} dead, of {} in all.",
            counted(count, "definition"),
            agreeing(count, "looks", "look"),
            counted(found.lines, "line")
        ),
    };
    let exports = match found.knows_exports {
        true => "Left out are a library's exports,",
        false => "This graph doesn't say what is exported. Left out are",
    };
    let spared = match found.spared {
        0 => String::new(),
        count => format!(", as well as {count} whose name stands elsewhere, such as in a string"),
    };
    let unseen = "A name that is put together at run time is not seen.";
    vec![
        first,
        format!("{exports} entry points, subclasses, overrides, decorated handlers and tests{spared}. {unseen}"),
    ]
}

pub(super) fn unneeded(&Unneeded { are_files, count }: &Unneeded) -> Vec<String> {
    let first = match are_files {
        true => format!("{} {} imported by nothing.", counted(count, "file"), agreeing(count, "is", "are")),
        false => format!("{} {} used by no other file.", counted(count, "export"), agreeing(count, "is", "are")),
    };
    vec![
        first,
        "Entry points and tests are left out. A framework may still load one by its name or its place.".to_owned(),
    ]
}

pub(super) fn diagnosis(found: &Diagnosis) -> Vec<String> {
    let by_provenance = [Provenance::Extracted, Provenance::Inferred, Provenance::Ambiguous]
        .map(Provenance::as_str)
        .map(|tag| format!("{} {tag}", found.by_provenance.get(tag).unwrap_or(&0)));
    let mut lines = vec![
        format!("{}: {}.", counted(found.edges, "edge"), by_provenance.join(", ")),
        format!(
            "By kind: {}.",
            listed(found.by_kind.iter().map(|(kind, count)| format!("{count} {kind}")), usize::MAX)
        ),
        format!(
            "{}. {} between a pair that another already joins. {}, from recursion.",
            counted(found.dangling_imports.len(), "dangling import"),
            counted(found.collapsed_edges, "collapsed edge"),
            counted(found.self_edges, "self edge")
        ),
    ];
    if let Some(of_values) = found.calls_of_values {
        lines.push(format!(
            "{}: {of_values} of a variable or a parameter, {} of a method on a value of unknown type.",
            counted(found.unresolved_calls, "unresolved call"),
            found.unresolved_calls - of_values
        ));
    }
    lines
}

/// How much code there is, and in which languages.
pub(super) fn size(found: &Overview) -> String {
    let mut languages: Vec<(&&str, &usize)> = found.languages.iter().collect();
    languages.sort_by_key(|(_, files)| Reverse(**files));
    match found.files {
        0 => "No file here is in a language that has a graph.".to_owned(),
        files => format!(
            "{} of code ({}) and {}, with {}.",
            counted(files, "file"),
            listed(languages.iter().map(|(language, files)| format!("{files} {language}")), usize::MAX),
            counted(found.lines, "line"),
            counted(found.test_files, "test file")
        ),
    }
}

pub(super) fn overview(found: &Overview) -> Vec<String> {
    let mut lines = vec![size(found)];
    lines.extend(found.description.iter().map(|text| format!("Its {} says: {text}", found.described_in)));
    let as_code = |commands: &[String]| commands.iter().map(|command| format!("`{command}`")).collect::<Vec<_>>();
    lines.extend(list_line("To run it:", &as_code(&found.run), 4));
    lines.extend(list_line("To test it:", &as_code(&found.test), 4));
    lines.extend(list_line("Entry points:", &found.programs, 5));
    lines.extend(list_line("Outside packages, the most imported first:", &found.packages, 10));
    if !found.parts.is_empty() {
        lines.push("Its parts, without tests:".to_owned());
    }
    lines.extend(found.parts.iter().take(LISTED_PARTS).map(part));
    let smaller: Vec<&String> = found.parts.iter().skip(LISTED_PARTS).map(|part| &part.name).collect();
    lines.extend(list_line("  Smaller:", &smaller, 8));
    if found.files > 0 {
        lines.push(cycles(&found.cycles));
    }
    lines
}

/// "src/cart, 7 files (Cart, total); uses src/money".
pub(super) fn part(part: &Part) -> String {
    let mut line = format!("  {}, {}", part.name, counted(part.size, "file"));
    if !part.leaders.is_empty() {
        line += &format!(" ({})", part.leaders.join(", "));
    }
    if !part.uses.is_empty() {
        line += &format!("; uses {}", listed(&part.uses, 3));
    }
    line
}
