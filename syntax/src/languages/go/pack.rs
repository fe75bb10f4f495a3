//! The choices that Go makes.

use super::{conventions, module_rules, read};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader::new("Go", &["go"], Read::Code(read))],
    prelude: include_str!("prelude.go.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Folders,
        typing: Typing::MethodSets,
        inheritance: Inheritance::Embedding,
        overloads: Overloads::Signatures,
        extensions: Extensions::Receivers,
        statics: Statics::Shared,
        attributes: Attributes::Declared,
        constructor: Name::of("<init>"),
        iterate: &[],
        advance: &[],
        sequence: Name::of("Slice"),
        has_unlisted_parameters: false,
        type_space: Space::Value,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks { passes_groups: true, ..Frameworks::of(include_str!("frameworks.toml")) },
};
