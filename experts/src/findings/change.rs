//! Findings about a change, planned or made.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Named, Site, Unresolved};

/// A blast radius.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Impact {
    /// How many definitions lie beyond the depth.
    pub deeper: usize,
    pub flows: Vec<BrokenFlow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved: Option<Unresolved>,
    #[serde(skip)]
    pub changed: Vec<Named>,
    /// How many files use it directly.
    #[serde(skip)]
    pub files: usize,
    #[serde(skip)]
    pub direct: DirectUses,
    #[serde(skip)]
    pub depth: u32,
    /// Each depth, with how many definitions are affected there without using it themselves.
    #[serde(skip)]
    pub rings: Vec<(u32, usize)>,
    #[serde(skip)]
    pub test_files: usize,
    #[serde(skip)]
    pub deeper_test_files: usize,
    /// In a group, how many are affected in each repository.
    #[serde(skip)]
    pub by_member: Vec<(String, usize)>,
    #[serde(skip)]
    pub published_at: Vec<Site>,
    #[serde(skip)]
    pub is_exported: bool,
}

/// Counts of lines.
#[derive(Clone, Debug, Default)]
pub struct DirectUses {
    pub calls: usize,
    pub routes: usize,
    pub requests: usize,
    pub inheritances: usize,
    pub others: usize,
    pub imports: usize,
}

/// An entry point that leads to what changes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BrokenFlow {
    pub name: String,
    pub path: String,
    pub line: u32,
    pub step: BrokenStep,
    #[serde(skip)]
    pub is_at_start: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BrokenStep {
    pub path: String,
    pub line: u32,
    pub name: String,
    pub uses: String,
}

/// What the working tree's changes affect.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    pub base: String,
    pub risk: Risk,
    pub deeper: usize,
    pub modules: Vec<String>,
    pub flows: Vec<BrokenFlow>,
    pub no_longer_served: Vec<String>,
    pub documents: Vec<Site>,
    /// Those with no changed definition.
    pub other_files: Vec<String>,
    #[serde(flatten)]
    pub tests: Tests,
    #[serde(skip)]
    pub definitions: Vec<ChangedDefinition>,
    /// For each of the modules, how many definitions are affected.
    #[serde(skip)]
    pub module_sizes: Vec<usize>,
    #[serde(skip)]
    pub depth: u32,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Risk {
    pub level: RiskLevel,
    pub uses_of_removed: usize,
    pub untouched_uses_of_signatures: usize,
    pub dependents: usize,
    pub untested: usize,
    /// Lines that still hold a name which is gone.
    pub loose_ends: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RiskLevel {
    High,
    Medium,
    Low,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Removed,
    Renamed,
    Moved,
    Signature,
    Body,
    Added,
}

impl ChangeKind {
    /// As in an answer's `changed`.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            ChangeKind::Removed => "removed",
            ChangeKind::Renamed => "renamed",
            ChangeKind::Moved => "moved",
            ChangeKind::Signature => "signature",
            ChangeKind::Body => "body",
            ChangeKind::Added => "added",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ChangedDefinition {
    pub kind: ChangeKind,
    /// As it is now or, if it was removed, as it was.
    pub now: Named,
    /// As it was, if it is no longer there by that name.
    pub was: Option<Named>,
}

/// A rename's checklist, summed up.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rename {
    /// The definitions, and the uses that the graph has.
    pub typed_lines: usize,
    pub other_lines: BTreeMap<FileKind, usize>,
    /// All that have such a line.
    #[serde(rename = "files_to_edit")]
    pub files: Vec<String>,
    pub spellings: Vec<String>,
    #[serde(skip)]
    pub subjects: Vec<Named>,
    #[serde(skip)]
    pub names: Vec<String>,
    /// How many uses are known to be of something else.
    #[serde(skip)]
    pub of_namesakes: usize,
    #[serde(skip)]
    pub published_at: Vec<Site>,
}

/// In the order in which a checklist has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Code,
    Template,
    Config,
    Test,
    Document,
    Migration,
    Translation,
}

/// The tests that reach some code.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Tests {
    /// They run just those tests.
    pub commands: Vec<String>,
    #[serde(skip)]
    pub of: Tested,
    /// How many tests there are that have names, and in how many files.
    #[serde(skip)]
    pub cases: usize,
    #[serde(skip)]
    pub files_of_cases: usize,
    /// How many more files are run whole.
    #[serde(skip)]
    pub whole_files: usize,
    /// Commands that are short enough to print, if `commands` are not.
    #[serde(skip)]
    pub shorter: Option<ShorterCommands>,
}

impl Tests {
    pub fn is_empty(&self) -> bool {
        self.cases + self.whole_files == 0
    }
}

#[derive(Clone, Debug)]
pub enum Tested {
    Symbols(Vec<Named>),
    Changes { base: String, definitions: usize, other_files: Vec<String> },
}

#[derive(Clone, Debug)]
pub struct ShorterCommands {
    /// They run whole files.
    pub commands: Vec<String>,
    /// How many files that is, if it is only the nearest.
    pub nearest_files: Option<usize>,
}
