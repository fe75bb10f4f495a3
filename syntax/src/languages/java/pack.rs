//! The choices that Java makes.

use super::{conventions, read};
use crate::layout::Packages;
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader { realm: "JVM", ..Reader::new("Java", &["java"], Read::Code(read)) }],
    prelude: include_str!("prelude.java.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Namespaces,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::ByArguments,
        extensions: Extensions::None,
        statics: Statics::Shared,
        attributes: Attributes::Declared,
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
    frameworks: Frameworks::of(include_str!("frameworks.toml")),
};
