//! The local web page. It holds no logic: it makes the same calls as the command line.

mod api;
mod assets;
mod guard;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::routing::get;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{Error, Home, Router};

/// How long searches get to end their programs and store their receipts.
const WIND_DOWN: std::time::Duration = std::time::Duration::from_secs(1);

struct Site {
    router: Router,
    receipts: PathBuf,
    stop: CancellationToken,
}

/// Serves on loopback until `stop` fires. `announce` gets the page's address.
pub(crate) async fn serve(
    router: Router,
    home: &Home,
    port: u16,
    stop: CancellationToken,
    announce: impl FnOnce(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let failed =
        |cause| Error::Failed(format!("cannot serve on port {port}: {cause}. Give another --port, or 0 for any."));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
    announce(&format!("http://{}/", listener.local_addr().map_err(failed)?))?;

    let site = Arc::new(Site { router, receipts: home.receipts(), stop: stop.clone() });
    let indexer = Arc::clone(&site);
    tokio::spawn(async move { drop(indexer.router.refreshed(None).await) });
    let routes = api::routes()
        .fallback(get(assets::file))
        .layer(axum::middleware::from_fn(guard::only_our_page))
        .with_state(site);
    let serving = axum::serve(listener, routes).with_graceful_shutdown(stop.clone().cancelled_owned());
    let giving_up = async {
        stop.cancelled().await;
        tokio::time::sleep(WIND_DOWN).await;
    };
    tokio::select! {
        ended = serving => ended.map_err(failed),
        () = giving_up => Ok(()),
    }
}
