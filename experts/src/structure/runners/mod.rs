//! The shell commands that run just some tests: a file for each language.

mod go;
mod java;
mod python;
mod rust;
mod script;

use std::collections::BTreeMap;

use quorum_graph::{Family, File, Language, Node, query};

use super::Asked;

/// A program and its arguments, and the folder to run it in.
struct Command<'g> {
    folder: &'g str,
    words: Vec<String>,
}

/// The chosen tests of one language under one manifest, in the order of their files.
struct Project<'p, 'g> {
    asked: &'p Asked<'g>,
    folder: &'g str,
    tests: Vec<Node<'g>>,
    /// Whether to run their whole files, which makes for shorter commands.
    runs_whole: bool,
}

impl<'a> Asked<'a> {
    pub(super) fn commands(&self, tests: &[Node<'a>], runs_whole: bool) -> Vec<String> {
        let mut by_project: BTreeMap<(Family, &str), Vec<Node>> = BTreeMap::new();
        for &test in tests {
            let Some(family) = test.file().language().and_then(Language::family) else { continue };
            by_project.entry((family, self.project(test.path(), family))).or_default().push(test);
        }
        let mut lines = Vec::new();
        for ((family, folder), tests) in by_project {
            let project = Project { asked: self, folder, tests, runs_whole };
            let commands = match family {
                Family::Python => python::commands(&project),
                Family::Script => script::commands(&project),
                Family::Rust => rust::commands(&project),
                Family::Go => go::commands(&project),
                Family::Java => java::commands(&project),
            };
            lines.extend(commands.iter().filter_map(Command::line));
        }
        lines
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

impl<'g> Command<'g> {
    fn new(folder: &'g str, start: &[&str], rest: impl IntoIterator<Item = String>) -> Command<'g> {
        let mut words: Vec<String> = start.iter().map(|word| (*word).to_owned()).chain(rest).collect();
        words.dedup();
        Command { folder, words }
    }

    /// None if a name has a NUL in it.
    fn line(&self) -> Option<String> {
        let line = shlex::try_join(self.words.iter().map(String::as_str)).ok()?;
        if self.folder.is_empty() {
            return Some(line);
        }
        Some(format!("(cd {} && {line})", shlex::try_quote(&plain_path(self.folder)).ok()?))
    }
}

/// So that no program takes it for an option.
fn plain_path(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}

/// A path as seen from a folder around it.
fn relative(path: &str, folder: &str) -> String {
    plain_path(path[folder.len()..].trim_start_matches('/'))
}

fn imports(file: File, package: &str) -> bool {
    file.outside_imports().any(|import| import.specifier == package)
}

impl<'g> Project<'_, 'g> {
    /// Its own folder, and then each one around that.
    fn folders(&self) -> impl Iterator<Item = &'g str> + use<'g> {
        let outer = |folder: &&'g str| (!folder.is_empty()).then(|| folder.rsplit_once('/').map_or("", |it| it.0));
        std::iter::successors(Some(self.folder), outer)
    }

    /// Empty if there is no such file.
    fn read(&self, folder: &str, name: &str) -> String {
        self.asked.text(format!("{folder}/{name}").trim_start_matches('/'))
    }

    fn by_file(&self) -> impl Iterator<Item = &[Node<'g>]> {
        self.tests.chunk_by(|a, b| a.file().id == b.file().id)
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
        self.by_file().flat_map(of_file).collect()
    }
}
