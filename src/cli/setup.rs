//! `quorum setup`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{self, Output};
use crate::Error;
use crate::setup::{Applied, Client, Launch, Remote};

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum setup claude-code            print the entry, and change nothing
  quorum setup claude-code --write    add it to this project
  quorum setup codex --user --write   add it for all your projects
  quorum setup cursor --url https://quorum.example.com/mcp --write
  quorum setup claude-code --remove";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The agent or editor
    client: Client,
    /// Add the entry to the client's config, and keep the rest of that file
    #[arg(long)]
    write: bool,
    /// Take the entry out of that file
    #[arg(long)]
    remove: bool,
    /// Use your own config of the client, and not the project's
    #[arg(long)]
    user: bool,
    /// Use the server that `quorum mcp --http` runs at this URL, and start none
    #[arg(long, conflicts_with = "remove")]
    url: Option<String>,
    /// Send that server no $QUORUM_TOKEN
    #[arg(long, requires = "url")]
    no_token: bool,
}

/// The options of this run that the server is to have too.
pub(super) struct Passed<'a> {
    pub(super) repos: &'a [PathBuf],
    pub(super) group: Option<&'a str>,
    pub(super) config: Option<&'a Path>,
}

pub(super) fn run(arguments: Arguments, passed: Passed, output: Output) -> Result<(), Error> {
    let Arguments { client, write, remove, user, url, no_token } = arguments;
    let project = || {
        super::canonical(super::root(
            passed.repos.first().filter(|_| passed.repos.len() == 1).map(PathBuf::as_path),
            false,
        )?)
    };
    let file = client.file((!user).then(project).transpose()?.as_deref())?;
    let entry = match url {
        _ if remove => None,
        Some(url) => Some(Remote::new(url, !no_token)?.entry(client)),
        None => Some(client.entry(passed.launch()?)),
    };
    let Applied { changed, replaced } =
        if write || remove { client.apply(&file, entry.as_ref())? } else { Applied::default() };
    let mut text = match (remove, write, changed) {
        (true, _, true) => format!("Removed Quorum from {}.\n", file.display()),
        (true, _, false) => format!("Quorum is not in {}.\n", file.display()),
        (_, true, true) if !replaced.is_empty() => {
            format!("Changed Quorum's entry in {}. It had:\n{replaced}", file.display())
        }
        (_, true, true) => format!("Added Quorum to {}. Restart the client to use it.\n", file.display()),
        (_, true, false) => format!("Quorum is in {} already.\n", file.display()),
        _ => {
            output::complain(&format_args!("this belongs in {}. Add --write to put it there.", file.display()));
            client.edited("", entry.as_ref()).map_err(Error::Failed)?.trim().to_owned() + "\n"
        }
    };
    let approval = client.approval(!user).filter(|_| !remove);
    match approval {
        Some(approval) if write => text += &format!("{approval}\n"),
        // The printed entry may be on its way to a file.
        Some(approval) => output::complain(&approval),
        None => {}
    }
    let report = json!({"file": file.display().to_string(), "entry": entry, "changed": changed, "approval": approval});
    output.report(&report, |_| crate::render::plain(&text))
}

impl Passed<'_> {
    fn launch(&self) -> Result<Launch, Error> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned()).display().to_string();
        let mut options = Vec::new();
        for repo in self.repos {
            options.extend(["--repo".to_owned(), super::canonical(repo.clone())?.display().to_string()]);
        }
        options.extend(self.group.into_iter().flat_map(|group| ["--group".to_owned(), group.to_owned()]));
        let names_folder = !options.is_empty();
        options.extend(self.config.into_iter().flat_map(|config| ["--config".to_owned(), absolute(config)]));
        let home = crate::Home::given().map(|home| absolute(&home));
        Ok(Launch { program: program()?, options, names_folder, home })
    }
}

/// Its bare name if that finds this very program, as a project's file may be shared with others.
fn program() -> Result<String, Error> {
    let own =
        std::env::current_exe().map_err(|error| Error::Failed(format!("cannot tell where Quorum is: {error}")))?;
    let name = format!("quorum{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    // A virtual environment, such as that of uvx, is on the path only for now.
    let first = std::env::split_paths(&folders)
        .filter(|folder| !folder.with_file_name("pyvenv.cfg").exists())
        .find_map(|folder| dunce::canonicalize(folder.join(&name)).ok());
    Ok(if first.is_some() && first == dunce::canonicalize(&own).ok() {
        "quorum".to_owned()
    } else {
        dunce::simplified(&own).display().to_string()
    })
}
