//! The slot `graph`: paths, blast radii and the shape of the whole.

mod tree_sitter;

pub(crate) use tree_sitter::TreeSitter;
