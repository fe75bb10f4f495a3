//! The working tree's changes: which files differ from a commit, and which symbols that touches.

mod base;
mod dependencies;
mod lines;
mod losses;
mod symbols;

pub(crate) use base::Base;
pub(crate) use losses::{Broken, edges};
pub(crate) use symbols::{Changed, Diff, FileVersion};
