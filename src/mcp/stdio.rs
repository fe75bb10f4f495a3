//! MCP on stdin and stdout, for the one client that started the server.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader, DuplexStream};
use tokio_util::sync::CancellationToken;

use super::admission::{Admission, WhenFull};
use super::{Server, surrogates};
use crate::{Error, Router};

const CALLS_AT_ONCE: usize = 64;

/// How long searches get to end their programs and store their receipts, once the client has gone.
const WIND_DOWN: std::time::Duration = std::time::Duration::from_secs(1);

const LAST_ANSWERS: std::time::Duration = std::time::Duration::from_millis(2_200);

/// Serves until stdin closes or `stop` fires.
pub(crate) async fn serve(router: Router, stop: CancellationToken) -> Result<(), Error> {
    let server = Server::start(router, Admission::new(CALLS_AT_ONCE, WhenFull::Wait));
    let outcome = match server.clone().serve_with_ct((input(stop.clone()), tokio::io::stdout()), stop.clone()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
        Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => Ok(()),
        Err(error) => Err(error.to_string()),
    };
    stop.cancel();
    server.admission.drained(WIND_DOWN).await;
    outcome.map_err(|cause| Error::Failed(format!("the MCP session failed: {cause}")))
}

/// Stdin. Its end stops the server, once the calls that were piped in before it have had time for an answer.
fn input(stop: CancellationToken) -> impl AsyncRead + Send + Unpin {
    let (sending, receiving) = tokio::io::duplex(64 << 10);
    tokio::spawn(async move {
        _ = forward(sending).await;
        tokio::time::sleep(LAST_ANSWERS).await;
        stop.cancel();
    });
    receiving
}

async fn forward(mut sending: DuplexStream) -> std::io::Result<()> {
    let mut messages = BufReader::new(tokio::io::stdin()).split(b'\n');
    while let Some(mut message) = messages.next_segment().await? {
        message.push(b'\n');
        sending.write_all(&surrogates::replaced(&message)).await?;
    }
    Ok(())
}
