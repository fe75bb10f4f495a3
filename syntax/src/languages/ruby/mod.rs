//! The facts of Ruby and of ERB. Nothing declares a type, so a value that is named after a class is taken to be of it.

mod calls;
mod classes;
mod conventions;
mod expressions;
mod forms;
mod macros;
mod methods;
mod module_rules;
mod pack;
mod rails;
mod routes;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::Builder;
use crate::tree::{Grammar, Node, Tree};
use crate::{DefId, Expr, ExprId, Extraction, Name, ShapeId};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::new(tree_sitter_ruby::LANGUAGE.into(), &["||", "or", "&&", "and", "||=", "<<"], &["setter"])
        .with_forms(&forms::FORMS)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    Tree::parse(&GRAMMAR, source, source.as_bytes()).with(extract)
}

/// Only the code between `<%` and `%>` is parsed, each part as a statement.
fn read_template(source: &str) -> (Tree<'_>, Extraction) {
    let mut code = source.as_bytes().to_vec();
    let mut from = 0;
    while let Some(open) = source[from..].find("<%").map(|at| from + at + 2) {
        let close = source[open..].find("%>").map_or(source.len(), |at| open + at);
        let inside = &source[open..close];
        let start =
            if inside.starts_with(['#', '%']) { close } else { close - inside.trim_start_matches(['=', '-']).len() };
        crate::preprocessor::blank(&mut code, from..start);
        from = if inside.ends_with('-') { (close - 1).max(start) } else { close };
        // A newline ends any comment, and the lines are counted in the source.
        if let Some(end) = code.get_mut(from) {
            *end = b'\n';
        }
        from = source.ceil_char_boundary(from + 1);
    }
    crate::preprocessor::blank(&mut code, from..source.len());
    Tree::parse(&GRAMMAR, source, &code).with(extract)
}

fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
    let place = Place {
        whole_name: Name::ROOT,
        class: None,
        is_static: false,
        defines_static: false,
        is_private: false,
        method: None,
    };
    let mut ruby = Ruby {
        b: Builder::new(tree, false),
        place,
        path: Vec::new(),
        described: ExprId::UNKNOWN,
        verb: "",
        filters: Vec::new(),
    };
    let root = ruby.b.add(Expr::Namespace(Name::ROOT));
    ruby.b.add_holders(&[root]);
    match tree.root() {
        Some(root) if routes::is_file_of_routes(root) => ruby.routes(root, &routes::Scope::default()),
        root => _ = root.map(|root| ruby.sequence(root)),
    }
    ruby.b.finish()
}

struct Ruby<'t> {
    b: Builder<'t>,
    place: Place<'t>,
    /// The names of the modules and classes around what is being walked, the outermost first.
    path: Vec<&'t str>,
    /// The class that the specs around here describe.
    described: ExprId,
    /// The HTTP method of the link or the form that is being walked.
    verb: &'t str,
    /// The current controller's `before_action` calls.
    filters: Vec<Node<'t>>,
}

#[derive(Clone, Copy)]
struct Place<'t> {
    whole_name: Name,
    class: Option<ShapeId>,
    /// Whether `self` is the class.
    is_static: bool,
    /// Whether a plain `def` is one of the class itself.
    defines_static: bool,
    is_private: bool,
    method: Option<(&'t str, DefId)>,
}

/// The text of a symbol, or of a string with nothing filled in.
fn literal(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "simple_symbol" | "hash_key_symbol" | "bare_symbol" | "bare_string" => {
            Some(node.text().trim_start_matches(':'))
        }
        "string" | "delimited_symbol" if node.child("interpolation").is_none() => {
            Some(node.first().map_or("", Node::text))
        }
        _ => None,
    }
}

/// The literal itself, or each one in a list.
fn literals(node: Node<'_>) -> Vec<Node<'_>> {
    let all = if node.kind().ends_with("array") { node.children().collect() } else { vec![node] };
    all.into_iter().filter(|&it| literal(it).is_some()).collect()
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.items("arguments").filter(|it| it.kind() != "pair")
}

/// A call's argument by this keyword.
fn option<'t>(call: Node<'t>, key: &str) -> Option<Node<'t>> {
    call.items("arguments")
        .find(|it| it.kind() == "pair" && it.field("key").and_then(literal) == Some(key))?
        .field("value")
}

impl Ruby<'_> {
    /// An instance of the class around here.
    fn instance(&self) -> ExprId {
        self.place.class.map_or(ExprId::UNKNOWN, |shape| self.b.facts.shape(shape).this)
    }

    fn this(&mut self) -> ExprId {
        if self.place.is_static { self.b.wrap(self.instance(), Expr::ClassOf) } else { self.instance() }
    }
}
