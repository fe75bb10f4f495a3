//! "Which payment providers are there": the subtypes of the type, or the contents of the folder, that is named so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quorum_classifier::Inventory;
use quorum_graph::{Kind, Node, query, words};
use quorum_index::terms::{Term, of_text};

use super::spellings::terms_of_parts;
use crate::findings::{Finding, Links, VariantSort};
use crate::structure::{GraphQuestion, sites_in};
use crate::{Candidate, Reply};

const OF_ASKING: &str = "list support available exist there custom install kind type all";
/// They end the names of base types, and a question may use any of them for another.
const OF_BASES: &str = "provider client plugin backend adapter handler service strategy driver base abstract interface";
const OF_WORK: [&str; 6] = ["Base", "Abstract", "Background", "Queue", "Task", "Job"];
const MAX_VARIANTS: usize = 60;

impl<'a> GraphQuestion<'a> {
    pub(super) fn variants(&self) -> Option<Reply> {
        let general = of_text(OF_ASKING);
        let bases = of_text(OF_BASES);
        let mut asked: Vec<Term> = self.request.sub_query.words.iter().flat_map(|word| of_text(word)).collect();
        asked.retain(|term| !general.contains(term));
        // All that is telling in the name must be asked for, and be most of what is.
        let fit = |name: &str| {
            let own = terms_of_parts(name);
            let is_covered = own.iter().all(|term| asked.contains(term) || bases.contains(term));
            let held = asked.iter().filter(|term| own.contains(term)).count();
            let is_telling = own.iter().any(|term| asked.contains(term) && (!bases.contains(term) || asked.len() == 1));
            (is_covered && is_telling && 2 * held >= asked.len()).then_some(held)
        };
        let is_own =
            |node: &Node| !node.is_test() && !node.file().is_auxiliary() && self.request.is_in_scope(node.path());

        let mut choices: Vec<(usize, VariantSort, String, Vec<Node>)> = Vec::new();
        let mut folders: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        for node in
            self.graph.nodes().filter(|node| matches!(node.kind(), Kind::Class | Kind::Interface) && is_own(node))
        {
            if let Some(fit) = fit(node.name()) {
                let heirs = query::subtypes(node).into_iter().map(|heir| heir.node).filter(is_own);
                choices.push((fit, VariantSort::Subtypes, node.qualified(), heirs.collect()));
            }
            if let (None, Kind::Class, Some((folder, _))) = (node.parent(), node.kind(), node.path().rsplit_once('/')) {
                folders.entry(folder).or_default().push(node);
            }
        }
        for (folder, types) in folders {
            let fit = fit(folder.rsplit('/').next().unwrap_or(folder));
            choices.extend(fit.map(|fit| (fit, VariantSort::InFolder, folder.to_owned(), types)));
        }
        choices.retain(|choice| (2..=MAX_VARIANTS).contains(&choice.3.len()));
        let (_, sort, of, nodes) = choices
            .into_iter()
            .max_by_key(|(fit, sort, _, nodes)| (*fit, *sort == VariantSort::Subtypes, Reverse(nodes.len())))?;
        Some(reply(sort, of, &nodes))
    }

    /// An application may have a class for each task, and a runner of its own. `known` tasks were found by rows.
    pub(super) fn jobs_by_class(&self, sort: Inventory, known: usize) -> Option<Reply> {
        let asks = |word: &str| self.request.sub_query.words.iter().any(|it| it.to_lowercase().starts_with(word));
        let marks: &[&str] = match sort {
            Inventory::ScheduledJobs => &["Cron", "Scheduled", "Periodic"],
            Inventory::Tasks if asks("processor") => &["Processor"],
            Inventory::Tasks if asks("worker") => &["Worker"],
            Inventory::Tasks => &["Task", "Job"],
            _ => return None,
        };
        let is_base = |node: &Node| {
            let is_of_work = words::parts(node.name()).all(|part| marks.contains(&part) || OF_WORK.contains(&part));
            node.kind().is_type()
                && is_of_work
                && marks.iter().any(|mark| node.name().contains(mark))
                && !node.is_test()
        };
        let heirs = |base: Node<'a>| {
            let heirs = query::subtypes(base).into_iter().map(|heir| heir.node);
            (base, heirs.filter(|heir| !heir.is_test() && self.request.is_in_scope(heir.path())).collect::<Vec<_>>())
        };
        let (base, heirs) = self.graph.nodes().filter(is_base).map(heirs).max_by_key(|(_, heirs)| heirs.len())?;
        (heirs.len() > known.max(2)).then(|| reply(VariantSort::Subtypes, base.qualified(), &heirs))
    }
}

fn reply(sort: VariantSort, of: String, nodes: &[Node]) -> Reply {
    let hit = |(node, place): (&Node, u32)| Candidate { tier: Some(place), ..sites_in(*node, vec![node.line()]) };
    let finding = Links::Variants { sort, of, count: nodes.len() };
    Reply::of(Finding::Links(finding), nodes.iter().zip(0..).map(hit).collect())
}
