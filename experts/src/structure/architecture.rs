//! The code base as a whole: its communities and its cycles.

use std::collections::BTreeMap;

use quorum_graph::query::{self, Community, Cycle, HubMeasure};
use quorum_graph::{File, Node};

use super::{GraphQuestion, definition, site, sites_in};
use crate::findings::{self, Communities, Cycles, Dependency, Finding, Heading, Remark, Unit};
use crate::{Candidate, Reply};

const LEADERS: usize = 3;

impl<'a> GraphQuestion<'a> {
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
            if let Some(leaders) = of_community.filter(|leaders| leaders.len() < LEADERS) {
                leaders.push((hub.node, hub.count));
            }
        }
        let mut hits = Vec::new();
        let mut communities = Vec::new();
        for (at, (community, leaders)) in all.iter().zip(&leaders).enumerate() {
            let heading = Heading::Community {
                number: at + 1,
                name: community.name.clone(),
                files: community.files.len(),
                uses: community.uses.iter().map(|(other, _)| other + 1).collect(),
            };
            let figure = |count| Remark::Figure { count, unit: Unit::Dependent, files: None };
            let rows = leaders.iter().map(|&(node, count)| (node, Some(figure(count))));
            for (node, remark) in rows.chain(leaders.is_empty().then(|| (community.files[0].node(), None))) {
                let tier = Some(hits.len() as u32);
                let heading = Some(heading.clone());
                hits.push(Candidate { tier, heading, remark, brief: true, ..definition(node) });
            }
            let dependency = |&(other, edges): &(usize, usize)| Dependency { name: all[other].name.clone(), edges };
            communities.push(findings::Community {
                name: community.name.clone(),
                size: community.files.len(),
                files: paths(&community.files),
                members: leaders.iter().map(|(node, _)| node.qualified()).collect(),
                depends_on: community.uses.iter().map(dependency).collect(),
            });
        }
        Reply::of(Finding::Communities(Communities { communities }), hits)
    }

    /// Those among all imports, and those among the imports that run on loading.
    pub(super) fn found_cycles(&self) -> [Vec<Cycle<'a>>; 2] {
        [true, false].map(|deferred| query::cycles(self.graph, &|file| self.is_wanted(file), deferred))
    }

    pub(super) fn cycles(&self) -> Reply {
        let [all, on_loading] = self.found_cycles();
        let holds_one_on_loading =
            |cycle: &Cycle| on_loading.iter().any(|inner| cycle.files.iter().any(|file| file.id == inner.files[0].id));
        let harmless = all.iter().filter(|cycle| !holds_one_on_loading(cycle)).map(|cycle| (cycle, true));
        let mut hits = Vec::new();
        for ((cycle, is_harmless), number) in on_loading.iter().map(|cycle| (cycle, false)).chain(harmless).zip(1..) {
            let files = cycle.files.len();
            let heading = Heading::Cycle { number, files, is_harmless, is_shown_in_part: cycle.example.len() < files };
            for import in &cycle.example {
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    heading: Some(heading.clone()),
                    ..sites_in(self.graph.node(import.from), vec![import.site])
                });
            }
        }
        Reply::of(Finding::Cycles(self.cycles_found(&all, &on_loading)), hits)
    }

    pub(super) fn cycles_found(&self, all: &[Cycle], on_loading: &[Cycle]) -> Cycles {
        let found = |cycle: &Cycle| findings::Cycle {
            files: paths(&cycle.files),
            example: cycle.example.iter().map(|import| site(self.graph.node(import.from), import.site)).collect(),
        };
        Cycles { cycles: all.iter().map(found).collect(), on_loading: on_loading.iter().map(found).collect() }
    }
}

fn paths(files: &[File]) -> Vec<String> {
    files.iter().map(|file| file.path().to_owned()).collect()
}
