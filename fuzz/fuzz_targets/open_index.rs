//! However the files of the cache are cut or garbled, the next refresh gives the right graph.
#![no_main]

use std::fs;
use std::path::{Path, PathBuf};

use quorum_index::Repository;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

// Each harm is a file, a place in it, and the byte to put there, or none to cut it there.
libfuzzer_sys::fuzz_target!(|harms: Vec<(u8, u16, Option<u8>)>| {
    let (root, cache) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/shop"), tempfile::tempdir().unwrap());
    let edges = || {
        let refreshed = Repository::open(&root, cache.path(), Default::default()).unwrap().refresh(&|_, _| {}).unwrap();
        refreshed.snapshot.graph().edges().collect::<Vec<_>>()
    };
    let (before, files) = (edges(), files_in(cache.path()));
    for (file, place, byte) in harms {
        let file = &files[usize::from(file) % files.len()];
        let mut bytes = fs::read(file).unwrap();
        let place = usize::from(place) % bytes.len().max(1);
        match bytes.get_mut(place).zip(byte) {
            Some((old, new)) => *old = new,
            None => bytes.truncate(place),
        }
        fs::write(file, bytes).unwrap();
    }
    assert_eq!(edges(), before);
});
