//! The tests that reach some code, and the commands that run just those.

use std::collections::BTreeMap;

use quorum_graph::query;
use quorum_graph::{Family, File, Kind, Language, Node};
use serde_json::json;

use super::{Asked, definition, item, located};
use crate::wording::{counted, listed};
use crate::{Candidate, Item, Reply};

/// Longer commands would crowd out the rest of an answer.
const MAX_SHOWN_BYTES: usize = 1_500;

pub(super) struct TestPlan<'g> {
    tests: Vec<Node<'g>>,
    pub(super) commands: Vec<String>,
    /// Shorter ones, which run whole files or packages.
    wider_commands: Vec<String>,
}

impl<'a> Asked<'a> {
    pub(super) fn tests_of_subjects(&self) -> Reply {
        match &self.subjects.meant()[..] {
            [] => Reply::default(),
            meant => self.test_plan(meant).reply(&listed(meant.iter().map(|&node| located(node)), 3)),
        }
    }

    pub(super) fn test_plan(&self, changed: &[Node<'a>]) -> TestPlan<'a> {
        let tests = query::tests_reaching(changed, self.cancelled);
        TestPlan { commands: self.commands(&tests, false), wider_commands: self.commands(&tests, true), tests }
    }

    fn commands(&self, tests: &[Node<'a>], runs_whole: bool) -> Vec<String> {
        let mut by_project: BTreeMap<(Family, &str), Vec<Node>> = BTreeMap::new();
        for &test in tests {
            let Some(family) = test.file().language().and_then(Language::family) else { continue };
            by_project.entry((family, self.project(test.path(), family))).or_default().push(test);
        }
        let command = |((family, folder), tests): ((Family, &str), Vec<Node>)| {
            let project = Project { asked: self, folder, tests, runs_whole };
            let commands = match family {
                Family::Python => vec![project.python()],
                Family::Script => vec![project.script()],
                Family::Rust => vec![project.rust()],
                Family::Go => project.go(),
                Family::Java => vec![project.java()],
            };
            let lines = commands.iter().filter_map(|words| shlex::try_join(words.iter().map(String::as_str)).ok());
            let inside =
                shlex::try_quote(&plain_path(folder)).ok().filter(|_| !folder.is_empty()).map(|it| it.into_owned());
            lines
                .map(|line| inside.as_ref().map_or(line.clone(), |inside| format!("(cd {inside} && {line})")))
                .collect::<Vec<_>>()
        };
        by_project.into_iter().flat_map(command).collect()
    }

    fn has_file(&self, folder: &str, name: &str) -> bool {
        self.graph.file_at(format!("{folder}/{name}").trim_start_matches('/')).is_some()
    }

    /// The nearest folder around a test that has a manifest.
    fn project(&self, path: &'a str, family: Family) -> &'a str {
        let manifests: &[&str] = match family {
            Family::Python => &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "manage.py"],
            Family::Script => &["package.json"],
            Family::Rust => &["Cargo.toml"],
            Family::Go => &["go.mod"],
            Family::Java => &["pom.xml", "build.gradle", "build.gradle.kts"],
        };
        let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
        let member = self.request.context.repository.member_of(path).map_or(0, |(member, _)| member.len());
        folders.find(|folder| manifests.iter().any(|name| self.has_file(folder, name))).unwrap_or(&path[..member])
    }
}

/// So that no program takes it for an option.
fn plain_path(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}

fn words(start: &[&str], rest: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut words: Vec<String> = start.iter().map(|word| (*word).to_owned()).chain(rest).collect();
    words.dedup();
    words
}

/// The chosen tests of one language under one manifest.
struct Project<'p, 'g> {
    asked: &'p Asked<'g>,
    folder: &'p str,
    tests: Vec<Node<'g>>,
    runs_whole: bool,
}

impl<'g> Project<'_, 'g> {
    fn path(&self, test: Node) -> String {
        plain_path(test.path()[self.folder.len()..].trim_start_matches('/'))
    }

    fn mentions(&self, manifest: &str, word: &str) -> bool {
        let texts = [format!("{}/{manifest}", self.folder), manifest.to_owned()];
        let read = |path: &String| quorum_index::read_inside(&self.asked.request.repo, path.trim_start_matches('/'));
        texts.iter().filter_map(read).any(|bytes| quorum_index::decode(&bytes).contains(word))
    }

    fn imports(&self, package: &str) -> bool {
        self.tests.iter().flat_map(|test| test.file().outside_imports()).any(|import| import.specifier == package)
    }

    /// The tests, with a file or a class in place of all its cases.
    fn folded(&self) -> Vec<Node<'g>> {
        let of_file = |tests: &[Node<'g>]| {
            let file: File = tests[0].file();
            let is_whole = self.runs_whole
                || file.definitions().filter(|&it| query::is_test_case(it)).all(|case| tests.contains(&case));
            let in_class = |test: &&Node| test.parent().is_some_and(|class| tests.contains(&class));
            if is_whole { vec![file.node()] } else { tests.iter().filter(|it| !in_class(it)).copied().collect() }
        };
        self.tests.chunk_by(|a, b| a.file().id == b.file().id).flat_map(of_file).collect()
    }

    fn python(&self) -> Vec<String> {
        let is_unittest = self.tests.iter().all(|test| test.parent().unwrap_or(*test).kind() == Kind::Class)
            && (self.imports("unittest") || self.imports("django.test"))
            && !self.imports("pytest")
            && !["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"].iter().any(|it| self.mentions(it, "pytest"));
        // A mixin's cases run only in its heirs, and to name one is an error.
        let is_collected = |test: &Node| test.parent().is_none_or(query::is_test_class);
        let id = |test: Node| match (is_unittest, test.is_file()) {
            (true, true) => self.path(test).trim_end_matches(".py").replace('/', "."),
            (true, false) => {
                format!("{}.{}", self.path(test).trim_end_matches(".py").replace('/', "."), test.qualified())
            }
            (false, true) => self.path(test),
            (false, false) => format!("{}::{}", self.path(test), test.qualified().replace('.', "::")),
        };
        let runner: &[&str] = match (is_unittest, self.asked.has_file(self.folder, "manage.py")) {
            (true, true) => &["python", "manage.py", "test"],
            (true, false) => &["python", "-m", "unittest"],
            _ => &["pytest"],
        };
        words(runner, self.folded().into_iter().filter(is_collected).map(id))
    }

    fn script(&self) -> Vec<String> {
        let uses = |runner: &str| self.imports(runner) || self.mentions("package.json", runner);
        let runner: &[&str] = match () {
            _ if self.imports("@playwright/test") => &["npx", "playwright", "test"],
            _ if uses("vitest") => &["npx", "vitest", "run"],
            _ if self.imports("node:test") => &["node", "--test"],
            _ if uses("mocha") && !uses("jest") => &["npx", "mocha"],
            _ => &["npx", "jest", "--runTestsByPath"],
        };
        words(runner, self.tests.iter().map(|&test| self.path(test)))
    }

    fn rust(&self) -> Vec<String> {
        if self.runs_whole {
            return words(&["cargo", "test"], []);
        }
        words(&["cargo", "test", "--"], self.tests.iter().map(|test| test.qualified().replace('.', "::")))
    }

    fn go(&self) -> Vec<Vec<String>> {
        let mut packages: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for &test in &self.tests {
            let package = self.path(test).rsplit_once('/').map_or(".".to_owned(), |(folder, _)| format!("./{folder}"));
            packages.entry(package).or_default().push(test.name());
        }
        let command = |(package, names): (String, Vec<&str>)| match self.runs_whole {
            true => words(&["go", "test", &package], []),
            false => words(&["go", "test", &package, "-run"], [format!("^({})$", names.join("|"))]),
        };
        packages.into_iter().map(command).collect()
    }

    fn java(&self) -> Vec<String> {
        let id = |test: Node, mark: char| {
            let class = |class: Node| class.qualified().replace('.', "$");
            match test.parent().filter(|_| test.kind() == Kind::Method) {
                Some(holder) => format!("{}{mark}{}", class(holder), test.name()),
                None if test.is_file() => {
                    test.path().rsplit('/').next().unwrap_or_default().trim_end_matches(".java").to_owned()
                }
                None => class(test),
            }
        };
        if self.asked.has_file(self.folder, "pom.xml") {
            let ids: Vec<String> = self.folded().into_iter().map(|test| id(test, '#')).collect();
            return words(&["mvn", "test"], [format!("-Dtest={}", ids.join(","))]);
        }
        words(&["gradle", "test"], self.folded().into_iter().flat_map(|test| ["--tests".to_owned(), id(test, '.')]))
    }
}

impl TestPlan<'_> {
    fn cases(&self) -> impl Iterator<Item = Node<'_>> {
        let has_own_cases = |class: &Node| class.kind() == Kind::Class && query::overridden(*class).is_empty();
        self.tests.iter().copied().filter(move |test| !has_own_cases(test))
    }

    pub(super) fn items(&self) -> Vec<Item> {
        self.cases().map(item).collect()
    }

    pub(super) fn summary(&self, what: &str) -> String {
        let files = self.tests.chunk_by(|a, b| a.file().id == b.file().id).count();
        let named = self.cases().filter(|test| !test.is_file()).count();
        let verdict = match (named, self.tests.iter().filter(|test| test.is_file()).count()) {
            (0, 0) => return format!("No test reaches {what}."),
            (0, whole) => format!("Tests that reach {what}: {}.", counted(whole, "file")),
            (_, 0) => format!("Tests that reach {what}: {named} in {}.", counted(files, "file")),
            (_, whole) => format!(
                "Tests that reach {what}: {named} in {}, and all of {whole} more.",
                counted(files - whole, "file")
            ),
        };
        let run = |command: &String| format!("\nRun: {command}");
        let long = " The commands that run just those are long, and are under `report.commands` in the JSON.";
        match [&self.commands, &self.wider_commands].map(|commands| commands.iter().map(run).collect::<String>()) {
            [exact, _] if exact.len() <= MAX_SHOWN_BYTES => verdict + &exact,
            [_, wider] if wider.len() <= MAX_SHOWN_BYTES => verdict + long + " This runs their whole files." + &wider,
            _ => verdict + long,
        }
    }

    pub(super) fn reply(&self, what: &str) -> Reply {
        let hit = |test| Candidate { tier: Some(0), brief: true, ..definition(test) };
        let report = Some(json!({"commands": self.commands}));
        Reply {
            summary: Some(self.summary(what)),
            tests: Some(self.items()),
            report,
            ..Reply::new(self.cases().map(hit).collect())
        }
    }
}
