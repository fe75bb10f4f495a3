//! How a question is read, in three steps.
//!
//! 1. Its form: a literal such as a regex or a path, a pasted error, a long report, or a sentence.
//! 2. A sentence's intent, by a small learnt model. A misread question is mended by adding examples to `data/`.
//! 3. Its subjects, by another, which is told what the index has. This crate sees the index only as a [`LookUp`].

mod change;
mod class;
mod form;
mod intent;
mod links;
mod literal;
pub mod model;
mod odds;
mod past;
mod period;
mod question;
mod report;
mod sub_query;
mod subjects;
mod task;
mod tokens;
mod vocabulary;
mod wanted;

pub use class::Class;
pub use intent::Intent;
pub use links::{Inventory, LinkQuery, LinkReading};
pub use past::{Aspect, Past};
pub use period::{Period, Point};
pub use question::Question;
pub use report::Report;
pub use sub_query::{Kinds, Relation, SubQuery, Text};
pub use task::is_order_to_build;
pub use wanted::{Direction, Facet, View, Wanted};

/// One way to read a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Classification {
    /// What kind of question it is.
    pub class: Class,
    /// The probability of this class and relation.
    pub confidence: f32,
    /// Why, in a few words.
    pub reason: String,
    /// What it asks for, so that no expert has to read English.
    pub sub_query: SubQuery,
}

impl Classification {
    /// The confidence as it is reported, to three decimals.
    pub fn rounded_confidence(&self) -> f64 {
        (f64::from(self.confidence) * 1e3).round() / 1e3
    }

    /// A reading that needs no model.
    pub fn certain(class: Class, reason: &str, sub_query: SubQuery) -> Classification {
        Classification { class, confidence: 1.0, reason: reason.to_owned(), sub_query }
    }
}

/// Says which names a code base has.
pub trait LookUp {
    /// One answer for each name, which may be plain, qualified or a path.
    fn presence(&self, names: &[&str]) -> Vec<Presence>;
}

/// What a code base has under a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// Nothing.
    Absent,
    /// Only a field, a variable, or something in a test.
    Minor,
    /// A function, a type or a file.
    Defined,
}

/// A question's best reading, with no index to help.
pub fn classify(question: &str) -> Classification {
    Question::new(question).readings(None).swap_remove(0)
}
