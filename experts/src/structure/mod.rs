//! Answers that come from a graph, whichever vendor filled it.

mod architecture;
mod blast;
mod change;
mod dead_code;
mod definitions;
mod diagnosis;
mod doubts;
mod flows;
mod hubs;
mod neighbours;
mod overview;
mod paths;
mod subjects;
mod test_plan;

use quorum_classifier::{Class, Relation};
use quorum_graph::query::Cancelled;
use quorum_graph::{File, Graph, Node};

use crate::{Candidate, Item, Reply, Request};
use subjects::Subjects;

/// The tier of text that matches exactly: after the definitions that were asked for, and before guesses.
pub(crate) const TEXT_TIER: u32 = 1_000_000;

/// A question put to a graph.
pub(crate) struct Asked<'a> {
    graph: &'a Graph,
    request: &'a Request,
    cancelled: Cancelled<'a>,
    subjects: Subjects<'a>,
}

impl<'a> Asked<'a> {
    pub(crate) fn new(graph: &'a Graph, request: &'a Request, cancelled: Cancelled<'a>) -> Asked<'a> {
        let mut subjects = Subjects::read(graph, request);
        if request.sub_query.relation == Relation::Path {
            subjects.prefer_connected(graph, cancelled);
            if request.sub_query.is_end_to_end {
                subjects.prefer_route(graph);
            }
        }
        Asked { graph, request, cancelled, subjects }
    }

    /// Follows as many edges as the question needs.
    pub(crate) fn in_full(&self) -> Reply {
        let is_unknown = self.subjects.0.iter().any(|(_, reading)| reading.meant().is_empty());
        let reply = match self.request.sub_query.relation {
            Relation::Path => self.path(),
            Relation::Impact => self.blast_radius(),
            _ if self.request.is_about_changes() => Reply {
                summary: Some(
                    "A diff needs the graph of both its sides, which only the built-in vendor has.".to_owned(),
                ),
                ..Reply::default()
            },
            Relation::Tests => self.tests_of_subjects(),
            _ if is_unknown && self.request.class == Class::ArchitectureShape => Reply::default(),
            Relation::FileHubs
            | Relation::SymbolHubs
            | Relation::CallHubs
            | Relation::FanOut
            | Relation::UntestedHubs => self.hubs(),
            Relation::EntryPoints => self.entry_points(),
            Relation::Communities => self.communities(),
            Relation::Cycles => self.cycles(),
            Relation::DeadCode if self.subjects.meant().iter().any(|node| !node.is_file()) => self.neighbours(),
            Relation::DeadCode => self.dead_code(),
            Relation::Overview => self.overview(),
            Relation::Diagnosis => self.diagnosis(),
            _ => return self.within_one_hop(),
        };
        self.with_subjects(reply)
    }

    /// Gives as much as one edge can: the ends of a path, the first ring of a blast radius.
    pub(crate) fn within_one_hop(&self) -> Reply {
        self.with_subjects(match self.request.sub_query.relation {
            Relation::Mentions => self.chain().unwrap_or_else(|| self.definitions()),
            Relation::Definition | Relation::Explanation => self.definitions(),
            Relation::Members => self.members(),
            Relation::Changes | Relation::Tests => Reply::default(),
            Relation::Path | Relation::History | Relation::Topic => self.signatures(),
            _ => self.neighbours(),
        })
    }

    /// Whether a question about the whole concerns a file: by the scope, and by any folders that it names.
    fn is_wanted(&self, file: File) -> bool {
        let mut folders =
            self.subjects.0.iter().map(|(_, reading)| reading.meant()).filter(|files| !files.is_empty()).peekable();
        self.request.is_in_scope(file.path())
            && (folders.peek().is_none() || folders.flatten().any(|node| node.file().id == file.id))
    }

    /// Puts how the names were read before the verdict.
    fn with_subjects(&self, mut reply: Reply) -> Reply {
        let verdict = self
            .subjects
            .remarks(self.graph, self.request)
            .into_iter()
            .chain(reply.summary)
            .collect::<Vec<_>>()
            .join(" ");
        reply.summary = Some(verdict).filter(|verdict| !verdict.is_empty());
        reply.subjects = self.subjects.for_answer();
        reply
    }
}

/// A hit that is a definition, or a file.
pub(crate) fn definition(node: Node) -> Candidate {
    let inside = (!node.is_file()).then_some(node);
    Candidate {
        path: Some(node.path().to_owned()),
        line: inside.map(Node::line),
        name: inside.map(|node| node.name().to_owned()),
        ..Candidate::default()
    }
}

fn item(node: Node) -> Item {
    let inside = (!node.is_file()).then_some(node);
    let (name, qualified) = (inside.map(|node| node.name().to_owned()), inside.map(Node::qualified));
    Item { path: node.path().to_owned(), name, qualified, line: node.line(), ..Item::default() }
}

/// A hit that is some lines in a definition, or at the top level of a file.
fn sites_in(node: Node, mut lines: Vec<u32>) -> Candidate {
    lines.sort_unstable();
    lines.dedup();
    Candidate { lines, ..definition(node) }
}

/// "Cart.total (src/cart.ts:12)", or a file's path.
pub(crate) fn located(node: Node) -> String {
    if node.is_file() {
        node.path().to_owned()
    } else {
        format!("{} ({}:{})", node.qualified(), node.path(), node.line())
    }
}

/// "src/cart.ts:12".
fn site(node: Node, line: u32) -> String {
    format!("{}:{line}", node.path())
}
