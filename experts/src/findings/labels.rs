//! What is said of one hit or one hop.

use super::{FileKind, Named};

/// What a hit stands under.
#[derive(Clone, Debug)]
pub enum Heading {
    Subject(Named),
    SeveralSubjects,
    ReexportedBy(String),
    Imports,
    DirectUses,
    DirectUsesInTests,
    /// Of something whose body has changed.
    DirectUsesOfBehaviour,
    Depth(u32),
    UsesOfGone,
    UsesOfSignature,
    OldNameLeft,
    TypedUses,
    OtherLines(FileKind),
    FurtherLines,
    UnusedButOpen,
    UnusedAndPrivate,
    UnusedExport,
    Routes,
    Commands,
    Programs,
    /// Communities are counted from 1.
    Community {
        number: usize,
        name: String,
        files: usize,
        uses: Vec<usize>,
    },
    Cycle {
        number: usize,
        files: usize,
        is_harmless: bool,
        is_shown_in_part: bool,
    },
    Review(Review),
    MostDependedOn,
    Frames,
    Message,
    AlsoQuoted,
    UsesOfKey(String),
    Role(super::Role),
}

/// Why an edge is worth a look. The most doubtful come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Review {
    Ambiguous,
    ByName,
    Dangling,
    ByType,
    InProse,
}

/// A few facts about a hit.
#[derive(Clone, Debug)]
pub enum Remark {
    /// The subject uses it on these lines of its own.
    UsedAt(Vec<u32>),
    Through(String),
    /// For each subject, the lines that use it.
    UsesEach(Vec<(String, Vec<u32>)>),
    Exported,
    /// A use of something that a diff changes.
    Use {
        of: Option<Used>,
        is_edited: bool,
    },
    Step {
        number: u32,
        from: String,
        line: Option<u32>,
        is_after_error: bool,
    },
    Serves(Vec<String>),
    /// The keys that its lines spell, or the sorts of write that they are.
    Keys(Vec<String>),
    /// A step of a trace, with the step that leads to it and the keys that it sends or writes.
    Traced {
        number: usize,
        after: Option<usize>,
        is_guess: bool,
        keys: Vec<String>,
    },
    /// What ranks it.
    Figure {
        count: usize,
        unit: Unit,
        files: Option<usize>,
    },
    BlamedLines(usize),
    Targets(Vec<Targets>),
    InMember {
        name: String,
        remark: Option<Box<Remark>>,
    },
}

#[derive(Clone, Debug)]
pub enum Used {
    Definition(String),
    RouteTo(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Importer,
    Caller,
    Callee,
    Dependent,
    Commit,
}

/// Where the doubtful edges of one line lead.
#[derive(Clone, Debug)]
pub struct Targets {
    pub line: u32,
    pub names: Vec<String>,
    /// Whether it is one of them, and not all.
    pub is_choice: bool,
}

/// What is unusual about a step of a path.
#[derive(Clone, Debug)]
pub enum HopRemark {
    AfterError,
    Callback,
    Constructor,
    Route(String),
}
