//! The choices that TypeScript, with JavaScript and the components that wrap them, makes.

use super::{TSX, TYPESCRIPT, components::Wrapper, conventions, markup, module_rules, read};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Parse, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[
        Reader {
            interpreters: &["deno", "bun", "tsx", "ts-node"],
            ..reader("TypeScript", &["ts", "mts", "cts"], |source| read(&TYPESCRIPT, source, false))
        },
        reader("TSX", &["tsx"], |source| read(&TSX, source, false)),
        Reader {
            interpreters: &["node", "nodejs"],
            is_checked: false,
            ..reader("JavaScript", &["js", "jsx", "mjs", "cjs"], |source| read(&TSX, source, true))
        },
        reader("Svelte", &["svelte"], |source| markup::read(Wrapper::Svelte, source)),
        reader("Vue", &["vue"], |source| markup::read(Wrapper::Vue, source)),
        reader("Astro", &["astro"], |source| markup::read(Wrapper::Astro, source)),
    ],
    prelude: include_str!("prelude.d.ts"),
    semantics: Semantics {
        modules: ModuleSystem::Exports,
        typing: Typing::Structural,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::Signatures,
        extensions: Extensions::None,
        statics: Statics::Apart,
        attributes: Attributes::Declared,
        constructor: Name::of("constructor"),
        iterate: &[Name::of("[Symbol.iterator]"), Name::of("[Symbol.asyncIterator]")],
        advance: &[],
        sequence: Name::of("Array"),
        has_unlisted_parameters: false,
        type_space: Space::Value,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks {
        has_bare_root: true,
        serves_exports: true,
        has_graphql_strings: true,
        ..Frameworks::of(include_str!("frameworks.toml"))
    },
};

const fn reader(name: &'static str, extensions: &'static [&'static str], parse: Parse) -> Reader {
    Reader { realm: "JavaScript", ..Reader::new(name, extensions, Read::Code(parse)) }
}
