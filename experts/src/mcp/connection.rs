//! A live session with another MCP server.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde_json::{Map, Value};
use tokio::sync::watch;

use crate::ExpertError;
use crate::expert::with_causes;
use crate::program::{Environment, MAX_REPLY_BYTES, Program, Running, last_words};
use crate::secrets::Secrets;

/// After this many calls in a row with no reply, the server is taken to hang, and is restarted.
const MAX_UNANSWERED: u32 = 3;
/// How long a server that has gone gets to finish its complaint.
const LAST_WORDS: Duration = Duration::from_millis(200);
const QUOTED_CHARS: usize = 300;

pub(super) enum Server {
    Stdio(Program),
    Http { url: String, headers: Environment },
}

pub(super) struct Connection {
    service: RunningService<RoleClient, ()>,
    pub(super) secrets: Secrets,
    child: Option<Child>,
    unanswered: AtomicU32,
}

struct Child {
    _running: Running,
    complaint: watch::Receiver<Option<String>>,
}

/// A tool's reply.
pub(super) struct Said {
    pub(super) text: String,
    pub(super) structured: Option<Value>,
    pub(super) is_error: bool,
}

impl Server {
    pub(super) async fn connect(&self) -> Result<Connection, ExpertError> {
        let mut secrets = Secrets::default();
        let (service, child) = match self {
            Server::Stdio(program) => over_stdio(program, &mut secrets).await,
            Server::Http { url, headers } => over_http(url, headers, &mut secrets).await.map(|service| (service, None)),
        }
        .map_err(|error| secrets.hide_error(error))?;
        Ok(Connection { service, secrets, child, unanswered: AtomicU32::new(0) })
    }
}

async fn over_stdio(
    program: &Program,
    secrets: &mut Secrets,
) -> Result<(RunningService<RoleClient, ()>, Option<Child>), ExpertError> {
    let mut running = program.spawn(secrets)?;
    let (pipes, stderr) = (running.0.stdout().take().zip(running.0.stdin().take()), running.0.stderr().take());
    let (stdout, stdin) = pipes.ok_or_else(|| program.failed("spawn", "has no pipes"))?;
    let ((sender, complaint), secrets) = (watch::channel(None), secrets.clone());
    tokio::spawn(async move { sender.send(Some(last_words(stderr, &secrets).await)) });
    let child = Child { _running: running, complaint };
    match ().serve(AsyncRwTransport::new_client(stdout, stdin).with_max_line_length(MAX_REPLY_BYTES)).await {
        Ok(service) => Ok((service, Some(child))),
        Err(error) => {
            Err(program
                .failed("connect", format_args!("is no working MCP server ({error}){}", child.complaint().await)))
        }
    }
}

async fn over_http(
    template: &str,
    headers: &Environment,
    secrets: &mut Secrets,
) -> Result<RunningService<RoleClient, ()>, ExpertError> {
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
    ().serve(StreamableHttpClientTransport::with_client(client, config)).await.map_err(|error| {
        failed(format!("cannot connect to {template}: {}. Check `url` and `headers`.", with_causes(&error)))
    })
}

impl Child {
    async fn complaint(&self) -> String {
        let mut complaint = self.complaint.clone();
        _ = tokio::time::timeout(LAST_WORDS, complaint.wait_for(Option::is_some)).await;
        complaint.borrow().clone().unwrap_or_default()
    }
}

impl Connection {
    pub(super) fn is_alive(&self) -> bool {
        !self.service.is_transport_closed() && self.unanswered.load(Ordering::Relaxed) < MAX_UNANSWERED
    }

    /// Dropping the future tells the server to stop.
    pub(super) async fn call_tool(&self, tool: &str, arguments: Map<String, Value>) -> Result<Said, ExpertError> {
        let mut waiting = Waiting(Some(&self.unanswered));
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let outcome = self.service.peer().call_tool(request).await;
        waiting.0.take().inspect(|unanswered| unanswered.store(0, Ordering::Relaxed));
        let failure = match outcome {
            Ok(result) => {
                let texts: Vec<&str> =
                    result.content.iter().filter_map(|block| Some(&*block.as_text()?.text)).collect();
                let is_error = result.is_error == Some(true);
                return Ok(Said { text: texts.join("\n"), structured: result.structured_content, is_error });
            }
            Err(ServiceError::McpError(error)) => {
                ExpertError::new("tool", format!("{tool} was refused: {}", self.quote(&error.message)))
            }
            Err(error) => {
                self.unanswered.store(MAX_UNANSWERED, Ordering::Relaxed);
                let complaint = match &self.child {
                    Some(child) => child.complaint().await,
                    None => String::new(),
                };
                let cause = with_causes(&error);
                ExpertError::new(
                    "crash",
                    format!("the server was lost during {tool}, and will be restarted ({cause}){complaint}"),
                )
            }
        };
        Err(self.secrets.hide_error(failure))
    }

    /// The start of what the server said, for an error.
    pub(super) fn quote(&self, text: &str) -> String {
        self.secrets.hide(text).chars().take(QUOTED_CHARS).collect()
    }
}

/// Counts a call that is given up before its reply.
struct Waiting<'c>(Option<&'c AtomicU32>);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.inspect(|unanswered| _ = unanswered.fetch_add(1, Ordering::Relaxed));
    }
}
