//! Whether an answer can be trusted. A negative needs a quorum: it stands only if nothing speaks against it.

use quorum_classifier::Wanted;
use quorum_experts::findings::{Doubt, Finding, NameReading};

use super::compose::Voter;
use super::fan_out::Call;
use super::poll::Polled;
use crate::{Class, ExpertStatus, Match, Reply, Verdict};

pub(super) struct Judgement<'a> {
    pub(super) verdict: Verdict,
    /// The replies whose findings are told, the leading one first.
    pub(super) speakers: Vec<&'a Reply>,
    pub(super) doubts: Vec<Doubt>,
}

/// `voters` has the weightiest first.
pub(super) fn judge<'a>(polled: &Polled, voters: &[Voter<'a>], has_hits: bool) -> Judgement<'a> {
    let speakers = speakers(polled, voters);
    let lead = speakers.first().map(|reply| &reply.statement);
    let mut doubts = lead.map(|lead| lead.doubts.clone()).unwrap_or_default();
    let has_yield = has_hits || voters.iter().any(|voter| !voter.reply.paths.is_empty());
    let is_negative = match lead.filter(|lead| !lead.is_empty()) {
        Some(lead) => lead.is_negative(),
        None => !has_yield,
    };

    let failed: Vec<&Call> = polled.calls.iter().filter(|call| call.failure().is_some()).collect();
    let greatest = voters.first().and_then(|voter| voter.call.weight).unwrap_or_default();
    let lacks_leader = failed.iter().any(|call| call.weight.unwrap_or_default() > greatest);
    let unanswered = || Doubt::Unanswered(failed.iter().map(|call| call.slot.id.clone()).collect());
    if is_negative {
        doubts.extend((!failed.is_empty()).then(unanswered));
        // It reads the disk, but little, and only for a negative.
        doubts.extend(quorum_experts::doubt_of_ignored(&polled.request));
    } else if lacks_leader {
        doubts.push(unanswered());
    }

    let is_indexing = is_waiting(&polled.calls);
    let is_unread = polled.request.class == Class::Unknown
        || lead.is_some_and(|lead| matches!(lead.finding, Some(Finding::Unanswerable(_))));
    let verdict = if !is_indexing && (voters.is_empty() || (lacks_leader && (!has_yield || has_no_stand_in(polled)))) {
        Verdict::Failed
    } else if is_indexing
        || is_unread
        || polled.is_weak()
        || !doubts.is_empty()
        || lead.is_some_and(|it| it.has_doubts())
    {
        Verdict::Unsure
    } else if is_negative {
        Verdict::None
    } else {
        Verdict::Found
    };
    Judgement { verdict, speakers, doubts }
}

pub(super) fn is_waiting(calls: &[Call]) -> bool {
    calls.iter().any(|call| call.status() == ExpertStatus::Indexing)
}

/// Whether the hits of lesser experts are no part of what was asked for.
fn has_no_stand_in(polled: &Polled) -> bool {
    let wanted = polled.request.sub_query.relation.wanted();
    polled.request.class == Class::History
        || matches!(wanted, Wanted::Path | Wanted::Changes | Wanted::Tests | Wanted::Whole(_))
}

fn speakers<'a>(polled: &Polled, voters: &[Voter<'a>]) -> Vec<&'a Reply> {
    let mut speaking = voters.iter().filter(|voter| voter.reply.summary.is_some() || !voter.reply.statement.is_empty());
    let Some(lead) = speaking.next() else { return Vec::new() };
    // Where a name is sought as text, or has no definition, the lines that hold it are counted by another expert.
    let is_undefined =
        lead.votes.is_empty() && lead.reply.subjects.iter().any(|subject| subject.matched == Match::None);
    let is_of_text = polled.request.sub_query.relation.wanted() == Wanted::Mentions;
    let is_aside = lead.reply.statement.finding.is_none()
        && lead.reply.statement.names.iter().any(|name| name.reading == NameReading::CloseToText);
    let counts_lines = |voter: &&Voter| voter.votes.iter().any(|vote| !vote.lines.is_empty());
    match speaking.find(|voter| is_aside || counts_lines(voter)) {
        Some(other) if is_aside => vec![other.reply, lead.reply],
        Some(other) if is_undefined || is_of_text => vec![lead.reply, other.reply],
        _ => vec![lead.reply],
    }
}
