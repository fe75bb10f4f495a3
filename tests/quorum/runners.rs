//! The command that an answer prints runs the tests that it names.

use serde_json::Value;

use crate::support::{Project, hits, ran};

fn commands(files: &[(&str, &str)], symbol: &str) -> Value {
    Project::with(files).ask(&format!("which tests cover {symbol}"))["report"]["commands"].clone()
}

/// Runs the only command, which must fail because the function is broken.
#[track_caller]
fn fails_with(files: &[(&str, &str)], symbol: &str, output: &str) {
    let project = Project::with(files);
    let answer = project.ask(&format!("which tests cover {symbol}"));
    let command = answer["report"]["commands"][0].as_str().unwrap();
    let mut shell = std::process::Command::new("sh");
    let run = ran(shell.args(["-c", command]).current_dir(&project.repo).env_remove("CARGO_TARGET_DIR"));
    assert!(run.code != Some(0) && run.stdout.contains(output), "{command}: {}{}", run.stdout, run.stderr);
}

#[test]
fn cargo_runs_just_the_test_in_its_module() {
    let code = "pub fn take_fee() { panic!() }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn pays() { super::take_fee() }\n    #[test]\n    fn pays_nothing() {}\n}\n";
    let manifest = "[package]\nname = \"shop\"\nedition = \"2021\"\n[workspace]\n";
    fails_with(
        &[("Cargo.toml", manifest), ("src/lib.rs", "pub mod pay;\n"), ("src/pay/mod.rs", code)],
        "take_fee",
        "0 passed; 1 failed",
    );
}

#[test]
fn the_nearest_test_comes_first() {
    let project = Project::with(&[
        ("pay.py", "def take_fee(): pass\ndef buy(): take_fee()\n"),
        ("test_a.py", "from pay import buy\ndef test_far(): buy()\n"),
        ("test_z.py", "from pay import take_fee\ndef test_near(): take_fee()\n"),
    ]);
    let answer = project.ask("which tests cover take_fee");
    assert_eq!(hits(&answer).iter().map(|hit| &hit["name"]).collect::<Vec<_>>(), ["test_near", "test_far"]);
}

#[test]
fn a_go_suite_is_run_by_its_function_and_with_its_tags() {
    let suite = "//go:build slow && !windows\n\npackage m\ntype PaySuite struct{}\nfunc (s *PaySuite) TestFee() { takeFee() }\nfunc TestPay(t *T) { run(t, &PaySuite{}) }\n";
    let files = [("go.mod", "module m\n"), ("pay.go", "package m\nfunc takeFee() {}\n"), ("pay_test.go", suite)];
    assert_eq!(commands(&files, "takeFee")[0], "go test . -tags slow -run '^(TestPay)$'");
    let files = [files[0], files[1], ("pay_test.go", "package m\nfunc TestMain(m *M) { takeFee() }\n")];
    assert_eq!(commands(&files, "takeFee")[0], "go test .");
}

#[test]
fn a_python_class_gets_the_runner_that_collects_it() {
    let pay = ("pay.py", "def take_fee(): pass\n");
    let plain =
        "from unittest import mock\nfrom pay import take_fee\nclass TestPay:\n    def test_fee(self): take_fee()\n";
    assert_eq!(commands(&[pay, ("test_pay.py", plain)], "take_fee")[0], "pytest test_pay.py");
    let base = ("base.py", "from django.test import TestCase\nclass ShopCase(TestCase): pass\n");
    let heir = "from base import ShopCase\nfrom pay import take_fee\nclass PayTests(ShopCase):\n    def test_fee(self): take_fee()\n";
    let files = [pay, base, ("manage.py", ""), ("test_pay.py", heir)];
    assert_eq!(commands(&files, "take_fee")[0], "python manage.py test test_pay");
}

#[test]
fn each_script_gets_its_own_runner() {
    let files = [
        ("package.json", r#"{"devDependencies": {"vitest": "3"}}"#),
        ("web/package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("web/pay.ts", "export function takeFee() {}\n"),
        ("web/[id]/pay.test.ts", "import { takeFee } from '../pay';\nit('pays', () => takeFee());\n"),
        (
            "web/(shop)/pay.spec.ts",
            "import { test } from '@playwright/test';\nimport { takeFee } from '../pay';\ntest('pays', () => takeFee());\n",
        ),
    ];
    let found = commands(&files, "takeFee");
    assert_eq!(found[0], "(cd web && npx jest --runTestsByPath '[id]/pay.test.ts')");
    assert_eq!(found[1], r#"(cd web && npx playwright test "\\(shop\\)/pay.spec.ts")"#);
}

#[test]
fn a_maven_module_is_built_from_its_root_with_the_wrapper() {
    let files = [
        ("pom.xml", "<modules><module>pay</module></modules>"),
        ("mvnw", ""),
        ("pay/pom.xml", ""),
        ("pay/src/main/java/Pay.java", "class Pay { static void takeFee() {} }\n"),
        ("pay/src/test/java/PayTest.java", "class PayTest { @Test void pays() { Pay.takeFee(); } }\n"),
    ];
    assert_eq!(
        commands(&files, "takeFee")[0],
        "./mvnw test '-Dtest=PayTest' -pl pay -am '-Dsurefire.failIfNoSpecifiedTests=false'"
    );
}

#[test]
fn a_go_spec_at_the_top_level_selects_the_test_that_runs_its_package() {
    let suite =
        |name: &str| format!("package cart\n\nimport \"testing\"\n\nfunc {name}(t *testing.T) {{ RunSpecs(t) }}\n");
    let files = [
        ("go.mod", "module shop\n"),
        ("cart/cart.go", "package cart\n\nfunc Total() int { return 1 }\n"),
        ("cart/cart_test.go", "package cart\n\nvar _ = Describe(\"Total\", func() { Expect(Total()) })\n"),
        ("cart/suite_test.go", &suite("TestCart")),
        ("cart/inner/suite_test.go", &suite("TestInner")),
    ];
    assert_eq!(commands(&files, "Total"), serde_json::json!(["go test ./cart -run '^(TestCart)$'"]));
}
