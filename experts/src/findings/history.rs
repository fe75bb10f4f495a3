//! Findings about commits.

use quorum_classifier::Past;

use super::Named;

#[derive(Clone, Debug)]
pub enum History {
    NoRepository(String),
    NoCommits(String),
    UnknownRevision(String),
    Commit { commit: Cited, files: Vec<String> },
    Churn { commits: usize, past: Box<Past> },
    Of(Box<HistoryOf>),
}

impl History {
    pub fn is_negative(&self) -> bool {
        match self {
            History::NoRepository(_) | History::NoCommits(_) | History::UnknownRevision(_) => true,
            History::Commit { .. } => false,
            History::Churn { commits, .. } => *commits == 0,
            History::Of(of) => matches!(of.outcome, Outcome::Uncommitted | Outcome::NoCommit),
        }
    }
}

#[derive(Clone, Debug)]
pub struct HistoryOf {
    pub subject: HistorySubject,
    /// What was asked.
    pub past: Past,
    pub commits: usize,
    /// Whether those are all.
    pub is_whole: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum HistorySubject {
    Everything,
    /// A file, a folder or a line, as it was asked.
    Place(String),
    Files {
        asked: String,
        count: usize,
    },
    Definition {
        named: Named,
        asked: String,
        namesakes: usize,
    },
    /// Of a name that is gone.
    DefinitionOf(String),
    Text(String),
    /// Words to find in messages.
    Topic(String),
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Uncommitted,
    NoCommit,
    Closest {
        commit: Cited,
        has_all_words: bool,
    },
    First {
        commit: Cited,
        tag: Option<String>,
    },
    Removed(Cited),
    /// It was asked when it was removed.
    StillThere(Cited),
    /// Each with their number of lines or commits.
    Authors {
        shares: Vec<(String, usize)>,
        is_by_line: bool,
    },
    Last(Cited),
}

#[derive(Clone, Debug)]
pub struct Cited {
    pub date: String,
    pub author: String,
    pub subject: String,
}
