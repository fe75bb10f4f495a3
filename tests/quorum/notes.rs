//! Notes: they appear unasked, and outlive edits, moves and rebuilds.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, hits, named_by, says};

const TOTAL: &str = "def total(cart):\n    return sum(cart)\n";

fn noted() -> Project {
    let project = Project::with(&[("cart.py", TOTAL), ("auth.py", "def login(): ...\ndef verify(): ...\n")]);
    project.commit("Author", "2024-01-01", "Start");
    project.text(&["note", "add", "total", "Rounds as the bank does.", "--tag", "money", "--author", "tester"]);
    project
}

fn first_note(project: &Project) -> Value {
    project.json(&["note", "list"])["notes"][0].clone()
}

#[test]
fn a_note_appears_with_its_symbol_and_can_be_edited_and_removed() {
    let project = noted();
    let note = hits(&project.ask("total"))[0]["notes"][0].clone();
    assert_eq!(
        (&note["text"], &note["author"], &note["tags"]),
        (&json!("Rounds as the bank does."), &json!("tester"), &json!(["money"]))
    );
    let id = note["id"].as_str().unwrap();
    project.text(&["note", "edit", id, "Rounds \u{1b}[31mdown."]);
    assert!(project.text(&["search", "total"]).contains("Note on total: Rounds ␛[31mdown. (tester, "));
    project.text(&["note", "remove", &id[..4]]);
    assert!(hits(&project.ask("total"))[0]["notes"].is_null());
    project.run(&["note", "remove", id]).refuses(2, &["no note here has the id"]);
}

#[test]
fn a_note_on_several_symbols_names_a_concept() {
    let project = noted();
    project.text(&["note", "add", "login", "verify", "The handshake flow."]);
    assert_eq!(named_by(&project.ask("how does the handshake flow work"), "notes"), ["login", "verify"]);
    assert_eq!(project.json(&["note", "list", "bank"])["notes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_note_follows_its_symbol_and_says_what_became_of_it() {
    let project = noted();
    project.write("cart.py", "");
    project.write("sums.py", format!("\n\n{}", TOTAL.replace('\n', "\r\n")));
    assert_eq!(
        first_note(&project)["on"],
        json!([{"path": "sums.py", "qualified": "total", "line": 3, "state": "current", "moved_from": "cart.py"}])
    );
    project.write("sums.py", "def total(cart):\n    return 0\n");
    assert_eq!(hits(&project.ask("total"))[0]["notes"][0]["changed"], true);
    project.write("twin.py", "def total(): ...\n");
    assert_eq!(project.json(&["note", "list", "--orphaned"])["notes"][0]["state"], "orphaned");
    project.text(&["note", "edit", first_note(&project)["id"].as_str().unwrap(), "--on", "sums.py:total"]);
    assert_eq!(first_note(&project)["state"], "current");
}

#[test]
fn a_repository_is_known_by_its_history_and_not_by_its_path() {
    let mut project = noted();
    let (old, new) = (project.repo.clone(), project.repo.with_file_name("moved"));
    fs::rename(&old, &new).unwrap();
    project.write("cart.py", TOTAL);
    project.commit("Other", "2025-01-01", "Another project");
    assert!(hits(&project.ask("total"))[0]["notes"].is_null());
    project.repo = new;
    project.text(&["clean"]);
    fs::remove_dir_all(project.home.join("index")).unwrap();
    says(&hits(&project.ask("total"))[0]["notes"], "bank");
}

#[test]
fn an_export_is_imported_whole_or_not_at_all() {
    let (source, target) = (noted(), Project::with(&[("cart.py", TOTAL)]));
    let (exported, file) = (source.text(&["note", "export"]), target.scratch.path().join("notes.jsonl"));
    let import = ["note", "import", file.to_str().unwrap()];
    fs::write(&file, format!("{exported}{{\"text\": 1}}\n")).unwrap();
    target.run(&import).refuses(2, &["notes.jsonl:2", "Nothing was imported"]);
    fs::write(&file, format!("\u{feff}{}\r\n", exported.replace('\n', "\r\n"))).unwrap();
    assert_eq!(target.json(&import), json!({"added": 1, "updated": 0, "kept": 0}));
    assert_eq!(target.json(&import), json!({"added": 0, "updated": 0, "kept": 1}));
    assert_eq!(first_note(&target), first_note(&source));
}

#[test]
fn a_note_is_never_put_on_a_guess_and_a_strange_file_is_left_alone() {
    let project = Project::with(&[("a.py", TOTAL), ("b.py", TOTAL)]);
    project.run(&["note", "add", "total", "x"]).refuses(2, &["a.py:1", "b.py:1"]);
    project.run(&["note", "add", "totals", "x"]).refuses(2, &["nothing is named totals"]);
    project.run(&["note", "add", "a.py", " "]).refuses(2, &["empty"]);
    fs::write(project.home.join("notes.db"), "not a database, though it is long enough to be one").unwrap();
    project.run(&["note", "add", "a.py", "x"]).refuses(1, &["notes.db"]);
    says(&project.ask("total")["warnings"], "Notes are left out");
    assert!(fs::read_to_string(project.home.join("notes.db")).unwrap().starts_with("not a database"));
}

#[test]
fn a_note_stays_with_its_overload_and_shows_when_a_diff_changes_that() {
    let owner = |body: &str| {
        format!("class Owner {{\n  void pet(String name) {{\n  }}\n  void pet(int id) {{\n{body}  }}\n}}\n")
    };
    let project = Project::with(&[("Owner.java", &owner(""))]);
    project.commit("Author", "2024-01-01", "Start");
    project.text(&["note", "add", "Owner.java:4", "By id."]);
    project.write("Owner.java", owner("    check();\n"));
    assert!(project.text(&["note", "list"]).contains("Owner.java:4"));
    assert!(project.text(&["affected", "--diff"]).contains("Note on Owner.pet: By id."));
}
