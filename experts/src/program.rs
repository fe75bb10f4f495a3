//! Other programs. Each is run with no shell, and is ended along with its children.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::ExpertError;
use crate::secrets::Secrets;

pub(crate) const MAX_REPLY_BYTES: usize = 16 << 20;
const QUOTED_BYTES: usize = 600;
/// Far more than is quoted, so that no secret is cut in two before it is hidden.
const KEPT_BYTES: usize = 64 << 10;

pub(crate) type Environment = BTreeMap<String, String>;

/// A program that config names.
pub(crate) struct Program {
    path: PathBuf,
    arguments: Vec<String>,
    environment: Environment,
    /// The config's folder, and not the repository: many interpreters load code from where they are started.
    folder: PathBuf,
}

impl Program {
    pub(crate) fn new(command: Vec<String>, environment: Environment, folder: &Path) -> Result<Program, String> {
        const FORM: &str = r#"`command` is a list of a program and its arguments, such as ["my-search", "--json"]"#;
        let (program, arguments) = command.split_first().ok_or(FORM)?;
        let is_path = Path::new(program).components().count() > 1;
        let path = if is_path { folder.join(program) } else { program.into() };
        Ok(Program { path, arguments: arguments.to_vec(), environment, folder: folder.to_owned() })
    }

    pub(crate) fn spawn(&self, secrets: &mut Secrets) -> Result<Running, ExpertError> {
        let mut command = tokio::process::Command::new(self.executable(secrets)?);
        for (name, value) in &self.environment {
            command.env(name, secrets.fill(value)?);
        }
        command.args(&self.arguments).current_dir(&self.folder);
        Running::start(command).map_err(|error| {
            self.failed("spawn", format_args!("cannot be run: {error}. Install it, or mend `command` in the config."))
        })
    }

    #[cfg(not(windows))]
    fn executable(&self, _: &mut Secrets) -> Result<&Path, ExpertError> {
        Ok(&self.path)
    }

    /// Windows itself tries only `.exe`, and `npx` is `npx.cmd`.
    #[cfg(windows)]
    fn executable(&self, secrets: &mut Secrets) -> Result<PathBuf, ExpertError> {
        let search_path = match self.environment.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")) {
            Some((_, configured)) => secrets.fill(configured)?.into(),
            None => std::env::var_os("PATH").unwrap_or_default(),
        };
        // A relative entry would be looked up in the working directory, which may be the searched repository.
        let folders = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
        let found = which::which_in(&self.path, std::env::join_paths(folders).ok(), &self.folder);
        // Starting a program that was not found gives the system's own error.
        Ok(found.unwrap_or_else(|_| self.path.clone()))
    }

    pub(crate) fn failed(&self, class: &'static str, what: impl std::fmt::Display) -> ExpertError {
        ExpertError::new(class, format!("{} {what}", self.path.display()))
    }
}

/// A program with all three streams piped. Dropping it ends it.
pub(crate) struct Running(pub(crate) Box<dyn ChildWrapper>);

impl Running {
    pub(crate) fn start(mut command: tokio::process::Command) -> std::io::Result<Running> {
        command.kill_on_drop(true).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn().map(Running)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // This fails only if all have exited.
        _ = self.0.start_kill();
    }
}

/// The end of a stream after ": ", or nothing. The stream is drained, so that its writer never blocks.
pub(crate) async fn last_words(stream: Option<impl AsyncRead + Unpin>, secrets: &Secrets) -> String {
    let mut kept = Vec::new();
    if let Some(mut stream) = stream {
        while (&mut stream).take(KEPT_BYTES as u64).read_to_end(&mut kept).await.is_ok_and(|read| read > 0) {
            kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
        }
    }
    let text = secrets.hide(&String::from_utf8_lossy(&kept));
    match text[text.ceil_char_boundary(text.len().saturating_sub(QUOTED_BYTES))..].trim() {
        "" => String::new(),
        words => format!(": {words}"),
    }
}
