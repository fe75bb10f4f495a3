//! Walks a repository, and keeps its index fresh on disk.
//!
//! The index is a cache. It lives outside the repository, holds only relative paths, and is replaced atomically.

mod clean;
mod content;
mod envelope;
mod ignore_rules;
mod occurrences;
mod repository;
mod scan;
mod seal;
mod settings;
mod snapshot;
mod spellings;
mod stamp;
mod store;
pub mod terms;
mod update;

pub use clean::{Cleaned, clean, orphans};
pub use content::{Skip, decode, language_without_grammar, read_inside};
pub use occurrences::Occurrences;
pub use repository::{Error, Overlay, Progress, Refreshed, Repository};
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use spellings::{Spelling, Spellings};
