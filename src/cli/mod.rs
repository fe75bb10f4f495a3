//! The command line. It holds no logic: it turns arguments into a call of the router, and prints what comes back.

mod arguments;
mod bakeoff;
mod classify;
mod export;
mod manual;
mod mcp;
mod notes;
mod output;
mod overlap;
mod question;
mod receipts;
mod rename;
mod setup;
mod sql;
mod waiting;
mod work;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::render::wording::counted;
use clap::Parser;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::router::Door;
use crate::{Class, Config, Error, Home, Query, Relation, Router, SubQuery, Vendors, render};
use arguments::{Arguments, Command, Form, HubMeasure, Size};
use output::Output;
use waiting::{interrupted, with_progress};

const WIND_DOWN: std::time::Duration = std::time::Duration::from_millis(100);

/// Runs the `quorum` binary.
pub fn run_command_line() -> ExitCode {
    let arguments = Arguments::parse();
    let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(arguments.verbose.min(2))];
    let spans = if arguments.verbose > 0 { FmtSpan::CLOSE } else { FmtSpan::NONE };
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_span_events(spans).with_target(false);
    // Libraries would log addresses and headers, which may hold secrets.
    tracing_subscriber::registry().with(logs).with(Targets::new().with_target("quorum", level)).init();

    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if matches!(&arguments.command, Command::Mcp(mcp) if mcp.http.is_some()) {
        // The allocator keeps for each thread what its largest question took, and a busy server has a hundred.
        runtime.thread_keep_alive(std::time::Duration::ZERO);
    }
    let runtime = runtime.worker_threads(2).enable_all().build();
    let outcome =
        runtime.map_err(|error| Error::Failed(format!("cannot start threads: {error}"))).and_then(|runtime| {
            let outcome = runtime.block_on(run(arguments));
            // Dropping the tasks ends the programs that they hold. A build of the index or a read of stdin is not waited for.
            runtime.shutdown_timeout(WIND_DOWN);
            outcome
        });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    output::complain(&error);
    ExitCode::from(match error {
        Error::Usage(_) => 2,
        Error::Cancelled => 130,
        _ => 1,
    })
}

async fn run(arguments: Arguments) -> Result<(), Error> {
    // These need no config, and the schema is wanted most when that is broken.
    match &arguments.command {
        Command::Config { schema: true } => return output::pretty(&crate::config::schema(&Vendors::default())),
        Command::Completions { shell } => return manual::completions(*shell),
        Command::Man { folder } => return manual::man(folder.as_deref()),
        _ => {}
    }
    let home = Home::from_environment()?;
    let config = Config::load(&home, arguments.config.as_deref())?;
    let vendors = Vendors::default();
    let output = Output::new(arguments.json);
    let is_mcp = matches!(arguments.command, Command::Mcp(_));
    let grouped = arguments.group.as_deref().map(|name| config.group(name)).transpose()?;
    let folders = [&arguments.repo[..], grouped.unwrap_or_default()].concat();
    let router = || match folders.is_empty() {
        true => Router::new(root(None, is_mcp)?, &config, &vendors, &home),
        false => Router::of_group(&folders, &config, &vendors, &home),
    };
    let only = || match &folders[..] {
        [_, _, ..] => Err(Error::Usage("this command takes one repository. Give one --repo.".to_owned())),
        few => Ok(few.first().map(PathBuf::as_path)),
    };
    let check_config = || config.experts(&vendors, Path::new("."), &home).map(drop);
    let (query, size) = match arguments.command {
        Command::Search { words, class, experts, size } => {
            (Query { class, experts, ..Query::new(question::read(&words)?) }, size)
        }
        Command::Explain { symbol, size } => {
            (primitive("explain", Class::TypedSymbol, Relation::Explanation, vec![symbol]), size)
        }
        Command::Path { from, to, size } => (primitive("path", Class::PathQuery, Relation::Path, vec![from, to]), size),
        Command::Affected { symbol, diff, depth, size } => {
            let revision = diff.flatten();
            let mut query = match symbol {
                Some(symbol) => primitive("affected", Class::BlastRadius, Relation::Impact, vec![symbol]),
                None => {
                    let command = format!("affected --diff {}", revision.as_deref().unwrap_or_default());
                    primitive(command.trim_end(), Class::BlastRadius, Relation::Changes, Vec::new())
                }
            };
            if let Some(it) = &mut query.sub_query {
                it.depth = Some(depth);
                it.revision = revision.clone();
            }
            (query, size)
        }
        Command::Hubs { by, size } => {
            let relation = match by {
                HubMeasure::Dependents => Relation::SymbolHubs,
                HubMeasure::Callers => Relation::CallHubs,
                HubMeasure::Importers => Relation::FileHubs,
            };
            (shape("hubs", relation), size)
        }
        Command::Overview(size) => (shape("overview", Relation::Overview), size),
        Command::EntryPoints(size) => (shape("entry-points", Relation::EntryPoints), size),
        Command::Note(command) => {
            let router = router()?;
            return with_progress(&router.progress, notes::run(command, &router, output)).await;
        }
        Command::Work(command) => {
            let router = router()?;
            return with_progress(&router.progress, work::run(command, &router, output)).await;
        }
        Command::Brief { words } => {
            let task = if words.is_empty() { String::new() } else { question::read(&words)? };
            let router = router()?;
            let brief = with_progress(&router.progress, router.brief(&task)).await?;
            return output.report(&brief, |_| brief.text.clone());
        }
        Command::Overlap(overlap) => {
            only()?;
            return overlap::run(overlap, &router()?, output).await;
        }
        Command::Communities(size) => (shape("communities", Relation::Communities), size),
        Command::Cycles(size) => (shape("cycles", Relation::Cycles), size),
        Command::DeadCode(size) => (shape("dead-code", Relation::DeadCode), size),
        Command::Diagnose(size) => (shape("diagnose", Relation::Diagnosis), size),
        Command::Index => return status(&router()?, true, output).await,
        Command::Status => return status(&router()?, false, output).await,
        Command::Clean => return clean(&home, output),
        Command::Export(export) => return export::run(export, &router()?).await,
        Command::Query(query) => return sql::run(query, &router()?, output).await,
        Command::Rename(rename) => return rename::run(rename, &router()?, output).await,
        Command::Completions { .. } | Command::Man { .. } => return Ok(()),
        Command::Setup(setup) => {
            let group = arguments.group.as_deref();
            let config = arguments.config.as_deref();
            return setup::run(setup, setup::Passed { repos: &arguments.repo, group, config }, output);
        }
        Command::Ui { port } => {
            let announce = |url: &str| output::write(|out| writeln!(out, "{url}"));
            return crate::web::serve(router()?, &home, port, interrupted(), announce).await;
        }
        Command::Mcp(mcp) => return mcp::run(mcp, router()?).await,
        Command::Bakeoff(bakeoff) => {
            return bakeoff::run(bakeoff, &|| root(only()?, false), (&config, &vendors, &home), output).await;
        }
        Command::Doctor => {
            let router = router()?;
            let checkup = with_progress(&router.progress, router.checkup(interrupted())).await?;
            return output.report(&checkup, |ink| checkup.text(ink)).and_then(|()| checkup.verdict());
        }
        Command::Config { .. } => return check_config().and_then(|()| output::pretty(&config.to_json())),
        Command::Classify if folders.is_empty() => return check_config().and_then(|()| classify::run(None)),
        Command::Classify => {
            let router = router()?;
            return classify::run(Some(&*with_progress(&router.progress, router.index_for(Door::Cli)).await?));
        }
        Command::Receipts(receipts) => {
            // The receipts of a folder outlive it.
            let repo = only()?.map(|repo| canonical(repo.to_owned()).unwrap_or(repo.to_owned()).display().to_string());
            return check_config().and_then(|()| receipts::run(receipts, repo, &home, output));
        }
    };
    search(&router()?, query, size, output).await
}

/// A search whose class and sub-query are given, and which always calls the graph slot.
fn primitive(command: &str, class: Class, relation: Relation, names: Vec<String>) -> Query {
    let question = std::iter::once(command).chain(names.iter().map(String::as_str)).collect::<Vec<_>>().join(" ");
    let mut sub_query = SubQuery::new(relation);
    sub_query.words = names.clone();
    sub_query.names = names;
    Query { class: Some(class), sub_query: Some(sub_query), also: Some("graph".to_owned()), ..Query::new(question) }
}

fn shape(command: &str, relation: Relation) -> Query {
    primitive(command, Class::ArchitectureShape, relation, Vec::new())
}

async fn search(
    router: &Router,
    query: Query,
    Size { limit, scope, budget, format }: Size,
    mut output: Output,
) -> Result<(), Error> {
    output.is_json |= format == Form::Json;
    match with_progress(
        &router.progress,
        router.search(Query { limit, scope, door: Door::Cli, ..query }, interrupted()),
    )
    .await
    {
        Ok(answer) if format == Form::Markdown => output.report(&answer, |_| render::comment(&answer, budget)),
        Ok(answer) => output.report(&answer, |ink| render::text(&answer, budget, ink)),
        // A program still wants to see what became of each expert.
        Err(Error::NoAnswer(answer)) => {
            // A pull request's comment must say that the check failed.
            let text = if format == Form::Markdown { render::comment(&answer, budget) } else { String::new() };
            output.report(&answer, |_| text.clone()).and(Err(Error::NoAnswer(answer)))
        }
        Err(error) => Err(error),
    }
}

async fn status(router: &Router, builds: bool, output: Output) -> Result<(), Error> {
    let mut status = with_progress(&router.progress, async {
        if builds { router.build().await } else { router.status(Door::Cli).await }
    })
    .await?;
    if !output.is_json {
        status.shorten();
    }
    output.report(&status, |ink| status.text(ink))
}

fn clean(home: &Home, output: Output) -> Result<(), Error> {
    let quorum_index::Cleaned { roots, facts, bytes } = quorum_index::clean(&home.cache)?;
    output.report(&serde_json::json!({"indexes": roots, "facts": facts, "bytes": bytes}), |ink| {
        let indexes = roots.iter().map(|root| format!("Removed the index of {}.\n", ink.place(root)));
        let total = format!("Freed {:.1} MB, with the facts of {}.\n", bytes as f64 / 1e6, counted(facts, "file"));
        indexes.chain([total]).collect()
    })
}

fn canonical(folder: PathBuf) -> Result<PathBuf, Error> {
    dunce::canonicalize(&folder).map_err(|cause| quorum_index::Error::Root { path: folder, cause }.into())
}

/// The folder to search. Some clients start a server in the home folder, which nobody means to index.
fn root(given: Option<&Path>, is_mcp: bool) -> Result<PathBuf, Error> {
    if let Some(given) = given {
        return Ok(given.to_owned());
    }
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| is_mcp).map(PathBuf::from);
    let start = project.map_or_else(std::env::current_dir, Ok);
    let start = start.map_err(|error| {
        Error::Usage(format!("cannot tell the working directory: {error}. Give a folder with --repo."))
    })?;
    let is_too_wide = |folder: &Path| folder.parent().is_none() || dirs::home_dir().is_some_and(|home| home == folder);
    match start.ancestors().take_while(|folder| !is_too_wide(folder)).find(|folder| folder.join(".git").exists()) {
        Some(top) => Ok(top.to_owned()),
        None if is_too_wide(&start) => Err(Error::Usage(format!(
            "{} is not a project. Start Quorum inside one, or give its folder with --repo.",
            start.display()
        ))),
        None => Ok(start),
    }
}
