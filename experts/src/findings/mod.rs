//! What the built-in experts find, as plain data. The router gives the verdict, and its renderers the words.
//!
//! The fields that are serialised are an answer's `report`, and so a contract: never rename or remove one.

#![expect(missing_docs, reason = "most fields are named for what they hold")]

mod architecture;
mod change;
mod doubts;
mod history;
mod labels;
mod links;
mod overlap;
mod symbols;
mod text;

use std::fmt;

use quorum_graph::Node;
use schemars::JsonSchema;
use serde::Serialize;

pub use architecture::*;
pub use change::*;
pub use doubts::*;
pub use history::*;
pub use labels::*;
pub use links::*;
pub use overlap::*;
pub use symbols::*;
pub use text::*;

/// All that an expert has to say beside its hits.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// The names that were not found as they are written.
    pub names: Vec<NameRemark>,
    pub finding: Option<Finding>,
    /// What speaks against it. Any one of these makes the verdict `unsure`.
    pub doubts: Vec<Doubt>,
}

impl Statement {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.finding.is_none() && self.doubts.is_empty()
    }

    /// Whether it says that what was asked for is not there.
    pub fn is_negative(&self) -> bool {
        match &self.finding {
            Some(finding) => finding.is_negative(),
            None => self.names.iter().any(NameRemark::is_missing),
        }
    }

    pub fn has_doubts(&self) -> bool {
        let in_members = match &self.finding {
            Some(Finding::InEach(members)) => members.iter().any(|member| member.statement.has_doubts()),
            _ => false,
        };
        in_members || !self.doubts.is_empty() || self.names.iter().any(NameRemark::is_doubtful)
    }
}

/// The answer to one relation. A variant that is skipped has no report.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Finding {
    Neighbours(Neighbours),
    Flow(Flow),
    Impact(Impact),
    Change(Box<Change>),
    Rename(Box<Rename>),
    Tests(Tests),
    EntryPoints(EntryPoints),
    Communities(Communities),
    Cycles(Cycles),
    DeadCode(DeadCode),
    Diagnosis(Box<Diagnosis>),
    Overview(Box<Overview>),
    #[serde(skip)]
    Definitions(Definitions),
    #[serde(skip)]
    Members(Vec<Members>),
    #[serde(skip)]
    Path(Path),
    #[serde(skip)]
    Links(Links),
    #[serde(skip)]
    Hubs(Hubs),
    #[serde(skip)]
    Unneeded(Unneeded),
    #[serde(skip)]
    Text(TextMatches),
    #[serde(skip)]
    Message(Message),
    #[serde(skip)]
    History(History),
    #[serde(skip)]
    Unanswerable(Unanswerable),
    /// From a vendor that is asked once for each repository of a group. Those with hits come first.
    #[serde(skip)]
    InEach(Vec<InMember>),
}

impl Finding {
    pub fn is_negative(&self) -> bool {
        match self {
            Finding::Neighbours(neighbours) => neighbours.each.iter().all(|one| one.found.is_empty()),
            Finding::Flow(flow) => flow.steps == 0 && flow.entry.is_none(),
            Finding::Impact(impact) => impact.files == 0,
            Finding::Change(change) => change.risk.level == RiskLevel::Low && change.risk.dependents == 0,
            Finding::Rename(rename) => rename.files.is_empty(),
            Finding::Tests(tests) => tests.is_empty(),
            Finding::EntryPoints(it) => it.routes.is_empty() && it.commands.is_empty() && it.entry_points.is_empty(),
            Finding::Communities(found) => found.communities.is_empty(),
            Finding::Cycles(found) => found.cycles.is_empty(),
            Finding::DeadCode(found) => found.dead_code.is_empty(),
            Finding::Overview(overview) => overview.files == 0,
            Finding::Path(path) => matches!(path, Path::Reversed { .. } | Path::Missing(_)),
            Finding::Hubs(hubs) => hubs.leader.is_none(),
            Finding::Unneeded(unneeded) => unneeded.count == 0,
            Finding::Text(text) => text.lines == 0 && text.named_files == 0,
            Finding::Message(message) => message.frames == 0 && matches!(message.source, MessageSource::Nowhere),
            Finding::History(history) => history.is_negative(),
            Finding::InEach(members) => members.iter().all(|it| !it.has_hits || it.statement.is_negative()),
            Finding::Links(_)
            | Finding::Definitions(_)
            | Finding::Members(_)
            | Finding::Diagnosis(_)
            | Finding::Unanswerable(_) => false,
        }
    }

    /// Its structured part, if it has one.
    pub fn report(&self) -> Option<serde_json::Value> {
        if let Finding::InEach(members) = self {
            return members.iter().find(|member| member.has_hits)?.statement.finding.as_ref()?.report();
        }
        let report = serde_json::to_value(self).ok()?;
        report.as_object().is_some_and(|fields| !fields.is_empty()).then_some(report)
    }
}

/// Why the question was not put to the graph.
#[derive(Clone, Copy, Debug)]
pub enum Unanswerable {
    NoSubject,
    NoEnds,
    /// Another tool's graph has only one side of a diff.
    NoOldSide,
}

#[derive(Clone, Debug)]
pub struct InMember {
    pub name: String,
    pub has_hits: bool,
    /// An outside vendor's own words.
    pub summary: Option<String>,
    pub statement: Statement,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Site {
    pub path: String,
    pub line: u32,
}

impl Site {
    pub(crate) fn new(path: &str, line: u32) -> Site {
        Site { path: path.to_owned(), line }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}

/// A definition or a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub qualified: String,
    pub site: Site,
    pub is_file: bool,
}

impl Named {
    pub(crate) fn of(node: Node) -> Named {
        Named { qualified: node.qualified(), site: Site::new(node.path(), node.line()), is_file: node.is_file() }
    }

    pub(crate) fn all<'g>(nodes: impl IntoIterator<Item = Node<'g>>) -> Vec<Named> {
        nodes.into_iter().map(Named::of).collect()
    }
}

/// "Cart.total (src/cart.ts:12)", or a file's path.
impl fmt::Display for Named {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.is_file {
            true => formatter.write_str(&self.site.path),
            false => write!(formatter, "{} ({})", self.qualified, self.site),
        }
    }
}
