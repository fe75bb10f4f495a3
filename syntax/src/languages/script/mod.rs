//! The facts of TypeScript and JavaScript. JavaScript is read with the TSX grammar, which also takes most of Flow.

mod assignments;
mod classes;
mod components;
mod conventions;
mod expressions;
mod functions;
mod jsdoc;
mod manifests;
mod markup;
mod masking;
mod module_rules;
mod modules;
mod nuxt;
mod objects;
mod pack;
mod runner;
mod statements;
mod types;
mod variables;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(super) use pack::PACK;

use crate::builder::{BindingId, Builder};
use crate::tree::{Grammar, Node, Tree};
use crate::{ExprId, Extraction, ShapeId};

const TOKENS: &[&str] = &[
    "async",
    "static",
    "get",
    "set",
    "default",
    "readonly",
    "of",
    "await",
    "var",
    "using",
    "*",
    "=",
    "!",
    "&&",
    "||",
    "??",
    "?",
    "instanceof",
];
const LEAVES: &[&str] = &["string", "regex", "predefined_type", "jsx_closing_element"];

static TYPESCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), TOKENS, LEAVES));
static TSX: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX.into(), TOKENS, LEAVES));

fn read<'s>(grammar: &'static Grammar, source: &'s str, is_javascript: bool) -> (Tree<'s>, Extraction) {
    Tree::parse(grammar, source, &masking::masked(source)).with(|tree| {
        let mut script = Script::new(tree, is_javascript);
        tree.root().map(|root| script.statements(root));
        script.finish()
    })
}

impl<'t> Script<'t> {
    fn new(tree: &'t Tree<'t>, is_javascript: bool) -> Script<'t> {
        Script {
            b: Builder::new(tree, false),
            is_javascript,
            this: This::default(),
            exports: ShapeId::MODULE,
            exports_everything: false,
            expected_result: Hint::NONE,
            expandos: FxHashMap::default(),
            pending_decorators: Vec::new(),
        }
    }

    fn finish(self) -> Extraction {
        let mut extraction = self.b.finish();
        modules::mark_exports(&mut extraction.facts);
        extraction
    }
}

struct Script<'t> {
    b: Builder<'t>,
    is_javascript: bool,
    this: This,
    /// The module or namespace that `export` adds to.
    exports: ShapeId,
    /// Whether declarations are exported without the keyword, as in a `declare namespace`.
    exports_everything: bool,
    /// What the current function's `return`s should be.
    expected_result: Hint,
    /// The shapes that collect `name.member = …` (false) and `name.prototype.member = …` (true).
    expandos: FxHashMap<(BindingId, bool), ShapeId>,
    /// The decorators of the method that comes next.
    pending_decorators: Vec<Node<'t>>,
}

/// What `this` means.
#[derive(Clone, Copy, Default)]
struct This {
    value: Option<ExprId>,
    /// The class that `super` starts from, and that `this.name = …` gives a field.
    class: Option<ShapeId>,
}

/// The type that the surroundings expect of an expression.
#[derive(Clone, Copy)]
struct Hint {
    expected: ExprId,
    /// Whether a declaration says so, which makes an object literal an implementation of the type.
    is_declared: bool,
}

impl Hint {
    const NONE: Hint = Hint { expected: ExprId::UNKNOWN, is_declared: false };

    fn declared(expected: ExprId) -> Hint {
        Hint { expected, is_declared: true }
    }

    fn passed(expected: ExprId) -> Hint {
        Hint { expected, is_declared: false }
    }
}

/// The expression inside any parentheses, casts and assertions.
fn unwrapped(node: Node<'_>) -> Node<'_> {
    let inner = |node: &Node<'_>| {
        matches!(
            node.kind(),
            "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression"
        )
    };
    std::iter::successors(Some(node), |node| inner(node).then(|| node.first()).flatten()).last().unwrap_or(node)
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// A string without its quotes, or a name as it is.
fn unquoted(node: Node<'_>) -> &str {
    node.text().trim_matches(['"', '\'', '`'])
}
