//! What a newcomer to the code base needs first.

use std::cmp::Reverse;

use quorum_classifier::Inventory;
use quorum_graph::Space;
use quorum_graph::query::{self, HubMeasure};
use rustc_hash::FxHashMap;

use super::GraphQuestion;
use crate::findings::{Briefing, Finding, Named};
use crate::{ExpertError, Request};

const MAX_HUBS: usize = 10;

/// From Quorum's own index, whichever vendor fills the graph's slot.
pub fn briefing(request: &Request) -> Result<Briefing, ExpertError> {
    let graph = request.index()?.graph();
    let asked = GraphQuestion::new(graph, request, &|| false);
    let (Some(Finding::Overview(overview)), Some(Finding::EntryPoints(entry_points))) =
        (asked.overview().statement.finding, asked.entry_points().statement.finding)
    else {
        return Err(ExpertError::new("index", "the graph gave no overview"));
    };

    let mut uses = FxHashMap::<&str, usize>::default();
    for link in graph.links(Space::Table) {
        *uses.entry(link.key).or_default() += 1;
    }
    let mut tables = asked.all_of(Inventory::Tables);
    tables.sort_by_key(|table| (Reverse(uses.get(table.key)), table.key));
    tables.dedup_by_key(|table| table.key);

    let hubs = query::hubs(graph, HubMeasure::Dependents, &|| false).into_iter();
    let hubs = hubs.filter(|hub| !hub.node.file().is_auxiliary()).take(MAX_HUBS);
    Ok(Briefing {
        overview: *overview,
        entry_points,
        tables: tables.iter().map(|table| table.name.to_owned()).collect(),
        hubs: hubs.map(|hub| (Named::of(hub.node), hub.count)).collect(),
    })
}
