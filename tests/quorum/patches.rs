//! `quorum rename`, with its patches applied by git.

use expect_test::{Expect, expect};

use crate::support::Project;

/// Expects the lines that the patch has changed, and then those to review.
#[track_caller]
fn check(files: &[(&str, &str)], [symbol, new_name]: [&str; 2], expected: Expect) {
    let project = Project::with(files);
    project.commit("Author", "2024-01-01", "Start");
    let answer = project.json(&["rename", symbol, new_name]);
    assert_eq!(project.tool(&["git", "status", "--porcelain"]), "");
    apply(&project, answer["patch"].as_str().unwrap());
    let mut report = String::new();
    for line in project.tool(&["git", "diff", "--cached", "-U0", "-M20%"]).lines() {
        if (line.starts_with('+') && !line.starts_with("+++")) || line.starts_with("rename to") {
            report += &format!("{}\n", line.trim_start_matches('+').trim());
        }
    }
    for line in answer["review"].as_array().unwrap() {
        report += &format!("? {}:{} {}\n", line["path"], line["line"], line["reason"]).replace('"', "");
    }
    expected.assert_eq(&report);
}

fn apply(project: &Project, patch: &str) {
    let file = project.scratch.path().join("rename.patch");
    std::fs::write(&file, patch).unwrap();
    project.tool(&["git", "apply", "--index", file.to_str().unwrap()]);
}

#[test]
fn a_function_keeps_its_imports_reexports_and_shorthands() {
    let files = [
        ("fee.ts", "export function fee(a: string): 1;\nexport function fee(a: unknown) { return 1; }\n"),
        ("index.ts", "export { fee } from './fee';\nexport { fee as cost } from './fee';\n"),
        ("cart.ts", "import { fee } from './index';\nconst api = { fee };\nfee(api.fee('a'));\n"),
        ("alias.ts", "import { fee as due } from './fee';\ndue('a');\n"),
        ("other.ts", "function pay(fee: number) { return fee; }\n"),
    ];
    check(
        &files,
        ["fee", "toll"],
        expect![[r#"
        import { toll as due } from './fee';
        import { toll } from './index';
        const api = { fee: toll };
        toll(api.fee('a'));
        export function toll(a: string): 1;
        export function toll(a: unknown) { return 1; }
        export { toll } from './fee';
        export { toll as cost } from './fee';
    "#]],
    );
}

#[test]
fn a_field_is_written_out_where_it_was_a_shorthand() {
    let code = "interface Cart { total: number; id: string }\n\
        const make = (total: number): Cart => ({ total, id: '' });\n\
        function show({ total }: Cart) { return total; }\n\
        class Bill { total = 0; a = 1; b = 1; c = 1; sum(cart: Cart) { return this.total + cart.total; } }\n\
        const loose = (it) => it.total;\n";
    check(
        &[("a.ts", code)],
        ["Cart.total", "sum"],
        expect![[r#"
            interface Cart { sum: number; id: string }
            const make = (total: number): Cart => ({ sum: total, id: '' });
            function show({ sum: total }: Cart) { return total; }
            class Bill { total = 0; a = 1; b = 1; c = 1; sum(cart: Cart) { return this.total + cart.sum; } }
            ? a.ts:5 untyped
            ? a.ts:4 lookalike
        "#]],
    );
    let code = "struct Cart { total: u32 }\nfn make(total: u32) -> Cart { Cart { total } }\n\
        fn show(cart: Cart) { let Cart { ref total } = cart; println!(\"{}\", cart.total + total); }\n";
    check(
        &[("lib.rs", code)],
        ["Cart.total", "sum"],
        expect![[r#"
            struct Cart { sum: u32 }
            fn make(total: u32) -> Cart { Cart { sum: total } }
            fn show(cart: Cart) { let Cart { sum: ref total } = cart; println!("{}", cart.sum + total); }
        "#]],
    );
}

#[test]
fn a_method_takes_its_overrides_along_and_leaves_its_namesakes() {
    let files = [
        ("cart.py", "class Cart:\n    def add_item(self): pass\nclass Gift(Cart):\n    def add_item(self): pass\n"),
        ("menu.py", "from cart import Gift\nclass Menu:\n    def add_item(self): pass\n"),
        (
            "buy.py",
            "from menu import *\ndef buy(a: Gift, b: Menu, c):\n    b.add_item(a.add_item())\n    c.add_item()\n",
        ),
        ("page.html", "{{ cart.add_item }}\n"),
    ];
    check(
        &files,
        ["Gift.add_item", "put"],
        expect![[r#"
        b.add_item(a.put())
        def put(self): pass
        def put(self): pass
        ? buy.py:4 untyped
        ? page.html:1 other-file
    "#]],
    );
}

#[test]
fn a_type_is_renamed_in_receivers_embeddings_lists_of_exports_and_its_files_name() {
    let code = "package m\n// Cart holds items.\ntype Cart struct{}\nfunc (c Cart) A() {}\nfunc (c *Cart) B() {}\n\
        type Gift struct{ Cart }\nfunc open(g Gift) Cart { return g.Cart }\n";
    check(
        &[("a.go", code)],
        ["Cart", "Basket"],
        expect![[r#"
            // Basket holds items.
            type Basket struct{}
            func (c Basket) A() {}
            func (c *Basket) B() {}
            type Gift struct{ Basket }
            func open(g Gift) Basket { return g.Basket }
        "#]],
    );
    check(
        &[("a.py", "__all__ = ['Cart']\nclass Cart:\n    def twin(self) -> 'Cart': pass\n")],
        ["Cart", "Basket"],
        expect![[r#"
            __all__ = ['Basket']
            class Basket:
            def twin(self) -> 'Basket': pass
        "#]],
    );
    let files = [
        ("shop/Cart.java", "package shop;\n// Holds the items of one customer.\npublic class Cart {\n  Cart() {}\n}\n"),
        ("shop/Till.java", "package shop;\nclass Till { Cart cart = new Cart(); }\n"),
    ];
    check(
        &files,
        ["Cart", "Basket"],
        expect![[r#"
        rename to shop/Basket.java
        public class Basket {
        Basket() {}
        class Till { Basket cart = new Basket(); }
    "#]],
    );
}

#[test]
fn line_ends_byte_order_marks_and_odd_paths_survive() {
    let project = Project::with(&[("my \"shop\"/a.py", "\u{feff}LIMIT = 'é'; print(LIMIT)\r\nprint(LIMIT)")]);
    project.write("latin.py", b"# caf\xe9\nclass A:\n    def go_on(self): pass\n");
    project.commit("Author", "2024-01-01", "Start");
    apply(&project, &project.text(&["rename", "LIMIT", "MOST"]));
    let text = std::fs::read_to_string(project.repo.join("my \"shop\"/a.py")).unwrap();
    assert_eq!(text, "\u{feff}MOST = 'é'; print(MOST)\r\nprint(MOST)");
    let ran = project.run(&["rename", "go_on", "resume"]);
    assert!(
        ran.stdout.is_empty() && ran.stderr.contains("latin.py:3  left, as the file is not UTF-8"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_name_that_is_taken_invalid_or_ambiguous_is_refused() {
    let project = Project::with(&[
        ("a.py", "def fee(): pass\ndef tax(): pass\ndef twin(): pass\n"),
        ("b.py", "from a import fee\ndef twin():\n    due = 1\n    return fee() + len(due)\n"),
        ("lib.rs", "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n"),
        ("go.mod", "module m\n"),
        ("p/p.go", "package p\nfunc Open() {}\n"),
        ("main.go", "package main\nimport \"m/p\"\nfunc main() { p.Open() }\n"),
    ]);
    for (symbol, new_name, cause) in [
        ("fee", "tax", "taken at a.py:2"),
        ("fee", "due", "taken at b.py:3"),
        ("fee", "len", "taken at b.py:4"),
        ("fee", "2fee", "not a valid identifier"),
        ("fee", "class", "keyword"),
        ("twin", "other", "ambiguous. Give one as path:line: a.py:3 (twin), b.py:2 (twin)"),
        ("feed", "other", "no definition is named feed"),
        ("a.py", "other", "is a file"),
        ("A.drop", "other", "fixed"),
        ("Open", "open", "main.go:3 uses it"),
    ] {
        project.run(&["rename", symbol, new_name]).refuses(2, &[cause]);
    }
}

#[test]
fn a_name_that_is_bound_again_is_renamed_or_listed() {
    let code = "seen = None\ndef load():\n    global seen\n    seen = 5\ndef other(seen): pass\nfor seen in []: pass\n";
    check(
        &[("a.py", code), ("b.py", "from a import seen as seen\nprint(seen)\n")],
        ["seen", "known"],
        expect![[r#"
        known = None
        global known
        known = 5
        from a import known as known
        print(known)
        ? a.py:6 untyped
    "#]],
    );
    let code = "class A:\n    @property\n    def due(self): pass\n    @due.setter\n    def due(self, to): pass\n";
    check(
        &[("a.py", code)],
        ["A.due", "owed"],
        expect![[r#"
        def owed(self): pass
        @owed.setter
        def owed(self, to): pass
    "#]],
    );
    check(
        &[("a.js", "let count = 0;\nfunction set() { [count] = [3]; }\n")],
        ["count", "sum"],
        expect![[r#"
        let sum = 0;
        ? a.js:2 untyped
    "#]],
    );
    check(
        &[("a.ts", "enum May {\n  Read = 1,\n  All = Read | 2,\n}\n")],
        ["May.Read", "View"],
        expect![[r#"
        View = 1,
        All = View | 2,
    "#]],
    );
    check(
        &[("A.java", "class A { public String toString() { return null; } }\n")],
        ["toString", "show"],
        expect![[r#"
        class A { public String show() { return null; } }
        ? A.java:1 known-outside
    "#]],
    );
    check(
        &[("lib.rs", "const W: usize = 1;\nfn f() { println!(\"{:W$}\", 1); }\n")],
        ["W", "WIDE"],
        expect![[r#"
        const WIDE: usize = 1;
        ? lib.rs:2 string
    "#]],
    );
}
