//! What a sentence may ask for. These are the labels of the training data.

use crate::{Class, Relation};

/// A class and a relation, told apart a little more finely than an expert needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent {
    /// Its class.
    pub class: Class,
    /// Its name within that class.
    pub name: &'static str,
    /// What experts are asked for.
    pub relation: Relation,
}

const fn intent(class: Class, name: &'static str, relation: Relation) -> Intent {
    Intent { class, name, relation }
}

impl Intent {
    pub(crate) const MENTIONS: Intent = intent(Class::Identifier, "mentions", Relation::Mentions);
    pub(crate) const MESSAGE: Intent = intent(Class::Identifier, "message", Relation::Mentions);
    pub(crate) const TOPIC: Intent = intent(Class::Conceptual, "topic", Relation::Topic);
    /// A bug report or a feature request.
    pub(crate) const FIX: Intent = intent(Class::Conceptual, "fix", Relation::Topic);
    pub(crate) const PATH: Intent = intent(Class::PathQuery, "path", Relation::Path);
    pub(crate) const FLOW: Intent = intent(Class::PathQuery, "flow", Relation::Path);
    pub(crate) const RENAME: Intent = intent(Class::BlastRadius, "rename", Relation::Impact);
    pub(crate) const UNKNOWN: Intent = intent(Class::Unknown, "topic", Relation::Topic);

    /// In the order of the model's outputs.
    pub const ALL: [Intent; 34] = [
        intent(Class::TypedSymbol, "definition", Relation::Definition),
        intent(Class::TypedSymbol, "callers", Relation::Callers),
        intent(Class::TypedSymbol, "callees", Relation::Callees),
        intent(Class::TypedSymbol, "importers", Relation::Importers),
        intent(Class::TypedSymbol, "imports", Relation::Imports),
        intent(Class::TypedSymbol, "implementations", Relation::Implementations),
        intent(Class::TypedSymbol, "bases", Relation::Bases),
        intent(Class::TypedSymbol, "members", Relation::Members),
        intent(Class::TypedSymbol, "uses", Relation::Uses),
        Intent::MENTIONS,
        Intent::MESSAGE,
        Intent::TOPIC,
        Intent::FIX,
        intent(Class::Docs, "topic", Relation::Topic),
        intent(Class::History, "history", Relation::History),
        intent(Class::CrossRepoImpact, "impact", Relation::Impact),
        Intent::PATH,
        Intent::FLOW,
        intent(Class::BlastRadius, "impact", Relation::Impact),
        Intent::RENAME,
        intent(Class::BlastRadius, "changes", Relation::Changes),
        intent(Class::BlastRadius, "tests", Relation::Tests),
        intent(Class::ArchitectureShape, "overview", Relation::Overview),
        intent(Class::ArchitectureShape, "file-hubs", Relation::FileHubs),
        intent(Class::ArchitectureShape, "symbol-hubs", Relation::SymbolHubs),
        intent(Class::ArchitectureShape, "call-hubs", Relation::CallHubs),
        intent(Class::ArchitectureShape, "fan-out", Relation::FanOut),
        intent(Class::ArchitectureShape, "untested-hubs", Relation::UntestedHubs),
        intent(Class::ArchitectureShape, "communities", Relation::Communities),
        intent(Class::ArchitectureShape, "cycles", Relation::Cycles),
        intent(Class::ArchitectureShape, "dead-code", Relation::DeadCode),
        intent(Class::ArchitectureShape, "diagnosis", Relation::Diagnosis),
        intent(Class::ArchitectureShape, "entry-points", Relation::EntryPoints),
        Intent::UNKNOWN,
    ];

    /// Whether its questions name things, rather than describe them.
    pub fn has_subjects(self) -> bool {
        self.relation != Relation::Topic && self.relation != Relation::Changes
    }
}
