//! Puts one reading of a question to the experts that the gate picks for it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use quorum_classifier::Classification;
use quorum_experts::{Context, Evidence};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::fan_out::{Call, Ending, Slot, Starting};
use super::{IndexState, milliseconds};
use crate::{Class, Error, ExpertError, Query, Reply, Request, Router};

/// What all readings of one question share: above all, one snapshot of the index.
pub(super) struct Session<'a> {
    router: &'a Router,
    query: &'a Query,
    cancel: &'a CancellationToken,
    give_up: Option<tokio::time::Instant>,
    /// For each slot, its start-up, if that was begun early and no call has taken it over.
    starting: Mutex<Vec<Option<Starting>>>,
    /// For each slot, the longest that any reading has waited for its start-up.
    waits_ms: Mutex<Vec<f64>>,
    pub(super) context: Context,
    pub(super) index: IndexState,
    pub(super) refresh_ms: f64,
    /// When the run began.
    pub(super) started: Instant,
}

/// What the experts said of one reading.
pub(super) struct Polled {
    pub(super) reading: Classification,
    pub(super) request: Request,
    /// One for each slot.
    pub(super) calls: Vec<Call>,
}

impl Polled {
    pub(super) fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.calls.iter().filter_map(Call::reply)
    }

    /// Why an expert says that the question itself is at fault.
    pub(super) fn refusal(&self) -> Option<String> {
        let mut failures = self.calls.iter().filter_map(Call::failure);
        failures.find(|(class, _)| *class == ExpertError::BAD_QUESTION).map(|(_, cause)| cause)
    }

    /// What the weightiest expert that has hits says of its best.
    pub(super) fn evidence(&self) -> Option<&Evidence> {
        let with_hits = self.calls.iter().filter(|call| call.reply().is_some_and(|reply| !reply.hits.is_empty()));
        let leader =
            with_hits.rev().max_by(|a, b| a.weight.unwrap_or_default().total_cmp(&b.weight.unwrap_or_default()));
        leader?.reply()?.evidence.as_ref()
    }

    /// A hit that any expert marks as exact is never weak, unless that expert says so.
    pub(super) fn is_weak(&self) -> bool {
        let is_sure = |reply: &Reply| reply.evidence.is_none() && reply.hits.iter().any(|hit| hit.tier.is_some());
        self.evidence().is_some_and(|evidence| evidence.is_weak) && !self.replies().any(is_sure)
    }
}

impl<'a> Session<'a> {
    /// Checks the query and the index. Meanwhile the experts for its likeliest class start up, outside their deadlines.
    pub(super) async fn open(
        router: &'a Router,
        query: &'a Query,
        likeliest: Class,
        cancel: &'a CancellationToken,
        started: Instant,
    ) -> Result<Session<'a>, Error> {
        query.check()?;
        let weights = router.weights(query, likeliest)?;
        let root = router.index.repository.root();
        if !root.is_dir() {
            return Err(Error::Failed(format!(
                "{} is gone. Start Quorum again in a folder that exists.",
                root.display()
            )));
        }
        let scope = router.scope(query.scope.as_deref())?;

        let give_up = query.door.give_up();
        let starting = router.slots.iter().zip(&weights).map(|(slot, weight)| weight.map(|_| slot.start())).collect();
        let refresh_started = Instant::now();
        let index = cancel.run_until_cancelled(router.refreshed(give_up)).await.ok_or(Error::Cancelled)?;
        let refresh_ms = milliseconds(refresh_started);

        let repository = Arc::clone(&router.index.repository);
        let context = Context { repository, index: index.snapshot(), scope: scope.map(Arc::new) };
        let starting = Mutex::new(starting);
        let waits_ms = Mutex::new(vec![0.0; router.slots.len()]);
        Ok(Session { router, query, cancel, give_up, starting, waits_ms, context, index, refresh_ms, started })
    }

    /// The gate's weights are scaled by `share`, which is how likely the reading is beside the best.
    pub(super) async fn poll(&self, reading: Classification, share: f64) -> Result<Polled, Error> {
        let weights = self.router.weights(self.query, reading.class)?;
        let limit = self.query.limit(&reading);
        let request = quorum_experts::request(&self.query.question, &reading, limit, self.context.clone());
        let mut running = Vec::new();
        for (at, (slot, weight)) in self.router.slots.iter().zip(weights).enumerate() {
            let call = Call::unasked(slot, weight.map(|weight| weight * share));
            running.push(match self.hindrance(slot) {
                _ if weight.is_none() => Err(call),
                Some(ending) => Err(Call { ending, ..call }),
                None => {
                    let begun = self.starting.lock().unwrap_or_else(PoisonError::into_inner)[at].take();
                    let starting = begun.unwrap_or_else(|| slot.start());
                    let run = call.run(starting, self.give_up, request.clone(), self.cancel.child_token());
                    Ok(tokio::spawn(run.in_current_span()))
                }
            });
        }
        let mut calls = Vec::new();
        for task in running {
            calls.push(match task {
                Ok(task) => task.await.map_err(|error| Error::Failed(format!("the router failed: {error}")))?,
                Err(unasked) => unasked,
            });
        }
        for (longest, call) in self.waits_ms.lock().unwrap_or_else(PoisonError::into_inner).iter_mut().zip(&calls) {
            *longest = longest.max(call.prepare_ms);
        }
        Ok(Polled { reading, request, calls })
    }

    /// For each slot. The reading that waited may not be the one that answers.
    pub(super) fn waits_ms(&self) -> Vec<f64> {
        self.waits_ms.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn masks_secrets(&self) -> bool {
        self.router.masks_secrets
    }

    /// Why a slot can't be asked.
    fn hindrance(&self, slot: &Slot) -> Option<Ending> {
        match &self.index {
            IndexState::Building if slot.needs_index() => Some(Ending::NotReady),
            IndexState::Failed(cause) if slot.needs_index() => Some(Ending::failed("index", cause)),
            _ => None,
        }
    }
}
