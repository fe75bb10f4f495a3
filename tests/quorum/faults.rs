//! Kills, full disks and damaged caches.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::support::{Project, named_by, ran, says};

fn chain(files: usize) -> Project {
    let project = Project::with(&[]);
    for at in 0..files {
        let next = at + 1;
        project.write(&format!("m{at}.py"), format!("from m{next} import f{next}\ndef f{at}():\n    f{next}()\n"));
    }
    project
}

fn snapshot(project: &Project) -> PathBuf {
    PathBuf::from(project.json(&["index"])["index"].as_str().unwrap()).join("snapshot")
}

#[test]
fn a_kill_at_any_point_of_indexing_is_repaired() {
    let project = chain(300);
    let started = Instant::now();
    let whole = project.text(&["export"]);
    let duration = started.elapsed();
    for step in 0..12 {
        fs::remove_dir_all(&project.home).unwrap();
        let mut indexing = project.command(&["index"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration * step / 12);
        indexing.kill().unwrap();
        indexing.wait().unwrap();
        assert_eq!(project.text(&["export"]), whole);
    }
}

#[test]
fn a_kill_at_any_point_of_an_update_is_repaired_and_leaves_nothing_behind() {
    let project = chain(300);
    let folder = snapshot(&project).with_file_name("");
    let edit = |step: u32| {
        for at in 0..100 {
            project.write(&format!("m{at}.py"), format!("def f{at}(): f{at}() # {step}\n"));
        }
    };
    edit(0);
    let started = Instant::now();
    let whole = project.text(&["export"]);
    let duration = started.elapsed();
    for step in 1..=12 {
        edit(step);
        let mut updating = project.command(&["index"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration * step / 12);
        updating.kill().unwrap();
        updating.wait().unwrap();
        assert_eq!(project.text(&["export"]), whole);
    }
    fs::write(folder.join("0123456789abcdef.segment"), "half of a segment").unwrap();
    edit(13);
    assert_eq!(project.text(&["export"]), whole);
    assert!(!folder.join("0123456789abcdef.segment").exists());
}

#[test]
fn a_segment_that_is_garbled_cut_or_gone_is_made_anew() {
    let project = chain(3_000);
    let folder = snapshot(&project).with_file_name("");
    let whole = project.text(&["export"]);
    let harms: [fn(&PathBuf, Vec<u8>); 3] = [
        |file, bytes| fs::write(file, [&bytes[..40], &[!bytes[40]], &bytes[41..]].concat()).unwrap(),
        |file, bytes| fs::write(file, &bytes[..bytes.len() / 2]).unwrap(),
        |file, _| fs::remove_file(file).unwrap(),
    ];
    for harm in harms {
        let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let largest = files.max_by_key(|file| file.metadata().unwrap().len()).unwrap();
        harm(&largest, fs::read(&largest).unwrap());
        assert_eq!(project.text(&["export"]), whole);
        assert!(!largest.exists());
    }
}

#[test]
fn an_index_of_another_version_and_garbled_facts_are_made_anew() {
    let project = chain(3);
    let snapshot = snapshot(&project);
    let whole = project.text(&["export"]);
    let mut bytes = fs::read(&snapshot).unwrap();
    bytes[8..24].fill(b'0');
    fs::write(&snapshot, bytes).unwrap();
    let version = fs::read_dir(project.home.join("facts")).unwrap().next().unwrap().unwrap().path();
    for file in fs::read_dir(version).unwrap().map(|file| file.unwrap().path()) {
        let mut bytes = fs::read(&file).unwrap();
        bytes[40] ^= 1;
        fs::write(file, bytes).unwrap();
    }
    assert_eq!(project.text(&["export"]), whole);
}

#[test]
fn a_write_that_finds_no_room_damages_nothing() {
    let project = chain(300);
    let snapshot = snapshot(&project);
    project.ask("f1");
    let files = || fs::read_dir(snapshot.parent().unwrap()).unwrap().count();
    let before = (fs::read(&snapshot).unwrap(), files());
    let filling: String = (0..500).map(|at| format!("def other_{at}(): ...\n")).collect();
    project.write("new.py", format!("from m1 import f1\ndef newcomer(): f1()\n{filling}"));
    // A limit on a file's size fails a write halfway, as a full disk does.
    let cramped = |arguments: &[&str]| {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$@""#, "sh", env!("CARGO_BIN_EXE_quorum"), "--repo"]);
        ran(shell.arg(&project.repo).args(arguments).env("QUORUM_HOME", &project.home))
    };
    cramped(&["index"]).refuses(1, &["cannot store the index", "File too large", "QUORUM_HOME"]);
    let answer: Value = serde_json::from_str(&cramped(&["search", "who calls f1", "--json"]).stdout).unwrap();
    assert_eq!(named_by(&answer, "symbol"), ["f0", "newcomer"]);
    says(&answer["warnings"], "The receipt was not stored");
    assert_eq!((fs::read(&snapshot).unwrap(), files()), before);
    assert_eq!(project.sql("SELECT question FROM runs"), serde_json::json!([{"question": "f1"}]));
}

#[test]
fn an_edit_that_keeps_a_files_size_and_time_is_seen() {
    let project = chain(3);
    let file = project.repo.join("m0.py");
    let text = fs::read_to_string(&file).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    for name in ["g0", "h0", "i0"] {
        project.json(&["index"]);
        fs::write(&file, text.replace("f0", name)).unwrap();
        fs::File::open(&file).unwrap().set_modified(time).unwrap();
        assert_eq!(named_by(&project.ask("who calls f1"), "symbol"), [name]);
    }
}

#[test]
fn no_import_or_manifest_leads_outside_the_root() {
    let project = Project::with(&[
        (
            "tsconfig.json",
            r#"{"extends": "../outer.json", /* ours */ "compilerOptions": {"paths": {"up": ["../secret"]},},}"#,
        ),
        (
            "a.ts",
            "import { leak } from '../secret';\nimport { leak as b } from 'up';\nimport { leak as c } from './link';\nleak(); b(); c();",
        ),
    ]);
    fs::write(project.scratch.path().join("secret.ts"), "export function leak() {}").unwrap();
    std::os::unix::fs::symlink("../secret.ts", project.repo.join("link.ts")).unwrap();
    assert_eq!(project.text(&["export"]), "");
    assert_eq!(project.json(&["status"])["definitions"], 0);
}
