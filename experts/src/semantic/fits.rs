//! Which of a question's words a definition holds, word by word, so that a chain of them can be weighed as one.

use quorum_graph::query::Cancelled;
use quorum_graph::{File, FileId, Node, NodeId};
use quorum_index::Snapshot;
use quorum_index::terms::{Term, of_text};
use rustc_hash::FxHashMap;

use super::matches::Matches;
use super::question::{Sought, plain_words};

/// A longer question has said what it is about by then.
const MAX_WORDS: usize = 32;
/// A word that stands so often in a body fits it half as well as one in its name.
const HALF_COUNT: f32 = 1.5;

/// What users call an action, and what code calls it. The words of a row stand for each other.
const ACTIONS: [&str; 16] = [
    "add create new insert submit",
    "delete remove destroy",
    "edit update change save rename",
    "drag move drop position reorder",
    "upload attach attachment file",
    "email mail smtp",
    "login signin auth authenticate",
    "signup register registration",
    "like favorite favourite star",
    "duplicate copy clone",
    "pause stop cancel disable",
    "notify notification alert",
    "picture image photo avatar",
    "automatically scheduled periodic cron job",
    "stored saved written save insert",
    "forgot reset",
];
const OTHER_ACTION: f32 = 0.6;

/// From 0 to 1 for each word.
pub(crate) type ByWord = Vec<f32>;

pub(crate) struct Fits {
    pub(crate) words: Vec<String>,
    /// They add up to 1.
    weights: Vec<f32>,
    /// The words that each term spells or means, with how closely.
    meanings: FxHashMap<Term, Vec<(usize, f32)>>,
    bodies: FxHashMap<NodeId, Body>,
    files: FxHashMap<FileId, f32>,
}

/// A definition without those inside it.
pub(crate) struct Body {
    pub(crate) by_word: ByWord,
    pub(crate) bm25: f32,
}

impl Fits {
    pub(crate) fn new(
        index: &Snapshot,
        asked: &[String],
        is_wanted: impl Fn(File) -> bool,
        cancelled: Cancelled,
    ) -> Fits {
        let mut words: Vec<String> = Vec::new();
        for word in plain_words(asked) {
            if words.len() < MAX_WORDS && words.iter().all(|known| of_text(known) != of_text(word)) {
                words.push(word.to_owned());
            }
        }
        let mut sought = Sought::default();
        let queries = |word: &String| {
            let rows = ACTIONS.iter().filter(|row| row.split(' ').any(|action| of_text(action) == of_text(word)));
            let actions: Vec<String> = rows.flat_map(|row| row.split(' ')).map(str::to_owned).collect();
            let word = std::slice::from_ref(word);
            [sought.spellings(word), sought.synonyms(word), sought.counted(&actions)]
        };
        let queries: Vec<_> = words.iter().map(queries).collect();
        let whole = sought.spellings(asked).dense(&sought);
        let queries: Vec<[Vec<f32>; 3]> = queries.iter().map(|it| it.each_ref().map(|it| it.dense(&sought))).collect();
        let matches = Matches::find(index, &sought.terms, is_wanted, cancelled);

        let mut by_term: Vec<Vec<(usize, f32)>> = vec![Vec::new(); sought.terms.len()];
        let mut weights = Vec::new();
        for (word, [spellings, synonyms, actions]) in queries.iter().enumerate() {
            for (term, meant) in by_term.iter_mut().enumerate() {
                let closeness = spellings[term].max(synonyms[term]).max(OTHER_ACTION * actions[term].min(1.0));
                meant.extend((closeness > 0.0).then_some((word, closeness)));
            }
            // A word that next to nothing has is more likely the asker's own than a rare and telling one.
            let own = spellings.iter().position(|&weight| weight == 1.0);
            weights.push(own.map_or(0.0, |term| {
                let holders = matches.files.iter().filter(|file| file.held(None).any(|held| held == term));
                matches.rarity(term) * (holders.take(4).count() as f32 + 2.0) / 6.0
            }));
        }
        let total = weights.iter().sum::<f32>().max(f32::EPSILON);
        for weight in &mut weights {
            *weight /= total;
        }

        let mut bodies = FxHashMap::default();
        let mut files = FxHashMap::default();
        for file in &matches.files {
            files.insert(file.file.id, matches.file_score(file, &whole));
            let scores = matches.chunk_scores(file, &whole);
            for posting in file.postings() {
                let definition = file.terms.chunk(posting.chunk).definition;
                let node = definition.map_or(file.file.node(), |at| file.file.definition(at));
                let empty = || Body { by_word: vec![0.0; words.len()], bm25: scores[posting.chunk] };
                let body: &mut Body = bodies.entry(node.id).or_insert_with(empty);
                for &(word, closeness) in &by_term[posting.term] {
                    let fit = closeness * posting.count / (posting.count + HALF_COUNT);
                    body.by_word[word] = body.by_word[word].max(fit);
                }
            }
        }
        let mut meanings: FxHashMap<Term, Vec<(usize, f32)>> = sought.terms.iter().copied().zip(by_term).collect();
        // "log in" is also `login`.
        for (first, pair) in words.windows(2).enumerate() {
            for term in of_text(&pair.concat().to_lowercase()) {
                meanings.entry(term).or_default().extend([(first, 1.0), (first + 1, 1.0)]);
            }
        }
        Fits { words, weights, meanings, bodies, files }
    }

    pub(crate) fn of_terms(&self, terms: &[Term]) -> ByWord {
        let mut by_word = vec![0.0_f32; self.words.len()];
        for &(word, closeness) in terms.iter().filter_map(|term| self.meanings.get(term)).flatten() {
            by_word[word] = by_word[word].max(closeness);
        }
        by_word
    }

    /// How closely the question has a term.
    pub(crate) fn closeness(&self, term: Term) -> f32 {
        self.meanings.get(&term).into_iter().flatten().map(|meant| meant.1).fold(0.0, f32::max)
    }

    pub(crate) fn body(&self, node: Node) -> Option<&Body> {
        self.bodies.get(&node.id)
    }

    pub(crate) fn file_bm25(&self, file: File) -> f32 {
        self.files.get(&file.id).copied().unwrap_or_default()
    }

    /// The share of the question's weight.
    pub(crate) fn coverage(&self, by_word: &[f32]) -> f32 {
        by_word.iter().zip(&self.weights).map(|(fit, weight)| fit * weight).sum()
    }
}
