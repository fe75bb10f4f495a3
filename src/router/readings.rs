//! Which of a question's readings answers it. Close ones are asked together, and one that yields nothing gives way.

use quorum_classifier::{Classification, LookUp, Presence};
use quorum_graph::Graph;
use quorum_graph::query::{Standing, standings};

use super::poll::{Polled, Session};
use crate::{Class, Error, ExpertStatus, Match, Relation};

/// A second reading that is at least this likely, beside the first, is asked too.
const CLOSE: f32 = 0.4;

/// The reading that answers, and the others that were asked.
pub(super) struct Chosen {
    pub(super) polled: Polled,
    /// A likelier one that yielded nothing.
    pub(super) passed_over: Option<Polled>,
    /// A close one that yielded something too.
    pub(super) rival: Option<Polled>,
    /// Less likely ones that yielded nothing.
    pub(super) fruitless: Vec<Polled>,
}

impl Chosen {
    pub(super) fn others(&self) -> impl Iterator<Item = &Polled> {
        self.passed_over.iter().chain(&self.rival).chain(&self.fruitless)
    }
}

/// `others` are the less likely readings, the best first.
pub(super) async fn choose(
    session: &Session<'_>,
    best: Classification,
    others: Vec<Classification>,
) -> Result<Chosen, Error> {
    let mut others = others.into_iter().filter(|reading| reading.class != Class::Unknown).peekable();
    let close = others.next_if(|reading| reading.confidence >= CLOSE * best.confidence && reading.confidence > 0.0);
    let share = close.as_ref().map_or(1.0, |close| f64::from(close.confidence / best.confidence).min(1.0));
    let ask_close = async {
        match close {
            Some(close) => session.poll(close, share).await.map(Some),
            None => Ok(None),
        }
    };
    let (polled, mut next) = tokio::try_join!(session.poll(best, 1.0), ask_close)?;
    let mut chosen = Chosen { polled, passed_over: None, rival: None, fruitless: Vec::new() };
    if !is_fruitless(&chosen.polled) {
        match next {
            Some(close) if has_yield(&close) => chosen.rival = Some(close),
            close => chosen.fruitless.extend(close),
        }
        return Ok(chosen);
    }
    loop {
        let polled = match next.take() {
            Some(polled) => polled,
            None if let Some(reading) = others.next() => session.poll(reading, 1.0).await?,
            None => return Ok(chosen),
        };
        if has_yield(&polled) {
            chosen.passed_over = Some(std::mem::replace(&mut chosen.polled, polled));
            return Ok(chosen);
        }
        chosen.fruitless.push(polled);
    }
}

/// "Nothing calls it" is an answer. So is a failure, which another reading must not hide.
fn is_fruitless(polled: &Polled) -> bool {
    let all_answered = polled.calls.iter().all(|call| matches!(call.status(), ExpertStatus::Ok | ExpertStatus::Gated));
    all_answered && polled.replies().next().is_some() && !has_yield(polled)
}

fn has_yield(polled: &Polled) -> bool {
    let sub_query = &polled.reading.sub_query;
    let has_hits = polled.replies().any(|reply| !reply.hits.is_empty() || !reply.paths.is_empty());
    let subjects = || polled.replies().flat_map(|reply| &reply.subjects);
    let knows_subjects = subjects().next().is_some() && subjects().all(|subject| subject.matched != Match::None);
    match sub_query.relation {
        _ if polled.reading.class == Class::Unknown => false,
        Relation::Changes | Relation::History => true,
        Relation::Tests => knows_subjects || sub_query.names.is_empty(),
        Relation::Topic | Relation::Mentions => has_hits,
        Relation::Path => knows_subjects || polled.replies().any(|reply| !reply.paths.is_empty()),
        _ if polled.reading.class == Class::ArchitectureShape => true,
        _ => knows_subjects || (has_hits && !sub_query.names.iter().all(|name| name.contains(' '))),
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
