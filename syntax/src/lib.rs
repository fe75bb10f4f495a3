//! One file's text to its facts: definitions, imports, and references as small language-neutral expressions.
//!
//! Extraction sees the text and the language, never a path or the disk, so facts can be cached by content.

mod builder;
mod components;
mod difference;
mod expr;
mod facts;
mod go;
mod java;
mod language;
mod mentions;
mod name;
mod prose;
mod python;
mod rust;
mod tokens;
mod tree;
mod typescript;
mod wiring;

use std::ops::Range;

pub use difference::Difference;
pub use expr::{Expr, ExprId, List, Space};
pub use facts::{
    Damage, DefId, Definition, Facts, Function, FunctionId, Import, ImportId, Kind, Member, Mention, Parameter,
    Reference, Role, Shape, ShapeId,
};
pub use language::{Dialect, Family, Language};
pub use mentions::Record;
pub use name::Name;
pub use tokens::{Form, Token, tokens};
pub use wiring::{Operand, VERBS, Wire, WireKind};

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
    let mut extraction = match language {
        Language::Python => python::extract(source),
        Language::TypeScript | Language::Tsx | Language::JavaScript => typescript::extract(language, source),
        Language::Svelte | Language::Vue | Language::Astro => {
            typescript::extract_component(source, &components::read(language, source))
        }
        Language::Rust => rust::extract(source),
        Language::Go => go::extract(source),
        Language::Java => java::extract(source),
        Language::Markdown => prose::markdown(source),
        Language::ReStructuredText => prose::restructured_text(source),
    };
    extraction.facts.mentions.extend(mentions::find(source, language, &extraction.facts.definitions));
    extraction
}
