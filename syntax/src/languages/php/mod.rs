//! The facts of PHP. A class's whole name follows from its file alone, so Composer's autoloading needs no rules.

mod classes;
mod conventions;
mod docblocks;
mod eloquent;
mod expressions;
mod forms;
mod functions;
mod laravel;
mod names;
mod pack;
mod statements;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(super) use pack::PACK;

use crate::builder::Builder;
use crate::tree::{Grammar, Tree};
use crate::{ExprId, Extraction, ShapeId, Space};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let tokens = ["function", "const", "instanceof", "!", "&&", "||", "??", "."];
    Grammar::new(
        tree_sitter_php::LANGUAGE_PHP.into(),
        &tokens,
        &["variable_name", "string", "nowdoc", "namespace_name"],
    )
    .with_forms(&forms::FORMS)
});

fn read(source: &str) -> (Tree<'_>, Extraction) {
    Tree::parse(&GRAMMAR, source, source.as_bytes()).with(|tree| {
        let mut php = Php {
            b: Builder::new(tree, false),
            namespace: "",
            uses: FxHashMap::default(),
            class: None,
            group: laravel::Group::default(),
        };
        tree.root().map(|root| php.statements(root));
        php.b.finish()
    })
}

struct Php<'t> {
    b: Builder<'t>,
    namespace: &'t str,
    /// The whole name and the value of each that a `use` brings.
    uses: FxHashMap<(&'t str, Space), (String, ExprId)>,
    class: Option<ShapeId>,
    /// What the groups around a route give it.
    group: laravel::Group,
}

impl Php<'_> {
    fn this(&self) -> ExprId {
        self.class.map_or(ExprId::UNKNOWN, |shape| self.b.facts.shape(shape).this)
    }
}
