//! The command line's grammar and help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::Class;
use crate::render::{DEFAULT_TOKENS, MIN_TOKENS};

const EXAMPLES: &str = "\
Examples:
  quorum search \"how does checkout reach charge\"
  quorum search \"what breaks if I change Cart.total\"
  quorum search \"how are sessions signed\" --repo ~/src/shop
  quorum setup claude-code --write
  quorum ui

State is kept outside the repository, in the platform's folders or in $QUORUM_HOME.
Exit status: 0 answered (even with no hits), 1 failed, 2 bad usage or config.";

const SEARCH_EXAMPLES: &str = "\
Examples:
  quorum search Cart                                  a definition, and each line that names it
  quorum search \"who calls Cart.total\"                every call site
  quorum search \"how does checkout reach charge\"      a chain of calls
  quorum search \"what breaks if I change Money\"       a blast radius, by depth
  quorum search \"what are the hubs\"                   what most code depends on
  quorum search \"how are failed payments retried\"     code about a topic
  quorum search '/TODO|FIXME/' --scope 'src/**/*.ts'  a regex
  quorum search < issue.md                            the functions that a bug report is about
  quorum search -- --dry-run                          text that starts with a dash";

const SYMBOL: &str = "A name, Class.method, a file, path:name or path:line";

/// Answers questions about a code base: where is it, who calls it, how does this reach that, what would break.
#[derive(Parser)]
#[command(name = "quorum", version, after_help = EXAMPLES, arg_required_else_help = true, max_term_width = 120)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    /// The folder to search; repeat it to search several [default: the enclosing git repository, else the working directory]
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) repo: Vec<PathBuf>,
    /// Search the repositories that the config lists under this name
    #[arg(long, global = true, value_name = "NAME")]
    pub(super) group: Option<String>,
    /// A config file to lay over the built-in one and your own
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Log the run and each expert, with their times, to stderr; twice for more
    #[arg(long, short, global = true, action = clap::ArgAction::Count)]
    pub(super) verbose: u8,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Answer any question: a name, a regex, a pasted error, a bug report, or plain words
    #[command(after_help = SEARCH_EXAMPLES)]
    Search {
        /// The question. Several words are joined. With none, or -, it is read from stdin
        #[arg(value_name = "QUESTION")]
        words: Vec<String>,
        /// Take the question to be of this class
        #[arg(long, value_parser = class_parser())]
        class: Option<Class>,
        /// Call just these experts, such as grep,symbol
        #[arg(long, value_delimiter = ',', value_name = "A,B")]
        experts: Option<Vec<String>>,
        #[command(flatten)]
        size: Size,
    },
    /// Show a symbol's source, with what calls it and what it calls
    #[command(after_help = "Examples:\n  quorum explain Cart.total\n  quorum explain src/cart.ts:42")]
    Explain {
        #[arg(help = SYMBOL)]
        symbol: String,
        #[command(flatten)]
        size: Size,
    },
    /// Show how one symbol reaches another
    #[command(after_help = "Examples:\n  quorum path checkout charge\n  quorum path src/cli.ts src/db.ts")]
    Path {
        #[arg(help = SYMBOL)]
        from: String,
        /// The same, for the other end
        to: String,
        #[command(flatten)]
        size: Size,
    },
    /// Show what a change would affect, by depth: one to a symbol, or those in the working tree
    #[command(
        after_help = "Examples:\n  quorum affected Cart.total\n  quorum affected --diff\n  quorum affected --diff main --format markdown"
    )]
    Affected {
        #[arg(help = SYMBOL, required_unless_present = "diff")]
        symbol: Option<String>,
        /// Take the working tree's changes since HEAD, or since the merge base with REV
        #[arg(long, value_name = "REV", conflicts_with = "symbol")]
        diff: Option<Option<String>>,
        /// How many steps to follow
        #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        depth: u32,
        #[command(flatten)]
        size: Size,
    },
    /// Print the patch that renames a definition and its uses. Nothing is written
    #[command(after_help = super::rename::EXAMPLES)]
    Rename(super::rename::Arguments),
    /// Show what most of the code depends on
    #[command(after_help = "Examples:\n  quorum hubs\n  quorum hubs --by importers --limit 20")]
    Hubs {
        /// What to count
        #[arg(long, value_enum, default_value_t)]
        by: HubMeasure,
        #[command(flatten)]
        size: Size,
    },
    /// Describe the code base on one screen
    Overview(Size),
    /// Show the HTTP routes, the commands and the programs
    #[command(visible_alias = "routes")]
    EntryPoints(Size),
    /// Show the groups of files that belong together, and how they depend on each other
    Communities(Size),
    /// Show the files that import each other in a circle
    Cycles(Size),
    /// Show the definitions that nothing seems to use
    DeadCode(Size),
    /// Show how sure the graph is, with the edges most in need of a review
    Diagnose(Size),
    /// Keep notes on symbols and files, which then appear with their hits
    #[command(subcommand, after_help = super::notes::EXAMPLES)]
    Note(super::notes::Command),
    /// Keep a worklog, whose open items appear with the symbols that they concern
    #[command(subcommand, after_help = super::work::EXAMPLES)]
    Work(super::work::Command),
    /// Print what an agent should know before it starts a task
    #[command(after_help = "Examples:\n  quorum brief\n  quorum brief \"add refunds to the checkout\"")]
    Brief {
        /// The task, or - for stdin. Its class decides how much is printed. With none, it is the most
        #[arg(value_name = "TASK")]
        words: Vec<String>,
    },
    /// Show where branches or worktrees collide. Nothing is checked out
    #[command(after_help = super::overlap::EXAMPLES)]
    Overlap(super::overlap::Arguments),
    /// Build or update all that the experts need, to the end. Other commands update only the index
    Index,
    /// Say what is indexed, and what was skipped
    Status,
    /// Remove the indexes of folders that are gone, and unused facts. Receipts and notes stay
    Clean,
    /// Write the graph for other programs: as JSON Lines, SQLite, DOT, Mermaid or an Obsidian vault
    #[command(after_help = super::export::EXAMPLES)]
    Export(super::export::Arguments),
    /// Run SQL that only reads, or a saved query, on the graph
    #[command(after_help = super::sql::help())]
    Query(super::sql::Arguments),
    /// Read {"question"} lines on stdin, and write how each is read. With --repo, the index helps to pick the subjects
    #[command(after_help = "Example:\n  echo '{\"question\": \"who calls charge\"}' | quorum classify")]
    Classify,
    /// Show how the experts have done, or one run's receipt
    #[command(
        after_help = "Examples:\n  quorum receipts\n  quorum receipts last\n  quorum receipts --sql \"SELECT class, count(*) FROM runs GROUP BY 1\""
    )]
    Receipts(super::receipts::Arguments),
    /// Replay questions whose answers are known against several configs, and say which is better
    #[command(after_help = super::bakeoff::EXAMPLES)]
    Bakeoff(super::bakeoff::Arguments),
    /// Check that every configured expert answers, and say how to mend those that don't
    Doctor,
    /// Print the merged config
    #[command(
        after_help = "Examples:\n  quorum config --config team.json\n  quorum config --schema > quorum.schema.json"
    )]
    Config {
        /// Print the JSON Schema of a config file instead, for editors
        #[arg(long)]
        schema: bool,
    },
    /// Serve `search` and a few other tools to an agent, over MCP on stdio or HTTP
    #[command(after_help = super::mcp::EXAMPLES)]
    Mcp(super::mcp::Arguments),
    /// Print the MCP entry for an agent or an editor, or add it to that client's config
    #[command(after_help = super::setup::EXAMPLES)]
    Setup(super::setup::Arguments),
    /// Serve a local web page with search, a map and the dashboards, and print its address
    Ui {
        /// The port on 127.0.0.1; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = 7867)]
        port: u16,
    },
    /// Print a shell's completions
    #[command(after_help = "Example:\n  quorum completions bash > ~/.local/share/bash-completion/completions/quorum")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command into a folder
    #[command(after_help = "Examples:\n  quorum man | man -l -\n  quorum man ~/.local/share/man/man1")]
    Man {
        /// The folder for the pages
        folder: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct Size {
    /// The most hits to give [default: 10 for a ranking, 100 for a list]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub(super) limit: Option<usize>,
    /// Give only hits in this folder or glob; a leading ! leaves it out instead
    #[arg(long, value_name = "GLOB")]
    pub(super) scope: Option<String>,
    /// The most text to print, at four bytes a token. It doesn't cut JSON
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_TOKENS, value_parser = RangedU64ValueParser::<usize>::new().range(MIN_TOKENS as u64..))]
    pub(super) budget: usize,
    /// The form of the answer. Markdown suits a pull request's comment
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Form,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Form {
    #[default]
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum HubMeasure {
    /// Symbols, by the definitions that use them in any way
    #[default]
    Dependents,
    /// Symbols, by the definitions that call them
    Callers,
    /// Files, by the files that import them
    Importers,
}

fn class_parser() -> impl TypedValueParser<Value = Class> {
    PossibleValuesParser::new(Class::ALL.iter().map(|class| class.as_str()))
        .try_map(|name| serde_json::from_value(name.into()))
}
