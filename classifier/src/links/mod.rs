//! Questions about what joins an application by name: its addresses, tables, settings and messages.
//!
//! Only the index knows whether `orders` is a table, so such a reading is tried beside the model's, and gives way if it
//! finds nothing.

mod reader;
pub(crate) mod trace;
mod words;

use crate::Classification;
pub(crate) use reader::{asks_which_tests, readings};

/// What a question asks about links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct LinkQuery {
    /// The words that may be a key, the likeliest first.
    pub keys: Vec<String>,
    /// An HTTP method.
    pub method: Option<String>,
    pub inventory: Option<Inventory>,
    pub wants_definition: bool,
    pub wants_migrations: bool,
    /// Whether it says that its key is a column, or a setting.
    pub names_sort: bool,
    /// Whether a trace must lead from one key to the other.
    pub is_between_keys: bool,
    /// Or senders.
    pub wants_writers: bool,
    pub wants_readers: bool,
    pub wants_listeners: bool,
    /// Whether it asks a second thing after an "and".
    pub has_several_parts: bool,
    /// The sorts of write that it names, such as `insert`.
    pub writes: Vec<&'static str>,
}

/// What can be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Inventory {
    ScheduledJobs,
    Tasks,
    Listeners,
    Commands,
    Flags,
    Tables,
    Environment,
    /// The classes or functions of a sort that the question names, such as the providers of something.
    Variants,
    /// Those that the question describes.
    Tests,
}

/// A reading about links, and when to ask it.
#[derive(Clone, Debug)]
pub struct LinkReading {
    /// The reading.
    pub reading: Classification,
    /// Whether it is asked before the model's reading, and not just if that finds nothing.
    pub leads: bool,
}
