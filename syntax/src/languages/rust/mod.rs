//! The facts of Rust. A reference is what it refers to, and a macro's arguments are read as code.

mod conventions;
mod data;
mod expressions;
mod functions;
mod items;
mod macros;
mod module_rules;
mod modules;
mod pack;
mod paths;
mod patterns;
mod runner;
mod types;

use std::sync::LazyLock;

pub(super) use pack::PACK;

use crate::builder::{Builder, ScopeId, ScopeKind};
use crate::tree::{Grammar, Node, Tree};
use crate::{Expr, ExprId, Extraction, Name, ShapeId, Space};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let leaves = [
        "token_tree",
        "macro_rule",
        "string_literal",
        "raw_string_literal",
        "lifetime",
        "label",
        "visibility_modifier",
    ];
    Grammar::new(tree_sitter_rust::LANGUAGE.into(), &["_", "*", "!", "-", "+", "|", "&", "/", "..="], &leaves)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    parse(source).with(extract)
}

fn parse(source: &str) -> Tree<'_> {
    let mut tree = Tree::parse(&GRAMMAR, source, source.as_bytes());
    macros::graft_arguments(&mut tree, source.len());
    tree
}

fn extract<'t>(tree: &'t Tree<'t>) -> Extraction {
    let mut rust = Rust {
        b: Builder::new(tree, false),
        items: ScopeId::MODULE,
        modules: Vec::new(),
        own_type: None,
        returned: Vec::new(),
        result: ExprId::UNKNOWN,
        public: Vec::new(),
        imported: Default::default(),
        roots: Vec::new(),
        aliases: Default::default(),
    };
    rust.b.expose_scope_as(ShapeId::MODULE);
    if let Some(root) = tree.root() {
        rust.items(root);
    }
    rust.finish()
}

struct Rust<'t> {
    b: Builder<'t>,
    /// The scope that items are bound in.
    items: ScopeId,
    /// The inline modules around what is being walked.
    modules: Vec<(&'t str, ShapeId)>,
    /// What `Self` means: an instance, and the class that `Self { … }` names.
    own_type: Option<(ExprId, ExprId)>,
    /// What the current function or closure returns, and what it should.
    returned: Vec<ExprId>,
    result: ExprId,
    /// The file's items that a glob imports.
    public: Vec<Name>,
    /// The bindings that only a `use` has made, which may well be of nothing in that space.
    imported: rustc_hash::FxHashSet<crate::builder::BindingId>,
    /// The first names of `use` paths, where those may be crates.
    roots: Vec<(ExprId, Node<'t>, bool)>,
    /// The name of the type that each alias so far stands for.
    aliases: rustc_hash::FxHashMap<&'t str, &'t str>,
}

impl Rust<'_> {
    fn finish(mut self) -> Extraction {
        self.public.sort_unstable();
        self.b.facts.star_exports = Some(self.public);
        let mut extraction = self.b.finish();
        let facts = &mut extraction.facts;
        for (root, node, is_of_glob) in self.roots {
            let Expr::Free { name, .. } = facts.expr(root) else { continue };
            if facts.imports.iter().all(|known| known.specifier != node.text()) {
                facts.imports.push(crate::Import { specifier: node.text().to_owned(), line: node.line() });
            }
            // Were globs searched for the start of a glob, each would wait on all the others.
            if is_of_glob {
                facts.exprs[root.0 as usize] = Expr::Free { name, space: Space::Namespace };
            }
        }
        extraction
    }

    fn in_scope<T>(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.open_scope(kind);
        let result = walk(self);
        self.b.close_scope();
        result
    }
}
