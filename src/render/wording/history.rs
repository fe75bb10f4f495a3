//! Sentences about commits.

use quorum_classifier::Past;
use quorum_experts::findings::{Cited, History, HistoryOf, HistorySubject, Outcome};

use super::phrases::{counted, listed};

pub(super) fn history(history: &History) -> Vec<String> {
    vec![match history {
        History::NoRepository(folder) => format!("{folder} is not in a git repository, so it has no history."),
        History::NoCommits(folder) => format!("{folder} has no commits in git yet."),
        History::UnknownRevision(name) => format!("git knows no commit or tag named {name}."),
        History::Commit { commit, files } => {
            let files = if files.is_empty() { "no file by itself".to_owned() } else { listed(files, 12) };
            return vec![format!("It was written {}.", cited(commit)), format!("It changes {files}.")];
        }
        History::Churn { commits, past } => {
            format!("The files that changed most, in {}{}.", counted(*commits, "commit"), period(past))
        }
        History::Of(of) => {
            let mut lines = outcome(of);
            lines[0].insert_str(0, &reading(&of.subject));
            return lines;
        }
    }]
}

fn cited(commit: &Cited) -> String {
    format!("on {} by {}: \"{}\"", commit.date, commit.author, commit.subject)
}

/// " by Ada in the last 7 days".
fn period(past: &Past) -> String {
    let author = past.author.as_ref().map(|author| format!(" by {author}"));
    let days = past.days.map(|days| format!(" in the last {}", counted(days as usize, "day")));
    [author.unwrap_or_default(), days.unwrap_or_default(), past.period.words.clone()].concat()
}

/// How its name was read, if that needs saying.
fn reading(subject: &HistorySubject) -> String {
    match subject {
        HistorySubject::Definition { asked, namesakes: namesakes @ 1.., .. } => {
            format!("{asked} has {} definitions; to ask about another, use its path:line. ", namesakes + 1)
        }
        HistorySubject::Definition { named, asked, .. } if asked.contains(' ') => {
            format!("Read \"{asked}\" as {}. ", named.qualified)
        }
        _ => String::new(),
    }
}

fn subject(subject: &HistorySubject) -> String {
    match subject {
        HistorySubject::Everything => "this repository".to_owned(),
        HistorySubject::Place(place) => place.clone(),
        HistorySubject::Files { asked, count } => format!("{asked} ({})", counted(*count, "file")),
        HistorySubject::Definition { named, .. } => named.to_string(),
        HistorySubject::DefinitionOf(name) => format!("the definition of {name}"),
        HistorySubject::Text(text) => format!("the text \"{text}\""),
        HistorySubject::Topic(words) => format!("\"{words}\""),
    }
}

fn outcome(of: &HistoryOf) -> Vec<String> {
    let what = subject(&of.subject);
    let period = period(&of.past);
    let commits = counted(of.commits, "commit");
    let at_least = if of.is_whole { "" } else { "At least " };
    let changes = |last| format!("{at_least}{commits}{period} changed {what}. The last was written {}.", cited(last));
    vec![match &of.outcome {
        Outcome::Uncommitted => format!("{what} is not committed yet, so it has no history."),
        Outcome::NoCommit if matches!(of.subject, HistorySubject::Topic(_)) => {
            format!("No commit{period} speaks of {what}.")
        }
        Outcome::NoCommit => format!("No commit{period} changed {what}."),
        Outcome::Closest { commit, has_all_words } => {
            let how = if *has_all_words { "" } else { "some words of " };
            format!("{commits}{period} had {how}{what} in the message. The closest was written {}.", cited(commit))
        }
        Outcome::First { commit, tag } => {
            let tag = tag.as_ref().map(|tag| format!(" The first tag with it is {tag}.")).unwrap_or_default();
            let since = format!("{} changed it since.", counted(of.commits.saturating_sub(1), "commit"));
            return vec![format!("The first commit of {what} was written {}.{tag}", cited(commit)), since];
        }
        Outcome::Removed(commit) => format!("The last removal of {what} was written {}.", cited(commit)),
        Outcome::StillThere(last) => format!("The last commit still has {what}. {}", changes(last)),
        Outcome::Authors { shares, is_by_line } => {
            let authors = listed(shares.iter().map(|(author, count)| format!("{author} ({count})")), 6);
            format!("By {}, {what} is by {authors}.", if *is_by_line { "line" } else { "commit" })
        }
        Outcome::Last(last) => changes(last),
    }]
}
