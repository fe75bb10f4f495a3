//! Definitions, their members, and a file's outline.

use quorum_classifier::Relation;
use quorum_graph::query::{self, Match};
use quorum_graph::{EdgeKind, Kind, Node, Provenance, Record};

use super::{Asked, TEXT_TIER, definition, located, site};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

/// Of a name's many definitions, only the first few show their bodies.
const BODIES: usize = 4;

impl<'a> Asked<'a> {
    pub(super) fn definitions(&self) -> Reply {
        let relation = self.request.sub_query.relation;
        let mut reply = Reply::default();
        let mut verdicts = Vec::new();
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
                [only] => verdicts.push(what_it_is(only)),
                _ => verdicts.push(format!(
                    "{asked} has {}. To ask about one, use its path:line.",
                    counted(meant.len(), "definition")
                )),
            }
        }
        if let ([only], true) = (&self.subjects.meant()[..], verdicts.len() == 1) {
            verdicts.extend(self.surroundings(*only, relation));
        }
        reply.summary = Some(verdicts.join("\n")).filter(|_| !verdicts.is_empty());
        reply
    }

    /// A line for each kind of neighbour that a node has.
    fn surroundings(&self, node: Node, relation: Relation) -> Vec<String> {
        let most = if relation == Relation::Explanation { 12 } else { 5 };
        let line = |label: &str, mut items: Vec<String>| {
            let mut seen = rustc_hash::FxHashSet::default();
            items.retain(|item| seen.insert(item.clone()));
            (!items.is_empty()).then(|| format!("{label} {}.", listed(items, most)))
        };
        let sites = |kind| {
            node.incoming()
                .filter(|edge| edge.kind == kind && edge.provenance != Provenance::Ambiguous)
                .map(|edge| site(self.graph.node(edge.from), edge.site))
                .collect()
        };
        let targets = |kind| {
            let mut ids: Vec<_> =
                node.outgoing().filter(|edge| edge.kind == kind && edge.is_trusted()).map(|edge| edge.to).collect();
            ids.sort_unstable();
            ids.into_iter().map(|id| located(self.graph.node(id))).collect()
        };
        let cited = || {
            node.outgoing()
                .filter(|edge| edge.kind == EdgeKind::Cites)
                .map(|edge| located(self.graph.node(edge.to)))
                .collect()
        };
        let calls = query::callers(node)
            .into_iter()
            .map(|call| site(self.graph.node(call.edge.from), call.edge.site))
            .collect();
        let below = query::subtypes(node)
            .into_iter()
            .filter(|subtype| subtype.depth == 1)
            .map(|subtype| located(subtype.node))
            .collect();
        let mut lines = vec![
            line(
                "Serves",
                self.graph
                    .entries()
                    .filter(|it| it.node == node.id && node.kind() != Kind::Route)
                    .map(|it| it.name())
                    .collect(),
            ),
            line("Handled by", targets(EdgeKind::Handles)),
            line("Requested at", sites(EdgeKind::Requests)),
            line("Extends", targets(EdgeKind::Inherits)),
            line("Overrides", targets(EdgeKind::Overrides)),
            line(if node.kind().is_function() { "Overridden by" } else { "Extended or implemented by" }, below),
            line("Called at", calls).filter(|_| relation != Relation::Mentions),
        ];
        if relation == Relation::Explanation {
            lines.extend([
                line("Calls", targets(EdgeKind::Calls)),
                line("Also used at", sites(EdgeKind::References)),
                line("Imports", targets(EdgeKind::Imports)),
                line("Imported at", sites(if node.is_file() { EdgeKind::Imports } else { EdgeKind::ImportsName })),
                line("Mentioned at", sites(EdgeKind::Cites)),
                line("Cites", cited()),
                self.unresolved(&[node]).1,
            ]);
        }
        lines.into_iter().flatten().collect()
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
        let (holders, mut verdicts) = (self.subjects.meant(), Vec::new());
        for &holder in &holders {
            let opened = |member: Node<'a>| {
                if member.kind() == Kind::Extension { member.children().collect() } else { vec![member] }
            };
            let mut members: Vec<Node> = holder.members().flat_map(opened).collect();
            members.sort_by_key(|member| (member.file().id != holder.file().id, member.file().id, member.line()));
            let bases = query::overridden(holder).into_iter().filter(|base| base.node.kind().is_type());
            let bases: Vec<String> = bases.map(|base| located(base.node)).collect();
            let inherited =
                if bases.is_empty() { String::new() } else { format!(" It inherits more from {}.", listed(bases, 5)) };
            let noun = if holder.is_file() { "top-level definition" } else { "member" };
            verdicts.push(format!("{} has {}.{inherited}", located(holder), counted(members.len(), noun)));
            for member in members {
                let (tier, group) = (Some(reply.hits.len() as u32), (holders.len() > 1).then(|| located(holder)));
                let detail = (holder.is_file() && member.is_exported()).then(|| "exported".to_owned());
                reply.hits.push(Candidate { tier, group, detail, brief: true, ..definition(member) });
            }
            let passed_on =
                holder.outgoing().filter(|edge| matches!(edge.kind, EdgeKind::ReexportsName | EdgeKind::ReexportsAll));
            for node in passed_on.map(|edge| self.graph.node(edge.to)) {
                let (tier, group) = (Some(reply.hits.len() as u32), Some(format!("Re-exported by {}", holder.path())));
                reply.hits.push(Candidate { tier, group, brief: true, ..definition(node) });
            }
        }
        reply.summary = Some(verdicts.join("\n")).filter(|_| !verdicts.is_empty());
        reply
    }
}

fn what_it_is(node: Node) -> String {
    if node.is_file() && node.file().language().is_none() {
        return format!("{} is a file.", node.path());
    }
    if node.is_file() {
        return format!(
            "{} has {} and {}.",
            node.path(),
            counted(node.end_line() as usize, "line"),
            counted(node.file().definitions().count(), "definition")
        );
    }
    if node.kind() == Kind::Section {
        return format!("\"{}\" is at {}.", node.name(), site(node, node.line()));
    }
    let kind = node.kind().as_str();
    let article = if kind.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{} is {article} {kind} at {}.", node.qualified(), site(node, node.line()))
}
