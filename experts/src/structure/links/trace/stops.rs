//! The likeliest places of a trace, in the order in which they run, each with the lines that lead on from it.

use std::collections::BTreeSet;

use quorum_graph::{Kind, Language, Link, Space};
use quorum_index::terms::of_text;

use super::region::{Arc, Place, Region};
use super::steps::Sort;
use crate::Candidate;
use crate::findings::Remark;
use crate::structure::{GraphQuestion, sites_in};

const MAX_STOPS: usize = 28;
/// A place that is visited less than this share of the most visited is not worth its lines.
const LEAST_SHARE: f32 = 0.02;
const MAX_WRITES_SHOWN: usize = 2;
/// A line that holds this share of the question is shown, though it leads nowhere.
const TELLING_COVERAGE: f32 = 0.3;

pub(super) struct Stop {
    pub(super) place: usize,
    /// The position of the stop that leads here, and how.
    pub(super) after: Option<(usize, Sort)>,
    /// To other stops.
    onward: Vec<Arc>,
}

pub(super) fn of(region: &Region, visits: &[f32]) -> Vec<Stop> {
    let mut chosen: Vec<usize> = (0..visits.len()).collect();
    chosen.sort_by(|&a, &b| visits[b].total_cmp(&visits[a]));
    let least = chosen.first().map_or(0.0, |&best| visits[best].min(1.0) * LEAST_SHARE);
    chosen.retain(|&place| visits[place] >= least);
    chosen.truncate(MAX_STOPS);
    let mut arcs: Vec<Arc> = region.arcs.clone();
    arcs.retain(|arc| chosen.contains(&arc.from) && chosen.contains(&arc.to));
    // A guess is shown only where nothing surer leads to its end.
    let sure: Vec<usize> = arcs.iter().filter(|arc| !arc.sort.is_guess()).map(|arc| arc.to).collect();
    arcs.retain(|arc| !arc.sort.is_guess() || !sure.contains(&arc.to));
    arcs.sort_by_key(|arc| arc.site);

    // A helper that two flows share may be the likeliest place, so flows are ranked by all their steps.
    let mut ways: Vec<Vec<usize>> = chosen.iter().map(|&place| way_back(place, &arcs, visits)).collect();
    let worth = |way: &[usize]| way.iter().map(|&place| visits[place]).sum::<f32>();
    ways.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut stops: Vec<Stop> = Vec::new();
    for start in ways.iter().filter_map(|way| way.last().copied()) {
        if stops.iter().all(|stop| stop.place != start) {
            add(&mut stops, start, None, &arcs);
        }
    }
    stops
}

/// Whether one stop leads to another, and each is of a different name of the question. Or else whether those names are
/// in two languages, between which a graph without a path proves nothing.
pub(super) fn joins_anchors(region: &Region, stops: &[Stop]) -> bool {
    let anchor = |stop: &Stop| region.places[stop.place].anchored.iter().position(|&held| held == 1.0);
    let is_joined = |end: &Stop| {
        let mut before = std::iter::successors(Some(end), |stop| Some(&stops[stop.after?.0])).filter_map(anchor);
        anchor(end).is_some_and(|own| before.any(|other| other != own))
    };
    let family = |stop: &Stop| region.places[stop.place].node.file().language().and_then(Language::family);
    let ends: Vec<&Stop> = stops.iter().filter(|stop| anchor(stop).is_some()).collect();
    let are_apart = |a: &Stop, b: &Stop| anchor(a) != anchor(b) && family(a) != family(b);
    ends.iter().any(|end| is_joined(end) || ends.iter().any(|other| are_apart(end, other)))
}

/// From a place back to where the likeliest way to it starts.
fn way_back(place: usize, arcs: &[Arc], visits: &[f32]) -> Vec<usize> {
    let mut way = vec![place];
    loop {
        let at = way[way.len() - 1];
        let before = arcs.iter().filter(|arc| arc.to == at && !way.contains(&arc.from)).map(|arc| arc.from);
        match before.max_by(|&a, &b| visits[a].total_cmp(&visits[b])) {
            Some(earlier) => way.push(earlier),
            None => return way,
        }
    }
}

fn add(stops: &mut Vec<Stop>, place: usize, after: Option<(usize, Sort)>, arcs: &[Arc]) {
    let (position, onward): (usize, Vec<Arc>) =
        (stops.len(), arcs.iter().filter(|it| it.from == place).copied().collect());
    stops.push(Stop { place, after, onward: onward.clone() });
    for arc in onward {
        if stops.iter().all(|stop| stop.place != arc.to) {
            add(stops, arc.to, Some((position, arc.sort)), arcs);
        }
    }
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn hit(&self, region: &Region<'a>, stop: &Stop, number: usize) -> Candidate {
        let Place { node, entry, writes, .. } = &region.places[stop.place];
        let mut lines: BTreeSet<u32> = stop.onward.iter().filter_map(|arc| arc.site).collect();
        let mut keys: Vec<String> = stop.onward.iter().filter_map(|arc| self.key_of(region, arc)).collect();
        for link in writes.iter().take(MAX_WRITES_SHOWN) {
            lines.insert(link.line);
            keys.push(format!("{} {}", link.label, link.name).trim().to_owned());
        }
        keys.dedup();
        lines.extend(self.telling_line(region, &region.places[stop.place]));
        // An element's label and its attribute say more than its opening tag.
        if !matches!(node.kind(), Kind::Element | Kind::File) || lines.is_empty() {
            lines.insert(node.line());
        }
        lines.extend(entry.iter().map(|entry| entry.line));
        let is_guess = stop.after.is_some_and(|(_, sort)| sort.is_guess());
        let remark = Remark::Traced { number, after: stop.after.map(|(at, _)| at + 1), keys, is_guess };
        let hit = sites_in(*node, lines.into_iter().collect());
        Candidate { tier: Some(number as u32), remark: Some(remark), brief: true, ..hit }
    }

    fn key_of(&self, region: &Region, arc: &Arc) -> Option<String> {
        let from = region.places[arc.from].node;
        let is_here =
            |link: &Link| link.node == from && arc.site.is_some_and(|it| (link.line..=link.end_line).contains(&it));
        match arc.sort {
            Sort::Request => region.places[arc.to].entry.as_ref().map(|entry| entry.name()),
            Sort::Message => self.graph.links(Space::Message).find(is_here).map(|link| link.name.to_owned()),
            _ => None,
        }
    }

    /// The line that holds the most of the words which the place's name lacks.
    fn telling_line(&self, region: &Region, place: &Place) -> Option<u32> {
        let all = self.lines_of(place.node.path());
        let lines = place.node.lines();
        let coverage = |line: &str| {
            let held = region.fits.of_terms(&of_text(line));
            let new: Vec<f32> = held.iter().zip(&place.in_name).map(|(held, known)| (held - known).max(0.0)).collect();
            region.fits.coverage(&new)
        };
        let is_code = |line: &str| !line.starts_with(['/', '#', '*']);
        let own = all.iter().zip(1..).filter(|(line, number)| lines.contains(number) && is_code(line));
        let scored = own.map(|(line, number)| (coverage(line), number)).filter(|it| it.0 >= TELLING_COVERAGE);
        scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1)
    }
}
