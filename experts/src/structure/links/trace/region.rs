//! The part of the graph that a trace is sought in: the code that fits the words best, and what is near it.

use std::collections::BinaryHeap;

use quorum_graph::{Entry, Link, Node, NodeId, Part, Space};
use quorum_index::terms::{Term, of_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::steps::{Sort, Steps, Way, runs};
use crate::semantic::{ByWord, Fits};
use crate::structure::GraphQuestion;
use crate::structure::links::spellings::terms_of_parts;

const SEEDS: usize = 200;
const MAX_PLACES: usize = 1_000;
/// What a word counts for by where it stands, beside 1 in a name.
const IN_SURROUNDINGS: f32 = 0.6;
const IN_BODY: f32 = 0.6;

/// A piece of code that may be a step.
pub(super) struct Place<'g> {
    pub(super) node: Node<'g>,
    /// Its route or command.
    pub(super) entry: Option<Entry>,
    pub(super) writes: Vec<Link<'g>>,
    /// Of its name and its route.
    pub(super) terms: Vec<Term>,
    pub(super) in_name: ByWord,
    /// In its class's name, its path, or the tables that it writes.
    pub(super) in_surroundings: ByWord,
    pub(super) in_body: ByWord,
    /// The best of those.
    pub(super) anywhere: ByWord,
    /// For each anchor, 1 if it is one of its places.
    pub(super) anchored: Vec<f32>,
    pub(super) steps_up: usize,
    pub(super) steps_down: usize,
}

impl Place<'_> {
    pub(super) fn is_anchor(&self) -> bool {
        self.anchored.contains(&1.0)
    }
}

/// A step between two places, by their positions.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) site: Option<u32>,
    pub(super) sort: Sort,
}

pub(super) struct Region<'g> {
    pub(super) fits: Fits,
    pub(super) places: Vec<Place<'g>>,
    pub(super) arcs: Vec<Arc>,
    pub(super) listeners: FxHashSet<NodeId>,
}

/// Makes places.
struct Survey<'g> {
    fits: Fits,
    entries: FxHashMap<NodeId, Entry>,
    writes: FxHashMap<NodeId, Vec<Link<'g>>>,
    anchors: Vec<FxHashSet<NodeId>>,
}

impl<'g> Survey<'g> {
    fn place(&self, node: Node<'g>) -> Place<'g> {
        let entry = self.entries.get(&node.id);
        let writes = self.writes.get(&node.id).cloned().unwrap_or_default();
        let name = if node.is_file() { node.path().rsplit('/').next().unwrap_or_default() } else { node.name() };
        let mut terms = terms_of_parts(name);
        terms.extend(entry.iter().flat_map(|entry| terms_of_parts(&entry.path)));
        terms.extend(entry.iter().filter(|entry| entry.method == "DELETE").flat_map(|_| of_text("delete")));
        terms.sort_unstable();
        terms.dedup();
        let mut around = of_text(node.path());
        around.extend(node.parent().iter().flat_map(|parent| of_text(parent.name())));
        around.extend(writes.iter().flat_map(|link| of_text(link.name)));

        let in_name = self.fits.of_terms(&terms);
        let in_surroundings = self.fits.of_terms(&around);
        let in_body = self.fits.body(node).map_or_else(|| vec![0.0; in_name.len()], |body| body.by_word.clone());
        let best =
            |word: usize| in_name[word].max(IN_SURROUNDINGS * in_surroundings[word]).max(IN_BODY * in_body[word]);
        Place {
            node,
            entry: entry.cloned(),
            writes,
            terms,
            anywhere: (0..in_name.len()).map(best).collect(),
            in_name,
            in_surroundings,
            in_body,
            anchored: self.anchors.iter().map(|anchor| f32::from(anchor.contains(&node.id))).collect(),
            steps_up: 0,
            steps_down: 0,
        }
    }

    fn rough(&self, place: &Place) -> f32 {
        let of_words = self.fits.coverage(&place.anywhere) + self.fits.coverage(&place.in_name);
        of_words * if place.entry.is_some() { 1.3 } else { 1.0 } + f32::from(place.is_anchor())
    }
}

impl<'a> GraphQuestion<'a> {
    /// None without the index's words.
    pub(super) fn region(&self, entries: &[Entry]) -> Option<Region<'a>> {
        let survey = self.survey(entries)?;
        let files = self.graph.files().filter(|&file| self.may_be_traced(file));
        let nodes = files.flat_map(|file| file.definitions().chain([file.node()]));
        let has_words = |node: &Node| survey.fits.body(*node).is_some() || node.parent().is_some();
        let rough = |node: Node<'a>| (survey.rough(&survey.place(node)), node);
        let mut seeds: Vec<(f32, Node)> = nodes.filter(has_words).filter(|&node| runs(node)).map(rough).collect();
        seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = seeds.first().map(|first| first.0).filter(|&best| best > 0.0)?;

        // The bits of positive floats sort as they do. What is reached on the way down leads only further down.
        let mut queue: BinaryHeap<(u32, NodeId, Way)> =
            seeds.iter().take(SEEDS).map(|(fit, node)| ((fit / best).powi(2).to_bits(), node.id, Way::Up)).collect();
        let steps = Steps::new(self.graph, entries);
        let mut seen = FxHashSet::default();
        let mut places = Vec::new();
        let mut positions = FxHashMap::default();
        let mut onward = Vec::new();
        while let Some((promise, id, way)) = queue.pop()
            && places.len() < MAX_PLACES
            && !(self.cancelled)()
        {
            let node = self.graph.node(id);
            if !self.may_be_traced(node.file()) || !seen.insert((id, way)) {
                continue;
            }
            let up = steps.of(node, Way::Up);
            let down = steps.of(node, Way::Down);
            let steps_up = up.len();
            let steps_down = down.len();
            let up = up.iter().filter(|_| way == Way::Up).map(|step| (step, Way::Up, steps_up));
            for (step, way, choices) in up.chain(down.iter().map(|step| (step, Way::Down, steps_down))) {
                let next = step.end(way);
                let is_telling = step.sort.is_crossing() || survey.writes.contains_key(&next.id);
                let fit = survey.fits.body(next).map_or(0.0, |body| survey.fits.coverage(&body.by_word));
                let share = (if is_telling { 1.0 } else { 0.75 } + fit).min(1.0) * 0.95 / (choices as f32).powf(0.2);
                queue.push(((f32::from_bits(promise) * share).to_bits(), next.id, way));
            }
            positions.entry(id).or_insert_with(|| {
                places.push(Place { steps_up, steps_down, ..survey.place(node) });
                onward.extend(down);
                places.len() - 1
            });
        }
        let arc = |step: super::steps::Step| {
            let from = *positions.get(&step.from.id)?;
            let to = *positions.get(&step.to.id)?;
            Some(Arc { from, to, site: step.site, sort: step.sort })
        };
        let listeners = self.graph.links(Space::Message).filter(|link| link.part == Part::Listens);
        Some(Region {
            fits: survey.fits,
            places,
            arcs: onward.into_iter().filter_map(arc).collect(),
            listeners: listeners.map(|link| link.target.unwrap_or(link.node).id).collect(),
        })
    }

    fn survey(&self, entries: &[Entry]) -> Option<Survey<'a>> {
        let index = self.request.index().ok().filter(|_| !self.graph.is_foreign())?;
        let fits = Fits::new(index, &self.request.sub_query.words, |file| self.may_be_traced(file), self.cancelled);
        let mut writes: FxHashMap<NodeId, Vec<Link>> = FxHashMap::default();
        for link in self.graph.links(Space::Table).filter(|link| link.part == Part::Writes) {
            writes.entry(link.node.id).or_default().push(link);
        }
        let entries = entries.iter().rev().map(|entry| (entry.node, entry.clone())).collect();
        Some(Survey { fits, entries, writes, anchors: self.anchors() })
    }
}
