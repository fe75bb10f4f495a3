//! The slot `grep`: text in any file.

mod keywords;
mod lines;
mod ripgrep;
mod traces;
mod words;

pub(crate) use lines::Haystack;
pub(crate) use ripgrep::Ripgrep;
