//! The vendor `mcp`, against servers that speak only one revision of the protocol.

use serde_json::{Value, json};

use super::stand_in::{Asked, serve};
use crate::support::{Project, expert, named_by, says};

/// It refuses each request that does not name revision 2026-07-28 in its `_meta`.
const NEWEST_ON_STDIO: &str = r#"
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/^{"jsonrpc":"2.0","id":\([0-9]*\),.*/\1/p')
  case "$line" in
    *'"initialize"'*) reply=$REFUSAL ;;
    *'"server/discover"'*'/protocolVersion":"2026-07-28"'*) reply=$DISCOVERY ;;
    *'"tools/call"'*'/protocolVersion":"2026-07-28"'*) reply=$FOUND ;;
    *) reply=$REFUSAL ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done"#;

/// It ends unless the handshake comes first.
const OLDEST_ON_STDIO: &str = r#"
read -r line
case "$line" in *'"initialize"'*) ;; *) exit 1 ;; esac
echo '{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2024-11-05","capabilities":{},"serverInfo":{"name":"","version":""}}}'
read -r initialized
read -r call
echo '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"src/lending/fines.py:9"}]}}'
read -r end"#;

fn discovery() -> Value {
    json!({"resultType": "complete", "supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, "ttlMs": 0, "cacheScope": "private"})
}

fn found() -> Value {
    json!({"resultType": "complete", "content": [{"type": "text", "text": "src/lending/fines.py:9"}]})
}

fn unsupported_version() -> Value {
    let data = json!({"supported": ["2026-07-28"], "requested": "2025-11-25"});
    json!({"code": -32022, "message": "Unsupported protocol version", "data": data})
}

fn ask(mut options: Value) -> Value {
    let read = json!({"regex": r"(?<path>\S+):(?<line>\d+)"});
    options["calls"] = json!([{"steps": [{"tool": "find", "arguments": {"name": "{name}"}, "read": read}]}]);
    let project = Project::fixture("lending");
    project.configure(json!({"experts": {"symbol": {"vendor": "mcp", "deadline_ms": 20_000, "options": options}}}));
    project.ask("definition of fine_for")
}

#[track_caller]
fn assert_found(answer: &Value) {
    assert_eq!(named_by(answer, "symbol"), ["fine_for"], "{}", expert(answer, "symbol"));
}

fn newest_on_stdio(refusal: Value, discovery: Value) -> Value {
    let env = json!({
        "REFUSAL": format!(r#""error":{refusal}"#),
        "DISCOVERY": format!(r#""result":{discovery}"#),
        "FOUND": format!(r#""result":{}"#, found()),
    });
    json!({"command": ["sh", "-c", NEWEST_ON_STDIO], "env": env})
}

/// Its tool wants `name` in a header too.
fn newest_over_http(refusal: String) -> Value {
    let address = serve(move |Asked { head, body }| {
        let message: Value = serde_json::from_str(&body).unwrap_or_default();
        let names_revision = head.contains("mcp-protocol-version: 2026-07-28")
            && message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] == "2026-07-28";
        let result = match message["method"].as_str().filter(|_| names_revision) {
            Some("server/discover") => discovery(),
            Some("tools/list") => {
                let name = json!({"type": "string", "x-mcp-header": "Name"});
                let tool = json!({"name": "find", "inputSchema": {"type": "object", "properties": {"name": name}}});
                json!({"resultType": "complete", "tools": [tool], "ttlMs": 0, "cacheScope": "private"})
            }
            Some("tools/call") if head.contains("mcp-param-name: fine_for") => found(),
            _ => return (400, refusal.clone()),
        };
        (200, json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string())
    });
    json!({"url": address})
}

#[test]
fn a_server_with_no_handshake_is_reached_on_stdio() {
    for refusal in [unsupported_version(), json!({"code": -32601, "message": "Method not found"})] {
        assert_found(&ask(newest_on_stdio(refusal, discovery())));
    }
}

#[test]
fn a_server_with_no_handshake_is_reached_over_http() {
    let refusal = |id: Value| json!({"jsonrpc": "2.0", "id": id, "error": unsupported_version()}).to_string();
    for refusal in [refusal(0.into()), refusal(Value::Null), refusal("its-own".into()), "Bad Request".to_owned()] {
        assert_found(&ask(newest_over_http(refusal)));
    }
}

#[test]
fn a_server_that_knows_only_the_handshake_is_sent_nothing_before_it() {
    assert_found(&ask(json!({"command": ["sh", "-c", OLDEST_ON_STDIO]})));
}

#[test]
fn a_server_of_an_unknown_revision_is_an_error_that_names_both_attempts() {
    let mut later = discovery();
    later["supportedVersions"] = json!(["2099-01-01"]);
    let answer = ask(newest_on_stdio(json!({"code": -32601, "message": "Method not found"}), later));
    for cause in ["Method not found", "without a handshake", "2099-01-01"] {
        says(&expert(&answer, "symbol")["error"], cause);
    }
}
