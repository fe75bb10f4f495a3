//! The choices that C and C++ make.

use super::{conventions, is_cpp, module_rules, read_c, read_cpp};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::Frameworks;
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[
        Reader {
            realm: "C",
            contests: Some(("h", is_cpp)),
            ..Reader::new(
                "C++",
                &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "ipp", "tpp"],
                Read::Code(read_cpp),
            )
        },
        Reader::new("C", &["c", "h"], Read::Code(read_c)),
    ],
    prelude: include_str!("prelude.hpp.txt"),
    semantics: Semantics {
        modules: ModuleSystem::Includes,
        typing: Typing::Nominal,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::ByArguments,
        extensions: Extensions::None,
        statics: Statics::Shared,
        attributes: Attributes::Declared,
        constructor: Name::of("<init>"),
        iterate: &[Name::of("begin")],
        advance: &[Name::of("operator*")],
        sequence: Name::of("vector"),
        has_unlisted_parameters: false,
        type_space: Space::Type,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks::of(include_str!("frameworks.toml")),
};
