//! The graph of a few files that are all at hand.

use std::sync::Arc;

use quorum_segments::Memory;
use quorum_syntax::{Facts, Language};

use super::{Arrival, Revision};
use crate::{FileId, Graph, Loader};

struct AtHand<'a> {
    files: &'a [(&'a str, &'a str)],
    facts: Vec<Arc<Facts>>,
}

impl Loader for AtHand<'_> {
    fn facts(&self, file: FileId, _: &str) -> Arc<Facts> {
        Arc::clone(&self.facts[file.0 as usize])
    }

    fn text(&self, file: FileId, _: &str) -> Option<String> {
        Some(self.files[file.0 as usize].1.to_owned())
    }
}

/// `files` are paths and texts, sorted by path. Each file's language goes by its name.
pub fn graph_of(files: &[(&str, &str)]) -> Graph {
    let empty = Graph::default();
    let mut at_hand = AtHand { files, facts: Vec::new() };
    let mut revision = Revision::of(&empty, &Memory);
    for &(path, text) in files {
        let language = Language::of_path(path);
        let facts = language.map(|language| quorum_syntax::extract(language, text).facts).unwrap_or_default();
        revision.put(Arrival::new(&empty, path, language, text.lines().count() as u32, &facts, None));
        at_hand.facts.push(Arc::new(facts));
    }
    revision.finish("root", &at_hand).0
}
