//! Entry points: which there are, what each runs, and which a change breaks.

use quorum_graph::pack::Typing;
use quorum_graph::query::{self, BrokenFlow, Flow, Route};
use quorum_graph::{Entry, Kind, Language, Node};

use super::{GraphQuestion, definition, paths, site, sites_in};
use crate::change::Broken;
use crate::findings::{
    self, BrokenStep, Doubt, EntryPoints, Finding, FlowEntry, Heading, Named, NamedSite, Remark, Site,
};
use crate::{Candidate, Reply};

/// With no depth asked for, a flow goes as deep as it can while it has no more steps than this.
const READABLE_STEPS: usize = 25;
const DEPTHS: std::ops::RangeInclusive<u32> = 2..=10;
const BODIES: usize = 5;

impl<'a> GraphQuestion<'a> {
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
                && node
                    .parent()
                    .is_some_and(|it| it.kind() == Kind::Class && it.by_semantics(|it| it.typing == Typing::Duck))
                && verb.is_some_and(|verb| verb != "ANY" && !verb.eq_ignore_ascii_case(node.name()))
        };
        let within = |depth| (query::flow(start, depth, &is_other_verb, self.cancelled), depth);
        let readable = || DEPTHS.map(within).take_while(|(flow, _)| flow.steps.len() <= READABLE_STEPS).last();
        let (flow, depth) =
            self.request.sub_query.depth.map(within).or_else(readable).unwrap_or_else(|| within(*DEPTHS.start()));

        let mut hits = vec![Candidate { tier: Some(0), ..definition(start) }];
        if let Some((file, line)) = entry_of(start).and_then(|entry| entry.registration) {
            let heading = Some(Heading::Role(findings::Role::Registers));
            hits.push(Candidate {
                tier: Some(0),
                heading,
                ..sites_in(self.graph.file(file).owners()(line), vec![line])
            });
        }
        for (step, place) in flow.steps.iter().zip(1..) {
            let from = step.parent.map_or(start, |parent| flow.steps[parent].hop.node);
            let remark = Remark::Step {
                number: place,
                from: if step.hop.site.is_some() { from.name().to_owned() } else { from.qualified() },
                line: step.hop.site,
                is_after_error: step.hop.in_handler,
            };
            hits.push(Candidate {
                tier: Some(place),
                depth: Some(step.depth),
                via: Some(step.hop.via),
                provenance: Some(step.hop.provenance),
                remark: Some(remark),
                brief: place as usize > BODIES || step.hop.node.kind().is_type(),
                ..definition(step.hop.node)
            });
        }
        let entry = entry_of(start).map(|entry| FlowEntry {
            name: entry.name(),
            inline_at: (start.kind() == Kind::Route).then(|| site(start, entry.line)),
        });
        let dynamic_calls: Vec<Site> = flow.dynamic.iter().map(|&(node, line)| site(node, line)).collect();
        let doubt =
            (flow.steps.is_empty() && !dynamic_calls.is_empty()).then(|| Doubt::UnknownTargets(dynamic_calls.clone()));
        let finding = findings::Flow {
            dynamic_calls,
            start: Named::of(start),
            entry,
            steps: flow.steps.len(),
            cut_at: flow.is_cut.then_some(depth),
            namesakes: Named::all(starts.iter().copied().filter(|&it| it != start)),
        };
        let mut reply = Reply::of(Finding::Flow(finding), hits);
        reply.statement.doubts.extend(doubt);
        reply.paths = longest_chain(start, &flow).map(|chain| paths::reply_for(&chain).paths).unwrap_or_default();
        reply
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
        let mut sections = [(Heading::Routes, &routes), (Heading::Commands, &commands)];
        if self.request.sub_query.words.iter().any(|word| word.to_lowercase().ends_with("commands")) {
            sections.reverse();
        }
        for (heading, entries) in sections {
            for (node, _) in entries {
                let served = entries.iter().filter(|(other, _)| other == node);
                let names: Vec<String> = served.map(|(_, entry)| entry.name()).collect();
                hits.push(Candidate {
                    tier: Some(hits.len() as u32),
                    heading: Some(heading.clone()),
                    remark: (names != [node.name()]).then_some(Remark::Serves(names)),
                    ..sites_in(*node, vec![node.line()])
                });
            }
        }
        let tier = Some(hits.len() as u32);
        hits.extend(mains.iter().map(|&it| Candidate {
            tier,
            heading: Some(Heading::Programs),
            brief: true,
            ..definition(it)
        }));
        let row = |(node, entry): &&(Node, Entry)| {
            let handles = node.outgoing().find(|edge| edge.kind == quorum_graph::EdgeKind::Handles && !edge.by_name);
            let handler =
                if node.kind() == Kind::Route { handles.map(|edge| self.graph.node(edge.to)) } else { Some(*node) };
            findings::Route {
                method: entry.method.clone(),
                route: entry.path.clone(),
                path: node.path().to_owned(),
                line: entry.line,
                handler: handler.map(Node::qualified),
            }
        };
        let command = |(node, entry): &&(Node, Entry)| NamedSite {
            name: entry.path.clone(),
            path: node.path().to_owned(),
            line: entry.line,
        };
        let finding = EntryPoints {
            routes: routes.iter().map(row).collect(),
            commands: commands.iter().map(command).collect(),
            entry_points: mains.iter().map(|&node| site(node, node.line())).collect(),
            in_tests: tests.len(),
        };
        let mut reply = Reply::of(Finding::EntryPoints(finding), hits);
        reply.statement.doubts.extend(self.doubt_of_frameworks());
        reply
    }

    fn doubt_of_frameworks(&self) -> Option<Doubt> {
        let mut packages = Vec::new();
        for import in self.graph.outside_imports() {
            let file = self.graph.file(import.file);
            let Some(family) = file.language().and_then(Language::family).filter(|_| !file.is_auxiliary()) else {
                continue;
            };
            let is_imported = |package: &&String| {
                let rest = import.specifier.strip_prefix(package.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':']))
            };
            packages
                .extend(quorum_graph::frameworks_without_rules(family).iter().filter(is_imported).map(String::as_str));
        }
        packages.sort_unstable();
        packages.dedup();
        (!packages.is_empty()).then_some(Doubt::UnknownFrameworks(packages))
    }

    pub(super) fn flows_broken_by(&self, changed: &[Node<'a>], broken: &[Broken<'a>]) -> Vec<findings::BrokenFlow> {
        let row = |mut flow: BrokenFlow<'a>| {
            if let Some(broken) = broken.iter().find(|it| it.user == flow.changed) {
                flow.changed = broken.gone;
                flow.before = Some((broken.user, broken.line));
            }
            let (step, line) = flow.before.unwrap_or((flow.entry, flow.entry.line()));
            let name = step.qualified();
            let uses = flow.changed.qualified();
            findings::BrokenFlow {
                path: flow.entry.path().to_owned(),
                line: flow.entry.line(),
                step: BrokenStep { path: step.path().to_owned(), line, name, uses },
                is_at_start: flow.before.is_none(),
                name: flow.name,
            }
        };
        query::broken_flows(changed, self.cancelled).into_iter().map(row).collect()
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
