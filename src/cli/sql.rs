//! `quorum query`.

use serde_json::Value;

use super::output::Output;
use super::waiting::{interrupted, with_progress};
use crate::render::{result_table, table};
use crate::router::Door;
use crate::sql::{Statement, VIEWS};
use crate::{Error, Router};

pub(super) fn help() -> String {
    format!(
        "The views are {VIEWS}.

Examples:
  quorum query \"SELECT path, qualified FROM symbols WHERE kind = 'function' AND end_line - line > 100\"
  quorum query \"SELECT from_path, site FROM edges WHERE to_name = :name\" --param name=charge"
    )
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// One SELECT, or the name of a query in the config. With neither, those are listed
    #[arg(value_name = "SQL", allow_hyphen_values = true)]
    text: Option<String>,
    /// A value for a :NAME in it; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter, requires = "text")]
    parameters: Vec<(String, Value)>,
    /// Include the edges that are only one of a few candidates
    #[arg(long)]
    ambiguous: bool,
}

fn parameter(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("give it as NAME=VALUE, such as name=charge")?;
    Ok((name.trim_start_matches(':').to_owned(), value.into()))
}

pub(super) async fn run(arguments: Arguments, router: &Router, output: Output) -> Result<(), Error> {
    let Some(text) = arguments.text else {
        let rows = router.queries.iter().map(|(name, it)| vec![name.clone(), it.description.clone(), it.sql.clone()]);
        return output.report(&router.queries, |ink| match router.queries.is_empty() {
            true => format!("The config names no query under `queries`. Give SQL on {VIEWS}.\n"),
            false => table(ink, &["query", "description", "sql"], rows),
        });
    };
    let statement =
        Statement { text, parameters: arguments.parameters, with_ambiguous: arguments.ambiguous, shown_bytes: None };
    let result = with_progress(&router.progress, router.select(statement, Door::Cli, interrupted())).await?;
    output.report(&result.objects(), |ink| result_table(ink, &result))
}
