//! Fills in a run's receipt.

use std::path::Path;
use std::time::Instant;

use quorum_classifier::Classification;
use quorum_receipts::{ExpertCall, Receipt, TopHit, Vote};

use super::compose::{Voter, hit_count};
use super::fan_out::Call;
use super::locate::Key;
use super::milliseconds;
use super::poll::Session;
use crate::fusion::Fused;
use crate::{Answer, Error, Hit, Query, Verdict};

/// How many of an answer's hits are recorded, with the experts behind them.
const TOP_HITS: usize = 10;

/// What is known of any run, however it ends.
pub(super) fn opening(id: String, query: &Query, root: &Path) -> Receipt {
    let (bakeoff, arm) = query.replay.clone().unzip();
    Receipt {
        id,
        bakeoff,
        arm,
        door: query.door.as_str().to_owned(),
        client: query.client.clone(),
        repo: root.display().to_string(),
        question: query.clipped().to_owned(),
        scope: query.scope.clone(),
        hit_limit: query.limit.map(|limit| u32::try_from(limit).unwrap_or(u32::MAX)),
        chosen_experts: query.experts.clone(),
        ..Receipt::default()
    }
}

pub(super) fn record_reading(receipt: &mut Receipt, reading: &Classification) {
    receipt.class = reading.class.as_str().to_owned();
    receipt.reason.clone_from(&reading.reason);
    receipt.confidence = Some(reading.rounded_confidence());
    receipt.relation = Some(reading.sub_query.relation.to_string());
    receipt.subjects.clone_from(&reading.sub_query.names);
}

pub(super) fn record(
    receipt: &mut Receipt,
    answer: &Answer,
    session: &Session,
    calls: &[&Call],
    voters: &[Voter],
    fused: &[Fused<Key>],
) {
    let group = &session.context.repository;
    let expert_call = |(call, prepare_ms): (&Call, f64)| {
        let voter = voters.iter().find(|voter| voter.call.slot.id == call.slot.id);
        let (error_class, error) = call.failure().map(|(class, text)| (class.to_owned(), text)).unzip();
        ExpertCall {
            expert: call.slot.id.clone(),
            vendor: call.slot.vendor.clone(),
            weight: call.weight,
            status: call.status().as_str().to_owned(),
            latency_ms: call.latency_ms,
            prepare_ms,
            asked_ms: call.asked_at.map(|asked| (asked - session.started).as_secs_f64() * 1e3),
            deadline_ms: call.slot.deadline.as_secs_f64() * 1e3,
            hits: hit_count(call, voters) as u32,
            dropped: voter.map_or(0, |voter| voter.dropped as u32),
            error_class,
            error,
        }
    };
    let member = |hit: &Hit| {
        hit.path.as_deref().and_then(|path| group.member_of(path)).map(|(member, path)| (member, path.to_owned()))
    };
    let top_hit = |(hit, fused): (&Hit, &Fused<Key>)| TopHit {
        repo: member(hit)
            .filter(|it| !it.0.is_empty())
            .map_or(answer.repo.clone(), |it| group.root().join(it.0).display().to_string()),
        location: hit
            .commit
            .clone()
            .or(hit.url.clone())
            .or(member(hit).map(|it| it.1))
            .or(hit.path.clone())
            .unwrap_or_default(),
        line: hit.line,
        name: hit.qualified.clone(),
        score: hit.score,
        votes: fused
            .votes
            .iter()
            .map(|&(voter, index)| Vote { expert: voters[voter].call.slot.id.clone(), rank: index as u32 + 1 })
            .collect(),
    };
    receipt.refresh_ms = session.refresh_ms;
    receipt.experts = calls.iter().copied().zip(session.waits_ms()).map(expert_call).collect();
    receipt.top_hits = answer.hits.iter().zip(fused).take(TOP_HITS).map(top_hit).collect();
    receipt.fresh = answer.fresh;
    receipt.hits = answer.hits.len() as u32;
    receipt.omitted = answer.omitted as u32;
}

pub(super) fn close(receipt: &mut Receipt, outcome: &Result<Answer, Error>, started: Instant) {
    receipt.latency_ms = milliseconds(started);
    receipt.error = outcome.as_ref().err().map(Error::to_string);
    receipt.verdict = match outcome {
        Ok(answer) => Some(answer.verdict),
        Err(Error::Cancelled) => None,
        Err(_) => Some(Verdict::Failed),
    }
    .map(|verdict| verdict.as_str().to_owned());
    receipt.outcome = match outcome {
        Ok(_) => "answered",
        Err(Error::Cancelled) => "cancelled",
        Err(_) => "failed",
    }
    .to_owned();
}
