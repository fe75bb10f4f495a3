//! Resolves the facts of many files into edges, holds them in a mappable graph, and answers questions about it.
//!
//! Nothing here touches the disk: callers hand over the files that changed, a way to load any file's facts, and a shelf
//! for segments.

mod builder;
mod citations;
mod conformance;
mod ducks;
mod edge;
mod graph;
mod guess;
mod lineage;
mod locales;
mod program;
pub mod query;
mod resolve;
mod revision;
mod stored;
mod wiring;

pub use builder::GraphBuilder;
pub use edge::{Dispatch, Edge, EdgeKind, NodeId, Provenance, Unresolved, UnresolvedCall};
pub use graph::{File, Graph, Link, Node, OutsideImport, Part, Space};
pub use locales::{Locale, locale_of};
pub use program::Program;
use quorum_syntax::layout::places;
pub use quorum_syntax::layout::places::{is_auxiliary, is_test};
pub use quorum_syntax::layout::{FileId, Loader, ReadKey, Source};
pub use quorum_syntax::{
    Damage, DefId, Definition, Family, Form, Format, Kind, Language, Name, Record, Rule, Token,
    frameworks_without_rules, names_template, pack, words,
};
pub use resolve::{Meaning, Referent, meanings};
pub use revision::{Arrival, Revision, Work, graph_of};
pub use stored::GraphPlan;
pub use wiring::{Entry, address_fit, is_generated_code, setting_key, table_key};
