//! Work on all threads, whose results are written in order and not held.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Calls `work` for each index on the threads of the current pool, and `take` with each result, in order.
pub fn in_order<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync, take: impl FnMut(usize, T) + Send) {
    let started = AtomicUsize::new(0);
    let done = Mutex::new(BTreeMap::new());
    let taker = Mutex::new((0, take));
    // A thread that finds another one taking goes back to work.
    let take_what_is_ready = || {
        let Ok(mut taker) = taker.try_lock() else { return };
        let (next, take) = &mut *taker;
        let ready = |index: usize| done.lock().unwrap_or_else(PoisonError::into_inner).remove(&index);
        while let Some(result) = ready(*next) {
            take(*next, result);
            *next += 1;
        }
    };
    let run = || {
        while let Some(index) = Some(started.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count) {
            let result = work(index);
            done.lock().unwrap_or_else(PoisonError::into_inner).insert(index, result);
            take_what_is_ready();
        }
    };
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(count)).for_each(|_| scope.spawn(|_| run()));
        run();
    });
    take_what_is_ready();
}
