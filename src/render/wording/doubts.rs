//! How names were read, and what weakens an answer.

use quorum_experts::findings::{Caution, Doubt, NameReading, NameRemark};

use super::phrases::{agreeing, counted, listed};

pub(super) fn name(remark: &NameRemark, has_doubts: bool) -> String {
    let asked = &remark.asked;
    let candidates = listed(&remark.candidates, 5);
    match remark.reading {
        NameReading::FromWords => format!("Read \"{asked}\" as {candidates}."),
        NameReading::CloseToText => format!("The closest name to {asked} is {candidates}."),
        NameReading::Corrected => {
            let meant = remark.candidates.first().map_or("", |named| &named.qualified);
            format!("Answering for {meant}, the only name that is close to {asked}.")
        }
        NameReading::Ambiguous => format!("\"{asked}\" may mean {candidates}. Ask again with one of these."),
        NameReading::MissingRoute => {
            format!("No route here serves {asked}. Ask \"list the routes\" to see those that were found.")
        }
        NameReading::Missing if !candidates.is_empty() => {
            format!("Nothing is defined as {asked}. Close names: {candidates}.")
        }
        NameReading::Missing if has_doubts => format!("The graph has nothing named {asked}."),
        NameReading::Missing => format!("This repository defines nothing named {asked}."),
    }
}

/// It follows "But".
pub(crate) fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::LooseEnds(sites) => format!("the graph can't account for {}.", counted(sites.len(), "line")),
        Doubt::OldNameLeft { lines } => {
            format!("{} still {} an old name.", counted(*lines, "line"), agreeing(*lines, "holds", "hold"))
        }
        Doubt::UsedAsValue(_) => "it is used as a value, which may be called later.".to_owned(),
        Doubt::StartedFromOutside(named) => {
            format!("the end is reached from {}, which a framework may start.", listed(named, 2))
        }
        Doubt::RunsUnnamed => "the language or a library may call it unnamed.".to_owned(),
        Doubt::UnknownTargets(sites) => format!("the targets of {} are unknown.", counted(sites.len(), "call")),
        Doubt::PartlyParsed(paths) => format!("{} parsed only in part.", listed(paths, 3)),
        Doubt::OnlyOutlines(languages) => {
            format!("in {}, calls are matched by name, and other uses are not followed.", listed(languages, 3))
        }
        Doubt::NoGraph(languages) => format!(
            "{} {} no graph, so that code is searched only as text.",
            listed(languages, 3),
            agreeing(languages.len(), "has", "have")
        ),
        Doubt::UnknownFrameworks(packages) => format!(
            "the routes of {} are not read. `index.frameworks` in the config can describe them.",
            listed(packages, 3)
        ),
        Doubt::NotFollowed(paths) => format!("the changes in {} could not be followed.", listed(paths, 3)),
        Doubt::InIgnored(sites) => format!(
            "it is at {}, which .gitignore or the config ignores. `index.ignore` in the config can bring that back.",
            listed(sites, 3)
        ),
        Doubt::Unreadable(files) => format!("{} could not be read.", counted(*files, "file")),
        Doubt::Scattered(parts) => format!("the graph joins none of its {parts} parts, so many may be of other flows."),
        Doubt::PartialHistory => "only a part of the history was read.".to_owned(),
        Doubt::Unanswered(experts) => format!("{} gave no answer.", listed(experts, 4)),
    }
}

pub(crate) fn caution(caution: &Caution) -> String {
    match caution {
        Caution::Unreadable { files } => {
            format!("{} could not be read, or had a line over 64 MB.", counted(*files, "file"))
        }
        Caution::LinesCut { kept, total } => {
            format!("Only {kept} of {total} matching lines were kept. Narrow the search with a scope.")
        }
        Caution::MessageCut => "The message is long, so only its start and its end were searched for.".to_owned(),
        Caution::NoHistory => "There is no history to search. `git init` and a commit start one.".to_owned(),
        Caution::ShallowClone => {
            "This is a shallow clone, so its first commit stands for all before it. Run git fetch --unshallow."
                .to_owned()
        }
        Caution::CommitsCut { read } => {
            format!("Only the newest {} were read. Name a file or a period.", counted(*read, "commit"))
        }
        Caution::UnreadPeriod(time) => {
            format!("\"{time}\" was not read as a period. Give its year too, or a day such as 2024-03-15.")
        }
        Caution::OrphanedNote { id, text } => format!("the symbol of note {id} is gone. It says: {text}"),
        Caution::NotEmbedded { missing, files } => format!(
            "Not yet embedded, and so ranked by words alone: {missing} of {}. Run `quorum index`.",
            counted(*files, "file")
        ),
        Caution::OtherVersionInMilvus => {
            "Milvus holds another version of this code. `quorum index` replaces it with this one.".to_owned()
        }
        Caution::OutdatedGraph { file, changed, remake } => format!(
            "{file} is older than the code: {} changed since ({}). Make it again with {remake}.",
            counted(changed.len(), "file"),
            listed(changed, 3)
        ),
        Caution::ResultsCut { followed, all, tool } => {
            format!("Only {followed} of {all} results of {tool} were followed.")
        }
        Caution::LeftOut { folder, cause } => format!("{folder} is left out: {cause}"),
        Caution::InMember { name, caution } => format!("{name}: {}", self::caution(caution)),
    }
}
