//! Languages with no pack. A tags query gives their definitions and their calls, which are matched by name alone.
//!
//! To add one, write its query and a line in [`PACK`].

mod tags;

use std::sync::LazyLock;

use crate::layout::{Linked, ModuleRules, ReadKey};
use crate::pack::{
    Attributes, Command, Conventions, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Project, Read, Reader,
    Semantics, Statics, Symbol, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};
use tags::Tags;

/// A query is compiled when the first file of its language is read.
macro_rules! outline {
    ($name:literal, $extensions:expr, $grammar:ident, $query:literal) => {{
        static TAGS: LazyLock<Tags> = LazyLock::new(|| Tags::new($grammar::LANGUAGE.into(), include_str!($query)));
        Reader { is_checked: false, ..Reader::new($name, &$extensions, Read::Plain(|source| TAGS.read(source))) }
    }};
}

pub(super) static PACK: Pack = Pack {
    readers: &[
        outline!("Swift", ["swift"], tree_sitter_swift, "swift.scm"),
        outline!("Scala", ["scala", "sc"], tree_sitter_scala, "scala.scm"),
        outline!("Dart", ["dart"], tree_sitter_dart, "dart.scm"),
        outline!("Lua", ["lua"], tree_sitter_lua, "lua.scm"),
        outline!("Elixir", ["ex", "exs"], tree_sitter_elixir, "elixir.scm"),
        outline!("Zig", ["zig"], tree_sitter_zig, "zig.scm"),
        Reader {
            contests: Some(("h", |text| text.contains("\n@interface ") || text.contains("\n@protocol "))),
            ..outline!("Objective-C", ["m", "mm"], tree_sitter_objc, "objc.scm")
        },
        Reader {
            interpreters: &["sh", "bash"],
            ..outline!("Shell", ["sh", "bash", "zsh"], tree_sitter_bash, "shell.scm")
        },
    ],
    prelude: "",
    semantics: Semantics {
        modules: ModuleSystem::Unknown,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::Signatures,
        extensions: Extensions::None,
        statics: Statics::Shared,
        attributes: Attributes::Declared,
        constructor: Name::of("init"),
        iterate: &[],
        advance: &[],
        sequence: Name::of("Array"),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: |_, _| Box::new(NoRules),
    conventions: &NoRules,
    frameworks: Frameworks::of(""),
};

struct NoRules;

impl ModuleRules for NoRules {
    fn link(&self, _from: &str, _specifier: &str, _reads: &mut Vec<ReadKey>) -> Linked {
        Linked::Dangling
    }

    fn digest(&self) -> u64 {
        0
    }
}

impl Conventions for NoRules {
    fn keywords(&self) -> &'static str {
        ""
    }

    fn is_comment(&self, line: &str) -> bool {
        ["//", "/*", "* ", "*/", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
    }

    fn project_files(&self) -> &'static [&'static str] {
        &[]
    }

    fn test_commands<'g>(&self, _project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        Vec::new()
    }

    /// Most scripts have a `main`, and few are what their project is for.
    fn is_entry_point(&self, _symbol: Symbol) -> bool {
        false
    }

    fn is_standard_module(&self, _specifier: &str) -> bool {
        false
    }
}
