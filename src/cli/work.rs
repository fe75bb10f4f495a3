//! `quorum work`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::output::{self, Output};
use crate::router::Door;
use crate::work::{Draft, Filter, Update};
use crate::{Error, Router};

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum work add \"Totals round twice\" --kind bug --on Cart.total
  quorum work status 3f2a \"in progress\" --comment \"Only with a discount.\"
  quorum work status 3f2a done
  quorum work list --status open --kind bug,perf
  quorum work report > WORKLOG.md";

const ID: &str = "The item's id, or the start of that";
const AUTHOR: &str = "Who writes this [default: git's user.name]";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Add an item, with the status "open"
    Add {
        /// One line
        title: String,
        /// A symbol or a file that it concerns; may be repeated
        #[arg(long, value_name = "SYMBOL")]
        on: Vec<String>,
        /// bug, feature, task, refactor, perf or docs [default: task]
        #[arg(long)]
        kind: Option<String>,
        /// More about it
        #[arg(long, value_name = "TEXT")]
        comment: Option<String>,
        #[arg(long, help = AUTHOR)]
        author: Option<String>,
    },
    /// Append a status. One that starts with a word such as done, fixed, closed or dropped closes the item
    Status {
        #[arg(help = ID)]
        id: String,
        /// The status, in your own words
        text: String,
        /// A comment on it
        #[arg(long, value_name = "TEXT")]
        comment: Option<String>,
        #[arg(long, help = AUTHOR)]
        author: Option<String>,
    },
    /// Comment on an item's status
    Comment {
        #[arg(help = ID)]
        id: String,
        /// The comment
        text: String,
        /// The status, by the number that `work show` gives it [default: the last]
        #[arg(long, value_name = "N")]
        status: Option<usize>,
        #[arg(long, help = AUTHOR)]
        author: Option<String>,
    },
    /// Change an item's title, its kind or what it concerns
    Edit {
        #[arg(help = ID)]
        id: String,
        /// Its new title
        title: Option<String>,
        /// What it concerns instead; may be repeated
        #[arg(long, value_name = "SYMBOL")]
        on: Vec<String>,
        /// Its new kind
        #[arg(long)]
        kind: Option<String>,
    },
    /// Show an item with all its statuses and comments
    Show {
        #[arg(help = ID)]
        id: String,
    },
    /// Show the items, the open ones first
    List(Narrowing),
    /// Print a roadmap and a log, as Markdown
    Report(Narrowing),
    /// Print the items as JSON Lines
    Export(Narrowing),
    /// Add the items of an export. Two copies of one keep the statuses and comments of both
    Import {
        /// The export, or - for stdin
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

#[derive(Args)]
pub(super) struct Narrowing {
    /// Only those of these kinds
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only those that are open, those that are closed, or those whose status starts with this text
    #[arg(long, value_name = "TEXT")]
    status: Option<String>,
    /// Only those with a status or a comment on or after this day, in UTC, such as 2025-01-31
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// The same, on or before this day
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
}

impl Narrowing {
    fn filter(&self) -> Result<Filter, Error> {
        Filter::new(&self.kinds, self.status.as_deref(), self.since.as_deref(), self.until.as_deref())
    }
}

pub(super) async fn run(command: Command, router: &Router, output: Output) -> Result<(), Error> {
    let item = match command {
        Command::Add { title, on, kind, comment, author } => {
            let update = Update { status: None, comment, status_number: None, author };
            router.add_item(Draft { title: Some(title), kind, on }, update, Door::Cli).await?
        }
        Command::Status { id, text, comment, author } => {
            let update = Update { status: Some(text), comment, status_number: None, author };
            router.update_item(&id, update, Door::Cli).await?
        }
        Command::Comment { id, text, status, author } => {
            let update = Update { status: None, comment: Some(text), status_number: status, author };
            router.update_item(&id, update, Door::Cli).await?
        }
        Command::Edit { id, title, on, kind } => router.edit_item(&id, Draft { title, kind, on }, Door::Cli).await?,
        Command::Show { id } => router.show_item(&id, Door::Cli).await?,
        Command::List(narrowing) => {
            let listing = router.list_items(&narrowing.filter()?, Door::Cli).await?;
            return output.report(&listing.items, |ink| listing.text(ink));
        }
        Command::Report(narrowing) => {
            let filter = narrowing.filter()?;
            let markdown = router.list_items(&filter, Door::Cli).await?.report(&filter);
            return output.report(&serde_json::json!({"markdown": markdown}), |_| markdown.clone());
        }
        Command::Export(narrowing) => {
            let lines = router.export_items(&narrowing.filter()?, Door::Cli).await?;
            return output::write(|out| out.write_all(lines.as_bytes()));
        }
        Command::Import { file } => {
            let text = super::notes::read_export(&file, "work export")?;
            let imported = router.import_items(&file.display().to_string(), &text, Door::Cli).await?;
            return output.report(&imported, |_| imported.text("item"));
        }
    };
    output.report(&item, |ink| item.text(ink))
}
