//! Files that a release wrote still open, whole. Those in `tests/released` are never edited or made anew.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Project, hits};

fn released(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "released", name].iter().collect()
}

/// The fixture `lending`, with a released file in Quorum's home.
fn with_file(name: &str, stored_as: &str) -> Project {
    let project = Project::copy_of("lending");
    fs::create_dir_all(&project.home).unwrap();
    fs::copy(released(name), project.home.join(stored_as)).unwrap();
    project
}

#[test]
fn receipts_of_version_2() {
    let project = with_file("receipts-2.db", "receipts.db");
    project.ask("Loan");
    assert_eq!(
        project.sql("SELECT question, class FROM real_runs ORDER BY number"),
        json!([
            {"question": "who calls fine_for", "class": "typed-symbol"},
            {"question": "how are fines capped", "class": "conceptual"},
            {"question": "Loan", "class": "identifier"},
        ])
    );
    let first = project.sql("SELECT id FROM real_runs ORDER BY number LIMIT 1")[0]["id"].clone();
    let receipt = project.json(&["receipts", first.as_str().unwrap()]);
    assert_eq!(receipt.get("client"), Some(&Value::Null));
    assert_eq!(receipt["experts"].as_array().unwrap().len(), 6);
    assert_eq!(receipt["top_hits"][0]["name"], "Desk.take_back");
    assert_eq!([&receipt["scope"], &receipt["gathered_ms"], &receipt["experts"][0]["asked_ms"]], [&Value::Null; 3]);
}

#[test]
fn receipts_of_version_2_keep_every_row_and_figure() {
    let project = with_file("receipts-2.db", "receipts.db");
    let copy = rusqlite::Connection::open(project.home.join("receipts.db")).unwrap();
    let texts = |sql: &str| -> Vec<String> {
        copy.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let of_old_columns = |table: &String| {
        let columns = texts(&format!("SELECT name FROM pragma_table_info('{table}')")).join(", ");
        format!("SELECT json_array({columns}) FROM {table} ORDER BY 1")
    };
    let tables = texts("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')");
    let queries: Vec<String> = tables.iter().map(of_old_columns).collect();
    let contents = || queries.iter().map(|query| texts(query)).collect::<Vec<_>>();
    let before = contents();
    assert_eq!(project.sql("SELECT cancelled FROM run_totals"), json!([{"cancelled": 0}]));
    assert_eq!(contents(), before);
}

#[test]
fn notes_of_version_1() {
    let project = with_file("notes-1.db", "notes.db");
    // The note was made in another folder, and the test's has no commit in common with it.
    let database = rusqlite::Connection::open(project.home.join("notes.db")).unwrap();
    database.execute("UPDATE anchors SET folder = ?, first_commit = NULL", [project.repo.to_str()]).unwrap();
    let rows = |table: &str| {
        let mut statement = database.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let columns = statement.column_count();
        let cells = |row: &rusqlite::Row| (0..columns).map(|column| row.get(column)).collect();
        statement.query_map([], cells).unwrap().map(Result::unwrap).collect::<Vec<Vec<rusqlite::types::Value>>>()
    };
    let before = [rows("notes"), rows("anchors")];
    project.text(&["work", "add", "Cap for each member", "--on", "total_owed"]);
    assert_eq!([rows("notes"), rows("anchors")], before);
    assert_eq!(hits(&project.ask("total_owed"))[0]["work"][0]["title"], "Cap for each member");
    has_the_note(&project);
}

#[test]
fn a_notes_export_of_version_1() {
    let project = Project::copy_of("lending");
    project.text(&["note", "import", released("notes-export-1.jsonl").to_str().unwrap()]);
    has_the_note(&project);
}

fn has_the_note(project: &Project) {
    let answer = project.ask("total_owed");
    let note = &hits(&answer)[0]["notes"][0];
    assert_eq!(
        json!([note["text"], note["author"], note["tags"]]),
        json!(["Capped for each loan.", "tester", ["money"]])
    );
}

#[test]
fn a_config_of_version_1() {
    let stored: Value = serde_json::from_slice(&fs::read(released("config-1.json")).unwrap()).unwrap();
    let merged = with_file("config-1.json", "config.json").json(&["config"]);
    for key in ["experts", "gate", "fusion"] {
        assert_eq!(merged[key], stored[key]);
    }
}

#[test]
fn fixtures_of_version_1() {
    let file = released("fixtures-1.jsonl");
    let report = Project::fixture("lending").json(&["bakeoff", file.to_str().unwrap(), "--arm", "default"]);
    assert_eq!(report["arms"][0]["questions"], fs::read_to_string(file).unwrap().lines().count());
}
