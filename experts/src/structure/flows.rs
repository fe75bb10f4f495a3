//! Entry points: which there are, what each runs, and which a change breaks.

use quorum_graph::query::{self, BrokenFlow, Flow, Route};
use quorum_graph::{Entry, Kind, Node};
use serde_json::{Value, json};

use super::{Asked, definition, located, paths, site, sites_in};
use crate::change::Broken;
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

/// With no depth asked for, a flow goes as deep as it can while it has no more steps than this.
const READABLE_STEPS: usize = 25;
const DEPTHS: std::ops::RangeInclusive<u32> = 2..=10;
const BODIES: usize = 12;
const LISTED_FLOWS: usize = 6;

impl<'a> Asked<'a> {
    /// What an entry point runs, in the order of its source.
    pub(super) fn flow(&self, starts: &[Node<'a>]) -> Reply {
        let asked = self.subjects.0[0].0;
        let entries: Vec<Entry> = self.graph.entries().collect();
        let asked_path = asked.rsplit(' ').next().unwrap_or(asked);
        let likeness = |entry: &&Entry| {
            let shared = entry.path.bytes().zip(asked_path.bytes()).take_while(|(a, b)| a == b).count();
            (asked.to_uppercase().starts_with(&entry.method), shared)
        };
        let entry_of = |node: Node| entries.iter().filter(|it| it.node == node.id).max_by_key(likeness);
        // Of namesakes, the one that the world outside starts is the likeliest.
        let start = starts.iter().copied().find(|&it| entry_of(it).is_some()).unwrap_or(starts[0]);
        let verb = asked.split_once(" /").map(|(verb, _)| verb);
        let is_other_verb = |node: Node| {
            let is_verb =
                ["get", "post", "put", "patch", "delete"].contains(&node.name()) && node.kind() == Kind::Method;
            is_verb
                && node.parent().is_some_and(|it| it.kind() == Kind::Class && it.path().ends_with(".py"))
                && verb.is_some_and(|verb| verb != "ANY" && !verb.eq_ignore_ascii_case(node.name()))
        };
        let within = |depth| (query::flow(start, depth, &is_other_verb, self.cancelled), depth);
        let readable = || DEPTHS.map(within).take_while(|(flow, _)| flow.steps.len() <= READABLE_STEPS).last();
        let (flow, depth) =
            self.request.sub_query.depth.map(within).or_else(readable).unwrap_or_else(|| within(*DEPTHS.start()));

        let mut hits = vec![Candidate { tier: Some(0), ..definition(start) }];
        for (step, place) in flow.steps.iter().zip(1..) {
            let from = step.parent.map_or(start, |parent| flow.steps[parent].hop.node);
            let at = step.hop.site.map_or(from.qualified(), |line| format!("{}:{line}", from.name()));
            let error = if step.hop.in_handler { ", only after an error" } else { "" };
            hits.push(Candidate {
                tier: Some(place),
                depth: Some(step.depth),
                via: Some(step.hop.via),
                provenance: Some(step.hop.provenance),
                detail: Some(format!("step {place}, from {at}{error}")),
                brief: place as usize > BODIES || step.hop.node.kind().is_type(),
                ..definition(step.hop.node)
            });
        }
        let what = match entry_of(start) {
            Some(entry) if start.kind() == Kind::Route => format!("{} ({})", entry.name(), site(start, entry.line)),
            Some(entry) => format!("{} is handled by {}, which", entry.name(), located(start)),
            None => located(start),
        };
        let mut dynamic: Vec<String> = flow.dynamic.iter().map(|&(node, line)| site(node, line)).collect();
        dynamic.dedup();
        let others = starts.iter().filter(|&&it| it != start).map(|&it| located(it));
        let chain = longest_chain(start, &flow);
        let lines = [
            Some(format!(
                "{what} runs {} in this repository.{}",
                counted(flow.steps.len(), "step"),
                if chain.is_some() { " The longest chain:" } else { "" }
            )),
            (!dynamic.is_empty()).then(|| format!("A dynamic call ends the chain at {}.", listed(dynamic.clone(), 6))),
            flow.is_cut
                .then(|| format!("More lies deeper than {depth}. Ask for a greater depth, or name a chain's end.")),
            (starts.len() > 1).then(|| format!("It may also mean {}.", listed(others, 4))),
        ];
        Reply {
            summary: Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n")),
            paths: chain.map(|chain| paths::reply_for(&chain, String::new()).paths).unwrap_or_default(),
            report: Some(
                json!({"dynamic_calls": flow.dynamic.iter().map(|(node, line)| json!({"path": node.path(), "line": line})).collect::<Vec<_>>()}),
            ),
            ..Reply::new(hits)
        }
    }

    pub(super) fn entry_points(&self) -> Reply {
        let with_node = self.graph.entries().map(|entry| (self.graph.node(entry.node), entry));
        let (tests, entries): (Vec<_>, Vec<_>) =
            with_node.filter(|(node, _)| self.is_wanted(node.file())).partition(|(node, _)| node.is_test());
        let files = self.graph.files().filter(|&file| file.is_code() && !file.is_auxiliary() && self.is_wanted(file));
        let starts = |file: quorum_graph::File<'a>| {
            let mains: Vec<Node> =
                file.definitions().filter(|&it| it.name() == "main" && query::is_entry_point(it)).collect();
            if mains.is_empty() && query::is_entry_point(file.node()) { vec![file.node()] } else { mains }
        };
        let mains: Vec<Node> = files
            .flat_map(starts)
            .filter(|main| entries.iter().all(|(node, _)| node.file().id != main.file().id || !main.is_file()))
            .collect();
        let (commands, routes): (Vec<_>, Vec<_>) =
            entries.iter().partition(|(_, entry)| entry.method == Entry::COMMAND);
        let mut hits = Vec::new();
        for (group, entries) in [("Routes", &routes), ("Commands", &commands)] {
            for (node, _) in entries {
                let names = entries.iter().filter(|(other, _)| other == node).map(|(_, entry)| entry.name());
                let detail = Some(listed(names, 6)).filter(|names| names != node.name());
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    group: Some(group.to_owned()),
                    detail,
                    ..sites_in(*node, vec![node.line()])
                });
            }
        }
        let tier = Some(hits.len() as u32);
        hits.extend(mains.iter().map(|&it| Candidate {
            tier,
            group: Some("Programs".to_owned()),
            brief: true,
            ..definition(it)
        }));
        let row = |(node, entry): &&(Node, Entry)| {
            let handles = node.outgoing().find(|edge| edge.kind == quorum_graph::EdgeKind::Handles && !edge.by_name);
            let handler =
                if node.kind() == Kind::Route { handles.map(|edge| self.graph.node(edge.to)) } else { Some(*node) };
            json!({"method": entry.method, "route": entry.path, "path": node.path(), "line": entry.line, "handler": handler.map(Node::qualified)})
        };
        let in_tests =
            if tests.is_empty() { String::new() } else { format!(" {} more in tests are left out.", tests.len()) };
        let counts = [(routes.len(), "route"), (commands.len(), "command"), (mains.len(), "program")]
            .map(|(count, noun)| counted(count, noun));
        let report = json!({
            "routes": routes.iter().map(row).collect::<Vec<_>>(),
            "commands": commands.iter().map(|(node, entry)| json!({"name": entry.path, "path": node.path(), "line": entry.line})).collect::<Vec<_>>(),
            "entry_points": mains.iter().map(|node| json!({"path": node.path(), "line": node.line()})).collect::<Vec<_>>(),
        });
        Reply { summary: Some(format!("{}.{in_tests}", counts.join(", "))), report: Some(report), ..Reply::new(hits) }
    }

    /// As data, and as lines of a summary.
    pub(super) fn flows_broken_by(&self, changed: &[Node<'a>], broken: &[Broken<'a>]) -> (Vec<Value>, Option<String>) {
        let mut flows = query::broken_flows(changed, self.cancelled);
        for flow in &mut flows {
            if let Some(broken) = broken.iter().find(|it| it.user == flow.changed) {
                (flow.changed, flow.before) = (broken.gone, Some((broken.user, broken.line)));
            }
        }
        let line = |flow: &BrokenFlow| match flow.before {
            Some((user, line)) => format!(
                "\n  {}, where {} ({}) uses {}",
                flow.name,
                user.qualified(),
                site(user, line),
                flow.changed.qualified()
            ),
            None => format!("\n  {}, at its start, {}", flow.name, located(flow.entry)),
        };
        let row = |flow: &BrokenFlow| {
            let (step, line) = flow.before.unwrap_or((flow.entry, flow.entry.line()));
            let step =
                json!({"path": step.path(), "line": line, "name": step.qualified(), "uses": flow.changed.qualified()});
            json!({"name": flow.name, "path": flow.entry.path(), "line": flow.entry.line(), "step": step})
        };
        let more =
            flows.len().checked_sub(LISTED_FLOWS).filter(|&more| more > 0).map(|more| format!("\n  … and {more} more"));
        let lines: String = flows.iter().take(LISTED_FLOWS).map(line).chain(more).collect();
        (
            flows.iter().map(row).collect(),
            (!flows.is_empty()).then(|| format!("It breaks {}:{lines}", counted(flows.len(), "flow"))),
        )
    }
}

/// The one that goes deepest without an error, and ends in code that runs.
fn longest_chain<'g>(start: Node<'g>, flow: &Flow<'g>) -> Option<Route<'g>> {
    let upwards =
        |last: usize| std::iter::successors(Some(last), |&at| flow.steps[at].parent).map(|at| flow.steps[at].hop);
    let rank = |&at: &usize| {
        (upwards(at).all(|hop| !hop.in_handler), !flow.steps[at].hop.node.kind().is_type(), flow.steps[at].depth)
    };
    let mut hops: Vec<_> = upwards((0..flow.steps.len()).max_by_key(rank)?).collect();
    hops.reverse();
    Some(Route { start, hops })
}
