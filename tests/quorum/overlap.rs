//! Branches and worktrees that collide.

use serde_json::{Value, json};

use crate::support::Project;

const PAY: &str = "def charge(card):\n    return card.limit\n\n\ndef refund(card):\n    return 0\n";
const CART: &str = "class Cart:\n    def add(self):\n        return 1\n\n    def clear(self):\n        return 2\n";
const SHOP: &str = "from cart import Cart\n\ndef a():\n    Cart()\n\ndef b():\n    Cart()\n\ndef c():\n    Cart()\n";
const GIFTS: &str = "from pay import charge\n\n\ndef buy_gift(card):\n    return charge(card)\n";

fn shop() -> Project {
    let project = Project::with(&[("pay.py", PAY), ("cart.py", CART), ("shop.py", SHOP), ("README.md", "Shop\n")]);
    project.commit("Author", "2024-01-01", "Start");
    project.tool(&["git", "branch", "--move", "main"]);
    project
}

/// A branch from main. An empty text deletes its file.
fn branch(project: &Project, name: &str, files: &[(&str, &str)]) {
    project.tool(&["git", "switch", "--quiet", "--create", name, "main"]);
    for (path, text) in files {
        match *text {
            "" => std::fs::remove_file(project.repo.join(path)).unwrap(),
            text => project.write(path, text),
        }
    }
    project.commit("Author", "2024-01-02", name);
    project.tool(&["git", "switch", "--quiet", "main"]);
}

/// The kind and the name of each collision of the worst pair.
fn collisions(project: &Project, revisions: &[&str]) -> Value {
    let found = project.json(&[&["overlap"], revisions].concat());
    found["pairs"][0]["collisions"].as_array().unwrap().iter().map(|it| json!([it["kind"], it["qualified"]])).collect()
}

#[test]
fn pairs_are_ranked_and_nothing_is_checked_out() {
    let project = shop();
    branch(&project, "currency", &[("pay.py", &PAY.replace("charge(card)", "charge(card, currency)"))]);
    branch(&project, "gifts", &[("gifts.py", GIFTS), ("cart.py", &CART.replace('1', "10"))]);
    branch(&project, "limits", &[("pay.py", &PAY.replace("limit", "balance")), ("README.md", "Limits\n")]);
    branch(&project, "clearing", &[("cart.py", &CART.replace('2', "20")), ("README.md", "Clearing\n")]);
    project.write("pay.py", "def unrelated(): ...\n");
    let state = || project.tool(&["git", "status", "--short", "--branch"]) + &project.tool(&["git", "reflog"]);
    let before = state();

    let text = project.text(&["overlap", "clearing", "gifts", "currency", "limits"]);
    let base = project.tool(&["git", "rev-parse", "--short=8", "main"]);
    expect_test::expect![[r#"
        4 of 6 pairs collide.

        currency (1 file) and limits (2 files), since BASE: 1 collision.
          Same definition: charge (pay.py:1)
            currency changes its signature, and limits changes its body.

        gifts (2 files) and currency (1 file), since BASE: 1 collision.
          New use: charge (pay.py:1)
            currency changes its signature, and gifts newly uses it in buy_gift (gifts.py:5).

        gifts (2 files) and limits (2 files), since BASE: 1 collision.
          New use: charge (pay.py:1)
            limits changes its body, and gifts newly uses it in buy_gift (gifts.py:5).

        clearing (2 files) and gifts (2 files), since BASE: 1 collision.
          Same hub: Cart (cart.py:1)
            3 definitions use it. clearing changes Cart.clear, and gifts changes Cart.add.
          Both change cart.py.

        clearing (2 files) and limits (2 files), since BASE: 0 collisions.
          Both change README.md.

        Nothing was found between 1 other pair.
    "#]]
    .assert_eq(&text.replace(base.trim(), "BASE"));
    assert_eq!(state(), before);
}

#[test]
fn a_new_use_of_what_is_removed_or_renamed_collides_whichever_side_is_checked_out() {
    let project = shop();
    branch(&project, "gifts", &[("gifts.py", GIFTS)]);
    branch(&project, "removal", &[("pay.py", "")]);
    branch(&project, "rename", &[("pay.py", &PAY.replace("charge", "bill"))]);
    for checked_out in ["main", "gifts", "removal", "rename"] {
        project.tool(&["git", "switch", "--quiet", checked_out]);
        for other in ["removal", "rename"] {
            assert_eq!(collisions(&project, &["gifts", other]), json!([["new-use", "charge"]]), "{checked_out}");
        }
    }
}

#[test]
fn an_edit_inside_what_is_removed_and_two_new_namesakes_are_the_same_definition() {
    let project = shop();
    branch(
        &project,
        "one",
        &[("cart.py", "class Bag: ...\n"), ("pay.py", &format!("{PAY}\ndef tip():\n    return 1\n"))],
    );
    branch(
        &project,
        "two",
        &[("cart.py", &CART.replace('2', "20")), ("pay.py", &format!("def tip():\n    return 2\n\n{PAY}"))],
    );
    assert_eq!(
        collisions(&project, &["one", "two"]),
        json!([["same-definition", "Cart.clear"], ["same-definition", "tip"]])
    );
}

#[test]
fn what_git_merges_into_code_that_fails_collides() {
    let base = "from abc import abstractmethod\n\nclass Base:\n    def name(self):\n        return 1\n";
    let store = "package shop\n\ntype Store interface {\n\tSave() error\n}\n";
    let clock = "import time\n\ndef now():\n    return time.time()\n\n\n\ndef later(time): ...\n";
    let project = Project::with(&[
        ("pay/__init__.py", "from .cards import charge\nfrom .cards import refund\n"),
        ("pay/cards.py", PAY),
        ("base.py", base),
        ("go.mod", "module shop\n"),
        ("store.go", store),
        ("clock.py", clock),
    ]);
    project.commit("Author", "2024-01-01", "Start");
    project.tool(&["git", "branch", "--move", "main"]);
    let helper = |value: u8| {
        format!("package shop\n\nfunc init() {{ _ = {value} }}\n\nfunc Helper() int {{ return {value} }}\n")
    };
    let cases = [
        (
            ("pay/__init__.py", "from .cards import refund\n".to_owned()),
            ("gifts.py", GIFTS.to_owned()),
            ["new-use", "charge"],
        ),
        (
            ("base.py", format!("{base}\n    @abstractmethod\n    def size(self): ...\n")),
            ("box.py", "from base import Base\n\nclass Box(Base): ...\n".to_owned()),
            ["new-use", "Base.size"],
        ),
        (("one.go", helper(1)), ("two.go", helper(2)), ["same-definition", "Helper"]),
        (
            ("store.go", store.replace("}", "\tLoad() error\n}")),
            (
                "memory.go",
                "package shop\n\ntype memory struct{}\n\nfunc (memory) Save() error { return nil }\n".to_owned(),
            ),
            ["new-use", "Store.Load"],
        ),
        (
            ("clock.py", clock.replace("import time\n", "").replace("time.time()", "0")),
            ("clock.py", format!("{clock}\ndef wait():\n    time.sleep(1)\n")),
            ["new-use", "time"],
        ),
    ];
    for ((one, other, collision), number) in cases.into_iter().zip(1..) {
        let names = [format!("one{number}"), format!("other{number}")];
        branch(&project, &names[0], &[(one.0, &one.1)]);
        branch(&project, &names[1], &[(other.0, &other.1)]);
        assert_eq!(collisions(&project, &[&names[0], &names[1]]), json!([collision]));
    }
    assert_eq!(collisions(&project, &["one1", "other2"]), json!([]));
}

#[test]
fn files_that_are_not_code_are_compared_as_git_has_them() {
    let project = shop();
    project.write("data.csv", "0\n".repeat(300_000));
    project.commit("Author", "2024-01-01", "Data");
    for name in ["one", "two"] {
        project.tool(&["git", "switch", "--quiet", "--create", name, "main"]);
        project.write("data.csv", format!("{name}\n").repeat(300_000));
        project.tool(&["git", "mv", "README.md", &format!("{name}.md")]);
        project.tool(&["ln", "-s", name, "link"]);
        project.commit("Author", "2024-01-02", name);
    }
    let found = project.json(&["overlap", "one", "two"]);
    assert_eq!(found["pairs"][0]["shared_files"], json!(["README.md", "data.csv", "link"]));
    assert!(
        project.text(&["overlap", "one", "main"]).starts_with("Unsure: nothing collides in the files that were read.")
    );
}

#[test]
fn separate_work_a_cherry_pick_and_an_ancestor_do_not_collide() {
    let project = shop();
    let limits = PAY.replace("limit", "balance");
    branch(&project, "limits", &[("pay.py", &limits)]);
    branch(&project, "picked", &[("pay.py", &limits), ("new.py", "def new(): ...\n")]);
    branch(&project, "clearing", &[("cart.py", &CART.replace('2', "20"))]);
    let text = project.text(&["overlap", "main", "limits", "picked", "clearing"]);
    assert_eq!(text, "No collision was found, and no file is changed in two ways.\n");
    assert!(project.text(&["overlap", "main", "limits"]).contains("main changes nothing since"));
}

#[test]
fn a_worktree_counts_with_what_is_not_committed() {
    let project = shop();
    let worktree = project.repo.with_file_name("gifts");
    project.tool(&["git", "worktree", "add", "--quiet", "-b", "gifts", worktree.to_str().unwrap()]);
    std::fs::write(worktree.join("gifts.py"), GIFTS).unwrap();
    project.write("pay.py", PAY.replace("charge(card)", "charge(card, currency)"));
    let folders = [project.repo.to_str().unwrap(), worktree.to_str().unwrap()];
    assert_eq!(collisions(&project, &folders), json!([["new-use", "charge"]]));
    assert_eq!(collisions(&project, &["main", "gifts"]), json!([]));
}

#[test]
fn what_cannot_be_compared_is_refused_with_the_near_names() {
    let project = shop();
    branch(&project, "currency", &[("new.py", "x = 1\n")]);
    project.run(&["overlap", "main", "curency"]).refuses(2, &["named curency", "The nearest: currency"]);
    project.run(&["overlap", "main", "main"]).refuses(2, &["different revisions"]);
    project.run(&["overlap", "main", project.scratch.path().to_str().unwrap()]).refuses(2, &["not a worktree"]);
    project.tool(&["git", "switch", "--quiet", "--orphan", "apart"]);
    project.write("apart.py", "");
    project.commit("Author", "2024-01-03", "Apart");
    project.run(&["overlap", "main", "apart"]).refuses(2, &["share no commit"]);
    Project::with(&[]).run(&["overlap", "a", "b"]).refuses(2, &["not in a git repository"]);
}
