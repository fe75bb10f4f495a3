//! The entry for a server that is reached over HTTP.

use axum::http::Uri;
use serde_json::{Value, json};

use super::Client;
use crate::Error;
use crate::mcp::http::TOKEN_VARIABLE;

/// The keys by which any client's entry says how the server is reached.
const TRANSPORT_KEYS: [&str; 12] = [
    "args",
    "bearer_token_env_var",
    "command",
    "cwd",
    "env",
    "envFile",
    "env_vars",
    "environment",
    "headers",
    "httpUrl",
    "type",
    "url",
];

/// How the client is to reach a running server.
pub(crate) struct Remote {
    url: String,
    sends_token: bool,
}

impl Remote {
    pub(crate) fn new(url: String, sends_token: bool) -> Result<Remote, Error> {
        // Neither message repeats the URL, which may hold a password.
        let parsed = url.parse::<Uri>().ok().filter(|parsed| matches!(parsed.scheme_str(), Some("http" | "https")));
        let Some(authority) = parsed.as_ref().and_then(Uri::authority).filter(|it| !it.host().is_empty()) else {
            return Err(Error::Usage(
                "--url takes the server's whole URL, such as https://quorum.example.com/mcp.".to_owned(),
            ));
        };
        if authority.as_str().contains('@') {
            return Err(Error::Usage(format!(
                "the URL holds a user or a password. Leave that out, and set {TOKEN_VARIABLE} where the client runs."
            )));
        }
        Ok(Remote { url, sends_token })
    }

    /// It names the token's variable, each client in its own way, so that the file can be shared.
    pub(crate) fn entry(&self, client: Client) -> Value {
        let mut entry = match client {
            Client::ClaudeCode | Client::Vscode => json!({"type": "http", "url": self.url}),
            Client::Codex | Client::Cursor => json!({"url": self.url}),
            Client::Gemini => json!({"httpUrl": self.url}),
            Client::Opencode => json!({"type": "remote", "url": self.url}),
        };
        if self.sends_token {
            let bearer = |token: String| ("headers", json!({"Authorization": format!("Bearer {token}")}));
            let (key, value) = match client {
                Client::ClaudeCode | Client::Gemini => bearer(format!("${{{TOKEN_VARIABLE}}}")),
                Client::Cursor | Client::Vscode => bearer(format!("${{env:{TOKEN_VARIABLE}}}")),
                Client::Opencode => bearer(format!("{{env:{TOKEN_VARIABLE}}}")),
                Client::Codex => ("bearer_token_env_var", json!(TOKEN_VARIABLE)),
            };
            entry[key] = value;
        }
        entry
    }
}

/// The keys of an earlier entry that must go, as clients refuse one with both a command and a URL.
pub(super) fn outdated_keys(entry: &Value, had: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let had_url = had("url") || had("httpUrl");
    if !had_url && entry.get("command").is_some() {
        return Vec::new();
    }
    TRANSPORT_KEYS.into_iter().filter(|key| entry.get(key).is_none()).collect()
}
