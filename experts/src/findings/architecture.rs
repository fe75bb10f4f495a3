//! Findings about the code base as a whole.

use std::collections::BTreeMap;

use quorum_classifier::Relation;
use quorum_graph::Provenance;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Named, Site, Unit};

#[derive(Clone, Debug)]
pub struct Hubs {
    pub relation: Relation,
    pub unit: Unit,
    /// Its name and its figure.
    pub leader: Option<(String, usize)>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EntryPoints {
    pub routes: Vec<Route>,
    pub commands: Vec<NamedSite>,
    /// The programs.
    pub entry_points: Vec<Site>,
    /// How many more there are in tests.
    #[serde(skip)]
    pub in_tests: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Route {
    pub method: String,
    pub route: String,
    pub path: String,
    pub line: u32,
    pub handler: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NamedSite {
    pub name: String,
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Communities {
    pub communities: Vec<Community>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Community {
    pub name: String,
    pub size: usize,
    pub files: Vec<String>,
    /// What is most used in it.
    pub members: Vec<String>,
    pub depends_on: Vec<Dependency>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Dependency {
    pub name: String,
    pub edges: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cycles {
    /// Among all imports.
    pub cycles: Vec<Cycle>,
    /// Among the imports that run on loading.
    pub on_loading: Vec<Cycle>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cycle {
    pub files: Vec<String>,
    /// The imports of its shortest circle.
    pub example: Vec<Site>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DeadCode {
    pub dead_code: Vec<NamedSite>,
    #[serde(skip)]
    pub lines: usize,
    /// How many more look unused, and have their name somewhere out of the graph's sight.
    #[serde(skip)]
    pub spared: usize,
    #[serde(skip)]
    pub knows_exports: bool,
}

/// Exports that no other file uses, or files that none imports.
#[derive(Clone, Debug)]
pub struct Unneeded {
    pub are_files: bool,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Diagnosis {
    pub edges: usize,
    pub by_provenance: BTreeMap<&'static str, usize>,
    pub by_kind: BTreeMap<&'static str, usize>,
    pub dangling_imports: Vec<DanglingImport>,
    pub collapsed_edges: usize,
    pub self_edges: usize,
    pub unresolved_calls: usize,
    pub unresolved_sites: Vec<Site>,
    pub review: Vec<DoubtfulEdge>,
    /// How many of the unresolved calls are of a variable or a parameter. None for another tool's graph.
    #[serde(skip)]
    pub calls_of_values: Option<usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DanglingImport {
    pub path: String,
    pub line: u32,
    pub specifier: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DoubtfulEdge {
    pub provenance: Provenance,
    pub kind: &'static str,
    pub path: String,
    pub line: u32,
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Overview {
    pub description: Option<String>,
    pub run: Vec<String>,
    pub test: Vec<String>,
    pub files: usize,
    pub lines: usize,
    pub test_files: usize,
    pub languages: BTreeMap<&'static str, usize>,
    pub parts: Vec<Part>,
    pub communities: Vec<CommunitySize>,
    pub entry_points: Vec<Site>,
    /// From outside, the most imported first.
    pub packages: Vec<String>,
    /// The file that has the description.
    #[serde(skip)]
    pub described_in: String,
    #[serde(skip)]
    pub programs: Vec<Named>,
    #[serde(skip)]
    pub cycles: Cycles,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Part {
    pub name: String,
    pub size: usize,
    pub uses: Vec<String>,
    /// What the other parts use most.
    #[serde(skip)]
    pub leaders: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CommunitySize {
    pub name: String,
    pub size: usize,
}

/// What a newcomer needs first.
#[derive(Debug)]
pub struct Briefing {
    pub overview: Overview,
    pub entry_points: EntryPoints,
    /// Each with how many routes it has, the most first.
    pub route_files: Vec<(String, usize)>,
    /// The most used first.
    pub tables: Vec<String>,
    /// Each with how many definitions use it.
    pub hubs: Vec<(Named, usize)>,
}
