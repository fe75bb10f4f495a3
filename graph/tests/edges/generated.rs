//! Shapes that generated code has. What one file reads must not grow with the number of its kind.

use quorum_graph::EdgeKind;

use crate::{edges_of, graph_of};

/// `fixture` makes a repository of a size. One file may name all others, and so may read more.
fn check_linear(fixture: impl Fn(usize) -> String, calls: &[&str]) {
    let most_reads = |size| {
        let mut reads = graph_of(&fixture(size)).read_counts();
        reads.sort_unstable();
        reads[reads.len() - 2]
    };
    assert_eq!(most_reads(40), most_reads(160));
    let edges = edges_of(&[EdgeKind::Calls], &fixture(40));
    let caller = calls[0].split(' ').next().unwrap();
    assert_eq!(edges.lines().filter(|edge| edge.starts_with(&format!("{caller} "))).collect::<Vec<_>>(), calls);
}

fn repeated(size: usize, text: &str) -> String {
    (0..size).map(|at| text.replace('#', &at.to_string()).replace('@', &((at + 1) % size).to_string())).collect()
}

#[test]
fn rust_modules_with_a_type_of_one_name() {
    let module = "//- src/f#.rs\npub struct B;\nimpl B { fn new() -> Self { B } }\n\
        impl crate::T for B { fn run(&self) { B::new().walk() } }\n";
    let root =
        "//- Cargo.toml\n[package]\nname = 'm'\n//- src/lib.rs\npub trait T { fn run(&self); fn walk(&self) {} }\n";
    check_linear(
        |size| format!("{root}{}{}", repeated(size, "mod f#;\n"), repeated(size, module)),
        &["src/f7.rs:B.run calls src/f7.rs:B.new", "src/f7.rs:B.run calls src/lib.rs:T.walk"],
    );
}

#[test]
fn rust_methods_over_many_files() {
    let module = "//- src/f#.rs\nimpl crate::C { pub fn op#(&self) { self.op@() } }\n";
    let root = "//- Cargo.toml\n[package]\nname = 'm'\n//- src/lib.rs\npub struct C;\n";
    check_linear(
        |size| format!("{root}{}{}", repeated(size, "mod f#;\n"), repeated(size, module)),
        &["src/f7.rs:C.op7 calls src/f8.rs:C.op8"],
    );
}

#[test]
fn go_methods_over_many_files() {
    let file = "//- op#.go\npackage m\nfunc (c *C) Op#() { c.do(); c.Op@() }\n";
    let client = "//- go.mod\nmodule m\n//- c.go\npackage m\ntype C struct{}\nfunc (c *C) do() {}\n";
    check_linear(
        |size| format!("{client}{}", repeated(size, file)),
        &["op7.go:C.Op7 calls c.go:C.do", "op7.go:C.Op7 calls op8.go:C.Op8"],
    );
}

#[test]
fn a_barrel_of_barrels_beside_a_namesake() {
    let folder = "//- f#/index.ts\nexport * from './api.js'\n\
        //- f#/api.ts\nimport { g@ } from '..'\nexport function g#() { g@() }\n\
        //- old/f#/api.ts\nexport function g#() {}\n";
    check_linear(
        |size| format!("//- index.ts\n{}{}", repeated(size, "export * from './f#'\n"), repeated(size, folder)),
        &["f7/api.ts:g7 calls f8/api.ts:g8"],
    );
}
