//! All of an application's jobs, listeners, commands, flags, tables or variables of the environment.

use std::collections::{BTreeMap, BTreeSet};

use quorum_classifier::Inventory;
use quorum_graph::{Link, Part, Space};
use quorum_index::terms::{Term, of_text};

use super::places::{Places, is_migration};
use crate::Reply;
use crate::findings::{Finding, Links, Role};
use crate::structure::GraphQuestion;

const FEW: usize = 14;
/// They name an inventory, and so don't narrow one.
const OF_INVENTORIES: &str = "list all every job task cron schedule scheduler periodic recurring background worker processor handler \
    listener listen event signal subscriber receiver command subcommand line cli flag table environment env \
    variable var run register define app application project client server read use exist management";

impl<'a> GraphQuestion<'a> {
    pub(super) fn inventory(&self, sort: Inventory) -> Option<Reply> {
        let all = self.all_of(sort);
        let general = of_text(OF_INVENTORIES);
        let mut links = all.clone();
        let mut words = Vec::new();
        if let Some(reply) = self.jobs_by_class(sort, all.len()) {
            return Some(reply);
        }
        let about: BTreeMap<_, _> = all.iter().map(|link| ((link.node.id, link.line), self.terms_of(link))).collect();
        // A few are soon read, and one that is wrongly left out is lost.
        for word in self.request.sub_query.words.iter().flat_map(|it| it.split(' ')) {
            if links.len() <= if words.is_empty() { FEW } else { FEW / 2 } {
                break;
            }
            let terms = of_text(word);
            let holds = |link: &Link| {
                let own = &about[&(link.node.id, link.line)];
                terms.iter().all(|term| own.contains(term)) || terms.last().is_some_and(|whole| own.contains(whole))
            };
            let held = links.iter().filter(|link| holds(link)).count();
            if terms.iter().any(|term| !general.contains(term)) && (1..links.len()).contains(&held) {
                links.retain(holds);
                words.push(word.to_owned());
            }
        }
        let [links, all] = [links, all].map(|mut links| {
            if sort == Inventory::Tables {
                links.sort_by_key(|link| (link.key, is_migration(link.node.path())));
                links.dedup_by_key(|link| link.key);
            }
            links
        });
        let mut places = Places::default();
        for link in &links {
            let is_named_by_code =
                link.name == link.node.name() || matches!(sort, Inventory::Flags | Inventory::Environment);
            match link.part {
                Part::Listens => places.add_listener(link, if is_named_by_code { "" } else { link.name }),
                _ => places.add(Role::Defines, link.node, link.line, ""),
            }
        }
        let finding = Finding::Links(Links::Inventory { sort, count: links.len(), of: all.len(), words });
        (!links.is_empty()).then(|| Reply::of(finding, places.hits(false)))
    }

    /// Those of its key, its file, its definition and the line that declares it.
    fn terms_of(&self, link: &Link) -> Vec<Term> {
        let line = self.source_line(link.node, link.line);
        of_text(&format!("{} {} {} {} {line}", link.name, link.label, link.node.path(), link.node.name()))
    }

    pub(in crate::structure) fn all_of(&self, sort: Inventory) -> Vec<Link<'a>> {
        let of = |space| self.graph.links(space).filter(|link| self.is_of_application(link));
        let listening = |labels: &[&str]| {
            of(Space::Message)
                .filter(|link| link.part == Part::Listens && labels.contains(&link.label))
                .collect::<Vec<_>>()
        };
        let mut links = match sort {
            Inventory::ScheduledJobs => of(Space::Message).filter(|link| link.label == "job").collect(),
            Inventory::Tasks => {
                Some(listening(&["task"])).filter(|it| !it.is_empty()).unwrap_or_else(|| listening(&["job"]))
            }
            Inventory::Listeners => {
                let hooks = of(Space::Table).filter(|link| link.part == Part::Listens);
                listening(&["event", "signal"]).into_iter().chain(hooks).collect()
            }
            Inventory::Commands => listening(&["command"]),
            Inventory::Tests | Inventory::Variants => Vec::new(),
            Inventory::Flags => of(Space::Flag).collect(),
            Inventory::Tables => {
                let mut all: Vec<Link> = of(Space::Table)
                    .filter(|it| it.part == Part::Defines && matches!(it.label, "model" | "" | "create"))
                    .collect();
                // Where there are models, a migration only repeats one, or makes a table that is gone.
                if all.iter().any(|it| it.label == "model" && !is_migration(it.node.path())) {
                    all.retain(|it| !is_migration(it.node.path()));
                }
                all
            }
            Inventory::Environment => {
                let mut reads: Vec<Link> =
                    of(Space::Setting).filter(|it| it.part == Part::Reads && it.label == "environment").collect();
                reads.dedup_by_key(|link| link.key);
                reads
            }
        };
        let mut seen = BTreeSet::new();
        links.retain(|link| seen.insert((link.node.id, link.line)));
        links
    }
}
