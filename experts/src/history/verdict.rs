//! Orders the commits that were found for what was asked, and says what they show.

use std::cmp::Reverse;

use quorum_classifier::{Aspect, Past};

use super::log::Commit;
use crate::wording::{counted, listed, tally};
use crate::{Candidate, Reply, Request};

/// How many commits show the reason that their message gives, and how much of it.
const WITH_BODY: usize = 3;
const BODY_LINES: usize = 8;
const BODY_CHARS: usize = 600;

#[derive(Default)]
pub(super) struct Found {
    /// What they are about.
    pub(super) what: String,
    /// The newest first.
    pub(super) commits: Vec<Commit>,
    pub(super) is_whole: bool,
    pub(super) place: Option<(String, u32)>,
    /// For each line, its commit and its author.
    pub(super) blame: Vec<(String, String)>,
    /// What was looked for in messages, if that is how they were found.
    pub(super) topic: Vec<String>,
    pub(super) is_uncommitted: bool,
    /// Whether the last commit no longer has it.
    pub(super) is_gone: bool,
    /// The first tag that has the oldest commit.
    pub(super) first_tag: Option<String>,
}

/// As much of a word as its other forms share with it.
pub(super) fn start_of(word: &str) -> String {
    let stem = quorum_index::terms::stem(word);
    word.to_lowercase().chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
}

fn cited(commit: &Commit) -> String {
    format!("on {} by {}: \"{}\"", commit.date, commit.author, commit.subject)
}

fn hit(commit: &Commit, place: usize) -> Candidate {
    let is_trailer =
        |line: &str| line.split_once(": ").is_some_and(|(key, _)| key.ends_with("-by") || key == "Change-Id");
    let body = commit.body.lines().filter(|line| !line.trim().is_empty() && !is_trailer(line));
    let lines: Vec<&str> =
        std::iter::once(&*commit.subject).chain(body.take(if place < WITH_BODY { BODY_LINES } else { 0 })).collect();
    Candidate {
        commit: Some(commit.hash.clone()),
        author: Some(commit.author.clone()),
        date: Some(commit.date.clone()),
        subject: Some(commit.subject.chars().take(BODY_CHARS).collect()),
        text: Some(lines.join("\n").chars().take(BODY_CHARS).collect()),
        tier: Some(place as u32),
        ..Candidate::default()
    }
}

pub(super) fn one_commit(commits: &[Commit]) -> Reply {
    let summary = commits.first().map(|commit| {
        let files =
            if commit.files.is_empty() { "no file by itself".to_owned() } else { listed(commit.files.clone(), 12) };
        format!("It was written {}.\nIt changes {files}.", cited(commit))
    });
    Reply { summary, ..Reply::new(commits.iter().map(|commit| hit(commit, 0)).collect()) }
}

pub(super) fn reply(mut found: Found, past: &Past, request: &Request) -> Reply {
    let cut_short =
        format!("Only the newest {} were read. Name a file or a period.", counted(found.commits.len(), "commit"));
    let needs_all = past.aspect != Aspect::Changes || !found.topic.is_empty() || found.commits.len() < request.limit;
    let warnings = (!found.is_whole && needs_all).then_some(cut_short).into_iter().collect();
    if past.aspect == Aspect::Churn {
        return Reply { warnings, ..churn(&found, past, request) };
    }
    let summary = Some(order(&mut found, past));
    let (path, line) = found.place.clone().unzip();
    let hit = |(place, commit): (usize, &Commit)| {
        let lines = found.blame.iter().filter(|(hash, _)| *hash == commit.hash).count();
        Candidate {
            path: path.clone(),
            line,
            detail: (lines > 0).then(|| counted(lines, "line")),
            ..hit(commit, place)
        }
    };
    let hits = found.commits.iter().take(request.limit).enumerate().map(hit).collect();
    Reply { summary, warnings, omitted: found.commits.len().saturating_sub(request.limit), ..Reply::new(hits) }
}

/// " by Ada in the last 7 days".
fn period(past: &Past) -> String {
    let parts = [
        past.author.as_ref().map(|author| format!(" by {author}")),
        past.days.map(|days| format!(" in the last {}", counted(days as usize, "day"))),
        Some(past.period.words.clone()),
    ];
    parts.into_iter().flatten().collect()
}

/// Puts the commit that answers the question first, and returns the verdict.
fn order(found: &mut Found, past: &Past) -> String {
    let Found { what, commits, blame, topic, .. } = found;
    let (period, at_least) = (period(past), if found.is_whole { "" } else { "At least " });
    if found.is_uncommitted {
        return format!("{what} is not committed yet, so it has no history.");
    }
    if !topic.is_empty() {
        let held = |text: &str| topic.iter().filter(|stem| text.to_lowercase().contains(*stem)).count();
        let fit = |commit: &Commit| (held(&format!("{} {}", commit.subject, commit.body)), held(&commit.subject));
        let most = commits.iter().map(|commit| fit(commit).0).max().unwrap_or(0);
        commits.retain(|commit| fit(commit).0 == most);
        if past.aspect == Aspect::Origin {
            commits.reverse();
        }
        commits.sort_by_cached_key(|commit| Reverse(fit(commit)));
        let how = if most < topic.len() { "some words of " } else { "" };
        return match commits.first() {
            Some(best) => format!(
                "{}{period} had {how}{what} in the message. The closest was written {}.",
                counted(commits.len(), "commit"),
                cited(best)
            ),
            None => format!("No commit{period} speaks of {what}."),
        };
    }
    let Some(last) = commits.first().map(cited) else { return format!("No commit{period} changed {what}.") };
    let count = commits.len();
    let changes =
        format!("{at_least}{}{period} changed {what}. The last was written {last}.", counted(count, "commit"));
    match past.aspect {
        Aspect::Origin if found.is_whole && period.is_empty() => {
            commits.reverse();
            let tag =
                found.first_tag.as_ref().map(|tag| format!(" The first tag with it is {tag}.")).unwrap_or_default();
            format!(
                "The first commit of {what} was written {}.{tag}\n{} changed it since.",
                cited(&commits[0]),
                counted(count - 1, "commit")
            )
        }
        Aspect::Removal if found.is_gone => format!("The last removal of {what} was written {last}."),
        Aspect::Removal => format!("The last commit still has {what}. {changes}"),
        Aspect::Authors if !blame.is_empty() => {
            commits.sort_by_cached_key(|commit| Reverse(blame.iter().filter(|(hash, _)| *hash == commit.hash).count()));
            format!("By line, {what} is by {}.", shares(blame.iter().map(|(_, author)| author.as_str())))
        }
        Aspect::Authors => format!("By commit, {what} is by {}.", shares(commits.iter().map(|commit| &*commit.author))),
        _ => changes,
    }
}

fn shares<'a>(authors: impl Iterator<Item = &'a str>) -> String {
    listed(tally(authors).into_iter().map(|(author, count)| format!("{author} ({count})")), 6)
}

fn churn(found: &Found, past: &Past, request: &Request) -> Reply {
    let changed = found.commits.iter().flat_map(|commit| &commit.files).map(String::as_str);
    let mut files = tally(changed);
    files.retain(|(path, _)| request.is_in_scope(path) && request.repo.join(path).is_file());
    let hit = |(&(path, count), place): (&(&str, usize), u32)| Candidate {
        path: Some(path.to_owned()),
        tier: Some(place),
        brief: true,
        detail: Some(counted(count, "commit")),
        ..Candidate::default()
    };
    let summary =
        format!("The files that changed most, in {}{}.", counted(found.commits.len(), "commit"), period(past));
    Reply { summary: Some(summary), ..Reply::new(files.iter().take(request.limit).zip(0..).map(hit).collect()) }
}
