//! The choices that Rust makes.

use super::{conventions, module_rules, read};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::{Decorated, Frameworks};
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader::new("Rust", &["rs"], Read::Code(read))],
    prelude: include_str!("prelude.rs.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Tree,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::PerImplementation,
        extensions: Extensions::Blocks,
        statics: Statics::Paths,
        attributes: Attributes::Declared,
        constructor: Name::of("<init>"),
        iterate: &[],
        advance: &[],
        sequence: Name::of("Vec"),
        has_unlisted_parameters: true,
        type_space: Space::Type,
        dereference: Some(Name::of("Target")),
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks {
        decorated: Decorated::Alone,
        has_bare_root: true,
        ..Frameworks::of(include_str!("frameworks.toml"))
    },
};
