//! SQL on the graph.

use rusqlite::types::ValueRef;
use serde_json::{Value, json};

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
    assert_eq!(project.json(&["query", "select(1)"]), json!([{"(1)": 1}]));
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

#[test]
fn look_ups_and_joins_give_the_rows_that_an_export_has() {
    let project = Project::fixture("shop");
    let file = project.scratch.path().join("graph.db");
    project.text(&["export", "--format", "sqlite", "--output", file.to_str().unwrap()]);
    let exported = rusqlite::Connection::open(&file).unwrap();
    let by_column = |view: &str, column: &str| {
        format!(
            "SELECT b.* FROM (SELECT DISTINCT {column} AS it FROM {view}) a CROSS JOIN {view} b ON b.{column} = a.it"
        )
    };
    let of_symbols =
        ["id", "path", "name", "qualified", "kind", "parent_id", "line"].map(|it| by_column("symbols", it));
    let of_ends = ["id", "path", "name", "qualified"].map(|it| [format!("from_{it}"), format!("to_{it}")]);
    let others = [
        "SELECT * FROM symbols WHERE id = '3' OR line = 2.0 OR name = NULL",
        "SELECT a.id, b.path FROM symbols a JOIN symbols b ON a.name IS b.name",
        "SELECT * FROM symbols WHERE kind = 'FUNCTION' COLLATE NOCASE",
        "SELECT * FROM edges WHERE from_id = 5 OR to_id IN (5, 6, -1, 99999)",
        "SELECT s.id, count(e.site) FROM symbols s LEFT JOIN edges e ON e.to_id = s.id AND e.kind = 'calls' GROUP BY 1",
    ];
    let of_edges = of_ends.iter().flatten().map(|it| by_column("edges", it));
    for sql in of_symbols.into_iter().chain(of_edges).chain(others.map(str::to_owned)) {
        let mut statement = exported.prepare(&sql).unwrap();
        let columns = statement.column_count();
        let cell = |cell: ValueRef| cell.as_i64().map_or_else(|_| json!(cell.as_str().ok()), Value::from);
        let rows = statement
            .query_map([], |row| Ok(json!(Vec::from_iter((0..columns).map(|at| cell(row.get_ref_unwrap(at)))))));
        let mut expected: Vec<String> = rows.unwrap().map(|row| row.unwrap().to_string()).collect();
        let found = project.json(&["query", &sql]);
        let row = |row: &Value| json!(Vec::from_iter(row.as_object().unwrap().values())).to_string();
        let mut found: Vec<String> = found.as_array().unwrap().iter().map(row).collect();
        expected.sort();
        found.sort();
        assert!(!found.is_empty() && found == expected, "{sql}");
    }
}
