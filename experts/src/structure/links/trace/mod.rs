//! From an action to its effect, where both are given in words.

mod anchors;
mod region;
mod signals;
mod steps;
mod stops;
mod walk;

use quorum_graph::{Entry, File, Node, Space, is_generated_code};

use super::places::is_migration;
use crate::Reply;
use crate::findings::{Doubt, Finding, Links};
use crate::semantic::Signals;
use crate::structure::GraphQuestion;
use region::{Place, Region};
use steps::Way;

/// A trace that holds less of the question's weight is about something else.
const LEAST_COVERAGE: f32 = 0.2;
/// A trace in more parts than this more often lacks a step than not.
const MAX_SURE_PARTS: usize = 10;
/// With fewer routes, and no client of its own, it is a library, whose workings a topic's answer shows better.
const LEAST_ENTRIES: usize = 8;

/// What the weights of a trace are fitted on.
pub struct TraceSignals<'g> {
    /// The places that may be steps.
    pub nodes: Vec<Node<'g>>,
    /// Theirs.
    pub of_places: Signals,
    /// Each step, from one place to another.
    pub steps: Vec<(usize, usize)>,
    /// Theirs on the way up, and on the way down.
    pub of_steps: [Signals; 2],
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn trace(&self) -> Option<Reply> {
        let region = self.region_of_application()?;
        let stops = stops::of(&region, &walk::visits(&region));
        let places = || stops.iter().map(|stop| &region.places[stop.place]);
        let fit = |word: usize| places().map(|place| place.anywhere[word]).fold(0.0, f32::max);
        let by_word: Vec<f32> = (0..region.fits.words.len()).map(fit).collect();
        let is_anchored = places().any(Place::is_anchor);
        let is_between_keys = self.request.sub_query.links.as_ref().is_some_and(|links| links.is_between_keys);
        let has_step = stops.iter().any(|stop| stop.after.is_some());
        if !has_step
            || (is_between_keys && !stops::joins_anchors(&region, &stops))
            || (region.fits.coverage(&by_word) < LEAST_COVERAGE && !is_anchored)
        {
            return None;
        }
        let words = |is_held: bool| {
            let chosen = region.fits.words.iter().zip(&by_word).filter(|(_, fit)| (**fit > 0.1) == is_held);
            chosen.map(|(word, _)| word.clone()).collect()
        };
        let chains = stops.iter().filter(|stop| stop.after.is_none()).count();
        let finding = Links::Trace { steps: stops.len(), chains, words: words(true), lacking: words(false) };
        let hits = stops.iter().zip(1..).map(|(stop, number)| self.hit(&region, stop, number)).collect();
        let mut reply = Reply::of(Finding::Links(finding), hits);
        reply.statement.doubts.extend((chains > MAX_SURE_PARTS).then_some(Doubt::Scattered(chains)));
        Some(reply)
    }

    pub(crate) fn trace_signals(&self) -> Option<TraceSignals<'a>> {
        let region = self.region_of_application()?;
        Some(TraceSignals {
            nodes: region.places.iter().map(|place| place.node).collect(),
            of_places: region.place_signals(),
            steps: region.arcs.iter().map(|arc| (arc.from, arc.to)).collect(),
            of_steps: [Way::Up, Way::Down].map(|way| region.step_signals(way)),
        })
    }

    fn region_of_application(&self) -> Option<Region<'a>> {
        let is_own = |node: Node| !node.is_test() && !node.file().is_auxiliary();
        let entries: Vec<Entry> = self.graph.entries().filter(|it| is_own(self.graph.node(it.node))).collect();
        let routes = entries.iter().filter(|it| it.method != Entry::COMMAND);
        let requests = || self.graph.links(Space::Request).filter(|link| is_own(link.node));
        let has_interface = || self.graph.files().any(|file| is_own(file.node()) && signals::is_markup(file.path()));
        let is_application = routes.count() >= LEAST_ENTRIES
            || requests().any(|link| link.target.is_some())
            || (requests().next().is_some() && has_interface());
        if !is_application {
            return None;
        }
        self.region(&entries)
    }

    fn may_be_traced(&self, file: File) -> bool {
        let path = file.path();
        let helps_tests = |folder: &str| {
            folder.ends_with("tests") || ["e2e", "testutil", "mock"].iter().any(|it| folder.starts_with(it))
        };
        let is_aside = path.split('/').rev().skip(1).any(helps_tests)
            || is_migration(path)
            || path.starts_with("scripts/")
            || is_generated_code(path)
            || path.ends_with(".d.ts");
        !file.is_test() && !file.is_auxiliary() && !is_aside && self.request.is_in_scope(path)
    }
}
