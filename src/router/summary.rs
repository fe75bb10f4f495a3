//! An answer's verdict and its warnings, from what the experts said and what became of them.

use quorum_experts::wording::counted;

use super::compose::Voter;
use super::fan_out::Call;
use super::{IndexState, Polled};
use crate::{Class, ExpertStatus, Hit, Relation};

pub(super) fn is_waiting(calls: &[Call]) -> bool {
    calls.iter().any(|call| call.status() == ExpertStatus::Indexing)
}

pub(super) fn summary(polled: &Polled, voters: &[Voter], hits: &[Hit]) -> String {
    let mut speakers = voters.iter().filter(|voter| voter.reply.summary.is_some());
    let lead = speakers.next();
    // Where a name is sought as text, or has no definition, the lines that hold it are counted by another expert.
    let needs_more = |lead: &&Voter| {
        polled.request.sub_query.relation == Relation::Mentions
            || lead.votes.is_empty() && lead.reply.subjects.iter().any(|subject| subject.matched == crate::Match::None)
    };
    let second = lead
        .filter(needs_more)
        .and_then(|_| speakers.find(|voter| voter.votes.iter().any(|vote| !vote.lines.is_empty())));
    let given: Vec<String> = lead.into_iter().chain(second).filter_map(|voter| voter.reply.summary.clone()).collect();
    let failures = polled
        .calls
        .iter()
        .filter_map(|call| Some(format!("{}: {}", call.slot.id, call.failure()?.1)))
        .collect::<Vec<_>>();
    let verdict = match hits.first() {
        _ if !given.is_empty() => given.join("\n"),
        _ if voters.iter().any(|voter| !voter.reply.paths.is_empty()) => "A path was found.".to_owned(),
        Some(best) => {
            let place = best
                .path
                .iter()
                .map(|path| format!("{path}:{}", best.line.unwrap_or(1)))
                .chain(best.commit.clone())
                .chain(best.url.clone())
                .next();
            let name = best.qualified.as_ref().map(|name| format!("{name}, at ")).unwrap_or_default();
            format!("The best match is {name}{}.", place.unwrap_or_default())
        }
        None if is_waiting(&polled.calls) => String::new(),
        None if voters.is_empty() && failures.is_empty() => {
            format!(
                "No expert could answer: the gate calls none for {} questions. Give one a weight in the config, or name one with --experts.",
                polled.request.class
            )
        }
        None if voters.is_empty() => format!("No expert could answer. {}", failures.join(" ")),
        None if polled.request.class == Class::Unknown => {
            "That is no question that a search can answer. Name a symbol, a text or a topic.".to_owned()
        }
        None => "Nothing was found.".to_owned(),
    };
    if is_waiting(&polled.calls) {
        format!("Still indexing, so this answer is partial. Ask again in a few seconds. {verdict}")
            .trim_end()
            .to_owned()
    } else {
        verdict
    }
}

pub(super) fn warnings(polled: &Polled, voters: &[Voter]) -> Vec<String> {
    let mut warnings = Vec::new();
    for call in polled.calls.iter().filter(|_| !voters.is_empty()) {
        warnings.extend(
            call.failure().map(|(_, text)| format!("{} ({}) gave no hits: {text}", call.slot.id, call.slot.vendor)),
        );
    }
    for voter in voters {
        let id = &voter.call.slot.id;
        warnings.extend(voter.reply.warnings.iter().map(|warning| format!("{id}: {warning}")));
        let is_news = voter.dropped > 0 && polled.context.scope.is_none();
        warnings.extend(
            is_news
                .then(|| format!("{id}: {} left out, as no place in this repository.", counted(voter.dropped, "hit"))),
        );
    }
    if let Some(scope) = &polled.request.scope {
        let is_empty = polled
            .context
            .index
            .as_ref()
            .is_some_and(|index| !index.graph().files().any(|file| polled.request.is_in_scope(file.path())));
        match voters.iter().map(|voter| voter.dropped).max().unwrap_or(0) {
            _ if is_empty => warnings
                .push(format!("The scope {scope} holds no file. It is a folder or a glob, relative to the root.")),
            0 => {}
            outside => warnings
                .push(format!("The scope {scope} leaves out {}, which the verdict counts.", counted(outside, "hit"))),
        }
    }
    if let IndexState::Ready(refreshed) = &polled.index {
        warnings.extend(refreshed.unsaved.as_ref().map(|error| format!("The index lasts only for this run: {error}")));
    }
    let is_answered = |slot: &str| voters.iter().any(|voter| voter.call.slot.id == slot);
    match polled.request.class {
        Class::History if !is_answered("history") => {
            warnings.push("No `history` expert answered, so these hits are today's code only.".to_owned())
        }
        Class::CrossRepoImpact if polled.context.repository.members().len() < 2 => warnings
            .push("Only this repository was searched. Repeat --repo, or give a --group, to search several.".to_owned()),
        _ => {}
    }
    warnings
}
