//! Code that a framework, a test runner, a bundler or the language runs with no call in the source.

use serde_json::{Value, json};

use crate::support::{Project, hops, named_by, says};

fn dead(files: &[(&str, &str)]) -> Vec<String> {
    let answer = Project::with(files).json(&["dead-code"]);
    named_by(&answer, "graph").into_iter().map(str::to_owned).collect()
}

/// The answer about replacing `old` with `new` in one file.
fn after_edit(files: &[(&str, &str)], path: &str, old: &str, new: &str) -> Value {
    let project = Project::with(files);
    project.commit("ada", "2024-01-01", "Start");
    let (_, text) = files.iter().find(|file| file.0 == path).unwrap();
    assert!(text.contains(old));
    project.write(path, text.replace(old, new));
    project.json(&["affected", "--diff"])
}

fn test_files(answer: &Value) -> Vec<&str> {
    answer["tests"].as_array().unwrap().iter().map(|test| test["path"].as_str().unwrap()).collect()
}

fn callers(files: &[(&str, &str)], name: &str) -> Vec<String> {
    let answer = Project::with(files).ask(&format!("who calls {name}"));
    named_by(&answer, "symbol").into_iter().map(str::to_owned).collect()
}

#[test]
fn what_a_framework_finds_by_name_is_not_dead() {
    let migration = "from alembic import op\n\nrevision = 'b2'\ndown_revision = None\n\ndef upgrade():\n    op.drop_table('t')\n\ndef downgrade(): ...\n";
    let shell = "class _Shell:\n    def run(self, word):\n        getattr(self, 'do_' + word)()\n\n    def do_quit(self): ...\n\n    def _lost(self): ...\n\n_Shell().run('quit')\n";
    assert_eq!(dead(&[("alembic/versions/b2.py", migration), ("shell.py", shell)]), ["_Shell._lost"]);

    let next = [
        ("package.json", r#"{"private": true, "dependencies": {"next": "15"}}"#),
        ("app/page.tsx", "export const metadata = {};\nexport default function Home() {}\n"),
        ("lib/spare.ts", "export function spare() {}\n"),
    ];
    assert_eq!(named_by(&Project::with(&next).ask("unused exports"), "graph"), ["spare"]);
}

#[test]
fn a_method_of_a_generic_interface_is_not_dead() {
    let source = "package main\n\ntype feed[T any] interface{ pull() T }\n\ntype hay struct{}\n\nfunc (hay) pull() int { return 1 }\n\nfunc eat[T any](it feed[T]) T { return it.pull() }\n\nfunc spare() {}\n\nfunc main() { eat[int](hay{}) }\n";
    assert_eq!(dead(&[("go.mod", "module barn\n"), ("main.go", source)]), ["spare"]);
}

const JEST_PROJECT: [(&str, &str); 5] = [
    ("package.json", r#"{"dependencies": {"dayjs": "^1.8.0"}, "devDependencies": {"jest": "29"}}"#),
    ("hours.json", r#"{"open": 9}"#),
    (
        "door.js",
        "const dayjs = require('dayjs/esm');\nconst hours = require('./hours.json');\nexports.isOpen = () => dayjs().hour() > hours.open;\n",
    ),
    ("door.test.js", "const { isOpen } = require('./door');\ntest('door', () => isOpen());\n"),
    ("sums.test.js", "test('sums', () => 1 + 1);\n"),
];

#[test]
fn imported_data_selects_the_tests_of_its_importer() {
    assert_eq!(test_files(&after_edit(&JEST_PROJECT, "hours.json", "9", "10")), ["door.test.js"]);
}

#[test]
fn a_new_version_of_a_package_selects_the_tests_of_its_importers() {
    assert_eq!(test_files(&after_edit(&JEST_PROJECT, "package.json", "^1.8.0", "^2.0.0")), ["door.test.js"]);
}

#[test]
fn a_set_up_file_runs_before_every_test() {
    let set_up = [
        ("jest.config.js", "module.exports = { setupFiles: ['<rootDir>/boot.js'] };\n"),
        ("boot.js", "const { freeze } = require('./clock');\nfreeze();\n"),
        ("clock.js", "exports.freeze = function freeze() {\n  globalThis.now = 1;\n};\n"),
    ];
    let answer = after_edit(&[&JEST_PROJECT[..], &set_up].concat(), "clock.js", "= 1", "= 2");
    assert_eq!(test_files(&answer), ["door.test.js", "sums.test.js"]);
}

#[test]
fn a_signal_selects_the_tests_that_save_its_model() {
    let files = [
        ("hive/__init__.py", ""),
        (
            "hive/models.py",
            "from django.db import models\n\nclass Bee(models.Model):\n    age = models.IntegerField()\n",
        ),
        (
            "hive/signals.py",
            "from django.db.models.signals import post_save\nfrom django.dispatch import receiver\nfrom .models import Bee\n\n@receiver(post_save, sender=Bee)\ndef count(sender, **details):\n    return 1\n",
        ),
        ("hive/test_bees.py", "from .models import Bee\n\ndef test_hatch():\n    Bee.objects.create(age=0)\n"),
        ("hive/test_wax.py", "def test_wax():\n    assert True\n"),
    ];
    assert_eq!(test_files(&after_edit(&files, "hive/signals.py", "return 1", "return 2")), ["hive/test_bees.py"]);
}

#[test]
fn a_function_that_serde_names_selects_the_tests_of_its_struct() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"oven\"\n"),
        (
            "src/lib.rs",
            "#[derive(serde::Deserialize)]\npub struct Bake {\n    #[serde(default = \"warm\")]\n    pub heat: u32,\n}\n\nfn warm() -> u32 {\n    180\n}\n",
        ),
        (
            "tests/bake.rs",
            "use oven::Bake;\n\n#[test]\nfn plain() {\n    let bake: Bake = toml::from_str(\"\").unwrap();\n    assert_eq!(bake.heat, 180);\n}\n",
        ),
    ];
    assert_eq!(test_files(&after_edit(&files, "src/lib.rs", "180", "200")), ["tests/bake.rs"]);
}

#[test]
fn a_question_mark_runs_the_conversion_of_its_error() {
    let source = "pub struct Jam;\n\nimpl From<std::io::Error> for Jam {\n    fn from(_: std::io::Error) -> Jam {\n        beep();\n        Jam\n    }\n}\n\nfn beep() {}\n\npub fn feed() -> Result<(), Jam> {\n    std::fs::read(\"tray\")?;\n    Ok(())\n}\n";
    let project = Project::with(&[("Cargo.toml", "[package]\nname = \"tray\"\n"), ("src/lib.rs", source)]);
    assert_eq!(hops(&project.ask("how does feed reach beep")), ["feed", "Jam.from", "beep"]);
}

#[test]
fn renaming_a_field_breaks_the_members_that_lombok_writes() {
    let files = [
        ("Kite.java", "import lombok.*;\n\n@Data\n@Builder\nclass Kite {\n    private int span;\n}\n"),
        (
            "Park.java",
            "class Park {\n    Kite make() { return Kite.builder().span(2).build(); }\n    void trim(Kite kite) { kite.setSpan(1); }\n}\n",
        ),
    ];
    let answer = after_edit(&files, "Kite.java", "span", "width");
    assert_eq!(answer["report"]["risk"]["level"], "high");
    for name in &["Park.make", "Park.trim"] {
        says(&answer["hits"], name);
    }
}

#[test]
fn a_notebook_and_a_script_with_no_extension_are_source() {
    let cell = json!({"cell_type": "code", "source": ["%time pass\n", "from soil import sift\n", "sift()"]});
    let notebook = &*format!("{:#}", json!({"cells": [cell], "nbformat": 4}));
    let files = [
        ("soil.py", "def sift(): ...\n"),
        ("dig", "#!/usr/bin/env python3\nfrom soil import sift\nsift()\n"),
        ("survey.ipynb", notebook),
    ];
    let mut found = callers(&files, "sift");
    found.sort();
    assert_eq!(found, ["dig", "survey.ipynb"]);
}

#[test]
fn a_bundlers_aliases_and_nuxts_own_imports_are_followed() {
    let aliased = [
        (
            "webpack.config.js",
            "module.exports = { resolve: { alias: { Tools: path.resolve(__dirname, 'src/tools') } } };\n",
        ),
        ("src/tools/saw.js", "export function cut() {}\n"),
        ("src/other/saw.js", "export function cut() {}\n"),
        ("src/bench.js", "import { cut } from 'Tools/saw';\nexport function work() {\n  cut();\n}\n"),
    ];
    assert_eq!(callers(&aliased, "src/tools/saw.js:cut"), ["work"]);

    let nuxt = [
        ("nuxt.config.ts", "export default defineNuxtConfig({});\n"),
        ("package.json", r#"{"dependencies": {"nuxt": "3"}}"#),
        ("composables/tea.ts", "export function useTea() {}\n"),
        ("pages/index.vue", "<script setup>\nfunction brew() {\n  useTea();\n}\n</script>\n"),
    ];
    says(&callers(&nuxt, "useTea").into(), "brew");
}

#[test]
fn a_glob_imports_each_file_that_it_fits() {
    let project = Project::with(&[
        ("load.ts", "export const all = import.meta.glob('./songs/*.ts');\n"),
        ("songs/reel.ts", "export default 1;\n"),
    ]);
    assert_eq!(named_by(&project.ask("who imports songs/reel.ts"), "symbol"), ["all"]);
}

#[test]
fn a_related_name_has_the_type_of_its_model() {
    let models = "from django.db import models\n\nclass Shelf(models.Model):\n    def dust(self):\n        self.jars.first().wipe()\n\nclass Jar(models.Model):\n    shelf = models.ForeignKey(Shelf, related_name='jars')\n\n    def wipe(self): ...\n\nclass Window:\n    def wipe(self): ...\n";
    assert_eq!(callers(&[("models.py", models)], "Jar.wipe"), ["Shelf.dust"]);
}

#[test]
fn a_selector_hands_out_a_member_of_its_store() {
    let files = [
        (
            "store.ts",
            "import { create } from 'zustand';\nexport const useBell = create((set) => ({\n  ring: () => set({}),\n}));\n",
        ),
        (
            "door.tsx",
            "import { useBell } from './store';\nexport function Door() {\n  const press = useBell((state) => state.ring);\n  press();\n}\n",
        ),
    ];
    assert_eq!(callers(&files, "ring"), ["Door"]);
}

#[test]
fn an_untyped_parameter_has_the_types_that_its_callers_pass() {
    let source = "class Pen:\n    def run(self): ...\n\n    def __getitem__(self, at): ...\n\nclass Tap:\n    def run(self): ...\n\ndef write(tool):\n    tool.run()\n\ndef peek(pen: Pen):\n    return pen[0]\n\nwrite(Pen())\n";
    let project = Project::with(&[("desk.py", source)]);
    assert!(named_by(&project.json(&["affected", "Pen.run"]), "graph").contains(&"write"));
    assert!(!named_by(&project.json(&["affected", "Tap.run"]), "graph").contains(&"write"));
    assert!(named_by(&project.json(&["affected", "Pen.__getitem__"]), "graph").contains(&"peek"));
}

#[test]
fn tests_that_share_a_fixture_come_after_one_that_is_further_but_its_own() {
    let shared: String = (0..12).map(|number| format!("def test_page_{number}(site): ...\n")).collect();
    let project = Project::with(&[
        ("site.py", "def slug(): ...\ndef title():\n    slug()\ndef heading():\n    title()\n"),
        ("conftest.py", "import pytest\nfrom site import slug\n\n@pytest.fixture\ndef site():\n    slug()\n"),
        ("test_pages.py", &shared),
        ("test_words.py", "from site import heading\n\ndef test_heading():\n    heading()\n"),
    ]);
    let answer = project.ask("which tests cover `slug`");
    assert_eq!((test_files(&answer)[0], test_files(&answer).len()), ("test_words.py", 13));
}
