//! Edges, and the ids that they join.

use rkyv::{Archive, Deserialize, Serialize};

use quorum_syntax::Name;

/// A file or a definition, by its place in one graph. A file's own node is followed by those of its definitions.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

/// How sure an edge is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Provenance {
    /// Follows from scopes, imports and declared types.
    Extracted,
    /// Follows from an inferred type, or from a name that only one definition has.
    Inferred,
    /// One of a few candidates.
    Ambiguous,
}

impl Provenance {
    /// The tag that answers use.
    pub fn as_str(self) -> &'static str {
        match self {
            Provenance::Extracted => "EXTRACTED",
            Provenance::Inferred => "INFERRED",
            Provenance::Ambiguous => "AMBIGUOUS",
        }
    }
}

/// What an edge says. A new one must be added to [`EdgeKind::ALL`] too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    /// Calls or constructs.
    Calls,
    /// One file names another.
    Imports,
    /// Extends or implements.
    Inherits,
    /// A method replaces or fills another.
    Overrides,
    /// Any other use.
    References,
    /// A value is declared to have an interface's type, or a type has all of an interface's methods.
    Conforms,
    /// A block adds methods to a type.
    Extends,
    /// A prototype stands for a definition that has the body.
    Declares,
    /// A file imports a definition.
    ImportsName,
    /// A file passes a definition on to its own importers.
    ReexportsName,
    /// A file passes on all that another exports.
    ReexportsAll,
    /// Prose names a definition, or any file names a decision record.
    Cites,
    /// A route runs its handler.
    Handles,
    /// A client's call reaches a route.
    Requests,
    /// A call may run this, as one of several functions.
    Dispatches,
    /// A message, a job or a write reaches its listener.
    Sends,
    /// A framework runs this before the source does.
    Injects,
    /// Reads a table or a setting.
    Reads,
    /// Writes a table.
    Writes,
    /// Shows a template or a component.
    Renders,
}

impl EdgeKind {
    /// In the order of their numbers, by which they are stored.
    pub(crate) const ALL: [EdgeKind; EdgeKind::Renders as usize + 1] = [
        EdgeKind::Calls,
        EdgeKind::Imports,
        EdgeKind::Inherits,
        EdgeKind::Overrides,
        EdgeKind::References,
        EdgeKind::Conforms,
        EdgeKind::Extends,
        EdgeKind::Declares,
        EdgeKind::ImportsName,
        EdgeKind::ReexportsName,
        EdgeKind::ReexportsAll,
        EdgeKind::Cites,
        EdgeKind::Handles,
        EdgeKind::Requests,
        EdgeKind::Dispatches,
        EdgeKind::Sends,
        EdgeKind::Injects,
        EdgeKind::Reads,
        EdgeKind::Writes,
        EdgeKind::Renders,
    ];

    /// The word that exports use.
    pub fn as_str(self) -> &'static str {
        match self {
            EdgeKind::Calls => "calls",
            EdgeKind::Imports => "imports",
            EdgeKind::Inherits => "inherits",
            EdgeKind::Overrides => "overrides",
            EdgeKind::Cites => "cites",
            EdgeKind::Handles => "handles",
            EdgeKind::Requests => "requests",
            EdgeKind::Dispatches => "dispatches",
            EdgeKind::Sends => "sends",
            EdgeKind::Injects => "injects",
            EdgeKind::Reads => "reads",
            EdgeKind::Writes => "writes",
            EdgeKind::Renders => "renders",
            EdgeKind::References
            | EdgeKind::Conforms
            | EdgeKind::Extends
            | EdgeKind::Declares
            | EdgeKind::ImportsName
            | EdgeKind::ReexportsName
            | EdgeKind::ReexportsAll => "references",
        }
    }

    /// Whether it stands in an import or export statement.
    pub fn is_import(self) -> bool {
        matches!(self, EdgeKind::Imports | EdgeKind::ImportsName | EdgeKind::ReexportsName | EdgeKind::ReexportsAll)
    }
}

/// Which overrides of its target a call may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dispatch<Id = NodeId> {
    /// Any.
    Open,
    /// Those in subtypes of the receiver's type, which inherits the target.
    Within(Id),
    /// None, as in a call through `super`.
    Never,
}

impl<Id> Dispatch<Id> {
    pub(crate) fn map<Other>(self, convert: impl FnOnce(Id) -> Other) -> Dispatch<Other> {
        match self {
            Dispatch::Open => Dispatch::Open,
            Dispatch::Within(receiver) => Dispatch::Within(convert(receiver)),
            Dispatch::Never => Dispatch::Never,
        }
    }
}

/// One use of `to`, written inside `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// The innermost function, type or top-level variable around the use, or else its file.
    pub from: NodeId,
    /// The line of the use.
    pub site: u32,
    /// What is used.
    pub to: NodeId,
    /// How it is used.
    pub kind: EdgeKind,
    /// How sure that is.
    pub provenance: Provenance,
    /// Whether the use runs only after an error.
    pub in_handler: bool,
    /// Whether it is an import that doesn't run when its file is loaded.
    pub is_deferred: bool,
    /// Whether it rests on the name alone.
    pub by_name: bool,
    /// For a call, what else it may run.
    pub dispatch: Dispatch,
}

impl Edge {
    /// A sure and ordinary edge.
    pub fn new(kind: EdgeKind, from: NodeId, site: u32, to: NodeId) -> Edge {
        let provenance = Provenance::Extracted;
        let dispatch = Dispatch::Open;
        Edge { from, site, to, kind, provenance, in_handler: false, is_deferred: false, by_name: false, dispatch }
    }

    /// Whether it is a dependency of code on code that answers rely on.
    pub fn is_trusted(&self) -> bool {
        self.provenance != Provenance::Ambiguous && self.kind != EdgeKind::Cites
    }
}

/// A call whose target the types don't tell.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnresolvedCall<Id = NodeId> {
    /// What it is in.
    pub from: Id,
    /// Its line.
    pub site: u32,
    /// The name that is called, if it has one.
    pub name: Option<Name>,
    /// Why its target is unknown.
    pub why: Unresolved,
    /// Whether it runs only after an error.
    pub in_handler: bool,
}

impl<Id> UnresolvedCall<Id> {
    pub(crate) fn map<Other>(self, convert: impl Fn(Id) -> Option<Other>) -> Option<UnresolvedCall<Other>> {
        let UnresolvedCall { from, site, name, why, in_handler } = self;
        Some(UnresolvedCall { from: convert(from)?, site, name, why, in_handler })
    }
}

/// Why a call has no target.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    /// A method of a receiver whose type is unknown.
    Receiver,
    /// A method of something that outside code returned, which may or may not be ours.
    OutsideResult,
    /// A name that nothing in scope binds.
    Global,
    /// A variable, a parameter or another computed value.
    Value,
    /// A method that only the receiver's subtypes could have.
    Missing,
}
