//! From the experts' replies to one answer.

use quorum_experts::Context;
use quorum_experts::findings::{Doubt, Finding};
use quorum_receipts::Receipt;
use serde_json::{Value, json};

use super::excerpts::Sources;
use super::fan_out::Call;
use super::focus::Focus;
use super::hit::{self, HitMaker};
use super::locate::{self, Locator, Vote};
use super::poll::{Polled, Session};
use super::readings::Chosen;
use super::repeats::Repeats;
use super::summary::{summary, warnings};
use super::verdict::{Judgement, judge};
use super::{IndexState, ledger};
use crate::answer;
use crate::fusion::{Ballot, fuse};
use crate::render::wording;
use crate::{Answer, Class, CodePath, Error, ExpertReceipt, Hit, Relation, Reply, Text, Verdict};

/// An expert that answered.
pub(super) struct Voter<'a> {
    pub(super) call: &'a Call,
    pub(super) reply: &'a Reply,
    pub(super) votes: Vec<Vote<'a>>,
    pub(super) dropped: usize,
}

pub(super) fn compose(session: &Session, chosen: &Chosen, k: f64, receipt: &mut Receipt) -> Result<Answer, Error> {
    let Session { context, index, .. } = session;
    let Polled { reading, request, calls } = &chosen.polled;
    ledger::record_reading(receipt, reading);
    let mut locator = Locator::new(context);
    let voter = |call| {
        let reply = Call::reply(call)?;
        let (votes, dropped) = locator.votes(&reply.hits);
        Some(Voter { call, reply, votes, dropped })
    };
    let mut voters: Vec<Voter> = calls.iter().filter_map(voter).collect();
    // Structure comes from the weightiest expert that gave any.
    voters.sort_by(|a, b| b.call.weight.unwrap_or_default().total_cmp(&a.call.weight.unwrap_or_default()));
    // These have every line that holds the name, but for a namesake's, which other experts would bring back.
    if let [lead, others @ ..] = &mut voters[..]
        && matches!(lead.reply.statement.finding, Some(Finding::Rename(_) | Finding::Links(_)))
    {
        for other in others {
            other.votes.clear();
        }
    }
    let ballot = |voter: &Voter| Ballot {
        weight: voter.call.weight.unwrap_or_default(),
        hits: voter.votes.iter().map(|vote| (vote.key.clone(), vote.tier)).collect(),
    };
    let mut fused = fuse(&voters.iter().map(ballot).collect::<Vec<_>>(), k);
    let mut repeats = Repeats::move_last(&mut fused);
    let cut_by_experts = voters.iter().map(|voter| voter.reply.omitted).max().unwrap_or(0);
    let omitted = fused.len().saturating_sub(request.limit) + cut_by_experts;
    let repeated = fused.len() - repeats.from;
    fused.truncate(request.limit);

    let mut sources = sources(&chosen.polled, session.masks_secrets());
    sources.read_ahead(fused.iter().filter_map(|fused| fused.key.path()));
    let is_weak = chosen.polled.is_weak() || request.class == Class::Unknown;
    let maker = HitMaker { voters: &voters, context, allowances: if is_weak { hit::WEAK } else { hit::RANKED } };
    let mut hits = Vec::new();
    for (place, fused) in fused.iter().enumerate() {
        let other_locales = fused.key.path().map_or(0, |path| repeats.take(path));
        hits.push(Hit { other_locales, is_repeat: place >= repeats.from, ..maker.hit(fused, place, &mut sources) });
    }
    let replies = || voters.iter().map(|voter| voter.reply);
    let mut paths = replies().map(|reply| &reply.paths).find(|paths| !paths.is_empty()).cloned().unwrap_or_default();
    paths.retain_mut(|path| add_sources(path, context, &mut sources));
    let reindexed = if let IndexState::Ready(refreshed) = index { refreshed.changed.unwrap_or(0) } else { 0 };
    let of_slots = one_call_a_slot(chosen);
    let judgement = judge(&chosen.polled, &voters, !hits.is_empty());
    let finding = judgement.speakers.first().and_then(|lead| lead.statement.finding.as_ref());
    let answer = Answer {
        question: request.question.clone(),
        class: request.class,
        verdict: judgement.verdict,
        summary: summary(chosen, &judgement, &hits, &mut sources),
        commands: finding.map(wording::shown_commands).unwrap_or_default().to_vec(),
        subjects: replies()
            .map(|reply| &reply.subjects)
            .find(|subjects| !subjects.is_empty())
            .cloned()
            .unwrap_or_default(),
        hits,
        omitted,
        repeated,
        is_weak,
        paths,
        changed: replies().find_map(|reply| reply.changed.clone()),
        tests: replies().find_map(|reply| reply.tests.clone()),
        report: report(&voters, &judgement, request.limit),
        warnings: warnings(session, &chosen.polled, &voters),
        repo: receipt.repo.clone(),
        fresh: matches!(index, IndexState::Ready(_)),
        receipt: answer::Receipt {
            id: receipt.id.clone(),
            reason: reading.reason.clone(),
            confidence: reading.rounded_confidence(),
            relation: reading.sub_query.relation,
            subjects: reading.sub_query.names.clone(),
            reindexed,
            experts: of_slots.iter().map(|call| told(call, &voters)).collect(),
        },
    };
    ledger::record(receipt, &answer, session, &of_slots, &voters, &fused);

    match chosen.polled.refusal().filter(|_| answer.hits.is_empty()) {
        Some(cause) => Err(Error::Usage(cause)),
        None if answer.verdict == Verdict::Failed => Err(Error::NoAnswer(Box::new(answer))),
        None => Ok(answer),
    }
}

/// That of the weightiest expert which has one, with the loose ends of the verdict.
fn report(voters: &[Voter], judgement: &Judgement, limit: usize) -> Option<Value> {
    let of_reply = |reply: &Reply| reply.report.clone().or_else(|| reply.statement.finding.as_ref()?.report());
    let report = voters.iter().find_map(|voter| of_reply(voter.reply));
    let mut report = report.map(|report| if report.is_object() { report } else { json!({"value": report}) });
    let sites: Vec<_> = judgement.doubts.iter().flat_map(Doubt::sites).collect();
    if !sites.is_empty() {
        report.get_or_insert_default()["loose_ends"] =
            json!({"count": sites.len(), "sites": sites[..limit.min(sites.len())]});
    }
    report
}

fn sources(polled: &Polled, masks_secrets: bool) -> Sources<'_> {
    let sub_query = &polled.request.sub_query;
    let mut sought: Vec<&str> = sub_query.names.iter().map(String::as_str).collect();
    if let Some(Text::Literal(text) | Text::Message(text)) = &sub_query.text {
        sought.push(text);
    }
    let focus = match polled.evidence().filter(|evidence| !evidence.focus.is_empty()) {
        Some(evidence) => Focus::new(evidence.focus.iter().copied()),
        None if sub_query.relation == Relation::Topic => Focus::of_words(&sub_query.words),
        None => Focus::new([]),
    };
    Sources::new(&polled.request.repo, sought, focus, masks_secrets)
}

/// A slot that the answer's own reading left out may have been called for another.
fn one_call_a_slot(chosen: &Chosen) -> Vec<&Call> {
    let of_slot = |(at, own)| {
        let mut calls = std::iter::once(own).chain(chosen.others().map(|other| -> &Call { &other.calls[at] }));
        calls.find(|call| call.weight.is_some()).unwrap_or(own)
    };
    chosen.polled.calls.iter().enumerate().map(of_slot).collect()
}

pub(super) fn hit_count(call: &Call, voters: &[Voter]) -> usize {
    match voters.iter().find(|voter| voter.call.slot.id == call.slot.id) {
        Some(voter) => voter.votes.len(),
        None => call.reply().map_or(0, |reply| reply.hits.len()),
    }
}

fn told(call: &Call, voters: &[Voter]) -> ExpertReceipt {
    ExpertReceipt {
        id: call.slot.id.clone(),
        vendor: call.slot.vendor.clone(),
        status: call.status(),
        latency_ms: call.latency_ms,
        hits: hit_count(call, voters),
        error: call.failure().map(|(_, text)| text),
    }
}

/// Gives each hop the text of its site. False if the path leaves the repository.
fn add_sources(path: &mut CodePath, context: &Context, sources: &mut Sources) -> bool {
    let mut before: Option<String> = None;
    path.hops.iter_mut().all(|hop| {
        let Some(inside) = locate::inside(context, &hop.path) else { return false };
        hop.path.clone_from(&inside);
        hop.detail = hop.remark.take().map(|remark| wording::hop_remark(&remark)).or(hop.detail.take());
        hop.source = before.replace(inside).zip(hop.site).and_then(|(file, site)| sources.line(&file, site));
        true
    })
}
