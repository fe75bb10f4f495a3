//! MCP over HTTP, as raw requests. `tests/outside` does the same with the official Python SDK.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, Sleeper, eventually, hits, named_by, ran, says};

const TOKEN: &str = "a-token-for-tests";

struct Server {
    child: Child,
    host: String,
}

struct Response {
    status: u16,
    head: String,
    body: Value,
}

impl Server {
    fn of(project: &Project) -> Server {
        Server::start(&mut project.command(&["mcp", "--http", "0"]))
    }

    fn start(command: &mut Command) -> Server {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = url.strip_prefix("http://").unwrap().strip_suffix("/mcp").unwrap().to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{url}");
        Server { child, host }
    }

    fn when_indexed(self) -> Server {
        eventually("the index is ready", || self.call("status", json!({}))["structuredContent"]["fresh"] == true);
        self
    }

    /// Sends a request, and leaves its response unread. `Host` is the server's own unless the headers have one.
    fn begin(&self, request: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut head = format!("{request} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n", body.len());
        head += "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n";
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.host);
        }
        for header in headers {
            head += &format!("{header}\r\n");
        }
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(format!("{head}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn post(&self, headers: &[&str], message: &str) -> Response {
        finish(self.begin("POST /mcp", headers, message))
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        self.post(&[], &tool_call(tool, arguments)).body["result"].take()
    }

    fn search(&self, question: &str) -> Value {
        self.call("search", json!({"question": question}))["structuredContent"].take()
    }

    fn health(&self, headers: &[&str]) -> Response {
        finish(self.begin("GET /health", headers, ""))
    }

    fn wait_for_questions(&self, count: usize) {
        eventually("that many questions run", || self.health(&[]).body["questions"] == count);
    }

    fn signal(&self, name: &str) {
        assert!(Command::new("kill").args([name, &self.child.id().to_string()]).status().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn finish(mut stream: TcpStream) -> Response {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let body = serde_json::from_str(body).unwrap_or_default();
    Response { status: head[9..12].parse().unwrap(), head: head.to_owned(), body }
}

fn tool_call(tool: &str, arguments: Value) -> String {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}

/// Fills the slot `gated` with a program that answers only once the file `open` is in Quorum's home.
fn gated_question(project: &Project) -> String {
    let script = r#"cat > /dev/null; until [ -e open ]; do sleep 0.02; done; echo '{"hits": [{"path": "a.py"}]}'"#;
    let slot = json!({"vendor": "command", "deadline_ms": 60_000, "options": {"command": ["sh", "-c", script]}});
    project.configure(json!({"experts": {"gated": slot}}));
    tool_call("search", json!({"question": "save", "experts": ["gated"]}))
}

fn small_project() -> Project {
    Project::with(&[("a.py", "def save(): ...\n")])
}

#[test]
fn it_answers_from_the_files_as_they_are_now() {
    let project = small_project();
    let server = Server::of(&project).when_indexed();
    assert_eq!(server.health(&[]).body["status"], "ok");
    project.write("b.py", "from a import save\n\ndef keep():\n    save()\n");
    assert_eq!(named_by(&server.search("who calls save"), "symbol"), ["keep"]);
    assert_eq!(server.post(&[], "{").status / 100, 4);
    assert_eq!(finish(server.begin("GET /mcp", &[], "")).status, 405);
    says(&finish(server.begin("GET /", &[], "")).body, "/mcp");
}

#[test]
fn receipts_name_each_client_even_across_a_restart() {
    let project = small_project();
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "Zoë's\u{1b} agent", "version": "1"}});
    let handshake = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
    let head = Server::of(&project).post(&[], &handshake.to_string()).head;
    let session = head.lines().find(|line| line.starts_with("mcp-session-id:")).unwrap();

    let (server, question) = (Server::of(&project), tool_call("search", json!({"question": "save"})));
    for headers in [&[session, "User-Agent: node"][..], &["Mcp-Session-Id: made.up!", "User-Agent: curl/8"], &[]] {
        assert_eq!(server.post(headers, &question).status, 200);
    }
    assert_eq!(
        project.sql("SELECT client FROM runs ORDER BY rowid"),
        json!([{"client": "Zoë's agent"}, {"client": "curl/8"}, {"client": null}])
    );
}

#[test]
fn it_refuses_to_start_open_to_others_or_with_a_bad_option() {
    let project = small_project();
    for (options, token, cause) in [
        (&["--http", "0.0.0.0:0"][..], "", "QUORUM_TOKEN"),
        (&["--http", "0", "--allow-host", "quorum.example.com"], " ", "QUORUM_TOKEN"),
        (&["--http", "0", "--allow-host", "https://quorum.example.com"], TOKEN, "no scheme or port"),
        (&["--http", "0"], "two words", "has a space"),
        (&["--http", "70000"], "", "Give a port"),
        (&["--http", "0", "--max-questions", "0"], "", "--max-questions"),
        (&["--max-questions", "2"], "", "--http"),
    ] {
        ran(project.command(&["mcp"]).args(options).env("QUORUM_TOKEN", token)).refuses(2, &[cause]);
    }
    let server = Server::start(&mut project.command(&["mcp", "--http", ":0"]));
    project.run(&["mcp", "--http", &server.host]).refuses(1, &["Give another address"]);
}

#[test]
fn every_request_needs_the_token_which_is_never_logged() {
    let project = small_project();
    let log = project.scratch.path().join("log");
    let mut command = project.command(&["mcp", "--http", "127.0.0.1:0", "-vv"]);
    let server = Server::start(command.env("QUORUM_TOKEN", TOKEN).stderr(fs::File::create(&log).unwrap()));
    let question = tool_call("search", json!({"question": "save"}));
    for wrong in ["Bearer", "Bearer a-token", &format!("Bearer {TOKEN}x"), &format!("Basic {TOKEN}"), TOKEN] {
        assert_eq!(server.post(&[&format!("Authorization: {wrong}")], &question).status, 401, "{wrong}");
    }
    let refused = server.health(&[]);
    assert!(refused.status == 401 && refused.head.contains("www-authenticate: Bearer"), "{}", refused.head);

    let right = format!("Authorization: Bearer {TOKEN}");
    assert_eq!((server.post(&[&right], &question).status, server.health(&[&right]).status), (200, 200));
    let (logged, runs) = (fs::read_to_string(log).unwrap(), project.sql("SELECT * FROM runs"));
    assert_eq!(runs.as_array().unwrap().len(), 1);
    assert!(logged.contains("run") && !format!("{logged}{runs}").contains(TOKEN));
}

#[test]
fn only_its_own_names_and_no_other_site_s_page_are_answered() {
    let project = small_project();
    let mut command = project.command(&["mcp", "--http", "0", "--allow-host", "quorum.example.com"]);
    let server = Server::start(command.env("QUORUM_TOKEN", TOKEN));
    let (token, question) = (format!("Authorization: Bearer {TOKEN}"), tool_call("status", json!({})));
    for (headers, status) in [
        (&["Host: localhost:1"][..], 200),
        (&["Host: [::1]:1"], 200),
        (&["Host: Quorum.example.com"], 200),
        (&["Host: quorum.example.com", "Origin: https://quorum.example.com"], 200),
        (&["Host: other.example.com"], 403),
        (&["Host: other.example.com@localhost"], 403),
        (&["Host: 192.0.2.1"], 403),
        (&["Origin: https://other.example.com"], 403),
        (&["Origin: http://localhost:3000"], 403),
        (&["Origin: null"], 403),
    ] {
        assert_eq!(server.post(&[headers, &[&token]].concat(), &question).status, status, "{headers:?}");
    }
}

#[test]
fn a_request_over_the_limit_is_refused() {
    let project = small_project();
    let refused = Server::of(&project).post(&[], &" ".repeat((1 << 20) + 1));
    assert_eq!(refused.status, 413);
    says(&refused.body, "limit of 1 MB");
}

#[test]
fn a_question_past_the_limit_is_refused_until_there_is_room() {
    let project = small_project();
    let question = gated_question(&project);
    let server = Server::start(&mut project.command(&["mcp", "--http", "0", "--max-questions", "1"]));
    let first = server.begin("POST /mcp", &[], &question);
    server.wait_for_questions(1);
    let refused = server.call("search", json!({"question": "save"}));
    assert_eq!(refused["isError"], true);
    says(&refused["content"], "at most 1 question at once");

    fs::write(project.home.join("open"), "").unwrap();
    assert_eq!(finish(first).body["result"]["isError"], false);
    assert_eq!(hits(&server.search("save"))[0]["path"], "a.py");
}

#[test]
fn a_signal_lets_the_questions_in_flight_finish() {
    for signal in ["-TERM", "-INT"] {
        let project = small_project();
        let question = gated_question(&project);
        let mut server = Server::of(&project);
        let in_flight = server.begin("POST /mcp", &[], &question);
        server.wait_for_questions(1);
        server.signal(signal);
        eventually("it takes no new connection", || TcpStream::connect(&server.host).is_err());

        fs::write(project.home.join("open"), "").unwrap();
        let id = finish(in_flight).body["result"]["structuredContent"]["receipt"]["id"].take();
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
        assert_eq!(project.sql("SELECT id, outcome FROM runs"), json!([{"id": id, "outcome": "answered"}]));
    }
}

#[test]
fn a_question_that_is_abandoned_or_outlasts_the_stop_is_cancelled_with_a_receipt() {
    for is_abandoned in [true, false] {
        let project = small_project();
        let sleeper = Sleeper::in_slot(&project, "grep", 600_000);
        let mut server = Server::of(&project);
        let in_flight = server.begin("POST /mcp", &[], &tool_call("search", json!({"question": "save"})));
        sleeper.wait_for_start();
        if is_abandoned {
            drop(in_flight);
            server.wait_for_questions(0);
            server.signal("-TERM");
        } else {
            server.signal("-TERM");
            says(&finish(in_flight).body, "The server stopped before it could answer");
        }
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
        sleeper.wait_for_end();
        assert_eq!(project.sql("SELECT outcome FROM runs"), json!([{"outcome": "cancelled"}]));
    }
}

#[test]
fn calls_that_wait_for_a_file_hold_up_no_other() {
    let project = small_project();
    project.text(&["note", "add", "save", "First."]);
    let server = Server::of(&project).when_indexed();
    let notes = rusqlite::Connection::open(project.home.join("notes.db")).unwrap();
    notes.execute_batch("BEGIN IMMEDIATE").unwrap();
    let add = tool_call("note", json!({"action": "add", "on": ["save"], "text": "Another."}));
    let waiting: Vec<TcpStream> = (0..4).map(|_| server.begin("POST /mcp", &[], &add)).collect();
    server.wait_for_questions(4);
    assert_eq!(hits(&server.search("save"))[0]["name"], "save");

    notes.execute_batch("COMMIT").unwrap();
    for stream in waiting {
        says(&finish(stream).body, "Added note");
    }
}

#[test]
fn a_group_is_served_and_no_argument_leads_outside_it() {
    let project = Project::with(&[
        ("one/a.py", "def save(): ...\n"),
        ("two/b.py", "def load(): ...\n"),
        ("beside/private.py", "def hidden(): return 'kept out'\n"),
    ]);
    let private = project.repo.join("beside/private.py");
    std::os::unix::fs::symlink(&private, project.repo.join("one/link.py")).unwrap();
    let mut command = project.bare_command();
    command.current_dir(&project.repo).args(["mcp", "--http", "0", "--repo", "one", "--repo", "two"]);
    let server = Server::start(&mut command).when_indexed();
    assert_eq!(hits(&server.search("load"))[0]["repo"], json!(project.repo.join("two")));

    for path in [private.to_str().unwrap(), "beside/private.py", "../beside/private.py", "one/link.py"] {
        for arguments in [
            json!({"question": path}),
            json!({"question": format!("explain {path}:1")}),
            json!({"question": format!("Traceback (most recent call last):\n  File \"{path}\", line 1, in hidden")}),
            json!({"question": "/return/", "scope": path}),
        ] {
            let result = server.call("search", arguments);
            assert!(result["content"].is_array() && !result.to_string().contains("kept out"), "{result}");
        }
        assert_eq!(server.call("search", json!({"question": "hidden", "repo": path}))["isError"], true);
        assert_eq!(server.call("note", json!({"action": "add", "on": [path], "text": "Seen."}))["isError"], true);
    }
    let (receipts, copy) = (project.home.join("receipts.db"), project.repo.join("copy.db"));
    for sql in [format!("ATTACH '{}' AS other", receipts.display()), format!("VACUUM INTO '{}'", copy.display())] {
        assert_eq!(server.call("query", json!({"sql": sql}))["isError"], true, "{sql}");
    }
    assert!(!copy.exists());
}
