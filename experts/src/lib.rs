//! The `Expert` trait, and its vendors: a folder for each slot, a file for each vendor.

mod command;
mod expert;
mod graph;
mod grep;
mod reply;
mod request;
mod semantic;
mod structure;
mod symbol;
mod vendors;
pub mod wording;

pub use expert::{Expert, ExpertError};
pub use reply::{Candidate, CodePath, Hop, PathKind, Place, Reply, Subject};
pub use request::{Context, Request, Scope, request};
pub use vendors::{Options, Vendors, options};
