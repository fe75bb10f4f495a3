//! Notes: which belong to the repositories that are searched, where their symbols are now, and the vendor `notes`.

mod anchoring;
mod homes;
mod search;
mod work;

pub use anchoring::{Location, Notebook, Placed, State};
pub(crate) use search::Notes;
pub use search::{share_of_words, share_of_words_in};
pub use work::PlacedItem;
