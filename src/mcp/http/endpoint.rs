//! The endpoint that takes MCP's messages. It keeps nothing between requests, so no client can make it grow.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use super::refusal;
use crate::mcp::{Server, client, surrogates};
use crate::router::MAX_QUESTION_BYTES;

/// Room for the longest question, with JSON's escapes.
pub(super) const MAX_REQUEST_BYTES: usize = 4 * MAX_QUESTION_BYTES;
const MAX_UPLOAD_TIME: Duration = Duration::from_secs(30);

pub(super) type Endpoint = StreamableHttpService<Server, NeverSessionManager>;

/// `abort` cancels the calls that are running.
pub(super) fn new(server: Server, abort: CancellationToken) -> Endpoint {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_cancellation_token(abort)
        // The guard checks `Host` and `Origin`, for every route.
        .disable_allowed_hosts();
    StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config)
}

pub(super) async fn post(State(endpoint): State<Endpoint>, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let upload = Bytes::from_request(Request::from_parts(parts.clone(), body), &());
    let message = match tokio::time::timeout(MAX_UPLOAD_TIME, upload).await {
        Ok(Ok(message)) => surrogates::replaced(&message).into_owned(),
        Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let advice =
                format!("The request is over the limit of {} MB. Ask a shorter question.", MAX_REQUEST_BYTES >> 20);
            return refusal(rejection.status(), &advice);
        }
        Ok(Err(rejection)) => return refusal(rejection.status(), &rejection.body_text()),
        Err(_) => return refusal(StatusCode::REQUEST_TIMEOUT, "The request's body came too slowly. Send it again."),
    };
    let session_id = client::session_id(&message);
    let mut response = endpoint.handle(Request::from_parts(parts, Body::from(message))).await.map(Body::new);
    if response.status() == StatusCode::INTERNAL_SERVER_ERROR && endpoint.config.cancellation_token.is_cancelled() {
        return refusal(
            StatusCode::SERVICE_UNAVAILABLE,
            "The server stopped before it could answer. Ask again once it is back.",
        );
    }
    if let Some(session_id) = session_id {
        response.headers_mut().insert(client::SESSION_HEADER, session_id);
    }
    response
}
