//! A brief is as long as its task needs.

use crate::support::Project;

#[test]
fn a_broad_task_gets_the_code_base_with_its_open_work_and_notes() {
    let project = Project::copy_of("lending");
    project.write("schema.sql", "CREATE TABLE loans (id INTEGER);\nCREATE TABLE books (id INTEGER);\n");
    project.write("src/lending/report.py", "def overdue(cursor):\n    cursor.execute(\"SELECT id FROM loans\")\n");
    project.write("Makefile", "test:\n\tpytest\n");
    project.text(&["note", "add", "total_owed", "Capped for each loan."]);
    project.text(&["work", "add", "Remind by text message", "--kind", "feature", "--on", "Desk.remind"]);
    let closed = project.json(&["work", "add", "Long finished"]);
    project.text(&["work", "status", closed["id"].as_str().unwrap(), "done"]);

    let brief = project.json(&["brief", "give me an overview of the architecture"]);
    let text = brief["text"].as_str().unwrap();
    assert_eq!(brief["size"], "broad");
    let wanted = [
        "Parts:\n  src/lending",
        "To test it: `make test`",
        "Tables, the most used first: loans, books.",
        "The top hubs, with how many definitions use each: ",
        "on Desk.remind: Remind by text message [feature, open]",
        "on total_owed: Capped for each loan.",
    ];
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    assert!(!text.contains("Long finished"));
    assert_eq!(project.text(&["brief"]), text);
    assert_eq!(project.text(&["brief", "Please, add dark mode"]), text);
}

#[test]
fn many_notes_are_cut_to_those_about_the_task_and_the_cut_is_counted() {
    let project = Project::copy_of("lending");
    project.text(&["note", "add", "total_owed", "Waivers need the board's approval."]);
    for number in 0..8 {
        project.text(&["note", "add", "Desk", &format!("{number}: {}", "A long story. ".repeat(200))]);
    }
    let text = project.text(&["brief", "how are waivers approved"]);
    assert!(text.contains("Waivers need") && text.contains("more: `quorum note list`."), "{text}");
    assert!(text.len() < 4_000, "{text}");
}

#[test]
fn a_look_up_gets_a_few_lines_and_anything_else_one_and_neither_builds_an_index() {
    let project = Project::fixture("lending");
    let look_up = project.text(&["brief", "who calls fine_for"]);
    assert!(look_up.contains("`who calls NAME`") && look_up.lines().count() == 4, "{look_up}");
    assert_eq!(project.text(&["brief", "thanks, that looks good"]).lines().count(), 1);
    assert!(!project.home.exists());
}
