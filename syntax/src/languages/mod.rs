//! A folder for each language.

pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod prose;
pub(crate) mod python;
pub(crate) mod rust;
pub(crate) mod script;
