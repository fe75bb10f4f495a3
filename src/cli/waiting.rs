//! While a command runs: a progress bar, and the signals that stop it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio_util::sync::CancellationToken;

use crate::Router;

/// Work that is over sooner than this shows no bar.
const TICK: Duration = Duration::from_millis(100);

/// Shows a bar on stderr, if that is a terminal, for as long as the work is indexing.
pub(super) async fn with_progress<T>(router: &Router, work: impl Future<Output = T>) -> T {
    let draw = async {
        let mut bar = None;
        loop {
            tokio::time::sleep(TICK).await;
            let Some((done, total)) = router.index.progress() else {
                bar = None;
                continue;
            };
            let style = || {
                ProgressStyle::with_template("Indexing {wide_bar} {pos}/{len} files")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let new = || ProgressBar::new(total as u64).with_style(style()).with_finish(ProgressFinish::AndClear);
            bar.get_or_insert_with(new).set_position(done as u64);
        }
    };
    tokio::select! {
        result = work => result,
        never = draw => never,
    }
}

/// Fires on Ctrl-C or a request to terminate. Experts' programs have their own process groups, so only we can end them.
pub(super) fn interrupted() -> CancellationToken {
    let token = CancellationToken::new();
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        for mut signal in
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].into_iter().flat_map(signal)
        {
            let token = token.clone();
            tokio::spawn(async move { signal.recv().await.map(|()| token.cancel()) });
        }
    }
    #[cfg(not(unix))]
    {
        let token = token.clone();
        tokio::spawn(async move { tokio::signal::ctrl_c().await.map(|()| token.cancel()) });
    }
    token
}
