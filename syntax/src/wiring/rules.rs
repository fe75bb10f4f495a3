//! The frameworks, as a table.

use crate::Family;

/// The HTTP methods that routes and clients are named after.
pub const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What a call or an annotation does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    /// `router.get(path, …, handler)`.
    Serve,
    /// `@router.get(path)` on its handler. With no receiver, the class is the router.
    ServeAnnotated,
    /// `router.route(path, get(a).post(b))`.
    ServeByMethod,
    /// `path(path, view)` or `path(path, include(…))`, in a list that is the router.
    List,
    /// Makes a router, perhaps with a prefix.
    Make,
    /// `@Controller(prefix)` on a class.
    Control,
    /// `parent.group(prefix)` gives a router under its receiver.
    Group,
    /// `parent.mount(prefix, child)`, in either order.
    Mount,
    /// The same, where the prefix replaces the child's own.
    Remount,
    SetGlobalPrefix,
    /// `@command(name)` on its function, or `command(name).action(function)`.
    Command,
    /// `client.get(url)`.
    Request,
    /// `@fixture` on its function.
    Fixture,
    /// `@usefixtures(name)` on a test, or `getfixturevalue(name)` in one.
    UseFixtures,
}

pub(super) struct Rule {
    pub(super) family: Family,
    pub(super) act: Act,
    pub(super) names: &'static [&'static str],
    /// Text that the file must hold, where the names alone say too little.
    pub(super) sign: &'static str,
    /// The method, where neither the name nor an argument gives one.
    pub(super) method: &'static str,
}

const fn rule(family: Family, act: Act, names: &'static [&'static str], sign: &'static str) -> Rule {
    Rule { family, act, names, sign, method: if matches!(act, Act::Request) { "GET" } else { "ANY" } }
}

const LOWER: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
const TITLED: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All"];
const MAPPINGS: &[&str] =
    &["GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping", "RequestMapping"];

/// The keywords under which a path or a prefix may be given.
pub(super) const PATH_KEYS: [&str; 6] = ["path", "rule", "url", "value", "prefix", "url_prefix"];

/// The first rule that fits a call is the only one that counts.
pub(super) const RULES: &[Rule] = &[
    // Flask and FastAPI.
    Rule { method: "GET", ..rule(Family::Python, Act::ServeAnnotated, &["route", "api_route"], "") },
    rule(Family::Python, Act::ServeAnnotated, LOWER, ""),
    Rule { method: "GET", ..rule(Family::Python, Act::Serve, &["add_url_rule", "add_api_route"], "") },
    rule(Family::Python, Act::Make, &["Blueprint", "APIRouter"], ""),
    rule(Family::Python, Act::Remount, &["register_blueprint"], ""),
    rule(Family::Python, Act::Mount, &["include_router"], ""),
    rule(Family::Python, Act::Mount, &["mount"], "fastapi"),
    // Django.
    rule(Family::Python, Act::List, &["path", "re_path", "url"], "urlpatterns"),
    // Click and Typer.
    rule(Family::Python, Act::Command, &["command"], ""),
    // pytest.
    rule(Family::Python, Act::Fixture, &["fixture"], ""),
    rule(Family::Python, Act::UseFixtures, &["usefixtures", "getfixturevalue"], ""),
    // requests, httpx and the frameworks' test clients.
    rule(Family::Python, Act::Request, LOWER, ""),
    rule(Family::Python, Act::Request, &["request"], ""),
    // NestJS.
    rule(Family::Script, Act::Control, &["Controller"], "@nestjs"),
    rule(Family::Script, Act::ServeAnnotated, TITLED, "@nestjs"),
    rule(Family::Script, Act::SetGlobalPrefix, &["setGlobalPrefix"], ""),
    // Express, and those that copy it.
    rule(Family::Script, Act::Serve, LOWER, ""),
    rule(Family::Script, Act::Serve, &["all"], ""),
    rule(Family::Script, Act::Make, &["Router"], ""),
    rule(Family::Script, Act::Group, &["route"], ""),
    rule(Family::Script, Act::Mount, &["use"], ""),
    // Commander.
    rule(Family::Script, Act::Command, &["action"], "commander"),
    // fetch and axios.
    rule(Family::Script, Act::Request, LOWER, ""),
    rule(Family::Script, Act::Request, &["fetch", "$fetch", "axios", "request"], ""),
    // axum.
    rule(Family::Rust, Act::ServeByMethod, &["route"], ""),
    rule(Family::Rust, Act::Mount, &["nest", "merge"], "Router"),
    // gin.
    rule(Family::Go, Act::Serve, &VERBS, ""),
    rule(Family::Go, Act::Serve, &["Any"], "gin"),
    rule(Family::Go, Act::Group, &["Group"], ""),
    // Spring, and its MockMvc.
    rule(Family::Java, Act::Control, &["RequestMapping"], ""),
    rule(Family::Java, Act::ServeAnnotated, MAPPINGS, ""),
    rule(Family::Java, Act::Request, LOWER, "MockMvc"),
];

/// The method that a name such as `post`, `PostMapping` or `RequestMethod.POST` stands for.
pub(super) fn verb(name: &str) -> Option<&'static str> {
    let name = name.rsplit('.').next().unwrap_or(name).trim_end_matches("Mapping");
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(name))
}
