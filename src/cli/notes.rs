//! `quorum note`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::output::{self, Output};
use crate::notes::{Draft, Filter};
use crate::router::Door;
use crate::{Error, Router};

const MAX_IMPORT_BYTES: u64 = 64 << 20;

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum note add Cart.total \"Rounds half to even, as the bank does.\" --tag money
  quorum note add login verify_token src/session.py \"The auth flow.\"
  quorum note list auth
  quorum note export > notes.jsonl";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Put a note on a symbol or a file, or on several
    Add {
        /// A name, Class.method, a file, path:name or path:line
        #[arg(required = true, value_name = "SYMBOL")]
        on: Vec<String>,
        /// What the note says
        text: String,
        /// A label to find it by; may be repeated
        #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
        tags: Vec<String>,
        /// Who wrote it [default: git's user.name]
        #[arg(long)]
        author: Option<String>,
    },
    /// Show the notes, and say which are on code that has changed or gone
    List {
        /// Only those with all these words in their text, tags or symbols
        words: Vec<String>,
        /// Only those with this label
        #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
        tags: Vec<String>,
        /// Only those whose symbol is gone
        #[arg(long)]
        orphaned: bool,
    },
    /// Change a note, and confirm it for the code as it is now
    Edit {
        /// Its id, or the start of that
        id: String,
        /// Its new text
        text: Option<String>,
        /// What it is to be on instead; may be repeated
        #[arg(long, value_name = "SYMBOL")]
        on: Vec<String>,
        /// Its new labels; may be repeated
        #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
        tags: Option<Vec<String>>,
        /// Its new author
        #[arg(long)]
        author: Option<String>,
    },
    /// Delete a note
    Remove {
        /// Its id, or the start of that
        id: String,
    },
    /// Print the notes as JSON Lines
    Export,
    /// Add the notes of an export. Of two with one id, the newer stays
    Import {
        /// The export, or - for stdin
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

pub(super) async fn run(command: Command, router: &Router, output: Output) -> Result<(), Error> {
    let listing = match command {
        Command::Add { on, text, tags, author } => {
            router.add_note(Draft { on, text: Some(text), tags: Some(tags), author }, Door::Cli).await?
        }
        Command::List { words, tags, orphaned } => {
            router.list_notes(Filter { words, tags, orphaned }, Door::Cli).await?
        }
        Command::Edit { id, text, on, tags, author } => {
            router.edit_note(&id, Draft { on, text, tags, author }, Door::Cli).await?
        }
        Command::Remove { id } => router.remove_note(&id, Door::Cli).await?,
        Command::Export => {
            let notes = router.export_notes().await?;
            return output::write(|out| notes.iter().try_for_each(|note| writeln!(out, "{}", serde_json::json!(note))));
        }
        Command::Import { file } => {
            let imported =
                router.import_notes(&file.display().to_string(), &read_export(&file, "note export")?).await?;
            return output.report(&imported, |_| imported.text("note"));
        }
    };
    output.report(&listing, |ink| listing.text(ink))
}

/// The text of a file that `command` wrote, or of stdin.
pub(super) fn read_export(file: &Path, command: &str) -> Result<String, Error> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::Usage(format!("cannot read {}: {cause}. Give a file that `{command}` wrote.", file.display()))
    };
    let source: Box<dyn Read> = match file.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(file).map_err(|cause| failed(&cause))?),
    };
    let mut bytes = Vec::new();
    source.take(MAX_IMPORT_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| failed(&cause))?;
    if bytes.len() as u64 > MAX_IMPORT_BYTES {
        return Err(failed(&"it is over the limit of 64 MB"));
    }
    Ok(quorum_index::decode(&bytes).into_owned())
}
