//! The vendor `command`: any program, in any slot. It reads one JSON request and writes one JSON reply.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_util::sync::CancellationToken;

use crate::program::{Environment, MAX_REPLY_BYTES, Program, last_words};
use crate::secrets::Secrets;
use crate::{Expert, ExpertError, Options, Reply, Request};

/// Runs a program for each question.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The program and its arguments.
    command: Vec<String>,
    /// Variables to add to its environment. `${NAME}` stands for one of Quorum's own, and is kept out of receipts.
    #[serde(default)]
    env: Environment,
}

pub(crate) struct Command(Program);

impl Command {
    pub(crate) fn new(Settings { command, env }: Settings, options: &Options) -> Result<Command, String> {
        Program::new(command, env, options.folder("command")).map(Command)
    }

    fn failed(&self, class: &'static str, what: impl std::fmt::Display) -> ExpertError {
        self.0.failed(class, what)
    }
}

#[async_trait]
impl Expert for Command {
    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        let mut secrets = Secrets::default();
        let outcome = self.ask(request, &mut secrets).await;
        secrets.hidden_in(outcome)
    }
}

impl Command {
    async fn ask(&self, request: Request, secrets: &mut Secrets) -> Result<Reply, ExpertError> {
        let mut line = serde_json::to_vec(&request)
            .map_err(|error| self.failed("request", format_args!("cannot be asked: {error}")))?;
        line.push(b'\n');
        let mut running = self.0.spawn(secrets)?;
        let stdin = running.0.stdin().take();
        let stdout = running.0.stdout().take();
        let stderr = running.0.stderr().take();
        let write = async {
            // A program may answer without reading its request.
            if let Some(mut stdin) = stdin {
                _ = stdin.write_all(&line).await;
            }
            Ok(())
        };
        let read = async {
            let mut reply = Vec::new();
            if let Some(stdout) = stdout {
                stdout
                    .take(MAX_REPLY_BYTES as u64 + 1)
                    .read_to_end(&mut reply)
                    .await
                    .map_err(|error| self.failed("reply", error))?;
            }
            let too_long = || {
                self.failed(
                    "reply",
                    format_args!("wrote over {} MB. Have it keep to the request's `limit`.", MAX_REPLY_BYTES >> 20),
                )
            };
            if reply.len() > MAX_REPLY_BYTES { Err(too_long()) } else { Ok(reply) }
        };
        let exit = async {
            let status = running.0.inner_mut().wait().await.map_err(|error| self.failed("exit", error));
            // A child that it left behind would hold the pipes open.
            drop(running);
            status
        };
        let ((), reply, complaint, status) =
            tokio::try_join!(write, read, async { Ok(last_words(stderr, secrets).await) }, exit)?;
        if !status.success() {
            return Err(self.failed("exit", format_args!("failed ({status}){complaint}")));
        }
        serde_json::from_str(&quorum_index::decode(&reply)).map_err(|error| {
            self.failed("reply", format_args!(r#"did not write {{"hits": [{{"path", "line"}}]}}: {error}"#))
        })
    }
}
