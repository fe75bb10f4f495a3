//! The slot `semantic`: code and prose about a topic.

mod bm25;
mod embedding;
mod evidence;
mod fits;
pub mod fitting;
mod hub;
mod lexical;
mod matches;
mod milvus;
mod model;
mod passages;
mod question;
mod report;
mod signals;
mod spot;
mod vectors;

pub(crate) use bm25::Bm25;
pub(crate) use embedding::Embedding;
pub(crate) use fits::{ByWord, Fits};
pub(crate) use milvus::milvus;
pub(crate) use signals::Signals;
