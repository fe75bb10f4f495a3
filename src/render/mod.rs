//! An answer as text, and either form cut to a budget.

mod budget;
mod comment;
mod ink;
pub(crate) mod markdown;
mod table;
mod text;
pub(crate) mod wording;

pub(crate) use budget::{DEFAULT_TOKENS, MIN_TOKENS, count_fitting, fit, json_bytes};
pub(crate) use ink::{Ink, plain};
pub(crate) use table::{result_table, table};

use crate::Answer;

/// The text form, within the budget. Colour takes none of it.
pub(crate) fn text(answer: &Answer, tokens: usize, ink: Ink) -> String {
    text::render(&fit(&answer.with_paths_from_top(), tokens, |answer| text::render(answer, Ink::NONE).len()), ink)
}

pub(crate) fn comment(answer: &Answer, tokens: usize) -> String {
    comment::render(&fit(&answer.with_paths_from_top(), tokens, |answer| comment::render(answer).len()))
}
