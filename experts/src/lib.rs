//! The `Expert` trait, and its vendors: a folder for each slot, a file for each vendor.

mod change;
mod command;
mod each_member;
mod expert;
pub mod findings;
mod graph;
mod grep;
mod history;
mod http;
mod mcp;
pub mod notes;
mod overlap;
mod program;
pub mod rename;
mod reply;
mod request;
mod secrets;
mod semantic;
mod structure;
mod symbol;
mod tally;
mod threads;
mod vendors;

pub use each_member::EachMember;
pub use expert::{Expert, ExpertError, Work, work};
pub use grep::doubt_of_ignored;
pub use overlap::overlap;
pub use reply::{Candidate, CodePath, Evidence, Hop, Item, PathKind, Place, Reply, Subject};
pub use request::{Context, Request, Scope, request};
pub use semantic::fitting;
pub use structure::briefing;
pub use threads::on_own_thread;
pub use vendors::{Options, Setting, Vendors, construct, option_schemas, options};
