//! Notes on symbols and the worklog, in their own SQLite file.

mod store;
pub mod work;
mod work_store;

use serde::{Deserialize, Serialize};
pub use store::Store;

/// A note. Its JSON is a line of an export, so fields may be added, and never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// What commands know it by.
    pub id: String,
    /// What it says.
    pub text: String,
    /// Who wrote it.
    #[serde(default)]
    pub author: String,
    /// Its labels.
    #[serde(default)]
    pub tags: Vec<String>,
    /// When it was added, in UTC. If this is empty, storing the note fills it.
    #[serde(default)]
    pub created: String,
    /// When it was last written, likewise.
    #[serde(default)]
    pub updated: String,
    /// What it is on.
    pub anchors: Vec<Anchor>,
}

/// A symbol or a file, as it was when the note was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The top of its repository. It is of this machine, and so no part of an export.
    #[serde(skip)]
    pub folder: String,
    /// The commit that its history starts with, if it is in git.
    #[serde(skip)]
    pub first_commit: Option<String>,
    /// Its file, from that top.
    pub path: String,
    /// Its full name. A file has none.
    #[serde(default)]
    pub symbol: Option<String>,
    /// A hash of its text, without spacing, and for a symbol one of its head.
    #[serde(default)]
    pub fingerprint: String,
    /// Whether nothing else had its name, so that a later namesake is the same thing moved.
    #[serde(default)]
    pub was_unique: bool,
}
