//! The slot `history`: when, why and by whom.

mod git;
mod log;
mod verdict;

pub(crate) use git::Git;
#[cfg(feature = "milvus")]
pub(crate) use log::Checkout;
