//! Every run leaves a receipt.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Project, hits, ran, says};

#[test]
fn a_receipt_says_who_did_what() {
    let project = Project::fixture("lending");
    let answer = project.ask("who calls total_owed");
    let receipt = project.json(&["receipts", &answer["receipt"]["id"].as_str().unwrap()[..6]]);
    assert_eq!(
        json!([receipt["door"], receipt["repo"], receipt["class"], receipt["reason"], receipt["outcome"]]),
        json!(["cli", project.repo, "typed-symbol", "reads as a question for: callers", "answered"])
    );
    assert_eq!(
        receipt["top_hits"][0]["votes"],
        json!([{"expert": "grep", "rank": 1}, {"expert": "symbol", "rank": 1}])
    );
    assert_eq!(
        project.sql("SELECT expert, vendor, weight, status, hits FROM expert_calls WHERE expert IN ('graph', 'symbol') ORDER BY 1"),
        json!([
            {"expert": "graph", "vendor": "tree-sitter", "weight": null, "status": "gated", "hits": 0},
            {"expert": "symbol", "vendor": "symbols", "weight": 1.0, "status": "ok", "hits": 1},
        ])
    );
    assert!(project.text(&["receipts", "last"]).contains("grep #1, symbol #1"));
    project.run(&["receipts", "zzz"]).refuses(2, &["no receipt's id starts with zzz"]);
}

#[test]
fn a_failed_run_has_one_too_and_the_dashboard_counts_it() {
    let project = Project::fixture("lending");
    project.ask("what are the hubs");
    project.run(&["search", "/(/"]).refuses(2, &[]);
    let dashboard = project.json(&["receipts"]);
    let of = |id: &str| dashboard["experts"].as_array().unwrap().iter().find(|row| row["expert"] == id).unwrap();
    assert_eq!(
        json!([dashboard["runs"], dashboard["failed"], of("grep")["errors"], of("graph")["top_hit_share"]]),
        json!([2, 1, 1, 1.0])
    );
    assert!(project.text(&["receipts"]).contains("p95 ms"));
}

#[test]
fn sql_can_only_read() {
    let project = Project::fixture("lending");
    project.ask("'); DROP TABLE runs; --");
    let copy = project.home.join("copy.db");
    let attach = format!("ATTACH '{}' AS other", copy.display());
    let vacuum = format!("VACUUM INTO '{}'", copy.display());
    for statement in [
        "DELETE FROM runs",
        "DROP TABLE votes",
        "PRAGMA user_version = 9",
        "SELECT 1; DELETE FROM runs",
        "SELEKT",
        &attach,
        &vacuum,
    ] {
        project.run(&["receipts", "--sql", statement]).refuses(2, &["cannot run the query"]);
    }
    assert_eq!(
        (project.sql("SELECT question FROM runs"), copy.exists()),
        (json!([{"question": "'); DROP TABLE runs; --"}]), false)
    );
}

#[test]
fn many_processes_can_start_on_an_empty_home() {
    let project = Project::fixture("lending");
    let searches: Vec<_> = (0..12)
        .map(|_| project.command(&["search", "Desk", "--json"]).stdout(Stdio::piped()).spawn().unwrap())
        .collect();
    for search in searches {
        let answer: serde_json::Value = serde_json::from_slice(&search.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!((&hits(&answer)[0]["name"], answer.get("warnings")), (&json!("Desk"), None));
    }
    assert_eq!(project.sql("SELECT count(*) AS runs FROM runs"), json!([{"runs": 12}]));
}

#[test]
fn a_file_that_is_damaged_foreign_or_newer_is_left_alone_and_the_answer_says_so() {
    type Spoil = fn(&std::path::Path);
    let spoilers: [(Spoil, &str); 3] = [
        (|path| fs::write(path, "not a database, and long enough to have a header").unwrap(), "not a database"),
        (
            |path| rusqlite::Connection::open(path).unwrap().execute_batch("PRAGMA application_id = 5").unwrap(),
            "another program's",
        ),
        (
            |path| rusqlite::Connection::open(path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap(),
            "newer Quorum",
        ),
    ];
    for (spoil, cause) in spoilers {
        let project = Project::fixture("lending");
        project.ask("Desk");
        let path = project.home.join("receipts.db");
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let answer = project.ask("Desk");
        assert_eq!(hits(&answer)[0]["name"], "Desk");
        says(&answer["warnings"], cause);
        project.run(&["receipts"]).refuses(1, &[cause]);
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn the_file_s_own_views_give_the_dashboard_s_figures() {
    let project = Project::fixture("lending");
    for question in &["Desk", "who calls send", "zzz_absent"] {
        project.ask(question);
    }
    let dashboard = project.json(&["receipts"]);
    assert_eq!(project.sql("SELECT * FROM expert_figures ORDER BY expert"), dashboard["experts"]);
    assert_eq!(project.sql("SELECT * FROM class_mix ORDER BY runs DESC"), dashboard["classes"]);
    assert_eq!(project.sql("SELECT runs, empty FROM run_totals"), json!([{"runs": 3, "empty": 1}]));
    assert_eq!(project.sql("SELECT question FROM unanswered"), json!([{"question": "zzz_absent"}]));
    assert_eq!(project.sql("SELECT sum(runs) AS runs FROM runs_over_time WHERE grain = 'day'"), json!([{"runs": 3}]));
}

#[test]
fn a_file_of_the_first_schema_is_migrated_whole() {
    let project = Project::fixture("lending");
    fs::create_dir_all(&project.home).unwrap();
    let database = rusqlite::Connection::open(project.home.join("receipts.db")).unwrap();
    database.execute_batch(include_str!("../../receipts/src/migrations/1.sql")).unwrap();
    let run = "INSERT INTO runs VALUES ('old', '2024-01-01T00:00:00.000Z', 'cli', '/r', 'Desk', 'identifier', '', 'answered', NULL, 2, 1, 1, 4, 0, NULL, NULL)";
    database.execute_batch(&format!("PRAGMA application_id = 1364348274; PRAGMA user_version = 1; {run}")).unwrap();
    drop(database);
    project.ask("Loan");
    assert_eq!(
        project.sql("SELECT question FROM real_runs ORDER BY number"),
        json!([{"question": "Desk"}, {"question": "Loan"}])
    );
    assert_eq!(project.json(&["receipts", "old"])["hits"], 4);
}

#[test]
fn a_large_file_is_summed_up_by_its_latest_runs_and_says_so() {
    let project = Project::fixture("lending");
    project.ask("Desk");
    let copies = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5001)
        INSERT INTO runs (id, door, repo, question, class, reason, outcome, latency_ms, refresh_ms, fresh, hits, omitted)
        SELECT n, 'cli', '/r', 'q', 'docs', '', iif(n = 1, 'failed', 'answered'), n, 0, 1, 1, 0 FROM numbers";
    rusqlite::Connection::open(project.home.join("receipts.db")).unwrap().execute_batch(copies).unwrap();
    let receipts = |flags: &[&str]| ran(project.bare_command().arg("receipts").args(flags)).stdout;
    let counts = |flags: &[&str]| {
        let figures: serde_json::Value = serde_json::from_str(&receipts(flags)).unwrap();
        json!([figures["runs"], figures["older_runs"], figures["failed"]])
    };
    assert_eq!(counts(&["--json"]), json!([5000, 2, 0]));
    assert_eq!(counts(&["--json", "--all"]), json!([5002, 0, 1]));
    assert!(receipts(&[]).contains("leaves out 2 older runs; --all"));
    assert_eq!(project.json(&["receipts"])["runs"], 1, "the filter comes before the cut");
}

/// Holds the receipts file's write lock until it is dropped.
fn lock(project: &Project) -> rusqlite::Connection {
    let database = rusqlite::Connection::open(project.home.join("receipts.db")).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    database
}

fn kept_aside(project: &Project) -> Vec<PathBuf> {
    fs::read_dir(project.home.join("receipts.aside")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_receipt_that_meets_a_locked_file_is_stored_whole_by_the_next_command() {
    let project = Project::fixture("lending");
    project.ask("Desk");
    let held = lock(&project);
    let answer = project.ask("who calls total_owed");
    assert_eq!(answer.get("warnings"), None);
    assert!(project.run(&["receipts"]).stderr.contains("leaves out 1 receipt kept aside"));
    let kept: serde_json::Value = serde_json::from_slice(&fs::read(&kept_aside(&project)[0]).unwrap()).unwrap();
    drop(held);

    project.text(&["status"]);
    assert_eq!(kept_aside(&project).len(), 0);
    let stored = project.json(&["receipts", "last"]);
    assert_eq!([&stored["id"], &stored["at"]], [&answer["receipt"]["id"], &kept["at"]]);
    assert_eq!(stored["top_hits"][0]["votes"].as_array().unwrap().len(), 2);
    assert_eq!(project.sql("SELECT DISTINCT length(at) AS bytes FROM runs"), json!([{"bytes": 24}]));
}

#[test]
fn many_processes_neither_lose_nor_double_what_was_kept_aside() {
    let project = Project::fixture("lending");
    let search_at_once = || {
        let search = |_| project.command(&["search", "Desk", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        for search in (0..8).map(search).collect::<Vec<_>>() {
            let answer: serde_json::Value = serde_json::from_slice(&search.wait_with_output().unwrap().stdout).unwrap();
            assert_eq!(answer.get("warnings"), None);
        }
    };
    project.ask("Desk");
    let held = lock(&project);
    search_at_once();
    assert_eq!(kept_aside(&project).len(), 8);
    drop(held);
    search_at_once();
    let counts = "SELECT count(*) AS runs, (SELECT count(DISTINCT run_id) FROM votes) AS with_votes FROM runs";
    assert_eq!(project.sql(counts), json!([{"runs": 17, "with_votes": 17}]));
    assert_eq!(kept_aside(&project).len(), 0);
}

#[test]
fn what_a_killed_process_left_aside_is_not_stored_twice_and_a_damaged_file_stops_nothing() {
    let project = Project::fixture("lending");
    project.ask("Desk");
    let stored = project.json(&["receipts", "last"]);
    let folder = project.home.join("receipts.aside");
    let mut refused = stored.clone();
    refused["id"] = json!("refused");
    refused["experts"] = json!([stored["experts"][0], stored["experts"][0]]);
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("stored.json"), stored.to_string()).unwrap();
    fs::write(folder.join("refused.json"), refused.to_string()).unwrap();
    fs::write(folder.join("cut.json"), "{").unwrap();
    project.ask("Loan");
    assert_eq!(project.sql("SELECT question FROM runs"), json!([{"question": "Desk"}, {"question": "Loan"}]));
    assert!(project.run(&["receipts"]).stderr.contains("leaves out 2 receipts"));
}
