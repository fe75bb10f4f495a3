//! How one thing reaches another, or why it doesn't.

use quorum_graph::Node;
use quorum_graph::pack::Typing;
use quorum_graph::query::{self, Match, Route, Via};
use rustc_hash::FxHashSet;

use super::doubts::is_registered;
use super::loose_ends::doubt_of;
use super::{GraphQuestion, definition, sites_in};
use crate::findings::{Chain, Doubt, End, Finding, HopRemark, Length, MissingPath, Named, Path, Unanswerable};
use crate::{Candidate, CodePath, Hop, PathKind, Reply};

/// So many of the places where a trail stops are named.
const TRAIL_ENDS: usize = 3;
const MAX_CHECKED_NAMES: usize = 200;

impl<'a> GraphQuestion<'a> {
    pub(super) fn path(&self) -> Reply {
        match &self.subjects.0[..] {
            [] => Reply::of(Finding::Unanswerable(Unanswerable::NoEnds), Vec::new()),
            all if all.iter().any(|(_, reading)| reading.matched == Match::None) => self.signatures(),
            [(_, only)] => self.flow(only.meant()),
            [(_, from), (_, to)] => self.between(from.meant(), to.meant()),
            [(_, from), (_, waypoint), .., (_, to)] => self.through(from.meant(), waypoint.meant(), to.meant()),
        }
    }

    fn through(&self, from: &[Node<'a>], waypoint: &[Node<'a>], to: &[Node<'a>]) -> Reply {
        let Some(mut route) = query::routes(from, waypoint, self.cancelled).into_iter().next() else {
            return self.between(from, waypoint);
        };
        let reached = route.hops.last().map_or(route.start, |hop| hop.node);
        let Some(rest) = query::routes(&[reached], to, self.cancelled).into_iter().next() else {
            return self.between(&[reached], to);
        };
        route.hops.extend(rest.hops);
        found(&route, false)
    }

    fn between(&self, from: &[Node<'a>], to: &[Node<'a>]) -> Reply {
        if from == to {
            return Reply::of(Finding::Path(Path::SameEnds(end(from))), self.signatures().hits);
        }
        if let [route, on_error @ ..] = &query::routes(from, to, self.cancelled)[..] {
            let mut reply = found(route, is_choice(from) || is_choice(to));
            reply.paths.extend(on_error.iter().flat_map(|route| reply_for(route).paths));
            return reply;
        }
        let (missing, doubts) = self.why_not(from, to);
        let (path, mut reply) = match query::routes(to, from, self.cancelled).first() {
            Some(route) => (Path::Reversed { start: end(from), goal: end(to), chain: chain(route) }, reply_for(route)),
            None => (Path::Missing(Box::new(missing)), self.signatures()),
        };
        reply.statement.finding = Some(Finding::Path(path));
        reply.statement.doubts = doubts;
        reply
    }

    /// For a bag of names: the chain of calls among them, ahead of their definitions.
    pub(super) fn chain(&self) -> Option<Reply> {
        let route = query::chain_among(self.graph, &self.request.sub_query.names, self.cancelled)?;
        let mut reply = found(&route, false);
        let definitions = self.definitions().hits;
        let after = reply.hits.len() as u32;
        reply.hits.extend(definitions.into_iter().map(|hit| Candidate {
            tier: hit.tier.map(|tier| tier + after),
            brief: true,
            ..hit
        }));
        Some(reply)
    }

    /// Where the trail from each end stops, and what could hide the rest of the way.
    fn why_not(&self, from: &[Node<'a>], to: &[Node<'a>]) -> (MissingPath, Vec<Doubt>) {
        let reach = query::reach(from, self.cancelled);
        let reached = &reach.nodes[reach.starts.min(reach.nodes.len())..];
        let callers = query::impact(to, u32::MAX, self.cancelled).into_iter().filter(|it| it.via <= Via::Requests);
        let callers: Vec<Node> = callers.map(|found| found.node).filter(|node| !node.is_test()).collect();
        let leading: Vec<Node> = to.iter().flat_map(|goal| goal.with_members()).chain(callers.clone()).collect();
        let open = self.open_calls(&reach.nodes, &leading, to);

        let mut doubts = Vec::new();
        if !open.may_lead.is_empty() {
            doubts.push(Doubt::LooseEnds(open.may_lead));
        }
        // A call that was never parsed hides a step only if it lies in what the start reaches.
        let is_damaged = |node: &&Node| node.file().damage().is_some();
        let damaged: Vec<&Node> = reach.nodes.iter().filter(is_damaged).collect();
        if !damaged.is_empty() {
            let names: Vec<&str> = leading.iter().take(MAX_CHECKED_NAMES).map(|node| node.name()).collect();
            let mut lines = self.unparsed_lines(&names);
            lines.retain(|it| damaged.iter().any(|node| node.path() == it.path && node.lines().contains(&it.line)));
            doubts.extend(doubt_of(lines));
        }
        // What a declaration stands for is written elsewhere, under the same name.
        if from.iter().all(|start| start.by_convention(|customs, _| customs.is_ambient(start.path()))) {
            doubts.extend(doubt_of(self.loose_ends(&from.iter().map(|start| start.name()).collect::<Vec<_>>())));
        }
        // The start may send a request or queue a job that leads there.
        let may_only_wrap = |node: &Node| node.by_semantics(|it| it.typing == Typing::Duck);
        let starters =
            leading.iter().copied().filter(|node| is_registered(*node) && (!may_only_wrap(node) || to.contains(node)));
        // Behind a route, a script or a callback may be run by a worker that no row describes.
        let entries: FxHashSet<_> = self.graph.entries().map(|entry| entry.node).collect();
        let is_served = reach.nodes.iter().any(|node| entries.contains(&node.id));
        let is_unstarted = |node: &Node| is_served && !entries.contains(&node.id) && query::callers(*node).is_empty();
        let starters = Named::all(starters.chain(callers.iter().copied().filter(is_unstarted)).take(TRAIL_ENDS));
        if !starters.is_empty() {
            doubts.push(Doubt::StartedFromOutside(starters));
        }
        let uncalled = callers.iter().copied().filter(|&node| query::callers(node).is_empty());
        let missing = MissingPath {
            start: end(from),
            goal: end(to),
            reached: reached.len(),
            last_reached: Named::all(reached.iter().rev().take(TRAIL_ENDS).copied()),
            leading: callers.len(),
            first_leading: Named::all(uncalled.take(TRAIL_ENDS)),
            dynamic_calls: open.others,
        };
        (missing, doubts)
    }
}

/// A method and its overrides are one thing to ask about.
fn is_choice(end: &[Node]) -> bool {
    end.iter().filter(|&&node| !query::overridden(node).iter().any(|base| end.contains(&base.node))).count() > 1
}

fn end(nodes: &[Node]) -> End {
    match nodes {
        [only] => End::One(Named::of(*only)),
        several => End::Several { name: several[0].name().to_owned(), count: several.len() },
    }
}

fn chain(route: &Route) -> Chain {
    let end = route.hops.last().map_or(route.start, |hop| hop.node);
    let count = |via| route.hops.iter().filter(|hop| hop.via == via).count();
    let steps = route.hops.len();
    let length = if route.is_calls() {
        Length::Calls { calls: count(Via::Calls), dispatches: count(Via::Dispatch) }
    } else if route.hops.iter().all(|hop| hop.via <= Via::Requests) {
        Length::OverHttp { steps, requests: count(Via::Requests) }
    } else if count(Via::Imports) == steps {
        Length::Imports(steps)
    } else {
        Length::Mixed(steps)
    };
    let overrides = Named::all(query::overriders(end).into_iter().map(|method| method.node));
    Chain { start: route.start.qualified(), end: end.qualified(), length, overrides }
}

fn found(route: &Route, is_choice: bool) -> Reply {
    let mut reply = reply_for(route);
    reply.statement.finding = Some(Finding::Path(Path::Found { chain: chain(route), is_choice }));
    reply
}

fn remark(hop: &query::Hop) -> Option<HopRemark> {
    if hop.in_handler {
        Some(HopRemark::AfterError)
    } else if hop.is_callback {
        Some(HopRemark::Callback)
    } else if hop.site.is_none() && hop.via == Via::Calls {
        Some(HopRemark::Constructor)
    } else if hop.via == Via::Requests {
        hop.node.graph().entries().find(|entry| entry.node == hop.node.id).map(|entry| HopRemark::Route(entry.name()))
    } else {
        None
    }
}

/// A route's hops and hits.
pub(super) fn reply_for(route: &Route) -> Reply {
    let stop = |node: Node| Hop {
        path: node.path().to_owned(),
        line: node.line(),
        name: (!node.is_file()).then(|| node.name().to_owned()),
        qualified: (!node.is_file()).then(|| node.qualified()),
        ..Hop::default()
    };
    let mut hops = vec![stop(route.start)];
    let mut hits = Vec::new();
    let mut before = route.start;
    for hop in &route.hops {
        hops.push(Hop {
            via: Some(hop.via),
            site: hop.site,
            provenance: Some(hop.provenance),
            remark: remark(hop),
            ..stop(hop.node)
        });
        hits.push(Candidate {
            tier: Some(hits.len() as u32),
            brief: true,
            ..sites_in(before, hop.site.into_iter().collect())
        });
        before = hop.node;
    }
    // Across a request, the end is in other code than the asker has open.
    let brief = route.hops.iter().all(|hop| hop.via != Via::Requests);
    hits.push(Candidate { tier: Some(hits.len() as u32), brief, ..definition(before) });
    let kind = if route.is_calls() { PathKind::Calls } else { PathKind::Uses };
    Reply { paths: vec![CodePath { kind, hops }], ..Reply::new(hits) }
}
