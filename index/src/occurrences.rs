//! Where some files spell a name, and what it means at each place. The graph keeps only lines, so this resolves again.

use std::sync::OnceLock;

use quorum_graph::{FileId, Loader, Meaning, Program, ReadKey, Source};
use quorum_syntax::{Facts, Token};
use rayon::prelude::*;

use crate::{Error, Repository, Snapshot};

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

struct Stored<'a> {
    repository: &'a Repository,
    snapshot: &'a Snapshot,
    facts: Vec<OnceLock<Facts>>,
}

impl Loader for Stored<'_> {
    fn facts(&self, file: FileId) -> &Facts {
        let parse_again = || {
            let text = self.snapshot.text(self.repository.root(), file)?;
            Some(quorum_syntax::extract(self.snapshot.graph().file(file).language()?, &text).facts)
        };
        self.facts[file.0 as usize].get_or_init(|| {
            let stored = self.repository.store.load(self.snapshot.state(file).hash);
            stored.map(|content| content.facts).or_else(parse_again).unwrap_or_default()
        })
    }

    fn text(&self, file: FileId) -> Option<String> {
        let bytes = crate::read_inside(self.repository.root(), self.snapshot.graph().file(file).path())?;
        Some(crate::decode(&bytes).into_owned())
    }
}

impl Repository {
    /// One entry for each of these source files. It fails if one has changed since the snapshot.
    pub fn occurrences(&self, snapshot: &Snapshot, files: &[FileId], name: &str) -> Result<Vec<Occurrences>, Error> {
        let graph = snapshot.graph();
        let offers: Vec<Vec<ReadKey>> = graph.files().map(|file| snapshot.offers(file.id).collect()).collect();
        let mut sources = Vec::new();
        for (file, offers) in graph.files().zip(&offers) {
            sources.push(Source {
                path: file.path(),
                language: file.language(),
                lines: file.node().end_line(),
                offers,
            });
        }
        let stored = Stored { repository: self, snapshot, facts: sources.iter().map(|_| OnceLock::new()).collect() };
        let program = Program::new(&sources, &self.root().file_name().unwrap_or_default().to_string_lossy(), &stored);
        let in_file = |&file: &FileId| {
            let text = snapshot.text(self.root(), file).ok_or(Error::Overtaken)?;
            let language = graph.file(file).language();
            let tokens = language.map(|language| quorum_syntax::tokens(language, &text, name)).unwrap_or_default();
            let lines: Vec<u32> = tokens.iter().map(|token| token.line).collect();
            Ok(Occurrences { file, text, tokens, meanings: quorum_graph::meanings(&program, file, &lines) })
        };
        let threads = rayon::ThreadPoolBuilder::new().stack_size(quorum_syntax::STACK_BYTES).build()?;
        threads.install(|| files.par_iter().map(in_file).collect())
    }
}
