//! A diff's risk is right however the repository is laid out or configured.

use serde_json::Value;

use crate::support::{Project, hits, ran, says};

const PAY: (&str, &str) = ("pay.py", "def take_fee(): pass\ndef keep(): pass\n");
const CART: (&str, &str) = ("cart.py", "from pay import take_fee\ndef buy(): take_fee()\n");
const WITHOUT_FEE: &str = "def keep(): pass\n";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.commit("Author", "2024-01-01", "Start");
    project
}

fn diff(project: &Project) -> Value {
    project.json(&["affected", "--diff"])
}

fn risk(project: &Project) -> Value {
    diff(project)["report"]["risk"]["level"].clone()
}

#[test]
fn a_call_is_broken_although_a_namesake_is_left() {
    let store = |name: &str| {
        format!("class Store:\n    def {name}(self): pass\nclass Client:\n    def flip_star(self): pass\n")
    };
    let project = committed(&[("store.py", &store("flip_star")), ("api.py", "def handle(it): it.flip_star()\n")]);
    project.write("store.py", store("toggle"));
    let answer = diff(&project);
    assert_eq!(answer["report"]["risk"]["level"], "high");
    assert_eq!((&hits(&answer)[0]["name"], &hits(&answer)[0]["direct"]), (&"handle".into(), &true.into()));
}

#[test]
fn an_old_name_in_a_template_or_after_a_schema_change_is_a_loose_end() {
    let project = committed(&[
        PAY,
        ("page.html", "{{ take_fee }}\n"),
        ("schema.prisma", "model User {\n  dailyLimit Int\n}\n"),
        ("user.ts", "export const limitOf = (user) => user.dailyLimit;\n"),
    ]);
    project.write("pay.py", WITHOUT_FEE);
    project.write("schema.prisma", "model User {\n  quota Int\n}\n");
    let answer = diff(&project);
    assert_eq!((&answer["verdict"], &answer["report"]["risk"]["level"]), (&"unsure".into(), &"medium".into()));
    assert_eq!(hits(&answer).iter().map(|hit| &hit["path"]).collect::<Vec<_>>(), ["user.ts", "page.html"]);
}

#[test]
fn a_submodule_has_its_changes_and_its_history() {
    let library = committed(&[PAY]);
    let project = committed(&[("cart.py", "from lib.pay import take_fee\ndef buy(): take_fee()\n")]);
    project.tool(&[
        "git",
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        library.repo.to_str().unwrap(),
        "lib",
    ]);
    project.commit("Other", "2024-02-01", "Add the library");
    says(&project.ask("who last changed lib/pay.py")["summary"], "Author");
    project.write("lib/pay.py", WITHOUT_FEE);
    assert_eq!(risk(&project), "high");
}

#[test]
fn source_that_git_calls_binary_has_its_old_side() {
    let project = committed(&[PAY, CART, (".gitattributes", "pay.py -diff\n")]);
    project.write("pay.py", WITHOUT_FEE);
    assert_eq!(risk(&project), "high");

    let utf16 = |text: &str| {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let project = Project::with(&[CART]);
    project.write("pay.py", utf16(PAY.1));
    project.commit("Author", "2024-01-01", "Start");
    project.write("pay.py", utf16(WITHOUT_FEE));
    assert_eq!(risk(&project), "high");
}

#[test]
fn a_tracked_file_that_is_ignored_is_compared_like_any_other() {
    let project = committed(&[PAY, CART]);
    project.write(".gitignore", "pay.py\n");
    project.commit("Author", "2024-01-02", "Ignore");
    project.write("pay.py", format!("{}# A remark.\n", PAY.1));
    assert_eq!(risk(&project), "low");
    project.write("pay.py", WITHOUT_FEE);
    assert_eq!(risk(&project), "high");
}

#[test]
fn large_data_is_only_named_and_a_touched_file_is_not_even_that() {
    let rows = |word: &str| format!("1,{word}\n").repeat(200_000);
    let project = committed(&[PAY, CART, ("edited.csv", &rows("old")), ("touched.csv", &rows("old"))]);
    project.write("pay.py", WITHOUT_FEE);
    project.write("edited.csv", rows("new"));
    project.tool(&["touch", "-t", "202001010000", "touched.csv"]);
    let report = &diff(&project)["report"];
    assert_eq!((&report["risk"]["level"], &report["other_files"]), (&"high".into(), &["edited.csv"].into()));
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_removed() {
    let project = committed(&[("far/pay.py", PAY.1), ("near/cart.py", "from far.pay import take_fee\ntake_fee()\n")]);
    project.write("far/pay.py", format!("{}def more(): pass\n", PAY.1));
    project.commit("Author", "2024-01-02", "More");
    project.tool(&["git", "sparse-checkout", "set", "near"]);
    assert_eq!(project.json(&["affected", "--diff", "HEAD~1"])["changed"], serde_json::json!([]));
}

#[test]
fn the_users_git_config_changes_no_answer() {
    let project = committed(&[PAY, CART]);
    let questions = ["when was take_fee added", "which files change most", "who wrote pay.py"];
    let summaries = || questions.map(|question| project.ask(question)["summary"].clone());
    let plain = summaries();
    for setting in
        [["color.ui", "always"], ["log.showRoot", "false"], ["grep.fullName", "true"], ["log.mailmap", "false"]]
    {
        project.tool(&[&["git", "config"], &setting[..]].concat());
    }
    assert_eq!(summaries(), plain);
}

#[cfg(unix)]
#[test]
fn a_git_that_is_too_old_is_refused() {
    let project = committed(&[PAY]);
    project.write("bin/git", "#!/bin/sh\necho git version 2.30.9\n");
    project.tool(&["chmod", "+x", "bin/git"]);
    let refused = ran(project.command(&["affected", "--diff"]).env("PATH", project.repo.join("bin")));
    refused.refuses(1, &["2.30.9 is too old", "2.31"]);
}

#[test]
fn ignore_rules_are_read_as_git_reads_them() {
    let project = committed(&[(".gitignore", "{a,b}.py\n"), ("a.py", "def in_a(): pass\n"), ("own-rules", "c.py\n")]);
    project.tool(&["git", "config", "core.excludesFile", "own-rules"]);
    project.write("c.py", "def in_c(): pass\n");
    assert_eq!(project.ask("in_a")["verdict"], "found");
    assert!(hits(&project.ask("in_c")).is_empty());
}

#[test]
fn a_deleted_template_leaves_the_lines_that_name_it() {
    let project = committed(&[("shop/base.html", "<html>\n"), ("views.py", "def page(): render('shop/base.html')\n")]);
    std::fs::remove_file(project.repo.join("shop/base.html")).unwrap();
    let answer = diff(&project);
    assert_eq!((&answer["verdict"], &hits(&answer)[0]["name"]), (&"unsure".into(), &"page".into()));
}

#[test]
fn config_that_git_inherits_from_the_environment_is_kept() {
    let project = committed(&[PAY, CART]);
    project.tool(&["git", "config", "filter.shout.clean", "false"]);
    project.write("scratch.txt", "not for git\n");
    std::fs::write(project.scratch.path().join("rules"), "scratch.txt\n").unwrap();
    let mut command = project.command(&["affected", "--diff", "--json"]);
    command.envs([("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "core.excludesFile")]);
    let answer = ran(command.env("GIT_CONFIG_VALUE_0", project.scratch.path().join("rules"))).stdout;
    assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["report"]["other_files"], serde_json::json!([]));
    assert_eq!(diff(&project)["report"]["other_files"], serde_json::json!(["scratch.txt"]));
}

#[test]
fn an_old_side_that_a_partial_clone_lacks_is_no_low_risk() {
    let origin = committed(&[PAY, CART]);
    origin.write("pay.py", WITHOUT_FEE);
    origin.commit("Author", "2024-01-02", "Drop the fee");
    origin.tool(&["git", "config", "uploadpack.allowFilter", "true"]);
    let project = Project::with(&[]);
    project.tool(&["git", "clone", "--quiet", "--filter=blob:none", &format!("file://{}", origin.repo.display()), "."]);
    project.run(&["affected", "--diff", "HEAD~1"]).refuses(1, &["partial clone"]);
    project.tool(&["git", "diff", "HEAD~1"]);
    assert_eq!(project.json(&["affected", "--diff", "HEAD~1"])["report"]["risk"]["level"], "high");
}
