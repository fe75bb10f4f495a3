//! Any text in any language gives facts, and those a graph. An input is a file's name, a line end, and its text.
#![no_main]

use quorum_graph::Damage;

libfuzzer_sys::fuzz_target!(|input: &str| {
    if let Some(file) = input.split_once('\n') {
        for file in quorum_graph::graph_of(&[file]).files() {
            assert_ne!(file.damage(), Some(Damage::Crashed));
            drop(file.owners());
        }
    }
});
