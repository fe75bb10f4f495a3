//! The grep expert.

use crate::support::{Project, hits, named_by, says, sites};

#[test]
fn literals_regexes_and_names_are_found_in_every_text_file() {
    let project = Project::with(&[
        ("app.py", "def run():\n    retry(3)  # TODO: back off\n    retry_all()\n"),
        (".github/ci.yml", "steps: retry\n# FIXME\n"),
        ("logo.bin", "\0retry TODO"),
    ]);
    assert_eq!(sites(&project.ask("retry")), [".github/ci.yml:1", "app.py:2"]);
    assert_eq!(sites(&project.ask("TODO|FIXME")), [".github/ci.yml:2", "app.py:2"]);
    assert_eq!(sites(&project.ask(r"/retry_\w+\(\)$/")), ["app.py:3"]);
    assert_eq!(sites(&project.ask("\"retry(3)\"")), ["app.py:2"]);
    assert_eq!(named_by(&project.ask("\"back off\""), "grep"), ["run"]);
}

#[test]
fn text_that_starts_with_a_dash_is_text() {
    assert_eq!(sites(&Project::with(&[("run.sh", "deploy --dry-run\n")]).ask("--dry-run")), ["run.sh:1"]);
}

#[test]
fn a_pasted_error_finds_the_line_that_formats_it() {
    let answer = Project::fixture("lending").ask("Traceback (most recent call last):\n  File \"x.py\", line 3\nlending.errors.UnknownBook: no book in the catalogue has the number 978");
    assert_eq!(sites(&answer), ["src/lending/catalogue.py:19"]);
}

#[test]
fn paths_and_globs_find_files() {
    let project = Project::fixture("lending");
    assert_eq!(hits(&project.ask("lending/fines.py"))[0]["path"], "src/lending/fines.py");
    assert_eq!(named_by(&project.ask("**/test_*.py"), "grep"), ["tests/test_fines.py"]);
}

#[test]
fn a_looser_match_says_that_it_is_one() {
    let answer = Project::with(&[("a.txt", "MAX_RETRIES\n")]).ask("retries");
    assert_eq!(sites(&answer), ["a.txt:1"]);
    says(&answer["summary"], "inside longer words or in other capitals");
}

#[test]
fn a_scope_keeps_hits_in_or_out() {
    let project = Project::with(&[("src/a.ts", "needle"), ("src/[id]/b.py", "needle"), ("docs/c.md", "needle")]);
    let within = |scope| sites(&project.json(&["search", "needle", "--scope", scope]));
    assert_eq!(within("src"), ["src/[id]/b.py:1", "src/a.ts:1"]);
    assert_eq!(within("*.md"), ["docs/c.md:1"]);
    assert_eq!(within("src/[id]"), ["src/[id]/b.py:1"]);
    assert_eq!(within("!src/**"), ["docs/c.md:1"]);
}

#[test]
fn a_language_with_no_graph_is_searched_as_text_and_says_so() {
    let answer = Project::with(&[("main.jl", "function greet()\nend\ngreet()\n")]).ask("where is greet defined");
    assert_eq!(sites(&answer), ["main.jl:1"]);
    says(&answer["summary"], "Julia has no graph");
}
