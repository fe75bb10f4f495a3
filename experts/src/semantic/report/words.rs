//! How well a suspect's words fit the report, its title, its prose, and synonyms of its title.

use quorum_graph::Node;
use rayon::prelude::*;

use super::Localiser;
use crate::semantic::lexical::file_name;
use crate::semantic::matches::Matches;
use crate::semantic::signals::{Signals, relative};

/// A query, and its score for each chunk of each file.
pub(super) struct View {
    pub(super) query: Vec<f32>,
    pub(super) chunks: Vec<Vec<f32>>,
    pub(super) files: Vec<f32>,
}

impl View {
    pub(super) fn new(matches: &Matches, query: Vec<f32>) -> View {
        let scores = |file| (matches.chunk_scores(file, &query), matches.file_score(file, &query));
        let (chunks, files) = matches.files.par_iter().with_min_len(64).map(scores).unzip();
        View { query, chunks, files: relative(files) }
    }

    pub(super) fn best_chunk(&self) -> f32 {
        self.chunks.iter().flatten().copied().fold(f32::MIN_POSITIVE, f32::max)
    }
}

impl Localiser<'_> {
    pub(super) fn add_word_signals(&self, signals: &mut Signals) {
        let views = [
            (&self.whole, ["body", "file", "name", "owner's name", "path"]),
            (
                &self.title,
                ["body, by title", "file, by title", "name, by title", "owner's name, by title", "path, by title"],
            ),
            (
                &self.prose,
                ["body, by prose", "file, by prose", "name, by prose", "owner's name, by prose", "path, by prose"],
            ),
            (
                &self.synonyms,
                [
                    "body, by synonyms",
                    "file, by synonyms",
                    "name, by synonyms",
                    "owner's name, by synonyms",
                    "path, by synonyms",
                ],
            ),
        ];
        for (view, names) in views {
            self.add_view(signals, view, names);
        }
        // BM25 marks a long function down, though it holds more of the report.
        self.add_presence(signals, "words held", &self.whole.query, 1);
        self.add_presence(signals, "words of the prose held", &self.prose.query, 2);
        self.add_presence(signals, "rare words held", &self.whole.query, 3);

        let matches = &self.matches;
        let suspect = |at: usize| self.shortlist[at];
        signals.add("share of the title", |at| {
            self.own.coverage(matches, self.file(suspect(at)), Some(suspect(at).chunk))
        });
        signals.add("share of the title in the file", |at| self.own.coverage(matches, self.file(suspect(at)), None));
        signals.add("share of the name", |at| matches.share_of_name(suspect(at).node.name(), &self.prose.query));
        signals.add("share of the file's name", |at| {
            matches.share_of_name(file_name(suspect(at).node.file()), &self.title.query)
        });
    }

    fn add_view(&self, signals: &mut Signals, view: &View, [body, file, name, owner, path]: [&'static str; 5]) {
        let suspect = |at: usize| self.shortlist[at];
        let of_name = |node: Option<Node>| {
            node.filter(|node| !node.is_file()).map_or(0.0, |node| self.matches.name_score(node.name(), &view.query))
        };
        signals.add_relative(body, |at| view.chunks[suspect(at).file][suspect(at).chunk]);
        signals.add_relative(file, |at| view.files[suspect(at).file]);
        signals.add_relative(name, |at| of_name(Some(suspect(at).node)));
        signals.add_relative(owner, |at| of_name(suspect(at).node.parent()));
        signals.add_relative(path, |at| self.matches.path_score(self.file(suspect(at)), &view.query));
    }

    /// The higher the power, the more the rarest words decide.
    fn add_presence(&self, signals: &mut Signals, name: &'static str, query: &[f32], power: i32) {
        let weights: Vec<f32> =
            (0..query.len()).map(|term| query[term] * self.matches.rarity(term).powi(power)).collect();
        let mut of_files = vec![None; self.matches.files.len()];
        signals.add_relative(name, |at| {
            let suspect = self.shortlist[at];
            of_files[suspect.file].get_or_insert_with(|| self.file(suspect).presence_scores(&weights))[suspect.chunk]
        });
    }
}
