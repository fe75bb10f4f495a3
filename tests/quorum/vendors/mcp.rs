//! The vendor `mcp`: against real serena, Quorum's own server, and stand-ins that follow other servers' published replies.

use std::fs;

use quorum_search::{CancellationToken, Config, ExpertStatus, Home, Query, Router, Vendors};
use serde_json::{Value, json};

use crate::support::{Project, example, expert, hits, named_by, ran, says, sites};

/// A server on stdio that notes each start, and runs the file `on-call` for each call, with `$id` set.
const STAND_IN: &str = r#"
echo started >> starts
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/^{"jsonrpc":"2.0","id":\([0-9]*\),.*/\1/p')
  case "$line" in
    *'"initialize"'*) printf '{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"stand-in","version":"0"}}}\n' "$id" ;;
    *'"tools/call"'*) printf '%s\n' "$line" > last-call; . ./on-call ;;
  esac
done"#;

fn on_call(project: &Project, script: &str) {
    fs::write(project.home.join("on-call"), script).unwrap();
}

fn replying(project: &Project, text: &str, is_error: bool) {
    let result = json!({"content": [{"type": "text", "text": text}], "isError": is_error});
    fs::write(project.home.join("result"), result.to_string()).unwrap();
    on_call(project, r#"printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$(cat result)""#);
}

/// The ready config, with a stand-in for its program.
fn claude_context(deadline_ms: u32) -> Project {
    let (project, mut config) = (Project::fixture("lending"), example("claude-context.json"));
    let slot = &mut config["experts"]["semantic"];
    (slot["deadline_ms"], slot["options"]["env"]) = (deadline_ms.into(), json!({}));
    slot["options"]["command"] = json!(["sh", "-c", STAND_IN]);
    project.configure(config);
    project
}

const FOUND: &str = "Found 2 results for query: \"x\" in codebase '/x'\n\n\
    1. Code snippet (python) [x]\n   Location: src/lending/fines.py:9-11\n   Rank: 1\n   Context: \n```python\ndef fine_for\n```\n\n\
    2. Code snippet (python) [x]\n   Location: ../../Cargo.toml:1-3\n   Rank: 2\n   Context: \n```toml\n```\n";
const QUESTION: &str = "how is a {limit} of \"late\" books computed";

#[test]
fn claude_context_stand_in_is_read_as_prose() {
    let project = claude_context(20_000);
    replying(&project, FOUND, false);
    let answer = project.json(&["search", "--class=conceptual", QUESTION]);
    assert_eq!(named_by(&answer, "semantic"), ["fine_for"]);
    says(&answer["warnings"], "1 hit left out");
    let call: Value = serde_json::from_slice(&fs::read(project.home.join("last-call")).unwrap()).unwrap();
    assert_eq!(call["params"]["arguments"], json!({"path": project.repo, "query": QUESTION, "limit": 20}));

    for (text, is_error, status, cause) in [
        ("No results found for query: x", false, "ok", "null"),
        ("Error: Codebase '/x' is not indexed.", true, "error", "search_code failed: Error: Codebase"),
        ("Lorem ipsum", false, "error", "doesn't match: Lorem ipsum"),
    ] {
        replying(&project, text, is_error);
        let answer = project.json(&["search", "--class=conceptual", QUESTION]);
        assert_eq!(expert(&answer, "semantic")["status"], status);
        says(&expert(&answer, "semantic")["error"], cause);
    }
}

#[tokio::test]
async fn a_server_is_kept_alive_and_is_restarted_after_a_crash_or_a_hang() {
    let project = claude_context(1_500);
    let home = Home::at(&project.home);
    let router = Router::new(&project.repo, &Config::load(&home, None).unwrap(), &Vendors::default(), &home).unwrap();
    let ask = async || {
        let answer = router.search(Query::new("how are late books fined"), CancellationToken::new()).await.unwrap();
        let call = answer.receipt.experts.into_iter().find(|expert| expert.id == "semantic").unwrap();
        (
            call.status,
            fs::read_to_string(project.home.join("starts")).unwrap().lines().count(),
            call.error.unwrap_or_default(),
        )
    };
    replying(&project, FOUND, false);
    assert_eq!([ask().await.1, ask().await.1], [1, 1]);

    on_call(&project, "echo 'out of memory' >&2; exit 3");
    let (status, _, error) = ask().await;
    assert!(status == ExpertStatus::Error && error.contains("out of memory"), "{error}");
    on_call(&project, ":");
    for _ in 0..3 {
        let (status, starts, _) = ask().await;
        assert_eq!((status, starts), (ExpertStatus::Timeout, 2));
    }
    replying(&project, FOUND, false);
    assert_eq!(ask().await, (ExpertStatus::Ok, 3, String::new()));
}

#[test]
fn starting_is_outside_the_deadline_and_has_its_own() {
    let project = claude_context(1_500);
    replying(&project, FOUND, false);
    let mut config = project.json(&["config"]);
    config["experts"]["semantic"]["options"]["command"][2] = format!("sleep 2; {STAND_IN}").into();
    project.configure(config.clone());
    assert_eq!(expert(&project.ask("how are late books fined"), "semantic")["status"], "ok");
    config["experts"]["semantic"]["startup_ms"] = 100.into();
    project.configure(config);
    says(&project.ask("how are late books fined")["warnings"], "did not start within 100 ms");
}

/// A stand-in for context7, which wants the key `open-sesame` and repeats any other.
fn context7() -> Project {
    let address = super::stand_in::serve(|asked| {
        let message: Value = serde_json::from_str(&asked.body).unwrap_or_default();
        let text = |text: &str| json!({"content": [{"type": "text", "text": text}]});
        let result = match (message["method"].as_str(), &message["params"]["arguments"]) {
            _ if !asked.head.contains("authorization: bearer open-sesame") => return (500, asked.head),
            (Some("initialize"), _) => {
                json!({"protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": {"name": "", "version": ""}})
            }
            (Some("tools/call"), arguments) if arguments["libraryName"] == "vitest" => text(
                "Available Libraries:\n\n- Title: A\n- Context7-compatible library ID: /a/vitest\n----------\n- Context7-compatible library ID: /b/other",
            ),
            (Some("tools/call"), arguments) if arguments["libraryId"] == "/a/vitest" => text(
                "### Timers\n\nSource: https://docs.example/timers\n\nFake them.\n\n--------------------------------\n\n### Dates\n\nSource: https://docs.example/dates\n\nSet them.",
            ),
            (Some("tools/call"), _) => return (500, String::new()),
            (Some(_), _) => return (202, String::new()),
            (None, _) => return (405, String::new()),
        };
        (200, json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string())
    });
    let (project, mut config) = (Project::fixture("lending"), example("context7.json"));
    config["experts"]["docs"]["options"]["url"] = format!("{address}/mcp?key=${{CONTEXT7_API_KEY}}").into();
    project.configure(config);
    project
}

#[test]
fn context7_stand_in_is_asked_in_two_steps_and_only_about_libraries() {
    let project = context7();
    let ask = |question| {
        serde_json::from_str(
            &ran(project.command(&["search", "--json", question]).env("CONTEXT7_API_KEY", "open-sesame")).stdout,
        )
        .unwrap()
    };
    let answer: Value = ask("how do I mock a timer in vitest");
    let pages: Vec<Value> =
        hits(&answer).iter().filter(|hit| hit["url"].is_string()).map(|hit| json!([hit["url"], hit["text"]])).collect();
    assert_eq!(
        json!(pages),
        json!([
            ["https://docs.example/timers", "Timers\nFake them."],
            ["https://docs.example/dates", "Dates\nSet them."]
        ])
    );
    let own: Value = ask("what does the README say about opening hours");
    assert_eq!(json!([expert(&own, "docs")["status"], expert(&own, "docs")["hits"]]), json!(["ok", 0]));
}

#[test]
fn a_secret_reaches_no_answer_receipt_or_log() {
    const SECRET: &str = "hunter2-very-secret";
    let over_http = context7();
    let [over_stdio, command] = [
        json!({"vendor": "mcp", "options": {"calls": example("context7.json")["experts"]["docs"]["options"]["calls"]}}),
        json!({"vendor": "command"}),
    ]
    .map(|mut slot| {
        slot["options"]["command"] = json!(["sh", "-c", "echo \"bad key $KEY\" >&2; exit 1"]);
        slot["options"]["env"] = json!({"KEY": "${CONTEXT7_API_KEY}"});
        let project = Project::fixture("lending");
        project.configure(json!({"experts": {"docs": slot}}));
        project
    });
    for project in [over_http, over_stdio, command] {
        let arguments = ["search", "-vv", "how do I mock a timer in vitest"];
        let searched = ran(project.command(&arguments).env("CONTEXT7_API_KEY", SECRET));
        assert!(searched.stderr.contains("${CONTEXT7_API_KEY}"), "{}", searched.stderr);
        let stored = project.sql("SELECT error FROM expert_calls").to_string();
        assert!([searched.stdout, searched.stderr, stored].iter().all(|text| !text.contains(SECRET)));
        says(
            &ran(project.command(&arguments).env_remove("CONTEXT7_API_KEY")).stderr.into(),
            "CONTEXT7_API_KEY is not set",
        );
    }
}

#[test]
fn quorums_own_server_is_read_by_its_structured_content() {
    let project = Project::fixture("lending");
    let read = json!({"structured": true, "each": "/hits/*", "fields": {"path": "/path", "line": "/line"}});
    let step = json!({"tool": "search", "arguments": {"question": "where is {name} defined", "limit": "{limit}"}, "read": read});
    let env = json!({"QUORUM_HOME": project.scratch.path().join("inner")});
    let options = json!({"command": [env!("CARGO_BIN_EXE_quorum"), "mcp", "--repo", "{repo}"], "env": env, "calls": [{"steps": [step]}]});
    project.configure(json!({"experts": {"symbol": {"vendor": "mcp", "deadline_ms": 20_000, "options": options}}}));
    assert_eq!(named_by(&project.ask("definition of total_owed"), "symbol"), ["total_owed"]);
}

#[test]
fn a_mistake_in_the_calls_is_found_before_anything_runs() {
    let project = Project::with(&[]);
    for (step, cause) in [
        (
            json!({"tool": "t", "arguments": {"q": "{qestion}"}, "read": {"regex": "(?<path>.+)"}}),
            "nothing gives {qestion}",
        ),
        (json!({"tool": "t", "read": {"regex": "(?<file>.+)"}}), "a `path`, a `url` or a `commit`"),
        (json!({"tool": "t", "read": {"regex": "("}}), "calls[0].steps[0].read.regex"),
        (json!({"tool": "t", "read": {"each": "hits"}}), "no JSON pointer"),
    ] {
        project.configure(json!({"experts": {"docs": {"vendor": "mcp", "options": {"command": ["x"], "calls": [{"steps": [step]}]}}}}));
        project.run(&["search", "x"]).refuses(2, &["config.json:", cause]);
    }
}

#[test]
#[ignore = "needs serena, which .ci/run installs"]
fn real_serena() {
    let project = Project::copy_of("lending");
    project.configure(example("serena/serena.json"));
    // Without a path, serena would download its own pyright.
    let pyright = project.tool(&["sh", "-c", "command -v pyright-langserver"]);
    let settings = format!(
        "{}ls_specific_settings: {{python: {{ls_path: {}}}}}\n",
        include_str!("../../../examples/serena/serena_config.yml"),
        pyright.trim()
    );
    fs::write(project.home.join("serena_config.yml"), settings).unwrap();
    let callers = project.json(&["search", "who calls Loan.days_late", "--experts=symbol"]);
    assert_eq!(sites(&callers), ["src/lending/desk.py:28", "src/lending/fines.py:11"]);
    assert_eq!(named_by(&project.ask("where is total_owed defined"), "symbol"), ["total_owed"]);
    assert_eq!(project.repo.read_dir().unwrap().count(), Project::fixture("lending").repo.read_dir().unwrap().count());
}
