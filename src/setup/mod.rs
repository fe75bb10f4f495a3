//! Quorum's entry in an MCP client's config. The rest of that file is kept as it is, comments included.

mod json;
mod remote;
mod toml;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Error;
pub(crate) use remote::Remote;

/// The entry's key among the client's servers.
const NAME: &str = "quorum";
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Client {
    #[value(alias = "claude")]
    ClaudeCode,
    #[value(alias = "codex-cli")]
    Codex,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
    #[value(alias = "vs-code")]
    Vscode,
}

/// How the client is to start the server.
pub(crate) struct Launch {
    pub(crate) program: String,
    /// What follows `mcp`.
    pub(crate) options: Vec<String>,
    /// Whether those say what to search.
    pub(crate) names_folder: bool,
    /// `QUORUM_HOME`, which some clients would not pass on.
    pub(crate) home: Option<String>,
}

#[derive(Default)]
pub(crate) struct Applied {
    pub(crate) changed: bool,
    /// The lines of an earlier entry that are gone.
    pub(crate) replaced: String,
}

impl Client {
    /// Its file in a project, or else the user's own.
    pub(crate) fn file(self, project: Option<&Path>) -> Result<PathBuf, Error> {
        let (in_project, of_user) = match self {
            Client::ClaudeCode => (".mcp.json", ".claude.json"),
            Client::Codex => (".codex/config.toml", ".codex/config.toml"),
            Client::Cursor => (".cursor/mcp.json", ".cursor/mcp.json"),
            Client::Gemini => (".gemini/settings.json", ".gemini/settings.json"),
            Client::Opencode => ("opencode.json", ".config/opencode/opencode.json"),
            Client::Vscode => (".vscode/mcp.json", "Code/User/mcp.json"),
        };
        let home = if self == Client::Vscode { dirs::config_dir() } else { dirs::home_dir() };
        let file = project.map(|root| root.join(in_project)).or(self.moved_file()).or(home.map(|it| it.join(of_user)));
        let file = file.ok_or_else(|| Error::Usage("this user has no home folder. Leave out --user.".to_owned()))?;
        let file =
            Some(file.with_extension("jsonc")).filter(|it| self == Client::Opencode && it.exists()).unwrap_or(file);
        // A repository is untrusted, and could aim the write at any of the user's files.
        let is_link = |root: &Path| file.ancestors().take_while(|path| *path != root).any(Path::is_symlink);
        match project.is_some_and(is_link) {
            true => {
                Err(Error::Failed(format!("{} is behind a link. Use --user, or edit it yourself.", file.display())))
            }
            false => Ok(file),
        }
    }

    /// The user's file, if a variable has moved its folder.
    fn moved_file(self) -> Option<PathBuf> {
        let (variable, file) = match self {
            Client::ClaudeCode => ("CLAUDE_CONFIG_DIR", ".claude.json"),
            Client::Codex => ("CODEX_HOME", "config.toml"),
            Client::Gemini => ("GEMINI_CLI_HOME", ".gemini/settings.json"),
            Client::Opencode => ("XDG_CONFIG_HOME", "opencode/opencode.json"),
            Client::Cursor | Client::Vscode => return None,
        };
        std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(|folder| Path::new(&folder).join(file))
    }

    /// What the user must allow in the client before it uses the entry.
    pub(crate) fn approval(self, is_in_project: bool) -> Option<&'static str> {
        match self {
            Client::ClaudeCode if is_in_project => Some(
                "Claude Code uses a project's server only once it is approved. \
                 Run `claude` in the project, trust the folder, and approve quorum.",
            ),
            Client::ClaudeCode => {
                Some("Claude Code asks about each new project. Run `claude` there, and trust the folder.")
            }
            Client::Codex if is_in_project => {
                Some("Codex reads this file only in a trusted project. Run `codex` there, and trust the folder.")
            }
            Client::Gemini if is_in_project => Some(
                "Gemini CLI reads this file only when it starts in the project's top folder, and trusts that. \
                 Run `gemini` there, and trust the folder.",
            ),
            Client::Gemini => Some(
                "Gemini CLI uses a server only in a trusted folder. Run `gemini` in the project, and trust the folder.",
            ),
            Client::Codex | Client::Cursor | Client::Opencode | Client::Vscode => None,
        }
    }

    fn servers_key(self) -> &'static str {
        match self {
            Client::ClaudeCode | Client::Cursor | Client::Gemini => "mcpServers",
            Client::Codex => "mcp_servers",
            Client::Opencode => "mcp",
            Client::Vscode => "servers",
        }
    }

    pub(crate) fn entry(self, Launch { program, options, names_folder, home }: Launch) -> Value {
        let mut arguments = [vec!["mcp".to_owned()], options].concat();
        // Editors need not start a server in the project.
        if matches!(self, Client::Cursor | Client::Vscode) && !names_folder {
            arguments.extend(["--repo", "${workspaceFolder}"].map(str::to_owned));
        }
        let (mut entry, environment) = match self {
            Client::Opencode => {
                (json!({"type": "local", "command": ([vec![program], arguments].concat())}), "environment")
            }
            Client::Vscode => (json!({"type": "stdio", "command": program, "args": arguments}), "env"),
            _ => (json!({"command": program, "args": arguments}), "env"),
        };
        if let Some(home) = home {
            entry[environment] = json!({"QUORUM_HOME": home});
        }
        entry
    }

    /// A file's text with the entry laid over any that it has, or with none.
    pub(crate) fn edited(self, text: &str, entry: Option<&Value>) -> Result<String, String> {
        let (mark, body) = text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |body| (BYTE_ORDER_MARK, body));
        let edit = if self == Client::Codex { toml::edited } else { json::edited };
        Ok(edit(body, self.servers_key(), entry)?.map_or(text.to_owned(), |new| format!("{mark}{new}")))
    }

    /// A file that held nothing but the entry is removed with it.
    pub(crate) fn apply(self, file: &Path, entry: Option<&Value>) -> Result<Applied, Error> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::Failed(format!(
                "cannot change {}: {}. It is as it was. Mend it, or edit it yourself.",
                file.display(),
                cause.to_string().trim_end()
            ))
        };
        let old = match std::fs::read_to_string(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| failed(&cause))?,
        };
        let new = self.edited(&old, entry).map_err(|cause| failed(&cause))?;
        if new == old {
            return Ok(Applied::default());
        }
        let had_entry = self.edited(&old, None).is_ok_and(|without| without != old);
        let lost = old.lines().filter(|line| had_entry && !new.contains(line.trim()));
        let applied = Applied { changed: true, replaced: lost.map(|line| format!("{line}\n")).collect() };
        if matches!(new.split_whitespace().collect::<String>().as_str(), "" | "{}") && !file.is_symlink() {
            std::fs::remove_file(file).map_err(|cause| failed(&cause))?;
            // This fails, as it should, for a folder with anything else in it.
            _ = file
                .parent()
                .filter(|it| it.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")))
                .map(std::fs::remove_dir);
            return Ok(applied);
        }
        crate::files::replace(file, |out| out.write_all(new.as_bytes()))
            .map(|()| applied)
            .map_err(|cause| failed(&cause))
    }
}
