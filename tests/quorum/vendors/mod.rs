//! Each vendor from its ready config, and what goes wrong with vendors.

mod downloads;
mod embedding;
mod graphs;
#[cfg(unix)]
mod mcp;
#[cfg(unix)]
mod mcp_revisions;
#[cfg(feature = "milvus")]
mod milvus;
mod stand_in;

use serde_json::json;

use crate::support::{Project, example, says};

#[test]
fn every_ready_config_loads() {
    let names =
        ["claude-context.json", "context7.json", "embedding.json", "graphify.json", "scip.json", "serena/serena.json"];
    let project = Project::with(&[]);
    for name in names.into_iter().chain(cfg!(feature = "milvus").then_some("milvus.json")) {
        project.configure(example(name));
        let merged = project.json(&["config"]);
        for (slot, given) in example(name)["experts"].as_object().unwrap() {
            assert_eq!(merged["experts"][slot]["vendor"], given["vendor"], "{name}");
        }
    }
}

#[cfg(not(feature = "milvus"))]
#[test]
fn a_build_without_milvus_says_how_to_get_it() {
    let project = Project::with(&[]);
    project.configure(example("milvus.json"));
    project.run(&["search", "x"]).refuses(2, &["--features milvus"]);
}

#[test]
fn the_merged_config_gives_itself_again() {
    let project = Project::with(&[]);
    project.configure(
        json!({"experts": {"grep": null, "graph": {"deadline_ms": 7}}, "gate": {"path-query": {"symbol": null}}}),
    );
    let merged = project.json(&["config"]);
    assert_eq!((&merged["experts"]["grep"], &merged["experts"]["graph"]["deadline_ms"]), (&json!(null), &json!(7)));
    assert_eq!(merged["gate"]["path-query"], json!({"graph": 1.0, "symbol": null}));
    project.configure(merged.clone());
    assert_eq!(project.json(&["config"]), merged);
}

#[test]
fn doctor_passes_the_defaults_and_says_how_to_mend_a_vendor() {
    let project = Project::copy_of("lending");
    project.commit("Ada", "2024-01-01", "Open the desk");
    let healthy = project.json(&["doctor"]);
    assert!(healthy["experts"].as_array().unwrap().iter().all(|check| check["status"] == "ok"), "{healthy}");

    let absent = json!({"vendor": "command", "options": {"command": ["no-such-program-here"]}});
    project.configure(json!({"experts": {"graph": {"vendor": "graphify"}, "wiki": absent}}));
    let ran = project.run(&["doctor"]);
    ran.refuses(1, &["graph, wiki"]);
    for words in
        ["FAILED   graph (graphify)", "`graphify update .`", "Install it", "The gate never calls it", "ok       grep"]
    {
        says(&ran.stdout.as_str().into(), words);
    }
    assert_eq!(project.json(&["receipts"])["runs"], 0, "a check-up is no real use");
}
