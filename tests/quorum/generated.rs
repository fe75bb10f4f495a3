//! In the shapes that generated code has, a file reads few of the others. An update must still notice each that counts.

use std::fs;

use crate::support::Project;

/// Makes each edit in turn, and gives the file of the definition that `caller` then calls. An empty text deletes.
fn callees_after(project: &Project, caller: &str, edits: &[(&str, &str)]) -> Vec<String> {
    let mut callees = Vec::new();
    project.text(&["index"]);
    for (path, text) in edits {
        if text.is_empty() {
            fs::remove_file(project.repo.join(path)).unwrap();
        } else {
            project.write(path, text);
        }
        let updated = project.text(&["export"]);
        let rebuilt = Project { repo: project.repo.clone(), ..Project::with(&[]) }.text(&["export"]);
        assert_eq!(updated, rebuilt, "after {path}: {text}");
        let mut edges = updated.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let call = edges.find(|edge| edge["kind"] == "calls" && edge["from"]["name"] == caller);
        callees.push(call.map_or("none".to_owned(), |edge| edge["to"]["path"].as_str().unwrap().to_owned()));
    }
    callees
}

#[test]
fn a_name_behind_a_large_barrel() {
    let stars: String = (0..40).map(|at| format!("export * from './f{at}'\n")).collect();
    let project = Project::with(&[
        ("app.ts", "import { tool } from './lib'\nexport function main() { tool() }\n"),
        ("lib/index.ts", &stars),
    ]);
    for at in 0..39 {
        project.write(&format!("lib/f{at}.ts"), format!("export function g{at}() {{}}\n"));
    }
    let tool = "export function tool() {}\n";
    let edits = [
        ("lib/f39/index.ts", tool),
        ("lib/f39.ts", "export function other() {}\n"),
        ("lib/deep.ts", tool),
        ("lib/f20.ts", "export * from './deep'\n"),
        ("lib/f20.ts", "export * from './deep'\nexport function tool() {}\n"),
        ("lib/f30.ts", tool),
        ("lib/f30.ts", ""),
        ("lib/index.ts", &stars.replace("f20", "f21")),
    ];
    assert_eq!(
        callees_after(&project, "main", &edits),
        ["lib/f39/index.ts", "none", "none", "lib/deep.ts", "lib/f20.ts", "lib/f30.ts", "lib/f20.ts", "none"]
    );
}

#[test]
fn a_method_that_moves_between_blocks() {
    let project = Project::with(&[
        ("Cargo.toml", "[package]\nname = 'm'\n"),
        ("src/lib.rs", "mod a; mod b; mod c;\nfn main(s: a::S) { s.run() }\n"),
        ("src/a.rs", "pub struct S;\n"),
        ("src/b.rs", "impl crate::a::S { pub fn walk(&self) {} }\n"),
        ("src/c.rs", "pub trait T { fn run(&self) {} }\n"),
    ]);
    let edits = [
        ("src/b.rs", "impl crate::a::S { pub fn walk(&self) {} pub fn run(&self) {} }\n"),
        ("src/b.rs", "impl crate::c::T for crate::a::S {}\n"),
        ("src/a.rs", "pub struct S;\nimpl S { pub fn run(&self) {} }\n"),
        ("src/a.rs", "pub struct S;\nimpl S { pub fn walk(&self) {} }\n"),
    ];
    assert_eq!(callees_after(&project, "main", &edits), ["src/b.rs", "src/c.rs", "src/a.rs", "src/c.rs"]);
}
