//! After any sequence of changes, an updated index equals one that is built from nothing.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quorum_index::{Repository, Snapshot, terms};

/// Each file, and what it may hold.
const FILES: [(&str, &[&str]); 46] = [
    (
        "main.py",
        &[
            "import pkg\ndef go(x):\n    pkg.make().run()\n    pkg.sub.helper()\n    x.only_here()",
            "from pkg.sub import *\nhelper()",
        ],
    ),
    ("pkg/__init__.py", &["from .impl import make", "from .other import *", ""]),
    (
        "pkg/impl.py",
        &[
            "from .base import Base\ndef make(): return Base()",
            "class Own:\n    def run(self): ...\ndef make() -> Own: ...",
            "def first(): ...\nclass Own:\n    def run(self): first()\ndef make() -> Own: ...",
            "class Own:\n    def walk(self): ...\n    def run(self): ...\ndef make() -> Own: ...",
            "class Own:\n    def run(self): ...\ndef make() -> list[Own]: ...",
            "from .other import Heir as Base\ndef make(): return Base()",
        ],
    ),
    ("pkg/other.py", &["from .base import Base\nclass Heir(Base):\n    def run(self): super().run()\nmake = Heir"]),
    (
        "pkg/base.py",
        &[
            "class Base:\n    def run(self): ...",
            "\n\nclass Base:\n    def only_here(self): ...\n    def run(self): ...",
        ],
    ),
    (
        "pkg/sub.py",
        &["def helper(): ...", "__all__ = ['helper']\ndef helper(): ...", "__all__ = ['x']\ndef helper(): ..."],
    ),
    ("pkg/sub/__init__.py", &["def first(): ...\ndef helper(): ..."]),
    (
        "app.ts",
        &[
            "import { tool } from './lib';\nimport { other } from '~/x';\nimport { kit } from 'kit';\nimport './a.css';\ntool(); other(); kit();",
        ],
    ),
    (
        "lib.ts",
        &[
            "export function tool() {}",
            "export * from './deep/x';",
            "export class A {}\nexport function tool() {}",
            "module.exports = { tool() {} };",
            "function tool() {}",
        ],
    ),
    ("lib/index.ts", &["export const tool = () => 1;", "export function other() {}"]),
    ("deep/x.ts", &["export function tool() {}\nexport function other() {}", "export function kit() {}"]),
    ("a.css", &["a {}"]),
    (
        "tsconfig.json",
        &[r#"{"extends": "./base.json"}"#, r#"{"compilerOptions": {"paths": {"~/x": ["lib/index.ts"]}}}"#],
    ),
    ("base.json", &[r#"{"compilerOptions": {"paths": {"~/*": ["deep/*"]}}}"#, "{}"]),
    ("deep/package.json", &[r#"{"name": "kit", "main": "x.js"}"#]),
    ("go/go.mod", &["module shop", "module other"]),
    (
        "go/main.go",
        &["package main\nimport \"shop/till\"\ntype Opener interface { Open() }\nfunc main() { till.New().Open() }"],
    ),
    (
        "go/till/till.go",
        &["package till\ntype Till struct{}\nfunc New() *Till { return nil }", "package till\nfunc New() Drawer {}"],
    ),
    (
        "go/till/open.go",
        &["package till\nfunc (t *Till) Open() {}", "package till\ntype Drawer int\nfunc (d Drawer) Open() {}"],
    ),
    (
        "A.java",
        &[
            "package p; class A extends B { void go() { run(1); new C().run(); } }",
            "package q; class C { void run() {} }",
        ],
    ),
    (
        "B.java",
        &[
            "package p; class B { void run(int n) {} }",
            "package p; class B { void run(long n) {} } class C { void run() {} }",
        ],
    ),
    (
        "src/lib.rs",
        &["mod a; mod b; pub struct S; fn go(s: S) { s.run(); a::f() }", "mod b; pub use b::*; pub struct S;"],
    ),
    ("src/a.rs", &["pub fn f() { super::b::g() }", "impl crate::S { pub fn run(&self) {} } pub use crate::b::g as f;"]),
    ("src/b.rs", &["pub fn g() {}", "trait T { fn run(&self) {} } impl T for crate::S {}"]),
    (
        "server.py",
        &[
            "from routes import api, PREFIX\napp.include_router(api, prefix=PREFIX)",
            "import routes\napp.include_router(routes.api, prefix='/v2')",
        ],
    ),
    (
        "routes.py",
        &[
            "PREFIX = '/v1'\napi = APIRouter()\n@api.get('/cart')\ndef cart(): ...",
            "PREFIX = '/v2'\napi = APIRouter()\n@api.get('/cart')\ndef cart(): ...",
            "def first(): ...\napi = APIRouter(prefix='/v1')\napi.add_api_route('/cart', first)",
        ],
    ),
    ("test_cart.py", &["def test_cart(client): client.get('/v1/cart')", "def test_cart(other): other.get('/v2/cart')"]),
    ("conftest.py", &["@fixture\ndef client(): ...", "@fixture(autouse=True)\ndef other(): ..."]),
    ("c/main.c", &["#include \"io.h\"\nvoid go(struct ops *o) { put(); o->run(); }", "void go(void) { put(); }"]),
    ("c/io.h", &["void put(void); struct ops { void (*run)(void); };", "static void put(void) {}"]),
    ("c/io.c", &["#include \"io.h\"\nvoid put(void) {} struct ops o = { .run = put };", "static void put(void) {}"]),
    (
        "cs/Page.cs",
        &["class Page { void Go(Cart c) { c.Pay(); } }", "using Shop; class Page : Cart { void Go() { Pay(); } }"],
    ),
    ("cs/Usings.cs", &["global using Shop;", "global using Other;"]),
    ("cs/Cart.cs", &["namespace Shop; partial class Cart {}", "namespace Other; class Cart { public void Pay() {} }"]),
    (
        "cs/More.cs",
        &[
            "namespace Shop; partial class Cart { public void Pay() {} }",
            "namespace Shop; static class More { public static void Pay(this Cart c) {} }",
        ],
    ),
    ("kt/use.kt", &["package k\nfun go(b: Box) { b.open() }", "import k.*\nfun go() { Box().open() }"]),
    ("kt/Box.java", &["package k; public class Box {}", "package k; public class Box { public void open() {} }"]),
    ("kt/more.kt", &["package k\nfun Box.open() {}", "package other\nfun k.Box.open() {}"]),
    ("php/Job.php", &["<?php namespace App; class Job { use Logs; function go() { $this->log(); } }"]),
    (
        "php/Logs.php",
        &["<?php namespace App; trait Logs { function log() {} }", "<?php trait Logs { function log() {} }"],
    ),
    ("rb/post.rb", &["class Post\n  def go = tidy\nend", "class Post\n  include Tidy\n  def go = tidy\nend"]),
    ("rb/tidy.rb", &["class Post\n  def tidy; end\nend", "module Tidy\n  def tidy; end\nend"]),
    ("rb/use.rb", &["Post.new.tidy", "module Blog\n  Post.new.go\nend"]),
    ("a.sh", &["push_image", "push_image() { :; }\npush_image"]),
    ("b.sh", &["push_image() { :; }", "other() { :; }"]),
    (".gitignore", &["lib.ts", "pkg/sub/", "deep"]),
];

fn described(snapshot: &Snapshot) -> Vec<String> {
    let graph = snapshot.graph();
    let tool = terms::Term::of("tool");
    let files = graph
        .files()
        .map(|file| format!("{} {:?}", file.path(), snapshot.terms(file.id).counts(tool).collect::<Vec<_>>()));
    let nodes = graph.nodes().map(|node| format!("{} {:?}", node.qualified(), node.lines()));
    let edges = graph.edges().map(|edge| format!("{edge:?}"));
    let open = graph
        .unresolved_calls()
        .map(|call| format!("{call:?}"))
        .chain(graph.outside_imports().map(|import| format!("{import:?}")));
    files.chain(nodes).chain(edges).chain(open).chain(graph.entries().map(|entry| format!("{entry:?}"))).collect()
}

fn indexed(root: &Path, cache: &Path) -> Vec<String> {
    described(&Repository::open(root, cache, Default::default()).unwrap().refresh(&|_, _| {}).unwrap().snapshot)
}

/// A file, which of its texts it gets (6 renames it, and None deletes it), and whether the facts cache is lost first.
fn change() -> impl Strategy<Value = (usize, Option<usize>, bool)> {
    (0..FILES.len(), proptest::option::weighted(0.7, 0..7usize), proptest::bool::weighted(0.1))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn updating_equals_rebuilding(changes in proptest::collection::vec(change(), 10)) {
        let scratch = tempfile::tempdir().unwrap();
        let (root, cache) = (scratch.path().join("repo"), scratch.path().join("cache"));
        let write = |file: usize, text: usize| {
            let (path, texts) = (root.join(FILES[file].0), FILES[file].1);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, texts[text % texts.len()]).unwrap();
        };
        (0..FILES.len() - 1).for_each(|file| write(file, 0));
        indexed(&root, &cache);
        for (step, (file, text, loses_facts)) in changes.into_iter().enumerate() {
            match text {
                Some(6) => _ = fs::rename(root.join(FILES[file].0), root.join(FILES[(file + 1) % FILES.len()].0)),
                Some(text) => write(file, text),
                None => _ = fs::remove_file(root.join(FILES[file].0)),
            }
            if loses_facts {
                fs::remove_dir_all(cache.join("facts")).unwrap();
            }
            prop_assert_eq!(indexed(&root, &cache), indexed(&root, &scratch.path().join(step.to_string())));
        }
    }
}
