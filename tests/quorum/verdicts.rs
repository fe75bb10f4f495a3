//! A negative is said plainly only if nothing speaks against it.

use serde_json::{Value, json};

use crate::support::{Project, hits, says};

const PAY: (&str, &str) = ("pay.py", "def take_fee(): pass\ndef keep(): pass\n");

#[track_caller]
fn has_verdict(answer: &Value, verdict: &str) {
    let summary = answer["summary"].as_str().unwrap();
    assert_eq!(answer["verdict"], verdict, "{summary}");
    assert!(verdict == "none" || !(summary.starts_with("No ") || summary.starts_with("Nothing ")), "{summary}");
}

#[test]
fn a_true_negative_is_said_plainly_and_is_in_the_receipt() {
    let project = Project::with(&[PAY, ("README.md", "Call take_fee first.\n"), ("b.py", "# take_fee is old\n")]);
    let answer = project.ask("who calls take_fee");
    has_verdict(&answer, "none");
    says(&answer["summary"], "Nothing calls take_fee");
    has_verdict(&project.ask("where is take_fee defined"), "found");
    assert_eq!(
        project.sql("SELECT verdict FROM runs ORDER BY rowid"),
        json!([{"verdict": "none"}, {"verdict": "found"}])
    );
    assert_eq!(project.json(&["receipts"])["verdicts"][0], json!({"verdict": "found", "runs": 1, "share": 0.5}));
}

#[test]
fn a_line_that_the_graph_cannot_account_for_is_a_loose_end() {
    for other in [
        ("page.html", "<b>{{ take_fee(order) }}</b>\n"),
        ("jobs.yaml", "task: pay.take_fee\n"),
        ("run.rb", "take_fee\n"),
        ("late.py", "def run(module): getattr(module, 'take_fee')()\n"),
    ] {
        for question in ["who calls take_fee", "what breaks if I change take_fee", "which tests cover take_fee"] {
            let answer = Project::with(&[PAY, other]).ask(question);
            has_verdict(&answer, "unsure");
            assert_eq!(answer["report"]["loose_ends"]["sites"], json!([{"path": other.0, "line": 1}]), "{question}");
        }
    }
}

#[test]
fn a_file_that_parsed_in_part_leaves_doubt() {
    let project = Project::with(&[("a.ts", "export function payUp() {}\n"), ("b.ts", "class { ) payUp ( ( ]\n")]);
    has_verdict(&project.ask("who calls payUp"), "unsure");
}

#[test]
fn an_ignored_tree_is_not_an_empty_one() {
    let project =
        Project::with(&[("gen/pay.py", PAY.1), ("dist/old.py", "def gone_by(): pass\n"), (".gitignore", "/*\n")]);
    let answer = project.ask("take_fee");
    has_verdict(&answer, "unsure");
    says(&answer["summary"], "gen/pay.py:1, which .gitignore");
    has_verdict(&project.ask("gone_by"), "none");
}

#[test]
fn the_failure_of_the_needed_expert_is_no_negative() {
    let project = Project::with(&[PAY]);
    let slow = json!({"vendor": "command", "deadline_ms": 50, "options": {"command": ["sleep", "5"]}});
    project.configure(json!({"experts": {"graph": slow}}));
    let ran = project.run(&["--json", "search", "how does keep reach take_fee"]);
    ran.refuses(1, &["The search failed", "Raise `deadline_ms`"]);
    has_verdict(&serde_json::from_str(&ran.stdout).unwrap(), "failed");
    let comment = project.run(&["affected", "--diff", "--format", "markdown"]);
    assert!(comment.code == Some(1) && comment.stdout.contains("The search failed"), "{}", comment.stdout);
    has_verdict(&project.ask("what breaks if I change take_fee"), "unsure");
}

#[test]
fn a_blast_radius_says_what_lies_beyond_its_depth() {
    let chain: String = (0..5).map(|step| format!("def step{}(): step{step}()\n", step + 1)).collect();
    let test = "from a import step5\ndef test_far(): step5()\n";
    let project = Project::with(&[("a.py", &format!("def step0(): pass\n{chain}")), ("test_a.py", test)]);
    let answer = project.ask("what breaks if I change step0");
    assert_eq!(answer["report"]["deeper"], 3);
    says(&answer["summary"], "3 more lie beyond depth 3, with tests in 1 file.");
    assert!(!answer["summary"].as_str().unwrap().contains("No test"));
    assert_eq!(project.ask("what transitively depends on step0")["report"]["deeper"], 0);
}

#[test]
fn a_missing_path_shows_where_each_trail_stops() {
    let code = "def leaf(): pass\ndef start_up(): leaf()\ndef goal_line(): pass\ndef top(): goal_line()\n";
    let answer = Project::with(&[("a.py", code)]).ask("how does start_up reach goal_line");
    has_verdict(&answer, "none");
    says(&answer["summary"], "as far as leaf (a.py:1)");
    says(&answer["summary"], "back to top (a.py:4)");

    let code = "package m\nvar jobs chan int\nfunc queueUp() { jobs <- 1 }\nfunc doJob() {}\nfunc loop() { for range jobs { doJob() } }\n";
    has_verdict(&Project::with(&[("a.go", code)]).ask("how does queueUp reach doJob"), "unsure");
}

#[test]
fn no_call_vanishes_in_a_wide_union_or_a_wrapper() {
    let classes: String = (0..30).map(|it| format!("class C{it}:\n    def draw(self): pass\n")).collect();
    let union = (0..30).map(|it| format!("C{it}")).collect::<Vec<_>>().join(" | ");
    let project = Project::with(&[
        ("a.py", &format!("{classes}def show(it: {union}): it.draw()\n")),
        (
            "a.ts",
            "import { throttle } from 'x';\nfunction saveAll() {}\nclass App {\n  onKey = throttle(() => {\n    saveAll();\n  }, 9);\n}\n",
        ),
    ]);
    assert_eq!(hits(&project.ask("who calls C29.draw"))[0]["name"], "show");
    assert_eq!(hits(&project.ask("what does App.onKey call"))[0]["name"], "saveAll");
}

#[test]
fn the_exports_of_an_application_can_be_dead_and_those_of_a_library_cannot() {
    let dead = |manifest| {
        let answer = Project::with(&[
            ("package.json", manifest),
            ("src/main.ts", "import { used } from './tools';\nused();\n"),
            ("src/tools.ts", "export function used() {}\nexport function leftOver() {}\n"),
        ])
        .json(&["dead-code"]);
        hits(&answer).iter().map(|hit| hit["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(dead(r#"{"private": true}"#), ["leftOver"]);
    assert!(dead(r#"{"name": "tools"}"#).is_empty());
}

#[test]
fn secrets_are_masked_unless_the_config_says_otherwise() {
    let key = "-----BEGIN PRIVATE KEY-----\nMADEUPMADEUPMADEUPMADEUPMADEUP\n-----END PRIVATE KEY-----\n";
    let project = Project::with(&[(".env.example", "PAY_HOST=shown-host\nPAY_TOKEN=hidden-1\n"), ("pay.pem", key)]);
    project.commit("Author", "2024-01-01", "Start");
    project.write(".env", "PAY_HOST=hidden-2\r\n");
    project.write(".env-live", "PAY_HOST: hidden-3\n");
    let shown = || ["/PAY_/", "/MADE.P/"].map(|regex| project.ask(regex)["hits"].to_string()).concat();
    let masked = shown();
    assert!(masked.contains("shown-host") && masked.contains("pay.pem"), "{masked}");
    assert!(!masked.contains("hidden") && !masked.contains("MADEUP"), "{masked}");
    project.configure(json!({"mask_secrets": false}));
    assert!(["hidden-1", "hidden-2", "MADEUP"].iter().all(|secret| shown().contains(secret)));
}

#[test]
fn an_inferred_receiver_does_not_rule_out_a_namesake() {
    let classes = "class Plain:\n    def start_tag(self): pass\nclass Listed:\n    def start_tag(self): pass\n";
    let user = "def run(rules):\n    handler = rules.match()\n    if not handler:\n        handler = Plain()\n    handler.start_tag()\n";
    let project = Project::with(&[("a.py", &format!("{classes}{user}"))]);
    has_verdict(&project.ask("who calls Listed.start_tag"), "unsure");
}

/// The process is paused for longer than a parse may take, as on a machine that is very busy.
#[cfg(target_os = "linux")]
#[test]
fn a_parse_that_was_slow_once_is_tried_again() {
    let functions: String = (0..30_000).map(|it| format!("def f{it}(a):\n    return last_one(a)\n")).collect();
    let project = Project::with(&[("big.py", &format!("{functions}def last_one(a): pass\n"))]);
    let index = project.command(&["index", "--json"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let id = index.id().to_string();
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u32>().unwrap()
    };
    crate::support::eventually("the parse has begun", || ticks() > 15);
    project.tool(&["kill", "-STOP", &id]);
    std::thread::sleep(std::time::Duration::from_millis(10_200));
    project.tool(&["kill", "-CONT", &id]);
    let status = String::from_utf8(index.wait_with_output().unwrap().stdout).unwrap();
    assert!(status.contains("big.py"), "the first parse was not given up: {status}");
    assert_eq!(hits(&project.ask("where is last_one defined"))[0]["kind"], "function");
}
