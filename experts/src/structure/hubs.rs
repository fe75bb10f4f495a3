//! What holds the code base together.

use quorum_classifier::Relation;
use quorum_graph::query::{self, HubMeasure};

use super::{Asked, definition};
use crate::wording::counted;
use crate::{Candidate, Reply};

impl Asked<'_> {
    pub(super) fn hubs(&self) -> Reply {
        let (measure, what, noun) = match self.request.sub_query.relation {
            Relation::FileHubs => (HubMeasure::Importers, "files by how many others import them", "importer"),
            Relation::CallHubs => (HubMeasure::Callers, "symbols by how many definitions call them", "caller"),
            _ => (HubMeasure::Dependents, "symbols by how many definitions use them", "dependent"),
        };
        let mut hubs = query::hubs(self.graph, measure, self.cancelled);
        hubs.retain(|hub| self.request.is_in_scope(hub.node.path()));
        let summary = match hubs.first() {
            Some(top) => format!(
                "{} leads, with {}. These are the top {what}, tests left out.",
                top.node.qualified(),
                counted(top.dependents, noun)
            ),
            None => "There are no hubs: nothing here depends on anything else here.".to_owned(),
        };
        let hit = |(hub, place): (&query::Hub, u32)| {
            let spread = if hub.node.is_file() { String::new() } else { format!(" in {}", counted(hub.files, "file")) };
            Candidate {
                tier: Some(place),
                brief: true,
                detail: Some(counted(hub.dependents, noun) + &spread),
                ..definition(hub.node)
            }
        };
        Reply { summary: Some(summary), ..Reply::new(hubs.iter().take(self.request.limit).zip(0..).map(hit).collect()) }
    }
}
