//! What frameworks join by keys: routes, messages, tables, templates, settings and providers.
//!
//! This is a second pass over a file's tree, driven by the rows of its language's pack. It records what each place offers or
//! wants, and the graph's linker joins equal keys.

mod accessors;
mod calls;
mod constants;
mod forms;
mod frameworks;
mod keys;
mod places;
mod routers;
mod routes;
mod rules;
mod scan;
pub(crate) mod sql;
pub(crate) mod texts;

use rkyv::{Archive, Deserialize, Serialize};

use crate::{DefId, ExprId, Name};
pub(crate) use calls::Call;
pub(crate) use forms::Forms;
pub(crate) use frameworks::{Decorated, Frameworks};
pub(crate) use rules::{Form, verb};
pub use rules::{Rule, VERBS, frameworks_without_rules};
pub(crate) use scan::scan;
pub use texts::names_template;

/// In a wire's text, starts the name of a value that is filled in later. A `}` ends it.
pub const HOLE: char = '\u{1}';

/// One such fact. `End` is how it points at code, which is settled step by step.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Wire<End = Operand> {
    /// What it says.
    pub kind: WireKind,
    /// Where it says so.
    pub line: u32,
    /// The last line of the call, with any handler that is written in it.
    pub end_line: u32,
    /// An HTTP method in capitals, or what sort of thing the key is, such as `task`.
    pub label: String,
    /// The key, with a [`HOLE`] for each value that the source doesn't spell out.
    pub text: String,
    /// What fills each hole.
    pub values: Vec<End>,
    /// Values whose type is the key. Once resolved, the repository's own types that they lead to, the nearest first.
    pub types: Vec<End>,
    /// A router, or the code that the wire is in.
    pub holder: End,
    /// What it leads to.
    pub target: End,
    /// Whether it counts only if its key is offered somewhere.
    pub is_tentative: bool,
}

impl Wire {
    /// A wire of the code in `scope`, on one line, whose key is plain text.
    pub(crate) fn new(kind: WireKind, line: u32, label: &str, text: &str, scope: Option<DefId>) -> Wire {
        Wire {
            kind,
            line,
            end_line: line,
            label: label.to_owned(),
            text: text.to_owned(),
            values: Vec::new(),
            types: Vec::new(),
            holder: Operand::of(scope),
            target: Operand::of(scope),
            is_tentative: false,
        }
    }
}

impl<End> Wire<End> {
    /// The same wire with other ends, if all have one.
    pub fn map<Other>(self, mut convert: impl FnMut(End) -> Option<Other>) -> Option<Wire<Other>> {
        Some(Wire {
            kind: self.kind,
            line: self.line,
            end_line: self.end_line,
            label: self.label,
            text: self.text,
            values: self.values.into_iter().map(&mut convert).collect::<Option<_>>()?,
            types: self.types.into_iter().map(&mut convert).collect::<Option<_>>()?,
            holder: convert(self.holder)?,
            target: convert(self.target)?,
            is_tentative: self.is_tentative,
        })
    }
}

/// What a wire says.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WireKind {
    /// The router `holder` serves a path with `target`. A class also has the routes of its supertypes.
    Route,
    /// Whatever class inherits from `holder` serves a path, by the method that the label names after its verb.
    InheritedRoute,
    /// The route `target` has this name.
    RouteName,
    /// All of the router's paths start so.
    Prefix,
    /// The class `holder` serves its routes.
    Controller,
    /// The routes of the class `holder` are requests that it sends.
    Client,
    /// The router `target` is served under a path of `holder`.
    Mount,
    /// The same, and that path replaces the target's own prefix.
    Remount,
    /// The routes of the file whose path ends in the label get a prefix.
    MountFile,
    /// All paths of the application's controllers start so.
    GlobalPrefix,
    /// But not this one.
    Unprefixed,
    /// The version in the path of `holder` or, with the label `default`, in those of the whole application.
    Version,
    /// `target` runs before `holder`, or before each route of it.
    Dependency,
    /// The file exports `target` under this name, which a framework may look for.
    Export,
    /// `target` is an operation of a spec. The label is its HTTP method, `RPC` or `GRAPHQL`.
    Operation,
    /// `holder` sends a request.
    Request,
    /// `holder` builds the address of the route of this name.
    Address,
    /// `target` runs the command of this name.
    Command,
    /// `holder` declares an option of the command line.
    Flag,
    /// `target`, or else the code on the wire's lines, runs on this message.
    Listen,
    /// `target` runs when a row of the table is written. The label names the signal.
    Hook,
    /// `holder` sends this message.
    Send,
    /// `holder` declares a table, or with the label `alter` or `drop` changes it.
    Table,
    /// The class `holder` loads and stores rows of a model.
    StandsFor,
    /// `holder` reads a table.
    Read,
    /// `holder` writes a table.
    Write,
    /// `holder` gives a setting a value.
    Default,
    /// `holder` reads a setting.
    Setting,
    /// `holder` shows a template or a component.
    Render,
    /// `holder` is the template, or the component, of this name.
    Template,
    /// The template uses this member of its component. With the label `event`, it calls it.
    Binding,
    /// The element `holder` has this `data-` attribute.
    Attribute,
    /// `holder` reads that attribute.
    ReadsAttribute,
    /// The token is bound to the class `target`.
    Provide,
    /// The token is injected as a value of this type.
    Inject,
    /// The function `target` is stored in the field `holder`, so a call of that may run it.
    Fills,
    /// `target` is the body of the method that is named `Class.method`.
    Implements,
    /// `target` defines the steps of scenarios that fit this pattern.
    StepDefinition,
    /// The scenario `holder` has this step.
    Step,
    /// `holder` names, in a string, a function that runs for it.
    Names,
    /// `holder` is this string.
    Constant,
    /// `holder` is a pytest fixture of this name.
    Fixture,
    /// The same, which every test in its reach gets unasked.
    AutomaticFixture,
    /// `holder` asks for the fixture of this name.
    Needs,
    /// The runner loads this file before each test in the folder.
    SetUp,
    /// A bundler or a test runner reads the specifier in the text as the path in the label.
    Alias,
    /// `holder` imports all files that match this pattern.
    GlobImport,
}

/// A wire that holds if its call leads to the right package.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// That wire.
    pub wire: Wire,
    /// None if the shape of its key is enough.
    pub guard: Option<Guard>,
}

impl From<Wire> for Claim {
    fn from(wire: Wire) -> Claim {
        Claim { wire, guard: None }
    }
}

/// Where a callee must come from.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// That callee.
    pub callee: ExprId,
    /// Packages, or the repository's own modules.
    pub packages: Vec<String>,
    /// What to believe if it is from none of them.
    pub trust: Trust,
}

/// How far a file bears a claim out by itself.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Not at all.
    None,
    /// The file names the package, so the claim holds unless the callee is known to be from elsewhere.
    UnlessOther,
    /// The receiver has the customary name, so the claim holds unless the callee is the repository's own.
    UnlessOwn,
}

/// A definition, or a variable in one.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// None stands for the file.
    pub scope: Option<DefId>,
    /// The variable, or the key of an object, if it is one.
    pub local: Option<Name>,
    /// If this names a definition or a module, the operand is that instead.
    pub expr: ExprId,
}

impl Operand {
    pub(crate) fn of(scope: Option<DefId>) -> Operand {
        Operand { scope, local: None, expr: ExprId::UNKNOWN }
    }

    pub(crate) fn value(expr: ExprId) -> Operand {
        Operand { expr, ..Operand::of(None) }
    }
}
