//! The routes of the views Receipts and Bakeoffs.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use quorum_receipts::{Receipts, Selection};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arguments, Refusal, Reply, Shared, Site, reply};
use crate::Error;

pub(super) fn routes() -> axum::Router<Arc<Site>> {
    axum::Router::new()
        .route("/api/dashboard", get(dashboard))
        .route("/api/receipt", get(receipt))
        .route("/api/bakeoffs", get(bakeoffs))
        .route("/api/bakeoff", get(bakeoff))
}

#[derive(Deserialize)]
struct ById {
    id: String,
}

async fn with_receipts<T: Send + 'static>(
    site: Arc<Site>,
    work: impl FnOnce(Receipts) -> Result<T, quorum_receipts::Error> + Send + 'static,
) -> Result<T, Error> {
    let done = tokio::task::spawn_blocking(move || Receipts::open(&site.receipts).and_then(work)).await;
    Ok(done.map_err(|error| Error::Failed(format!("reading the receipts failed: {error}")))??)
}

async fn dashboard(State(site): Shared, Arguments(selection): Arguments<Selection>) -> Reply {
    let figures =
        move |receipts: Receipts| Ok(json!({"figures": receipts.dashboard(&selection)?, "repos": receipts.repos()?}));
    reply(with_receipts(site, figures).await?)
}

async fn receipt(State(site): Shared, Arguments(ById { id }): Arguments<ById>) -> Reply {
    reply(with_receipts(site, move |receipts| receipts.find(&id)).await?)
}

async fn bakeoffs(State(site): Shared) -> Reply {
    reply(with_receipts(site, |receipts| receipts.bakeoff_arms()).await?)
}

async fn bakeoff(State(site): Shared, Arguments(ById { id }): Arguments<ById>) -> Reply {
    let missing = Refusal(StatusCode::NOT_FOUND, format!("no bakeoff has the id {id}. It may have been pruned."));
    let report = with_receipts(site, move |receipts| receipts.bakeoff(&id)).await?;
    reply(report.and_then(|report| serde_json::from_str::<Value>(&report).ok()).ok_or(missing)?)
}
