//! Which of a question's readings answers it. Close ones are asked together, and one that yields nothing gives way.

use quorum_classifier::{Classification, LinkReading, LookUp, Presence};
use quorum_experts::findings::{Finding, Path};
use quorum_graph::Graph;
use quorum_graph::query::{Standing, standings};

use super::poll::{Polled, Session};
use crate::{Class, Error, ExpertStatus, Match, Relation, Text};

/// A second reading that is at least this likely, beside the first, is asked too.
const CLOSE: f32 = 0.4;

/// The reading that answers, and the others that were asked.
pub(super) struct Chosen {
    pub(super) polled: Polled,
    /// A likelier one that yielded nothing.
    pub(super) passed_over: Option<Polled>,
    /// A close one that yielded something too.
    pub(super) rival: Option<Polled>,
    /// The rest.
    pub(super) unused: Vec<Polled>,
}

impl Chosen {
    pub(super) fn others(&self) -> impl Iterator<Item = &Polled> {
        self.passed_over.iter().chain(&self.rival).chain(&self.unused)
    }
}

/// `others` are the less likely readings, the best first. One about links answers only if the graph has such links.
pub(super) async fn choose(
    session: &Session<'_>,
    best: Classification,
    others: Vec<Classification>,
    of_links: Vec<LinkReading>,
) -> Result<Chosen, Error> {
    let (leading, trailing): (Vec<_>, Vec<_>) = of_links.into_iter().partition(|it| it.leads);
    if let Some(chosen) = first_with_links(session, leading).await? {
        return Ok(chosen);
    }
    let chosen = choose_by_likelihood(session, best, others).await?;
    let is_in_words = |polled: &Polled| {
        polled
            .replies()
            .flat_map(|reply| &reply.subjects)
            .any(|it| it.matched == Match::Corrected && it.asked.contains(' ') && !it.asked.contains('/'))
    };
    let is_guess = is_in_words(&chosen.polled) && chosen.polled.reading.sub_query.names.len() < 2;
    let lacks_path =
        chosen.polled.replies().any(|it| matches!(it.statement.finding, Some(Finding::Path(Path::Missing(_)))));
    if chosen.passed_over.is_none() && has_yield(&chosen.polled) && !is_guess && !lacks_path {
        return Ok(chosen);
    }
    Ok(first_with_links(session, trailing).await?.unwrap_or(chosen))
}

async fn first_with_links(session: &Session<'_>, readings: Vec<LinkReading>) -> Result<Option<Chosen>, Error> {
    for LinkReading { reading, .. } in readings {
        let polled = session.poll(reading, 1.0).await?;
        if polled.replies().any(|reply| matches!(reply.statement.finding, Some(Finding::Links(_)))) {
            return Ok(Some(Chosen { polled, passed_over: None, rival: None, unused: Vec::new() }));
        }
    }
    Ok(None)
}

async fn choose_by_likelihood(
    session: &Session<'_>,
    best: Classification,
    mut others: Vec<Classification>,
) -> Result<Chosen, Error> {
    others.retain(|reading| reading.class != Class::Unknown);
    let top = best.confidence;
    let mut take =
        |is_wanted: &dyn Fn(&Classification) -> bool| others.iter().position(is_wanted).map(|at| others.remove(at));
    let close = take(&|reading| reading.confidence > 0.0 && reading.confidence >= CLOSE * top);
    // No model can tell every message from a sentence, and finding its string settles the matter.
    let message = take(&|reading| matches!(reading.sub_query.text, Some(Text::Message(_))));
    let ask = |reading: Option<Classification>| async move {
        let Some(reading) = reading else { return Ok(None) };
        let share = f64::from(reading.confidence / top).min(1.0);
        session.poll(reading, share).await.map(Some)
    };
    let (polled, close, message) = tokio::try_join!(session.poll(best, 1.0), ask(close), ask(message))?;
    let has_close = close.is_some();
    let mut chosen =
        Chosen { polled, passed_over: None, rival: None, unused: close.into_iter().chain(message).collect() };

    // A report of many lines may quote a message, and is still a report.
    let may_give_way = !is_decisive(&chosen.polled) && !chosen.polled.request.question.trim().contains('\n');
    if let Some(at) = chosen.unused.iter().position(is_decisive)
        && may_give_way
    {
        std::mem::swap(&mut chosen.polled, &mut chosen.unused[at]);
        return Ok(chosen);
    }
    if !is_fruitless(&chosen.polled) {
        if has_close && has_yield(&chosen.unused[0]) {
            chosen.rival = Some(chosen.unused.remove(0));
        }
        return Ok(chosen);
    }
    // A weak match is still better than an answer to a question that was probably not asked.
    if chosen.polled.reading.class == Class::Conceptual && chosen.polled.is_weak() {
        others.clear();
    }
    let mut others = others.into_iter();
    loop {
        let is_preferred = |polled: &Polled| {
            has_yield(polled)
                && polled.reading.confidence >= others.as_slice().first().map_or(0.0, |next| next.confidence)
        };
        if let Some(at) = chosen.unused.iter().position(is_preferred) {
            chosen.passed_over = Some(std::mem::replace(&mut chosen.polled, chosen.unused.remove(at)));
            return Ok(chosen);
        }
        let Some(next) = others.next() else { break };
        chosen.unused.push(session.poll(next, 1.0).await?);
    }
    // A weak match says more than that some word of a sentence has no definition.
    let is_of_words = !chosen.polled.reading.sub_query.names.is_empty() && !names_only_its_subject(&chosen.polled);
    let is_weak_topic = |polled: &Polled| polled.reading.class == Class::Conceptual && has_hits(polled);
    if is_of_words && let Some(at) = chosen.unused.iter().position(is_weak_topic) {
        chosen.passed_over = Some(std::mem::replace(&mut chosen.polled, chosen.unused.remove(at)));
    }
    Ok(chosen)
}

fn has_hits(polled: &Polled) -> bool {
    polled.replies().any(|reply| !reply.hits.is_empty() || !reply.paths.is_empty())
}

/// Beside other words, a plain word is more likely part of a topic than a name.
fn names_only_its_subject(polled: &Polled) -> bool {
    let sub_query = &polled.reading.sub_query;
    let is_plain = |name: &String| name.chars().skip(1).all(|c| c.is_lowercase() || c == ' ');
    sub_query.words.len() <= 2 || !sub_query.names.iter().all(is_plain)
}

fn is_decisive(polled: &Polled) -> bool {
    polled.evidence().is_some_and(|evidence| evidence.is_decisive)
}

/// "Nothing calls it" is an answer. So is an expert's failure, which another reading must not hide.
fn is_fruitless(polled: &Polled) -> bool {
    let all_answered = polled.calls.iter().all(|call| matches!(call.status(), ExpertStatus::Ok | ExpertStatus::Gated));
    polled.refusal().is_some() || (all_answered && polled.replies().next().is_some() && !has_yield(polled))
}

fn has_yield(polled: &Polled) -> bool {
    let sub_query = &polled.reading.sub_query;
    let subjects = || polled.replies().flat_map(|reply| &reply.subjects);
    // A guess at a name that then has nothing to show was probably no name at all.
    let has_exact_hits = polled.replies().flat_map(|reply| &reply.hits).any(|hit| hit.tier.is_some());
    let is_known = |matched| matched != Match::None && (matched != Match::Corrected || has_exact_hits);
    let knows_subjects = subjects().next().is_some() && subjects().all(|subject| is_known(subject.matched));
    let has_an_end_to_choose =
        || subjects().any(|subject| subject.matched == Match::Exact) && subjects().all(|it| !it.candidates.is_empty());
    match sub_query.relation {
        _ if polled.reading.class == Class::Unknown || polled.refusal().is_some() => false,
        Relation::Changes | Relation::History => true,
        Relation::Tests => knows_subjects || sub_query.names.is_empty(),
        Relation::Topic | Relation::Mentions => has_hits(polled) && !polled.is_weak(),
        Relation::Path => {
            knows_subjects || has_an_end_to_choose() || polled.replies().any(|reply| !reply.paths.is_empty())
        }
        _ if polled.reading.class == Class::ArchitectureShape => true,
        // A language with no graph has only mentions to show.
        _ => knows_subjects || (has_hits(polled) && names_only_its_subject(polled)),
    }
}

/// Tells the classifier which names the index has.
pub(crate) struct Names<'g>(pub(crate) &'g Graph);

impl LookUp for Names<'_> {
    fn presence(&self, names: &[&str]) -> Vec<Presence> {
        let presence = |standing| match standing {
            None => Presence::Absent,
            Some(Standing::Minor) => Presence::Minor,
            Some(Standing::Major) => Presence::Defined,
        };
        standings(self.0, names).into_iter().map(presence).collect()
    }
}
