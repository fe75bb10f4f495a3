//! Quorum answers a question about a code base: it classifies it, asks several experts at once under deadlines,
//! fuses their hits by reciprocal rank, and keeps a receipt.
//!
//! The library is enough to ask questions, and to plug in an expert of your own:
//!
//! ```
//! use quorum_search::{CancellationToken, Candidate, Config, Expert, ExpertError, Home, Query, Reply, Request};
//! use quorum_search::{Router, Vendors, async_trait};
//!
//! struct FrontPage;
//!
//! #[async_trait]
//! impl Expert for FrontPage {
//!     async fn call(&self, _: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
//!         Ok(Reply::new(vec![Candidate::at("package.json", 1)]))
//!     }
//! }
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let state = tempfile::tempdir()?;
//! let vendors = Vendors::default().with("front-page", |_| Ok(FrontPage));
//! let config = Config::default().with_json(r#"{"experts": {"docs": {"vendor": "front-page"}}}"#)?;
//! let router = Router::new("fixtures/harness", &config, &vendors, &Home::at(state.path()))?;
//! let answer = router.search(Query::new("where is the readme"), CancellationToken::new()).await?;
//! assert_eq!(answer.hits[0].path.as_deref(), Some("package.json"));
//! # Ok(())
//! # }
//! ```

mod answer;
mod bakeoff;
mod brief;
mod cli;
mod config;
mod doctor;
mod error;
mod export;
mod files;
mod fusion;
mod home;
mod map;
mod mcp;
mod notes;
mod render;
mod router;
mod setup;
mod sql;
mod status;
mod web;
mod work;

pub use answer::{Answer, ExpertReceipt, ExpertStatus, Hit, HitNote, HitWork, Receipt, Verdict};
pub use async_trait::async_trait;
#[doc(hidden)]
pub use cli::run_command_line;
pub use config::Config;
pub use error::Error;
pub use home::Home;
pub use quorum_classifier::{Class, Relation, SubQuery, Text};
pub use quorum_experts::{
    Candidate, CodePath, Expert, ExpertError, Hop, Item, Options, PathKind, Place, Reply, Request, Subject, Vendors,
    Work,
};
pub use quorum_graph::Provenance;
pub use quorum_graph::query::{Match, Via};
pub use router::{Query, Router};
pub use tokio_util::sync::CancellationToken;
