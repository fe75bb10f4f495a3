//! The registry. Each folder is private to this file, so no shared code can name a language.

mod c;
mod go;
mod java;
mod prose;
mod python;
mod rust;
mod script;

use crate::pack::{Pack, Reader};

pub(crate) static PACKS: &[&Pack] = &[&python::PACK, &script::PACK, &rust::PACK, &go::PACK, &java::PACK, &c::PACK];

pub(crate) static PROSE: &[Reader] = &prose::READERS;
