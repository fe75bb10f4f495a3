//! Keeps out whoever lacks the token, and web pages: a browser lets any site send requests to loopback, or point a
//! name of its own at it.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use subtle::ConstantTimeEq;

use super::address::Address;
use super::{TOKEN_VARIABLE, refusal};
use crate::Error;

pub(super) struct Guard {
    token: Option<String>,
    /// The names that the server answers as.
    names: Vec<String>,
    is_on_loopback: bool,
}

impl Guard {
    /// `public_names` are those that clients or a proxy reach the server by.
    pub(super) fn new(address: &Address, public_names: &[String]) -> Result<Guard, Error> {
        let token = token()?;
        let needs_token = |cause: &str| {
            Error::Usage(format!(
                "{cause}, so the server needs a token. Set {TOKEN_VARIABLE} to a secret, such as from `openssl rand -hex 32`."
            ))
        };
        if token.is_none() && !address.is_loopback() {
            return Err(needs_token(&format!("{} is not a loopback address", address.socket.ip())));
        }
        if token.is_none() && !public_names.is_empty() {
            return Err(needs_token("--allow-host lets other machines in"));
        }
        for name in public_names {
            if !name.parse::<Authority>().is_ok_and(|authority| authority.host() == name) || name.contains('*') {
                return Err(Error::Usage(format!(
                    "`{name}` is not a host's name. Give --allow-host one with no scheme or port, such as quorum.example.com."
                )));
            }
        }
        let mut names = vec!["localhost".to_owned()];
        names.extend(public_names.iter().chain(&address.name).cloned());
        Ok(Guard { token, names, is_on_loopback: address.is_loopback() })
    }

    fn has_token(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else { return true };
        let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let Some((scheme, given)) = credentials.and_then(|value| value.split_once(' ')) else { return false };
        scheme.eq_ignore_ascii_case("Bearer") && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
    }

    /// Any port will do, as a tunnel or a proxy may change it.
    fn answers_as(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        if host.contains('@') {
            return false;
        }
        if self.names.iter().any(|name| name.eq_ignore_ascii_case(authority.host())) {
            return true;
        }
        // Unlike a name, an address can't be pointed at this server by another site.
        let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.to_canonical().is_loopback() || !self.is_on_loopback)
    }
}

/// An empty variable is no token.
fn token() -> Result<Option<String>, Error> {
    let value = std::env::var_os(TOKEN_VARIABLE).unwrap_or_default();
    match value.to_str().map(str::trim) {
        Some("") => Ok(None),
        Some(token) if token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(token.to_owned())),
        _ => Err(Error::Usage(format!(
            "{TOKEN_VARIABLE} has a space or a character that is not ASCII, which no client could send. Choose another."
        ))),
    }
}

pub(super) async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    if !guard.has_token(headers) {
        let advice =
            format!("The token is missing or wrong. Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer`.");
        let mut response = refusal(StatusCode::UNAUTHORIZED, &advice);
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        return response;
    }
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !guard.answers_as(host) {
        return refusal(StatusCode::FORBIDDEN, "Quorum does not answer as this Host. Start it with --allow-host NAME.");
    }
    let own_origins = [format!("http://{host}"), format!("https://{host}")];
    if headers.get_all(header::ORIGIN).iter().any(|origin| own_origins.iter().all(|own| origin != own)) {
        return refusal(StatusCode::FORBIDDEN, "Quorum answers no web page of another site. Send no Origin.");
    }
    next.run(request).await
}
