//! Keeps other sites out. A browser lets any of them send requests to loopback, or point a name of its own at it.

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The graph library adds a style element of its own.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn only_our_page(request: Request, next: Next) -> Response {
    let mut response = match fault(request.headers(), request.uri().path()) {
        Some(fault) => (StatusCode::FORBIDDEN, fault).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn fault(headers: &HeaderMap, path: &str) -> Option<&'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Any port will do, as a tunnel may change it.
    let is_loopback = |it: Authority| matches!(it.host(), "127.0.0.1" | "localhost" | "[::1]") && !host.contains('@');
    if !host.parse().is_ok_and(is_loopback) {
        return Some("Quorum answers only as 127.0.0.1 or localhost. Open the address that it printed.");
    }
    let has_foreign_origin = headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}"));
    // A link from elsewhere may open the page, but only the page may ask for data.
    let is_foreign_fetch = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    (has_foreign_origin || (is_foreign_fetch && path.starts_with("/api/")))
        .then_some("Quorum answers only its own page.")
}
