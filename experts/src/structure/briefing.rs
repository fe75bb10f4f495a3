//! What a newcomer to the code base needs first.

use std::cmp::Reverse;

use quorum_classifier::Inventory;
use quorum_graph::Space;
use quorum_graph::query::{self, HubMeasure};
use rustc_hash::FxHashMap;

use super::GraphQuestion;
use crate::findings::{Briefing, Finding, Named};
use crate::tally::tally;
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

    let route_files = tally(entry_points.routes.iter().map(|route| route.path.as_str()));
    let route_files = route_files.into_iter().map(|(path, count)| (path.to_owned(), count)).collect();

    let uses = FxHashMap::from_iter(tally(graph.links(Space::Table).map(|link| link.key)));
    let mut tables = asked.all_of(Inventory::Tables);
    tables.sort_by_key(|table| (Reverse(uses.get(table.key)), table.key));
    tables.dedup_by_key(|table| table.key);

    let hubs = query::hubs(graph, HubMeasure::Dependents, &|| false).into_iter();
    let hubs = hubs.filter(|hub| !hub.node.file().is_auxiliary()).take(MAX_HUBS);
    Ok(Briefing {
        overview: *overview,
        entry_points,
        route_files,
        tables: tables.iter().map(|table| table.name.to_owned()).collect(),
        hubs: hubs.map(|hub| (Named::of(hub.node), hub.count)).collect(),
    })
}
