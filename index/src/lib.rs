//! Walks a repository, and keeps its index fresh on disk.
//!
//! The index is a cache. It lives outside the repository, and holds only relative paths. An update adds small
//! segments to it, and swaps one manifest.

mod clean;
mod content;
mod envelope;
mod examine;
mod facts;
mod ignore_rules;
mod loader;
mod occurrences;
mod repository;
mod scan;
mod seal;
mod settings;
mod shelf;
mod snapshot;
mod spellings;
mod stamp;
mod state;
mod store;
mod survey;
pub mod terms;
mod update;
mod watch;
mod words;

pub use clean::{Cleaned, clean, facts_bytes, orphans};
pub use content::{Skip, decode, language_without_grammar, read_inside};
pub use occurrences::Occurrences;
pub use repository::{Error, Overlay, Progress, Refreshed, Repository, Work};
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use spellings::Spelling;
