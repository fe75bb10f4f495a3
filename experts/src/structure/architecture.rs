//! The code base as a whole: its communities and its cycles.

use std::collections::BTreeMap;

use quorum_graph::query::{self, Community, Cycle, HubMeasure};
use quorum_graph::{File, Node};
use serde_json::{Value, json};

use super::{Asked, definition, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

const LEADERS: usize = 3;

impl<'a> Asked<'a> {
    pub(super) fn found_communities(&self) -> Vec<Community<'a>> {
        query::communities(self.graph, &|file| self.is_wanted(file), self.cancelled)
    }

    pub(super) fn communities(&self) -> Reply {
        let all = self.found_communities();
        let hubs = query::hubs(self.graph, HubMeasure::Dependents, self.cancelled);
        let community_of: BTreeMap<_, _> = all
            .iter()
            .enumerate()
            .flat_map(|(at, community)| community.files.iter().map(move |file| (file.id, at)))
            .collect();
        let mut leaders: Vec<Vec<(Node, usize)>> = vec![Vec::new(); all.len()];
        for hub in hubs.iter().filter(|hub| hub.node.parent().is_none()) {
            let of_community = community_of.get(&hub.node.file().id).map(|&at| &mut leaders[at]);
            of_community
                .filter(|leaders| leaders.len() < LEADERS)
                .into_iter()
                .for_each(|leaders| leaders.push((hub.node, hub.count)));
        }
        let (mut hits, mut report) = (Vec::new(), Vec::new());
        for (at, (community, leaders)) in all.iter().zip(&leaders).enumerate() {
            let group = Some(described(&all, at));
            let rows = leaders.iter().map(|&(node, count)| (node, Some(counted(count, "dependent"))));
            for (node, detail) in rows.chain(leaders.is_empty().then(|| (community.files[0].node(), None))) {
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    group: group.clone(),
                    detail,
                    brief: true,
                    ..definition(node)
                });
            }
            report.push(json!({
                "name": community.name,
                "size": community.files.len(),
                "files": paths(&community.files),
                "members": leaders.iter().map(|(node, _)| node.qualified()).collect::<Vec<_>>(),
                "depends_on": community.uses.iter().map(|&(other, edges)| json!({"name": all[other].name, "edges": edges})).collect::<Vec<_>>(),
            }));
        }
        let summary = match all.len() {
            0 => "There are no communities: no file here depends on another.".to_owned(),
            1 => format!("{} form one community. Tests are left out.", counted(community_of.len(), "file")),
            count => format!(
                "{} form {count} communities, each shown with what is most used in it. Tests are left out.",
                counted(community_of.len(), "file")
            ),
        };
        Reply { summary: Some(summary), report: Some(json!({"communities": report})), ..Reply::new(hits) }
    }

    /// Those among all imports, and those among the imports that run on loading.
    pub(super) fn found_cycles(&self) -> [Vec<Cycle<'a>>; 2] {
        [true, false].map(|deferred| query::cycles(self.graph, &|file| self.is_wanted(file), deferred))
    }

    pub(super) fn cycles(&self) -> Reply {
        let [all, on_loading] = self.found_cycles();
        let holds_one_on_loading =
            |cycle: &Cycle| on_loading.iter().any(|inner| cycle.files.iter().any(|file| file.id == inner.files[0].id));
        let harmless = all
            .iter()
            .filter(|cycle| !holds_one_on_loading(cycle))
            .map(|cycle| (cycle, ", closed only by type-only or deferred imports"));
        let mut hits = Vec::new();
        for ((cycle, remark), number) in on_loading.iter().map(|cycle| (cycle, "")).chain(harmless).zip(1..) {
            let shortest = if cycle.example.len() < cycle.files.len() { ". Its shortest circle" } else { "" };
            let group = Some(format!("Cycle {number}, of {} files{remark}{shortest}", cycle.files.len()));
            for import in &cycle.example {
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    group: group.clone(),
                    ..sites_in(self.graph.node(import.from), vec![import.site])
                });
            }
        }
        let entry = |cycle: &Cycle| {
            let example: Vec<Value> = cycle
                .example
                .iter()
                .map(|import| json!({"path": self.graph.node(import.from).path(), "line": import.site}))
                .collect();
            json!({"files": paths(&cycle.files), "example": example})
        };
        let report = json!({"cycles": all.iter().map(entry).collect::<Vec<_>>(), "on_loading": on_loading.iter().map(entry).collect::<Vec<_>>()});
        Reply { summary: Some(cycles_verdict(&all, &on_loading)), report: Some(report), ..Reply::new(hits) }
    }
}

fn paths<'g>(files: &[File<'g>]) -> Vec<&'g str> {
    files.iter().map(|file| file.path()).collect()
}

/// "2. src/cart (total, items), 7 files; uses 1, 4". Numbers keep the dependencies short.
fn described(all: &[Community], at: usize) -> String {
    let community = &all[at];
    let uses = listed(community.uses.iter().map(|(other, _)| (other + 1).to_string()), 5);
    format!(
        "{}. {}, {}{}{uses}",
        at + 1,
        community.name,
        counted(community.files.len(), "file"),
        if uses.is_empty() { "" } else { "; uses " }
    )
}

pub(super) fn cycles_verdict(all: &[Cycle], on_loading: &[Cycle]) -> String {
    let files = |cycles: &[Cycle]| counted(cycles.iter().map(|cycle| cycle.files.len()).sum(), "file");
    let found = format!("{} among {}", counted(all.len(), "import cycle"), files(all));
    match (all.len(), on_loading.len()) {
        (0, _) => "There is no import cycle.".to_owned(),
        (_, 0) => format!("{found}, and none without type-only and deferred imports."),
        _ if files(all) == files(on_loading) => format!("{found}."),
        (whole, count) if count > whole => {
            format!(
                "{found}, which without type-only and deferred imports fall into {count} among {}.",
                files(on_loading)
            )
        }
        (_, count) => format!("{found}; without type-only and deferred imports, {count} among {}.", files(on_loading)),
    }
}
