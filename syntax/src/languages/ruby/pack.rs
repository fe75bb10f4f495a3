//! The choices that Ruby makes.

use super::{conventions, module_rules, read, read_template};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[
        Reader {
            interpreters: &["ruby"],
            is_checked: false,
            ..Reader::new("Ruby", &["rb", "rake", "ru", "gemspec", "jbuilder"], Read::Code(read))
        },
        Reader { realm: "Ruby", is_checked: false, ..Reader::new("ERB", &["erb"], Read::Code(read_template)) },
    ],
    prelude: include_str!("prelude.rb.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Namespaces,
        typing: Typing::Duck,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::Signatures,
        extensions: Extensions::None,
        statics: Statics::Singleton,
        attributes: Attributes::Declared,
        constructor: Name::of("initialize"),
        iterate: &[],
        advance: &[],
        sequence: Name::of("Array"),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks::of(include_str!("frameworks.toml")),
};
