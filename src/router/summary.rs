//! Gathers what an answer's summary and its warnings tell. The words are in `render/wording/`.

use quorum_experts::findings::Doubt;

use super::IndexState;
use super::compose::Voter;
use super::excerpts::Sources;
use super::fan_out::Call;
use super::poll::{Polled, Session};
use super::readings::Chosen;
use super::verdict::{Judgement, is_waiting};
use crate::render::wording::{self, Notice, Summary};
use crate::{Candidate, Class, Hit, Relation, Reply};

const SHOWN_LOOSE_ENDS: usize = 4;
/// So many hits are sure to outlast the budget.
const SAFE_HITS: usize = 6;

pub(super) fn summary(chosen: &Chosen, judgement: &Judgement, hits: &[Hit], sources: &mut Sources) -> String {
    let polled = &chosen.polled;
    let failure = |call| Some((Call::id(call), call.failure()?.1));
    let passed_over = chosen.passed_over.as_ref().filter(|first| first.reading.class != Class::Unknown);
    let rival = chosen.rival.as_ref().filter(|rival| !repeats(rival, hits));
    let summary = Summary {
        verdict: judgement.verdict,
        reading: &polled.reading,
        speakers: judgement.speakers.clone(),
        doubts: &judgement.doubts,
        loose_lines: loose_lines(&judgement.doubts, hits, sources),
        best: hits.first(),
        has_path: polled.replies().any(|reply| !reply.paths.is_empty()),
        lacking: polled.evidence().filter(|_| polled.is_weak()).map(|evidence| &evidence.lacking[..]),
        failures: polled.calls.iter().filter_map(failure).collect(),
        is_indexing: is_waiting(&polled.calls),
        passed_over: passed_over.map(|other| (&other.reading, weightiest_first(other))),
        rival: rival.map(|other| (&other.reading, weightiest_first(other))),
    };
    summary.text()
}

fn loose_lines(doubts: &[Doubt], hits: &[Hit], sources: &mut Sources) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for site in doubts.iter().flat_map(Doubt::sites).take(SHOWN_LOOSE_ENDS) {
        let shows = |hit: &Hit| hit.path.as_ref() == Some(&site.path) && hit.lines.contains(&site.line);
        if !hits.iter().take(SAFE_HITS).any(shows) {
            lines.push((site.to_string(), sources.line(&site.path, site.line).unwrap_or_default()));
        }
    }
    lines
}

fn weightiest_first(polled: &Polled) -> Vec<&Reply> {
    let mut calls: Vec<&Call> = polled.calls.iter().collect();
    calls.sort_by(|a, b| b.weight.unwrap_or_default().total_cmp(&a.weight.unwrap_or_default()));
    calls.into_iter().filter_map(Call::reply).collect()
}

/// Whether all that another reading has to say is a place that leads this answer too.
fn repeats(rival: &Polled, hits: &[Hit]) -> bool {
    let leads = |candidate: &Candidate| hits.first().is_some_and(|hit| hit.path == candidate.path);
    rival.request.sub_query.relation == Relation::Topic
        && rival.replies().filter_map(|reply| reply.hits.first()).any(leads)
}

pub(super) fn warnings(session: &Session, polled: &Polled, voters: &[Voter]) -> Vec<String> {
    let mut warnings = Vec::new();
    if !voters.is_empty() {
        for call in &polled.calls {
            if let Some((_, cause)) = call.failure() {
                warnings.push(wording::notice(Notice::NoHits {
                    slot: call.id(),
                    vendor: &call.slot.vendor,
                    cause: &cause,
                }));
            }
        }
    }
    for voter in voters {
        let slot = voter.call.id();
        let said = voter.reply.warnings.iter().cloned().chain(voter.reply.cautions.iter().map(wording::caution));
        warnings.extend(said.map(|warning| format!("{slot}: {warning}")));
        if voter.dropped > 0 && session.context.scope.is_none() {
            warnings.push(wording::notice(Notice::Outside { slot, hits: voter.dropped }));
        }
    }
    let mut notices = Vec::new();
    if let Some(scope) = &polled.request.scope {
        let is_empty = session
            .context
            .index
            .as_ref()
            .is_some_and(|index| !index.graph().files().any(|file| polled.request.is_in_scope(file.path())));
        match voters.iter().map(|voter| voter.dropped).max().unwrap_or(0) {
            _ if is_empty => notices.push(Notice::EmptyScope(scope)),
            0 => {}
            hits => notices.push(Notice::OutOfScope { scope, hits }),
        }
    }
    if let IndexState::Ready(refreshed) = &session.index {
        notices.extend(refreshed.unsaved.as_deref().map(Notice::Unsaved));
    }
    match polled.request.class {
        Class::History if voters.iter().all(|voter| voter.call.id() != "history") => notices.push(Notice::NoHistory),
        Class::CrossRepoImpact if session.context.repository.members().len() < 2 => notices.push(Notice::OneRepository),
        _ => {}
    }
    warnings.extend(notices.into_iter().map(wording::notice));
    warnings
}
