//! How sure the graph is, and what a reviewer should look at first.

use std::collections::BTreeMap;

use quorum_graph::{Edge, EdgeKind, Name, Node, NodeId, Provenance, Unresolved};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{GraphQuestion, site, sites_in};
use crate::findings::{DanglingImport, Diagnosis, DoubtfulEdge, Finding, Heading, Remark, Review, Targets};
use crate::{Candidate, Reply};

impl GraphQuestion<'_> {
    pub(super) fn diagnosis(&self) -> Reply {
        let in_scope: Vec<bool> = self.graph.files().map(|file| self.is_wanted(file)).collect();
        let is_wanted = |node| in_scope[self.graph.node(node).file().id.0 as usize];
        let edges: Vec<Edge> = self.graph.edges().filter(|edge| is_wanted(edge.from)).collect();
        let with = |provenance| edges.iter().filter(|edge| edge.provenance == provenance).count();
        let by_provenance = [Provenance::Extracted, Provenance::Inferred, Provenance::Ambiguous]
            .map(|provenance| (provenance.as_str(), with(provenance)));
        let mut by_kind: BTreeMap<&'static str, usize> = BTreeMap::new();
        for edge in &edges {
            *by_kind.entry(edge.kind.as_str()).or_default() += 1;
        }
        let collapsed = edges.len()
            - edges.iter().map(|edge| (edge.from, edge.to, edge.kind.as_str())).collect::<FxHashSet<_>>().len();
        let loops = edges.iter().filter(|edge| edge.from == edge.to).count();
        let mut dangling: Vec<_> = self
            .graph
            .outside_imports()
            .filter(|import| import.is_dangling && in_scope[import.file.0 as usize])
            .collect();
        let guessed: FxHashSet<_> =
            edges.iter().filter(|edge| edge.by_name && edge.is_trusted()).map(|edge| (edge.from, edge.site)).collect();
        // A method that nothing here defines is known to be outside, whatever its receiver is.
        let our_names: FxHashSet<Name> = self.graph.nodes().map(|node| Name::of(node.name())).collect();
        let open: Vec<_> = self
            .graph
            .unresolved_calls()
            .filter(|call| is_wanted(call.from) && !guessed.contains(&(call.from, call.site)))
            .filter(|call| call.why == Unresolved::Value || call.name.is_some_and(|name| our_names.contains(&name)))
            .collect();
        let of_values = open.iter().filter(|call| call.why == Unresolved::Value).count();

        let mut doubtful: Vec<(_, &Edge)> = edges.iter().filter_map(|edge| Some((doubt(edge)?, edge))).collect();
        doubtful.sort_by_key(|&(review, edge)| (review, self.graph.node(edge.from).file().is_auxiliary()));
        let mut hits = self.review_hits(&doubtful);
        dangling.sort_by_key(|import| self.graph.file(import.file).is_auxiliary());
        for import in &dangling {
            let tier = Some(Review::Dangling as u32);
            let heading = Some(Heading::Review(Review::Dangling));
            hits.push(Candidate { tier, heading, ..sites_in(self.graph.file(import.file).node(), vec![import.line]) });
        }
        hits.sort_by_key(|hit| hit.tier);

        let entry = |&(_, edge): &(_, &Edge)| {
            let [from, to] = [edge.from, edge.to].map(|id| self.graph.node(id));
            DoubtfulEdge {
                provenance: edge.provenance,
                kind: edge.kind.as_str(),
                path: from.path().to_owned(),
                line: edge.site,
                from: from.qualified(),
                to: format!("{}:{}", to.path(), to.qualified()),
            }
        };
        let dangling_entry = |import: &quorum_graph::OutsideImport| DanglingImport {
            path: self.graph.file(import.file).path().to_owned(),
            line: import.line,
            specifier: import.specifier.to_owned(),
        };
        let listed_open = open.iter().take(self.request.limit);
        let diagnosis = Diagnosis {
            edges: edges.len(),
            by_provenance: by_provenance.into(),
            by_kind,
            dangling_imports: dangling.iter().map(dangling_entry).collect(),
            collapsed_edges: collapsed,
            self_edges: loops,
            unresolved_calls: open.len(),
            unresolved_sites: listed_open.map(|call| site(self.graph.node(call.from), call.site)).collect(),
            review: doubtful.iter().take(self.request.limit).map(entry).collect(),
            calls_of_values: (!self.graph.is_foreign()).then_some(of_values),
        };
        Reply::of(Finding::Diagnosis(Box::new(diagnosis)), hits)
    }

    /// A hit for each definition, under the heading of its most doubtful edge.
    fn review_hits(&self, doubtful: &[(Review, &Edge)]) -> Vec<Candidate> {
        let mut by_source: FxHashMap<NodeId, Vec<&Edge>> = FxHashMap::default();
        for (_, edge) in doubtful {
            by_source.entry(edge.from).or_default().push(edge);
        }
        let targets = |edges: &[&Edge]| Targets {
            line: edges[0].site,
            names: edges.iter().map(|edge| short_name(self.graph.node(edge.to))).collect(),
            is_choice: edges.iter().all(|edge| edge.provenance == Provenance::Ambiguous),
        };
        let hit = |&(review, first): &(Review, &Edge)| {
            let mut edges = by_source.remove(&first.from)?;
            edges.sort();
            Some(Candidate {
                tier: Some(review as u32),
                heading: Some(Heading::Review(review)),
                remark: Some(Remark::Targets(edges.chunk_by(|a, b| a.site == b.site).map(targets).collect())),
                provenance: Some(first.provenance),
                ..sites_in(self.graph.node(first.from), edges.iter().map(|edge| edge.site).collect())
            })
        };
        doubtful.iter().filter_map(hit).collect()
    }
}

/// The last two parts of its name.
fn short_name(node: Node) -> String {
    node.parent().map_or_else(|| node.name().to_owned(), |parent| format!("{}.{}", parent.name(), node.name()))
}

fn doubt(edge: &Edge) -> Option<Review> {
    match edge.provenance {
        Provenance::Extracted => None,
        _ if edge.kind == EdgeKind::Cites => Some(Review::InProse),
        Provenance::Inferred => Some(if edge.by_name { Review::ByName } else { Review::ByType }),
        Provenance::Ambiguous => Some(Review::Ambiguous),
    }
}
