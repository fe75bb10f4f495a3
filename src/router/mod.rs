//! The router: classify, gate, fan out, fuse, and keep a receipt. It knows experts only as `dyn Expert`.

mod compose;
mod excerpts;
mod fan_out;
mod freshness;
pub(crate) mod group;
mod hit;
mod ledger;
mod locate;
mod progress;
mod query;
mod summary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use quorum_classifier::Classification;
use quorum_experts::{Context, Scope};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::sql::SavedQuery;
use crate::{Answer, Class, Config, Error, Home, Request, Vendors};
pub(crate) use fan_out::Slot;
use fan_out::{Call, Ending};
pub(crate) use freshness::{Freshness, IndexState};
use ledger::Ledger;
pub(crate) use progress::{Progress, Step};
pub use query::Query;
pub(crate) use query::{Door, MAX_QUESTION_BYTES};

/// Answers questions about a repository. It can serve many at once.
pub struct Router {
    pub(crate) slots: Vec<Arc<Slot>>,
    pub(crate) gate: BTreeMap<Class, BTreeMap<String, f64>>,
    k: f64,
    pub(crate) index: Arc<Freshness>,
    pub(crate) progress: Progress,
    ledger: Arc<Ledger>,
    /// The file of notes.
    pub(crate) notes: PathBuf,
    pub(crate) queries: BTreeMap<String, SavedQuery>,
    /// Why some of a group's folders were left out.
    missing: Vec<String>,
}

/// What is known of a run before its experts are asked.
struct Run<'a> {
    id: String,
    query: &'a Query,
    read: Classification,
    started: Instant,
}

/// What the experts said.
struct Polled {
    request: Request,
    context: Context,
    index: IndexState,
    refresh_ms: f64,
    calls: Vec<Call>,
}

impl Router {
    /// A router for the folder `repo`. It checks the config; the index is built by the first question.
    pub fn new(repo: impl AsRef<Path>, config: &Config, vendors: &Vendors, home: &Home) -> Result<Router, Error> {
        Router::of_group(&[repo.as_ref().to_owned()], config, vendors, home)
    }

    /// One that searches several folders at once, or just one.
    pub(crate) fn of_group(
        folders: &[PathBuf],
        config: &Config,
        vendors: &Vendors,
        home: &Home,
    ) -> Result<Router, Error> {
        let (repository, missing) = group::open(folders, config, home)?;
        let experts = group::experts(&repository, config, vendors, home)?;
        Ok(Router {
            slots: config
                .slots
                .iter()
                .zip(experts)
                .map(|((id, slot), expert)| Arc::new(Slot::new(id, slot, expert)))
                .collect(),
            gate: config.gate.clone(),
            k: config.k,
            index: Arc::new(Freshness::new(repository)),
            progress: Progress::default(),
            notes: home.notes(),
            queries: config.queries.clone(),
            missing,
            ledger: Arc::new(Ledger::new(home.receipts())),
        })
    }

    pub(crate) fn reporting_to(self, progress: Progress) -> Router {
        Router { progress, ..self }
    }

    /// Answers a question. Its receipt is stored by the time this returns, whatever the outcome.
    pub async fn search(&self, query: Query, cancel: CancellationToken) -> Result<Answer, Error> {
        let started = Instant::now();
        self.ledger.open_early();
        let run = Run { id: new_id(), read: query.read(), query: &query, started };
        let span = tracing::info_span!("run", id = run.id, class = %run.read.class);
        let mut receipt = ledger::opening(&run, self.index.repository.root());
        let mut outcome = match self.poll(&run, &cancel).instrument(span.clone()).await {
            Ok(polled) => match span.in_scope(|| compose::compose(&run, &polled, self.k, &mut receipt)) {
                Ok(answer) => Ok(self.finished(answer, &polled).await),
                Err(error) => Err(error),
            },
            Err(error) => Err(error),
        };
        if cancel.is_cancelled() {
            outcome = Err(Error::Cancelled);
        }
        ledger::close(&mut receipt, &outcome, run.started);
        if let Err(error) = self.ledger.write(receipt).instrument(span).await {
            match outcome
                .as_mut()
                .or_else(|error| if let Error::NoAnswer(answer) = error { Ok(&mut **answer) } else { Err(()) })
            {
                Ok(answer) => answer.warnings.push(format!("The receipt was not stored: {error}")),
                Err(()) => tracing::warn!("the receipt was not stored: {error}"),
            }
        }
        outcome
    }

    /// A sentence for each folder of the group that can't be searched.
    pub(crate) fn missing(&self) -> Vec<String> {
        self.missing.iter().cloned().chain(group::gone(&self.index.repository)).collect()
    }

    async fn finished(&self, mut answer: Answer, polled: &Polled) -> Answer {
        if let Some(index) = &polled.context.index {
            self.attach_notes(&mut answer, index).await;
        }
        answer.warnings.extend(self.missing());
        group::split(&mut answer, &self.index.repository);
        answer
    }

    async fn poll(&self, run: &Run<'_>, cancel: &CancellationToken) -> Result<Polled, Error> {
        let query = run.query;
        query.check()?;
        let weights = self.weights(query, run.read.class)?;
        let root = self.index.repository.root();
        if !root.is_dir() {
            return Err(Error::Failed(format!(
                "{} is gone. Start Quorum again in a folder that exists.",
                root.display()
            )));
        }
        let scope = self.scope(query.scope.as_deref())?;

        // Experts start up while the index is checked, and both come before the deadlines.
        let give_up = query.door.give_up();
        let called = self.slots.iter().zip(&weights);
        let starting: Vec<_> = called.map(|(slot, weight)| weight.map(|_| slot.start())).collect();
        let refresh_started = Instant::now();
        let index = cancel.run_until_cancelled(self.refreshed(give_up)).await.ok_or(Error::Cancelled)?;
        let refresh_ms = milliseconds(refresh_started);

        let repository = Arc::clone(&self.index.repository);
        let context = Context { repository, index: index.snapshot(), scope: scope.map(Arc::new) };
        let request = quorum_experts::request(&query.question, &run.read, query.limit(&run.read), context.clone());
        let mut running = Vec::new();
        for ((slot, weight), starting) in self.slots.iter().zip(weights).zip(starting) {
            let ready = match &index {
                IndexState::Building if slot.needs_index() => Err(Ending::NotReady),
                IndexState::Failed(cause) if slot.needs_index() => Err(Ending::failed("index", cause)),
                _ => Ok(()),
            };
            let call = Call::unasked(slot, weight);
            running.push(match (starting, ready) {
                (Some(starting), Ok(())) => Ok(tokio::spawn(
                    call.run(starting, give_up, request.clone(), cancel.child_token()).in_current_span(),
                )),
                (Some(_), Err(ending)) => Err(Call { ending, ..call }),
                (None, _) => Err(call),
            });
        }
        let mut calls = Vec::new();
        for task in running {
            calls.push(match task {
                Ok(task) => task.await.map_err(|error| Error::Failed(format!("the router failed: {error}")))?,
                Err(unasked) => unasked,
            });
        }
        Ok(Polled { request, context, index, refresh_ms, calls })
    }

    pub(crate) fn scope(&self, glob: Option<&str>) -> Result<Option<Scope>, Error> {
        glob.map(|glob| Scope::new(glob, &self.index.repository)).transpose().map_err(|error| {
            Error::Usage(format!("the scope is not a valid glob: {error}. Try one such as src/**/*.ts."))
        })
    }

    /// The gate: each slot's weight, or None if it is not called.
    fn weights(&self, query: &Query, class: Class) -> Result<Vec<Option<f64>>, Error> {
        let is_slot = |id: &&String| self.slots.iter().any(|slot| slot.id == **id);
        if let Some(unknown) = query.experts.iter().flatten().chain(&query.also).find(|id| !is_slot(id)) {
            let known: Vec<&str> = self.slots.iter().map(|slot| slot.id.as_str()).collect();
            return Err(Error::Usage(format!(
                "no expert is configured as `{unknown}`. The experts are {}.",
                known.join(", ")
            )));
        }
        let weight = |slot: &Arc<Slot>| {
            let gated = self.gate.get(&class).and_then(|row| row.get(&slot.id)).copied();
            match &query.experts {
                Some(chosen) => chosen.contains(&slot.id).then(|| gated.unwrap_or(1.0)),
                None => gated.or((query.also.as_ref() == Some(&slot.id)).then_some(1.0)),
            }
        };
        Ok(self.slots.iter().map(weight).collect())
    }
}

/// Its start is random, so that a few digits tell it from others.
pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()[16..].chars().rev().collect()
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
