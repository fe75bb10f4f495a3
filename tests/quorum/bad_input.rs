//! Each mistake gets its cause and the right exit status.

use std::process::Stdio;

use crate::support::{Project, ran};

#[test]
fn a_missing_folder() {
    let project = Project::with(&[("file.txt", "")]);
    ran(project.bare_command().args(["search", "x", "--repo", "no/such/folder"]))
        .refuses(2, &["no/such/folder", "--repo"]);
    ran(project.bare_command().args(["status", "--repo"]).arg(project.repo.join("file.txt"))).refuses(2, &["file.txt"]);
}

#[test]
fn the_home_folder_is_not_indexed_unasked() {
    let project = Project::with(&[]);
    ran(project.bare_command().env("HOME", &project.repo).current_dir(&project.repo).arg("status"))
        .refuses(2, &["is not a project"]);
}

#[test]
fn a_bad_question() {
    let project = Project::fixture("lending");
    project.run(&["search", " "]).refuses(2, &["the question is empty"]);
    project.run(&["explain", ""]).refuses(2, &["the question is empty"]);
    let words = "word ".repeat(20_000);
    project.run(&["search", &words, &words, &words]).refuses(2, &["over the limit of 256 KB"]);
    project.run(&["search", r"def\s+(oops"]).refuses(2, &["unclosed group", "double quotes"]);
    project.run(&["search", r"/(\w{100}){500}/"]).refuses(2, &["limit"]);
    project.run(&["search", "**/*.{ts"]).refuses(2, &["the glob **/*.{ts is not valid"]);
}

#[test]
fn a_bad_option() {
    let project = Project::fixture("lending");
    project
        .run(&["search", "x", "--experts", "grep,oracle"])
        .refuses(2, &["`oracle`", "graph, grep, history, notes, semantic, symbol"]);
    project.run(&["search", "x", "--class", "vague"]).refuses(2, &["vague", "blast-radius"]);
    project.run(&["search", "x", "--scope", "{a"]).refuses(2, &["the scope is not a valid glob"]);
    project.run(&["search", "x", "--limit", "0"]).refuses(2, &["--limit"]);
}

#[test]
fn a_bad_line_for_classify() {
    let project = Project::with(&[("lines", "{\"question\": \"fine\"}\nwho calls save\n")]);
    let output = ran(project.command(&["classify"]).stdin(std::fs::File::open(project.repo.join("lines")).unwrap()));
    output.refuses(2, &["stdin, line 2"]);
    assert_eq!(output.stdout.lines().count(), 1);
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let project = Project::fixture("harness");
    for arguments in [&["export"][..], &["search", "Expert"], &["receipts"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = ran(project.command(arguments).stdout(Stdio::from(writer)));
        assert_eq!((output.code, &*output.stderr), (Some(0), ""), "{arguments:?}");
    }
}
