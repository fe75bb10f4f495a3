//! `quorum overlap`.

use clap::builder::RangedU64ValueParser;

use super::output::Output;
use super::waiting::with_progress;
use crate::render::wording;
use crate::router::Door;
use crate::{Error, Router};

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum overlap discounts refunds
  quorum overlap . ../shop-refunds origin/main    worktrees, with what is not committed in them";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A branch, a tag, a commit, or a worktree's folder
    #[arg(value_name = "REV", num_args = 2.., required = true)]
    revisions: Vec<String>,
    /// The most collisions to print for each pair. It doesn't cut JSON
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: usize,
}

pub(super) async fn run(arguments: Arguments, router: &Router, output: Output) -> Result<(), Error> {
    let index = with_progress(&router.progress, router.index_for(Door::Cli)).await?;
    let overlap = quorum_experts::overlap(&router.index.repository, &index, &arguments.revisions).await?;
    output.report(&overlap, |ink| wording::overlap::text(&overlap, arguments.limit, ink))
}
