//! What is one hop from a symbol: its callers, callees, importers, implementations and other uses.

use std::collections::BTreeMap;

use quorum_classifier::{Direction, Relation};
use quorum_graph::pack::Overloads;
use quorum_graph::query::{self, Via};
use quorum_graph::{Edge, EdgeKind, Node, NodeId, Provenance};
use rustc_hash::FxHashSet;

use super::doubts::{is_special_method, may_run_unnamed};
use super::loose_ends::doubt_of;
use super::{GraphQuestion, definition, site, sites_in};
use crate::findings::{
    Callers, Doubt, Finding, Heading, Named, Neighbourhood, Neighbours, NeighboursOf, Relatives, Remark, Site,
};
use crate::{Candidate, Reply};

type Found = (Vec<Candidate>, Neighbourhood);

impl<'a> GraphQuestion<'a> {
    pub(super) fn neighbours(&self, direction: Direction) -> Reply {
        let meant = self.subjects.meant();
        if meant.is_empty() {
            return Reply::default();
        }
        // A blast radius orders its hits by depth, and these are all of its first ring.
        let is_grouped = self.request.sub_query.relation != Relation::Impact;
        let mut each = Vec::new();
        let mut hits = Vec::new();
        for (&node, place) in meant.iter().zip(0..).take_while(|_| !(self.cancelled)()) {
            let (own_hits, found) = match direction {
                Direction::Imports if node.is_file() => self.imports(node),
                Direction::Callees | Direction::Imports => self.callees(node),
                Direction::Implementations => self.implementations(node),
                Direction::Bases => self.bases(node),
                Direction::Importers => self.importers(node),
                Direction::Callers | Direction::Uses if node.is_file() => self.importers(node),
                Direction::Uses => self.uses(node),
                Direction::Callers => self.callers(node),
            };
            let subject = Named::of(node);
            for mut hit in own_hits {
                if meant.len() > 1 && is_grouped {
                    hit.tier = hit.tier.map(|tier| place * 1_000 + tier.min(999));
                    hit.heading = Some(Heading::Subject(subject.clone()));
                }
                hits.push((hit, node));
            }
            each.push(NeighboursOf { subject, found });
        }
        let is_of_uses = matches!(direction, Direction::Callers | Direction::Uses);
        let unresolved = if is_of_uses { self.unresolved(&meant) } else { None };
        let is_empty = each.iter().all(|one| one.found.is_empty());
        let mut reply =
            Reply::of(Finding::Neighbours(Neighbours { each, unresolved }), with_shared_apart(hits, is_grouped));
        if is_empty {
            reply.statement.doubts = self.doubts_of_no_neighbours(direction, &meant);
        }
        reply
    }

    fn doubts_of_no_neighbours(&self, direction: Direction, meant: &[Node<'a>]) -> Vec<Doubt> {
        let names: Vec<&str> = meant.iter().map(|node| node.name()).collect();
        let damaged = meant.iter().filter(|node| node.file().damage().is_some());
        let damaged: Vec<String> = damaged.map(|node| node.path().to_owned()).collect();
        let mut doubts = Vec::new();
        match direction {
            Direction::Callers => {
                let values: Vec<Site> = meant.iter().flat_map(|&node| self.used_as_value(node)).collect();
                if !values.is_empty() {
                    doubts.push(Doubt::UsedAsValue(values));
                }
                doubts.extend(self.doubts_of_unused(meant));
            }
            Direction::Uses => doubts.extend(self.doubts_of_unused(meant)),
            Direction::Importers => doubts.extend(doubt_of(self.unseen_uses(meant))),
            Direction::Implementations => doubts.extend(doubt_of(self.unparsed_lines(&names))),
            Direction::Callees | Direction::Imports | Direction::Bases => {
                let unknown =
                    meant.iter().flat_map(|&node| unknown_calls(node).into_iter().map(move |it| site(node, it)));
                let unknown: Vec<Site> = unknown.collect();
                if direction == Direction::Callees && !unknown.is_empty() {
                    doubts.push(Doubt::UnknownTargets(unknown));
                }
                if !damaged.is_empty() {
                    doubts.push(Doubt::PartlyParsed(damaged));
                }
            }
        }
        doubts
    }

    /// What speaks against saying that nothing uses these.
    pub(super) fn doubts_of_unused(&self, nodes: &[Node<'a>]) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let mut loose = self.unseen_uses(nodes);
        let unresolved = self.unresolved(nodes);
        let is_marked = unresolved.as_ref().is_some_and(|unresolved| unresolved.runs_unnamed);
        // A call through an interface that a class fits has an edge, and may still run the class's method.
        let open = unresolved.map(|unresolved| unresolved.sites).unwrap_or_default();
        let open: Vec<Site> = open.into_iter().filter(|site| !loose.contains(site)).collect();
        loose.splice(..0, open);
        doubts.extend(doubt_of(loose));
        if nodes.iter().any(|&node| may_run_unnamed(node)) && (is_marked || self.looks_like_hook(nodes)) {
            doubts.push(Doubt::RunsUnnamed);
        }
        doubts
    }

    /// A hook has a special name, or one that stands elsewhere too. Any other method is just unused.
    fn looks_like_hook(&self, nodes: &[Node<'a>]) -> bool {
        let names: Vec<&str> = nodes.iter().map(|node| node.name()).collect();
        let count =
            || self.haystack().occurrences(&names, |_| true).iter().map(|(_, found)| found.len()).sum::<usize>();
        nodes.iter().any(|node| is_special_method(*node)) || count() > nodes.len()
    }

    /// A hit for each definition that the edges start in, and how many sites and files that is.
    fn sources(&self, edges: impl Iterator<Item = (Edge, Option<Via>)>) -> (Vec<Candidate>, usize, usize) {
        let mut by_source: BTreeMap<NodeId, (Vec<u32>, Provenance, Option<Via>)> = BTreeMap::new();
        for (edge, via) in edges.filter(|(edge, _)| edge.is_trusted()) {
            let known = by_source.entry(edge.from).or_insert((Vec::new(), edge.provenance, via));
            known.0.push(edge.site);
            known.1 = known.1.min(edge.provenance);
            known.2 = known.2.min(via);
        }
        let files: FxHashSet<_> = by_source.keys().map(|&id| self.graph.node(id).file().id).collect();
        let hit = |(id, (lines, provenance, via)): (NodeId, (Vec<u32>, Provenance, Option<Via>))| {
            let source = self.graph.node(id);
            let tier = Some(1 + u32::from(source.is_test()));
            Candidate { tier, via, provenance: Some(provenance), ..sites_in(source, lines) }
        };
        let mut hits: Vec<Candidate> = by_source.into_iter().map(hit).collect();
        hits.sort_by_key(|hit| (hit.tier, hit.path.clone(), hit.lines.first().copied()));
        let sites = hits.iter().map(|hit| hit.lines.len()).sum();
        (hits, sites, files.len())
    }

    fn used_as_value(&self, node: Node) -> Vec<Site> {
        let values = node.incoming().filter(|edge| edge.kind == EdgeKind::References && edge.is_trusted());
        values.map(|edge| site(self.graph.node(edge.from), edge.site)).collect()
    }

    fn callers(&self, node: Node) -> Found {
        let over_http = node.incoming().filter(|edge| {
            matches!(edge.kind, EdgeKind::Handles | EdgeKind::Requests | EdgeKind::Sends | EdgeKind::Injects)
        });
        let all = query::callers(node);
        let calls = all.iter().map(|call| (call.edge, Some(call.via)));
        let (mut hits, calls, files) =
            self.sources(calls.chain(over_http.map(|edge| (edge, Some(Via::of(edge.kind))))));
        for hit in &mut hits {
            hit.depth = Some(1);
        }
        let dispatched = all.iter().find(|call| call.via == Via::Dispatch);
        let callers = Callers {
            calls,
            files,
            through: dispatched.map(|call| self.graph.node(call.edge.to).qualified()),
            used_as_value: self.used_as_value(node),
            overrides: Named::all(query::overriders(node).into_iter().map(|method| method.node)),
            is_special_method: is_special_method(node),
            is_decorated: node.is_decorated(),
        };
        (hits, Neighbourhood::Callers(callers))
    }

    fn uses(&self, node: Node) -> Found {
        let (hits, uses, files) = self.sources(node.incoming().map(|edge| (edge, None)));
        (hits, Neighbourhood::Uses { uses, files })
    }

    fn importers(&self, node: Node) -> Found {
        let imports = || node.incoming().filter(|edge| edge.kind.is_import());
        // With `import * as shop`, a file imports `shop.Cart` without an import that names it.
        let importing: FxHashSet<_> = imports().map(|edge| self.graph.node(edge.from).file().id).collect();
        let through_module = node.incoming().filter(|edge| {
            let file = self.graph.node(edge.from).file().id;
            node.parent().is_none()
                && file != node.file().id
                && !importing.contains(&file)
                && edge.provenance == Provenance::Extracted
        });
        let (hits, _, files) = self.sources(imports().chain(through_module).map(|edge| (edge, None)));
        (hits, Neighbourhood::Importers { files })
    }

    /// A hit for each definition that edges of one kind lead to from a node or from inside it.
    fn targets(&self, node: Node, kind: EdgeKind) -> Vec<Candidate> {
        let inside =
            node.file().definitions().filter(|inner| inner.ancestors().any(|outer| outer == node) || node.is_file());
        let inside = inside.chain(node.extensions().flat_map(Node::with_members));
        let mut edges: Vec<Edge> = std::iter::once(node)
            .chain(inside)
            .flat_map(Node::outgoing)
            .filter(|edge| edge.kind == kind && edge.is_trusted())
            .collect();
        edges.sort_by_key(|edge| (edge.to, edge.site));
        let mut groups: Vec<&[Edge]> = edges.chunk_by(|a, b| a.to == b.to).collect();
        groups.sort_by_key(|group| group[0].site);
        let hit = |(group, tier): (&[Edge], u32)| Candidate {
            tier: Some(tier),
            brief: true,
            remark: Some(Remark::UsedAt(group.iter().map(|edge| edge.site).collect())),
            provenance: group.iter().map(|edge| edge.provenance).min(),
            ..definition(self.graph.node(group[0].to))
        };
        groups.into_iter().zip(0..).map(hit).collect()
    }

    fn callees(&self, node: Node) -> Found {
        let hits = self.targets(node, EdgeKind::Calls);
        let count = hits.len();
        (hits, Neighbourhood::Callees { count, unknown_lines: unknown_calls(node) })
    }

    fn imports(&self, node: Node) -> Found {
        let hits = self.targets(node, EdgeKind::Imports);
        let outside = node.file().outside_imports().map(|import| import.specifier.to_owned()).collect();
        let files = hits.len();
        (hits, Neighbourhood::Imports { files, outside })
    }

    fn relatives(&self, node: Node, relatives: &[query::Subtype]) -> (Vec<Candidate>, Relatives) {
        let direct = relatives.iter().filter(|relative| relative.depth == 1).count();
        let hit = |relative: &query::Subtype| {
            let other = if relative.edge.from == relative.node.id { relative.edge.to } else { relative.edge.from };
            Candidate {
                tier: Some(relative.depth),
                depth: Some(relative.depth),
                provenance: Some(relative.edge.provenance),
                remark: (relative.depth > 1).then(|| Remark::Through(self.graph.node(other).qualified())),
                brief: true,
                ..definition(relative.node)
            }
        };
        let counts =
            Relatives { is_of_function: node.kind().is_function(), direct, indirect: relatives.len() - direct };
        (relatives.iter().map(hit).collect(), counts)
    }

    fn implementations(&self, node: Node) -> Found {
        let (hits, relatives) = self.relatives(node, &query::subtypes(node));
        let overrides = node.children().flat_map(query::overriders).map(|it| it.node);
        let is_anonymous = |it: &Node| {
            it.by_semantics(|it| it.overloads == Overloads::ByArguments)
                && it.parent().is_some_and(|it| !it.kind().is_type())
        };
        let anonymous = overrides.filter(is_anonymous).map(|it| site(it, it.line())).collect();
        (hits, Neighbourhood::Implementations { relatives, anonymous })
    }

    fn bases(&self, node: Node) -> Found {
        let (hits, relatives) = self.relatives(node, &query::overridden(node));
        (hits, Neighbourhood::Bases(relatives))
    }
}

/// The lines of its calls whose targets are unknown.
fn unknown_calls(node: Node) -> Vec<u32> {
    let is_guessed = |line: &u32| node.outgoing().any(|edge| edge.by_name && edge.is_trusted() && edge.site == *line);
    let mut lines: Vec<u32> = node.unresolved_calls().map(|call| call.site).filter(|line| !is_guessed(line)).collect();
    lines.dedup();
    lines
}

/// One definition is one hit. So one that uses several of the subjects says which it uses where.
fn with_shared_apart(hits: Vec<(Candidate, Node)>, is_grouped: bool) -> Vec<Candidate> {
    let place = |hit: &Candidate| (hit.path.clone(), hit.line, hit.name.clone());
    let mut uses: BTreeMap<_, Vec<(String, Vec<u32>)>> = BTreeMap::new();
    for (hit, subject) in &hits {
        if is_grouped && !hit.lines.is_empty() && hit.via != Some(Via::Dispatch) {
            uses.entry(place(hit)).or_default().push((subject.qualified(), hit.lines.clone()));
        }
    }
    let marked = |(hit, _): (Candidate, Node)| match uses.get(&place(&hit)).filter(|uses| uses.len() > 1) {
        Some(uses) => Candidate {
            tier: Some(0),
            heading: Some(Heading::SeveralSubjects),
            remark: Some(Remark::UsesEach(uses.clone())),
            ..hit
        },
        None => hit,
    };
    hits.into_iter().map(marked).collect()
}
