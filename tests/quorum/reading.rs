//! Questions in the asker's own words: their subjects, their other readings, and whole bug reports.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Project, expert, hits, hops, named_by, ran, says, sites};

fn first_line(answer: &Value) -> &str {
    answer["summary"].as_str().unwrap().lines().next().unwrap()
}

#[test]
fn the_subject_is_found_in_any_sentence() {
    let project = Project::fixture("lending");
    for (question, relation, subjects) in [
        ("The Desk class got slow after the Redis upgrade. Who calls total_owed?", "callers", json!(["total_owed"])),
        ("fine_for is reached from which places?", "callers", json!(["fine_for"])),
        ("can a request that enters lend end in days_late somehow", "path", json!(["lend", "days_late"])),
        ("is deliver_mail reachable from remind", "path", json!(["remind", "deliver_mail"])),
        ("I want to rename total_owed to debt_of. What has to change?", "impact", json!(["total_owed"])),
        ("In Python, what breaks if I change remind?", "impact", json!(["remind"])),
        ("where does MOST_CENTS take effect", "mentions", json!(["MOST_CENTS"])),
        ("谁调用了total_owed", "callers", json!(["total_owed"])),
        ("`total_owed`はどこで定義されていますか", "definition", json!(["total_owed"])),
    ] {
        let receipt = &project.ask(question)["receipt"];
        assert_eq!((&receipt["relation"], &receipt["subjects"]), (&json!(relation), &subjects), "{question}");
    }
}

#[test]
fn classify_and_the_stored_receipt_give_the_reading() {
    let project = Project::copy_of("lending");
    project.write("lines", "{\"question\": \"who calls total_owed\"}\n");
    let printed = ran(project.command(&["classify"]).stdin(File::open(project.repo.join("lines")).unwrap())).stdout;
    project.ask("who calls total_owed");
    for reading in [serde_json::from_str(&printed).unwrap(), project.json(&["receipts", "last"])] {
        assert_eq!(json!([reading["relation"], reading["subjects"]]), json!(["callers", ["total_owed"]]));
        assert!((0.5..=1.0).contains(&reading["confidence"].as_f64().unwrap()));
    }
}

#[test]
fn paths_with_brackets_and_spaces_are_files_and_frames() {
    let paths = ["app/[id]/page.tsx", "app/(shop)/page.tsx", "routes/+page.ts", "My App/main.ts"];
    let project = Project::with(&paths.map(|path| (path, "export function f() {\n  throw new Error(x)\n}\n")));
    for path in paths {
        assert_eq!(hits(&project.ask(path))[0]["path"], path);
        assert_eq!(project.ask(&format!("who imports {path}"))["subjects"][0]["candidates"][0]["path"], path);
        let trace =
            format!("TypeError: boom is undefined\n    at f (/srv/site/{path}:2:8)\n    at run (node:internal/x:1:1)");
        assert_eq!(sites(&project.ask(&trace)), [format!("{path}:2")]);
    }
}

#[test]
fn a_reading_that_yields_nothing_gives_way_and_says_so() {
    let source = "def apply_discount(order):\n    \"\"\"Takes the loyalty rebate off the price.\"\"\"\n";
    let answer = Project::with(&[("shop.py", source)]).ask("who calls the loyalty rebate");
    assert_eq!((&answer["class"], &hits(&answer)[0]["name"]), (&json!("conceptual"), &json!("apply_discount")));
    says(&answer["summary"], "after typed-symbol (callers: loyalty rebate) gave nothing");
}

#[test]
fn a_name_that_is_plainly_code_and_is_missing_does_not_give_way() {
    let answer = Project::fixture("lending").ask("who calls late_book_fine_cap");
    assert_eq!((&answer["class"], hits(&answer).len()), (&json!("typed-symbol"), 0));
}

#[test]
fn with_no_good_reading_a_known_name_gives_its_definition_and_its_uses() {
    let answer = Project::fixture("lending").ask("ugh, total_owed again, thanks anyway");
    assert_eq!(hits(&answer)[0]["name"], "total_owed");
    assert!(named_by(&answer, "grep").contains(&"Desk._check_standing"));
}

const REPORT: &str = "Fines keep growing past the cap\n\nA reader kept a book for a year, and each late day was charged. \
    The fine should stop at the cap.\n\n";

#[test]
fn a_report_gives_functions_whatever_is_pasted_into_it() {
    let project = Project::fixture("lending");
    for pasted in [
        "",
        "Steps: lend -> wait -> take_back",
        "```python\ndef show() -> Reader: ...\n```",
        "Traceback (most recent call last):\n  File \"/srv/app.py\", line 3, in run\n    main()\nValueError: too much",
    ] {
        let answer = project.ask(&format!("{REPORT}{pasted}"));
        assert_eq!(first_line(&answer), "The likeliest place for the change is fine_for, at src/lending/fines.py:9.");
        let paths: Vec<&str> = hits(&answer).iter().map(|hit| hit["path"].as_str().unwrap()).collect();
        assert!(paths.iter().filter(|path| **path == "src/lending/fines.py").count() > 1, "{paths:?}");
        assert!(paths.iter().all(|path| path.starts_with("src/")), "{paths:?}");
        assert_eq!((hops(&answer).len(), &expert(&answer, "graph")["status"]), (0, &json!("gated")));
    }
}

#[test]
fn a_frame_in_a_report_counts_by_its_name_though_its_line_has_moved() {
    let trace = "Lending crashes at the front desk since the upgrade\n\nIt fails for every customer that we try it with.\n\n\
        Traceback (most recent call last):\n  File \"/opt/site-packages/lending/catalogue.py\", line 400, in normalise_isbn\n\
        AttributeError: 'int' object has no attribute 'x'";
    let project = Project::fixture("lending");
    let leads =
        |report: &str| named_by(&project.ask(report), "semantic").iter().take(3).any(|it| *it == "normalise_isbn");
    assert!(leads(trace) && !leads(&trace.replace("catalogue.py", "other.py").replace("normalise_isbn", "f")));
}

#[test]
fn a_long_report_comes_from_stdin_however_it_was_saved() {
    let project = Project::fixture("lending");
    let file = project.scratch.path().join("report.md");
    let from_stdin = |text: &str, arguments: &[&str]| {
        std::fs::write(&file, text).unwrap();
        ran(project.command(arguments).stdin(File::open(&file).unwrap()))
    };
    let long = REPORT.repeat(1_500);
    let windows = format!("\u{feff}{}", long.replace('\n', "\r\n"));
    let answers = [from_stdin(&long, &["search"]), from_stdin(&windows, &["search", "-"])].map(|ran| ran.stdout);
    says(&json!(answers[0]), "fine_for, at");
    assert_eq!(answers[0].split("receipt").next(), answers[1].split("receipt").next());
    from_stdin(&long.repeat(2), &["search"]).refuses(2, &["over the limit of 256 KB"]);
    from_stdin("\n", &["search"]).refuses(2, &["the question is empty"]);
}

#[test]
fn a_weak_match_and_a_meaningless_question_are_called_so() {
    let project = Project::fixture("lending");
    let weak = project.ask("how is the shader cache invalidated when a book of textures is resized");
    assert!(first_line(&weak).starts_with("Only a weak match: "), "{weak}");
    says(&weak["summary"], "shader");
    assert!(first_line(&project.ask("how are fines capped")).starts_with("The best match is "));
    for noise in ["thanks, that was a good book", "asdfghjkl", "???"] {
        assert!(first_line(&project.ask(noise)).starts_with("That is no question"), "{noise}");
    }
}

#[test]
fn a_long_function_is_shown_around_the_lines_that_matter() {
    let steps = |from: u32| (from..from + 60).map(|n| format!("        step_{n}()\n")).collect::<String>();
    let source = format!(
        "class Worker:\n    def run(self):\n{}        if queue.is_stale:\n            queue.purge()\n{}    def stop(self): ...\n",
        steps(0),
        steps(60)
    );
    let answer = Project::with(&[("worker.py", &source)]).ask("where is a stale queue purged");
    let best = &hits(&answer)[0];
    assert_eq!(best["qualified"], "Worker.run");
    let snippet = best["snippet"].as_str().unwrap();
    assert!(
        snippet.contains("def run") && snippet.contains("queue.purge()") && !snippet.contains("step_1()"),
        "{snippet}"
    );
}

#[test]
fn a_go_method_is_a_method_with_a_body() {
    let source = "package ui\n\ntype handler struct{}\n\nfunc (h *handler) exportFeeds() {\n\twriteOutline()\n}\n";
    let answer = Project::with(&[("go.mod", "module m\n"), ("ui.go", source)]).ask("how are feeds exported");
    assert_eq!(
        json!([hits(&answer)[0]["kind"], hits(&answer)[0]["qualified"]]),
        json!(["method", "handler.exportFeeds"])
    );
    says(&hits(&answer)[0]["snippet"], "writeOutline()");
}

#[test]
fn the_product_comes_before_its_tests_which_are_counted_past_a_few() {
    let tests: String = (0..30).map(|n| format!("def test_{n}():\n    send()\n")).collect();
    let project = Project::with(&[
        ("mail.py", "def send(): ...\n"),
        ("tests/test_mail.py", &format!("from mail import send\n{tests}")),
        ("views.py", "from mail import send\ndef post():\n    send.delay()\n"),
    ]);
    let text = project.text(&["search", "who calls send"]);
    assert!(text.find("send.delay()").unwrap() < text.find("test_0").unwrap(), "{text}");
    assert!(text.starts_with("31 calls") && text.contains("more hits cut") && !text.contains("test_29"), "{text}");
}
