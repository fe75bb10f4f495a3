//! Laying config files over each other, and the gate.

use serde_json::json;

use crate::support::{Project, expert, hits, says};

fn with_config(text: &str) -> (Project, String) {
    let project = Project::fixture("lending");
    let path = project.scratch.path().join("team.json");
    std::fs::write(&path, text).unwrap();
    (project, path.to_str().unwrap().to_owned())
}

#[test]
fn a_mistake_is_named_with_its_file_and_line() {
    let cases: [(&str, &[&str]); 9] = [
        ("{\n  \"expertz\": {}\n}", &["team.json:2:", "unknown field `expertz`", "`experts`, `gate`, `fusion`"]),
        (
            "{\"experts\": {\n\n\"graph\": {\"vendor\": \"oracle\"}}}",
            &["team.json:3:", "unknown vendor `oracle`", "`tree-sitter`"],
        ),
        ("{\n\"fusion\": {\"k\": 60,}\n}", &["team.json:2:", "not valid JSON"]),
        ("{\"gate\": {\n\"vague\": {}}}", &["team.json:2:", "`vague`", "`typed-symbol`"]),
        ("{\"gate\": {\"docs\": {\n\"wiki\": 1}}}", &["team.json:2:", "unknown slot `wiki`", "`grep`"]),
        ("{\"gate\": {\"docs\": {\"grep\": -1}}}", &["gate.docs.grep", "between 0 and"]),
        ("{\"experts\": {\"wiki\": {}}}", &["needs a `vendor`"]),
        ("{\"experts\": {\"grep\": {\"deadline_ms\": 0}}}", &["experts.grep.deadline_ms", "nonzero"]),
        ("{\"experts\": {\"grep\": {\n\"options\": {\"fast\": true}}}}", &["team.json:2:", "unknown field `fast`"]),
    ];
    for (text, causes) in cases {
        let (project, path) = with_config(text);
        project.run(&["search", "Desk", "--config", &path]).refuses(2, causes);
        project.run(&["classify", "--config", &path]).refuses(2, causes);
    }
    Project::fixture("lending").run(&["status", "--config", "absent.json"]).refuses(2, &["absent.json"]);
}

#[test]
fn a_given_file_is_laid_over_the_users_own() {
    let (project, path) =
        with_config("\u{feff}{\r\n\"gate\": {\"typed-symbol\": {\"graph\": 0.2, \"grep\": null}}\r\n}\r\n");
    project.configure(json!({"fusion": {"k": 9}, "gate": {"typed-symbol": {"symbol": 2, "graph": 5}}}));
    let answer = project.json(&["search", "where is Desk defined", "--config", &path]);
    assert_eq!(expert(&answer, "grep")["status"], "gated");
    assert_eq!(json!([hits(&answer)[0]["experts"], hits(&answer)[0]["score"]]), json!([["graph", "symbol"], 0.22]));
}

#[test]
fn experts_calls_just_those_at_weight_one_where_the_gate_gives_none() {
    let answer = Project::fixture("lending").json(&["search", "where is Desk defined", "--experts", "graph"]);
    assert_eq!((&expert(&answer, "symbol")["status"], hits(&answer).len()), (&json!("gated"), 1));
    assert!((hits(&answer)[0]["score"].as_f64().unwrap() - 1.0 / 61.0).abs() < 1e-7);
}

#[test]
fn null_removes_a_slot() {
    let project = Project::fixture("lending");
    project.configure(json!({"experts": {"graph": null}}));
    let answer = project.ask("what breaks if I change fine_for");
    assert_eq!(answer["receipt"]["experts"].as_array().unwrap().len(), 5);
    says(&answer["summary"], "3 calls of fine_for");
    project.run(&["search", "what are the hubs"]).refuses(1, &["The search failed", "architecture-shape"]);
}

#[test]
fn another_vendor_drops_the_old_ones_options() {
    let (project, path) = with_config(r#"{"experts": {"grep": {"vendor": "ripgrep"}}}"#);
    project.configure(json!({"experts": {"grep": {"vendor": "command", "options": {"command": ["absent"]}}}}));
    assert_eq!(expert(&project.json(&["search", "Desk", "--config", &path]), "grep")["status"], "ok");
}
