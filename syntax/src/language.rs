//! The table of languages.

use rkyv::{Archive, Deserialize, Serialize};

use crate::{Name, Space};

/// A language that has a grammar here.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Language {
    Python,
    TypeScript,
    Tsx,
    JavaScript,
    Svelte,
    Vue,
    Astro,
    Rust,
    Go,
    Java,
    Markdown,
    ReStructuredText,
    Notebook,
}

/// Languages whose files can import each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Family {
    Python,
    Script,
    Rust,
    Go,
    Java,
}

/// What the shared resolver must know of a family.
#[derive(Debug)]
pub struct Dialect {
    /// Declarations of the standard library's containers, written in the language itself.
    pub prelude: &'static str,
    /// The language that the prelude is written in.
    pub prelude_language: Language,
    /// The method that builds an instance.
    pub constructor: Name,
    /// Methods that give an iterator.
    pub iterate: &'static [Name],
    /// Methods of an iterator that give its next element.
    pub advance: &'static [Name],
    /// The prelude's type that a tuple has its methods from.
    pub sequence: Name,
    /// Whether a class and its instances have the same members.
    pub shares_statics: bool,
    /// Whether a function may use type parameters that it doesn't list.
    pub has_unlisted_parameters: bool,
    /// The space in which the prelude's types are found.
    pub type_space: Space,
    /// Whether functions of one name are separate definitions, of which the arguments pick one.
    pub has_overloads: bool,
    /// Whether methods may be declared apart from their type.
    pub has_extensions: bool,
    /// The member that names a type whose members a value lends as its own.
    pub dereference: Option<Name>,
    /// The words that can't name a definition, with spaces between them.
    pub keywords: &'static str,
}

impl Language {
    /// By a path's extension.
    pub fn of_path(path: &str) -> Option<Language> {
        Language::from_extension(path.rsplit_once('.')?.1)
    }

    /// The language of files with this extension, given without its dot.
    pub fn from_extension(extension: &str) -> Option<Language> {
        Some(match extension {
            "py" | "pyi" | "pyw" => Language::Python,
            "ipynb" => Language::Notebook,
            "ts" | "mts" | "cts" => Language::TypeScript,
            "tsx" => Language::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Language::JavaScript,
            "svelte" => Language::Svelte,
            "vue" => Language::Vue,
            "astro" => Language::Astro,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "java" => Language::Java,
            "md" | "mdx" | "markdown" => Language::Markdown,
            "rst" => Language::ReStructuredText,
            _ => return None,
        })
    }

    /// The language of a script, by its first line.
    pub fn of_shebang(line: &str) -> Option<Language> {
        let mut programs =
            line.strip_prefix("#!")?.split([' ', '/']).map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        programs.find_map(|program| match program {
            "python" | "pypy" | "uv" => Some(Language::Python),
            "node" | "nodejs" => Some(Language::JavaScript),
            "deno" | "bun" | "tsx" | "ts-node" => Some(Language::TypeScript),
            _ => None,
        })
    }

    /// Every language.
    pub const ALL: [Language; 13] = [
        Language::Python,
        Language::TypeScript,
        Language::Tsx,
        Language::JavaScript,
        Language::Svelte,
        Language::Vue,
        Language::Astro,
        Language::Rust,
        Language::Go,
        Language::Java,
        Language::Markdown,
        Language::ReStructuredText,
        Language::Notebook,
    ];

    /// Its usual name.
    pub fn as_str(self) -> &'static str {
        match self {
            Language::Python => "Python",
            Language::TypeScript => "TypeScript",
            Language::Tsx => "TSX",
            Language::JavaScript => "JavaScript",
            Language::Svelte => "Svelte",
            Language::Vue => "Vue",
            Language::Astro => "Astro",
            Language::Rust => "Rust",
            Language::Go => "Go",
            Language::Java => "Java",
            Language::Markdown => "Markdown",
            Language::ReStructuredText => "reStructuredText",
            Language::Notebook => "Jupyter",
        }
    }

    /// Its family, unless it is prose.
    pub fn family(self) -> Option<Family> {
        match self {
            Language::Python | Language::Notebook => Some(Family::Python),
            Language::TypeScript | Language::Tsx | Language::JavaScript => Some(Family::Script),
            Language::Svelte | Language::Vue | Language::Astro => Some(Family::Script),
            Language::Rust => Some(Family::Rust),
            Language::Go => Some(Family::Go),
            Language::Java => Some(Family::Java),
            Language::Markdown | Language::ReStructuredText => None,
        }
    }
}

impl Family {
    /// Every family, in the order of their discriminants.
    pub const ALL: [Family; 5] = [Family::Python, Family::Script, Family::Rust, Family::Go, Family::Java];

    /// The family's rules.
    pub fn dialect(self) -> &'static Dialect {
        match self {
            Family::Python => &crate::python::DIALECT,
            Family::Script => &crate::script::DIALECT,
            Family::Rust => &crate::rust::DIALECT,
            Family::Go => &crate::go::DIALECT,
            Family::Java => &crate::java::DIALECT,
        }
    }
}
