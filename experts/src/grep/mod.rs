//! The slot `grep`: text in any file.

mod keywords;
mod lines;
mod ripgrep;
mod traces;

pub(crate) use ripgrep::Ripgrep;
