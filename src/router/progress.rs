//! How far slow work has got, for whoever shows it.

use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, PartialEq)]
pub(crate) struct Step {
    pub(crate) what: String,
    pub(crate) done: usize,
    pub(crate) total: usize,
}

/// Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<Option<Step>>>);

impl Progress {
    pub(crate) fn set(&self, what: &str, done: usize, total: usize) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Step { what: what.to_owned(), done, total });
    }

    pub(crate) fn clear(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub(crate) fn get(&self) -> Option<Step> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
