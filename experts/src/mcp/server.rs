//! Reaching another MCP server, under whichever revision of the protocol it speaks.

use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::{ClientLifecycleMode, ClientServiceExt, RoleClient};
use tokio::sync::watch;

use crate::ExpertError;
use crate::expert::with_causes;
use crate::program::{Environment, MAX_REPLY_BYTES, Program, Running, last_words};
use crate::secrets::Secrets;

/// How long a server that has gone gets to finish its complaint.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub(super) type Service = RunningService<RoleClient, ()>;

pub(super) enum Server {
    Stdio(Program),
    Http { url: String, headers: Environment },
}

/// The process of a server on stdio.
pub(super) struct Child {
    _running: Running,
    complaint: watch::Receiver<Option<String>>,
}

struct Attempt {
    outcome: Result<Service, ClientInitializeError>,
    child: Option<Child>,
}

impl Server {
    /// The handshake is tried first, as an older server may ignore any other first message, or end at it.
    /// rmcp's `Auto` mode would wait 10 seconds for such a server, and take a new one that is slow to start for one.
    pub(super) async fn reach(&self, secrets: &mut Secrets) -> Result<(Service, Option<Child>), ExpertError> {
        let Attempt { outcome, child } = self.attempt(ClientLifecycleMode::Initialize, secrets).await?;
        match outcome {
            Ok(service) => Ok((service, child)),
            Err(error) if is_refusal(&error) => {
                drop(child);
                self.reach_without_handshake(&with_causes(&error), secrets).await
            }
            Err(error) => Err(self.unreachable(&with_causes(&error), child).await),
        }
    }

    async fn reach_without_handshake(
        &self,
        refusal: &str,
        secrets: &mut Secrets,
    ) -> Result<(Service, Option<Child>), ExpertError> {
        let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
        let Attempt { outcome, child } = self.attempt(discover, secrets).await?;
        let service = match outcome {
            Ok(service) => service,
            Err(error) => {
                let cause = format!("{refusal}; and without a handshake: {}", with_causes(&error));
                return Err(self.unreachable(&cause, child).await);
            }
        };
        if matches!(self, Server::Http { .. }) {
            // The transport learns from this list which arguments must also go in headers.
            // Without it, only a tool that has such arguments is refused, and that call says why.
            _ = service.list_all_tools().await;
        }
        Ok((service, child))
    }

    async fn attempt(&self, lifecycle: ClientLifecycleMode, secrets: &mut Secrets) -> Result<Attempt, ExpertError> {
        match self {
            Server::Stdio(program) => over_stdio(program, lifecycle, secrets).await,
            Server::Http { url, headers } => over_http(url, headers, lifecycle, secrets).await,
        }
    }

    async fn unreachable(&self, cause: &str, child: Option<Child>) -> ExpertError {
        match self {
            Server::Stdio(program) => {
                let complaint = complaint_of(child.as_ref()).await;
                program.failed("connect", format_args!("is no working MCP server ({cause}){complaint}"))
            }
            Server::Http { url, .. } => {
                ExpertError::new("connect", format!("cannot connect to {url}: {cause}. Check `url` and `headers`."))
            }
        }
    }
}

/// Whether the server is there, and said no.
fn is_refusal(error: &ClientInitializeError) -> bool {
    match error {
        ClientInitializeError::JsonRpcError(_) | ClientInitializeError::UncorrelatedErrorResponse { .. } => true,
        // Such as a 400 whose body is not JSON-RPC.
        ClientInitializeError::TransportError { error, .. } => matches!(
            error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>(),
            Some(StreamableHttpError::UnexpectedServerResponse(_))
        ),
        _ => false,
    }
}

async fn over_stdio(
    program: &Program,
    lifecycle: ClientLifecycleMode,
    secrets: &mut Secrets,
) -> Result<Attempt, ExpertError> {
    let mut running = program.spawn(secrets)?;
    let pipes = running.0.stdout().take().zip(running.0.stdin().take());
    let stderr = running.0.stderr().take();
    let (stdout, stdin) = pipes.ok_or_else(|| program.failed("spawn", "has no pipes"))?;
    let (sender, complaint) = watch::channel(None);
    let secrets = secrets.clone();
    tokio::spawn(async move { sender.send(Some(last_words(stderr, &secrets).await)) });
    let transport = AsyncRwTransport::new_client(stdout, stdin).with_max_line_length(MAX_REPLY_BYTES);
    let outcome = ().serve_with_lifecycle(transport, lifecycle).await;
    Ok(Attempt { outcome, child: Some(Child { _running: running, complaint }) })
}

async fn over_http(
    template: &str,
    headers: &Environment,
    lifecycle: ClientLifecycleMode,
    secrets: &mut Secrets,
) -> Result<Attempt, ExpertError> {
    let failed = |what: String| ExpertError::new("connect", what);
    let url = reqwest::Url::parse(&secrets.fill(template)?)
        .map_err(|error| failed(format!("{template} is no address: {error}. Mend `url` in the config.")))?;
    secrets.add(url.to_string(), template.to_owned());
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .max_sse_event_size(MAX_REPLY_BYTES)
        .max_json_response_size(MAX_REPLY_BYTES);
    for (name, value) in headers {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(secrets.fill(value)?).ok());
        config.custom_headers.extend([header.ok_or_else(|| failed(format!("the header {name} is not valid.")))?]);
    }
    // A redirect would take the headers to a host that the config never named.
    let client = crate::http::client(|builder| builder.redirect(reqwest::redirect::Policy::none()))?;
    let transport = StreamableHttpClientTransport::with_client(client, config);
    Ok(Attempt { outcome: ().serve_with_lifecycle(transport, lifecycle).await, child: None })
}

/// The end of its stderr after ": ", or nothing.
pub(super) async fn complaint_of(child: Option<&Child>) -> String {
    let Some(child) = child else { return String::new() };
    let mut complaint = child.complaint.clone();
    _ = tokio::time::timeout(LAST_WORDS, complaint.wait_for(Option::is_some)).await;
    complaint.borrow().clone().unwrap_or_default()
}
