//! Which client a call comes from. The name is the client's own word, so it is a label and proves nothing.
//!
//! Before revision 2026-07-28, a client names itself only in its handshake. Over HTTP the server remembers no
//! handshake, so it puts the name into the session id, which the client sends back with each call.

use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, header};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde_json::Value;

pub(super) const SESSION_HEADER: HeaderName = HeaderName::from_static("mcp-session-id");

const MAX_NAME_CHARS: usize = 80;

pub(super) fn name(context: &RequestContext<RoleServer>) -> Option<String> {
    let Some(http) = context.extensions.get::<Parts>() else { return label(&context.client_info()?.name) };
    let header = |name| http.headers.get(name)?.to_str().ok();
    let in_call = context.meta.client_info().and_then(|client| label(&client.name));
    in_call.or_else(|| name_in(header(SESSION_HEADER)?)).or_else(|| label(header(header::USER_AGENT)?))
}

/// None unless the message is a handshake.
pub(super) fn session_id(message: &[u8]) -> Option<HeaderValue> {
    let message: Value = serde_json::from_slice(message).ok()?;
    if message["method"] != "initialize" {
        return None;
    }
    let name = label(message["params"]["clientInfo"]["name"].as_str()?)?;
    HeaderValue::try_from(format!("{}.{}", uuid::Uuid::new_v4().simple(), BASE64_URL_SAFE_NO_PAD.encode(name))).ok()
}

fn name_in(session_id: &str) -> Option<String> {
    let (_, encoded) = session_id.split_once('.')?;
    label(&String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()?)
}

/// A name that is fit to be stored and shown. None if nothing is left of it.
fn label(name: &str) -> Option<String> {
    let label: String = name.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
    (!label.is_empty()).then_some(label)
}
