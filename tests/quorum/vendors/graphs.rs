//! The vendors that read another tool's graph.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Project, example, expert, hits, hops, named_by, says};

const CHAIN: [&str; 4] = ["Desk.lend", "Desk._check_standing", "total_owed", "fine_for"];

fn with_graph(project: &Project, nodes: &[(&str, &str, &str, u32)], links: Value) {
    let node = |&(id, label, file, line): &(&str, &str, &str, u32)| json!({"id": id, "label": label, "file_type": "code", "source_file": file, "source_location": format!("L{line}")});
    let graph = json!({"nodes": nodes.iter().map(node).collect::<Vec<_>>(), "links": links});
    project.write("graphify-out/graph.json", format!("\u{feff}{graph}"));
    project.configure(example("graphify.json"));
}

#[test]
fn graphify_answers_from_its_own_edges_with_their_true_direction() {
    let project = Project::with(&[("a.rb", "def start\nend\ndef goal\nend\n")]);
    let swapped = json!({"source": "goal", "target": "start", "_src": "start", "_tgt": "goal", "relation": "calls", "confidence": "INFERRED"});
    with_graph(&project, &[("start", "start()", "a.rb", 1), ("goal", "goal()", "a.rb", 3)], json!([swapped]));
    let answer = project.ask("how does start reach goal");
    assert_eq!(
        (hops(&answer), &answer["paths"][0]["hops"][1]["provenance"]),
        (vec!["start", "goal"], &json!("INFERRED"))
    );
    assert_eq!(answer["warnings"], Value::Null);
}

#[test]
fn a_graph_that_is_older_than_the_code_says_so() {
    let project = Project::with(&[("a.py", "def start(): ...\n")]);
    with_graph(&project, &[("start", "start()", "a.py", 1)], json!([]));
    let source = fs::File::options().write(true).open(project.repo.join("a.py")).unwrap();
    source.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    says(&project.json(&["affected", "start"])["warnings"], "older than the code: 1 file changed since (a.py)");
}

#[test]
fn what_a_graph_places_outside_the_repository_is_never_read() {
    let project = Project::with(&[("a.py", "def goal(): ...\n")]);
    let secret = project.scratch.path().join("secret.py");
    fs::write(&secret, "def spy(): goal()  # classified\n").unwrap();
    let nodes = [
        ("goal", "goal()", "a.py", 1),
        ("up", "spy()", "../secret.py", 1),
        ("far", "spy()", secret.to_str().unwrap(), 1),
    ];
    let calls =
        ["up", "far"].map(|spy| json!({"source": spy, "target": "goal", "relation": "calls", "source_location": "L1"}));
    with_graph(&project, &nodes, json!(calls));
    let answer = project.json(&["affected", "goal"]);
    assert_eq!(expert(&answer, "graph")["status"], "ok");
    assert!(!answer.to_string().contains("classified") && named_by(&answer, "graph").is_empty());
}

#[test]
fn a_file_that_is_missing_or_nonsense_is_an_error_and_no_other_vendor_steps_in() {
    for (config, file) in [("graphify.json", "graphify-out/graph.json"), ("scip.json", "index.scip")] {
        let project = Project::copy_of("lending");
        project.configure(example(config));
        for content in [None, Some(""), Some("[1, 2"), Some(r#"{"nodes": [], "links": []}"#)] {
            if let Some(content) = content {
                project.write(file, content);
            }
            let answer = project.ask("what breaks if I change fine_for");
            assert_eq!(expert(&answer, "graph")["status"], "error", "{config} {content:?}");
            says(&answer["warnings"], file);
            assert!(named_by(&answer, "graph").is_empty());
        }
    }
}

#[test]
#[ignore = "needs graphify, which .ci/run installs"]
fn real_graphify_in_both_layouts() {
    for (arguments, list) in
        [(&["update", "."][..], "links"), (&["extract", ".", "--code-only", "--no-cluster"], "edges")]
    {
        let project = Project::copy_of("harness");
        project.tool(&[&["graphify"], arguments].concat());
        let graph: Value =
            serde_json::from_slice(&fs::read(project.repo.join("graphify-out/graph.json")).unwrap()).unwrap();
        assert!(graph[list].is_array());
        project.configure(example("graphify.json"));
        let answer = project.ask("How does the harness router reach the verify ladder?");
        assert_eq!((hops(&answer).last(), &answer["warnings"]), (Some(&"climb"), &Value::Null));
        assert!(named_by(&project.ask("what breaks if I change checkPatch"), "graph").contains(&"runTask"));
        assert!(named_by(&project.ask("what are the hubs"), "graph").contains(&"Db"));
        assert!(project.json(&["diagnose"])["report"]["by_provenance"]["EXTRACTED"].as_u64() > Some(40));

        // The manifest tells a file that was only touched from one that has changed.
        let touched = fs::read(project.repo.join("src/main.ts")).unwrap();
        project.write("src/main.ts", touched);
        project.write("src/index.ts", "export {};");
        says(&project.json(&["hubs"])["warnings"], "1 file changed since (src/index.ts)");
    }
}

#[test]
#[ignore = "needs scip-python, which .ci/run installs"]
fn real_scip_python() {
    let project = Project::copy_of("lending");
    project.write("environment.json", "[]");
    project.tool(&[
        "scip-python",
        "index",
        ".",
        "--project-name=lending",
        "--project-version=0",
        "--environment=environment.json",
    ]);
    project.configure(example("scip.json"));
    assert_eq!(hops(&project.ask("how does lend reach fine_for")), CHAIN);
    assert_eq!(
        hops(&project.ask("how does remind reach deliver_mail")),
        ["Desk.remind", "Channel.send", "Email.send", "deliver_mail"]
    );
    let callers = project.ask("who calls days_late");
    assert_eq!(
        (named_by(&callers, "symbol"), &expert(&callers, "symbol")["vendor"]),
        (vec!["Desk.remind", "fine_for"], &json!("scip"))
    );
}

#[test]
#[ignore = "needs scip-typescript, which .ci/run installs"]
fn real_scip_typescript() {
    let project = Project::copy_of("harness");
    project.tool(&["scip-typescript", "index"]);
    project.configure(example("scip.json"));
    let answer = project.ask("how does main reach scanFiles");
    assert_eq!(hops(&answer)[..4], ["main", "HarnessRouter.route", "SearchRouter.search", "Expert.find"]);
    assert_eq!(named_by(&project.ask("what implements Expert"), "symbol").len(), 5);
    assert_eq!(named_by(&project.ask("who calls HarnessRouter"), "symbol"), ["main"]);
    assert_eq!(hits(&project.json(&["hubs", "--by", "importers"]))[0]["path"], "src/search/expert.ts");
}
