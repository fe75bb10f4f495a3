//! An answer's verdict and its warnings, from what the experts said and what became of them.

use quorum_classifier::Classification;
use quorum_experts::wording::{counted, listed};

use super::IndexState;
use super::compose::Voter;
use super::fan_out::Call;
use super::poll::{Polled, Session};
use super::readings::Chosen;
use crate::{Candidate, Class, ExpertStatus, Hit, Match, Relation};

const NO_QUESTION: &str = "That is no question that a search can answer. Name a symbol, a text or a topic.";

pub(super) fn is_waiting(calls: &[Call]) -> bool {
    calls.iter().any(|call| call.status() == ExpertStatus::Indexing)
}

pub(super) fn summary(chosen: &Chosen, voters: &[Voter], hits: &[Hit]) -> String {
    let mut summary = verdict(&chosen.polled, voters, hits);
    if is_waiting(&chosen.polled.calls) {
        summary.insert_str(0, "Still indexing, so this answer is partial. Ask again in a few seconds. ");
    }
    let own = described(&chosen.polled.reading);
    if let Some(first) = chosen.passed_over.as_ref().filter(|first| first.reading.class != Class::Unknown) {
        summary += &format!("\nRead as {own}, after {} gave nothing. {}", described(&first.reading), gist(first));
    }
    if let Some(rival) = chosen.rival.as_ref().filter(|rival| !repeats(rival, hits)) {
        summary += &format!("\nRead as {own}. It may also be {}: {}", described(&rival.reading), gist(rival));
    }
    summary.trim_end().to_owned()
}

fn verdict(polled: &Polled, voters: &[Voter], hits: &[Hit]) -> String {
    if let Some(given) = by_experts(polled, voters) {
        return given;
    }
    if voters.iter().any(|voter| !voter.reply.paths.is_empty()) {
        return "A path was found.".to_owned();
    }
    if let Some(best) = hits.first() {
        return of_best_match(polled, best);
    }
    let failure = |call: &Call| Some(format!("{}: {}", call.slot.id, call.failure()?.1));
    let failures: Vec<String> = polled.calls.iter().filter_map(failure).collect();
    match polled.request.class {
        _ if is_waiting(&polled.calls) => String::new(),
        class if voters.is_empty() && failures.is_empty() => format!(
            "No expert could answer: the gate calls none for {class} questions. Give one a weight in the config, or name one with --experts."
        ),
        _ if voters.is_empty() => format!("No expert could answer. {}", failures.join(" ")),
        Class::Unknown => NO_QUESTION.to_owned(),
        _ => "Nothing was found.".to_owned(),
    }
}

fn by_experts(polled: &Polled, voters: &[Voter]) -> Option<String> {
    let mut speakers = voters.iter().filter_map(|voter| Some((voter, voter.reply.summary.as_ref()?)));
    let (lead, verdict) = speakers.next()?;
    // Where a name is sought as text, or has no definition, the lines that hold it are counted by another expert.
    let is_undefined =
        lead.votes.is_empty() && lead.reply.subjects.iter().any(|subject| subject.matched == Match::None);
    let needs_more = is_undefined || polled.request.sub_query.relation == Relation::Mentions;
    match speakers.find(|(voter, _)| voter.votes.iter().any(|vote| !vote.lines.is_empty())) {
        Some((_, more)) if needs_more => Some(format!("{verdict}\n{more}")),
        _ => Some(verdict.clone()),
    }
}

fn of_best_match(polled: &Polled, best: &Hit) -> String {
    let in_file = best.path.as_ref().map(|path| format!("{path}:{}", best.line.unwrap_or(1)));
    let place = in_file.or(best.commit.clone()).or(best.url.clone()).unwrap_or_default();
    let best = best.qualified.as_ref().map_or(place.clone(), |name| format!("{name}, at {place}"));
    if polled.request.class == Class::Unknown {
        return format!("{NO_QUESTION}\nSome of its words are in {best}.");
    }
    if polled.is_weak() {
        let lacking = polled.evidence().map(|evidence| evidence.lacking.clone()).unwrap_or_default();
        let lacks =
            if lacking.is_empty() { String::new() } else { format!(" It lacks the words {}.", listed(lacking, 5)) };
        return format!("Only a weak match: {best}.{lacks} Try other words, or a name.");
    }
    if polled.request.sub_query.report.is_some() {
        return format!("The likeliest place for the change is {best}.");
    }
    format!("The best match is {best}.")
}

/// "typed-symbol (callers of Cart.total)".
fn described(reading: &Classification) -> String {
    let sub_query = &reading.sub_query;
    match (sub_query.relation, &sub_query.names[..]) {
        _ if sub_query.report.is_some() => "a bug report or a feature request".to_owned(),
        (Relation::Topic, _) => format!("a {} question", reading.class),
        (Relation::Mentions, []) => "a text to find".to_owned(),
        (relation, []) => format!("{} ({relation})", reading.class),
        (relation, names) => format!("{} ({relation}: {})", reading.class, listed(names.iter().cloned(), 3)),
    }
}

/// What its weightiest expert said first.
fn gist(polled: &Polled) -> String {
    let mut calls: Vec<&Call> = polled.calls.iter().collect();
    calls.sort_by(|a, b| b.weight.unwrap_or_default().total_cmp(&a.weight.unwrap_or_default()));
    let replies = || calls.iter().filter_map(|call| call.reply());
    if let Some(verdict) = replies().find_map(|reply| reply.summary.as_deref()?.lines().next()) {
        return verdict.to_owned();
    }
    let place = |hit: &Candidate| {
        let place = format!("{}:{}", hit.path.as_deref()?, hit.line.unwrap_or(1));
        Some(hit.name.as_ref().map_or(place.clone(), |name| format!("{name} ({place})")))
    };
    match replies().find(|reply| !reply.hits.is_empty()) {
        Some(reply) => format!("Its best matches are {}.", listed(reply.hits.iter().filter_map(place).take(3), 3)),
        None => String::new(),
    }
}

/// Whether all that another reading has to say is a place that leads this answer too.
fn repeats(rival: &Polled, hits: &[Hit]) -> bool {
    let leads = |candidate: &Candidate| hits.first().is_some_and(|hit| hit.path == candidate.path);
    rival.request.sub_query.relation == Relation::Topic
        && rival.replies().filter_map(|reply| reply.hits.first()).any(leads)
}

pub(super) fn warnings(session: &Session, polled: &Polled, voters: &[Voter]) -> Vec<String> {
    let mut warnings = Vec::new();
    for call in polled.calls.iter().filter(|_| !voters.is_empty()) {
        warnings.extend(
            call.failure().map(|(_, text)| format!("{} ({}) gave no hits: {text}", call.slot.id, call.slot.vendor)),
        );
    }
    for voter in voters {
        let id = &voter.call.slot.id;
        warnings.extend(voter.reply.warnings.iter().map(|warning| format!("{id}: {warning}")));
        let is_news = voter.dropped > 0 && session.context.scope.is_none();
        warnings.extend(
            is_news
                .then(|| format!("{id}: {} left out, as no place in this repository.", counted(voter.dropped, "hit"))),
        );
    }
    if let Some(scope) = &polled.request.scope {
        let is_empty = session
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
    if let IndexState::Ready(refreshed) = &session.index {
        warnings.extend(refreshed.unsaved.as_ref().map(|error| format!("The index lasts only for this run: {error}")));
    }
    let is_answered = |slot: &str| voters.iter().any(|voter| voter.call.slot.id == slot);
    match polled.request.class {
        Class::History if !is_answered("history") => {
            warnings.push("No `history` expert answered, so these hits are today's code only.".to_owned())
        }
        Class::CrossRepoImpact if session.context.repository.members().len() < 2 => warnings
            .push("Only this repository was searched. Repeat --repo, or give a --group, to search several.".to_owned()),
        _ => {}
    }
    warnings
}
