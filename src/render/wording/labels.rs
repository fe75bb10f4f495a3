//! What is said of one hit or one hop.

use quorum_experts::findings::{Heading, HopRemark, Remark, Review, Targets, Unit, Used};

use super::phrases::{counted, listed};

pub(crate) fn heading(heading: &Heading) -> String {
    let fixed = match heading {
        Heading::Subject(named) => return named.to_string(),
        Heading::ReexportedBy(path) => return format!("Re-exported by {path}"),
        Heading::Depth(depth) => return format!("Depth {depth}, where only behaviour may change"),
        Heading::UsesOfKey(key) => return format!("Uses of {key}"),
        Heading::Community { number, name, files, uses } => {
            let uses = if uses.is_empty() { String::new() } else { format!("; uses {}", listed(uses, 5)) };
            return format!("{number}. {name}, {}{uses}", counted(*files, "file"));
        }
        Heading::Cycle { number, files, is_harmless, is_shown_in_part } => {
            let harmless = if *is_harmless { ", closed only by type-only or deferred imports" } else { "" };
            let shortest = if *is_shown_in_part { ". Its shortest circle" } else { "" };
            return format!("Cycle {number}, of {files} files{harmless}{shortest}");
        }
        Heading::OtherLines(kind) => return format!("As text, in {}", super::rename::files(*kind)),
        Heading::Role(role) => super::links::heading(*role),
        Heading::TypedUses => "Definitions and typed uses",
        Heading::FurtherLines => "Further lines of those files",
        Heading::SeveralSubjects => "Several of them",
        Heading::Imports => "Imports, to edit if it is renamed or moved",
        Heading::DirectUses => "Direct uses, which may need an edit",
        Heading::DirectUsesInTests => "Direct uses in tests",
        Heading::DirectUsesOfBehaviour => "Direct uses, which may behave differently",
        Heading::UsesOfGone => "Still use what was removed, renamed or moved",
        Heading::UsesOfSignature => "Use a changed signature",
        Heading::OldNameLeft => "Still hold an old name",
        Heading::UnusedButOpen => "Unused here, but open to outside code and to reflection",
        Heading::UnusedAndPrivate => "Unused, and private",
        Heading::UnusedExport => "Unused, and exported where no outside code can import it",
        Heading::Routes => "Routes",
        Heading::Commands => "Commands",
        Heading::Programs => "Programs",
        Heading::Review(Review::Ambiguous) => "AMBIGUOUS: one of a few candidates, and left out of answers",
        Heading::Review(Review::ByName) => "INFERRED from a name that only one definition has",
        Heading::Review(Review::Dangling) => "Dangling imports, of files that are not there",
        Heading::Review(Review::ByType) => "INFERRED rather than declared",
        Heading::Review(Review::InProse) => "INFERRED from a name in a document",
        Heading::MostDependedOn => "Most depended on",
        Heading::Frames => "Frames, the innermost first",
        Heading::Message => "The message",
        Heading::AlsoQuoted => "Also quoted in",
    };
    fixed.to_owned()
}

pub(crate) fn remark(remark: &Remark) -> String {
    match remark {
        Remark::UsedAt(lines) => format!("at {}", listed(lines, 5)),
        Remark::Through(name) => format!("through {name}"),
        Remark::UsesEach(uses) => {
            let each: Vec<String> =
                uses.iter().map(|(name, lines)| format!("{name} at {}", listed(lines, 5))).collect();
            each.join("; ")
        }
        Remark::Exported => "exported".to_owned(),
        Remark::Use { of, is_edited } => {
            let state = if *is_edited { "edited" } else { "not touched by the diff" };
            match of {
                Some(Used::Definition(name)) => format!("{name}; {state}"),
                Some(Used::RouteTo(name)) => format!("the route to {name}; {state}"),
                None => state.to_owned(),
            }
        }
        Remark::Step { number, from, line, is_after_error } => {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            let error = if *is_after_error { ", only after an error" } else { "" };
            format!("step {number}, from {from}{line}{error}")
        }
        Remark::Serves(names) | Remark::Keys(names) => listed(names, 6),
        Remark::Traced { number, after, keys, is_guess } => {
            let branch = after.filter(|after| after + 1 != *number).map(|after| format!(", from step {after}"));
            let keys = if keys.is_empty() { String::new() } else { format!("; {}", listed(keys, 3)) };
            let start = if after.is_none() && *number > 1 { ", another start" } else { "" };
            let guess = if *is_guess { ", guessed by name" } else { "" };
            format!("step {number}{start}{}{guess}{keys}", branch.unwrap_or_default())
        }
        Remark::Figure { count, unit, files } => {
            let spread = files.map(|files| format!(" in {}", counted(files, "file"))).unwrap_or_default();
            counted(*count, noun(*unit)) + &spread
        }
        Remark::BlamedLines(lines) => counted(*lines, "line"),
        Remark::Targets(lines) => listed(lines.iter().map(|line| targets(line, lines)), 4),
        Remark::InMember { name, remark: None } => name.clone(),
        Remark::InMember { name, remark: Some(inner) } => format!("{name}, {}", self::remark(inner)),
    }
}

fn targets(targets: &Targets, all: &[Targets]) -> String {
    let line = if all.len() > 1 { format!("line {} ", targets.line) } else { String::new() };
    // Its heading is that of the most doubtful line.
    let tag = if !targets.is_choice && all.iter().any(|other| other.is_choice) { " (INFERRED)" } else { "" };
    format!("{line}to {}{tag}", targets.names.join(if targets.is_choice { " or " } else { " and " }))
}

pub(super) fn noun(unit: Unit) -> &'static str {
    match unit {
        Unit::Importer => "importer",
        Unit::Caller => "caller",
        Unit::Callee => "callee",
        Unit::Dependent => "dependent",
        Unit::Commit => "commit",
    }
}

pub(crate) fn hop_remark(remark: &HopRemark) -> String {
    match remark {
        HopRemark::AfterError => "only after an error".to_owned(),
        HopRemark::Callback => "defined here, and called back later".to_owned(),
        HopRemark::Constructor => "runs its constructor".to_owned(),
        HopRemark::Route(name) => name.clone(),
    }
}
