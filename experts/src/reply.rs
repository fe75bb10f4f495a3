//! What an expert answers. A `command` vendor writes the same fields as JSON.

use quorum_graph::Provenance;
use quorum_graph::query::{Match, Via};
use quorum_index::terms::Term;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::findings::{Caution, Finding, Heading, HopRemark, Remark, Statement};

/// An expert's answer.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// The best first.
    pub hits: Vec<Candidate>,
    /// How many more it had, past the request's limit.
    #[serde(default)]
    pub omitted: usize,
    /// The verdict. Its first line stands alone.
    #[serde(default)]
    pub summary: Option<String>,
    /// How the question's names were read.
    #[serde(default)]
    pub subjects: Vec<Subject>,
    /// Chains from one thing to another, the best first.
    #[serde(default)]
    pub paths: Vec<CodePath>,
    /// For a diff, the definitions that it changes.
    #[serde(default)]
    pub changed: Option<Vec<Item>>,
    /// The tests to run, where they were asked for.
    #[serde(default)]
    pub tests: Option<Vec<Item>>,
    /// Whatever else is structured.
    #[serde(default)]
    pub report: Option<serde_json::Value>,
    /// What the asker should know even if another expert's summary leads, such as that a search was cut short.
    #[serde(default)]
    pub warnings: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub evidence: Option<Evidence>,
    /// A built-in expert gives this in place of `summary` and `report`.
    #[doc(hidden)]
    #[serde(skip)]
    pub statement: Statement,
    /// And these in place of `warnings`.
    #[doc(hidden)]
    #[serde(skip)]
    pub cautions: Vec<Caution>,
}

/// How well a ranking's best hit bears the question out.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Whether it holds too little of the question to be trusted.
    pub is_weak: bool,
    /// Whether it holds so much of the question's very text that no other reading is likely.
    pub is_decisive: bool,
    /// The question's words that it lacks, the rarest first.
    pub lacking: Vec<String>,
    /// What makes a line of a hit worth showing: terms, each with its weight.
    pub focus: Vec<(Term, f32)>,
}

impl Reply {
    /// A reply that is only a ranked list.
    pub fn new(hits: Vec<Candidate>) -> Reply {
        Reply { hits, ..Reply::default() }
    }

    pub(crate) fn of(finding: Finding, hits: Vec<Candidate>) -> Reply {
        Reply { statement: Statement { finding: Some(finding), ..Statement::default() }, ..Reply::new(hits) }
    }
}

/// One of an expert's hits: a place in a file, a commit or a URL.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Candidate {
    /// The root of the repository that it is in, if that is not the one asked about.
    pub repo: Option<String>,
    /// Relative to the root, or absolute.
    pub path: Option<String>,
    /// Counted from 1. With no line, the hit is the whole file.
    pub line: Option<u32>,
    /// The plain name of the definition at that line, if the hit is that definition.
    pub name: Option<String>,
    /// The matching lines or call sites. With no `name`, each counts for the definition around it.
    pub lines: Vec<u32>,
    /// Whether a definition's signature is enough, without its body.
    pub brief: bool,
    /// Whether the line only starts a passage, and is no match itself.
    #[serde(rename = "passage")]
    pub is_passage: bool,
    /// Marks an exact hit. Lower tiers come first, and hits with none come last, whatever their scores.
    pub tier: Option<u32>,
    /// The heading that it stands under.
    pub group: Option<String>,
    /// A few words about it.
    pub detail: Option<String>,
    /// How many steps it is from what was asked about.
    pub depth: Option<u32>,
    /// What kind of steps those are.
    pub via: Option<Via>,
    /// How sure they are.
    pub provenance: Option<Provenance>,
    /// Whether it uses what was asked about itself.
    pub direct: Option<bool>,
    /// For a diff's direct sites, whether the diff has edited them all.
    pub touched: Option<bool>,
    /// A commit's hash.
    pub commit: Option<String>,
    /// The commit's author.
    pub author: Option<String>,
    /// The day that it was written, as 2024-01-31.
    pub date: Option<String>,
    /// The first line of its message.
    pub subject: Option<String>,
    /// A page's address.
    pub url: Option<String>,
    /// What the commit or the page says.
    pub text: Option<String>,
    /// A built-in expert gives this in place of `group`.
    #[doc(hidden)]
    #[serde(skip)]
    pub heading: Option<Heading>,
    /// And this in place of `detail`.
    #[doc(hidden)]
    #[serde(skip)]
    pub remark: Option<Remark>,
}

impl Candidate {
    /// A line of a file.
    pub fn at(path: impl Into<String>, line: u32) -> Candidate {
        Candidate { path: Some(path.into()), line: Some(line), ..Candidate::default() }
    }
}

/// A changed definition or a test. With no name, it is a whole file.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Item {
    /// In a group, the root of its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its file.
    pub path: String,
    /// Its plain name.
    pub name: Option<String>,
    /// Its full name.
    pub qualified: Option<String>,
    /// The line of its name or, if it was removed, where that was.
    pub line: u32,
    /// `added`, `body`, `signature`, `removed`, `renamed` or `moved`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// Its earlier `path:name`, if it was renamed or moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

/// How one name was read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Subject {
    /// As the question has it.
    pub asked: String,
    /// Whether it was found.
    #[serde(rename = "match")]
    pub matched: Match,
    /// What it means or, with no match, might have meant.
    #[serde(default)]
    pub candidates: Vec<Place>,
}

/// A definition or a file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Place {
    /// In a group, the root of its repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its file.
    pub path: String,
    /// The line of its name.
    pub line: u32,
    /// Its full name.
    #[serde(default)]
    pub qualified: String,
}

/// A chain from one thing to another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CodePath {
    /// What its hops are.
    pub kind: PathKind,
    /// From the start to the end, along the direction of the edges.
    pub hops: Vec<Hop>,
}

/// What a path's hops are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PathKind {
    /// Each is a call or a dispatch.
    Calls,
    /// Some are other uses.
    Uses,
}

/// One stop of a path.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hop {
    /// In a group, the root of its repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its file.
    pub path: String,
    /// The line of its name.
    pub line: u32,
    /// Its plain name. A file has none.
    #[serde(default)]
    pub name: Option<String>,
    /// Its full name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub qualified: Option<String>,
    /// How the hop before leads here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// The line, in the hop before, that does so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<u32>,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// How sure the step is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// What is unusual about the step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// A built-in expert gives this in place of `detail`.
    #[doc(hidden)]
    #[serde(skip)]
    pub remark: Option<HopRemark>,
}
