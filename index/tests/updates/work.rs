//! An edit costs what it changes, by counts.

use std::fs;

use quorum_index::Work;

use crate::{Scratch, described, let_stamps_settle, refresh};

fn module(at: usize, body: &str) -> String {
    format!("from hub import shared\n\ndef step_{at}(order) -> None:\n    {body}\n    shared()\n    order.ship_it()\n")
}

/// Every file uses the hub, and guesses at its method.
fn repository_of(files: usize) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("hub.py", "def shared() -> None: ...\nclass Order:\n    def ship_it(self): ...\n");
    for at in 0..files {
        scratch.write(&format!("part{}/m{at}.py", at / 50), &module(at, "pass"));
    }
    let_stamps_settle();
    refresh(&scratch.open());
    scratch
}

fn work_of(scratch: &Scratch, path: &str, text: &str) -> Work {
    scratch.write(path, text);
    let_stamps_settle();
    refresh(&scratch.open()).work
}

#[test]
fn a_body_edit_resolves_one_file_and_writes_as_much_among_many_files_as_among_few() {
    let [few, many] = [100, 10_000].map(|files| {
        let scratch = repository_of(files);
        let hub = "def shared() -> None:\n    print(1)\n\nclass Order:\n    def ship_it(self): shared()\n";
        [work_of(&scratch, "part1/m70.py", &module(70, "print(order)")), work_of(&scratch, "hub.py", hub)]
    });
    for (few, many) in few.into_iter().zip(many) {
        assert_eq!(
            [few, many].map(|work| (work.parsed, work.resolved, work.guessed, work.was_linked)),
            [(1, 1, 1, false); 2]
        );
        assert!(few.written > 0 && many.written * 10 < few.written * 12, "{few:?} {many:?}");
    }
}

#[test]
fn only_the_files_that_use_a_name_are_redone_when_it_changes() {
    let scratch = repository_of(60);
    let hub = |more: &str| format!("def shared() -> None: ...\nclass Order:\n    def ship_it(self): ...\n{more}");
    let work = work_of(&scratch, "hub.py", &hub("def unheard_of(): ...\n"));
    assert_eq!((work.resolved, work.guessed), (1, 1));
    let work = work_of(&scratch, "hub.py", &hub("class Parcel:\n    def ship_it(self): ...\n"));
    assert_eq!((work.resolved, work.guessed), (1, 61));
    let work = work_of(&scratch, "hub.py", "def shared(needed) -> None: ...\n");
    assert_eq!((work.parsed, work.resolved), (1, 61));
}

#[test]
fn segments_stay_few_and_are_compacted_in_time() {
    let scratch = repository_of(300);
    let repository = scratch.open();
    let mut compactions = 0;
    for at in (0..300).step_by(2) {
        scratch.write(&format!("part{}/m{at}.py", at / 50), &format!("def first(): ...\n{}", module(at, "first()")));
        compactions += usize::from(refresh(&repository).work.was_compacted);
        assert!(fs::read_dir(repository.index_folder()).unwrap().count() < 110);
    }
    assert!((1..=3).contains(&compactions), "{compactions}");
    assert_eq!(described(&refresh(&scratch.open()).snapshot), scratch.rebuilt());
}

#[test]
fn edits_leave_the_facts_of_three_versions_and_an_undo_parses_nothing() {
    let scratch = repository_of(1);
    let stored =
        || fs::read_dir(scratch.cache.join("facts").read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    let edit = |body: &str| work_of(&scratch, "part0/m0.py", &module(0, body)).parsed;
    assert_eq!(["a", "b", "c", "d", "e"].map(edit), [1; 5]);
    assert_eq!(stored().count(), 1 + 3);
    assert_eq!(["d", "pass"].map(edit), [0; 2]);
    fs::remove_file(scratch.root.join("part0/m0.py")).unwrap();
    refresh(&scratch.open());
    assert_eq!(stored().count(), 1);
}
