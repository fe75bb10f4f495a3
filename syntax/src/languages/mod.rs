//! The registry. Each folder is private to this file, so no shared code can name a language.

mod c;
mod csharp;
mod go;
mod java;
mod kotlin;
mod outlines;
mod php;
mod prose;
mod python;
mod ruby;
mod rust;
mod script;

use crate::pack::{Pack, Reader};

pub(crate) static PACKS: &[&Pack] = &[
    &python::PACK,
    &script::PACK,
    &rust::PACK,
    &go::PACK,
    &java::PACK,
    &c::PACK,
    &csharp::PACK,
    &kotlin::PACK,
    &php::PACK,
    &ruby::PACK,
    &outlines::PACK,
];

pub(crate) static PROSE: &[Reader] = &prose::READERS;
