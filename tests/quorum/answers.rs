//! Each kind of question, on the fixtures.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, expert, hits, hops, named_by, ran, says, sites};

#[test]
fn a_path_shows_each_hop_with_its_source() {
    expect![[r#"
        Desk.remind reaches deliver_mail in 2 calls and 1 by dispatch.
        src/lending/desk.py:29     Desk.remind   self.channel.send(reader, f"{loan.book.title} is late")
        src/lending/notices.py:9   Channel.send  dispatches to its override
        src/lending/notices.py:14  Email.send    deliver_mail(reader.address, text)
        src/lending/notices.py:27  deliver_mail
        -- path-query · graph, symbol; grep, history, notes, semantic gated · fresh · receipt ID
    "#]]
    .assert_eq(&Project::fixture("lending").text(&["search", "how does Desk.remind reach deliver_mail"]));
}

#[test]
fn a_path_in_json_has_sites_and_provenance() {
    let answer = Project::fixture("lending").json(&["path", "lend", "days_late"]);
    assert_eq!(hops(&answer), ["Desk.lend", "Desk._check_standing", "total_owed", "fine_for", "Loan.days_late"]);
    let path = &answer["paths"][0];
    let hop = &answer["paths"][0]["hops"][1];
    assert_eq!(path["kind"], "calls");
    assert_eq!(
        json!([hop["path"], hop["line"], hop["name"], hop["via"], hop["site"], hop["provenance"]]),
        json!(["src/lending/desk.py", 31, "_check_standing", "calls", 17, "EXTRACTED"])
    );
}

#[test]
fn things_that_share_a_dependency_are_not_connected() {
    let answer = Project::fixture("lending").ask("how does take_back reach remind");
    assert_eq!(answer["paths"], json!([]));
    says(&answer["summary"], "No path, either way");
}

#[test]
fn a_path_that_runs_the_other_way_says_so() {
    let answer = Project::fixture("lending").ask("how does fine_for reach take_back");
    assert_eq!(hops(&answer), ["Desk.take_back", "fine_for"]);
    says(&answer["summary"], "The other way round");
}

#[test]
fn a_path_avoids_a_hub_where_it_can() {
    let users: String = (0..300).map(|n| format!("def user{n}(): hub()\n")).collect();
    let source = format!(
        "def goal(): ...\ndef hub(): goal()\ndef quiet(): goal()\ndef start():\n    hub()\n    quiet()\n{users}"
    );
    assert_eq!(hops(&Project::with(&[("a.py", &source)]).ask("start -> goal")), ["start", "quiet", "goal"]);
}

#[test]
fn files_are_joined_by_their_imports() {
    let project = Project::with(&[("a.ts", "import './b';"), ("b.ts", "import './c';"), ("c.ts", "export {};")]);
    let answer = project.json(&["path", "a.ts", "c.ts"]);
    assert_eq!((hops(&answer), &answer["paths"][0]["kind"]), (vec!["a.ts", "b.ts", "c.ts"], &json!("uses")));
}

#[test]
fn a_name_gives_its_definition_first_and_then_its_mentions() {
    expect![[r#"
        fine_for is a function at src/lending/fines.py:9.
        fine_for is on 5 lines in 3 files.

        src/lending/fines.py:9-11  function fine_for
           9  def fine_for(loan: Loan, today: date) -> int:
          10      """A late book costs a little for each day, up to a cap."""
          11      return min(MOST_CENTS, CENTS_A_DAY * loan.days_late(today))

        src/lending/desk.py:24  Desk.take_back  return fines.fine_for(loan, today)
        src/lending/fines.py:15  total_owed  return sum(fine_for(loan, today) for loan in reader.loans)
        tests/test_fines.py
          3  from lending.fines import fine_for
          9  test_fines_are_capped  assert fine_for(loan, date(2024, 1, 1)) == 600
        -- identifier · grep, symbol; graph, history, notes, semantic gated · fresh · receipt ID
    "#]]
    .assert_eq(&Project::fixture("lending").text(&["search", "fine_for"]));
}

#[test]
fn a_definition_has_its_range_kind_and_signature() {
    let answer = Project::fixture("lending").ask("where is Loan.due defined");
    let hit = &hits(&answer)[0];
    assert_eq!(
        json!([hit["path"], hit["line"], hit["end_line"], hit["name"], hit["kind"], hit["signature"]]),
        json!(["src/lending/models.py", 20, 22, "due", "property", "def due(self) -> date:"])
    );
    assert_eq!(
        answer["subjects"],
        json!([{"asked": "Loan.due", "match": "exact", "candidates": [{"path": "src/lending/models.py", "line": 21, "qualified": "Loan.due"}]}])
    );
}

#[test]
fn every_way_to_write_a_symbol_finds_it() {
    let project = Project::fixture("lending");
    let absolute = format!("{}/src/lending/desk.py:remind", project.repo.display());
    for name in [
        "Desk.remind",
        "Desk::remind",
        "desk.py:remind",
        "src/lending/desk.py:28",
        "lending.desk.Desk.remind",
        "src\\lending\\desk.py:Desk.remind",
        &absolute,
    ] {
        assert_eq!(hits(&project.json(&["explain", name]))[0]["qualified"], "Desk.remind", "{name}");
    }
}

#[test]
fn callers_come_with_every_site_and_not_with_namesakes() {
    let project = Project::fixture("lending");
    let answer = project.json(&["search", "who calls Catalogue.get", "--experts", "symbol"]);
    assert_eq!(sites(&answer), ["src/lending/desk.py:18"]);
    assert_eq!(named_by(&project.ask("who calls normalise_isbn"), "symbol"), ["Catalogue.add", "Catalogue.get"]);
}

#[test]
fn a_shared_name_is_answered_for_each_definition() {
    expect![[r#"
        4 definitions; answered for each. To ask about one, use its path:line.
        1 call of Channel.send (src/lending/notices.py:9), in 1 file. Overridden by Email.send (src/lending/notices.py:13), Postcard.send (src/lending/notices.py:23), UrgentEmail.send (src/lending/notices.py:18).
        2 calls of Email.send (src/lending/notices.py:13), in 2 files. Those marked dispatch call Channel.send, which it overrides. Overridden by UrgentEmail.send (src/lending/notices.py:18).
        1 call of UrgentEmail.send (src/lending/notices.py:18), in 1 file. Those marked dispatch call Channel.send, which it overrides.
        1 call of Postcard.send (src/lending/notices.py:23), in 1 file. Those marked dispatch call Channel.send, which it overrides.
        No call of that name stayed unresolved.

        Channel.send (src/lending/notices.py:9):
        src/lending/desk.py:29  Desk.remind  self.channel.send(reader, f"{loan.book.title} is late")

        Email.send (src/lending/notices.py:13):
        src/lending/notices.py:19  UrgentEmail.send  super().send(reader, text.upper())
        -- typed-symbol · symbol; graph, grep, history, notes, semantic gated · fresh · receipt ID
    "#]].assert_eq(&Project::fixture("lending").text(&["search", "who calls send", "--experts", "symbol"]));
}

#[test]
fn a_misspelt_name_is_corrected_aloud() {
    let project = Project::fixture("lending");
    let answer = project.ask("who calls total_owde");
    assert_eq!(
        (&answer["subjects"][0]["match"], named_by(&answer, "symbol")),
        (&json!("corrected"), vec!["Desk._check_standing"])
    );
    says(&answer["summary"], "Answering for total_owed, the only name that is close to total_owde.");

    let answer = project.ask("who calls launch_rocket");
    assert_eq!((&answer["subjects"][0]["match"], hits(&answer).len()), (&json!("none"), 0));
}

#[test]
fn the_other_one_hop_questions() {
    let project = Project::fixture("lending");
    let cases: [(&str, &[&str]); 6] = [
        ("what does Desk.lend call", &["Desk._check_standing", "Catalogue.get", "Loan"]),
        ("who imports catalogue.py", &["src/lending/cli.py", "src/lending/desk.py"]),
        ("subclasses of Channel", &["Email", "Postcard", "UrgentEmail"]),
        ("what does UrgentEmail extend", &["Email", "Channel"]),
        ("methods of Catalogue", &["Catalogue.__init__", "Catalogue._books", "Catalogue.add", "Catalogue.get"]),
        ("outline of fines.py", &["CENTS_A_DAY", "MOST_CENTS", "fine_for", "total_owed", "_round_to_coins"]),
    ];
    for (question, expected) in cases {
        assert_eq!(named_by(&project.ask(question), "symbol"), expected, "{question}");
    }
}

#[test]
fn a_blast_radius_goes_by_depth() {
    let project = Project::fixture("lending");
    expect![[r#"
        fine_for (src/lending/fines.py:9) is used directly in 3 files: 3 calls, 1 import.
        Through those, 2 more definitions may behave differently: 1 at depth 2, 1 at depth 3. That includes 1 test file. 2 more lie beyond depth 3.
        It breaks 1 flow:
          main, where total_owed (src/lending/fines.py:15) uses fine_for
        No call of that name stayed unresolved.

        Direct uses, which may need an edit:
        src/lending/desk.py:24  Desk.take_back  return fines.fine_for(loan, today)
        src/lending/fines.py:15  total_owed  return sum(fine_for(loan, today) for loan in reader.loans)

        Direct uses in tests:
        tests/test_fines.py:9  test_fines_are_capped  assert fine_for(loan, date(2024, 1, 1)) == 600

        Imports, to edit if it is renamed or moved:
        tests/test_fines.py:3  from lending.fines import fine_for

        Depth 2, where only behaviour may change:
        src/lending/desk.py:34  Desk._check_standing  if fines.total_owed(reader, today) > 0:

        Depth 3, where only behaviour may change:
        src/lending/desk.py:17  Desk.lend  self._check_standing(reader, today)

        Other mentions:
        src/lending/fines.py:9  fine_for  def fine_for(loan: Loan, today: date) -> int:
        -- blast-radius · graph, grep, symbol; history, notes, semantic gated · fresh · receipt ID
    "#]]
    .assert_eq(&project.text(&["search", "what breaks if I change fine_for"]));
    let rings = |answer: Value| -> Vec<Value> {
        let calls = hits(&answer).iter().filter(|hit| hit["via"] == "calls");
        calls.map(|hit| json!([hit["name"], hit["depth"], hit["direct"]])).collect()
    };
    assert_eq!(
        rings(project.json(&["affected", "total_owed", "--depth", "2"])),
        [json!(["_check_standing", 1, true]), json!(["lend", 2, false])]
    );
}

#[test]
fn a_blast_radius_goes_on_through_an_interface() {
    let answer = Project::fixture("lending").json(&["affected", "deliver_mail"]);
    let via = |name: &str| {
        hits(&answer).iter().find(|hit| hit["qualified"] == name).map(|hit| json!([hit["via"], hit["depth"]]))
    };
    assert_eq!(
        (via("UrgentEmail.send"), via("Desk.remind"), via("main")),
        (Some(json!(["calls", 2])), Some(json!(["dispatch", 2])), Some(json!(["dispatch", 3])))
    );
    assert_eq!(via("Postcard.send"), None);
}

#[test]
fn hubs_fall_by_fan_in() {
    let project = Project::fixture("lending");
    assert_eq!(named_by(&project.json(&["hubs", "--limit", "2"]), "graph"), ["Reader", "Loan"]);
    let files = project.ask("which files are imported most");
    assert_eq!(json!([hits(&files)[0]["path"], hits(&files)[0]["name"]]), json!(["src/lending/models.py", null]));
}

#[test]
fn a_topic_finds_code_and_a_question_about_documents_finds_prose() {
    let project = Project::fixture("lending");
    assert_eq!(hits(&project.ask("how is the cap on fines applied"))[0]["qualified"], "fine_for");
    let answer = project.ask("what does the README say about opening hours");
    assert_eq!(json!([hits(&answer)[0]["qualified"], hits(&answer)[0]["kind"]]), json!(["Opening hours", "section"]));
}

#[test]
fn the_default_gate_keeps_the_graph_to_its_own_classes() {
    let project = Project::fixture("lending");
    for class in quorum_search::Class::ALL.iter().map(|class| class.as_str()) {
        let is_for_graph = ["path-query", "blast-radius", "architecture-shape", "cross-repo-impact"].contains(&class);
        let answer = project.json(&["search", "fine_for", "--class", class]);
        assert_eq!(expert(&answer, "graph")["status"], if is_for_graph { "ok" } else { "gated" }, "{class}");
    }
    assert_eq!(expert(&project.json(&["explain", "fine_for"]), "graph")["status"], "ok");
}

#[test]
fn export_prints_edge_lines() {
    let project =
        Project::with(&[("a.py", "from b import run\n\ndef main():\n    run()\n"), ("b.py", "\ndef run(): ...\n")]);
    expect![[r#"
        {"kind":"imports","from":{"path":"a.py","name":null,"line":1},"to":{"path":"b.py","name":null,"line":1},"site":1,"provenance":"EXTRACTED"}
        {"kind":"references","from":{"path":"a.py","name":null,"line":1},"to":{"path":"b.py","name":"run","line":2},"site":1,"provenance":"EXTRACTED"}
        {"kind":"contains","from":{"path":"a.py","name":null,"line":1},"to":{"path":"a.py","name":"main","line":3},"site":3,"provenance":"EXTRACTED"}
        {"kind":"calls","from":{"path":"a.py","name":"main","line":3},"to":{"path":"b.py","name":"run","line":2},"site":4,"provenance":"EXTRACTED"}
        {"kind":"contains","from":{"path":"b.py","name":null,"line":1},"to":{"path":"b.py","name":"run","line":2},"site":2,"provenance":"EXTRACTED"}
    "#]].assert_eq(&project.text(&["export", "--format", "edges"]));
}

#[test]
fn classify_answers_each_line() {
    let project = Project::with(&[]);
    project
        .write("questions", "\u{feff}{\"question\": \"who calls save\", \"id\": 1}\r\n\r\n{\"question\": \"hello\"}");
    let output =
        ran(project.command(&["classify"]).stdin(std::fs::File::open(project.repo.join("questions")).unwrap()));
    let lines: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines.iter().map(|line| json!([line["question"], line["class"]])).collect::<Vec<_>>(),
        [json!(["who calls save", "typed-symbol"]), json!(["hello", "unknown"])]
    );
}

#[test]
fn spans_go_to_stderr() {
    let output = Project::fixture("lending").run(&["-v", "--json", "search", "fine_for"]);
    assert!(
        output.stderr.contains("run{") && output.stderr.contains(r#"expert{id="symbol" vendor="symbols" status="ok"}"#),
        "{}",
        output.stderr
    );
    serde_json::from_str::<Value>(&output.stdout).unwrap();
}

#[test]
fn a_rust_path_may_start_with_its_crate() {
    let project = Project::with(&[
        ("Cargo.toml", "[package]\nname = 'shop'\n"),
        ("src/lib.rs", "pub fn clean() {}\n"),
        ("store/Cargo.toml", "[package]\nname = 'shop-store'\n"),
        ("store/src/lib.rs", "pub fn clean() {}\n"),
    ]);
    for (name, paths) in [("shop_store::clean", "store/src/lib.rs"), ("shop::clean", "src/lib.rs")] {
        let subject = &project.json(&["explain", name])["subjects"][0];
        assert_eq!([&subject["match"], &subject["candidates"][0]["path"]], ["exact", paths]);
    }
    assert_ne!(project.json(&["explain", "std::clean"])["subjects"][0]["match"], "exact");
}
