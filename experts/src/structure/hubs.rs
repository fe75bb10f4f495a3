//! What holds the code base together.

use quorum_classifier::{Kinds, Relation};
use quorum_graph::Kind;
use quorum_graph::query::{self, HubMeasure};

use super::{Asked, definition};
use crate::wording::counted;
use crate::{Candidate, Reply};

impl Asked<'_> {
    pub(super) fn hubs(&self) -> Reply {
        let by = |measure| query::hubs(self.graph, measure, self.cancelled);
        let (mut hubs, what, noun) = match self.request.sub_query.relation {
            Relation::FileHubs => (by(HubMeasure::Importers), "files by how many others import them", "importer"),
            Relation::CallHubs => (by(HubMeasure::Callers), "symbols by how many definitions call them", "caller"),
            Relation::FanOut => {
                (query::fan_out(self.graph, self.cancelled), "functions by how many definitions they call", "callee")
            }
            Relation::UntestedHubs => {
                let (mut hubs, is_tested) = (by(HubMeasure::Dependents), query::tested(self.graph, self.cancelled));
                hubs.retain(|hub| !is_tested[hub.node.id.0 as usize] && !hub.node.file().is_auxiliary());
                (hubs, "symbols that no test reaches, by how many definitions use them", "dependent")
            }
            _ => (by(HubMeasure::Dependents), "symbols by how many definitions use them", "dependent"),
        };
        let Kinds { functions, types, .. } = self.request.sub_query.kinds;
        let is_of_kind = |kind: Kind| {
            functions == types || kind == Kind::File || if functions { kind.is_function() } else { kind.is_type() }
        };
        // What only its own bundle uses holds nothing of ours together.
        let is_bundled =
            |hub: &query::Hub| hub.node.file().is_auxiliary() && hub.files == 1 && self.request.scope.is_none();
        hubs.retain(|hub| is_of_kind(hub.node.kind()) && self.is_wanted(hub.node.file()) && !is_bundled(hub));
        let summary = match hubs.first() {
            Some(top) => format!(
                "{} leads, with {}. These are the top {what}, tests left out.",
                top.node.qualified(),
                counted(top.count, noun)
            ),
            None if self.request.sub_query.relation == Relation::UntestedHubs => "A test reaches every symbol that anything uses.".to_owned(),
            None => "There are no hubs: nothing in the graph depends on anything else. `status` says which languages have one.".to_owned(),
        };
        let hit = |(hub, place): (&query::Hub, u32)| {
            let spread = if hub.node.is_file() { String::new() } else { format!(" in {}", counted(hub.files, "file")) };
            Candidate {
                tier: Some(place),
                brief: true,
                detail: Some(counted(hub.count, noun) + &spread),
                ..definition(hub.node)
            }
        };
        Reply {
            summary: Some(summary),
            omitted: hubs.len().saturating_sub(self.request.limit),
            ..Reply::new(hubs.iter().take(self.request.limit).zip(0..).map(hit).collect())
        }
    }
}
