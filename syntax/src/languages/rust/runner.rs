//! `cargo test`.

use crate::pack::{Command, Project, Symbol, relative};

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    let mut exact = Vec::new();
    let mut prefixes = Vec::new();
    for tests in project.by_file() {
        let module = module_of(project, tests[0]);
        let source = project.read("", tests[0].path());
        if project.runs_whole || tests[0].is_file() {
            if module.is_empty() {
                return vec![Command::new(project.folder, &["cargo", "test"], [])];
            }
            prefixes.push(module);
            continue;
        }
        let lines: Vec<&str> = source.lines().collect();
        for test in tests {
            // Such an attribute makes a module of the test, with a function for each case.
            let head = test.decorator_lines();
            let attributes = lines.get((head.start as usize).saturating_sub(1)..head.end as usize - 1);
            let has_cases = attributes
                .unwrap_or_default()
                .iter()
                .any(|it| it.contains("#[") && (it.contains("case") || it.contains("rstest")));
            let list = if has_cases { &mut prefixes } else { &mut exact };
            list.push(format!("{module}{}", test.qualified("::")));
        }
    }
    let forms: [(&[&str], _); 2] = [(&["cargo", "test", "--", "--exact"], exact), (&["cargo", "test", "--"], prefixes)];
    let forms = forms.into_iter().filter(|(_, names)| !names.is_empty());
    forms.map(|(start, names)| Command::new(project.folder, start, names)).collect()
}

/// The path of a file's module in its crate, with a final `::`. That of a crate's root is empty.
fn module_of(project: &Project, test: Symbol) -> String {
    let path = relative(test.path(), project.folder);
    let parts: Vec<&str> = path.trim_end_matches(".rs").split('/').collect();
    let is_root = |depth: usize| {
        let folder = parts[..depth].join("/");
        ["lib.rs", "main.rs"].iter().any(|root| project.has_file(project.folder, &format!("{folder}/{root}")))
    };
    let inside = match parts[..] {
        // Each file directly in these is a crate of its own.
        ["src", "bin", _] | ["tests" | "benches" | "examples", _] => &[],
        _ => &parts[(1..parts.len()).rev().find(|&depth| is_root(depth)).unwrap_or(1)..],
    };
    let modules = match inside {
        ["lib" | "main"] => &[],
        [modules @ .., "mod"] | modules => modules,
    };
    modules.iter().flat_map(|module| [module, "::"]).collect()
}
