//! Jest, Vitest, Playwright, Mocha, Karma and Node's own runner.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::pack::{Command, Project, Relation, Symbol, relative};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runner {
    Jest,
    Vitest,
    Mocha,
    Karma,
    Node,
    Playwright,
}

/// The runners whose tests need no import, by their packages.
const GLOBAL: [(&str, Runner); 4] =
    [("jest", Runner::Jest), ("vitest", Runner::Vitest), ("mocha", Runner::Mocha), ("karma", Runner::Karma)];
const IMPORTED: [(&str, Runner); 4] = [
    ("@playwright/test", Runner::Playwright),
    ("vitest", Runner::Vitest),
    ("@jest/globals", Runner::Jest),
    ("node:test", Runner::Node),
];
const GLOB_SIGNS: &str = "[](){}*?!+@";

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    let (home, usual) = usual_runner(project).unwrap_or((project.folder, Runner::Jest));
    let mut paths: BTreeMap<(Runner, &str), Vec<String>> = BTreeMap::new();
    for tests in project.by_file() {
        let runner = imported_runner(tests[0].file()).unwrap_or(usual);
        let folder = if runner == usual { home } else { project.folder };
        paths.entry((runner, folder)).or_default().push(relative(tests[0].path(), folder));
    }
    let mut commands = Vec::new();
    for ((runner, folder), paths) in paths {
        let command = |start: &[&str], argument: fn(&str) -> String| {
            Command::new(folder, start, paths.iter().map(|path| argument(path)))
        };
        match runner {
            Runner::Jest => commands.push(command(&["npx", "jest", "--runTestsByPath"], str::to_owned)),
            Runner::Vitest => commands.push(command(&["npx", "vitest", "run"], str::to_owned)),
            Runner::Mocha => commands.push(command(&["npx", "mocha"], str::to_owned)),
            Runner::Karma => {
                commands.push(command(&["npx", "ng", "test", "--watch=false"], |it| format!("--include={it}")))
            }
            Runner::Playwright => commands.push(command(&["npx", "playwright", "test"], as_regex)),
            // `--test` takes globs, though only in some versions. A file that is run by itself runs its tests in all.
            Runner::Node if paths.iter().any(|path| path.contains(|c| GLOB_SIGNS.contains(c))) => {
                commands.extend(paths.iter().map(|path| Command::new(folder, &["node"], [path.clone()])));
            }
            Runner::Node => commands.push(command(&["node", "--test"], str::to_owned)),
        }
    }
    commands
}

fn as_regex(path: &str) -> String {
    let escaped = |c: char| "[](){}*?+^$|".contains(c).then_some('\\').into_iter().chain([c]);
    path.chars().flat_map(escaped).collect()
}

/// A test may get `test` through a file of fixtures.
fn imported_runner(file: Symbol) -> Option<Runner> {
    let own = IMPORTED.iter().find(|(package, _)| file.imports(package)).map(|(_, runner)| *runner);
    let mut names = file.related(Relation::Imported);
    own.or_else(|| names.any(|it| it.name() == "test" && it.imports(IMPORTED[0].0)).then_some(Runner::Playwright))
}

/// That of the nearest package that has one, with its folder. Its `test` script says more than its dependencies.
fn usual_runner<'g>(project: &Project<'_, 'g>) -> Option<(&'g str, Runner)> {
    project.folders().find_map(|folder| {
        let manifest: Value = serde_json::from_str(&project.read(folder, "package.json")).ok()?;
        let script = manifest["scripts"]["test"].as_str().unwrap_or_default();
        let is_run = |name: &str| script.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        let has_config = |name: &str| {
            let mut extensions = ["js", "ts", "mjs", "cjs", "mts", "json"].iter();
            manifest.get(name).is_some()
                || extensions.any(|it| project.has_file(folder, &format!("{name}.config.{it}")))
        };
        let is_needed =
            |name: &str| ["devDependencies", "dependencies"].iter().any(|list| manifest[list].get(name).is_some());
        let signs: [&dyn Fn(&str) -> bool; 3] = [&is_run, &has_config, &is_needed];
        let (_, runner) = signs.iter().find_map(|sign| GLOBAL.iter().find(|(name, _)| sign(name)))?;
        Some((folder, *runner))
    })
}
