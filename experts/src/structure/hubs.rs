//! What holds the code base together.

use quorum_classifier::{Kinds, Relation};
use quorum_graph::Kind;
use quorum_graph::query::{self, HubMeasure};

use super::{GraphQuestion, definition};
use crate::findings::{Finding, Hubs, Remark, Unit};
use crate::{Candidate, Reply};

impl GraphQuestion<'_> {
    pub(super) fn hubs(&self) -> Reply {
        let by = |measure| query::hubs(self.graph, measure, self.cancelled);
        let (mut hubs, unit) = match self.request.sub_query.relation {
            Relation::FileHubs => (by(HubMeasure::Importers), Unit::Importer),
            Relation::CallHubs => (by(HubMeasure::Callers), Unit::Caller),
            Relation::FanOut => (query::fan_out(self.graph, self.cancelled), Unit::Callee),
            Relation::UntestedHubs => {
                let mut hubs = by(HubMeasure::Dependents);
                let is_tested = query::tested(self.graph, self.cancelled);
                hubs.retain(|hub| !is_tested[hub.node.id.0 as usize] && !hub.node.file().is_auxiliary());
                (hubs, Unit::Dependent)
            }
            _ => (by(HubMeasure::Dependents), Unit::Dependent),
        };
        let Kinds { functions, types, .. } = self.request.sub_query.kinds;
        let is_of_kind = |kind: Kind| {
            functions == types || kind == Kind::File || if functions { kind.is_function() } else { kind.is_type() }
        };
        // What only its own bundle uses holds nothing of ours together.
        let is_bundled =
            |hub: &query::Hub| hub.node.file().is_auxiliary() && hub.files == 1 && self.request.scope.is_none();
        hubs.retain(|hub| is_of_kind(hub.node.kind()) && self.is_wanted(hub.node.file()) && !is_bundled(hub));
        let hit = |(hub, place): (&query::Hub, u32)| Candidate {
            tier: Some(place),
            brief: true,
            remark: Some(Remark::Figure { count: hub.count, unit, files: (!hub.node.is_file()).then_some(hub.files) }),
            ..definition(hub.node)
        };
        let leader = hubs.first().map(|top| (top.node.qualified(), top.count));
        let finding = Finding::Hubs(Hubs { relation: self.request.sub_query.relation, unit, leader });
        Reply {
            omitted: hubs.len().saturating_sub(self.request.limit),
            ..Reply::of(finding, hubs.iter().take(self.request.limit).zip(0..).map(hit).collect())
        }
    }
}
