//! Definitions, their members, and a file's outline.

use quorum_classifier::Relation;
use quorum_graph::query::{self, Match};
use quorum_graph::{EdgeKind, Kind, Node, Provenance, Record};

use super::{GraphQuestion, TEXT_TIER, definition, site};
use crate::findings::{Defined, Definitions, Finding, Heading, Members, Named, Remark, Site, Surroundings};
use crate::{Candidate, Reply};

/// Of a name's many definitions, only the first few show their bodies.
const BODIES: usize = 4;

impl<'a> GraphQuestion<'a> {
    pub(super) fn definitions(&self) -> Reply {
        let relation = self.request.sub_query.relation;
        let mut reply = Reply::default();
        let mut each = Vec::new();
        for (asked, reading) in &self.subjects.0 {
            // In a search for text, the text itself comes before a definition that is only spelt like it.
            let is_guess = relation == Relation::Mentions && reading.matched == Match::Corrected;
            let is_meant = |node: &&Node| {
                !(relation == Relation::Mentions && node.kind() == Kind::Section && Record::parse(asked).is_none())
            };
            let meant: Vec<Node> = reading.meant().iter().filter(is_meant).copied().collect();
            for (&node, place) in meant.iter().zip(0..) {
                let tier = if is_guess { TEXT_TIER + 1 } else { reply.hits.len() as u32 };
                reply.hits.push(Candidate { tier: Some(tier), brief: place >= BODIES, ..definition(node) });
            }
            match meant[..] {
                _ if is_guess => {}
                [] => {}
                [only] => each.push(defined(only)),
                _ => each.push(Defined::Several { asked: (*asked).to_owned(), count: meant.len() }),
            }
        }
        let surroundings = match self.subjects.meant()[..] {
            [only] if each.len() == 1 => Some(Box::new(self.surroundings(only, relation))),
            _ => None,
        };
        if !each.is_empty() {
            reply.statement.finding = Some(Finding::Definitions(Definitions { each, surroundings }));
        }
        reply
    }

    fn surroundings(&self, node: Node<'a>, relation: Relation) -> Surroundings {
        let sites = |kind| -> Vec<Site> {
            let edges = node.incoming().filter(|edge| edge.kind == kind && edge.provenance != Provenance::Ambiguous);
            edges.map(|edge| site(self.graph.node(edge.from), edge.site)).collect()
        };
        let targets = |kind| {
            let edges = node.outgoing().filter(|edge| edge.kind == kind && edge.is_trusted());
            let mut ids: Vec<_> = edges.map(|edge| edge.to).collect();
            ids.sort_unstable();
            ids.dedup();
            Named::all(ids.into_iter().map(|id| self.graph.node(id)))
        };
        let entries = self.graph.entries().filter(|it| it.node == node.id && node.kind() != Kind::Route);
        let subtypes = query::subtypes(node).into_iter().filter(|subtype| subtype.depth == 1);
        let mut around = Surroundings {
            is_function: node.kind().is_function(),
            serves: entries.map(|it| it.name()).collect(),
            handled_by: targets(EdgeKind::Handles),
            requested_at: sites(EdgeKind::Requests),
            extends: targets(EdgeKind::Inherits),
            overrides: targets(EdgeKind::Overrides),
            subtypes: Named::all(subtypes.map(|subtype| subtype.node)),
            ..Surroundings::default()
        };
        if relation != Relation::Mentions {
            let calls = query::callers(node).into_iter();
            around.called_at = calls.map(|call| site(self.graph.node(call.edge.from), call.edge.site)).collect();
        }
        if relation != Relation::Explanation {
            return around;
        }
        let cited = node.outgoing().filter(|edge| edge.kind == EdgeKind::Cites);
        Surroundings {
            is_full: true,
            calls: targets(EdgeKind::Calls),
            used_at: sites(EdgeKind::References),
            imports: targets(EdgeKind::Imports),
            imported_at: sites(if node.is_file() { EdgeKind::Imports } else { EdgeKind::ImportsName }),
            mentioned_at: sites(EdgeKind::Cites),
            cites: Named::all(cited.map(|edge| self.graph.node(edge.to))),
            unresolved: self.unresolved(&[node]),
            ..around
        }
    }

    /// Just where the names are defined, for a question that is about something else.
    pub(super) fn signatures(&self) -> Reply {
        let found = self.subjects.0.iter().filter(|(_, reading)| {
            reading.matched != Match::Corrected || self.request.sub_query.relation == Relation::Path
        });
        Reply::new(
            found
                .flat_map(|(_, reading)| reading.meant())
                .map(|&node| Candidate { brief: true, ..definition(node) })
                .collect(),
        )
    }

    pub(super) fn members(&self) -> Reply {
        let mut reply = Reply::default();
        let holders = self.subjects.meant();
        let mut each = Vec::new();
        for &holder in &holders {
            let opened = |member: Node<'a>| {
                if member.kind() == Kind::Extension { member.children().collect() } else { vec![member] }
            };
            let mut members: Vec<Node> = holder.members().flat_map(opened).collect();
            members.sort_by_key(|member| (member.file().id != holder.file().id, member.file().id, member.line()));
            let bases = query::overridden(holder).into_iter().filter(|base| base.node.kind().is_type());
            let bases = Named::all(bases.map(|base| base.node));
            each.push(Members { holder: Named::of(holder), count: members.len(), bases });
            for member in members {
                reply.hits.push(Candidate {
                    tier: Some(reply.hits.len() as u32),
                    heading: (holders.len() > 1).then(|| Heading::Subject(Named::of(holder))),
                    remark: (holder.is_file() && member.is_exported()).then_some(Remark::Exported),
                    brief: true,
                    ..definition(member)
                });
            }
            let passed_on =
                holder.outgoing().filter(|edge| matches!(edge.kind, EdgeKind::ReexportsName | EdgeKind::ReexportsAll));
            for node in passed_on.map(|edge| self.graph.node(edge.to)) {
                let tier = Some(reply.hits.len() as u32);
                let heading = Some(Heading::ReexportedBy(holder.path().to_owned()));
                reply.hits.push(Candidate { tier, heading, brief: true, ..definition(node) });
            }
        }
        if !each.is_empty() {
            reply.statement.finding = Some(Finding::Members(each));
        }
        reply
    }
}

fn defined(node: Node) -> Defined {
    if node.is_file() && node.file().language().is_some() {
        let lines = node.end_line() as usize;
        let definitions = node.file().definitions().count();
        return Defined::SourceFile { path: node.path().to_owned(), lines, definitions };
    }
    Defined::One { named: Named::of(node), kind: node.kind() }
}
