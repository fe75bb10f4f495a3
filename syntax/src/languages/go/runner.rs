//! `go test`.

use std::collections::{BTreeMap, BTreeSet};

use crate::pack::{Command, Mark, Project, Relation, Symbol, relative};

/// The constraints that the platform decides, and that no flag should claim.
const PLATFORM_TAGS: [&str; 16] = [
    "386", "amd64", "android", "arm", "arm64", "cgo", "darwin", "freebsd", "gc", "ignore", "js", "linux", "race",
    "unix", "wasm", "windows",
];

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    let mut packages: BTreeMap<(String, BTreeSet<String>), Vec<Symbol>> = BTreeMap::new();
    for tests in project.by_file() {
        let path = relative(tests[0].path(), project.folder);
        let package = path.rsplit_once('/').map_or(".".to_owned(), |(folder, _)| format!("./{folder}"));
        packages.entry((package, build_tags(&project.read("", tests[0].path())))).or_default().extend(tests);
    }
    let command = |((package, tags), tests): ((String, BTreeSet<String>), Vec<Symbol>)| {
        let mut arguments = vec![package];
        if !tags.is_empty() {
            arguments.extend(["-tags".to_owned(), Vec::from_iter(tags).join(",")]);
        }
        let starters: Option<Vec<Vec<&str>>> = tests.iter().map(|&test| starters(test)).collect();
        if let Some(starters) = starters
            && !project.runs_whole
        {
            let mut names = starters.concat();
            let mut seen = BTreeSet::new();
            names.retain(|name| seen.insert(*name));
            arguments.extend(["-run".to_owned(), format!("^({})$", names.join("|"))]);
        }
        Command::new(project.folder, &["go", "test"], arguments)
    };
    packages.into_iter().map(command).collect()
}

/// The names that `-run` knows a test by. None if only the whole package is sure to run it.
fn starters(test: Symbol<'_>) -> Option<Vec<&str>> {
    if test.is_file() || test.name() == "TestMain" {
        return None;
    }
    let suite = match test.parent() {
        Some(holder) => holder.related(Relation::Extended).next()?,
        None if test.kind().is_type() => test,
        None => return Some(vec![test.name()]),
    };
    // A suite's methods are run by the test function that makes the suite.
    let users = suite.related(Relation::Users);
    let names: Vec<&str> =
        users.filter(|&it| it.parent().is_none() && it.has(Mark::TestCase)).map(Symbol::name).collect();
    (!names.is_empty() && !names.contains(&"TestMain")).then_some(names)
}

/// The tags that its `//go:build` line asks for.
fn build_tags(source: &str) -> BTreeSet<String> {
    let mut head = source.lines().take_while(|line| !line.starts_with("package "));
    let constraint = head.find_map(|line| line.strip_prefix("//go:build ")).unwrap_or_default();
    let words = constraint.split(|c: char| c.is_whitespace() || "()&|".contains(c));
    let is_wanted = |tag: &&str| {
        !(tag.is_empty() || tag.starts_with('!') || tag.starts_with("go1.") || PLATFORM_TAGS.contains(tag))
    };
    words.filter(is_wanted).map(str::to_owned).collect()
}
