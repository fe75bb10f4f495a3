//! Any text in any language gives facts, and those a graph. An input is a file's name, a line end, and its text.
#![no_main]

use quorum_graph::{FileId, Language, Loader, Program, ReadKey, Source};
use quorum_syntax::{Damage, Facts};

struct OneFile(Facts);

impl Loader for OneFile {
    fn facts(&self, _: FileId) -> &Facts {
        &self.0
    }

    fn text(&self, _: FileId) -> Option<String> {
        None
    }
}

fn index(path: &str, language: Language, text: &str) {
    let file = OneFile(quorum_syntax::extract(language, text).facts);
    assert_ne!(file.0.damage, Some(Damage::Crashed));
    let (language, lines) = (Some(language), text.lines().count() as u32);
    let sources = [Source { path, language, lines, offers: &ReadKey::offers(path, language, &file.0) }];
    let program = Program::new(&sources, "root", &file);
    let graph = quorum_graph::assemble(&program, &[Some(quorum_graph::resolve(&program, FileId(0)))], None).archived();
    graph.iter().flat_map(|graph| graph.files()).for_each(|file| drop(file.owners()));
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    if let Some((path, text)) = input.split_once('\n') {
        Language::of_path(path).into_iter().for_each(|language| index(path, language, text));
    }
});
