//! Any program in any slot, and what becomes of one that misbehaves.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, Sleeper, expert, hits, hops, named_by, says};

fn script_in(slot: &str, script: &str) -> Project {
    let project = Project::fixture("lending");
    project.configure(json!({"experts": {slot: {"vendor": "command", "deadline_ms": 20_000, "options": {"command": ["sh", "-c", script, "{repo}"]}}}}));
    project
}

fn replying(slot: &str, reply: Value) -> Project {
    let project = script_in(slot, "cat reply.json");
    std::fs::write(project.home.join("reply.json"), reply.to_string()).unwrap();
    project
}

#[test]
fn the_program_gets_the_request_and_its_arguments_untouched() {
    let project = script_in("symbol", r#"cat > request.json; printf %s "$0" > argument; echo '{"hits": []}'"#);
    project.json(&["search", "who calls `$(touch pwned)`", "--scope", "src", "--limit", "7"]);
    let read = |name| std::fs::read_to_string(project.home.join(name)).unwrap();
    let request: Value = serde_json::from_str(&read("request.json")).unwrap();
    assert_eq!(
        json!([
            request["question"],
            request["class"],
            request["sub_query"]["relation"],
            request["scope"],
            request["limit"],
            request["deadline_ms"]
        ]),
        json!(["who calls `$(touch pwned)`", "typed-symbol", "callers", "src", 7, 20_000])
    );
    assert_eq!(request["repo"], read("argument"));
}

#[test]
fn its_hits_are_mapped_to_definitions_and_fused_with_ours() {
    let project = replying(
        "grep",
        json!({"hits": [{"path": "src/lending/fines.py", "line": 15}, {"path": "./src/lending/fines.py", "line": 14}]}),
    );
    let answer = project.ask("where is total_owed defined");
    let [hit] = hits(&answer) else { panic!("{answer}") };
    assert_eq!(json!([hit["name"], hit["experts"], hit["lines"]]), json!(["total_owed", ["grep", "symbol"], [14, 15]]));
    assert!((hit["score"].as_f64().unwrap() - 1.25 / 61.0).abs() < 1e-7);
}

#[test]
fn it_may_give_structure_commits_and_pages() {
    let hop = |name, line| json!({"path": "src/lending/desk.py", "line": line, "name": name, "qualified": name});
    let project = replying(
        "graph",
        json!({
            "summary": "Theirs.",
            "paths": [{"kind": "calls", "hops": [hop("lend", 16), hop("remind", 26)]}],
            "hits": [{"url": "https://wiki.example/a", "text": "A page"}, {"commit": "abc1234", "text": "A commit", "tier": 0}],
        }),
    );
    let answer = project.ask("how does lend reach remind");
    assert_eq!((&answer["summary"], hops(&answer)), (&json!("Theirs."), vec!["lend", "remind"]));
    assert_eq!(
        json!([hits(&answer)[0]["commit"], hits(&answer)[0]["path"], hits(&answer)[1]["text"]]),
        json!(["abc1234", null, "A page"])
    );
}

#[test]
fn hits_outside_the_root_are_dropped_unread() {
    let outside = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let project = replying(
        "grep",
        json!({"hits": [{"path": outside, "line": 1}, {"path": "../../Cargo.toml", "line": 1}, {"path": "absent.py"}, {"path": "README.md", "line": 900}, {"path": "pyproject.toml", "line": 1}]}),
    );
    let answer = project.json(&["search", "anything", "--experts", "grep"]);
    assert_eq!(named_by(&answer, "grep"), ["pyproject.toml"]);
    says(&answer["warnings"], "4 hits left out");
}

#[test]
fn a_failure_costs_only_that_experts_hits() {
    let cases = [
        ("echo 'disk on fire' >&2; exit 3", "exit", "disk on fire"),
        ("echo nonsense", "reply", "did not write"),
        ("yes", "reply", "over 16 MB"),
    ];
    for (script, class, cause) in cases {
        let project = script_in("grep", script);
        let answer = project.ask("total_owed");
        assert_eq!(
            (named_by(&answer, "symbol"), &expert(&answer, "grep")["status"]),
            (vec!["total_owed"], &json!("error"))
        );
        says(&answer["warnings"], cause);
        assert_eq!(
            project.sql("SELECT error_class FROM expert_calls WHERE expert = 'grep'"),
            json!([{"error_class": class}])
        );
    }
}

#[test]
fn with_no_expert_left_the_search_fails_and_still_reports() {
    let project = Project::fixture("lending");
    project.configure(json!({"experts": {"graph": {"vendor": "command", "options": {"command": ["./absent"]}}}}));
    let output = project.run(&["hubs", "--json"]);
    output.refuses(1, &["The search failed", "cannot be run"]);
    assert_eq!(expert(&serde_json::from_str(&output.stdout).unwrap(), "graph")["status"], "error");
    assert_eq!(project.sql("SELECT outcome FROM runs"), json!([{"outcome": "failed"}]));
}

#[test]
fn at_its_deadline_a_program_is_ended_with_its_children() {
    let project = Project::fixture("lending");
    let sleeper = Sleeper::in_slot(&project, "grep", 1_500);
    let text = project.text(&["search", "total_owed"]);
    assert!(
        text.contains("def total_owed") && text.contains("grep timeout") && text.contains("no answer within 1500 ms"),
        "{text}"
    );
    sleeper.wait_for_end();
}

#[test]
fn an_interrupt_ends_the_programs_and_leaves_a_receipt() {
    let project = Project::fixture("lending");
    let sleeper = Sleeper::in_slot(&project, "grep", 600_000);
    let mut search =
        project.command(&["search", "total_owed"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    sleeper.wait_for_start();
    Command::new("sh").args(["-c", "kill -INT $0", &search.id().to_string()]).status().unwrap();
    assert_eq!(search.wait().unwrap().code(), Some(130));
    sleeper.wait_for_end();
    assert_eq!(project.sql("SELECT outcome FROM runs"), json!([{"outcome": "cancelled"}]));
}
