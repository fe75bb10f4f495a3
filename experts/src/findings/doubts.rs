//! What weakens an answer.

use super::{Named, Site};

/// How a name was read, where that needs saying.
#[derive(Clone, Debug)]
pub struct NameRemark {
    pub asked: String,
    pub reading: NameReading,
    pub candidates: Vec<Named>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameReading {
    /// Words were taken for the candidates.
    FromWords,
    /// The one close name was taken in its place.
    Corrected,
    /// It was searched for as text, and a close name is defined.
    CloseToText,
    /// Words fit several things equally well.
    Ambiguous,
    /// No definition has it. The candidates are close names.
    Missing,
    MissingRoute,
}

impl NameRemark {
    pub fn is_missing(&self) -> bool {
        matches!(self.reading, NameReading::Missing | NameReading::MissingRoute)
    }

    pub fn is_doubtful(&self) -> bool {
        self.reading == NameReading::Ambiguous
    }
}

/// A reason not to trust a negative.
#[derive(Clone, Debug)]
pub enum Doubt {
    /// Lines that hold the name, and that the graph has not accounted for. The likeliest to matter come first.
    LooseEnds(Vec<Site>),
    /// The same, where they are among the hits.
    OldNameLeft { lines: usize },
    /// Whoever gets the value may call it.
    UsedAsValue(Vec<Site>),
    /// The language or a library may call it without naming it.
    RunsUnnamed,
    /// These lead to the goal, and a decorator hands them to a framework.
    StartedFromOutside(Vec<Named>),
    /// Calls whose targets are unknown.
    UnknownTargets(Vec<Site>),
    /// These files were parsed only in part.
    PartlyParsed(Vec<String>),
    /// These languages have no graph.
    NoGraph(Vec<&'static str>),
    /// In these languages, calls are matched by name.
    OnlyOutlines(Vec<&'static str>),
    /// These web frameworks are imported, and no rows describe them.
    UnknownFrameworks(Vec<&'static str>),
    /// These changed files are source that has no graph.
    NotFollowed(Vec<String>),
    /// Lines that hold it, in files that are ignored.
    InIgnored(Vec<Site>),
    /// So many files could not be searched.
    Unreadable(usize),
    /// A trace falls into so many parts.
    Scattered(usize),
    /// Not all commits were read.
    PartialHistory,
    /// These experts gave no answer.
    Unanswered(Vec<String>),
}

impl Doubt {
    /// The lines that a reader should look at. Those of ignored files are only named.
    pub fn sites(&self) -> &[Site] {
        match self {
            Doubt::LooseEnds(sites) | Doubt::UsedAsValue(sites) | Doubt::UnknownTargets(sites) => sites,
            _ => &[],
        }
    }
}

/// What the asker should know even if another expert's finding leads.
#[derive(Clone, Debug)]
pub enum Caution {
    Unreadable {
        files: usize,
    },
    LinesCut {
        kept: usize,
        total: usize,
    },
    MessageCut,
    NoHistory,
    ShallowClone,
    CommitsCut {
        read: usize,
    },
    UnreadPeriod(String),
    OrphanedNote {
        id: String,
        text: String,
    },
    NotEmbedded {
        missing: usize,
        files: usize,
    },
    OtherVersionInMilvus,
    OutdatedGraph {
        file: String,
        changed: Vec<String>,
        remake: &'static str,
    },
    ResultsCut {
        followed: usize,
        all: usize,
        tool: String,
    },
    /// A repository of a group, or a submodule, that could not be compared.
    LeftOut {
        folder: String,
        cause: String,
    },
    InMember {
        name: String,
        caution: Box<Caution>,
    },
}
