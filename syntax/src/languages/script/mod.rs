//! The facts of TypeScript and JavaScript. JavaScript is read with the TSX grammar, which also takes most of Flow.

mod assignments;
mod classes;
pub(crate) mod components;
mod expressions;
mod functions;
mod jsdoc;
mod markup;
mod masking;
mod modules;
mod objects;
mod statements;
mod types;
mod variables;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::builder::{BindingId, Builder};
use crate::tree::{Grammar, Node, Tree};
use crate::{Dialect, ExprId, Extraction, Language, Name, ShapeId, Space};
pub(crate) use markup::{extract_component, parse_component};

pub(crate) static DIALECT: Dialect = Dialect {
    prelude: include_str!("prelude.d.ts"),
    prelude_language: Language::TypeScript,
    constructor: Name::of("constructor"),
    iterate: &[Name::of("[Symbol.iterator]"), Name::of("[Symbol.asyncIterator]")],
    advance: &[],
    sequence: Name::of("Array"),
    shares_statics: false,
    has_unlisted_parameters: false,
    type_space: Space::Value,
    has_overloads: false,
    has_extensions: false,
    dereference: None,
    keywords: "arguments await break case catch class const continue debugger default delete do else enum eval \
        export extends false finally for function if implements import in instanceof interface let new null \
        package private protected public return static super switch this throw true try typeof undefined var \
        void while with yield",
};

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

pub(crate) fn parse(language: Language, source: &str) -> Tree<'_> {
    let grammar = if language == Language::TypeScript { &TYPESCRIPT } else { &TSX };
    Tree::parse(grammar, source, &masking::masked(source))
}

pub(crate) fn extract<'t>(language: Language, tree: &'t Tree<'t>) -> Extraction {
    let mut script = Script::new(tree, language == Language::JavaScript);
    tree.root().map(|root| script.statements(root));
    script.finish()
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
