//! The `Expert` trait, and its vendors: a folder for each slot, a file for each vendor.

mod command;
mod expert;
mod graph;
mod grep;
mod history;
mod http;
mod mcp;
mod program;
mod reply;
mod request;
mod secrets;
mod semantic;
mod structure;
mod symbol;
mod vendors;
pub mod wording;

pub use expert::{Expert, ExpertError, Work, work};
pub use reply::{Candidate, CodePath, Hop, PathKind, Place, Reply, Subject};
pub use request::{Context, Request, Scope, request};
pub use vendors::{Options, Setting, Vendors, construct, option_schemas, options};
