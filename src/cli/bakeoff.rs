//! `quorum bakeoff`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use quorum_receipts::Receipts;

use super::output::{self, Output};
use super::waiting::{interrupted, with_progress};
use crate::bakeoff::{Arm, Bakeoff, Fixtures, harvest};
use crate::router::Progress;
use crate::{Config, Error, Home, Vendors};

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum bakeoff fixtures/questions.jsonl
  quorum bakeoff questions.jsonl --arm default --arm scip=examples/scip.json --format markdown
  quorum bakeoff questions.jsonl --fail-under 0.9
  quorum bakeoff harvest > drafts.jsonl";

#[derive(Args)]
#[command(subcommand_negates_reqs = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Files of questions with their right answers, one JSON object to a line
    #[arg(required = true, value_name = "FIXTURES")]
    fixtures: Vec<PathBuf>,
    /// A config to try, as NAME=CONFIG; or `default`; or `status-quo`, which has no graph [default: those two]
    #[arg(long = "arm", value_name = "NAME=CONFIG")]
    arms: Vec<String>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 if the arm `default`, or else the first, scores under this
    #[arg(long, value_name = "SCORE", value_parser = share)]
    fail_under: Option<f64>,
}

#[derive(Subcommand)]
enum Action {
    /// Print drafts of fixtures, from the questions that were asked about this repository
    Harvest {
        /// Fixtures whose questions are to be left out
        #[arg(value_name = "FIXTURES")]
        known: Vec<PathBuf>,
        /// The most drafts to print
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a score is from 0 to 1, such as 0.9")
}

pub(super) async fn run(
    arguments: Arguments,
    repo: &dyn Fn() -> Result<PathBuf, Error>,
    (config, vendors, home): (&Config, &Vendors, &Home),
    output: Output,
) -> Result<(), Error> {
    if let Some(Action::Harvest { known, limit }) = arguments.action {
        let root = super::canonical(repo()?)?;
        let router = crate::Router::new(&root, config, vendors, home)?;
        let known = Fixtures::read(&known, repo)?;
        let drafts = harvest(&Receipts::open(&home.receipts())?, &router, &known, limit, interrupted()).await?;
        output::complain(&match drafts.len() {
            0 => format!("the receipts hold no new question about {}.", root.display()),
            _ => "each `expect` is only what was answered. Check it against the source, then remove \"draft\": true."
                .to_owned(),
        });
        return output::write(|out| drafts.iter().try_for_each(|draft| writeln!(out, "{draft}")));
    }
    let fixtures = Fixtures::read(&arguments.fixtures, repo)?;
    let arms = Arm::all(&arguments.arms, config)?;
    fixtures.check_any_scored()?;
    let bakeoff = Bakeoff { fixtures: &fixtures, vendors, home, progress: Progress::default(), cancel: interrupted() };
    let report = with_progress(&bakeoff.progress, bakeoff.run(&arms)).await?;
    let output = if arguments.format == Format::Json { Output::new(true) } else { output };
    output.report(
        &report,
        |ink| if arguments.format == Format::Markdown { report.markdown() } else { report.text(ink) },
    )?;
    arguments.fail_under.map_or(Ok(()), |least| report.check_at_least(least))
}
