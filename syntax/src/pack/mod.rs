//! What a language's folder supplies. `docs/languages.md` walks through it.

mod conventions;
mod language;
mod project;
mod semantics;
mod symbol;

use std::sync::Arc;

pub use conventions::{Conventions, NameFault, Startup};
pub(crate) use conventions::{is_customary_entry, leading_parts, lists, lists_top, named_after};
pub use language::{Family, Language, Realm};
pub use project::{Command, Folder, Project};
pub(crate) use project::{escaped, relative};
pub use semantics::{Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Semantics, Statics, Typing};
pub use symbol::{CodeBase, Mark, Relation, Symbol};

use crate::Extraction;
use crate::layout::{Layout, Loader, ModuleRules};
use crate::tree::Tree;
use crate::wiring::Frameworks;

/// The rules of one language, or of several that have them in common.
pub(crate) struct Pack {
    pub(crate) readers: &'static [Reader],
    /// How the standard containers pass values along, written in the first reader's language.
    pub(crate) prelude: &'static str,
    pub(crate) semantics: Semantics,
    pub(crate) module_rules: for<'a> fn(Arc<Layout<'a>>, &dyn Loader) -> Box<dyn ModuleRules + 'a>,
    pub(crate) conventions: &'static dyn Conventions,
    pub(crate) frameworks: Frameworks,
}

/// Which files are in a language, and how they are read.
pub(crate) struct Reader {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// The programs that a script's first line may name.
    pub(crate) interpreters: &'static [&'static str],
    /// Another language's extension, and the test of a text by which this one takes such a file.
    pub(crate) contests: Option<(&'static str, Test)>,
    /// Languages with the same word here see each other's definitions.
    pub(crate) realm: &'static str,
    /// Whether a compiler checks that a receiver has the type which it seems to have.
    pub(crate) is_checked: bool,
    pub(crate) read: Read,
}

type Test = fn(&str) -> bool;
pub(crate) type Parse = fn(&str) -> (Tree<'_>, Extraction);

#[derive(Clone, Copy)]
pub(crate) enum Read {
    /// Its tree is then scanned with the frameworks' rows.
    Code(Parse),
    /// The same, once the code is taken out of a container, with each line where the file has it.
    Wrapped(fn(&str) -> String, Parse),
    /// With no tree of ours.
    Plain(fn(&str) -> Extraction),
}

impl Reader {
    /// A compiled language that sees only itself.
    pub(crate) const fn new(name: &'static str, extensions: &'static [&'static str], read: Read) -> Reader {
        Reader { name, extensions, interpreters: &[], contests: None, realm: name, is_checked: true, read }
    }
}
