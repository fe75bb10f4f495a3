//! After any sequence of changes, an updated index equals one that is built from nothing.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quorum_index::Overlay;

use crate::{Scratch, described, refresh};

/// Each file, and what it may hold.
const FILES: &[(&str, &[&str])] = &[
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
        &[
            r#"{"extends": "./base.json"}"#,
            r#"{"extends": "./base.jsonc"}"#,
            r#"{"compilerOptions": {"paths": {"~/x": ["lib/index.ts"]}}}"#,
        ],
    ),
    ("base.json", &[r#"{"compilerOptions": {"paths": {"~/*": ["deep/*"]}}}"#, "{}"]),
    ("base.jsonc", &["{}", r#"{"compilerOptions": {"paths": {"~/*": ["deep/*"]}}}"#]),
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
    (
        "duck/use.py",
        &["def feed(pet):\n    pet.eat_up()\n    pet.nap()", "\ndef first(): ...\ndef feed(cat):\n    cat.nap()"],
    ),
    (
        "duck/cat.py",
        &[
            "class Cat:\n    def eat_up(self): ...\n    def nap(self): ...",
            "class Cat:\n    def nap(self): ...\n    def eat_up(self): ...",
            "from duck.dog import Dog\nclass Cat(Dog):\n    def nap(self): ...",
            "class Lion:\n    def nap(self): ...\nclass Cat:\n    def purr(self): ...",
        ],
    ),
    (
        "duck/dog.py",
        &["class Dog:\n    def nap(self): ...", "class Dog:\n    def eat_up(self): ...\n    def nap(self): ..."],
    ),
    (
        "duck/go.py",
        &[
            "from duck.use import feed\nfrom duck.dog import Dog\nfeed(Dog())",
            "from duck.use import feed\nfrom duck.cat import Cat\nfeed(Cat())",
            "import os\nos.environ['PET']",
        ],
    ),
    ("docs/pets.md", &["# Pets\n`Cat.nap` and `eat_up`, as in ADR-1.", "# ADR-2: Lions\nSee `Lion`."]),
    ("docs/adr/0001-naps.md", &["# ADR-1: Naps\nNot as ADR-2.", "Naps"]),
    (
        "c/more.c",
        &[
            "#include \"io.h\"\nstatic void a(void) {}\nstruct ops b = { .run = a };",
            "\n\n#include \"io.h\"\nstatic void a(void) {}\nstruct ops b = { .run = a };",
        ],
    ),
    (
        "app/cart/page.tsx",
        &["export default function Page() { fetch('/v1/cart') }", "\nexport default function Other() {}"],
    ),
    ("__mocks__/lib.ts", &["export function tool() {}"]),
    (
        "jobs/send.py",
        &[
            "from celery import current_app\ncurrent_app.send_task('jobs.tasks.resize')",
            "from django.conf import settings\nsettings.SIZE",
        ],
    ),
    ("jobs/tasks.py", &["def other(): ...", "def resize(): ...", "\ndef resize(): ..."]),
    ("jobs/settings.py", &["OTHER = 1", "SIZE = 1", "\nSIZE = 2"]),
    ("paths.py", &["CART = '/v1/cart'", "\nCART = '/v2/cart'", "\n\nCART = '/v1/cart'"]),
    ("client.py", &["import requests\nfrom paths import CART\ndef get(): requests.get(CART)"]),
    ("notes.cfg", &["run", "tool"]),
    ("script", &["#!/bin/sh\npush_image", "run"]),
    (".gitignore", &["lib.ts", "pkg/sub/", "deep"]),
];

#[derive(Clone, Copy, Debug)]
enum Change {
    /// Which of its texts a file gets.
    Write(usize),
    Rename,
    Delete,
}

/// What else happens before the update.
#[derive(Clone, Copy, Debug)]
enum Mishap {
    None,
    FactsAreLost,
    Compaction,
    AnotherProcessUpdates,
}

fn step() -> impl Strategy<Value = (Vec<(usize, Change)>, Mishap)> {
    let change =
        prop_oneof![7 => (0..6usize).prop_map(Change::Write), 1 => Just(Change::Rename), 2 => Just(Change::Delete)];
    let mishap = prop_oneof![
        7 => Just(Mishap::None),
        1 => Just(Mishap::FactsAreLost),
        1 => Just(Mishap::Compaction),
        1 => Just(Mishap::AnotherProcessUpdates),
    ];
    (proptest::collection::vec((0..FILES.len(), change), 1..4), mishap)
}

fn text(file: usize, which: usize) -> &'static str {
    FILES[file].1[which % FILES[file].1.len()]
}

fn with_first_texts() -> Scratch {
    let scratch = Scratch::new();
    for (file, entry) in FILES.iter().enumerate().take(FILES.len() - 1) {
        scratch.write(entry.0, text(file, 0));
    }
    scratch
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(64))]

    /// One process lasts, and so watches. In the other case, each update is by a new one.
    #[test]
    fn updating_equals_rebuilding(steps in proptest::collection::vec(step(), 12), lasts in any::<bool>()) {
        let scratch = with_first_texts();
        let mut repository = scratch.open();
        refresh(&repository);
        for (changes, mishap) in steps {
            for (file, change) in changes {
                let [path, next] = [file, (file + 1) % FILES.len()].map(|file| scratch.root.join(FILES[file].0));
                match change {
                    Change::Write(which) => scratch.write(FILES[file].0, text(file, which)),
                    Change::Rename => _ = fs::rename(path, next),
                    Change::Delete => _ = (fs::remove_file(&path), fs::remove_dir(path.parent().unwrap())),
                }
            }
            if !lasts {
                repository = scratch.open();
            }
            match mishap {
                Mishap::None => {}
                Mishap::FactsAreLost => fs::remove_dir_all(scratch.cache.join("facts")).unwrap(),
                Mishap::Compaction => prop_assert!(repository.compact().unwrap().work.was_compacted),
                Mishap::AnotherProcessUpdates => _ = refresh(&scratch.open()),
            }
            prop_assert_eq!(described(&refresh(&repository).snapshot), scratch.rebuilt());
        }
    }

    #[test]
    fn an_overlay_equals_the_same_files_on_disk(
        changes in proptest::collection::vec((0..FILES.len() - 1, proptest::option::of(0..6usize)), 1..6),
    ) {
        let scratch = with_first_texts();
        let repository = scratch.open();
        let laid = |&(file, which): &(usize, Option<usize>)| (FILES[file].0.into(), which.map(|it| text(file, it).into()));
        let overlay: Overlay = changes.iter().map(laid).collect();
        let overlaid = repository.with_overlay(&refresh(&repository).snapshot, &overlay).unwrap();
        for (path, bytes) in overlay {
            let path = scratch.root.join(path);
            bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        }
        prop_assert_eq!(described(&overlaid), scratch.rebuilt());
    }
}

fn aliased(folder: &str) -> String {
    format!(r#"{{"compilerOptions": {{"paths": {{"@/*": ["{folder}/*"]}}}}}}"#)
}

fn with_an_alias() -> Scratch {
    let scratch = Scratch::new();
    for path in &["a/x.ts", "b/x.ts"] {
        scratch.write(path, "export function tool() {}");
    }
    scratch.write("main.ts", "import { tool } from '@/x'; tool();");
    scratch.write("tsconfig.json", r#"{"extends": "./base.jsonc"}"#);
    scratch.write("base.jsonc", &aliased("a"));
    crate::let_stamps_settle();
    refresh(&scratch.open());
    scratch
}

#[test]
fn a_file_that_a_manifest_extends_counts_whatever_its_name() {
    let scratch = with_an_alias();
    scratch.write("base.jsonc", &aliased("b"));
    assert_eq!(described(&refresh(&scratch.open()).snapshot), scratch.rebuilt());
}

#[test]
fn a_manifest_that_changes_during_an_update_and_back_leaves_no_trace() {
    let scratch = with_an_alias();
    let once = std::sync::Once::new();
    scratch.write("main.ts", "import { tool } from '@/x';\ntool();");
    scratch.open().refresh(&|_, _| once.call_once(|| scratch.write("base.jsonc", &aliased("b")))).unwrap();
    scratch.write("base.jsonc", &aliased("a"));
    assert_eq!(described(&refresh(&scratch.open()).snapshot), scratch.rebuilt());
}
