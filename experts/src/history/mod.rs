//! The slot `history`: when, why and by whom.

mod git;
mod log;
mod order;

pub(crate) use git::Git;
pub(crate) use log::Checkout;
