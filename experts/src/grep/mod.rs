//! The slot `grep`: text in any file.

mod keywords;
mod lines;
mod ripgrep;

pub(crate) use ripgrep::Ripgrep;
