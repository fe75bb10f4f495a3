//! The terms that a question is searched by: its own words, and the ways that code spells them.

use quorum_index::terms::{self, Term};

const MAX_WORDS: usize = 40;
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

pub(super) struct Sought {
    pub(super) stem: String,
    pub(super) term: Term,
    pub(super) weight: f32,
}

/// Each term once.
pub(super) fn terms_of(words: &[String]) -> Vec<Sought> {
    let identifiers: Vec<&str> = words
        .iter()
        .flat_map(|word| terms::identifiers(word))
        .map(|(_, identifier)| identifier)
        .take(MAX_WORDS)
        .collect();
    let own: Vec<String> = identifiers.iter().flat_map(|identifier| terms::forms(identifier)).collect();
    let american: Vec<String> = own.iter().map(|word| terms::stem(&american(word))).collect();
    let shortened = ABBREVIATIONS
        .iter()
        .filter(|(long, _)| american.contains(&terms::stem(long)))
        .map(|(_, short)| terms::stem(short));
    // "web socket" is also `websocket` and `WebSocket`.
    let joined = identifiers.windows(2).map(|pair| terms::stem(&pair.concat().replace('_', "")));

    let mut sought: Vec<Sought> = Vec::new();
    let exact = own.iter().map(|word| terms::stem(word)).chain(american.iter().cloned()).map(|stem| (stem, 1.0));
    for (stem, weight) in exact.chain(shortened.chain(joined).map(|stem| (stem, OTHER_SPELLING))) {
        if sought.iter().all(|known| known.stem != stem) {
            sought.push(Sought { term: Term::of(&stem), stem, weight });
        }
    }
    sought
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
