//! A live session with another MCP server.

use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::ServiceError;
use rmcp::model::CallToolRequestParams;
use serde_json::{Map, Value};

use super::server::{Child, Server, Service, complaint_of};
use crate::ExpertError;
use crate::expert::with_causes;
use crate::secrets::Secrets;

/// After this many calls in a row with no reply, the server is taken to hang, and is restarted.
const MAX_UNANSWERED: u32 = 3;
const QUOTED_CHARS: usize = 300;

pub(super) struct Connection {
    service: Service,
    pub(super) secrets: Secrets,
    child: Option<Child>,
    unanswered: AtomicU32,
}

/// A tool's reply.
pub(super) struct Said {
    pub(super) text: String,
    pub(super) structured: Option<Value>,
    pub(super) is_error: bool,
}

impl Connection {
    pub(super) async fn open(server: &Server) -> Result<Connection, ExpertError> {
        let mut secrets = Secrets::default();
        let (service, child) = server.reach(&mut secrets).await.map_err(|error| secrets.hide_error(error))?;
        Ok(Connection { service, secrets, child, unanswered: AtomicU32::new(0) })
    }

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
                let complaint = complaint_of(self.child.as_ref()).await;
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
