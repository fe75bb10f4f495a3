//! The slot `graph`: paths, blast radii and the shape of the whole.

mod foreign;
mod graphify;
mod scip;
mod sketch;
mod tree_sitter;

pub(crate) use graphify::graphify;
pub(crate) use scip::scip;
pub(crate) use tree_sitter::TreeSitter;
