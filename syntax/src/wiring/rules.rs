//! The rows that describe a framework. Those that are built in are in each language's folder, and a config may add more.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Family;

/// The HTTP methods that routes and clients are named after.
pub const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Says that a call, a decorator or the like offers or wants a key.
#[derive(Clone, Debug, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `does`, `names` and `from`")]
pub struct Rule {
    /// What a match means.
    pub(super) does: Act,
    /// The sort of code to match.
    #[serde(default)]
    pub(super) on: Form,
    /// The last name of the callee. For a record, one of its keys.
    #[serde(default)]
    pub(super) names: Vec<String>,
    /// Or a word in that name, in lower case.
    #[serde(default)]
    pub(super) words: Vec<String>,
    /// The packages, or the repository's own modules, that the callee must come from.
    #[serde(default)]
    pub(super) from: Vec<String>,
    /// Ends of the receiver's name, in lower case, that stand in for `from` where types don't tell. `*` is any name.
    #[serde(default)]
    pub(super) receivers: Vec<String>,
    /// Keywords, of which the call or the record must have one.
    #[serde(default)]
    pub(super) needs: Vec<String>,
    /// Text that the file must hold or, for a class, its own body.
    #[serde(default)]
    pub(super) sign: String,
    /// Text that the definition around it must not hold.
    #[serde(default)]
    pub(super) unless: Vec<String>,
    /// Where the key is. The first that is there counts. The default is the first argument.
    #[serde(default)]
    pub(super) key: Vec<Source>,
    /// Values whose type is the key.
    #[serde(default)]
    pub(super) types: Vec<Source>,
    /// Where the handler is. The default is what is decorated, or else the last argument.
    #[serde(default)]
    pub(super) handler: Vec<Source>,
    /// What the key must look like.
    #[serde(default)]
    pub(super) shape: Shape,
    /// The HTTP method, the sort of message, or the sort of write.
    #[serde(default)]
    pub(super) label: String,
    /// Whether a match counts only if its key is offered somewhere.
    #[serde(default)]
    pub(super) tentative: bool,
    /// For `inherit-routes`: each as a method, a path and the name of its handler, with spaces between them.
    #[serde(default)]
    pub(super) routes: Vec<String>,
}

/// What a match means.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Act {
    /// `router.get(path, …, handler)`, or `@router.get(path)`. With no receiver, the class is the router.
    Serve,
    /// `router.route(path, get(a).post(b))`.
    ServeByMethod,
    /// `path(path, view)` or `path(path, include(…))`, in a list that is the router.
    List,
    /// `@action(detail=True)` on a method of a set of views.
    ServeAction,
    /// A base class that brings routes.
    InheritRoutes,
    /// `router({ name: procedure })`.
    ServeProcedures,
    /// `client.name.query()`.
    CallProcedure,
    /// Makes a router, perhaps with a prefix.
    Router,
    /// Makes a router under the one that is its first argument.
    Subrouter,
    /// Gives a class a prefix.
    Prefix,
    /// Makes a class serve its routes.
    Controller,
    /// Makes the routes of a class requests.
    Client,
    /// `parent.group(prefix)` gives a router under its receiver, or hands one to a closure.
    Group,
    /// `parent.mount(prefix, child)`, in either order.
    Mount,
    /// The same, where the prefix replaces the child's own.
    Remount,
    /// Makes its arguments routes of the function that it is in.
    Gather,
    GlobalPrefix,
    Unprefixed,
    Version,
    Dependency,
    Request,
    /// Builds an address from a route's name.
    Address,
    Command,
    Flag,
    Listen,
    /// Listens to the writes of a table.
    Hook,
    Send,
    Table,
    StandsFor,
    /// A foreign key, which gives the other model an accessor.
    Relate,
    Read,
    Write,
    Default,
    Setting,
    Render,
    Template,
    ReadAttribute,
    Provide,
    Inject,
    StepDefinition,
    /// Names a function in a string.
    Names,
    /// What it is assigned to, or decorates, stands for the key.
    Constant,
    Fixture,
    UseFixtures,
    SetUp,
    GlobImport,
    /// An object of specifiers, each with the path that it stands for.
    Aliases,
}

/// A sort of code.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    /// A call, a construction or a macro.
    #[default]
    Call,
    /// A decorator, an annotation or an attribute.
    Decorator,
    /// An object, a dictionary or a struct's literal.
    Record,
    /// `name.key` or `name["key"]`.
    Member,
    /// `name = value`.
    Assignment,
    /// A class, by the name of a base or by `sign`.
    Class,
}

/// What a key must look like.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Shape {
    #[default]
    Any,
    /// A string that is spelt out.
    Literal,
    /// A path or an address.
    Path,
    /// `UPPER_CASE`.
    Upper,
    /// `UPPER_CASE`, or `dotted.words`.
    Setting,
}

/// A part of what was matched.
#[derive(Clone, Debug, Hash, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an argument's position, a keyword such as \"name=\", or a part such as \"receiver\"")]
pub(super) enum Source {
    /// Counted from 0.
    Position(u8),
    Part(Part),
    /// Such as `name=`.
    Keyword(Keyword),
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Part {
    /// The last argument.
    Last,
    Receiver,
    /// The last name of the receiver, as text.
    ReceiverName,
    /// The first name in the receiver, as text.
    ReceiverRoot,
    /// The first name in the arguments, as text.
    ArgumentRoot,
    /// The key of a member, or what is assigned.
    Value,
    /// The name of what is decorated, or of the definition that the match is in.
    Defined,
    /// The parameters of that definition, or the one that is decorated.
    Parameters,
    /// The first argument of a decorator named `Route` on the same definition.
    RouteAttribute,
}

#[derive(Clone, Debug, Hash, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(super) struct Keyword(String);

impl TryFrom<String> for Keyword {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Keyword, Self::Error> {
        if text.ends_with('=') { Ok(Keyword(text)) } else { Err("a keyword ends in `=`") }
    }
}

impl Keyword {
    pub(super) fn name(&self) -> &str {
        self.0.trim_end_matches('=')
    }
}

impl Rule {
    /// Why a row of a config would never match, or would match anything.
    pub fn fault(&self) -> Option<&'static str> {
        if self.names.is_empty() && self.words.is_empty() && (self.on != Form::Class || self.sign.is_empty()) {
            Some("a row needs `names`, such as [\"publish\"]")
        } else if self.from.is_empty() && self.receivers.is_empty() {
            Some("a row needs `from`, the module that defines those names, or else `receivers`")
        } else {
            None
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    rows: Vec<Rule>,
    /// Web frameworks that are known by name, and have no rows.
    without_rows: Vec<String>,
}

/// One family's rows, by what sets them off.
pub(super) struct Table {
    file: File,
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those that no one name sets off.
    others: Vec<usize>,
}

impl Table {
    pub(super) fn of(family: Family) -> &'static Table {
        static TABLES: LazyLock<Vec<OnceLock<Table>>> =
            LazyLock::new(|| Family::all().map(|_| OnceLock::new()).collect());
        TABLES[family.index()].get_or_init(|| Table::read(family.pack().frameworks.rows))
    }

    fn read(text: &str) -> Table {
        let file: File = toml::from_str(text).expect("the built-in rows are valid");
        let mut table = Table { file, by_name: FxHashMap::default(), others: Vec::new() };
        for (at, rule) in table.file.rows.iter().enumerate() {
            for name in &rule.names {
                table.by_name.entry(name.clone()).or_default().push(at);
            }
            if rule.names.is_empty() {
                table.others.push(at);
            }
        }
        table
    }

    /// The rows that may match this name, in their order, and then those that go by words or by a sign.
    pub(super) fn candidates(&self, name: &str) -> impl Iterator<Item = &Rule> {
        self.by_name.get(name).into_iter().flatten().chain(&self.others).map(|&at| &self.file.rows[at])
    }
}

/// The packages of web frameworks whose routes are not read.
pub fn frameworks_without_rules(family: Family) -> &'static [String] {
    &Table::of(family).file.without_rows
}

/// The method that a name such as `post`, `PostMapping` or `RequestMethod.POST` stands for.
pub(crate) fn verb(name: &str) -> Option<&'static str> {
    let name = name.rsplit('.').next().unwrap_or(name).trim_end_matches("Mapping").trim_start_matches("Method");
    let name = name.strip_prefix("Http").or(name.strip_prefix("Map")).unwrap_or(name);
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(name))
}
