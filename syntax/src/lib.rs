//! One file's text to its facts: definitions, imports, and references as small language-neutral expressions.
//!
//! Extraction sees the text and the language, never a path or the disk, so facts can be cached by content. All else that is
//! particular to a language is here too, in its [pack](pack).

pub mod barrels;
mod builder;
mod difference;
mod expr;
mod facts;
mod formats;
mod languages;
pub mod layout;
mod mentions;
mod name;
pub mod pack;
mod preprocessor;
mod tokens;
mod tree;
mod wiring;
pub mod words;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use pack::Read;

pub use difference::Difference;
pub use expr::{Expr, ExprId, List, Space};
pub use facts::{
    Damage, DefId, Definition, Facts, Function, FunctionId, Import, ImportId, Kind, Member, MemberUse, Mention,
    Parameter, Reference, Role, Shape, ShapeId,
};
pub use formats::Format;
pub use mentions::Record;
pub use name::Name;
pub use pack::{Family, Language, Realm};
pub use tokens::{Form, Token, tokens};
pub use wiring::{
    Claim, Guard, HOLE, Operand, Rule, Trust, VERBS, Wire, WireKind, frameworks_without_rules, names_template,
};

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
    contained(|| read(language, source, rules))
}

/// A fault of ours costs one file, and not the index.
fn contained(read: impl FnOnce() -> Extraction) -> Extraction {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        let mut nothing = Extraction::default();
        nothing.facts.damage = Some(Damage::Crashed);
        nothing
    })
}

fn read(language: Language, source: &str, rules: &[Rule]) -> Extraction {
    let code = language.unwrapped(source);
    let source = code.as_deref().unwrap_or(source);
    let mut extraction = match language.reader().read {
        Read::Plain(read) => read(source),
        Read::Code(parse) | Read::Wrapped(_, parse) => {
            let (tree, mut extraction) = parse(source);
            if let Some(family) = language.family() {
                wiring::scan(&tree, family, &mut extraction.facts, rules);
            }
            extraction
        }
    };
    extraction.facts.mentions.extend(mentions::find(source, language, &extraction.facts.definitions));
    // The ranges of wrapped code are not the file's.
    if code.is_some() { Extraction { facts: extraction.facts, ..Extraction::default() } } else { extraction }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_the_damage_of_one_file() {
        let facts = super::contained(|| panic!("a fault in an extractor")).facts;
        assert_eq!((facts.damage, facts.definitions.len()), (Some(crate::Damage::Crashed), 0));
    }
}
