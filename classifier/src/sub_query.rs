//! What a question asks for, in a form that needs no English.

use std::fmt;

use serde::Serialize;

use crate::tokens::Token;
use crate::vocabulary;

/// A question, parsed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SubQuery {
    /// What is wanted.
    pub relation: Relation,
    /// The symbols and files that it is wanted of, as they were written. A path has its start, any waypoint, then its end.
    pub names: Vec<String>,
    /// Text to find, where that is more than the names.
    pub text: Option<Text>,
    /// The words that carry the question's meaning.
    pub words: Vec<String>,
    /// How many steps to follow, if the question says.
    pub depth: Option<u32>,
    /// How many results are wanted, if the question says.
    pub count: Option<usize>,
    /// The outside library that a question about documentation names, if it is a well-known one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// For a question about the working tree's changes, what they are compared with. The default is `HEAD`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The words, less those that say how to answer and not about what, such as "notes on".
    #[doc(hidden)]
    #[serde(skip)]
    pub about: Vec<String>,
    /// The kinds of thing that a question about the whole is narrowed to.
    #[doc(hidden)]
    #[serde(skip)]
    pub kinds: Kinds,
    /// Whether all of a flow is asked for, and not just the calls from one function.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_end_to_end: bool,
    /// Whether the change that is planned is only a new name.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_rename: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub report: Option<crate::Report>,
    #[doc(hidden)]
    #[serde(skip)]
    pub past: Option<crate::Past>,
    #[doc(hidden)]
    #[serde(skip)]
    pub links: Option<crate::LinkQuery>,
}

impl SubQuery {
    /// A sub-query that names nothing yet.
    pub fn new(relation: Relation) -> SubQuery {
        SubQuery {
            relation,
            names: Vec::new(),
            text: None,
            words: Vec::new(),
            depth: None,
            count: None,
            library: None,
            revision: None,
            about: Vec::new(),
            kinds: Kinds::default(),
            is_end_to_end: false,
            is_rename: false,
            report: None,
            past: None,
            links: None,
        }
    }
}

/// The kinds of thing that a question speaks of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Kinds {
    pub functions: bool,
    pub types: bool,
    pub files: bool,
    pub exports: bool,
}

/// What is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Relation {
    /// A symbol's source, or a file's outline.
    Definition,
    /// A symbol's source with all that is one hop from it.
    Explanation,
    /// What calls it.
    Callers,
    /// What it calls.
    Callees,
    /// What imports it.
    Importers,
    /// What a file imports.
    Imports,
    /// What extends, implements or overrides it.
    Implementations,
    /// What it extends, implements or overrides.
    Bases,
    /// What a type or a file holds.
    Members,
    /// What uses it, in any way.
    Uses,
    /// Every line that holds the names or the text.
    Mentions,
    /// Code or prose about the words.
    Topic,
    /// Changes over time.
    History,
    /// The chain from one name to another, or the flow from one.
    Path,
    /// What depends on it, by depth.
    Impact,
    /// What the working tree's changes affect.
    Changes,
    /// The tests that reach it or, with no name, the working tree's changes.
    Tests,
    /// The most used symbols that no test reaches.
    UntestedHubs,
    /// Routes, commands and `main`s.
    EntryPoints,
    /// The most imported files.
    FileHubs,
    /// The most used symbols.
    SymbolHubs,
    /// The most called symbols.
    CallHubs,
    /// What uses the most.
    FanOut,
    /// Groups of files that belong together, and their dependencies.
    Communities,
    /// Import cycles.
    Cycles,
    /// What nothing uses.
    DeadCode,
    /// How sure the graph is.
    Diagnosis,
    /// The whole code base on one screen.
    Overview,
    /// What serves an address, and what requests it.
    Endpoint,
    /// Where a table is defined, written and read.
    Data,
    /// Where a setting is given, read and used.
    Setting,
    /// What sends a message, and what runs on it.
    Event,
    /// All jobs, listeners, commands, flags, tables or variables of the environment.
    Inventory,
    /// The chain from an action to its effect, where both are given in words.
    Trace,
}

impl fmt::Display for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Text to find.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Text {
    /// Exactly this.
    Literal(String),
    /// What a regular expression matches.
    Regex(String),
    /// Files whose paths match.
    Glob(String),
    /// A message, parts of which were filled in at run time.
    Message(String),
}

pub(crate) fn meaningful_words(tokens: &[Token]) -> Vec<String> {
    let is_meaningful =
        |token: &&Token| token.is_code() || !(vocabulary::is_stop_word(&token.word) || token.is_arrow());
    tokens.iter().filter(is_meaningful).map(|token| token.text.to_owned()).collect()
}

pub(crate) fn add_details(sub_query: &mut SubQuery, tokens: &[Token]) {
    let says = |words: &[&str]| tokens.iter().any(|token| token.is_one_of(words));
    sub_query.words = meaningful_words(tokens);
    sub_query.about = sub_query.words.iter().filter(|word| !vocabulary::is_about_asking(word)).cloned().collect();
    sub_query.is_end_to_end = says(&["end", "end-to-end", "e2e", "finish", "flow"]);
    sub_query.kinds = Kinds {
        functions: says(&["functions", "methods"]),
        types: says(&["classes", "types", "interfaces"]),
        files: says(&["files", "modules"]),
        exports: says(&["exports", "exported"]),
    };
    if says(&["transitively", "transitive", "recursively"]) {
        sub_query.depth = Some(u32::MAX);
    }
    for pair in tokens.windows(2) {
        match (&*pair[0].word, &*pair[1].word, number(&pair[0].word), number(&pair[1].word)) {
            ("depth" | "--depth", _, _, Some(depth))
            | (_, "levels" | "level" | "hops" | "hop" | "deep" | "steps", Some(depth), _) => {
                sub_query.depth = Some(depth.max(1));
            }
            ("top" | "first", _, _, Some(count)) | (_, "most" | "biggest" | "largest" | "hubs", Some(count), _) => {
                sub_query.count = Some(count.max(1) as usize);
            }
            _ => {}
        }
    }
}

pub(crate) fn number(word: &str) -> Option<u32> {
    const SPELT: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    word.parse().ok().or_else(|| SPELT.iter().zip(1..).find(|(spelt, _)| **spelt == word).map(|(_, value)| value))
}
