//! What is one hop from a symbol: its callers, callees, importers, implementations and other uses.

use std::collections::BTreeMap;

use quorum_classifier::Relation;
use quorum_graph::query::{self, Via};
use quorum_graph::{Edge, EdgeKind, Node, NodeId, Provenance};
use rustc_hash::FxHashSet;

use super::{Asked, definition, located, site, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

/// The definitions of a shared name that get a line of their own in the summary.
const SUMMARISED: usize = 12;

/// What was found for one definition.
struct Found {
    hits: Vec<Candidate>,
    verdict: String,
    /// Further lines, the most telling first.
    notes: Vec<String>,
}

impl Asked<'_> {
    pub(super) fn neighbours(&self) -> Reply {
        let (relation, meant) = (self.request.sub_query.relation, self.subjects.meant());
        let mut reply = Reply::default();
        let (mut lines, mut hits) = (Vec::new(), Vec::new());
        if meant.len() > 1 {
            lines.push(format!(
                "{}; answered for each. To ask about one, use its path:line.",
                counted(meant.len(), "definition")
            ));
        }
        for (&node, place) in meant.iter().zip(0..).take_while(|_| !(self.cancelled)()) {
            let found = match relation {
                Relation::Callees => self.callees(node),
                Relation::Imports => self.imports(node),
                Relation::Implementations => self.implementations(node),
                Relation::Bases => self.bases(node),
                Relation::Importers => self.importers(node),
                _ if node.is_file() => self.importers(node),
                Relation::Uses | Relation::DeadCode => self.uses(node),
                _ => self.callers(node),
            };
            for mut hit in found.hits {
                // A blast radius orders its hits by depth, and these are all of its first ring.
                if meant.len() > 1 && relation != Relation::Impact {
                    (hit.tier, hit.group) = (hit.tier.map(|tier| place * 1_000 + tier.min(999)), Some(located(node)));
                }
                hits.push((hit, node));
            }
            match (meant.len(), place as usize) {
                (1, _) => lines.extend(std::iter::once(found.verdict).chain(found.notes)),
                (_, ..SUMMARISED) => lines.push(
                    std::iter::once(found.verdict).chain(found.notes.into_iter().take(1)).collect::<Vec<_>>().join(" "),
                ),
                _ => {}
            }
        }
        reply.hits = with_shared_apart(hits, relation != Relation::Impact);
        lines.extend((meant.len() > SUMMARISED).then(|| format!("… and {} more.", meant.len() - SUMMARISED)));
        if matches!(relation, Relation::Callers | Relation::Uses | Relation::Impact | Relation::DeadCode) {
            let (report, line) = self.unresolved(&meant);
            reply.report = report;
            lines.extend(line);
        }
        reply.summary = Some(lines.join("\n")).filter(|_| !lines.is_empty());
        reply
    }

    /// A hit for each definition that the edges start in, and how many sites and files that is.
    fn sources(&self, edges: impl Iterator<Item = (Edge, Option<Via>)>) -> (Vec<Candidate>, usize, usize) {
        let mut by_source: BTreeMap<NodeId, (Vec<u32>, Provenance, Option<Via>)> = BTreeMap::new();
        for (edge, via) in edges.filter(|(edge, _)| edge.is_trusted()) {
            let known = by_source.entry(edge.from).or_insert((Vec::new(), edge.provenance, via));
            known.0.push(edge.site);
            (known.1, known.2) = (known.1.min(edge.provenance), known.2.min(via));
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

    fn callers(&self, node: Node) -> Found {
        let over_http = node.incoming().filter(|edge| matches!(edge.kind, EdgeKind::Handles | EdgeKind::Requests));
        let calls = query::callers(node).into_iter().map(|call| (call.edge, Some(call.via)));
        let (mut hits, calls, files) =
            self.sources(calls.chain(over_http.map(|edge| (edge, Some(Via::of(edge.kind))))));
        hits.iter_mut().for_each(|hit| hit.depth = Some(1));
        let base = query::callers(node)
            .into_iter()
            .find(|call| call.via == Via::Dispatch)
            .map(|call| self.graph.node(call.edge.to));
        let through = base
            .map(|base| format!(" Those marked dispatch call {}, which it overrides.", base.qualified()))
            .unwrap_or_default();
        let verdict = match calls {
            0 => format!("Nothing calls {}.", located(node)),
            _ => format!("{} of {}, in {}.{through}", counted(calls, "call"), located(node), counted(files, "file")),
        };
        let values = node.incoming().filter(|edge| edge.kind == EdgeKind::References && edge.is_trusted());
        let values: Vec<String> = values.map(|edge| site(self.graph.node(edge.from), edge.site)).collect();
        let overrides: Vec<String> = query::overriders(node).into_iter().map(|method| located(method.node)).collect();
        let notes = [
            (!values.is_empty()).then(|| format!("Used without being called at {}.", listed(values, 6))),
            (!overrides.is_empty()).then(|| format!("Overridden by {}.", listed(overrides, 4))),
            (node.name().starts_with("__") && node.kind() == quorum_graph::Kind::Method)
                .then(|| "Python also calls it by its syntax, which is followed only for `with`.".to_owned()),
            (calls == 0 && node.is_decorated()).then(|| "It is decorated, so a framework may call it.".to_owned()),
        ];
        Found { hits, verdict, notes: notes.into_iter().flatten().collect() }
    }

    fn uses(&self, node: Node) -> Found {
        let (hits, uses, files) = self.sources(node.incoming().map(|edge| (edge, None)));
        let verdict = format!("{} of {}, in {}.", counted(uses, "use"), located(node), counted(files, "file"));
        Found { hits, verdict, notes: Vec::new() }
    }

    fn importers(&self, node: Node) -> Found {
        let imports = node.incoming().filter(|edge| edge.kind.is_import());
        // With `import * as shop`, a file imports `shop.Cart` without an import that names it.
        let importing: FxHashSet<_> = node
            .incoming()
            .filter(|edge| edge.kind.is_import())
            .map(|edge| self.graph.node(edge.from).file().id)
            .collect();
        let through_module = node.incoming().filter(|edge| {
            let file = self.graph.node(edge.from).file().id;
            node.parent().is_none()
                && file != node.file().id
                && !importing.contains(&file)
                && edge.provenance == Provenance::Extracted
        });
        let (hits, _, files) = self.sources(imports.chain(through_module).map(|edge| (edge, None)));
        let verdict = format!("{} is imported by {}.", located(node), counted(files, "file"));
        Found { hits, verdict, notes: Vec::new() }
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
            detail: Some(format!("at {}", listed(group.iter().map(|edge| edge.site.to_string()), 5))),
            provenance: group.iter().map(|edge| edge.provenance).min(),
            ..definition(self.graph.node(group[0].to))
        };
        groups.into_iter().zip(0..).map(hit).collect()
    }

    fn callees(&self, node: Node) -> Found {
        let hits = self.targets(node, EdgeKind::Calls);
        let verdict = format!("{} calls {} in this repository.", located(node), counted(hits.len(), "definition"));
        let is_guessed =
            |line: &u32| node.outgoing().any(|edge| edge.by_name && edge.is_trusted() && edge.site == *line);
        let mut unknown: Vec<u32> =
            node.unresolved_calls().map(|call| call.site).filter(|line| !is_guessed(line)).collect();
        unknown.dedup();
        let note = (!unknown.is_empty()).then(|| {
            format!("Calls with unknown targets are on lines {}.", listed(unknown.iter().map(u32::to_string), 10))
        });
        Found { hits, verdict, notes: note.into_iter().collect() }
    }

    fn imports(&self, node: Node) -> Found {
        if !node.is_file() {
            return self.callees(node);
        }
        let hits = self.targets(node, EdgeKind::Imports);
        let verdict = format!("{} imports {} of this repository.", node.path(), counted(hits.len(), "file"));
        let outside: Vec<String> = node.file().outside_imports().map(|import| import.specifier.to_owned()).collect();
        Found {
            hits,
            verdict,
            notes: (!outside.is_empty())
                .then(|| format!("From outside it: {}.", listed(outside, 20)))
                .into_iter()
                .collect(),
        }
    }

    fn relatives(&self, relatives: Vec<query::Subtype>, indirect: &str) -> (Vec<Candidate>, String) {
        let direct = relatives.iter().filter(|relative| relative.depth == 1).count();
        let hit = |relative: &query::Subtype| {
            let other = if relative.edge.from == relative.node.id { relative.edge.to } else { relative.edge.from };
            Candidate {
                tier: Some(relative.depth),
                depth: Some(relative.depth),
                provenance: Some(relative.edge.provenance),
                detail: (relative.depth > 1).then(|| format!("through {}", self.graph.node(other).qualified())),
                brief: true,
                ..definition(relative.node)
            }
        };
        let more = if relatives.len() > direct {
            format!(", and {} {indirect}", relatives.len() - direct)
        } else {
            String::new()
        };
        (relatives.iter().map(hit).collect(), format!("{direct} directly{more}"))
    }

    fn implementations(&self, node: Node) -> Found {
        let (hits, counts) = self.relatives(query::subtypes(node), "through those");
        let verb = if node.kind().is_function() { "override" } else { "extend or implement" };
        let verdict = match hits.len() {
            0 => format!("Nothing is declared to {verb} {}.", located(node)),
            _ => format!("These {verb} {}: {counts}.", located(node)),
        };
        let overrides = node.children().flat_map(query::overriders).map(|it| it.node);
        let is_anonymous =
            |it: &Node| it.path().ends_with(".java") && it.parent().is_some_and(|it| !it.kind().is_type());
        let anonymous: Vec<String> = overrides.filter(is_anonymous).map(|it| site(it, it.line())).collect();
        let note = (!anonymous.is_empty())
            .then(|| format!("Anonymous classes override its methods at {}.", listed(anonymous, 8)));
        Found { hits, verdict, notes: note.into_iter().collect() }
    }

    fn bases(&self, node: Node) -> Found {
        let (hits, counts) = self.relatives(query::overridden(node), "through those");
        let verb = if node.kind().is_function() { "overrides" } else { "extends or implements" };
        let verdict = match hits.len() {
            0 => format!("{} {verb} nothing in this repository.", located(node)),
            _ => format!("{} {verb} these: {counts}.", located(node)),
        };
        Found { hits, verdict, notes: Vec::new() }
    }
}

/// One definition is one hit. So one that uses several of the subjects says which it uses where.
fn with_shared_apart(hits: Vec<(Candidate, Node)>, is_grouped: bool) -> Vec<Candidate> {
    let place = |hit: &Candidate| (hit.path.clone(), hit.line, hit.name.clone());
    let mut uses: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (hit, subject) in
        hits.iter().filter(|(hit, _)| is_grouped && !hit.lines.is_empty() && hit.via != Some(Via::Dispatch))
    {
        uses.entry(place(hit)).or_default().push(format!(
            "{} at {}",
            subject.qualified(),
            listed(hit.lines.iter().map(u32::to_string), 5)
        ));
    }
    let marked = |(hit, _): (Candidate, Node)| match uses.get(&place(&hit)).filter(|uses| uses.len() > 1) {
        Some(uses) => {
            Candidate { tier: Some(0), group: Some("Several of them".to_owned()), detail: Some(uses.join("; ")), ..hit }
        }
        None => hit,
    };
    hits.into_iter().map(marked).collect()
}
