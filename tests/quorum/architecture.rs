//! Questions about the whole.

use expect_test::expect;
use serde_json::json;

use crate::support::{Project, hits, named_by, says, sites};

/// Two groups of files that call each other, and one call from the first group to the second.
fn two_groups() -> Project {
    let project = Project::with(&[]);
    for (folder, names) in [("billing", ["invoice", "ledger", "tax"]), ("mail", ["queue", "smtp", "template"])] {
        for name in names {
            let others = names.iter().filter(|other| **other != name);
            let imports: String =
                others.clone().map(|other| format!("import {{ {other} }} from './{other}';\n")).collect();
            let calls: String = others.map(|other| format!("{other}(); ")).collect();
            let bridge = if name == "invoice" { "import { queue } from '../mail/queue';\nqueue();\n" } else { "" };
            project.write(
                &format!("{folder}/{name}.ts"),
                format!("{imports}{bridge}export function {name}() {{ {calls}}}\n"),
            );
        }
    }
    project
}

#[test]
fn communities_are_named_from_their_paths_and_say_what_they_use() {
    let project = two_groups();
    let report = project.json(&["communities"])["report"].take();
    let [billing, mail] = &report["communities"].as_array().unwrap()[..] else { panic!("{report}") };
    says(&billing["name"], "billing (");
    assert_eq!(mail["files"], json!(["mail/queue.ts", "mail/smtp.ts", "mail/template.ts"]));
    assert_eq!((&billing["depends_on"][0]["name"], &mail["depends_on"]), (&mail["name"], &json!([])));
    assert_eq!(project.ask("what are the communities in this code base")["report"], report);
}

#[test]
fn a_cycle_shows_its_imports_and_says_whether_they_run_on_loading() {
    let project = Project::with(&[
        ("a.py", "from b import (\n    one,\n)\ndef two(): ...\n"),
        ("b.py", "import a\ndef one(): ...\n"),
        ("c.ts", "import type { D } from './d';\nexport class C {}\n"),
        ("d.ts", "import { C } from './c';\nexport type D = C;\n"),
        ("e.py", "import a\n"),
    ]);
    expect![[r#"
        2 import cycles among 4 files; without type-only and deferred imports, 1 among 2 files.

        Cycle 1, of 2 files:
        a.py:1  from b import (
        b.py:1  import a

        Cycle 2, of 2 files, closed only by type-only or deferred imports:
        c.ts:1  import type { D } from './d';
        d.ts:1  import { C } from './c';
        -- architecture-shape · graph; grep, history, notes, semantic, symbol gated · fresh · receipt ID
    "#]]
    .assert_eq(&project.text(&["search", "are there any circular imports?"]));
}

#[test]
fn dead_code_leaves_out_what_something_unseen_may_use() {
    let project = Project::with(&[
        (
            "app.py",
            "import outside\n\
             def _forgotten(): _forgotten()\n\
             def _in_a_string(): ...\n\
             def _used(): ...\n\
             @outside.route('/')\n\
             def handler_of_root(): _used()\n\
             class View(outside.View):\n    def render(self): ...\n\
             def main(): ...\n\
             # _forgotten is only named in this comment.\n",
        ),
        ("jobs.yaml", "nightly: app:_in_a_string\n"),
        ("lib.ts", "export function offered() {}\nfunction leftOver() {}\n"),
        ("tests/test_app.py", "def helper(): ...\n"),
    ]);
    let answer = project.ask("is there any dead code");
    assert_eq!(named_by(&answer, "graph"), ["_forgotten", "leftOver"]);
    says(&answer["summary"], "1 whose name stands elsewhere");
}

#[test]
fn an_overview_fits_on_one_screen() {
    expect![[r#"
        17 files of code (17 TypeScript) and 284 lines, with 1 test file.
        Its README.md says: Runs coding tasks: it searches for context, applies a patch, and checks the result.
        Entry points: src/index.ts, src/main.ts, main (src/main.ts:6).
        Its parts, without tests:
          src/search, 7 files (SearchRouter, ExpertId, defaultExperts); uses src/store
          src/harness, 3 files (HarnessRouter, notifyPlugins, runTask); uses src/store, src/verify, src/search
          src/*, 2 files; uses src/search, src/harness, src/store
          src/store, 2 files (Db, openDb, Outcome); uses src/search
          src/verify, 2 files (climb, Rung, LadderResult); uses src/store
        1 import cycle among 2 files, and none without type-only and deferred imports.

        Most depended on:
        src/search/expert.ts:3  Finding  [10 dependents in 5 files]
        src/store/db.ts:1  Db  [9 dependents in 6 files]
        src/search/expert.ts:9  Expert  [7 dependents in 4 files]
        src/search/expert.ts:1  ExpertId  [5 dependents in 4 files]
        src/store/db.ts:2  Db.insert  [4 dependents in 3 files]
        src/search/experts/remote.ts:3  askServer  [3 dependents in 1 file]
        src/verify/rungs.ts:3  Rung  [3 dependents in 1 file]
        src/search/router.ts:7  SearchRouter  [2 dependents in 2 files]
        src/store/receipts.ts:5  Outcome  [2 dependents in 2 files]
        src/verify/ladder.ts:5  LadderResult  [2 dependents in 2 files]
        -- architecture-shape · graph; grep, history, notes, semantic, symbol gated · fresh · receipt ID
    "#]]
    .assert_eq(&Project::fixture("harness").text(&["overview"]));
}

#[test]
fn hubs_can_be_asked_for_by_kind_and_by_folder() {
    let project = Project::fixture("harness");
    let functions = project.ask("which functions are the biggest hubs");
    assert!(hits(&functions).iter().all(|hit| hit["kind"] == "function" || hit["kind"] == "method"));
    let in_folder = project.ask("what are the hubs in src/verify");
    assert_eq!(named_by(&in_folder, "graph")[0], "Rung");
    assert!(hits(&in_folder).iter().all(|hit| hit["path"].as_str().unwrap().starts_with("src/verify/")));
}

#[test]
fn explain_lists_the_documents_that_mention_a_symbol() {
    let answer = Project::fixture("harness").json(&["explain", "emitSearchReceipt"]);
    says(&answer["summary"], "Mentioned at docs/adr/0009-search-receipts.md:5");
    says(&answer["summary"], "Cites ADR-009");
}

#[test]
fn a_bag_of_names_leads_with_the_calls_among_them() {
    let project = Project::with(&[(
        "shop.ts",
        "class OrderService { fetch() {} }\n\
         function audit(service: OrderService) { service.fetch(); }\n\
         class Service { load() {} }\n\
         function relay(service: Service) { service.load(); }\n\
         function far(service: Service) { relay(service); }\n\
         class Controller { list(service: Service) { relay(service); audit(new OrderService()); } }\n\
         class Distant { show(service: Service) { far(service); } }\n",
    )]);
    let answer = project.ask("Controller list Service");
    assert_eq!(crate::support::hops(&answer), ["Controller.list", "relay", "Service.load"]);
    assert_eq!(answer["class"], "identifier");
    assert_eq!(project.ask("Distant show Service")["paths"], json!([]), "two unnamed hops are too many");
}

#[test]
fn a_path_can_be_asked_to_pass_a_waypoint() {
    let answer = Project::fixture("harness").ask("how does HarnessRouter reach climb via reportFailure");
    assert_eq!(crate::support::hops(&answer), ["HarnessRouter.route", "reportFailure", "climb"]);
}

#[test]
fn an_end_that_may_mean_several_things_is_not_guessed() {
    let project =
        Project::with(&[("a.py", "class OrderRouterFast: ...\nclass OrderRouterSlow: ...\ndef charge(): ...\n")]);
    let answer = project.ask("how does the order router reach charge");
    assert_eq!((&answer["paths"], &answer["subjects"][0]["match"]), (&json!([]), &json!("none")));
    says(&answer["summary"], "OrderRouterFast (a.py:1), OrderRouterSlow (a.py:2)");
}

#[test]
fn callers_say_which_calls_of_the_name_stayed_unresolved() {
    let answer = Project::fixture("harness").ask("who calls Pager.flush");
    assert_eq!(
        answer["report"]["unresolved"],
        json!({"count": 1, "sites": [{"path": "src/harness/plugins.ts", "line": 18}]})
    );
    says(&answer["summary"], "1 call of that name stayed unresolved");
}

#[test]
fn a_stack_trace_leads_with_its_frames() {
    let trace = "Traceback (most recent call last):\n  File \"/srv/app/src/lending/desk.py\", line 24, in take_back\n  \
                 File \"/srv/app/src/lending/fines.py\", line 10, in fine_for\nTypeError: unsupported operand";
    let answer = Project::fixture("lending").ask(trace);
    assert_eq!(named_by(&answer, "grep")[..2], ["fine_for", "Desk.take_back"]);
    assert!(sites(&answer).contains(&"src/lending/desk.py:24".to_owned()));
}

#[test]
fn a_file_or_a_symbol_narrows_a_question_about_the_whole_or_is_said_to_be_unknown() {
    let project = Project::fixture("harness");
    assert_eq!(
        sites(&project.ask("circular imports involving src/verify/rungs.ts")),
        ["src/verify/ladder.ts:3", "src/verify/rungs.ts:1"]
    );
    says(&project.ask("circular imports involving src/main.ts")["summary"], "no import cycle");
    says(&project.ask("is runTask dead code")["summary"], "2 uses of runTask");
    says(&project.ask("dead code in src/nowhere")["summary"], "nothing named src/nowhere");
    says(&project.ask("overview of src/verify")["summary"], "2 files of code");
    assert!(named_by(&project.ask("unused exports"), "graph").contains(&"ExpertDirectory"));
}

#[test]
fn only_what_an_entry_point_offers_is_public() {
    let project = Project::with(&[
        ("package.json", r#"{"exports": {".": "./dist/index.js"}}"#),
        (
            "src/index.ts",
            "import { passed } from './a';\nexport { passed };\nexport * as b from './b';\nexport function own() {}\n",
        ),
        ("src/a.ts", "export function passed() {}\nexport function inner() {}\n"),
        ("src/b.ts", "export function starred() {}\n"),
        ("src/internal/index.ts", "export { inner } from '../a';\n"),
    ]);
    for (name, words) in [
        ("passed", "at src/index.ts:2"),
        ("starred", "at src/index.ts:3"),
        ("own", "at src/index.ts:4"),
        ("inner", "no entry point"),
    ] {
        says(&project.json(&["affected", name])["summary"], words);
    }
}

#[test]
fn calls_that_may_reach_a_method_unseen_are_named() {
    let project = Project::with(&[(
        "a.py",
        "from typing import Protocol\n\
         class Sink(Protocol):\n    def send(self): ...\n\
         class Mail:\n    def send(self): work()\n\
         def work(): ...\n\
         def typed(sink: Sink): sink.send()\n\
         def untyped(sink): sink.send()\n",
    )]);
    says(&project.ask("who calls Mail.send")["summary"], "may be more: a.py:7, a.py:8");
    says(&project.ask("what breaks if I change Mail")["summary"], "may be more: a.py:7, a.py:8");
    says(&project.ask("how does typed reach work")["summary"], "  a.py:7  def typed");
    says(&project.ask("how does untyped reach work")["summary"], "  a.py:8  def untyped");
}

#[test]
fn a_java_package_named_like_an_example_is_the_product() {
    let class = "package com.example.demo;\nimport org.slf4j.Logger;\nclass App {\n  public static void main(String[] a) {}\n  private void idle() {}\n}\n";
    let project = Project::with(&[("src/main/java/com/example/demo/App.java", class)]);
    assert_eq!(named_by(&project.json(&["dead-code"]), "graph"), ["App.idle"]);
    assert_eq!(project.json(&["overview"])["report"]["packages"], serde_json::json!(["org.slf4j"]));
}
