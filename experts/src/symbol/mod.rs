//! The slot `symbol`: definitions, and what is one hop from them.

mod symbols;

pub(crate) use symbols::Symbols;
