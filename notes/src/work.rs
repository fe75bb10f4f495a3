//! Items of the worklog. Their JSON is a line of an export, so fields may be added, and never renamed or removed.

use serde::{Deserialize, Serialize};

use crate::Anchor;

/// A status that starts with one of these closes its item.
pub const CLOSING_WORDS: [&str; 13] = [
    "done",
    "closed",
    "fixed",
    "resolved",
    "merged",
    "shipped",
    "complete",
    "completed",
    "dropped",
    "cancelled",
    "canceled",
    "duplicate",
    "wontfix",
];

/// Something to do, with all that has become of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What commands know it by.
    pub id: String,
    /// One line.
    pub title: String,
    /// What sort of work it is.
    pub kind: Kind,
    /// When its title, kind or anchors were last written, in UTC.
    pub updated: String,
    /// The root that it was added in, as an anchor on that folder. It is of this machine, and so no part of an export.
    #[serde(skip)]
    pub home: Anchor,
    /// What it concerns.
    #[serde(default)]
    pub anchors: Vec<Anchor>,
    /// The oldest first.
    pub statuses: Vec<Status>,
}

/// What sort of work an item is. A roadmap lists them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    Bug,
    Feature,
    Task,
    Refactor,
    Perf,
    Docs,
}

/// A state that an item came into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// The state, in the writer's own words.
    #[serde(flatten)]
    pub entry: Entry,
    /// The oldest first.
    #[serde(default)]
    pub comments: Vec<Entry>,
}

/// A status or a comment. Once stored, it never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Tells it from the item's other entries when two copies of the item are merged.
    pub id: String,
    /// What it says.
    pub text: String,
    /// Who wrote it.
    #[serde(default)]
    pub author: String,
    /// When, in UTC.
    pub created: String,
}

impl Item {
    /// The text of its last status.
    pub fn status(&self) -> &str {
        self.statuses.last().map_or("", |status| &status.entry.text)
    }

    /// Whether there is still something to do.
    pub fn is_open(&self) -> bool {
        let first_word = self.status().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        !CLOSING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(first_word))
    }

    /// Each status, followed by its comments.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.statuses.iter().flat_map(|status| std::iter::once(&status.entry).chain(&status.comments))
    }
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 6] = [Kind::Bug, Kind::Feature, Kind::Task, Kind::Refactor, Kind::Perf, Kind::Docs];

    /// Its name in commands, in JSON and in the file.
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Bug => "bug",
            Kind::Feature => "feature",
            Kind::Task => "task",
            Kind::Refactor => "refactor",
            Kind::Perf => "perf",
            Kind::Docs => "docs",
        }
    }

    /// The kind of that name, in any case.
    pub fn named(name: &str) -> Option<Kind> {
        Kind::ALL.into_iter().find(|kind| kind.as_str().eq_ignore_ascii_case(name))
    }
}
