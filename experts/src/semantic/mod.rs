//! The slot `semantic`: code and prose about a topic.

mod bm25;
mod question;

pub(crate) use bm25::Bm25;
