//! What frameworks join by strings: routes and their prefixes, requests, commands, tables and test fixtures.
//!
//! This is a second pass over a file's tree, driven by the table in `rules.rs`. The resolver knows no framework.

mod calls;
mod places;
mod routers;
mod routes;
mod rules;
mod scan;
mod texts;

use rkyv::{Archive, Deserialize, Serialize};

use crate::{DefId, ExprId, Name};
pub use rules::VERBS;
pub(crate) use scan::scan;

/// One such fact. `End` is how it points at code, which is settled step by step.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Wire<End = Operand> {
    /// What it says.
    pub kind: WireKind,
    /// Where it says so.
    pub line: u32,
    /// An HTTP method in capitals, or `ANY`. Empty where there is none.
    pub method: String,
    /// A path or a name. What is filled in at run time stands in braces.
    pub text: String,
    /// A router, or the code that the wire is in.
    pub holder: End,
    /// What it leads to.
    pub target: End,
}

impl<End> Wire<End> {
    /// The same wire with other ends, if both have one.
    pub fn map<Other>(self, mut convert: impl FnMut(End) -> Option<Other>) -> Option<Wire<Other>> {
        let Wire { kind, line, method, text, holder, target } = self;
        Some(Wire { kind, line, method, text, holder: convert(holder)?, target: convert(target)? })
    }
}

/// What a wire says.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireKind {
    /// The router `holder` serves a path with `target`.
    Route,
    /// All of the router's paths start so.
    Prefix,
    /// The router `target` is served under a path of `holder`.
    Mount,
    /// The same, and that path replaces the target's own prefix.
    Remount,
    /// All paths of the application's controllers start so.
    GlobalPrefix,
    /// `target` runs the command of this name.
    Command,
    /// `holder` sends a request.
    Request,
    /// `holder` is a string that may be a part of a path.
    Constant,
    /// `holder` declares a database table, or has SQL that names it.
    Table,
    /// `holder` is a pytest fixture of this name.
    Fixture,
    /// The same, which every test in its reach gets unasked.
    AutomaticFixture,
    /// `holder` asks for the fixture of this name.
    Needs,
}

/// A definition, or a variable in one.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// None stands for the file.
    pub scope: Option<DefId>,
    /// The variable, if it is one.
    pub local: Option<Name>,
    /// If this names a definition or a module, the operand is that instead.
    pub expr: ExprId,
}

impl Operand {
    fn of(scope: Option<DefId>) -> Operand {
        Operand { scope, local: None, expr: ExprId::UNKNOWN }
    }
}
