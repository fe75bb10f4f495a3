//! The facts of C and C++, with no macro expanded. Each branch of an `#if` is read, and a macro is a definition like any other.

mod classes;
mod conventions;
mod declarations;
mod directives;
mod expressions;
mod forms;
mod functions;
mod masking;
mod module_rules;
mod pack;
mod runner;
mod statements;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, Exprs, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{DefId, Expr, ExprId, Extraction, Name, ShapeId, Space, preprocessor};

const TOKENS: &[&str] = &[
    "->",
    "*",
    "&",
    "!",
    "...",
    "namespace",
    "struct",
    "union",
    "class",
    "::",
    "=",
    "==",
    "!=",
    "<",
    ">",
    "<=",
    ">=",
    "&&",
    "||",
];
const LEAVES: &[&str] =
    &["string_literal", "raw_string_literal", "char_literal", "attribute_declaration", "sized_type_specifier"];

static C: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE.into(), TOKENS, LEAVES).with_forms(&forms::FORMS));
static CPP: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE.into(), TOKENS, LEAVES).with_forms(&forms::FORMS));

/// Whether a header has a line that C has no syntax for.
fn is_cpp(source: &str) -> bool {
    let starts =
        ["class ", "namespace ", "template <", "template<", "public:", "private:", "using ", "virtual ", "constexpr "];
    let is_code = |line: &str| line.ends_with(['{', ';', ':', '>']) || line.split(' ').count() == 2;
    source.lines().map(str::trim).any(|line| {
        (starts.iter().any(|start| line.starts_with(start)) && is_code(line))
            || (line.contains("std::") && line.ends_with(';'))
    })
}

fn read_c(source: &str) -> (Tree<'_>, Extraction) {
    read(&C, source, false)
}

fn read_cpp(source: &str) -> (Tree<'_>, Extraction) {
    read(&CPP, source, true)
}

fn read<'s>(grammar: &'static Grammar, source: &'s str, is_cpp: bool) -> (Tree<'s>, Extraction) {
    let (tree, branches) =
        preprocessor::parse(grammar, source, |branches, bytes| masking::mask(source, &branches.code, bytes));
    tree.with(|tree| {
        let place = Place { whole_name: Name::ROOT, name: "", class: None, is_internal: false };
        let mut unit = Unit {
            b: Builder::new(tree, false),
            is_cpp,
            place,
            this: ExprId::UNKNOWN,
            is_private: false,
            fields: 0,
            template: Exprs::new(),
            block: None,
        };
        let root = unit.b.add(Expr::Namespace(Name::ROOT));
        unit.b.add_holders(&[root]);
        if let Some(root) = tree.root() {
            unit.declarations(root);
        }
        for directive in &branches.directives {
            unit.directive(directive);
        }
        unit.b.finish()
    })
}

struct Unit<'t> {
    b: Builder<'t>,
    is_cpp: bool,
    place: Place<'t>,
    /// The object whose method is being walked.
    this: ExprId,
    /// Whether the members that are declared here are private.
    is_private: bool,
    /// How many fields the class has so far.
    fields: usize,
    /// The parameters of the template whose declaration comes next.
    template: Exprs,
    /// The last run of methods that stand apart from their class, with that as it is written.
    block: Option<(&'t str, DefId, ShapeId)>,
}

/// The namespace or the class that is being walked.
#[derive(Clone, Copy)]
struct Place<'t> {
    whole_name: Name,
    name: &'t str,
    class: Option<ShapeId>,
    /// Whether it is in a namespace with no name.
    is_internal: bool,
}

impl<'t> Unit<'t> {
    fn in_scope<T>(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(kind);
        let result = walk(self);
        self.b.close_scope();
        result
    }

    /// Makes a name known in the class, the function or the namespace around it.
    fn bind(&mut self, name: Node<'t>, space: Space, value: ExprId, is_external: bool) {
        let key = Name::of(name.text());
        match self.place.class {
            Some(shape) => _ = self.b.bind_member(shape, key, space, value),
            None if self.b.in_function() && space == Space::Type => _ = self.b.bind_local(name.text(), space, value),
            None if self.b.in_function() => self.b.declare_local(name.text(), value),
            None => self.offer(key, self.place.whole_name, space, value, is_external),
        }
    }

    fn offer(&mut self, name: Name, namespace: Name, space: Space, value: ExprId, is_external: bool) {
        let key = name.in_namespace(namespace, space);
        self.b.offer(if is_external && !self.place.is_internal { key } else { key.within(Name::INTERNAL) }, value);
        // The prelude's names are found whatever namespace they are written with.
        if self.place.name == "std" && space == Space::Type {
            self.b.bind_member(ShapeId::MODULE, name, space, value);
        } else if self.place.name == "std" {
            self.b.add_method(ShapeId::MODULE, name, value);
        }
    }
}

fn has_storage(node: Node, word: &str) -> bool {
    node.children().any(|part| part.kind() == "storage_class_specifier" && part.text() == word)
}
