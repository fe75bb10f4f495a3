//! The slot `grep`: text in any file.

mod keywords;
mod lines;
mod message;
mod ripgrep;
pub(crate) mod traces;
mod words;

pub(crate) use lines::Haystack;
pub(crate) use ripgrep::Ripgrep;
