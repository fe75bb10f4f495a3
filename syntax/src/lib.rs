//! One file's text to its facts: definitions, imports, and references as small language-neutral expressions.
//!
//! Extraction sees the text and the language, never a path or the disk, so facts can be cached by content.

mod builder;
mod difference;
mod expr;
mod facts;
mod formats;
mod language;
mod languages;
mod mentions;
mod name;
mod tokens;
mod tree;
mod wiring;

use std::ops::Range;

use languages::script::components;
use languages::{go, java, prose, python, rust, script};
use tree::Tree;

pub use difference::Difference;
pub use expr::{Expr, ExprId, List, Space};
pub use facts::{
    Damage, DefId, Definition, Facts, Function, FunctionId, Import, ImportId, Kind, Member, MemberUse, Mention,
    Parameter, Reference, Role, Shape, ShapeId,
};
pub use formats::Format;
pub use language::{Dialect, Family, Language};
pub use mentions::Record;
pub use name::Name;
pub use tokens::{Form, Token, tokens};
pub use wiring::{Claim, Guard, HOLE, Operand, Rule, Trust, VERBS, Wire, WireKind, frameworks_without_rules};

/// The stack that a thread needs to extract a file nested to the limit.
pub const STACK_BYTES: usize = 64 << 20;

/// A file's facts, and where its text is something other than plain code.
#[derive(Debug, Default)]
pub struct Extraction {
    /// What the resolver reads.
    pub facts: Facts,
    /// Byte ranges of comments and docstrings, in order.
    pub comments: Vec<Range<u32>>,
    /// Byte ranges of import statements, in order.
    pub imports: Vec<Range<u32>>,
}

/// Always returns: a half-typed file still has definitions worth finding. See [`Facts::damage`].
pub fn extract(language: Language, source: &str) -> Extraction {
    extract_with(language, source, &[])
}

/// The same, with the user's own rows for the language's frameworks.
pub fn extract_with(language: Language, source: &str, rules: &[Rule]) -> Extraction {
    let scanned = |tree: Tree, extract: &dyn for<'t> Fn(&'t Tree<'t>) -> Extraction| {
        let mut extraction = extract(&tree);
        if let Some(family) = language.family() {
            wiring::scan(&tree, family, &mut extraction.facts, rules);
        }
        extraction
    };
    let mut extraction = match language {
        Language::Python => scanned(python::parse(source), &python::extract),
        Language::Notebook => {
            let facts = extract_with(Language::Python, &python::notebook::code(source), rules).facts;
            return Extraction { facts, ..Extraction::default() };
        }
        Language::TypeScript | Language::Tsx | Language::JavaScript => {
            scanned(script::parse(language, source), &|tree| script::extract(language, tree))
        }
        Language::Svelte | Language::Vue | Language::Astro => {
            let component = components::read(language, source);
            let tree = script::parse_component(source, &component);
            scanned(tree, &|tree| script::extract_component(tree, &component))
        }
        Language::Rust => scanned(rust::parse(source), &rust::extract),
        Language::Go => scanned(go::parse(source), &go::extract),
        Language::Java => scanned(java::parse(source), &java::extract),
        Language::Markdown => prose::markdown(source),
        Language::ReStructuredText => prose::restructured_text(source),
    };
    extraction.facts.mentions.extend(mentions::find(source, language, &extraction.facts.definitions));
    extraction
}

/// A notebook's code, with each line where the file has it.
pub fn notebook_code(notebook: &str) -> String {
    python::notebook::code(notebook)
}
