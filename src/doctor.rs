//! Starts every configured expert, and asks it a question of the kind that it is there for.

use quorum_graph::query::{HubMeasure, hubs};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::render::Ink;
use crate::router::{Door, IndexState, Slot};
use crate::{Class, Error, Query, Router};

#[derive(Serialize)]
pub(crate) struct Checkup {
    /// Whether nothing failed. There may still be warnings.
    ok: bool,
    experts: Vec<Check>,
    /// What is wrong with no expert in particular.
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Check {
    id: String,
    vendor: String,
    status: Health,
    latency_ms: f64,
    /// Each names a cause and the way out.
    remarks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    Ok,
    Warning,
    Failed,
}

impl Router {
    pub(crate) async fn checkup(&self, cancel: CancellationToken) -> Result<Checkup, Error> {
        if self.slots.is_empty() {
            return Err(Error::Usage("the config leaves no expert. Fill at least one slot.".to_owned()));
        }
        let index = self.refreshed(None).await;
        let mut warnings: Vec<String> =
            if let IndexState::Failed(cause) = &index { vec![cause.clone()] } else { Vec::new() };
        let hub = index.snapshot().and_then(|index| {
            Some(hubs(index.graph(), HubMeasure::Callers, &|| false).first()?.node.name().to_owned())
        });
        let mut experts = Vec::new();
        for slot in &self.slots {
            experts.push(self.check(slot, hub.as_deref(), &mut warnings, &cancel).await?);
        }
        Ok(Checkup { ok: experts.iter().all(|check| check.status != Health::Failed), experts, warnings })
    }

    async fn check(
        &self,
        slot: &Slot,
        name: Option<&str>,
        general: &mut Vec<String>,
        cancel: &CancellationToken,
    ) -> Result<Check, Error> {
        let weights = self.gate.iter().filter_map(|(class, row)| Some((*class, *row.get(&slot.id)?)));
        let class = weights.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(class, _)| class);
        let (class, question) = match class.unwrap_or(Class::Conceptual) {
            // This one may go to an outside service, so it holds nothing of the repository.
            Class::Docs => (class, "how do I install react".to_owned()),
            Class::History => (class, "recent commits".to_owned()),
            Class::TypedSymbol => (class, format!("where is `{}` defined", name.unwrap_or("main"))),
            Class::PathQuery | Class::BlastRadius | Class::CrossRepoImpact | Class::ArchitectureShape => {
                (class.and(Some(Class::BlastRadius)), format!("what breaks if I change `{}`", name.unwrap_or("main")))
            }
            _ => (class, name.unwrap_or("main").to_owned()),
        };
        let query = Query { class, experts: Some(vec![slot.id.clone()]), door: Door::Doctor, ..Query::new(&question) };
        let answer = match self.search(query, cancel.child_token()).await {
            Ok(answer) => answer,
            Err(Error::NoAnswer(answer)) => *answer,
            Err(error) => return Err(error),
        };
        let call = answer.receipt.experts.iter().find(|expert| expert.id == slot.id);
        let failure = call.and_then(|call| call.error.clone());
        let mut remarks = Vec::new();
        for warning in &answer.warnings {
            match warning.strip_prefix(&format!("{}: ", slot.id)) {
                Some(own) => remarks.push(own.to_owned()),
                None => general.extend((failure.is_none() && !general.contains(warning)).then(|| warning.clone())),
            }
        }
        let is_silent = failure.is_none()
            && remarks.is_empty()
            && answer.hits.is_empty()
            && name.is_some()
            && !slot.expert.is_sparse();
        remarks.extend(
            is_silent.then(|| format!("It had no hits for \"{question}\". Check that it covers this repository.")),
        );
        remarks.extend(class.is_none().then(|| "The gate never calls it. Give it a weight under `gate`.".to_owned()));
        let status = match (&failure, remarks.len()) {
            (Some(_), _) => Health::Failed,
            (None, 0) => Health::Ok,
            (None, _) => Health::Warning,
        };
        let id = slot.id.clone();
        let vendor = slot.vendor.clone();
        let latency_ms = call.map_or(0.0, |call| call.latency_ms);
        Ok(Check { id, vendor, status, latency_ms, remarks: failure.into_iter().chain(remarks).collect() })
    }
}

impl Checkup {
    pub(crate) fn text(&self, ink: Ink) -> String {
        let mut out = Vec::new();
        for Check { id, vendor, status, latency_ms, remarks } in &self.experts {
            out.push(match status {
                Health::Ok => ink.plain(format_args!("ok       {id} ({vendor}), in {latency_ms:.1} ms")),
                Health::Warning => ink.warning(format_args!("warning  {id} ({vendor}), in {latency_ms:.1} ms")),
                Health::Failed => ink.strong(format_args!("FAILED   {id} ({vendor})")),
            });
            out.extend(
                remarks.iter().flat_map(|remark| remark.lines()).map(|line| ink.plain(format_args!("         {line}"))),
            );
        }
        out.extend(self.warnings.iter().map(|warning| ink.warning(format_args!("! {warning}"))));
        out.join("\n") + "\n"
    }

    pub(crate) fn verdict(&self) -> Result<(), Error> {
        let failed: Vec<&str> =
            self.experts.iter().filter(|check| check.status == Health::Failed).map(|check| &*check.id).collect();
        if self.ok { Ok(()) } else { Err(Error::Failed(format!("these experts can't answer: {}.", failed.join(", ")))) }
    }
}
