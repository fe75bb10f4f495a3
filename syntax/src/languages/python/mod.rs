//! Python's facts.

mod annotations;
mod assignments;
mod definitions;
mod expressions;
mod imports;
pub(crate) mod notebook;
mod statements;

use std::sync::LazyLock;

use crate::builder::Builder;
use crate::tree::{Grammar, Node, Tree};
use crate::{DefId, Dialect, ExprId, Extraction, Language, Name, ShapeId};

pub(crate) static DIALECT: Dialect = Dialect {
    prelude: include_str!("prelude.pyi"),
    prelude_language: Language::Python,
    constructor: Name::of("__init__"),
    iterate: &[Name::of("__iter__"), Name::of("__aiter__")],
    advance: &[Name::of("__next__"), Name::of("__anext__")],
    sequence: Name::of("tuple"),
    shares_statics: true,
    has_unlisted_parameters: true,
    type_space: crate::Space::Value,
    has_overloads: false,
    has_extensions: false,
    dereference: None,
    keywords: "False None True and as assert async await break class continue def del elif else except finally for \
        from global if import in is lambda nonlocal not or pass raise return try while with yield",
};

static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into(), &["async", "and", "from"], &["string_content"]));

pub(crate) fn parse(source: &str) -> Tree<'_> {
    Tree::parse(&GRAMMAR, source, source.as_bytes())
}

pub(crate) fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
    let mut python = Python {
        b: Builder::new(tree, true),
        classes: Vec::new(),
        in_class_body: false,
        receiver: None,
        outer_names: Vec::new(),
        typing_names: Vec::new(),
    };
    python.b.expose_scope_as(ShapeId::MODULE);
    if let Some(root) = tree.root() {
        python.docstring(None, root);
        python.block(root);
    }
    python.mark_exports();
    python.b.finish()
}

struct Python<'t> {
    b: Builder<'t>,
    /// The classes around the walk, innermost last.
    classes: Vec<Class<'t>>,
    in_class_body: bool,
    /// What the method around the walk calls `self` or `cls`.
    receiver: Option<&'t str>,
    /// The names that the current function declares `global` or `nonlocal`.
    outer_names: Vec<&'t str>,
    /// The names that are bound to `typing` or to something in it.
    typing_names: Vec<&'t str>,
}

struct Class<'t> {
    def: DefId,
    shape: ShapeId,
    /// Kept until the body ends, as a name may yet turn out to be a property.
    fields: Vec<Field<'t>>,
}

/// An assignment to `self.name`.
struct Field<'t> {
    name: Node<'t>,
    value: ExprId,
    declared: Option<ExprId>,
}

/// The last name of `a.b.c`.
fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        "attribute" => node.field("attribute"),
        _ => None,
    }
}

fn last_word(node: Node<'_>) -> &str {
    last_name(node).map_or("", Node::text)
}

fn is_class_name(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
