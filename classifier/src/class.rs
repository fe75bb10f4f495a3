//! The ten classes.

use std::fmt;

/// What kind of question something is. The gate picks experts by it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Class {
    /// A named symbol's definition or members, or one hop from it.
    TypedSymbol,
    /// Text to find: a name, a regex, a pasted error, a path.
    Identifier,
    /// How or where this code base does something, in words.
    Conceptual,
    /// Written documentation, or how to use an outside library.
    Docs,
    /// When, why or by whom something was changed.
    History,
    /// Use or consequences in other repositories.
    CrossRepoImpact,
    /// The chain between two ends.
    PathQuery,
    /// What a change would affect.
    BlastRadius,
    /// The graph as a whole.
    ArchitectureShape,
    /// No usable search intent.
    Unknown,
}

impl Class {
    /// Every class.
    pub const ALL: &[Class] = &[
        Class::TypedSymbol,
        Class::Identifier,
        Class::Conceptual,
        Class::Docs,
        Class::History,
        Class::CrossRepoImpact,
        Class::PathQuery,
        Class::BlastRadius,
        Class::ArchitectureShape,
        Class::Unknown,
    ];

    /// Its name in answers, config and receipts.
    pub fn as_str(self) -> &'static str {
        match self {
            Class::TypedSymbol => "typed-symbol",
            Class::Identifier => "identifier",
            Class::Conceptual => "conceptual",
            Class::Docs => "docs",
            Class::History => "history",
            Class::CrossRepoImpact => "cross-repo-impact",
            Class::PathQuery => "path-query",
            Class::BlastRadius => "blast-radius",
            Class::ArchitectureShape => "architecture-shape",
            Class::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
