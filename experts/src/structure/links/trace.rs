//! From an action to its effect, where both are given in words.

use std::collections::BTreeSet;

use quorum_graph::{EdgeKind, Entry, Kind, Link, Node, Part, Space};

use super::fits::{Fits, Writes};
use super::trail::{Step, Trails, Way};
use crate::findings::{Finding, Links, Remark};
use crate::structure::{Asked, sites_in};
use crate::{Candidate, Reply};

/// So many of the pieces of code that fit the words best are tried as the middle of a chain.
const SEEDS: usize = 60;
const MAX_STEPS: usize = 16;
const MAX_BRANCH_STEPS: usize = 4;
/// A side branch is shown if it is worth this much.
const LEAST_BRANCH_WORTH: f32 = 0.1;
/// The graph may lack a step, so a chain that is nearly as good as the best may be its other part.
const LEAST_SHARE_OF_BEST: f32 = 0.72;
const MAX_CHAINS: usize = 3;
/// A chain that holds less of the question's weight is about something else.
const LEAST_COVERAGE: f32 = 0.25;
const MAX_WRITES_SHOWN: usize = 3;
/// With fewer entry points and no request, it is a library, whose workings a topic's answer shows better.
const LEAST_ENTRIES: usize = 8;

struct Chain<'g> {
    worth: f32,
    nodes: Vec<Node<'g>>,
    steps: Vec<Step<'g>>,
}

/// A step of the answer.
struct Stop<'g> {
    node: Node<'g>,
    after: Option<usize>,
    lines: BTreeSet<u32>,
    keys: Vec<String>,
    is_guess: bool,
}

impl<'g> Stop<'g> {
    /// A handler is shown with the line that declares its route.
    fn at(node: Node<'g>, entries: &[Entry]) -> Stop<'g> {
        let lines = entries.iter().find(|entry| entry.node == node.id).map(|entry| entry.line).into_iter().collect();
        Stop { node, after: None, lines, keys: Vec::new(), is_guess: false }
    }
}

impl<'a> Asked<'a> {
    pub(super) fn trace(&self) -> Option<Reply> {
        let entries: Vec<Entry> = self.graph.entries().filter(|it| !self.graph.node(it.node).is_test()).collect();
        let is_own = |node: Node| !node.is_test() && !node.file().is_auxiliary();
        let routes = entries.iter().filter(|it| it.method != Entry::COMMAND && is_own(self.graph.node(it.node)));
        if routes.count() < LEAST_ENTRIES && !self.graph.links(Space::Request).any(|link| is_own(link.node)) {
            return None;
        }
        let mut writes = Writes::default();
        for link in self.graph.links(Space::Table).filter(|link| link.part == Part::Writes) {
            writes.entry(link.node.id).or_default().push(link);
        }
        let fits = self.fits(&entries, &writes);
        let fit_of = |node: Node| fits.coverage(&[node]) + fits.anchored(&[node]);
        let mut seeds: Vec<(f32, Node)> =
            fits.nodes().map(|id| self.graph.node(id)).map(|it| (fit_of(it), it)).collect();
        seeds.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        seeds.dedup();
        seeds.truncate(SEEDS);
        let top = seeds.iter().map(|it| fits.coverage(&[it.1])).fold(f32::EPSILON, f32::max);
        let prize = |node: Node| {
            let is_end = writes.contains_key(&node.id) || node.kind() == Kind::Element;
            (fits.coverage(&[node]) / top).powf(1.5) + fits.anchored(&[node]).ceil() + if is_end { 0.35 } else { 0.0 }
        };

        let mut trails = Trails::new(self.graph, &entries, &prize);
        let seeds = seeds.iter().take_while(|_| !(self.cancelled)());
        let mut chains: Vec<Chain> =
            seeds.map(|&(_, seed)| chain_through(seed, &mut trails, &fits, &writes, top)).collect();
        chains.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let stops = stops_of(&chains, &mut trails, &entries);

        let nodes: Vec<Node> = stops.iter().map(|stop| stop.node).collect();
        if stops.len() < 2 || fits.coverage(&nodes) + fits.anchored(&nodes) < LEAST_COVERAGE {
            return None;
        }
        let (words, lacking) = fits.words(&nodes);
        let chains = stops.iter().filter(|stop| stop.after.is_none()).count();
        let finding = Links::Trace { steps: stops.len(), chains, words, lacking };
        let hits = stops.into_iter().zip(1..).map(|(stop, number)| hit(stop, number, &writes)).collect();
        Some(Reply::of(Finding::Links(finding), hits))
    }
}

fn chain_through<'g>(seed: Node<'g>, trails: &mut Trails<'g, '_>, fits: &Fits, writes: &Writes, top: f32) -> Chain<'g> {
    let mut steps = trails.follow(seed, Way::Up);
    steps.reverse();
    steps.extend(trails.follow(seed, Way::Down));
    let start = steps.first().map_or(seed, |step| step.from);
    let nodes: Vec<Node> = std::iter::once(start).chain(steps.iter().map(|step| step.to)).collect();
    let mean_fit = nodes.iter().map(|&node| fits.coverage(&[node])).sum::<f32>() / nodes.len() as f32;
    let marks = [
        steps.iter().any(|step| matches!(step.kind, EdgeKind::Requests | EdgeKind::Sends)),
        nodes.iter().any(|node| writes.contains_key(&node.id)),
        nodes.len() > 2,
    ];
    let worth = 2.0 * fits.coverage(&nodes)
        + 1.5 * fits.anchored(&nodes)
        + 0.6 * (fits.coverage(&[seed]) + mean_fit) / top
        + 0.25 * marks.iter().filter(|&&mark| mark).count() as f32;
    Chain { worth, nodes, steps }
}

/// The best chain, any that may be its other parts, and their best side branches. `chains` has the best first.
fn stops_of<'g>(chains: &[Chain<'g>], trails: &mut Trails<'g, '_>, entries: &[Entry]) -> Vec<Stop<'g>> {
    let mut stops: Vec<Stop> = Vec::new();
    let least = chains.first().map_or(0.0, |best| best.worth * LEAST_SHARE_OF_BEST);
    let mut taken = 0;
    for chain in chains.iter().take_while(|chain| chain.worth >= least) {
        let new = chain.nodes.iter().filter(|&&node| stops.iter().all(|stop| stop.node != node)).count();
        if taken == MAX_CHAINS || (taken > 0 && (new == 0 || stops.len() + new > MAX_STEPS - MAX_BRANCH_STEPS)) {
            continue;
        }
        taken += 1;
        if stops.iter().all(|stop| stop.node != chain.nodes[0]) {
            stops.push(Stop::at(chain.nodes[0], entries));
        }
        for &step in &chain.steps {
            add_step(&mut stops, step, entries);
        }
    }
    add_branches(&mut stops, trails, entries);
    stops
}

fn add_step<'g>(stops: &mut Vec<Stop<'g>>, step: Step<'g>, entries: &[Entry]) {
    let Some(after) = stops.iter().position(|stop| stop.node == step.from) else { return };
    stops[after].lines.extend(step.site);
    let is_here =
        |link: &Link| link.node == step.from && step.site.is_some_and(|it| (link.line..=link.end_line).contains(&it));
    let key = match step.kind {
        EdgeKind::Requests => entries.iter().find(|entry| entry.node == step.to.id).map(Entry::name),
        EdgeKind::Sends => step.from.graph().links(Space::Message).find(is_here).map(|link| link.name.to_owned()),
        _ => None,
    };
    stops[after].keys.extend(key);
    if stops.iter().all(|stop| stop.node != step.to) {
        stops.push(Stop { is_guess: step.is_guess, after: Some(after), ..Stop::at(step.to, entries) });
    }
}

/// Adds the best side branches, one at a time, while there is room.
fn add_branches<'g>(stops: &mut Vec<Stop<'g>>, trails: &mut Trails<'g, '_>, entries: &[Entry]) {
    while stops.len() < MAX_STEPS {
        let mut best: Option<(f32, Step)> = None;
        for stop in stops.iter() {
            for step in trails.steps(stop.node, Way::Down) {
                let is_new = stops.iter().all(|stop| stop.node != step.to);
                let worth = trails.worth(step, Way::Down, 0);
                if is_new && worth > best.map_or(LEAST_BRANCH_WORTH, |it| it.0) {
                    best = Some((worth, step));
                }
            }
        }
        let Some((_, first)) = best else { return };
        for step in std::iter::once(first).chain(trails.follow(first.to, Way::Down)).take(MAX_BRANCH_STEPS) {
            add_step(stops, step, entries);
        }
    }
}

fn hit(mut stop: Stop, number: usize, writes: &Writes) -> Candidate {
    for link in writes.get(&stop.node.id).into_iter().flatten().take(MAX_WRITES_SHOWN) {
        stop.lines.insert(link.line);
        stop.keys.push(format!("{} {}", link.label, link.name).trim().to_owned());
    }
    stop.keys.dedup();
    // An element's label and its attribute say more than its opening tag.
    if !matches!(stop.node.kind(), Kind::Element | Kind::File) || stop.lines.is_empty() {
        stop.lines.insert(stop.node.line());
    }
    let remark =
        Remark::Traced { number, after: stop.after.map(|at| at + 1), keys: stop.keys, is_guess: stop.is_guess };
    let hit = sites_in(stop.node, stop.lines.into_iter().collect());
    Candidate { tier: Some(number as u32), remark: Some(remark), brief: true, ..hit }
}
