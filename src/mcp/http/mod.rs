//! MCP's streamable HTTP, so that many agents share one warm index.

mod address;
mod endpoint;
mod guard;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::Server;
use super::admission::{Admission, WhenFull};
use crate::{Error, Router};
use address::Address;
use guard::Guard;

/// The environment variable that holds the bearer token, for the server and for its clients.
pub(crate) const TOKEN_VARIABLE: &str = "QUORUM_TOKEN";

/// How long the questions in flight get to finish. With the wind-down, it is within the 10 s that `docker stop` gives.
const LAST_ANSWERS: Duration = Duration::from_secs(7);
/// How long those that are then cancelled get to end their programs and store their receipts.
const WIND_DOWN: Duration = Duration::from_secs(2);

pub(crate) struct Settings {
    pub(crate) address: String,
    /// The names that clients or a proxy reach the server by.
    pub(crate) public_names: Vec<String>,
    pub(crate) max_questions: usize,
}

/// Serves until `stop` fires. `announce` gets the endpoint's URL.
pub(crate) async fn serve(
    router: Router,
    settings: Settings,
    stop: CancellationToken,
    announce: impl FnOnce(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let address = Address::resolve(&settings.address).await?;
    let guard = Guard::new(&address, &settings.public_names)?;
    let failed = |cause| {
        Error::Failed(format!("cannot serve on {}: {cause}. Give another address, or port 0 for any.", address.socket))
    };
    let listener = TcpListener::bind(address.socket).await.map_err(failed)?;
    announce(&url(listener.local_addr().map_err(failed)?))?;

    let server =
        Server { is_shared: true, ..Server::start(router, Admission::new(settings.max_questions, WhenFull::Refuse)) };
    let abort = CancellationToken::new();
    let routes = axum::Router::new()
        .route("/mcp", post(endpoint::post).with_state(endpoint::new(server.clone(), abort.clone())))
        .route("/health", get(health).with_state(server.clone()))
        .fallback(async || refusal(StatusCode::NOT_FOUND, "Quorum serves MCP at /mcp, and its health at /health."))
        .layer(DefaultBodyLimit::max(endpoint::MAX_REQUEST_BYTES))
        .layer(axum::middleware::from_fn_with_state(Arc::new(guard), guard::check));
    // Else the end of an answer may wait for the client to acknowledge its start.
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let serving = axum::serve(listener, routes).with_graceful_shutdown(stop.clone().cancelled_owned());
    let giving_up = async {
        stop.cancelled().await;
        tokio::time::sleep(LAST_ANSWERS).await;
    };
    let outcome = tokio::select! {
        ended = serving => ended.map_err(failed),
        () = giving_up => Ok(()),
    };
    abort.cancel();
    server.admission.drained(WIND_DOWN).await;
    outcome
}

/// One that works on this machine, which the address that stands for all interfaces may not.
fn url(mut socket: SocketAddr) -> String {
    if socket.ip().is_unspecified() {
        socket.set_ip(if socket.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    format!("http://{socket}/mcp")
}

/// It reads no file and waits for no question.
async fn health(State(server): State<Server>) -> Response {
    let health = json!({"status": "ok", "version": env!("CARGO_PKG_VERSION"), "questions": server.admission.running()});
    Json(health).into_response()
}

/// In JSON-RPC's form, which clients show to their users.
fn refusal(status: StatusCode, advice: &str) -> Response {
    let error = rmcp::ErrorData::invalid_request(advice.to_owned(), None);
    (status, Json(json!({"jsonrpc": "2.0", "id": null, "error": error}))).into_response()
}
