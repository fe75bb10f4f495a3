//! The router: read, gate, fan out, fuse, and keep a receipt. It knows experts only as `dyn Expert`.

mod compose;
mod excerpts;
mod fan_out;
mod focus;
mod freshness;
mod group;
mod hit;
mod ledger;
mod locate;
pub(crate) mod masking;
mod memory;
mod poll;
mod progress;
mod query;
mod readings;
mod recorder;
mod repeats;
mod summary;
mod verdict;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use quorum_classifier::Question;
use quorum_experts::Scope;
use quorum_receipts::Receipt;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::config::SavedQuery;
use crate::{Answer, Class, Config, Error, Home, Vendors};
pub(crate) use fan_out::Slot;
pub(crate) use freshness::{Freshness, IndexState};
use poll::Session;
pub(crate) use progress::{Progress, Step};
pub use query::Query;
pub(crate) use query::{Door, MAX_QUESTION_BYTES};
pub(crate) use readings::Names;
use recorder::Recorder;

/// Answers questions about a repository. It can serve many at once.
pub struct Router {
    pub(crate) slots: Vec<Arc<Slot>>,
    pub(crate) gate: BTreeMap<Class, BTreeMap<String, f64>>,
    k: f64,
    pub(crate) masks_secrets: bool,
    pub(crate) index: Arc<Freshness>,
    pub(crate) progress: Progress,
    recorder: Recorder,
    /// The file of notes.
    pub(crate) notes: PathBuf,
    pub(crate) queries: BTreeMap<String, SavedQuery>,
    /// Why some of a group's folders were left out.
    missing: Vec<String>,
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
            masks_secrets: config.masks_secrets,
            index: Arc::new(Freshness::new(repository)),
            progress: Progress::default(),
            notes: home.notes(),
            queries: config.queries.clone(),
            missing,
            recorder: Recorder::new(home.receipts()),
        })
    }

    pub(crate) fn reporting_to(self, progress: Progress) -> Router {
        Router { progress, ..self }
    }

    /// Answers a question. Whatever the outcome, its receipt is stored by the time this returns, or kept aside if the
    /// file is locked.
    pub async fn search(&self, query: Query, cancel: CancellationToken) -> Result<Answer, Error> {
        let started = Instant::now();
        let query = query.without_colours();
        self.recorder.open_early();
        let mut receipt = ledger::opening(new_id(), &query, self.index.repository.root());
        let span = tracing::info_span!("run", id = receipt.id, class = tracing::field::Empty);
        let mut outcome = self.answer(&query, &cancel, started, &mut receipt).instrument(span.clone()).await;
        span.record("class", tracing::field::display(&receipt.class));
        if cancel.is_cancelled() {
            outcome = Err(Error::Cancelled);
        }
        ledger::close(&mut receipt, &outcome, started);
        if let Err(error) = self.recorder.write(receipt).instrument(span).await {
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

    async fn answer(
        &self,
        query: &Query,
        cancel: &CancellationToken,
        started: Instant,
        receipt: &mut Receipt,
    ) -> Result<Answer, Error> {
        let question = Question::new(query.clipped());
        let likeliest = query.class.unwrap_or(question.class());
        let session = match Session::open(self, query, likeliest, cancel, started).await {
            Ok(session) => session,
            Err(error) => {
                ledger::record_reading(receipt, &query.readings(&question, None).0);
                return Err(error);
            }
        };
        let index = session.context.index.as_deref();
        let (best, others) = query.readings(&question, index);
        ledger::record_reading(receipt, &best);
        let may_be_links = query.class.is_none() && index.is_some();
        let of_links = if may_be_links { question.link_readings(&best) } else { Vec::new() };
        let chosen = readings::choose(&session, best, others, of_links).await?;
        receipt.gathered_ms = Some(milliseconds(started));
        let mut answer = compose::compose(&session, &chosen, self.k, receipt)?;
        if let Some(index) = &session.context.index {
            memory::attach(&mut answer, &self.notebook(index)).await;
        }
        answer.warnings.extend(self.missing());
        group::split(&mut answer, &self.index.repository);
        Ok(answer)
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
