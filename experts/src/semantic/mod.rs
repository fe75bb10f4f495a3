//! The slot `semantic`: code and prose about a topic.

mod bm25;

pub(crate) use bm25::Bm25;
