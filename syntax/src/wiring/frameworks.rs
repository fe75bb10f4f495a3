//! What a language's pack says of its frameworks.

/// Their rows, and the habits that all of them share.
pub(crate) struct Frameworks {
    pub(crate) rows: &'static str,
    pub(crate) decorated: Decorated,
    /// Whether a route of `/` adds no slash to its router's prefix.
    pub(crate) has_bare_root: bool,
    /// Whether a method's path that starts with a slash leaves out its class's prefix.
    pub(crate) has_absolute_paths: bool,
    /// Whether a list of routes is a router.
    pub(crate) has_route_lists: bool,
    /// Whether a function that is handed a group adds its routes to that, with paths that need no slash.
    pub(crate) passes_groups: bool,
    /// Whether a file's exports may be served by their names.
    pub(crate) serves_exports: bool,
    pub(crate) has_graphql_strings: bool,
}

/// The router of a function that a decorator makes a route.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decorated {
    /// Its class.
    InClass,
    /// What the decorator is a method of.
    OnReceiver,
    /// The function itself, until something mounts it.
    Alone,
}

impl Frameworks {
    pub(crate) const fn of(rows: &'static str) -> Frameworks {
        Frameworks {
            rows,
            decorated: Decorated::InClass,
            has_bare_root: false,
            has_absolute_paths: false,
            has_route_lists: false,
            passes_groups: false,
            serves_exports: false,
            has_graphql_strings: false,
        }
    }
}
