//! `quorum bakeoff`.

use serde_json::{Value, json};

use crate::support::{Project, ran, says};

fn fixtures(project: &Project, lines: &[Value]) -> String {
    let path = project.scratch.path().join("questions.jsonl");
    std::fs::write(
        &path,
        format!("\u{feff}{}", lines.iter().map(|line| format!("{line}\r\n\r\n")).collect::<String>()),
    )
    .unwrap();
    path.display().to_string()
}

fn at(file: &str, name: &str) -> Value {
    json!({"path": format!("src/lending/{file}.py"), "name": name})
}

fn path_question(route: Value) -> Value {
    let mut expect = json!({"from": at("desk", "lend"), "to": at("fines", "fine_for")});
    expect.as_object_mut().unwrap().extend(route.as_object().unwrap().clone());
    json!({"class": "path-query", "question": "how does lend reach fine_for", "expect": expect})
}

fn results<'r>(report: &'r Value, arm: usize, field: &str) -> Vec<&'r Value> {
    report["questions"].as_array().unwrap().iter().map(|question| &question["results"][arm][field]).collect()
}

#[test]
fn the_shipped_questions_prove_the_graph() {
    let project = Project::with(&[]);
    let report = project.json(&[
        "bakeoff",
        concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/questions.jsonl"),
        "--fail-under=0.98",
    ]);
    assert_eq!(
        json!([report["arms"][0]["name"], report["arms"][1]["name"], report["graph_is_proven"]]),
        json!(["default", "status-quo", true])
    );
    assert!(report["arms"][0]["questions"].as_u64() >= Some(60) && report["graph_win_rate"].as_f64() > Some(0.9));
    assert!(report["comparisons"][0]["interval"][0].as_f64() > Some(0.5));
}

#[test]
fn a_path_is_held_to_its_route_and_says_when_only_its_ends_were_checked() {
    let project = Project::fixture("lending");
    let routes = [
        json!({}),
        json!({"through": ["total_owed"]}),
        json!({"through": ["remind"]}),
        json!({"never": ["total_owed"]}),
        json!({"hops": null}),
    ];
    let report = project.json(&["bakeoff", &fixtures(&project, &routes.map(path_question))]);
    assert_eq!(json!(results(&report, 0, "score")), json!([1.0, 1.0, 0.0, 0.0, 0.0]));
    assert_eq!(results(&report, 0, "note")[..2], ["only its ends were checked", ""]);
    let contest = &report["comparisons"][0];
    assert_eq!(
        json!([contest["wins"], contest["ties"], contest["losses"], report["graph_win_rate"]]),
        json!([2, 3, 0, 0.4])
    );
    says(&report["verdict"], "too few questions");
    says(&report["standing"], "may be chance");
}

#[test]
fn lists_and_rankings_are_scored_by_their_arithmetic() {
    let project = Project::fixture("lending");
    let blast = [at("desk", "_check_standing"), at("desk", "lend"), at("cli", "main")];
    let lines = [
        json!({"class": "blast-radius", "question": "what breaks if I change total_owed", "expect": {"symbols": blast}}),
        json!({"class": "conceptual", "question": "who calls days_late", "expect": {"symbols": [at("fines", "fine_for")]}}),
        json!({"question": "who calls days_late", "expect": {"hits": [at("fines", "fine_for")]}}),
        json!({"question": "who calls days_late", "expect": {"files": ["src/lending/fines.py"]}}),
    ];
    let report = project.json(&["bakeoff", &fixtures(&project, &lines)]);
    assert_eq!(json!(results(&report, 0, "score")), json!([1.0, 2.0 / 3.0, 0.0, 1.0 / 3f64.log2()]));
    assert_eq!(results(&report, 1, "score")[0], 0.5, "with no graph, the one direct caller of three earns");
    assert_eq!(json!([report["arms"][0]["mrr"], report["arms"][0]["class_accuracy"]]), json!([0.5, 0.5]));
}

#[test]
fn arms_differ_by_config_and_a_broken_one_counts_its_errors() {
    let project = Project::fixture("lending");
    let config = project.scratch.path().join("arm.json");
    std::fs::write(&config, r#"{"experts": {"graph": {"vendor": "graphify"}}}"#).unwrap();
    let (questions, arm) = (fixtures(&project, &[path_question(json!({}))]), format!("a|<b>={}", config.display()));
    let report = project.json(&["bakeoff", &questions, "--arm", &arm, "--arm=default"]);
    assert_eq!(
        json!([report["arms"][0]["errors"], report["comparisons"][0]["losses"], report["graph_win_rate"]]),
        json!([1, 1, null])
    );
    assert_eq!(
        report["standing"],
        "default wins, with 1.000 against 0.000 for a|<b>: better on 1 and worse on 0 of the questions. default leads in path-query."
    );
    assert_eq!(json!([report["files"], report["repos"]]), json!([[questions], [project.repo]]));
    let gated = project.run(&["bakeoff", &questions, "--arm", &arm, "--fail-under=0.5", "--format=markdown"]);
    gated.refuses(1, &["scored 0.000, which is under 0.5"]);
    assert!(gated.stdout.contains(r"| a\|\<b\> | all | 1 | 0.000 |"), "{}", gated.stdout);
    project.run(&["bakeoff", &questions, "--arm=nameless.json"]).refuses(2, &["NAME=CONFIG"]);
}

#[test]
fn replays_are_tagged_and_kept_apart_from_real_use() {
    let project = Project::fixture("lending");
    project.ask("fine_for");
    let report = project.json(&["bakeoff", &fixtures(&project, &[path_question(json!({}))])]);
    assert_eq!(
        project.sql("SELECT door, bakeoff, arm FROM runs ORDER BY rowid"),
        json!([
            {"door": "cli", "bakeoff": null, "arm": null},
            {"door": "bakeoff", "bakeoff": report["id"], "arm": "default"},
            {"door": "bakeoff", "bakeoff": report["id"], "arm": "status-quo"}
        ])
    );
    let runs = |options: &[&str]| project.json(&[&["receipts"], options].concat())["runs"].take();
    assert_eq!([runs(&[]), runs(&["--bakeoff"]), runs(&["--bakeoff", "--arm=default"])], [1, 2, 1]);
    says(&ran(project.bare_command().args(["receipts", "--repo=/"])).stdout.into(), "no such receipts");
}

#[test]
fn a_harvested_draft_is_scored_only_once_it_is_confirmed() {
    let project = Project::fixture("lending");
    for question in ["how does lend reach fine_for", "who calls days_late", "who calls days_late", "thanks!"] {
        project.ask(question);
    }
    let mut drafts: Vec<Value> =
        project.text(&["bakeoff", "harvest"]).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        json!(drafts.iter().map(|draft| [&draft["asked"], &draft["draft"]]).collect::<Vec<_>>()),
        json!([[2, true], [1, true]])
    );
    project.run(&["bakeoff", &fixtures(&project, &drafts)]).refuses(2, &["every question is a draft"]);
    drafts[1]["draft"] = false.into();
    let file = fixtures(&project, &drafts);
    let report = project.json(&["bakeoff", &file]);
    assert_eq!(
        json!([report["drafts"], report["arms"][0]["questions"], report["arms"][0]["score"]]),
        json!([1, 1, 1.0])
    );
    assert_eq!(project.text(&["bakeoff", "harvest", &file]), "");
}

#[test]
fn every_bad_line_is_named_before_anything_runs() {
    let project = Project::fixture("lending");
    let lines = [
        path_question(json!({})),
        json!({"question": "x"}),
        path_question(json!({"thru": ["a"]})),
        json!({"question": "x", "class": "riddle", "expect": {}}),
        json!([1]),
        json!({"question": "x", "expect": {"files": []}}),
    ];
    let causes = [
        "questions.jsonl:3: it has no `expect`",
        ":5: expect: thru: unknown field",
        ":7: class",
        ":9: expected an object",
        ":11: expect: give just one",
    ];
    project.run(&["bakeoff", &fixtures(&project, &lines)]).refuses(2, &causes);
    assert_eq!(project.sql("SELECT count(*) AS runs FROM runs"), json!([{"runs": 0}]));
}
