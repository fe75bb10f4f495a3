//! The vendor `command`: any program, in any slot. It reads one JSON request and writes one JSON reply.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use async_trait::async_trait;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio_util::sync::CancellationToken;

use crate::{Expert, ExpertError, Options, Reply, Request};

const MAX_REPLY_BYTES: u64 = 16 << 20;
const KEPT_STDERR_BYTES: usize = 600;

pub(crate) struct Command {
    program: PathBuf,
    arguments: Vec<String>,
    /// The config's folder, and not the repository: many interpreters load code from where they are started.
    folder: PathBuf,
}

impl Command {
    pub(crate) fn new(options: &Options) -> Result<Command, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Own {
            command: Vec<String>,
        }
        const FORM: &str = r#"`command` is a list of a program and its arguments, such as ["my-search", "--json"]"#;
        let Own { command } = options.parse().map_err(|error| format!("{error}. {FORM}"))?;
        let (program, arguments) = command.split_first().ok_or(FORM)?;
        let is_path = Path::new(program).components().count() > 1;
        let program = if is_path { options.folder().join(program) } else { program.into() };
        Ok(Command { program, arguments: arguments.to_vec(), folder: options.folder().to_owned() })
    }

    fn spawn(&self) -> std::io::Result<Running> {
        let mut command = CommandWrap::with_new(&self.program, |command| {
            command.args(&self.arguments).current_dir(&self.folder).kill_on_drop(true);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn().map(Running)
    }

    fn failed(&self, class: &'static str, what: impl std::fmt::Display) -> ExpertError {
        ExpertError::new(class, format!("{} {what}", self.program.display()))
    }
}

/// A program, which is ended along with its children when the call is over or is dropped.
struct Running(Box<dyn ChildWrapper>);

impl Drop for Running {
    fn drop(&mut self) {
        // This fails only if all have exited.
        _ = self.0.start_kill();
    }
}

#[async_trait]
impl Expert for Command {
    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        let mut line = serde_json::to_vec(&request)
            .map_err(|error| self.failed("request", format_args!("cannot be asked: {error}")))?;
        line.push(b'\n');
        let mut running = self.spawn().map_err(|error| {
            self.failed("spawn", format_args!("cannot be run: {error}. Check `command` in the config."))
        })?;
        let (stdin, stdout, stderr) = (running.0.stdin().take(), running.0.stdout().take(), running.0.stderr().take());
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
                    .take(MAX_REPLY_BYTES + 1)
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
            if reply.len() as u64 > MAX_REPLY_BYTES { Err(too_long()) } else { Ok(reply) }
        };
        let exit = async {
            let status = running.0.inner_mut().wait().await.map_err(|error| self.failed("exit", error));
            // A child that it left behind would hold the pipes open.
            drop(running);
            status
        };
        let ((), reply, complaint, status) = tokio::try_join!(write, read, async { Ok(tail(stderr).await) }, exit)?;
        if !status.success() {
            let separator = if complaint.is_empty() { "" } else { ": " };
            return Err(self.failed("exit", format_args!("failed ({status}){separator}{complaint}")));
        }
        serde_json::from_str(&quorum_index::decode(&reply)).map_err(|error| {
            self.failed("reply", format_args!(r#"did not write {{"hits": [{{"path", "line"}}]}}: {error}"#))
        })
    }
}

/// The end of a stream, which is drained so that its writer never blocks.
async fn tail(stream: Option<impl AsyncRead + Unpin>) -> String {
    let mut kept = Vec::new();
    if let Some(mut stream) = stream {
        while (&mut stream).take(64 << 10).read_to_end(&mut kept).await.is_ok_and(|read| read > 0) {
            kept.drain(..kept.len().saturating_sub(KEPT_STDERR_BYTES));
        }
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}
