//! The relations, grouped by how they are answered.
//!
//! [`Relation`] is open to additions, so no other crate can match it without a catch-all. These enums are closed, and a new
//! relation doesn't compile until it has its place here and an answer there.

#![expect(missing_docs, reason = "each is named after its relations")]

use crate::Relation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Definitions,
    Members,
    Neighbours(Direction),
    Mentions,
    /// Something that no graph knows.
    Text,
    Path,
    Impact,
    Changes,
    Tests,
    Whole(View),
    Links(Facet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facet {
    Endpoint,
    Data,
    Setting,
    Event,
    Inventory,
    Trace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Uses,
    Importers,
    Callees,
    Imports,
    Implementations,
    Bases,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Hubs,
    EntryPoints,
    Communities,
    Cycles,
    DeadCode,
    Diagnosis,
    Overview,
}

impl Relation {
    #[doc(hidden)]
    pub fn wanted(self) -> Wanted {
        match self {
            Relation::Definition | Relation::Explanation => Wanted::Definitions,
            Relation::Members => Wanted::Members,
            Relation::Callers => Wanted::Neighbours(Direction::Callers),
            Relation::Uses => Wanted::Neighbours(Direction::Uses),
            Relation::Importers => Wanted::Neighbours(Direction::Importers),
            Relation::Callees => Wanted::Neighbours(Direction::Callees),
            Relation::Imports => Wanted::Neighbours(Direction::Imports),
            Relation::Implementations => Wanted::Neighbours(Direction::Implementations),
            Relation::Bases => Wanted::Neighbours(Direction::Bases),
            Relation::Mentions => Wanted::Mentions,
            Relation::Topic | Relation::History => Wanted::Text,
            Relation::Path => Wanted::Path,
            Relation::Impact => Wanted::Impact,
            Relation::Changes => Wanted::Changes,
            Relation::Tests => Wanted::Tests,
            Relation::UntestedHubs
            | Relation::FileHubs
            | Relation::SymbolHubs
            | Relation::CallHubs
            | Relation::FanOut => Wanted::Whole(View::Hubs),
            Relation::EntryPoints => Wanted::Whole(View::EntryPoints),
            Relation::Communities => Wanted::Whole(View::Communities),
            Relation::Cycles => Wanted::Whole(View::Cycles),
            Relation::DeadCode => Wanted::Whole(View::DeadCode),
            Relation::Diagnosis => Wanted::Whole(View::Diagnosis),
            Relation::Overview => Wanted::Whole(View::Overview),
            Relation::Endpoint => Wanted::Links(Facet::Endpoint),
            Relation::Data => Wanted::Links(Facet::Data),
            Relation::Setting => Wanted::Links(Facet::Setting),
            Relation::Event => Wanted::Links(Facet::Event),
            Relation::Inventory => Wanted::Links(Facet::Inventory),
            Relation::Trace => Wanted::Links(Facet::Trace),
        }
    }
}
