//! What joins the parts of an application.

use quorum_classifier::Inventory;

#[derive(Clone, Debug)]
pub enum Links {
    /// The places of one key. A role that was asked for and has no place is counted as 0.
    OfKey { sort: KeySort, name: String, counts: Vec<(Role, usize)>, spellings: Vec<String> },
    /// With words, only those of `of` that hold them.
    Inventory { sort: Inventory, count: usize, of: usize, words: Vec<String> },
    /// What extends a type, or is in a folder, whose name the question has.
    Variants { sort: VariantSort, of: String, count: usize },
    /// The words are those of the question that its steps hold, and those that they lack.
    Trace { steps: usize, chains: usize, words: Vec<String>, lacking: Vec<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySort {
    Address,
    Table,
    /// Its places are found by their text.
    Column,
    /// It is a guess if the question only describes it.
    Setting {
        is_guess: bool,
    },
    Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantSort {
    Subtypes,
    InFolder,
}

/// What a place does with a key, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Serves,
    Registers,
    Requests,

    Defines,
    Listens,
    Sends,
    /// Has the key as a string, to no known end.
    Names,
    Writes,
    Reads,
    /// Uses the variable or the getter that a setting is read into.
    Applies,
    /// Calls what requests, writes or decides.
    CallsThose,
    Sets,
    Alters,
    /// A test or a document.
    Mentions,
}
