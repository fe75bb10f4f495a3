//! What a newcomer to the code base needs first.

use quorum_classifier::Inventory;
use quorum_graph::query::{self, HubMeasure};

use super::Asked;
use crate::findings::{Briefing, Finding, Named};
use crate::{ExpertError, Request};

const MAX_HUBS: usize = 10;

/// From Quorum's own index, whichever vendor fills the graph's slot.
pub fn briefing(request: &Request) -> Result<Briefing, ExpertError> {
    let graph = request.index()?.graph();
    let asked = Asked::new(graph, request, &|| false);
    let (Some(Finding::Overview(overview)), Some(Finding::EntryPoints(entry_points))) =
        (asked.overview().statement.finding, asked.entry_points().statement.finding)
    else {
        return Err(ExpertError::new("index", "the graph gave no overview"));
    };

    let mut tables = asked.all_of(Inventory::Tables);
    // The most used first, as few are shown.
    tables.sort_by_cached_key(|table| (std::cmp::Reverse(table.node.incoming_count()), table.key));
    let mut seen = std::collections::BTreeSet::new();
    tables.retain(|table| seen.insert(table.key));

    let hubs = query::hubs(graph, HubMeasure::Dependents, &|| false).into_iter();
    let hubs = hubs.filter(|hub| !hub.node.file().is_auxiliary()).take(MAX_HUBS);
    Ok(Briefing {
        overview: *overview,
        entry_points,
        tables: tables.iter().map(|table| table.name.to_owned()).collect(),
        hubs: hubs.map(|hub| (Named::of(hub.node), hub.count)).collect(),
    })
}
