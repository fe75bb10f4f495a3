//! SQL on the graph.

use serde_json::json;

use crate::support::Project;

#[test]
fn the_views_join_symbols_by_their_edges() {
    let project = Project::fixture("lending");
    let sql = "SELECT from_qualified, site, kind FROM edges WHERE to_name = 'total_owed' AND kind = 'calls' AND from_id IN (SELECT id FROM symbols WHERE NOT is_test)";
    let callers = &project.json(&["search", "who calls total_owed", "--experts=symbol"])["hits"][0];
    assert_eq!(
        project.json(&["query", sql]),
        json!([{"from_qualified": callers["qualified"], "site": callers["lines"][0], "kind": "calls"}])
    );
    let lines = project.text(&["export"]).lines().count();
    assert_eq!(project.json(&["query", "SELECT count(*) AS edges FROM edges"]), json!([{"edges": lines}]));
}

#[test]
fn a_saved_query_takes_text_as_text_and_numbers_as_numbers() {
    let project = Project::with(&[("a.py", "def f(): ...\ndef g(): f()\ndef h(): f(); g()\n")]);
    let used =
        "SELECT to_name FROM edges WHERE kind = 'calls' AND to_name <> :but GROUP BY 1 HAVING count(*) >= :least";
    project.configure(json!({"queries": {"used": {"sql": used, "description": "What is called often."}}}));
    let run = |but: &str, least: &str| project.json(&["query", "used", "--param", but, "--param", least]);
    assert_eq!(run("but=f' OR '1'='1", "least=2"), json!([{"to_name": "f"}]));
    assert_eq!(run("but=f", "least=1"), json!([{"to_name": "g"}]));
    assert!(project.text(&["query"]).contains("What is called often."));
    project.run(&["query", "used", "--param", "but=f"]).refuses(2, &["--param least=VALUE"]);
    project.run(&["query", "used", "--param", "bot=f"]).refuses(2, &["no parameter `:bot`"]);
    project.run(&["query", "usde"]).refuses(2, &["neither SQL nor a saved query. The config has used"]);
}

#[test]
fn a_query_only_reads_and_ends() {
    let project = Project::fixture("lending");
    let copy = project.scratch.path().join("copy.db");
    for statement in ["DELETE FROM edges", "DROP VIEW symbols", &format!("VACUUM INTO '{}'", copy.display())] {
        project.run(&["query", statement]).refuses(2, &["it may only read"]);
    }
    assert!(!copy.exists());
    project.run(&["query", "SELECT nme FROM symbols"]).refuses(2, &["no such column: nme", "symbols(id, path"]);
    let endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n";
    project.run(&["query", endless]).refuses(2, &["limit of 10 s"]);
}
