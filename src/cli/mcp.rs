//! `quorum mcp`.

use std::io::Write;

use super::output;
use super::waiting::interrupted;
use crate::mcp::{http, stdio};
use crate::{Error, Router};

pub(super) const EXAMPLES: &str = "\
On stdio, a client starts this. `quorum setup CLIENT` tells it how.

Examples:
  quorum mcp --http 7868            serve this machine's agents
  quorum mcp --http 0.0.0.0:7868    serve others too, who must send $QUORUM_TOKEN";

/// Each question holds one of the runtime's 512 blocking threads, and its experts need the rest.
const MOST_QUESTIONS: i64 = 256;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Serve streamable HTTP on a port of loopback, or on HOST:PORT, and print the URL; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS")]
    pub(super) http: Option<String>,
    /// Also answer under this name, such as that of a proxy; may be repeated
    #[arg(long, value_name = "NAME", requires = "http")]
    allow_host: Vec<String>,
    /// Refuse questions past this many at once
    #[arg(long, value_name = "N", requires = "http", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_QUESTIONS))]
    max_questions: u16,
}

pub(super) async fn run(arguments: Arguments, router: Router) -> Result<(), Error> {
    let Some(address) = arguments.http else { return stdio::serve(router, interrupted()).await };
    avoid_huge_pages();
    let settings =
        http::Settings { address, public_names: arguments.allow_host, max_questions: arguments.max_questions.into() };
    let announce = |url: &str| output::write(|out| writeln!(out, "{url}"));
    http::serve(router, settings, interrupted(), announce).await
}

/// The allocator keeps pages apart for each thread, and a busy server has a thread for each question. With huge
/// pages, what they barely touch is resident, and the server takes nearly four times the memory.
fn avoid_huge_pages() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::thread::disable_transparent_huge_pages(true) {
        tracing::debug!("huge pages stay on: {error}");
    }
}
