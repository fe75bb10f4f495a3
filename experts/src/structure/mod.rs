//! Answers that come from a graph, whichever vendor filled it.

mod architecture;
mod blast;
mod briefing;
mod change;
mod dead_code;
mod definitions;
mod diagnosis;
mod doubts;
mod flows;
mod hubs;
mod links;
mod loose_ends;
mod neighbours;
mod overview;
mod paths;
mod rename;
mod subjects;
mod test_commands;
mod test_plan;

use std::sync::{Arc, Mutex, PoisonError};

use quorum_classifier::{Direction, Facet, Relation, View, Wanted};
use quorum_graph::query::Cancelled;
use quorum_graph::{EdgeKind, File, Graph, Node};
use rustc_hash::FxHashMap;

use crate::findings::{Finding, Site, Unanswerable};
use crate::{Candidate, Item, Reply, Request};
pub use briefing::briefing;
pub use links::TraceSignals;
pub(crate) use loose_ends::{is_distinctive, is_generated, reads_in_templates};
use subjects::Subjects;

/// The tier of text that matches exactly: after the definitions that were asked for, and before guesses.
pub(crate) const TEXT_TIER: u32 = 1_000_000;

/// A question put to a graph.
pub(crate) struct GraphQuestion<'a> {
    graph: &'a Graph,
    request: &'a Request,
    cancelled: Cancelled<'a>,
    subjects: Subjects<'a>,
    /// The files that were read by line.
    lines: Mutex<FxHashMap<String, Arc<[String]>>>,
}

impl<'a> GraphQuestion<'a> {
    pub(crate) fn new(graph: &'a Graph, request: &'a Request, cancelled: Cancelled<'a>) -> GraphQuestion<'a> {
        let mut subjects = Subjects::read(graph, request);
        if request.sub_query.relation == Relation::Path {
            subjects.prefer_connected(graph, cancelled);
            if request.sub_query.is_end_to_end {
                subjects.prefer_route(graph);
            }
        }
        GraphQuestion { graph, request, cancelled, subjects, lines: Mutex::default() }
    }

    /// Follows as many edges as the question needs.
    pub(crate) fn in_full(&self) -> Reply {
        let is_unknown = self.subjects.0.iter().any(|(_, reading)| reading.meant().is_empty());
        let no_old_side = || Reply::of(Finding::Unanswerable(Unanswerable::NoOldSide), Vec::new());
        let reply = match self.request.sub_query.relation.wanted() {
            Wanted::Links(facet) => self.links(facet),
            Wanted::Path => self.path(),
            Wanted::Impact if self.request.sub_query.is_rename => self.rename(),
            Wanted::Impact => self.blast_radius(),
            Wanted::Changes => no_old_side(),
            Wanted::Tests if self.request.is_about_changes() => no_old_side(),
            Wanted::Tests => self.tests_of_subjects(),
            Wanted::Whole(_) if is_unknown => Reply::default(),
            Wanted::Whole(View::Hubs) => self.hubs(),
            Wanted::Whole(View::EntryPoints) => self.entry_points(),
            Wanted::Whole(View::Communities) => self.communities(),
            Wanted::Whole(View::Cycles) => self.cycles(),
            Wanted::Whole(View::DeadCode) if self.subjects.meant().iter().any(|node| !node.is_file()) => {
                self.neighbours(Direction::Uses)
            }
            Wanted::Whole(View::DeadCode) => self.dead_code(),
            Wanted::Whole(View::Overview) => self.overview(),
            Wanted::Whole(View::Diagnosis) => self.diagnosis(),
            Wanted::Neighbours(_) | Wanted::Definitions | Wanted::Members | Wanted::Mentions | Wanted::Text => {
                return self.within_one_hop();
            }
        };
        self.with_subjects(reply)
    }

    /// Gives as much as one edge can: the ends of a path, the first ring of a blast radius.
    pub(crate) fn within_one_hop(&self) -> Reply {
        self.with_subjects(match self.request.sub_query.relation.wanted() {
            Wanted::Mentions => self.chain().unwrap_or_else(|| self.with_tags(self.definitions())),
            Wanted::Links(Facet::Trace | Facet::Inventory) => Reply::default(),
            Wanted::Links(facet) => self.links(facet),
            Wanted::Definitions => self.definitions(),
            Wanted::Members => self.members(),
            Wanted::Neighbours(direction) => self.neighbours(direction),
            Wanted::Impact => self.neighbours(Direction::Callers),
            Wanted::Whole(View::DeadCode) => self.neighbours(Direction::Uses),
            Wanted::Changes | Wanted::Tests | Wanted::Whole(_) => Reply::default(),
            Wanted::Path | Wanted::Text => self.signatures(),
        })
    }

    /// A template uses a component by a tag, which no search for its name finds.
    fn with_tags(&self, mut reply: Reply) -> Reply {
        let components = self.subjects.meant().into_iter().filter(|node| !node.is_file());
        for edge in components.flat_map(Node::incoming).filter(|edge| edge.kind == EdgeKind::Renders) {
            reply
                .hits
                .push(Candidate { tier: Some(TEXT_TIER), ..sites_in(self.graph.node(edge.from), vec![edge.site]) });
        }
        reply
    }

    /// Whether a question about the whole concerns a file: by the scope, and by any folders that it names.
    fn is_wanted(&self, file: File) -> bool {
        let mut folders =
            self.subjects.0.iter().map(|(_, reading)| reading.meant()).filter(|files| !files.is_empty()).peekable();
        self.request.is_in_scope(file.path())
            && (folders.peek().is_none() || folders.flatten().any(|node| node.file().id == file.id))
    }

    /// A file's text. Empty if it can't be read.
    fn text(&self, path: &str) -> String {
        let bytes = quorum_index::read_inside(&self.request.repo, path).unwrap_or_default();
        quorum_index::decode(&bytes).into_owned()
    }

    /// A file's lines, without their indentation.
    fn lines_of(&self, path: &str) -> Arc<[String]> {
        let mut files = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || self.text(path).lines().map(|line| line.trim().to_owned()).collect();
        Arc::clone(files.entry(path.to_owned()).or_insert_with(read))
    }

    /// Adds how the names were read.
    fn with_subjects(&self, mut reply: Reply) -> Reply {
        // Any text may be searched for, so there it is no news that nothing is defined by it.
        let is_text = matches!(self.request.sub_query.relation.wanted(), Wanted::Mentions | Wanted::Text)
            || matches!(reply.statement.finding, Some(Finding::Rename(_)));
        reply.statement.names = self.subjects.remarks(is_text);
        if !is_text {
            reply.statement.doubts.extend(self.doubts_of_names(reply.statement.is_negative()));
        }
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
    let name = inside.map(|node| node.name().to_owned());
    let qualified = inside.map(Node::qualified);
    Item { path: node.path().to_owned(), name, qualified, line: node.line(), ..Item::default() }
}

/// A hit that is some lines in a definition, or at the top level of a file.
fn sites_in(node: Node, mut lines: Vec<u32>) -> Candidate {
    lines.sort_unstable();
    lines.dedup();
    Candidate { lines, ..definition(node) }
}

/// A line of a node's file.
fn site(node: Node, line: u32) -> Site {
    Site::new(node.path(), line)
}
