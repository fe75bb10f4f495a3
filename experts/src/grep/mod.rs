//! The slot `grep`: text in any file.

mod ignored;
mod keywords;
mod lines;
mod message;
mod occurrences;
mod ripgrep;
pub(crate) mod traces;
mod words;

pub use ignored::doubt_of_ignored;
pub(crate) use lines::Haystack;
pub(crate) use message::keys::of_line as keys_of_line;
pub(crate) use occurrences::Occurrence;
pub(crate) use ripgrep::{Ripgrep, plain_name};
