//! Keeps work that waits for the disk off the async threads.

use tokio::runtime::Handle;
use tokio::task::JoinError;
use tokio_util::sync::CancellationToken;

/// Runs async work that also reads files on a thread of its own. Dropping the result drops the work.
///
/// The work holds one of the runtime's blocking threads throughout, so the caller must limit how many run at once.
pub async fn on_own_thread<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> Result<T, JoinError> {
    let runtime = Handle::current();
    let abandoned = CancellationToken::new();
    let _abandons_when_dropped = abandoned.clone().drop_guard();
    let thread = tokio::task::spawn_blocking(move || {
        runtime.block_on(async {
            tokio::select! {
                biased;
                () = abandoned.cancelled() => None,
                done = work => Some(done),
            }
        })
    });
    match thread.await? {
        Some(done) => Ok(done),
        None => unreachable!("work is abandoned only when nobody waits for it"),
    }
}
