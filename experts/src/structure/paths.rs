//! How one thing reaches another, or why it doesn't.

use quorum_graph::Node;
use quorum_graph::query::{self, Match, Route, Via};

use super::{Asked, definition, located, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, CodePath, Hop, PathKind, Reply};

impl<'a> Asked<'a> {
    pub(super) fn path(&self) -> Reply {
        let verdict = |summary: &str| Reply { summary: Some(summary.to_owned()), ..self.signatures() };
        match &self.subjects.0[..] {
            [] => verdict("The question names no start and no end. Ask \"how does A reach B\"."),
            all if all.iter().any(|(_, reading)| reading.matched == Match::None) => {
                verdict("So no path was looked for.")
            }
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
        reply_for(&route, verdict(&route))
    }

    fn between(&self, from: &[Node<'a>], to: &[Node<'a>]) -> Reply {
        let (start, goal) = (described(from), described(to));
        if from == to {
            return Reply { summary: Some(format!("Both ends are {start}.")), ..self.signatures() };
        }
        if let [route, on_error @ ..] = &query::routes(from, to, self.cancelled)[..] {
            let mut reply = reply_for(route, verdict(route));
            reply.paths.extend(on_error.iter().flat_map(|route| reply_for(route, String::new()).paths));
            let choice = (is_choice(from) || is_choice(to)).then_some(
                "\nA name has several definitions. This is the best path among them; to pick one, use its path:line.",
            );
            reply.summary = reply.summary.map(|summary| summary + choice.unwrap_or_default());
            return reply;
        }
        if let Some(route) = query::routes(to, from, self.cancelled).into_iter().next() {
            return reply_for(
                &route,
                format!("No path from {start} to {goal}. The other way round, {}", verdict(&route)),
            );
        }
        Reply {
            summary: Some(format!("No path, either way, between {start} and {goal}.\n{}", self.why_not(from, to))),
            ..self.signatures()
        }
    }

    /// For a bag of names: the chain of calls among them, ahead of their definitions.
    pub(super) fn chain(&self) -> Option<Reply> {
        let route = query::chain_among(self.graph, &self.request.sub_query.names, self.cancelled)?;
        let (mut reply, definitions) = (reply_for(&route, verdict(&route)), self.definitions().hits);
        let after = reply.hits.len() as u32;
        reply.hits.extend(definitions.into_iter().map(|hit| Candidate {
            tier: hit.tier.map(|tier| tier + after),
            brief: true,
            ..hit
        }));
        Some(reply)
    }

    /// How far the search went, and the calls that could hide a path.
    fn why_not(&self, from: &[Node<'a>], to: &[Node<'a>]) -> String {
        let reach = query::reach(from, self.cancelled);
        let sites = self.possible_links(&reach.nodes, to);
        let searched = match reach.nodes.len() - reach.starts.min(reach.nodes.len()) {
            0 => format!("{} calls nothing in this repository.", from[0].qualified()),
            reached => {
                format!("Searched to the end: {} reaches {}.", from[0].qualified(), counted(reached, "definition"))
            }
        };
        match sites.len() {
            0 => searched,
            count => format!(
                "{searched} {} on the way could hide a path: {}.",
                counted(count, "dynamic call"),
                listed(sites, 4)
            ),
        }
    }
}

/// A method and its overrides are one thing to ask about.
fn is_choice(end: &[Node]) -> bool {
    end.iter().filter(|&&node| !query::overridden(node).iter().any(|base| end.contains(&base.node))).count() > 1
}

fn described(end: &[Node]) -> String {
    match end {
        [only] => located(*only),
        several => format!("{} ({})", several[0].name(), counted(several.len(), "definition")),
    }
}

fn verdict(route: &Route) -> String {
    let (start, end) = (route.start.qualified(), route.hops.last().map_or(route.start, |hop| hop.node));
    let count = |via| route.hops.iter().filter(|hop| hop.via == via).count();
    let mut verdict = match (route.is_calls(), count(Via::Dispatch)) {
        (true, 0) => format!("{start} reaches {} in {}.", end.qualified(), counted(count(Via::Calls), "call")),
        (true, dispatches) => format!(
            "{start} reaches {} in {} and {dispatches} by dispatch.",
            end.qualified(),
            counted(count(Via::Calls), "call")
        ),
        (false, _) if route.hops.iter().all(|hop| hop.via <= Via::Requests) => {
            let over = Some(count(Via::Requests))
                .filter(|&it| it > 0)
                .map(|it| format!(", with {}", counted(it, "HTTP request")));
            format!(
                "{start} reaches {} in {}{}.",
                end.qualified(),
                counted(route.hops.len(), "step"),
                over.unwrap_or_default()
            )
        }
        (false, _) if count(Via::Imports) == route.hops.len() => {
            format!("{start} reaches {} in {}.", end.qualified(), counted(route.hops.len(), "import"))
        }
        (false, _) => format!(
            "{start} reaches {} in {}, not all of them calls.",
            end.qualified(),
            counted(route.hops.len(), "step")
        ),
    };
    let overrides: Vec<String> = query::overriders(end).into_iter().map(|method| located(method.node)).collect();
    if !overrides.is_empty() {
        verdict += &format!("\nThe last call may dispatch to {}.", listed(overrides, 4));
    }
    verdict
}

pub(super) fn reply_for(route: &Route, summary: String) -> Reply {
    let stop = |node: Node| Hop {
        path: node.path().to_owned(),
        line: node.line(),
        name: (!node.is_file()).then(|| node.name().to_owned()),
        qualified: (!node.is_file()).then(|| node.qualified()),
        ..Hop::default()
    };
    let (mut hops, mut hits, mut before) = (vec![stop(route.start)], Vec::new(), route.start);
    for hop in &route.hops {
        let detail = [
            (hop.in_handler, "only after an error"),
            (hop.is_callback, "defined here, and called back later"),
            (hop.site.is_none() && hop.via == Via::Calls, "runs its constructor"),
        ];
        let detail = detail.iter().find(|(applies, _)| *applies).map(|(_, words)| (*words).to_owned());
        let mut served = (hop.via == Via::Requests).then(|| hop.node.graph().entries()).into_iter().flatten();
        let detail = detail.or_else(|| served.find(|entry| entry.node == hop.node.id).map(|entry| entry.name()));
        hops.push(Hop {
            via: Some(hop.via),
            site: hop.site,
            provenance: Some(hop.provenance),
            detail,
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
    Reply { summary: Some(summary), paths: vec![CodePath { kind, hops }], ..Reply::new(hits) }
}
