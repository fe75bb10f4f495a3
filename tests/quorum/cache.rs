//! What is kept between runs, and how it is cleared.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Project, named_by, ran, says, sites};

const FILES: [(&str, &str); 2] = [("lib.py", "def save(): ...\n"), ("a.py", "import lib\ndef first(): lib.save()\n")];

fn facts(project: &Project) -> Vec<(std::path::PathBuf, std::time::SystemTime)> {
    let versions = fs::read_dir(project.home.join("facts")).unwrap().map(|version| version.unwrap().path());
    let files = versions.flat_map(|version| fs::read_dir(version).unwrap()).map(Result::unwrap);
    let mut all: Vec<_> = files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())).collect();
    all.sort();
    all
}

#[test]
fn a_moved_folder_is_not_parsed_again_and_clean_removes_only_what_is_unused() {
    let mut project = Project::with(&FILES);
    let old_index = project.json(&["index"])["index"].as_str().unwrap().to_owned();
    let export = project.text(&["export"]);
    let parsed = facts(&project);
    let old_root = project.repo.clone();
    project.ask("save");
    project.repo.set_file_name("moved");
    fs::rename(&old_root, &project.repo).unwrap();
    assert_eq!((project.text(&["export"]), facts(&project)), (export, parsed));
    assert_eq!(project.json(&["status"])["orphans"], json!([old_root]));

    project.write("a.py", "import lib\ndef second(): lib.save()\n");
    project.json(&["index"]);
    let own = project.home.join("index/thoughts/root");
    fs::create_dir(own.parent().unwrap()).unwrap();
    fs::write(&own, "not Quorum's").unwrap();
    let cleaned = project.json(&["clean"]);
    assert_eq!(json!([cleaned["indexes"], cleaned["facts"], facts(&project).len()]), json!([[old_root], 1, 2]));
    assert!(own.exists() && !Path::new(&old_index).exists());
    let answer = project.ask("who calls save");
    assert_eq!((named_by(&answer, "symbol"), &answer["receipt"]["reindexed"]), (vec!["second"], &json!(null)));
    assert_eq!(project.sql("SELECT count(*) AS runs FROM runs"), json!([{"runs": 2}]));
}

#[test]
fn a_worktree_answers_from_its_own_files() {
    let project = Project::with(&FILES);
    project.commit("Ada", "2024-01-01", "Start");
    project.tool(&["git", "worktree", "add", "--quiet", "inner"]);
    project.write("inner/a.py", "import lib\ndef second(): lib.save()\n");
    let inner = project.repo.join("inner");
    let output = ran(project.bare_command().current_dir(&inner).args(["search", "who calls save", "--json"]));
    let answer = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((named_by(&answer, "symbol"), &answer["repo"]), (vec!["second"], &json!(inner)));
}

#[test]
fn receipts_are_pruned_by_age_on_request() {
    let project = Project::with(&FILES);
    for question in &["save", "first"] {
        project.ask(question);
    }
    let database = rusqlite::Connection::open(project.home.join("receipts.db")).unwrap();
    database.execute("UPDATE runs SET at = '2020-01-01T00:00:00.000Z' WHERE question = 'save'", []).unwrap();
    assert_eq!(project.json(&["receipts", "--prune", "30"]), json!({"deleted": 1}));
    let left = "SELECT DISTINCT question FROM votes LEFT JOIN runs ON id = run_id";
    assert_eq!(project.sql(left), json!([{"question": "first"}]));
}

#[test]
fn config_overrides_ignore_rules_and_maps_extensions() {
    let project = Project::with(&[
        (".gitignore", "dist/\n"),
        ("dist/a.txt", "needle"),
        ("data/b.txt", "needle"),
        ("rules.star", "def inner(): ...\ndef outer(): inner()\n"),
    ]);
    assert_eq!(sites(&project.ask("needle")), ["data/b.txt:1"]);
    project.configure(json!({"index": {"ignore": ["!dist/", "data"], "extensions": {".star": "python"}}}));
    assert_eq!(sites(&project.ask("needle")), ["dist/a.txt:1"]);
    assert_eq!(named_by(&project.ask("who calls inner"), "symbol"), ["outer"]);
    says(&project.json(&["config"])["index"], r#""star":"Python""#);
    project.configure(json!({"index": {"extensions": {"star": "starlark"}}}));
    project.run(&["status"]).refuses(2, &["unknown language `starlark`", "`Python`"]);
}
