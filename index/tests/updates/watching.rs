//! A process that lasts checks only what it has heard of, and is fresh even when it can't hear.
#![cfg(target_os = "linux")]

use std::fs;

use quorum_index::Repository;

use crate::{Scratch, described, let_stamps_settle, refresh};

const FILES: usize = 40;

fn watched(max_folders: usize) -> (Scratch, Repository) {
    let scratch = Scratch::new();
    for at in 0..FILES {
        scratch.write(&format!("part{}/m{at}.py", at % 4), &format!("def f{at}(): ..."));
    }
    let_stamps_settle();
    let repository = scratch.open().watching_at_most(max_folders);
    for _ in 0..3 {
        refresh(&repository);
    }
    (scratch, repository)
}

/// How many files and folders it checked.
fn check_fresh(scratch: &Scratch, repository: &Repository) -> usize {
    let refreshed = refresh(repository);
    assert_eq!(described(&refreshed.snapshot), scratch.rebuilt());
    refreshed.work.checked
}

#[test]
fn it_checks_the_root_and_what_was_written() {
    let (scratch, repository) = watched(usize::MAX);
    assert_eq!(check_fresh(&scratch, &repository), 1);
    scratch.write("part1/m1.py", "def other(): ...");
    assert_eq!(check_fresh(&scratch, &repository), 2);
    // As an editor saves.
    scratch.write("part2/m2.py.tmp", "def saved(): ...");
    fs::rename(scratch.root.join("part2/m2.py.tmp"), scratch.root.join("part2/m2.py")).unwrap();
    assert_eq!(check_fresh(&scratch, &repository), 3);
}

#[test]
fn folders_that_come_move_or_cease_to_be_ignored_are_watched_too() {
    let (scratch, repository) = watched(usize::MAX);
    let check_twice = |written: &str| {
        for name in ["first", "second", "third"] {
            check_fresh(&scratch, &repository);
            scratch.write(written, &format!("def {name}(): ..."));
        }
        check_fresh(&scratch, &repository);
    };
    check_twice("new/deep/a.py");
    fs::rename(scratch.root.join("new"), scratch.root.join("moved")).unwrap();
    check_twice("moved/deep/a.py");
    scratch.write(".gitignore", "part3");
    check_twice("part3/m3.py");
    scratch.write(".gitignore", "");
    check_twice("part3/m3.py");
}

#[test]
fn a_write_through_another_name_of_a_file_is_seen() {
    let (scratch, repository) = watched(usize::MAX);
    let outside = scratch.folder.path().join("outside.py");
    fs::write(&outside, "def first(): ...").unwrap();
    fs::hard_link(&outside, scratch.root.join("part0/linked.py")).unwrap();
    for _ in 0..2 {
        check_fresh(&scratch, &repository);
    }
    fs::write(&outside, "def second(): ...").unwrap();
    assert!(check_fresh(&scratch, &repository) < FILES);

    fs::hard_link(scratch.root.join("part1/m1.py"), scratch.root.join("twin.py")).unwrap();
    check_fresh(&scratch, &repository);
    scratch.write("twin.py", "def third(): ...");
    check_fresh(&scratch, &repository);
}

#[test]
fn a_root_that_is_replaced_with_the_folder_around_it_is_read_anew() {
    let mut scratch = Scratch::new();
    scratch.root.push("current/code");
    scratch.write("part/a.py", "def first(): ...");
    let_stamps_settle();
    let repository = scratch.open();
    for _ in 0..3 {
        refresh(&repository);
    }
    fs::rename(scratch.root.parent().unwrap(), scratch.folder.path().join("earlier")).unwrap();
    for name in ["second", "third"] {
        scratch.write("part/a.py", &format!("def {name}(): ..."));
        check_fresh(&scratch, &repository);
    }
}

#[test]
fn after_an_overflow_it_checks_everything_once() {
    let (scratch, repository) = watched(usize::MAX);
    let most: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let busy = ["part0/m0.py", "part0/m4.py"].map(|path| fs::File::open(scratch.root.join(path)).unwrap());
    // Two events in a row that are alike would be merged.
    for at in 0..=most {
        busy[at % 2].set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    scratch.write("part1/m1.py", "def unheard(): ...");
    assert!(check_fresh(&scratch, &repository) > FILES);
    assert!(check_fresh(&scratch, &repository) < FILES);
}

#[test]
fn with_too_few_watches_it_checks_everything_each_time() {
    let (scratch, repository) = watched(3);
    for name in ["first", "second"] {
        scratch.write("part3/m3.py", &format!("def {name}(): ..."));
        assert!(check_fresh(&scratch, &repository) > FILES);
    }
}

#[test]
fn a_switch_of_ten_thousand_files_is_seen() {
    let scratch = Scratch::new();
    let switch_to = |branch: usize| {
        for at in 0..10_000 {
            let path = format!("part{}/m{at}.txt", at / 100);
            _ = fs::remove_file(scratch.root.join(&path));
            if at % 7 != branch {
                scratch.write(&path, ["run", "tool"][branch]);
            }
        }
    };
    switch_to(0);
    let repository = scratch.open();
    for _ in 0..3 {
        refresh(&repository);
    }
    switch_to(1);
    check_fresh(&scratch, &repository);
}
