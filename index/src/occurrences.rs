//! Where some files spell a name, and what it means at each place. The graph keeps only lines, so this resolves again.

use quorum_graph::{FileId, Meaning, Program};
use quorum_syntax::Token;
use rayon::prelude::*;

use crate::loader::FactsLoader;
use crate::{Error, Overlay, Repository, Snapshot};

/// The places in one file.
pub struct Occurrences {
    /// That file.
    pub file: FileId,
    /// Its text, without any byte-order mark.
    pub text: String,
    /// Each whole word that is the name.
    pub tokens: Vec<Token>,
    /// All definitions and uses on the lines of those words.
    pub meanings: Vec<Meaning>,
}

impl Repository {
    /// One entry for each of these source files. It fails if one has changed since the snapshot.
    pub fn occurrences(&self, snapshot: &Snapshot, files: &[FileId], name: &str) -> Result<Vec<Occurrences>, Error> {
        let graph = snapshot.graph();
        let overlay = Overlay::new();
        let sources = graph.sources();
        let loader = FactsLoader::new(self.disk(&overlay), &snapshot.states);
        let root_name = self.root().file_name().unwrap_or_default().to_string_lossy();
        let program = Program::new(graph, &sources, &root_name, &loader);
        let in_file = |&file: &FileId| {
            let text = snapshot.text(self.root(), file).ok_or(Error::Overtaken)?;
            let language = graph.file(file).language();
            let tokens = language.map(|language| quorum_syntax::tokens(language, &text, name)).unwrap_or_default();
            let lines: Vec<u32> = tokens.iter().map(|token| token.line).collect();
            Ok(Occurrences { file, text, tokens, meanings: quorum_graph::meanings(&program, file, &lines) })
        };
        let found = self.on_own_threads(sources.len(), || files.par_iter().map(in_file).collect())?;
        if loader.was_overtaken() { Err(Error::Overtaken) } else { found }
    }
}
