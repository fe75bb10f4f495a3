//! Findings about a symbol, and about the way from one to another.

use quorum_graph::Kind;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Named, Site};

#[derive(Clone, Debug)]
pub struct Definitions {
    /// One for each name that is defined.
    pub each: Vec<Defined>,
    /// Of the only definition, if there is just one.
    pub surroundings: Option<Box<Surroundings>>,
}

#[derive(Clone, Debug)]
pub enum Defined {
    One { named: Named, kind: Kind },
    SourceFile { path: String, lines: usize, definitions: usize },
    Several { asked: String, count: usize },
}

/// All that is one hop from a definition.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub is_function: bool,
    /// Whether an explanation was asked for. Else the fields from `calls` on are empty.
    pub is_full: bool,
    pub serves: Vec<String>,
    pub handled_by: Vec<Named>,
    pub requested_at: Vec<Site>,
    pub extends: Vec<Named>,
    pub overrides: Vec<Named>,
    pub subtypes: Vec<Named>,
    pub called_at: Vec<Site>,
    pub calls: Vec<Named>,
    pub used_at: Vec<Site>,
    pub imports: Vec<Named>,
    pub imported_at: Vec<Site>,
    pub mentioned_at: Vec<Site>,
    pub cites: Vec<Named>,
    pub unresolved: Option<Unresolved>,
}

#[derive(Clone, Debug)]
pub struct Members {
    pub holder: Named,
    pub count: usize,
    pub bases: Vec<Named>,
}

/// The calls that are spelt like some definitions, and whose targets are unknown.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unresolved {
    pub count: usize,
    /// Up to the limit on hits.
    pub sites: Vec<Site>,
    #[serde(skip)]
    pub names: usize,
    /// Whether the one definition implements something from outside.
    #[serde(skip)]
    pub runs_unnamed: bool,
    /// The files that were read only in part.
    #[serde(skip)]
    pub cut_files: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Neighbours {
    #[serde(skip)]
    pub each: Vec<NeighboursOf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved: Option<Unresolved>,
}

#[derive(Clone, Debug)]
pub struct NeighboursOf {
    pub subject: Named,
    pub found: Neighbourhood,
}

#[derive(Clone, Debug)]
pub enum Neighbourhood {
    Callers(Callers),
    Uses { uses: usize, files: usize },
    Importers { files: usize },
    Callees { count: usize, unknown_lines: Vec<u32> },
    Imports { files: usize, outside: Vec<String> },
    Implementations { relatives: Relatives, anonymous: Vec<Site> },
    Bases(Relatives),
}

impl Neighbourhood {
    pub fn is_empty(&self) -> bool {
        match self {
            Neighbourhood::Callers(callers) => callers.calls == 0,
            Neighbourhood::Uses { files, .. } | Neighbourhood::Importers { files } => *files == 0,
            Neighbourhood::Callees { count, .. } => *count == 0,
            Neighbourhood::Imports { files, outside } => *files == 0 && outside.is_empty(),
            Neighbourhood::Implementations { relatives, anonymous } => relatives.direct == 0 && anonymous.is_empty(),
            Neighbourhood::Bases(relatives) => relatives.direct == 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Callers {
    pub calls: usize,
    pub files: usize,
    /// The method that some of them name, and that the subject overrides.
    pub through: Option<String>,
    pub used_as_value: Vec<Site>,
    pub overrides: Vec<Named>,
    /// Such as `__add__`.
    pub is_special_method: bool,
    pub is_decorated: bool,
}

#[derive(Clone, Debug)]
pub struct Relatives {
    pub is_of_function: bool,
    pub direct: usize,
    pub indirect: usize,
}

#[derive(Clone, Debug)]
pub enum Path {
    Found {
        chain: Chain,
        is_choice: bool,
    },
    SameEnds(End),
    /// There is none as asked, but one the other way round.
    Reversed {
        start: End,
        goal: End,
        chain: Chain,
    },
    Missing(Box<MissingPath>),
}

#[derive(Clone, Debug)]
pub enum End {
    One(Named),
    Several { name: String, count: usize },
}

/// A path, summed up.
#[derive(Clone, Debug)]
pub struct Chain {
    pub start: String,
    pub end: String,
    pub length: Length,
    /// What the last call may run in its target's place.
    pub overrides: Vec<Named>,
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Calls { calls: usize, dispatches: usize },
    OverHttp { steps: usize, requests: usize },
    Imports(usize),
    Mixed(usize),
}

/// Where the trail from each end stops.
#[derive(Clone, Debug)]
pub struct MissingPath {
    pub start: End,
    pub goal: End,
    /// How many definitions the start reaches, and the furthest of them.
    pub reached: usize,
    pub last_reached: Vec<Named>,
    /// How many lead to the goal, and those of them that nothing calls.
    pub leading: usize,
    pub first_leading: Vec<Named>,
    /// Calls of values on the way, none of which is known to be able to lead to the goal.
    pub dynamic_calls: Vec<Site>,
}

/// What an entry point runs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Flow {
    pub dynamic_calls: Vec<Site>,
    #[serde(skip)]
    pub start: Named,
    /// The route or the command that starts it.
    #[serde(skip)]
    pub entry: Option<FlowEntry>,
    #[serde(skip)]
    pub steps: usize,
    /// The depth that it was cut at.
    #[serde(skip)]
    pub cut_at: Option<u32>,
    #[serde(skip)]
    pub namesakes: Vec<Named>,
}

#[derive(Clone, Debug)]
pub struct FlowEntry {
    pub name: String,
    /// Where it is declared, if it has no handler apart from that.
    pub inline_at: Option<Site>,
}
