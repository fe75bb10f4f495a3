//! The terms that a question is searched by: its own words, and the ways that code spells them.

use quorum_index::terms::{self, Term};
use quorum_lexicon::Vector;
use rustc_hash::FxHashMap;

/// A word that is less like one of the question's than this is no synonym.
const LEAST_LIKENESS: f32 = 0.45;
const SYNONYMS_A_WORD: usize = 10;
/// Finding synonyms takes time, and a question of more words than this has enough of its own.
const MAX_WORDS_WITH_SYNONYMS: usize = 24;
/// What a spelling counts for that the question doesn't use itself.
const OTHER_SPELLING: f32 = 0.6;

/// Words, and how identifiers shorten them.
const ABBREVIATIONS: [(&str, &str); 44] = [
    ("address", "addr"),
    ("application", "app"),
    ("argument", "arg"),
    ("asynchronous", "async"),
    ("attribute", "attr"),
    ("authentication", "auth"),
    ("authorization", "auth"),
    ("buffer", "buf"),
    ("callback", "cb"),
    ("certificate", "cert"),
    ("command", "cmd"),
    ("configuration", "config"),
    ("connection", "conn"),
    ("context", "ctx"),
    ("database", "db"),
    ("dependency", "dep"),
    ("destination", "dest"),
    ("dictionary", "dict"),
    ("directory", "dir"),
    ("document", "doc"),
    ("environment", "env"),
    ("exception", "exc"),
    ("execute", "exec"),
    ("expression", "expr"),
    ("extension", "ext"),
    ("function", "func"),
    ("image", "img"),
    ("initialize", "init"),
    ("internationalization", "i18n"),
    ("library", "lib"),
    ("maximum", "max"),
    ("message", "msg"),
    ("minimum", "min"),
    ("navigation", "nav"),
    ("package", "pkg"),
    ("parameter", "param"),
    ("permission", "perm"),
    ("property", "prop"),
    ("reference", "ref"),
    ("repository", "repo"),
    ("specification", "spec"),
    ("statistics", "stats"),
    ("synchronous", "sync"),
    ("temporary", "tmp"),
];

/// Every term that a search looks for. Several queries may weigh them differently.
#[derive(Default)]
pub(super) struct Sought {
    pub(super) terms: Vec<Term>,
    stems: Vec<String>,
    positions: FxHashMap<Term, usize>,
}

/// Weights for some of the terms, by their positions.
#[derive(Default)]
pub(super) struct Query(FxHashMap<usize, f32>);

impl Query {
    fn raise(&mut self, term: usize, weight: f32) {
        let known = self.0.entry(term).or_default();
        *known = known.max(weight);
    }

    /// A weight for every term.
    pub(super) fn dense(&self, sought: &Sought) -> Vec<f32> {
        (0..sought.terms.len()).map(|term| self.0.get(&term).copied().unwrap_or_default()).collect()
    }
}

impl Sought {
    /// The position of a stem, which is added if it is new.
    pub(super) fn position(&mut self, stem: String) -> usize {
        *self.positions.entry(Term::of(&stem)).or_insert_with_key(|&term| {
            self.terms.push(term);
            self.stems.push(stem);
            self.terms.len() - 1
        })
    }

    /// The share of a name's words that a query has, or has the start of.
    pub(super) fn share_of_name(&self, name: &str, query: &[f32]) -> f32 {
        let is_asked = |part: &&String| {
            let mut asked = self.stems.iter().zip(query).filter(|(_, weight)| **weight > 0.0);
            asked.any(|(stem, _)| {
                let one_starts_other = stem.starts_with(part.as_str()) || part.starts_with(stem.as_str());
                stem == *part || (stem.len().min(part.len()) >= 3 && one_starts_other)
            })
        };
        let parts: Vec<String> = quorum_graph::words::parts(name).map(terms::stem).collect();
        parts.iter().filter(is_asked).count() as f32 / parts.len().max(1) as f32
    }

    /// Each word at weight 1, with the other ways to spell it.
    pub(super) fn spellings(&mut self, words: &[String]) -> Query {
        let identifiers: Vec<&str> = identifiers(words).collect();
        let mut query = Query::default();
        for form in identifiers.iter().flat_map(|identifier| terms::forms(identifier)) {
            query.raise(self.position(terms::stem(&form)), 1.0);
            let american = terms::stem(&american(&form));
            let may_be_long_form = |long: &str| long.get(..4) == american.get(..4);
            for (_, short) in
                ABBREVIATIONS.iter().filter(|(long, _)| may_be_long_form(long) && terms::stem(long) == american)
            {
                query.raise(self.position(terms::stem(short)), OTHER_SPELLING);
            }
            query.raise(self.position(american), 1.0);
        }
        // "web socket" is also `websocket` and `WebSocket`.
        for pair in identifiers.windows(2) {
            query.raise(self.position(terms::stem(&pair.concat().replace('_', ""))), OTHER_SPELLING);
        }
        query
    }

    /// Each word at a weight that grows with how often it is used.
    pub(super) fn counted(&mut self, words: &[String]) -> Query {
        let mut uses: FxHashMap<&str, f32> = FxHashMap::default();
        for identifier in identifiers(words) {
            *uses.entry(identifier).or_default() += 1.0;
        }
        let mut query = Query::default();
        for (identifier, count) in uses {
            for form in terms::forms(identifier) {
                *query.0.entry(self.position(terms::stem(&form))).or_default() += count;
            }
        }
        for weight in query.0.values_mut() {
            *weight = 1.0 + weight.ln();
        }
        query
    }

    /// Words that mean much the same as these, the closer the weightier.
    pub(super) fn synonyms(&mut self, words: &[String]) -> Query {
        let own: Vec<String> = plain_words(words).map(terms::stem).collect();
        let mut query = Query::default();
        for vector in own.iter().filter_map(|stem| Vector::of(stem)).take(MAX_WORDS_WITH_SYNONYMS) {
            let others =
                vector.neighbours(LEAST_LIKENESS).into_iter().filter(|(stem, _)| !own.iter().any(|it| it == stem));
            for (stem, likeness) in others.take(SYNONYMS_A_WORD) {
                query.raise(self.position(stem.to_owned()), likeness.powi(3));
            }
        }
        query
    }
}

fn identifiers(words: &[String]) -> impl Iterator<Item = &str> {
    words.iter().flat_map(|word| terms::identifiers(word)).map(|(_, identifier)| identifier)
}

/// The words, with those of code split into their parts.
pub(super) fn plain_words(words: &[String]) -> impl Iterator<Item = &str> {
    let parts = words.iter().flat_map(|word| quorum_graph::words::parts(word));
    parts.filter(|part| part.len() > 1 && !part.starts_with(|c: char| c.is_ascii_digit()))
}

/// Most code is spelt the American way.
fn american(word: &str) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("isation", "ization"),
        ("ising", "izing"),
        ("ised", "ized"),
        ("iser", "izer"),
        ("ise", "ize"),
        ("oured", "ored"),
        ("our", "or"),
    ];
    let singular = word.strip_suffix('s').unwrap_or(word);
    let respelt = ENDINGS.iter().find_map(|(british, american)| {
        Some(format!("{}{american}", singular.strip_suffix(british).filter(|start| start.len() > 2)?))
    });
    respelt.unwrap_or_else(|| word.to_owned())
}
