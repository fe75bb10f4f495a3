//! CMake, Meson, Bazel and Make, with GoogleTest's filter or CTest's.

use crate::pack::{Command, Mark, Project, Symbol, escaped};

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    let top_with = |name: &str| project.folders().filter(|folder| project.has_file(folder, name)).last();
    let cases: Option<Vec<Symbol>> =
        project.tests.iter().map(|&test| cases(test)).collect::<Option<Vec<_>>>().map(|all| all.concat());
    let cases = cases.unwrap_or_default();
    let is_google = !cases.is_empty() && cases.iter().all(|case| case.parent().is_some());
    let filter = cases.iter().map(google_pattern).collect::<Vec<_>>().join(":");
    let variable = format!("GTEST_FILTER={filter}");
    let start: &[&str] = if is_google { &["env", &variable] } else { &[] };
    let run = |folder, words: &[&str]| Command::new(folder, start, words.iter().map(|word| (*word).to_owned()));
    if let Some(root) = top_with("CMakeLists.txt") {
        // CTest knows a case by its name only if CMake was told to look for them.
        let knows_cases =
            project.folders().any(|folder| project.read(folder, "CMakeLists.txt").contains("_discover_tests"));
        let names = cases.iter().map(|case| escaped(&case.qualified("."))).collect::<Vec<_>>().join("|");
        let mut test = run(root, &["ctest", "--test-dir", "build", "--output-on-failure"]);
        test.words.extend(["-R".to_owned(), names].into_iter().filter(|_| knows_cases && !cases.is_empty()));
        return vec![
            Command::new(root, &["cmake", "-B", "build"], []),
            Command::new(root, &["cmake", "--build", "build"], []),
            test,
        ];
    }
    if let Some(root) = top_with("meson.build") {
        return vec![
            Command::new(root, &["meson", "setup", "build"], []),
            run(root, &["meson", "test", "-C", "build"]),
        ];
    }
    if project.has_file(project.folder, "BUILD.bazel") {
        return vec![Command::new(
            project.folder,
            &["bazel", "test", ":all"],
            is_google.then(|| format!("--test_filter={filter}")),
        )];
    }
    let target =
        ["test", "check"].into_iter().find(|it| project.read(project.folder, "Makefile").contains(&format!("\n{it}:")));
    Vec::from_iter(target.map(|target| run(project.folder, &["make", target])))
}

/// None if it has none, and so is a program of its own.
fn cases(test: Symbol<'_>) -> Option<Vec<Symbol<'_>>> {
    let all: Vec<Symbol> =
        std::iter::once(test).chain(test.descendants()).filter(|it| it.has(Mark::DeclaredTest)).collect();
    (!all.is_empty()).then_some(all)
}

/// A case with parameters has a prefix and a number around its name.
fn google_pattern(case: &Symbol) -> String {
    let name = case.qualified(".");
    format!("{name}:*/{name}/*")
}
