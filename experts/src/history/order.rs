//! Orders the commits that were found for what was asked, and picks the one that answers it.

use std::cmp::Reverse;

use quorum_classifier::{Aspect, Past};

use super::log::Commit;
use crate::findings::{Caution, Cited, Doubt, Finding, History, HistoryOf, HistorySubject, Outcome, Remark, Unit};
use crate::tally::tally;
use crate::{Candidate, Reply, Request};

/// How many commits show the reason that their message gives, and how much of it.
const WITH_BODY: usize = 3;
const BODY_LINES: usize = 8;
const BODY_CHARS: usize = 600;

#[derive(Default)]
pub(super) struct Found {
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

fn cited(commit: &Commit) -> Cited {
    Cited { date: commit.date.clone(), author: commit.author.clone(), subject: commit.subject.clone() }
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

pub(super) fn one_commit(commit: &Commit) -> Reply {
    let history = History::Commit { commit: cited(commit), files: commit.files.clone() };
    Reply::of(Finding::History(history), vec![hit(commit, 0)])
}

pub(super) fn reply(mut found: Found, subject: HistorySubject, past: &Past, request: &Request) -> Reply {
    let needs_all = past.aspect != Aspect::Changes || !found.topic.is_empty() || found.commits.len() < request.limit;
    let caution = (!found.is_whole && needs_all).then_some(Caution::CommitsCut { read: found.commits.len() });
    let mut reply = if past.aspect == Aspect::Churn {
        churn(&found, past, request)
    } else {
        let outcome = order(&mut found, past);
        let (path, line) = found.place.clone().unzip();
        let hit = |(place, commit): (usize, &Commit)| {
            let lines = found.blame.iter().filter(|(hash, _)| *hash == commit.hash).count();
            let remark = (lines > 0).then_some(Remark::BlamedLines(lines));
            Candidate { path: path.clone(), line, remark, ..hit(commit, place) }
        };
        let hits = found.commits.iter().take(request.limit).enumerate().map(hit).collect();
        let of =
            HistoryOf { subject, past: past.clone(), commits: found.commits.len(), is_whole: found.is_whole, outcome };
        Reply {
            omitted: found.commits.len().saturating_sub(request.limit),
            ..Reply::of(Finding::History(History::Of(Box::new(of))), hits)
        }
    };
    if !found.is_whole && reply.statement.is_negative() {
        reply.statement.doubts.push(Doubt::PartialHistory);
    }
    reply.cautions.extend(caution);
    reply
}

/// Puts the commit that answers the question first.
fn order(found: &mut Found, past: &Past) -> Outcome {
    let Found { commits, blame, topic, .. } = found;
    if found.is_uncommitted {
        return Outcome::Uncommitted;
    }
    let Some(last) = commits.first().map(cited) else { return Outcome::NoCommit };
    if !topic.is_empty() {
        let held = |text: &str| topic.iter().filter(|stem| text.to_lowercase().contains(*stem)).count();
        let fit = |commit: &Commit| (held(&format!("{} {}", commit.subject, commit.body)), held(&commit.subject));
        let most = commits.iter().map(|commit| fit(commit).0).max().unwrap_or(0);
        commits.retain(|commit| fit(commit).0 == most);
        if past.aspect == Aspect::Origin {
            commits.reverse();
        }
        commits.sort_by_cached_key(|commit| Reverse(fit(commit)));
        return Outcome::Closest { commit: cited(&commits[0]), has_all_words: most == topic.len() };
    }
    let is_of_all_time = past.author.is_none() && past.days.is_none() && past.period.words.is_empty();
    match past.aspect {
        Aspect::Origin if found.is_whole && is_of_all_time => {
            commits.reverse();
            Outcome::First { commit: cited(&commits[0]), tag: found.first_tag.clone() }
        }
        Aspect::Removal if found.is_gone => Outcome::Removed(last),
        Aspect::Removal => Outcome::StillThere(last),
        Aspect::Authors if !blame.is_empty() => {
            commits.sort_by_cached_key(|commit| Reverse(blame.iter().filter(|(hash, _)| *hash == commit.hash).count()));
            Outcome::Authors { shares: shares(blame.iter().map(|(_, author)| author.as_str())), is_by_line: true }
        }
        Aspect::Authors => Outcome::Authors { shares: shares(commits.iter().map(|it| &*it.author)), is_by_line: false },
        Aspect::Origin | Aspect::Changes | Aspect::Churn => Outcome::Last(last),
    }
}

fn shares<'a>(authors: impl Iterator<Item = &'a str>) -> Vec<(String, usize)> {
    tally(authors).into_iter().map(|(author, count)| (author.to_owned(), count)).collect()
}

fn churn(found: &Found, past: &Past, request: &Request) -> Reply {
    let changed = found.commits.iter().flat_map(|commit| &commit.files).map(String::as_str);
    let mut files = tally(changed);
    files.retain(|(path, _)| request.is_in_scope(path) && request.repo.join(path).is_file());
    let hit = |(&(path, count), place): (&(&str, usize), u32)| Candidate {
        path: Some(path.to_owned()),
        tier: Some(place),
        brief: true,
        remark: Some(Remark::Figure { count, unit: Unit::Commit, files: None }),
        ..Candidate::default()
    };
    let history = History::Churn { commits: found.commits.len(), past: Box::new(past.clone()) };
    Reply::of(Finding::History(history), files.iter().take(request.limit).zip(0..).map(hit).collect())
}
