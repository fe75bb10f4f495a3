//! The MCP door, through a real client and as raw bytes. `tests/outside` does the same with the official Python SDK.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::support::{Project, eventually, expert, hits, hops, named_by, says, sites};

struct Client(RunningService<RoleClient, ()>);

impl Client {
    async fn of(project: &Project) -> Client {
        Client(
            ().serve(TokioChildProcess::new(tokio::process::Command::from(project.command(&["mcp"]))).unwrap())
                .await
                .unwrap(),
        )
    }

    /// A client whose server has its index.
    async fn ready(project: &Project) -> Client {
        let client = Client::of(project).await;
        while client.data("status", json!({})).await["fresh"] != true {}
        client
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> CallToolResult {
        self.0
            .call_tool(CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone()))
            .await
            .unwrap()
    }

    async fn data(&self, tool: &'static str, arguments: Value) -> Value {
        self.call(tool, arguments).await.structured_content.unwrap()
    }
}

fn text(result: &CallToolResult) -> &str {
    &result.content[0].as_text().unwrap().text
}

#[tokio::test]
async fn both_doors_give_the_same_answer() {
    let project = Project::fixture("lending");
    let question = "how does lend reach days_late";
    let result = Client::ready(&project).await.call("search", json!({"query": question})).await;
    let structured = result.structured_content.clone().unwrap();
    let printed = project.ask(question);
    assert_eq!(hops(&structured).len(), 5);
    for field in ["question", "class", "summary", "subjects", "hits", "omitted", "paths", "fresh"] {
        assert_eq!(structured[field], printed[field], "{field}");
    }
    assert_eq!(text(&result).split("· receipt").next(), project.text(&["search", question]).split("· receipt").next());
    assert_eq!(project.sql("SELECT door FROM runs ORDER BY rowid LIMIT 1"), json!([{"door": "mcp"}]));
}

#[tokio::test]
async fn the_tools_are_few_and_small_and_only_note_and_work_write() {
    let project = Project::fixture("lending");
    project.configure(json!({"queries": {"long": {"sql": "SELECT 1", "description": "Long. ".repeat(500)}}}));
    let tools = Client::of(&project).await.0.list_all_tools().await.unwrap();
    let only_reads = |tool: &rmcp::model::Tool| json!([tool.name, tool.annotations.as_ref().unwrap().read_only_hint]);
    assert_eq!(
        tools.iter().map(only_reads).collect::<Value>(),
        json!([["search", true], ["status", true], ["note", false], ["query", true], ["work", false]])
    );
    assert!(tools.iter().all(|tool| tool.output_schema.is_some()));
    assert!(serde_json::to_string(&tools).unwrap().len() < 16_000);
}

#[tokio::test]
async fn what_a_client_adds_to_a_call_is_ignored() {
    let project = Project::fixture("lending");
    let client = Client::ready(&project).await;
    let calls = [
        ("search", json!({"question": "fine_for", "limit": 10.0, "scope": null})),
        ("status", json!({})),
        ("note", json!({"action": "list", "on": null})),
        ("query", json!({"sql": "SELECT 1"})),
        ("work", json!({"action": "list"})),
    ];
    for (tool, mut arguments) in calls {
        arguments["wait_for_previous"] = json!(true);
        let result = client.call(tool, arguments).await;
        assert_eq!((result.is_error == Some(true), result.content.len()), (false, 1), "{}", text(&result));
    }
    let result = client.call("search", json!({"query": "fine_for", "language": "go"})).await;
    assert_eq!(result.content[1].as_text().unwrap().text, "! Ignored, as this tool has no such argument: language.\n");
}

#[tokio::test]
async fn an_agent_keeps_a_worklog_through_one_tool() {
    let project = Project::fixture("lending");
    let client = Client::ready(&project).await;
    let item = json!({"action": "add", "title": "Counts weekends", "kind": "bug", "on": ["days_late"]});
    let id = client.data("work", item).await["items"][0]["id"].clone();
    says(&client.data("search", json!({"question": "days_late"})).await["hits"][0]["work"], "Counts weekends");
    client.data("work", json!({"action": "status", "id": id, "status": "done", "text": "By a calendar."})).await;
    assert_eq!(client.data("work", json!({"action": "list", "status": "open"})).await["items"], json!([]));
    assert!(text(&client.call("work", json!({"action": "report"})).await).contains("By a calendar."));
    assert!(text(&client.call("work", json!({"action": "comment", "text": "x"})).await).contains("`id` is missing"));

    let lossy = [
        (json!({"action": "status", "id": id, "status": "open", "comment": "Why."}), "The nearest is `text`"),
        (json!({"action": "add", "title": "Again", "symbols": ["Desk"]}), "The nearest is `on`"),
        (json!({"action": "edit", "id": id, "title": "New", "status": "open"}), "this action has no `status`"),
    ];
    for (arguments, advice) in lossy {
        let result = client.call("work", arguments).await;
        assert!(result.is_error == Some(true) && text(&result).contains(advice), "{}", text(&result));
    }

    let export = client.data("work", json!({"action": "export"})).await["text"].clone();
    let elsewhere = Project::fixture("lending");
    Client::ready(&elsewhere).await.data("work", json!({"action": "import", "text": export})).await;
    assert_eq!(elsewhere.json(&["work", "list"]), project.json(&["work", "list"]));
}

#[tokio::test]
async fn an_agent_s_note_comes_back_with_its_next_search() {
    let project = Project::fixture("lending");
    let client = Client::ready(&project).await;
    let added = client.data("note", json!({"action": "add", "on": ["days_late"], "text": "Counts weekends."})).await;
    says(&client.data("search", json!({"question": "days_late"})).await["hits"][0]["notes"], "Counts weekends.");
    assert!(text(&client.call("note", json!({"action": "remove"})).await).contains("`id` is missing"));
    client.data("note", json!({"action": "remove", "id": added["notes"][0]["id"]})).await;
    assert_eq!(client.data("note", json!({"action": "list"})).await["notes"], json!([]));
}

#[tokio::test]
async fn a_query_binds_its_parameters_and_is_cut_to_a_size() {
    let project = crate::budget::crowded();
    let client = Client::ready(&project).await;
    let sql = "SELECT from_path, from_name, site, provenance FROM edges WHERE kind = 'calls' AND to_name = :name";
    let result = client.call("query", json!({"sql": sql, "params": {"name": "popular"}})).await;
    let table = result.structured_content.as_ref().unwrap();
    assert_eq!(table["rows"].as_array().unwrap().len() as u64 + table["omitted"].as_u64().unwrap(), 400);
    assert!(text(&result).len() < 8_000 && text(&result).contains("more rows were cut"));
    let huge = client.data("query", json!({"sql": "SELECT zeroblob(9000000) FROM symbols LIMIT 50"})).await;
    assert_eq!((&huge["rows"], &huge["omitted"]), (&json!([]), &json!(50)));
    let typed = json!({"sql": "SELECT :yes = 1, :none IS NULL", "params": {"yes": true, "none": null}});
    assert_eq!(client.data("query", typed).await["rows"], json!([[1, 1]]));
    assert!(
        text(&client.call("query", json!({"sql": sql})).await).contains("`name` has no value. Give it in `params`")
    );
}

#[tokio::test]
async fn each_form_is_within_the_budget() {
    let project = crate::budget::crowded();
    let client = Client::ready(&project).await;
    for (question, budget) in
        [("who calls popular", 2_000), ("who calls popular", 300), ("lengthy", 2_000), (r"/value_\d+/", 400)]
    {
        let result = client.call("search", json!({"question": question, "budget": budget})).await;
        let structured = result.structured_content.as_ref().unwrap();
        assert!(text(&result).len() <= budget * 4 && structured.to_string().len() <= budget * 4, "{structured}");
        assert!(!hits(structured).is_empty());
    }
    let cut = client.data("search", json!({"question": "who calls popular", "experts": ["symbol"]})).await;
    assert_eq!(hits(&cut).len() as u64 + cut["omitted"].as_u64().unwrap(), 400);
}

#[tokio::test]
async fn a_mistake_says_what_to_do_next() {
    let project = Project::fixture("lending");
    let client = Client::ready(&project).await;
    let cases = [
        (json!({}), "`question` is missing. Call again"),
        (json!({"question": ""}), "the question is empty"),
        (json!({"question": "x", "limit": 0}), "from 1 to 500"),
        (json!({"question": "x", "limit": 1.5}), "limit: invalid type"),
        (json!({"question": "x", "limt": 5}), "no argument `limt`. The nearest is `limit`"),
        (json!({"question": "x", "path": "src"}), "The nearest is `scope`"),
        (json!({"Question": "x"}), "The nearest is `question`"),
        (json!({"question": "x", "class": "vague"}), "`typed-symbol`"),
        (json!({"question": "/(/"}), "double quotes"),
    ];
    for (arguments, advice) in cases {
        let result = client.call("search", arguments).await;
        assert!(result.is_error == Some(true) && text(&result).contains(advice), "{}", text(&result));
    }
    let error = client.0.call_tool(CallToolRequestParams::new("absent")).await.unwrap_err();
    assert!(matches!(error, rmcp::ServiceError::McpError(error) if error.code.0 == -32602));
}

#[tokio::test]
async fn a_save_is_seen_by_the_very_next_call() {
    let project = Project::with(&[("a.py", "def save(): ...\ndef aaa(): save()\n")]);
    let client = Client::ready(&project).await;
    for name in ["bbb", "ccc", "ddd"] {
        project.write("a.py", format!("def save(): ...\ndef {name}(): save()\n"));
        assert_eq!(named_by(&client.data("search", json!({"question": "who calls save"})).await, "symbol"), [name]);
    }
}

#[tokio::test]
async fn while_the_index_is_built_text_is_searched_and_the_answer_says_so() {
    let project = Project::with(&[("a.py", "def save(): ...\n")]);
    let folder = std::path::PathBuf::from(project.json(&["index"])["index"].as_str().unwrap());
    std::fs::remove_file(folder.join("snapshot")).unwrap();
    // Holding the writers' lock keeps the build from ending.
    let lock = std::fs::File::open(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    let client = Client::of(&project).await;
    let answer = client.data("search", json!({"question": "save"})).await;
    assert_eq!(
        (sites(&answer), &answer["fresh"], &expert(&answer, "symbol")["status"]),
        (vec!["a.py:1".to_owned()], &json!(false), &json!("indexing"))
    );
    says(&answer["summary"], "Still indexing");
    let note = client.call("note", json!({"action": "add", "on": ["save"], "text": "Too early."})).await;
    assert!(note.is_error == Some(true) && text(&note).contains("Ask again shortly"));
    lock.unlock().unwrap();
    while client.data("status", json!({})).await["fresh"] != true {}
    assert_eq!(named_by(&client.data("search", json!({"question": "save"})).await, "symbol"), ["save"]);
}

struct Raw {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Raw {
    fn of(project: &Project) -> Raw {
        let mut server = project
            .command(&["mcp", "-vv"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut raw = Raw { replies: BufReader::new(server.stdout.take().unwrap()), server };
        raw.send(json!({"id": 0, "method": "initialize", "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}}));
        assert_eq!(raw.receive()["result"]["serverInfo"]["name"], "quorum");
        raw.send(json!({"method": "notifications/initialized"}));
        raw
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn search(&mut self, id: u32, question: &str) {
        self.send(json!({"id": id, "method": "tools/call", "params": {"name": "search", "arguments": {"question": question}}}));
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Closes the server's input, and returns what else it wrote.
    fn hang_up(mut self) -> String {
        drop(self.server.stdin.take());
        assert_eq!(self.server.wait().unwrap().code(), Some(0));
        std::io::read_to_string(self.replies).unwrap()
    }
}

#[test]
fn half_an_emoji_is_replaced_and_other_escapes_are_kept() {
    let mut raw = Raw::of(&Project::fixture("lending"));
    let arguments = r#"{"question": "fine_for \ud83d \uD83D\uDE00 \\ud83d \udc00"}"#;
    let call = format!(r#""method": "tools/call", "params": {{"name": "search", "arguments": {arguments}}}"#);
    writeln!(raw.server.stdin.as_ref().unwrap(), r#"{{"jsonrpc": "2.0", "id": 1, {call}}}"#).unwrap();
    assert_eq!(raw.receive()["result"]["structuredContent"]["question"], "fine_for \u{fffd} 😀 \\ud83d \u{fffd}");
    raw.hang_up();
}

#[test]
fn many_processes_and_a_server_never_see_half_an_index_while_files_change() {
    let caller = |name: &str| format!("from lib import save\n\ndef {name}():\n    save()\n");
    let project =
        Project::with(&[("lib.py", "def save(): ...\n"), ("still.py", &caller("still")), ("a.py", &caller("v0"))]);
    let check = |answer: &Value| {
        let callers = named_by(answer, "symbol");
        assert!(matches!(callers[..], [changing, "still"] if changing.starts_with('v')), "{answer}");
        assert!(answer["warnings"].is_null(), "{answer}");
    };
    let mut raw = Raw::of(&project);
    let mut asked = 0;
    std::thread::scope(|scope| {
        let work = || {
            for _ in 0..3 {
                check(&project.ask("who calls save"));
            }
            project.json(&["index"]);
        };
        let workers: Vec<_> = (0..16).map(|_| scope.spawn(work)).collect();
        while workers.iter().any(|worker| !worker.is_finished()) {
            asked += 1;
            let draft = project.scratch.path().join("draft");
            std::fs::write(&draft, caller(&format!("v{asked}"))).unwrap();
            std::fs::rename(draft, project.repo.join("a.py")).unwrap();
            raw.search(asked, "who calls save");
            let answer = raw.receive()["result"]["structuredContent"].take();
            if answer["fresh"] == true {
                check(&answer);
                assert_eq!(named_by(&answer, "symbol")[0], format!("v{asked}"));
            }
        }
    });
    raw.hang_up();
    assert_eq!(project.sql("SELECT count(*) AS runs FROM runs"), json!([{"runs": 48 + asked}]));
}

#[test]
fn stdout_holds_only_messages_and_the_server_ends_with_its_input() {
    let project = Project::fixture("lending");
    let mut raw = Raw::of(&project);
    raw.search(1, "Desk");
    assert_eq!(raw.receive()["id"], 1);
    assert_eq!(raw.hang_up(), "");
    assert_eq!(project.sql("SELECT client FROM real_runs"), json!([{"client": "test"}]));
    assert!(project.text(&["receipts", "last"]).contains("through mcp from test, in"));
}

#[cfg(unix)]
#[test]
fn a_cancelled_call_stops_its_programs_and_gets_no_reply() {
    let project = Project::fixture("lending");
    let sleeper = crate::support::Sleeper::in_slot(&project, "graph", 600_000);
    let mut raw = Raw::of(&project);
    raw.search(1, "what are the hubs");
    sleeper.wait_for_start();
    raw.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    sleeper.wait_for_end();
    eventually("the receipt is stored", || {
        project.sql("SELECT outcome FROM runs") == json!([{"outcome": "cancelled"}])
    });
    raw.search(2, "Desk");
    assert_eq!(raw.receive()["id"], 2);
    assert_eq!(raw.hang_up(), "");
}

#[cfg(unix)]
#[test]
fn a_client_that_leaves_takes_the_programs_along() {
    let project = Project::fixture("lending");
    let sleeper = crate::support::Sleeper::in_slot(&project, "graph", 600_000);
    let mut raw = Raw::of(&project);
    raw.search(1, "what are the hubs");
    sleeper.wait_for_start();
    raw.hang_up();
    sleeper.wait_for_end();
}
