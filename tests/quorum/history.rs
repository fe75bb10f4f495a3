//! The vendor `git`, on a real repository.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, expert, hits, ran, says};

fn shop() -> Project {
    let project = Project::with(&[("cart.py", "def legacy_total():\n    return 0\n"), ("notes.txt", "")]);
    project.commit("Ada", "2023-01-05", "Start the cart");
    project.tool(&["git", "tag", "v1.0"]);
    project.write(
        "cart.py",
        "def legacy_total():\n    return 0\n\n\ndef charge(amount):\n    rate = 1\n    return amount * rate\n",
    );
    project.commit("Ben", "2023-03-01", "Charge cards\n\nInvoices took too long to be paid.\n\nSigned-off-by: Ben");
    project.tool(&["git", "tag", "v1.1"]);
    project.write("cart.py", "def charge(amount):\n    rate = 2\n    return amount * rate\n");
    project.commit("Cleo", "2024-06-30", "Double the rate, and drop the old totals");
    project
}

fn authors(answer: &Value) -> Vec<&str> {
    hits(answer).iter().filter_map(|hit| hit["author"].as_str()).collect()
}

#[test]
fn the_origin_of_a_definition_comes_with_its_reason() {
    let project = shop();
    let answer = project.ask("when was charge added");
    let (best, hash) = (&hits(&answer)[0], project.tool(&["git", "rev-parse", "v1.1"]));
    assert_eq!(
        json!([best["commit"], best["author"], best["date"], best["subject"], best["text"], best["path"]]),
        json!([
            hash.trim(),
            "Ben",
            "2023-03-01",
            "Charge cards",
            "Charge cards\nInvoices took too long to be paid.",
            "cart.py"
        ])
    );
    expect![[r#"
        The first commit of charge (cart.py:1) was written on 2023-03-01 by Ben: "Charge cards". The first tag with it is v1.1.
        1 commit changed it since."#]].assert_eq(answer["summary"].as_str().unwrap());
}

#[test]
fn each_kind_of_question_leads_with_its_own_commit() {
    let project = shop();
    let hash = project.tool(&["git", "rev-parse", "v1.0"]);
    for (question, expected, words) in [
        ("who wrote charge", &["Ben", "Cleo"][..], "Ben (2), Cleo (1)"),
        ("who last changed charge", &["Cleo", "Ben"], "2 commits changed charge"),
        ("blame cart.py line 2", &["Cleo"], "cart.py:2"),
        ("why was legacy_total removed", &["Cleo", "Ada"], "The last removal"),
        ("history of cart.py", &["Cleo", "Ben", "Ada"], "3 commits"),
        ("what changed between v1.0 and v1.1", &["Ben"], "1 commit between v1.0 and v1.1"),
        ("what changed in v1.1", &["Ben"], "1 commit in v1.1"),
        ("what changed in 2023", &["Ben", "Ada"], "2 commits in 2023"),
        ("what changed in March 2023", &["Ben"], "in March 2023"),
        ("what changed on 2023-03-01", &["Ben"], "on 2023-03-01"),
        ("what changed before 2023-03-01", &["Ada"], "before 2023-03-01"),
        ("what changed between 2023-01-05 and 2023-03-01", &["Ben", "Ada"], "2 commits"),
        ("who wrote cart.py in 2024", &["Cleo"], "By commit"),
        ("commits by Ada Lovelace", &[], "No commit by Ada Lovelace"),
        ("commits mentioning paid invoices", &["Ben"], "in the message"),
        ("commits by Ada", &["Ada"], "by Ada"),
        ("what changed since v9.9", &[], "no commit or tag named v9.9"),
        (hash.trim(), &["Ada"], "It changes cart.py, notes.txt"),
    ] {
        let answer = project.ask(question);
        assert_eq!(authors(&answer), expected, "{question}");
        says(&answer["summary"], words);
    }
    assert_eq!(hits(&project.ask("which files change most often"))[0]["detail"], "3 commits");
}

#[test]
fn a_definition_is_followed_through_a_move_and_is_gone_though_a_changelog_names_it() {
    let project = shop();
    project.write("cart.py", "def test_charge(): ...\n");
    project.write("pay/card.py", "import os\n\ndef charge(cents):\n    os.abort()\n");
    project.write("notes.txt", "legacy_total is no more.");
    project.commit("Dev", "2025-01-01", "Split the cart");
    assert_eq!(authors(&project.ask("when was charge added"))[0], "Ben");
    says(&project.ask("when was legacy_total removed")["summary"], "legacy_total was written on 2024-06-30");
}

#[test]
fn edits_that_are_not_committed_do_not_shift_the_lines() {
    let project = shop();
    project.write(
        "cart.py",
        "def fresh():\n    a = 1\n    b = 2\n\n\ndef charge(amount):\n    rate = 2\n    return amount * rate\n",
    );
    assert_eq!(authors(&project.ask("who wrote charge")), ["Ben", "Cleo"]);
    says(&project.ask("when was fresh added")["summary"], "not committed yet");
}

#[test]
fn a_folder_with_no_history_and_a_machine_with_no_git_get_a_clear_word() {
    let project = Project::with(&[("a.py", "def charge(): ...\n")]);
    says(&project.ask("when was charge added")["summary"], "is not in a git repository");
    project.tool(&["git", "init", "--quiet"]);
    says(&project.ask("when was charge added")["summary"], "has no commits");
    let answer = ran(project.command(&["search", "--json", "when was charge added"]).env("PATH", "")).stdout;
    says(&expert(&serde_json::from_str(&answer).unwrap(), "history")["error"], "git cannot be run");
}

#[cfg(unix)]
#[test]
fn neither_a_question_nor_the_repositorys_config_makes_git_run_or_write_anything() {
    let project = shop();
    let trace = project.scratch.path().join("ran");
    let program = format!("touch {}; cat", trace.display());
    project.write(".git/info/attributes", "* diff=spy filter=spy\n");
    for key in [
        "core.pager",
        "core.fsmonitor",
        "diff.external",
        "diff.spy.textconv",
        "diff.spy.command",
        "filter.spy.clean",
        "filter.spy.smudge",
        "gpg.program",
    ] {
        project.tool(&["git", "config", key, &program]);
    }
    project.tool(&["git", "config", "log.showSignature", "true"]);
    project.write("cart.py", "\ndef charge(amount):\n    rate = 2\n    return amount * rate\n");
    let option = format!("--output={}", trace.display());
    for question in [
        "when was charge added",
        "who wrote charge",
        "who wrote cart.py",
        "history of charge",
        "why was legacy_total removed",
        &option,
        &format!("commits by {option}"),
    ] {
        let answer = project.json(&["search", "--class=history", "--", question]);
        assert_eq!(expert(&answer, "history")["status"], "ok", "{question}");
        assert!(!trace.exists(), "{question}");
    }
}

#[test]
fn a_root_inside_a_repository_has_no_history_of_what_lies_outside_it() {
    let project = Project::with(&[("served/app.py", "def start(): ...\n")]);
    project.commit("Inside", "2024-01-01", "Begin");
    project.write("private/plan.txt", "take_over\n");
    project.commit("Outside", "2024-01-02", "Plan");
    let served = Project { repo: project.repo.join("served"), ..Project::with(&[]) };
    for arguments in [
        &["who wrote ../../private/plan.txt"][..],
        &["when was take_over added", "--scope", "../../private"],
        &["when was take_over added", "--scope", "!docs"],
    ] {
        let answer = served.json(&[&["search"], arguments].concat());
        assert_eq!(answer["class"], "history");
        assert!(!answer.to_string().contains("Outside"), "{answer}");
    }
}
