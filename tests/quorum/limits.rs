//! Extreme input, under a cap on memory and on processor time.

use std::process::Command;

use serde_json::Value;

use crate::support::{Project, Ran, hits, named_by, ran, says, sites};

fn capped(project: &Project, arguments: &[&str]) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -t 120; ulimit -d 4000000; exec "$@""#, "sh", env!("CARGO_BIN_EXE_quorum"), "--json"]);
    shell.arg("--repo").arg(&project.repo).args(arguments);
    ran(shell.env("QUORUM_HOME", &project.home).env("RAYON_NUM_THREADS", "2"))
}

fn answer(project: &Project, arguments: &[&str]) -> Value {
    let patient = serde_json::json!({"deadline_ms": 120_000});
    project.configure(serde_json::json!({"experts": {"graph": patient, "symbol": patient, "grep": patient}}));
    let ran = capped(project, arguments);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_chain_of_fifty_thousand_calls_is_followed_to_its_end() {
    let chain: String = (0..50_000).map(|at| format!("def f{at}(): return f{}()\n", at + 1)).collect();
    let project = Project::with(&[("chain.py", &(chain + "def f50000(): ...\n"))]);
    assert_eq!(answer(&project, &["path", "f0", "f50000"])["paths"][0]["hops"].as_array().unwrap().len(), 50_001);
    says(&answer(&project, &["affected", "f50000", "--depth", "50000"])["summary"], "49999 more definitions");
}

#[test]
fn a_search_that_is_wide_enough_to_be_steered_finds_the_path_that_a_narrow_one_does() {
    let shortcuts = [
        "class Base:\n    def run(self): ...\nclass Heir(Base):\n    def run(self): goal()\ndef near(it: Base): it.run()\n",
        "class Base:\n    def __init__(self): goal()\nclass Heir(Base): ...\ndef near(): Heir()\n",
        "def near():\n    def later(): goal()\n    return 1\n",
    ];
    let decoys: String = (0..8_500).map(|at| format!("def decoy{at}(): ...\n")).collect();
    let calls: String = (0..8_500).map(|at| format!("    decoy{at}()\n")).collect();
    for shortcut in shortcuts {
        // The way round is only a little dearer, so an estimate that is too high would prefer it.
        let way_round = "def far1(): far2()\ndef far2(): far3()\ndef far3(): far4()\ndef far4(): goal()\n";
        let narrow = format!("def goal(): ...\n{shortcut}{way_round}def start():\n    far1()\n    near()\n");
        let [narrow, wide] = [narrow.clone(), format!("{decoys}{narrow}{calls}")].map(|source| {
            let found = answer(&Project::with(&[("ways.py", &source)]), &["path", "start", "goal"]);
            crate::support::hops(&found).join(" ")
        });
        assert!(narrow.starts_with("start near ") && wide == narrow, "{narrow} against {wide}");
    }
}

#[test]
fn what_is_too_deep_too_large_or_minified_is_named_and_still_searched_as_text() {
    let nested = |open: &str, close: &str| format!("{}needle{}", open.repeat(50_000), close.repeat(50_000));
    let project = Project::with(&[
        ("deep.py", &format!("def before(): ...\nx = {}\ndef after(): before()\n", nested("[", "]"))),
        ("deep.ts", &format!("const x = {};\n", nested("[\n", "]"))),
        ("bundle.js", &format!("{}needle()", "var a=f(1);".repeat(100_000))),
        ("huge.py", &format!("{}needle\n", "# padding\n".repeat(900_000))),
    ]);
    let status = answer(&project, &["status"]);
    says(&status["skipped"], r#""bundle.js","reason":"minified"#);
    says(&status["skipped"], r#""huge.py","reason":"over 8 MB"#);
    says(&status["partial"], r#""deep.py","reason":"nested over 2,000"#);
    says(&status["partial"], r#""deep.ts","reason":"nested over 2,000"#);
    assert_eq!(sites(&answer(&project, &["search", "needle"])).len(), 4);
    assert_eq!(named_by(&answer(&project, &["search", "who calls before"]), "symbol"), ["after"]);
}

#[test]
fn cycles_of_exports_and_of_bases_end() {
    let project = Project::with(&[
        (
            "a.ts",
            "export * from './b';\nexport { x } from './b';\nimport { B } from './b';\nexport class A extends B { go() {} }",
        ),
        (
            "b.ts",
            "export * from './a';\nexport { x } from './a';\nimport { A } from './a';\nexport class B extends A {}",
        ),
        ("c.ts", "import { x, y, B } from './a';\nexport function run() { x(); y(); new B().go(); new B().stop(); }"),
    ]);
    assert_eq!(named_by(&answer(&project, &["search", "who calls A.go"]), "symbol"), ["run"]);
    assert_eq!(hits(&answer(&project, &["search", "what extends A"]))[0]["name"], "B");
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let project = Project::with(&[("a.py", "")]);
    let words = "word ".repeat(20_000);
    capped(&project, &["search", &words, &words, &words]).refuses(2, &["256 KB"]);
    capped(&project, &["search", r"/(\w{900}){900}/"]).refuses(2, &["size limit"]);
    let blob = "WITH RECURSIVE b(x) AS (SELECT 'x' UNION ALL SELECT x || x FROM b) SELECT max(length(x)) FROM b";
    capped(&project, &["receipts", "--sql", blob]).refuses(2, &["too large"]);
}

#[test]
fn a_chain_that_the_depth_limit_cuts_at_any_node_is_named_in_every_language() {
    let project = Project::with(&[]);
    for (extension, before, after) in [
        ("py", "def f(a):\n    ", "\n"),
        ("ts", "function f(a) { ", " }"),
        ("go", "package p\nfunc f(a A) { ", " }"),
        ("rs", "fn f(a: A) { ", "; }"),
        ("java", "class A { void f(A a) { Object x = ", "; } }"),
    ] {
        for (name, link) in [("calls", "\n.m()"), ("sums", " + a.b\n")] {
            let chain = if extension == "go" {
                link.replace("\n.", ".\n").replace("+ a.b\n", "+\na.b")
            } else {
                link.to_owned()
            };
            for depth in 1..=2 {
                let (open, close) = ("(".repeat(depth), ")".repeat(depth));
                project.write(
                    &format!("{name}{depth}.{extension}"),
                    format!("{before}{open}a{}{close}{after}", chain.repeat(2_100)),
                );
            }
        }
    }
    let status = answer(&project, &["status"]);
    assert_eq!(status["partial"].to_string().matches("nested over 2,000").count(), 20, "{}", status["partial"]);
}

#[test]
fn callers_say_what_was_read_only_in_part_and_what_runs_unnamed() {
    let deep = format!("fn g() {{}}\nfn f() {{ {}g(){}; }}\n", "m!(".repeat(9), ")".repeat(9));
    let project = Project::with(&[
        ("deep.rs", &deep),
        ("own.rs", "struct A;\nimpl Drop for A {\n    fn drop(&mut self) {}\n}\n"),
        ("Page.vue", "<template lang=\"pug\">\nCard(@click=\"go\")\n</template>\n"),
    ]);
    says(&answer(&project, &["search", "who calls g"])["summary"], "read only in part: Page.vue, deep.rs");
    says(&answer(&project, &["search", "who calls A.drop"])["summary"], "may call it unnamed");
}
