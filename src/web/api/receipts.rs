//! The routes of the views Receipts and Bakeoffs.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use quorum_receipts::{Receipts, Selection};
use serde::Deserialize;
use serde_json::Value;

use super::{Arguments, Refusal, Reply, Shared, Site, reply};
use crate::Error;

pub(super) fn routes() -> axum::Router<Arc<Site>> {
    axum::Router::new()
        .route("/api/dashboard", get(dashboard))
        .route("/api/repos", get(repos))
        .route("/api/newest", get(newest))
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
    let abandoned = site.stop.child_token();
    // A browser that leaves drops this future, but not the thread.
    let _leaving = abandoned.clone().drop_guard();
    let read = move || {
        let mut receipts = Receipts::open(&site.receipts)?;
        receipts.stop_when(move || abandoned.is_cancelled())?;
        work(receipts)
    };
    let done = tokio::task::spawn_blocking(read).await;
    Ok(done.map_err(|error| Error::Failed(format!("reading the receipts failed: {error}")))??)
}

async fn dashboard(State(site): Shared, Arguments(selection): Arguments<Selection>) -> Reply {
    reply(with_receipts(site, move |receipts| receipts.dashboard(&selection)).await?)
}

async fn repos(State(site): Shared) -> Reply {
    reply(with_receipts(site, |receipts| receipts.repos()).await?)
}

async fn newest(State(site): Shared) -> Reply {
    reply(with_receipts(site, |receipts| receipts.newest()).await?)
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
