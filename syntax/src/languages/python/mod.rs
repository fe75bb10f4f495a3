//! Python's facts.

mod annotations;
mod assignments;
mod conventions;
mod definitions;
mod expressions;
mod imports;
mod masking;
mod module_rules;
mod notebook;
mod pack;
mod runner;
mod statements;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::Builder;
use crate::tree::{Grammar, Node, Tree};
use crate::{DefId, ExprId, Extraction, ShapeId};

static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into(), &["async", "and", "from"], &["string_content"]));

fn read(source: &str) -> (Tree<'_>, Extraction) {
    let mut tree = Tree::parse(&GRAMMAR, source, &masking::with_comments_joined(source));
    tree.comments = masking::comments_apart(source, &tree.comments);
    tree.with(extract)
}

fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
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
