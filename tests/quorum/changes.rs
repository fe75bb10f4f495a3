//! What the working tree's changes break, and which tests to run.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, hits, named_by, says};

fn committed(project: Project) -> Project {
    project.commit("Author", "2024-01-01", "Start");
    project
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(project.repo.join(path)).unwrap();
    assert!(text.contains(old), "no {old:?} in {path}");
    project.write(path, text.replace(old, new));
}

fn listed(answer: &Value, list: &str, key: &str) -> Vec<String> {
    let entry = |item: &Value| format!("{} {}", item[key].as_str().unwrap(), item["qualified"].as_str().unwrap_or("-"));
    answer[list].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn a_removed_function_leads_with_what_still_uses_it() {
    let project = committed(Project::copy_of("shop"));
    replace(&project, "api/shop/checkout.py", "def price_of(sku):\n    return PRICES[sku]\n", "");
    expect![[r#"
        1 definition changed since HEAD. Risk is high: 3 uses of what is gone, 0 untouched uses of a changed signature, 4 dependents within depth 3, 0 used definitions with no test.
        Removed: price_of (was at api/shop/checkout.py:6).
        Modules: api/shop (2), web/src (1).
        2 more lie beyond depth 3.
        It breaks 1 flow:
          POST /api/v1/orders, where checkout (api/shop/checkout.py:9) uses price_of
        Documents that mention it: api/README.md:3.
        Tests that reach it: 2 in 1 file.
        Run: (cd api && pytest tests/test_orders.py)

        Still use what was removed, renamed or moved:
        api/shop/checkout.py:9  checkout  total = sum(price_of(sku) for sku in skus)  [price_of; not touched by the diff]
        api/tests/test_orders.py
          3  from shop.checkout import price_of  [price_of; not touched by the diff]
          8  test_tea_has_a_price  assert price_of("tea") == 350  [price_of; not touched by the diff]

        Depth 2, where only behaviour may change:
        api/shop/routes.py:11  create_order  return {"id": checkout(body["skus"], print)}

        Depth 3, where only behaviour may change:
        web/src/orders.ts:4  placeOrder  const reply = await fetch(`${API}/orders`, { method: "POST", body: JSON.stringify({ skus }) });  [requests, INFERRED]
        -- blast-radius · graph, grep 0 hits, symbol 0 hits; history, notes, semantic gated · fresh · receipt ID
    "#]].assert_eq(&project.text(&["search", "What do my changes break?"]));
    expect![[r#"
        **1 definition changed since HEAD. Risk is high: 3 uses of what is gone, 0 untouched uses of a changed signature, 2 dependents within depth 1, 0 used definitions with no test.**

        - Removed: price\_of (was at api/shop/checkout.py:6).
        - Modules: api/shop (1).
        - It breaks 1 flow:
          - POST /api/v1/orders, where checkout (api/shop/checkout.py:9) uses price\_of
        - Documents that mention it: api/README.md:3.
        - Tests that reach it: 2 in 1 file.

        ```sh
        (cd api && pytest tests/test_orders.py)
        ```

        #### Still use what was removed, renamed or moved

        - `api/shop/checkout.py:9` in `checkout` · `total = sum(price_of(sku) for sku in skus)` (price\_of; not touched by the diff)
        - `api/tests/test_orders.py:3` · `from shop.checkout import price_of` (price\_of; not touched by the diff)
        - `api/tests/test_orders.py:8` in `test_tea_has_a_price` · `assert price_of("tea") == 350` (price\_of; not touched by the diff)
    "#]].assert_eq(&project.text(&["affected", "--diff", "--depth", "1", "--format", "markdown"]));
}

#[test]
fn each_kind_of_change_is_told_apart() {
    let before = "def gone(): return 1\ndef old(a):\n    b = a + 1\n    return b\ndef head(a): return a\ndef body(): return 1\ndef idle():\n    return 2\ndef far():\n    return 3\n";
    let project =
        committed(Project::with(&[("a.py", before), ("crlf.py", "def f():\n    pass\n"), (".gitignore", "out.py")]));
    project.write("a.py", "def new(a):\n    b = a + 1\n    return b\ndef head(a, b): return a\ndef body(): return 2\ndef idle():\n    # Why.\n    return 2\n");
    project.write("b.py", "def far():\n    return 3\nclass Fresh:\n    def inner(self): ...\n");
    project.write("crlf.py", "\u{feff}def f():\r\n    pass\r\n");
    project.write("out.py", "def ignored(): ...\n");
    assert_eq!(
        listed(&project.json(&["affected", "--diff"]), "changed", "change"),
        ["removed gone", "renamed new", "moved far", "signature head", "body body", "added Fresh"]
    );
}

#[test]
fn uses_of_a_signature_that_the_diff_has_not_touched_make_the_risk_high() {
    let files = [
        ("a.ts", "export function f(a) {}\n"),
        ("b.ts", "import { f } from './a';\nfunction one() { f(1) }\nfunction two() {\n  f(\n    1,\n  );\n}\n"),
    ];
    let project = committed(Project::with(&files));
    project.write("a.ts", "export function f(a, b) {}\n");
    replace(&project, "b.ts", "    1,\n", "    1,\n    2,\n");
    let answer = project.json(&["affected", "--diff"]);
    let touched: Vec<_> = hits(&answer).iter().map(|hit| (hit["name"].clone(), hit["touched"].clone())).collect();
    assert_eq!(touched, [(json!("one"), json!(false)), (json!("two"), json!(true))]);
    assert_eq!(answer["report"]["risk"]["level"], "high");
    replace(&project, "b.ts", "f(1)", "f(1, 2)");
    assert_eq!(project.json(&["affected", "--diff"])["report"]["risk"]["level"], "medium");
}

#[test]
fn a_revision_means_its_merge_base() {
    let project = committed(Project::with(&[("a.py", "def a(): return 1\n"), ("b.py", "def b(): return 1\n")]));
    project.tool(&["git", "branch", "work"]);
    project.tool(&["git", "branch", "--move", "main"]);
    project.write("b.py", "def b(): return 2\n");
    project.commit("Author", "2024-01-02", "On main");
    project.tool(&["git", "switch", "--quiet", "work"]);
    project.write("a.py", "def a(): return 2\n");
    project.commit("Author", "2024-01-03", "On the branch");
    says(&project.json(&["affected", "--diff"])["summary"], "Nothing differs from HEAD");
    for answer in [project.json(&["affected", "--diff", "main"]), project.ask("what does my branch break")] {
        assert_eq!(listed(&answer, "changed", "change"), ["body a"]);
    }
    project.run(&["affected", "--diff=--output=x"]).refuses(2, &["no commit, branch or tag named --output=x"]);
    Project::with(&[("a.py", "")]).run(&["affected", "--diff"]).refuses(2, &["not in a git repository"]);
}

#[cfg(unix)]
#[test]
fn a_diff_runs_none_of_the_repository_s_filters() {
    let project =
        committed(Project::with(&[("a.py", "def a(): return 1\n"), (".gitattributes", "*.py filter=x=y diff=x\n")]));
    let mark = project.scratch.path().join("ran");
    for key in ["filter.x=y.clean", "filter.x=y.process", "diff.x.textconv", "diff.x.command"] {
        project.tool(&["git", "config", key, &format!("touch {}; cat", mark.display())]);
    }
    project.tool(&["git", "config", "filter.x=y.required", "true"]);
    project.write("a.py", "def a(): return 2\n");
    assert_eq!(listed(&project.json(&["affected", "--diff"]), "changed", "change"), ["body a"]);
    assert!(!mark.exists());
}

#[test]
fn tests_are_reached_through_fixtures_and_requests() {
    let project = committed(Project::copy_of("shop"));
    replace(&project, "api/shop/store.py", "[total]", "[total + 1]");
    let answer = project.ask("which tests should I run?");
    assert_eq!(listed(&answer, "tests", "path"), ["api/tests/test_orders.py test_an_order_can_be_read"]);
    assert_eq!(
        answer["report"]["commands"],
        json!(["(cd api && pytest tests/test_orders.py::test_an_order_can_be_read)"])
    );
    assert_eq!(
        project.ask("which tests cover find_order")["report"]["commands"][1],
        "(cd web && npx vitest run src/orders.test.ts)"
    );
}

#[test]
fn each_runner_gets_its_own_command() {
    let project = Project::with(&[
        ("py/lib.py", "def target(): ...\n"),
        (
            "py/test_it's.py",
            "import unittest\nfrom lib import target\nclass A(unittest.TestCase):\n    def setUp(self): target()\n    def test_a(self): ...\nclass B(unittest.TestCase):\n    def test_b(self): ...\n",
        ),
        ("js/lib.js", "export function target() {}\n"),
        ("js/lib.test.js", "import { target } from './lib';\nit('runs', () => target());\n"),
        ("go/go.mod", "module m\n"),
        ("go/lib/lib.go", "package lib\nfunc target() {}\n"),
        ("go/lib/lib_test.go", "package lib\nfunc TestIt() { target() }\nfunc TestOther() {}\n"),
        (
            "src/lib.rs",
            "fn target() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn runs() { super::target() }\n}\n",
        ),
        ("pom.xml", ""),
        ("src/main/java/Lib.java", "class Lib { static void target() {} }\n"),
        (
            "src/test/java/LibTest.java",
            "class LibTest {\n  @Test\n  void runs() { Lib.target(); }\n  @Test\n  void other() {}\n}\n",
        ),
    ]);
    let answer = project.ask("which tests should I run if I change target");
    let commands =
        answer["report"]["commands"].as_array().unwrap().iter().map(|it| format!("{}\n", it.as_str().unwrap()));
    expect![[r#"
        python -m unittest "py.test_it's.A"
        npx jest --runTestsByPath js/lib.test.js
        cargo test -- --exact tests::runs
        (cd go && go test ./lib -run '^(TestIt)$')
        mvn test '-Dtest=LibTest#runs'
    "#]]
    .assert_eq(&commands.collect::<String>());
}

#[test]
fn hubs_with_no_test_are_ranked_by_fan_in() {
    let code = "def tested(): ...\ndef often(): ...\ndef once(): ...\ndef a(): tested(); often(); once()\ndef b(): tested(); often()\n";
    let project = Project::with(&[("a.py", code), ("test_a.py", "from a import tested\ndef test_it(): tested()\n")]);
    assert_eq!(named_by(&project.ask("Which hubs have no test?"), "graph"), ["often", "once"]);
}

/// The lines that an answer gives as using what is gone.
fn broken_lines(project: &Project) -> Vec<String> {
    let mut answer = project.json(&["affected", "--diff"]);
    answer["hits"]
        .as_array_mut()
        .unwrap()
        .retain(|hit| hit["group"].as_str().is_some_and(|it| it.starts_with("Still use")));
    crate::support::sites(&answer)
}

#[test]
fn a_lost_import_or_export_breaks_lines_that_were_not_edited() {
    let files = [
        ("a.py", "def keep(): ...\ndef used(): ...\n"),
        ("b.py", "from a import keep, used\ndef go():\n    keep()\n    used()\n"),
        ("c.js", "function login() {}\nfunction logout() {}\nmodule.exports = {\n  login,\n  logout,\n};\n"),
        ("d.js", "const c = require('./c');\nconst enter = () => c.login();\nconst leave = () => c.logout();\n"),
    ];
    let project = committed(Project::with(&files));
    replace(&project, "b.py", "keep, used", "keep");
    replace(&project, "c.js", "  login,\n", "");
    assert_eq!(broken_lines(&project), ["b.py:4", "d.js:2"]);
    replace(&project, "b.py", "import keep\n", "import keep\nfrom outside import used\n");
    assert_eq!(broken_lines(&project), ["d.js:2"]);
}

#[test]
fn a_route_s_new_path_breaks_its_clients() {
    let project = committed(Project::copy_of("shop"));
    replace(&project, "api/shop/routes.py", "/orders", "/purchases");
    assert!(broken_lines(&project).contains(&"web/src/orders.ts:4".to_owned()));
    says(&project.json(&["affected", "--diff"])["report"]["no_longer_served"], "POST /api/v1/orders");
}

#[test]
fn overloads_are_paired_by_their_heads() {
    let owner = "class Owner {\n  void pet(String name) { a(); }\n  void pet(int id) { b(); }\n}\n";
    let user = "class User {\n  void go(Owner owner) {\n    owner.pet(\"x\");\n    owner.pet(1);\n  }\n}\n";
    let project = committed(Project::with(&[("Owner.java", owner), ("User.java", user)]));
    replace(&project, "Owner.java", "pet(String", "named(String");
    assert_eq!(listed(&project.json(&["affected", "--diff"]), "changed", "change"), ["renamed Owner.named"]);
    assert_eq!(broken_lines(&project), ["User.java:3"]);
}

#[test]
fn an_override_is_reached_only_by_tests_that_can_make_its_class() {
    let code = "class Shape:\n    def area(self): ...\nclass Disc(Shape):\n    def area(self): ...\n    def visit_rim(self): ...\nclass Box(Shape):\n    def area(self): ...\ndef total(shape: Shape): return shape.area()\n";
    let tests = "from shapes import Box, Disc, total\ndef test_disc(): total(Disc())\ndef test_box(): total(Box())\n";
    let project = Project::with(&[("shapes.py", code), ("test_shapes.py", tests)]);
    for method in ["Disc.area", "Disc.visit_rim"] {
        assert_eq!(
            listed(&project.ask(&format!("which tests cover {method}")), "tests", "path"),
            ["test_shapes.py test_disc"]
        );
    }
}
