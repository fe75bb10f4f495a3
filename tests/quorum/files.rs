//! What is indexed, and that it is never stale.

use std::fs;

use serde_json::json;

use crate::support::{Project, hits, named_by, ran, says, sites};

const CALLER: &str = "from lib import save\n\ndef first():\n    save()\n";

#[test]
fn the_next_question_sees_an_edit_a_new_file_and_a_deletion() {
    let project = Project::with(&[("lib.py", "def save(): ...\n"), ("a.py", CALLER)]);
    assert_eq!(named_by(&project.ask("who calls save"), "symbol"), ["first"]);
    project.write("a.py", CALLER.replace("first", "other"));
    project.write("new/b.py", CALLER.replace("first", "second"));
    let answer = project.ask("who calls save");
    assert_eq!(
        (named_by(&answer, "symbol"), &answer["fresh"], &answer["receipt"]["reindexed"]),
        (vec!["other", "second"], &json!(true), &json!(2))
    );
    fs::remove_file(project.repo.join("a.py")).unwrap();
    assert_eq!(named_by(&project.ask("who calls save"), "symbol"), ["second"]);
}

#[test]
fn nothing_is_written_into_the_repository_and_no_config_is_read_from_it() {
    let project = Project::with(&[("lib.py", "def save(): ...\n"), ("config.json", "not a config")]);
    let output = ran(project.bare_command().current_dir(&project.repo).args(["search", "save"]));
    assert_eq!((output.code, fs::read_dir(&project.repo).unwrap().count()), (Some(0), 2));
}

#[test]
fn the_root_is_the_enclosing_repository_unless_one_is_given() {
    let project = Project::with(&[(".git/HEAD", ""), ("top.txt", "needle"), ("inner/deep.txt", "needle")]);
    let from_inner = |extra: &[&str]| {
        let output = ran(project
            .bare_command()
            .current_dir(project.repo.join("inner"))
            .args(["search", "needle", "--json"])
            .args(extra));
        sites(&serde_json::from_str(&output.stdout).unwrap())
    };
    assert_eq!(from_inner(&[]), ["inner/deep.txt:1", "top.txt:1"]);
    assert_eq!(from_inner(&["--repo", "."]), ["deep.txt:1"]);
}

#[test]
fn ignore_rules_are_gits() {
    let needles = [
        "keep.log",
        "drop.log",
        "build/out.txt",
        "src/build.txt",
        "src/local.txt",
        "local.txt",
        "private.txt",
        "other.txt",
        "clone/drop.log",
        ".git/notes",
    ];
    let project = Project::with(&[
        (".gitignore", "\u{feff}*.log\r\n!keep.log\r\n/build\r\n"),
        ("src/.gitignore", "local.txt"),
        (".git/info/exclude", "private.txt"),
        (".ignore", "other.txt"),
        ("clone/.git/HEAD", ""),
    ]);
    for path in &needles {
        project.write(path, "needle");
    }
    assert_eq!(
        sites(&project.ask("needle")),
        ["clone/drop.log:1", "keep.log:1", "local.txt:1", "other.txt:1", "src/build.txt:1"]
    );
    project.write(".gitignore", "*.txt\n");
    assert_eq!(sites(&project.ask("needle")), ["clone/drop.log:1", "drop.log:1", "keep.log:1"]);
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_and_status_names_what_was_skipped() {
    let minified = "var a=1;".repeat(2_000);
    let project = Project::with(&[("app.min.js", &minified), ("node_modules/x/index.js", "needle")]);
    fs::write(project.scratch.path().join("secret.py"), "needle = 1").unwrap();
    std::os::unix::fs::symlink(project.scratch.path().join("secret.py"), project.repo.join("link.py")).unwrap();
    assert!(hits(&project.ask("needle")).is_empty());
    let status = project.json(&["status"]);
    let skipped: Vec<_> =
        status["skipped"].as_array().unwrap().iter().map(|skip| skip["path"].as_str().unwrap()).collect();
    assert_eq!(skipped, ["link.py", "node_modules", "app.min.js"]);
}

#[test]
fn a_file_with_syntax_errors_gives_the_definitions_that_parse() {
    let project = Project::with(&[
        ("a.py", "def before(): ...\n\ndef broken(:\n    pass\n\ndef after():\n    before()\n"),
        ("b.ts", "export function early() {}\nconst = = ;\nexport function late() { early(); }\n"),
    ]);
    assert_eq!(named_by(&project.ask("who calls before"), "symbol"), ["after"]);
    assert_eq!(named_by(&project.ask("who calls early"), "symbol"), ["late"]);
    says(&project.json(&["status"])["partial"], "syntax not understood at line 3");
}

#[test]
fn files_as_people_save_them_give_the_same_answer() {
    let clean = "# Größe\n\ndef save():\n    pass\n\ndef first():\n    save()\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = clean.chars().map(|c| c as u8).collect();
    let answer_for = |bytes: &[u8]| {
        let project = Project::with(&[]);
        project.write("my café/a.py", bytes);
        [
            project.text(&["search", "who calls save"]),
            project.text(&["search", "first"]),
            project.text(&["search", r"/save\(\)$/"]),
        ]
    };
    for variant in [clean.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{clean}").into_bytes(), utf16, latin1] {
        assert_eq!(answer_for(&variant), answer_for(clean.as_bytes()));
    }
}

#[test]
fn a_repositorys_text_cannot_drive_the_terminal() {
    let project = Project::with(&[("\x1b[2Jname.txt", "needle \x1b]0;title\x07 \u{9b}31m\n")]);
    let text = project.text(&["search", "needle"]);
    assert!(text.contains("needle ␛]0;title") && !text.contains(['\x1b', '\x07', '\u{9b}']), "{text}");
    let coloured = ran(project.command(&["search", "needle"]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(coloured.contains("\x1b[35m␛[2Jname.txt"), "{coloured:?}");
}

#[test]
fn a_damaged_index_is_rebuilt() {
    let project = Project::with(&[("lib.py", "def save(): ...\n"), ("a.py", CALLER)]);
    let snapshot = std::path::Path::new(project.json(&["index"])["index"].as_str().unwrap()).join("snapshot");
    let whole = fs::read(&snapshot).unwrap();
    let garbled: Vec<u8> =
        whole.iter().enumerate().map(|(at, byte)| if at == whole.len() / 2 { !byte } else { *byte }).collect();
    for damaged in [&whole[..whole.len() / 2], &garbled, &[]] {
        fs::write(&snapshot, damaged).unwrap();
        assert_eq!(named_by(&project.ask("who calls save"), "symbol"), ["first"]);
    }
}

#[test]
fn a_home_that_cannot_be_written_still_gives_an_answer() {
    let project = Project::with(&[("lib.py", "def save(): ...\n")]);
    fs::write(&project.home, "a file, where a folder should be").unwrap();
    let answer = project.ask("save");
    assert_eq!(hits(&answer)[0]["name"], "save");
    says(&answer["warnings"], "cannot store the index");
    project.run(&["index"]).refuses(1, &["cannot store the index", "QUORUM_HOME"]);
}
