//! The worklog: statuses are appended, and open items appear with their symbols.

use serde_json::{Value, json};

use crate::support::{Project, hits};

const TOTAL: &str = "def total(cart):\n    return sum(cart)\n";

fn shop() -> Project {
    let project = Project::with(&[("cart.py", TOTAL), ("auth.py", "def login(): ...\n")]);
    project.commit("Author", "2024-01-01", "Start");
    project
}

fn add(project: &Project, arguments: &[&str]) -> String {
    let item = project.json(&[&["work", "add", "--author", "tester"], arguments].concat());
    item["id"].as_str().unwrap().to_owned()
}

fn titles(project: &Project, filter: &[&str]) -> Vec<String> {
    let items = project.json(&[&["work", "list"], filter].concat());
    items.as_array().unwrap().iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect()
}

/// Each status, followed by its comments.
fn history(project: &Project, id: &str) -> Value {
    let item = project.json(&["work", "show", id]);
    let texts = |status: &Value| {
        let comments = status["comments"].as_array().unwrap().iter().map(|comment| comment["text"].clone());
        std::iter::once(status["text"].clone()).chain(comments).collect::<Value>()
    };
    item["statuses"].as_array().unwrap().iter().map(texts).collect()
}

fn import(project: &Project, lines: &str) -> Value {
    let file = project.scratch.path().join("work.jsonl");
    std::fs::write(&file, lines).unwrap();
    project.json(&["work", "import", file.to_str().unwrap()])
}

fn exported_item(id: &str, title: &str, kind: &str, statuses: &[(&str, &str)]) -> String {
    let status = |(day, text): &(&str, &str)| json!({"id": format!("{id}{day}"), "text": text, "author": "tester", "created": format!("{day}T12:00:00Z")});
    let statuses: Value = statuses.iter().map(status).collect();
    format!(
        "{}\n",
        json!({"id": id, "title": title, "kind": kind, "updated": "2024-01-01T00:00:00Z", "statuses": statuses})
    )
}

#[test]
fn statuses_are_appended_and_each_takes_comments() {
    let project = shop();
    let id = add(&project, &["Rounds twice", "--kind", "bug", "--comment", "Seen in March."]);
    project.text(&["work", "status", &id[..4], "in progress", "--comment", "Only with a discount."]);
    assert!(project.text(&["work", "status", &id, "Done: merged"]).contains(", closed]"));
    project.text(&["work", "comment", &id, "Released.\r\nTwice.\r\n"]);
    project.text(&["work", "comment", &id, "And in April.", "--status", "1"]);
    assert_eq!(
        history(&project, &id),
        json!([
            ["open", "Seen in March.", "And in April."],
            ["in progress", "Only with a discount."],
            ["Done: merged", "Released.\nTwice."],
        ])
    );
    let listed = &project.json(&["work", "list"])[0];
    assert_eq!(json!([listed["status"], listed["open"], listed["kind"]]), json!(["Done: merged", false, "bug"]));
}

#[test]
fn an_item_appears_with_its_symbol_and_follows_it_while_it_is_open() {
    let project = shop();
    let id = add(&project, &["Rounds \u{1b}[31mtwice", "--kind", "bug", "--on", "total"]);
    project.write("cart.py", "");
    project.write("sums.py", TOTAL);
    let answer = project.ask("total");
    assert_eq!(json!([hits(&answer)[0]["path"], hits(&answer)[0]["work"][0]["id"]]), json!(["sums.py", id]));
    assert!(project.text(&["search", "total"]).contains("Open bug on total: Rounds ␛[31mtwice (open, "));
    assert!(project.text(&["affected", "--diff"]).contains("Open bug on total: Rounds"));
    assert!(project.text(&["work", "list"]).contains("on sums.py:1  total  [moved from cart.py]"));

    project.text(&["work", "status", &id, "fixed"]);
    assert!(hits(&project.ask("total"))[0]["work"].is_null());
    project.text(&["work", "status", &id, "reopened"]);
    project.write("sums.py", "");
    assert!(project.text(&["work", "list"]).contains("[orphaned: it is gone]"));
    project.text(&["work", "edit", &id, "--on", "login"]);
    assert_eq!(hits(&project.ask("login"))[0]["work"][0]["status"], "reopened");
}

#[test]
fn items_belong_to_their_repository_wherever_its_folder_goes() {
    let project = shop();
    add(&project, &["Write a guide"]);
    let other = Project { home: project.home.clone(), ..Project::with(&[("other.py", "")]) };
    assert!(titles(&other, &[]).is_empty());

    let moved = project.repo.with_file_name("moved");
    std::fs::rename(&project.repo, &moved).unwrap();
    assert_eq!(titles(&Project { repo: moved, ..project }, &[]), ["Write a guide"]);
}

#[test]
fn a_list_is_filtered_by_kind_status_and_date_and_a_report_is_markdown() {
    let project = shop();
    let lines = [
        exported_item("a1", "Rounds twice", "bug", &[("2024-01-05", "open"), ("2024-03-01", "done")]),
        exported_item("b2", "Refunds in *full* <b>", "feature", &[("2024-02-01", "open"), ("2024-03-01", "blocked")]),
        exported_item("c3", "Slow carts", "perf", &[("2024-02-10", "open")]),
    ];
    import(&project, &lines.concat());
    assert_eq!(titles(&project, &[]), ["Refunds in *full* <b>", "Slow carts", "Rounds twice"]);
    assert_eq!(titles(&project, &["--kind", "bug,perf"]), ["Slow carts", "Rounds twice"]);
    assert_eq!(titles(&project, &["--status", "closed"]), ["Rounds twice"]);
    assert_eq!(titles(&project, &["--status", "Block"]), ["Refunds in *full* <b>"]);
    assert_eq!(titles(&project, &["--since", "2024-02-02", "--until", "2024-02-10"]), ["Slow carts"]);
    expect_test::expect![[r#"
        # Worklog

        ## Roadmap

        ### Features

        - `b2` Refunds in \*full\* \<b\>: blocked

        ### Performance

        - `c3` Slow carts: open

        ## Log

        ### 2024-03-01

        - `b2` Refunds in \*full\* \<b\>: blocked (tester)
        - `a1` Rounds twice: done (tester)

        ### 2024-02-10

        - `c3` Slow carts: open (tester)

        ### 2024-02-01

        - `b2` Refunds in \*full\* \<b\>: open (tester)
    "#]]
    .assert_eq(&project.text(&["work", "report", "--since", "2024-02-01"]));
}

#[test]
fn two_copies_of_an_item_merge_and_lose_nothing() {
    let (ours, theirs) = (shop(), shop());
    let id = add(&ours, &["Rounds twice", "--on", "total"]);
    let export = ours.text(&["work", "export"]);
    let as_saved = format!("\u{feff}{}\r\n{export}", export.replace('\n', "\r\n"));
    assert_eq!(import(&theirs, &as_saved), json!({"added": 1, "updated": 0, "kept": 1}));
    assert_eq!(hits(&theirs.ask("total"))[0]["work"][0]["id"], id);

    ours.text(&["work", "comment", &id, "Ours."]);
    theirs.text(&["work", "status", &id, "blocked"]);
    theirs.text(&["work", "edit", &id, "Rounds three times"]);
    let theirs_export = theirs.text(&["work", "export"]);
    assert_eq!(import(&ours, &theirs_export)["updated"], 1);
    assert_eq!(import(&ours, &theirs_export)["kept"], 1);
    assert_eq!(import(&ours, &export)["kept"], 1);
    assert_eq!(history(&ours, &id), json!([["open", "Ours."], ["blocked"]]));
    assert_eq!(titles(&ours, &[]), ["Rounds three times"]);
}

#[test]
fn ids_from_another_tracker_may_repeat_and_still_nothing_is_lost_or_doubled() {
    let project = shop();
    let line = |id: &str, title: &str, texts: &[&str]| {
        let status = |(text, number): (&&str, u32)| json!({"id": number.to_string(), "text": text, "created": format!("2024-01-0{number}T00:00:00Z")});
        let statuses: Value = texts.iter().zip(1..).map(status).collect();
        format!(
            "{}\n",
            json!({"id": id, "title": title, "kind": "bug", "updated": "2024-01-01T00:00:00Z", "statuses": statuses})
        )
    };
    let lines = [
        line("A-1", "First", &["open", "ours"]),
        line("A-2", "Second", &["open"]),
        line("A-1", "First", &["open", "theirs"]),
        line("A-2", "Unrelated", &["new"]),
    ];
    assert_eq!(import(&project, &lines.concat()), json!({"added": 3, "updated": 1, "kept": 0}));
    assert_eq!(import(&project, &lines.concat()), json!({"added": 0, "updated": 0, "kept": 4}));
    assert_eq!(history(&project, "A-1"), json!([["open"], ["ours"], ["theirs"]]));
    assert_eq!(project.json(&["work", "show", "A-2+2"])["title"], "Unrelated");
}

#[test]
fn writers_at_once_lose_no_status() {
    let project = shop();
    let id = add(&project, &["Rounds twice"]);
    std::thread::scope(|scope| {
        for writer in 0..6 {
            let (project, id) = (&project, &id);
            scope.spawn(move || project.text(&["work", "status", id, &format!("seen by {writer}")]));
        }
    });
    assert_eq!(history(&project, &id).as_array().unwrap().len(), 7);
}

#[test]
fn bad_input_names_the_near_ones_and_changes_nothing() {
    let project = shop();
    let id = add(&project, &["Rounds twice"]);
    let before = project.text(&["work", "export"]);
    let mistyped = format!("x{}", &id[1..]);
    project.run(&["work", "status", &mistyped, "done"]).refuses(2, &[&id, "Rounds twice"]);
    project.run(&["work", "add", "Faster", "--kind", "pref"]).refuses(2, &["the nearest first: perf"]);
    project.run(&["work", "list", "--kind", "bugs"]).refuses(2, &["the nearest first: bug"]);
    project.run(&["work", "add", "Faster", "--on", "totl"]).refuses(2, &["Close to it", "total"]);
    project.run(&["work", "add", " "]).refuses(2, &["the title is empty"]);
    project.run(&["work", "status", &id, "done", "--comment", ""]).refuses(2, &["the comment is empty"]);
    project.run(&["work", "comment", &id, "Why?", "--status", "2"]).refuses(2, &["has no status 2"]);
    project.run(&["work", "list", "--since", "2024-02-30"]).refuses(2, &["is not a date"]);

    let good = exported_item("a1", "Good", "bug", &[("2024-01-05", "open")]);
    project.write("bad.jsonl", good + &exported_item("b2", "Bad", "bug", &[("yesterday", "open")]));
    let file = project.repo.join("bad.jsonl");
    project.run(&["work", "import", file.to_str().unwrap()]).refuses(2, &["bad.jsonl:2", "Nothing was imported"]);
    assert_eq!(project.text(&["work", "export"]), before);
}
