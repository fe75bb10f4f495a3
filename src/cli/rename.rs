//! `quorum rename`.

use std::io::{self, IsTerminal, Write};

use quorum_experts::rename::{self, Refusal, Review};
use serde_json::{Value, json};

use super::output::Output;
use super::waiting::with_progress;
use crate::render::plain;
use crate::render::wording::patch as wording;
use crate::router::Door;
use crate::{Error, Router};

/// So much of a line to review is shown.
const MAX_LINE_BYTES: usize = 160;

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum rename Cart.total grand_total | git apply
  quorum rename src/cart.ts:42 Basket --json

The patch goes to stdout, and the lines that need a person's judgement to stderr.";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A name, Class.method, path:name or path:line
    symbol: String,
    /// Its new name
    #[arg(value_name = "NEW")]
    new_name: String,
}

pub(super) async fn run(arguments: Arguments, router: &Router, output: Output) -> Result<(), Error> {
    let Arguments { symbol, new_name } = arguments;
    let repository = router.index.repository.clone();
    let name = new_name.clone();
    let plan = move |index: &std::sync::Arc<quorum_index::Snapshot>| {
        rename::plan(&repository, index, &symbol, &name).map_err(|refusal| match refusal {
            Refusal::Index(error) => error.into(),
            _ => Error::Usage(wording::refusal(&refusal, &symbol, &name)),
        })
    };
    let renaming = with_progress(&router.progress, router.with_index(Door::Cli, plan)).await?;
    let summary = wording::summary(&renaming, &new_name);
    let review: Vec<Value> = renaming.review.iter().map(review_as_json).collect();
    let report = json!({"summary": summary, "patch": renaming.patch, "review": review});
    // Only a terminal must be kept from control characters. `git apply` needs every byte.
    output.report(&report, |_| match io::stdout().is_terminal() {
        true => plain(&renaming.patch.replace("\r\n", "\n")),
        false => renaming.patch.clone(),
    })?;
    if !output.is_json {
        let mut remarks = format!("{summary}\n");
        for line in &renaming.review {
            remarks += &format!("{}  {}: {}\n", line.site, wording::reason(line.reason), shortened(&line.text));
        }
        // With stderr closed there is nobody left to tell.
        _ = io::stderr().write_all(plain(&remarks).as_bytes());
    }
    Ok(())
}

fn review_as_json(line: &Review) -> Value {
    json!({"path": line.site.path, "line": line.site.line, "reason": line.reason, "text": shortened(&line.text)})
}

fn shortened(text: &str) -> String {
    match text.len() > MAX_LINE_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(MAX_LINE_BYTES)]),
        false => text.to_owned(),
    }
}
