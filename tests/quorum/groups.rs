//! Several repositories at once.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, Ran, hits, ran, says};

fn in_group(project: &Project, members: &[&str], arguments: &[&str]) -> Ran {
    let mut command = project.bare_command();
    for member in members {
        command.arg("--repo").arg(project.repo.join(member));
    }
    ran(command.args(arguments))
}

fn answer(project: &Project, members: &[&str], question: &str) -> Value {
    serde_json::from_str(&in_group(project, members, &["--json", "search", question]).stdout).unwrap()
}

/// Each as `repository path`.
fn places(project: &Project, list: &[Value]) -> Vec<String> {
    let repo = |place: &Value| place["repo"].as_str().unwrap().replace(&format!("{}/", project.repo.display()), "");
    list.iter().map(|place| format!("{} {}", repo(place), place["path"].as_str().unwrap())).collect()
}

#[test]
fn a_click_is_followed_into_another_repository_s_table() {
    let project = Project::copy_of("shop");
    let question = "how does the checkout button reach the orders table";
    let text = in_group(&project, &["web", "api"], &["search", question]).stdout;
    expect![[r#"
        Read "checkout button" as CheckoutButton (web/src/CheckoutButton.tsx:3). Read "orders table" as insert_order (api/shop/store.py:6), find_order (api/shop/store.py:10). CheckoutButton reaches insert_order in 5 steps, with 1 HTTP request.
        web/src/CheckoutButton.tsx:8  CheckoutButton          return <button onClick={() => onClick()}>Check out</button>;
        web/src/CheckoutButton.tsx:5  CheckoutButton.onClick  const order = await placeOrder(skus);
        web/src/orders.ts:4           placeOrder              const reply = await fetch(`${API}/orders`, { method: "POST", body: JSON.stringify({ skus }) });  [POST /api/v1/orders, requests, INFERRED]
        api/shop/routes.py:11         create_order            return {"id": checkout(body["skus"], print)}
        api/shop/checkout.py:12       checkout                order_id = store.insert_order(total)
        api/shop/store.py:6           insert_order
        A name has several definitions. This is the best path among them; to pick one, use its path:line.

        api/shop/store.py:6-7  function insert_order
          6  def insert_order(total):
          7      return connection.execute("INSERT INTO orders (total) VALUES (?)", [total]).lastrowid
    "#]].assert_eq(text.rsplit_once("-- ").unwrap().0);
    let answer = answer(&project, &["web", "api"], question);
    let hops = answer["paths"][0]["hops"].as_array().unwrap();
    assert_eq!(places(&project, &hops[2..4]), ["web src/orders.ts", "api shop/routes.py"]);
    assert_eq!((&hops[3]["via"], &hops[3]["provenance"]), (&json!("requests"), &json!("INFERRED")));
}

#[test]
fn imports_cross_by_package_name_and_folders_beside_the_group_stay_out() {
    let user = "import { money } from '@acme/kit';\nexport function pay() { money() }\n";
    let project = Project::with(&[
        ("libs/kit/package.json", r#"{"name": "@acme/kit", "main": "dist/index.js"}"#),
        ("libs/kit/src/index.ts", "export function money() {}\n"),
        ("web/pay.ts", user),
        ("other/pay.ts", user),
    ]);
    let answer = answer(&project, &["libs/kit", "web"], "which other repos break if I change money");
    assert_eq!(answer["class"], "cross-repo-impact");
    says(&answer["summary"], "0 in libs/kit, 2 in web");
    assert!(places(&project, hits(&answer)).contains(&"web pay.ts".to_owned()));
    assert!(!answer.to_string().contains("other/") && answer["warnings"].is_null());
}

#[test]
fn a_missing_repository_is_reported_and_the_rest_are_searched() {
    let project = Project::copy_of("shop");
    let answer = answer(&project, &["web", "absent", "api"], "insert_order");
    assert_eq!(places(&project, &hits(&answer)[..1]), ["api shop/store.py"]);
    says(&answer["warnings"], "absent was not searched");
    in_group(&project, &["absent", "gone"], &["search", "x"]).refuses(2, &["absent", "gone"]);
}

#[test]
fn config_names_a_group_and_status_lists_it() {
    let project = Project::copy_of("shop");
    project.configure(json!({"groups": {"shop": ["../repo/web", "../repo/api"]}}));
    let status: Value =
        serde_json::from_str(&in_group(&project, &[], &["status", "--json", "--group", "shop"]).stdout).unwrap();
    assert_eq!(status["repos"][1], json!({"repo": project.repo.join("web"), "files": 4}));
    in_group(&project, &[], &["status", "--group", "shoe"]).refuses(2, &["no group `shoe`", "`shop`"]);
}

#[test]
fn history_and_diffs_come_from_each_repository() {
    let project = Project::copy_of("shop");
    for (member, author) in [("web", "Front"), ("api", "Back")] {
        Project { repo: project.repo.join(member), ..Project::with(&[]) }.commit(author, "2024-01-01", "Start");
    }
    assert_eq!(hits(&answer(&project, &["web", "api"], "who wrote insert_order"))[0]["author"], "Back");
    project.write("api/shop/routes.py", "");
    let answer = answer(&project, &["web", "api"], "what do my changes break");
    assert_eq!(places(&project, &hits(&answer)[..2]), ["api shop/main.py", "web src/orders.ts"]);
}

#[test]
fn history_reads_the_group_s_index_and_keeps_namesakes_apart() {
    let project = Project::with(&[
        ("one/app.py", "def start_engine(): ...\n"),
        ("two/app.py", "def other(): ...\n"),
        ("two/lib/run.py", "\n\ndef start_engine(): ...\n"),
    ]);
    for (member, author) in [("one", "First"), ("two", "Second")] {
        Project { repo: project.repo.join(member), ..Project::with(&[]) }.commit(author, "2024-01-01", "Begin");
    }
    for question in ["who wrote start_engine", "who wrote app.py"] {
        let answer = answer(&project, &["one", "two"], question);
        let authors: Vec<&str> = hits(&answer).iter().filter_map(|hit| hit["author"].as_str()).collect();
        assert_eq!(authors, ["First", "Second"], "{answer}");
    }
    says(&answer(&project, &["one", "two"], "who wrote start_engine")["summary"], "start_engine (lib/run.py:3)");

    assert_eq!(in_group(&project, &["one", "two"], &["index"]).code, Some(0));
    let status: Value =
        serde_json::from_str(&in_group(&project, &["one", "two"], &["status", "--json"]).stdout).unwrap();
    let indexes = std::path::Path::new(status["index"].as_str().unwrap()).parent().unwrap();
    assert_eq!(indexes.read_dir().unwrap().count(), 1);
}
