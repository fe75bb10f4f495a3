//! The choices that C# makes.

use super::{conventions, module_rules, read};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader::new("C#", &["cs"], Read::Code(read))],
    prelude: include_str!("prelude.cs.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Namespaces,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::ByArguments,
        extensions: Extensions::Functions,
        statics: Statics::Shared,
        attributes: Attributes::Declared,
        constructor: Name::of("<init>"),
        iterate: &[Name::of("GetEnumerator")],
        advance: &[],
        sequence: super::type_name("List", 1),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks {
        has_absolute_paths: true,
        passes_groups: true,
        has_bare_root: true,
        ..Frameworks::of(include_str!("frameworks.toml"))
    },
};
