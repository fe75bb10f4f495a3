//! While a command runs: a progress bar, and the signals that stop it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio_util::sync::CancellationToken;

use crate::router::{Progress, Step};

/// Work that is over sooner than this shows no bar.
const TICK: Duration = Duration::from_millis(100);

/// Shows a bar on stderr, if that is a terminal, for as long as the work reports progress.
pub(super) async fn with_progress<T>(progress: &Progress, work: impl Future<Output = T>) -> T {
    let draw = async {
        let mut bar: Option<ProgressBar> = None;
        loop {
            tokio::time::sleep(TICK).await;
            let Some(Step { what, done, total }) = progress.get() else {
                bar = None;
                continue;
            };
            let what = crate::render::plain(&what);
            let total = total as u64;
            bar.take_if(|bar| bar.message() != what || bar.length() != Some(total));
            let style = || {
                ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let new =
                || ProgressBar::new(total).with_style(style()).with_message(what).with_finish(ProgressFinish::AndClear);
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
