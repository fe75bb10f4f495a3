//! The choices that PHP makes.

use super::{conventions, read};
use crate::layout::Packages;
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[Reader { interpreters: &["php"], is_checked: false, ..Reader::new("PHP", &["php"], Read::Code(read)) }],
    prelude: include_str!("prelude.php.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Namespaces,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::Signatures,
        extensions: Extensions::None,
        statics: Statics::Shared,
        attributes: Attributes::Accessors,
        constructor: Name::of("__construct"),
        iterate: &[Name::of("getIterator")],
        advance: &[Name::of("current")],
        sequence: Name::of("Arr"),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: |_, _| Box::new(Packages(|namespace| Name::ROOT.with_path(namespace.split('\\')))),
    conventions: &conventions::Customs,
    frameworks: Frameworks::of(include_str!("frameworks.toml")),
};
