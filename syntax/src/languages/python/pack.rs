//! The choices that Python makes.

use super::{conventions, module_rules, notebook, read};
use crate::pack::{
    Attributes, Extensions, Inheritance, ModuleSystem, Overloads, Pack, Read, Reader, Semantics, Statics, Typing,
};
use crate::wiring::{Decorated, Frameworks};
use crate::{Name, Space};

pub(crate) static PACK: Pack = Pack {
    readers: &[
        Reader {
            interpreters: &["python", "pypy", "uv"],
            is_checked: false,
            ..Reader::new("Python", &["py", "pyi", "pyw"], Read::Code(read))
        },
        Reader {
            realm: "Python",
            is_checked: false,
            ..Reader::new("Jupyter", &["ipynb"], Read::Wrapped(notebook::code, read))
        },
    ],
    prelude: include_str!("prelude.pyi"),
    semantics: Semantics {
        modules: ModuleSystem::Submodules,
        typing: Typing::Duck,
        inheritance: Inheritance::Overriding,
        overloads: Overloads::Signatures,
        extensions: Extensions::None,
        statics: Statics::Shared,
        attributes: Attributes::Hooked,
        constructor: Name::of("__init__"),
        iterate: &[Name::of("__iter__"), Name::of("__aiter__")],
        advance: &[Name::of("__next__"), Name::of("__anext__")],
        sequence: Name::of("tuple"),
        has_unlisted_parameters: true,
        type_space: Space::Value,
        dereference: None,
    },
    module_rules: module_rules::read,
    conventions: &conventions::Customs,
    frameworks: Frameworks {
        decorated: Decorated::OnReceiver,
        has_route_lists: true,
        ..Frameworks::of(include_str!("frameworks.toml"))
    },
};
