//! The choices that Kotlin makes.

use super::{conventions, read};
use crate::layout::Packages;
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader { realm: "JVM", ..Reader::new("Kotlin", &["kt", "kts"], Read::Code(read)) }],
    prelude: include_str!("prelude.kt.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Namespaces,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::ByArguments,
        extensions: Extensions::FunctionsInScope,
        statics: Statics::Shared,
        attributes: Attributes::Accessors,
        constructor: Name::of("<init>"),
        iterate: &[Name::of("iterator")],
        advance: &[Name::of("next")],
        sequence: Name::of("Array"),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: |_, _| Box::new(Packages(Name::of)),
    conventions: &conventions::Customs,
    // Spring and the rest are the same in both languages. Ktor is read in `ktor.rs`.
    frameworks: Frameworks::of(include_str!("../java/frameworks.toml")),
};
