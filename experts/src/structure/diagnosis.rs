//! How sure the graph is, and what a reviewer should look at first.

use std::collections::BTreeMap;

use quorum_graph::{Edge, EdgeKind, Name, Node, NodeId, Provenance, Unresolved};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{Asked, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

const AMBIGUOUS: (u32, &str) = (0, "AMBIGUOUS: one of a few candidates, and left out of answers");
const BY_NAME: (u32, &str) = (1, "INFERRED from a name that only one definition has");
const DANGLING: (u32, &str) = (2, "Dangling imports, of files that are not there");
const BY_TYPE: (u32, &str) = (3, "INFERRED rather than declared");
const IN_PROSE: (u32, &str) = (4, "INFERRED from a name in a document");

impl Asked<'_> {
    pub(super) fn diagnosis(&self) -> Reply {
        let in_scope: Vec<bool> = self.graph.files().map(|file| self.is_wanted(file)).collect();
        let is_wanted = |node| in_scope[self.graph.node(node).file().id.0 as usize];
        let edges: Vec<Edge> = self.graph.edges().filter(|edge| is_wanted(edge.from)).collect();
        let with = |provenance| edges.iter().filter(|edge| edge.provenance == provenance).count();
        let [extracted, inferred, ambiguous] =
            [Provenance::Extracted, Provenance::Inferred, Provenance::Ambiguous].map(with);
        let mut by_kind: BTreeMap<&str, usize> = BTreeMap::new();
        edges.iter().for_each(|edge| *by_kind.entry(edge.kind.as_str()).or_default() += 1);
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
        doubtful.sort_by_key(|&((tier, _), edge)| (tier, self.graph.node(edge.from).file().is_auxiliary()));
        let mut hits = self.review_hits(&doubtful);
        dangling.sort_by_key(|import| self.graph.file(import.file).is_auxiliary());
        for import in &dangling {
            let (tier, group) = (Some(DANGLING.0), Some(DANGLING.1.to_owned()));
            hits.push(Candidate { tier, group, ..sites_in(self.graph.file(import.file).node(), vec![import.line]) });
        }
        hits.sort_by_key(|hit| hit.tier);

        let summary = [
            format!(
                "{}: {extracted} EXTRACTED, {inferred} INFERRED, {ambiguous} AMBIGUOUS.",
                counted(edges.len(), "edge")
            ),
            format!("By kind: {}.", listed(by_kind.iter().map(|(kind, count)| format!("{count} {kind}")), usize::MAX)),
            format!(
                "{}. {} between a pair that another already joins. {}, from recursion.",
                counted(dangling.len(), "dangling import"),
                counted(collapsed, "collapsed edge"),
                counted(loops, "self edge")
            ),
            format!(
                "{}: {of_values} of a variable or a parameter, {} of a method on a value of unknown type.",
                counted(open.len(), "unresolved call"),
                open.len() - of_values
            ),
        ];
        let summary = &summary[..summary.len() - usize::from(self.graph.is_foreign())];
        let entry = |&(_, edge): &(_, &Edge)| {
            let [from, to] = [edge.from, edge.to].map(|id| self.graph.node(id));
            json!({"provenance": edge.provenance, "kind": edge.kind.as_str(), "path": from.path(), "line": edge.site, "from": from.qualified(), "to": format!("{}:{}", to.path(), to.qualified())})
        };
        let dangling_entry = |import: &quorum_graph::OutsideImport| json!({"path": self.graph.file(import.file).path(), "line": import.line, "specifier": import.specifier});
        let open_entry =
            |call: &quorum_graph::UnresolvedCall| json!({"path": self.graph.node(call.from).path(), "line": call.site});
        let report = json!({
            "edges": edges.len(),
            "by_provenance": {"EXTRACTED": extracted, "INFERRED": inferred, "AMBIGUOUS": ambiguous},
            "by_kind": by_kind,
            "dangling_imports": dangling.iter().map(dangling_entry).collect::<Vec<Value>>(),
            "collapsed_edges": collapsed,
            "self_edges": loops,
            "unresolved_calls": open.len(),
            "unresolved_sites": open.iter().take(self.request.limit).map(open_entry).collect::<Vec<Value>>(),
            "review": doubtful.iter().take(self.request.limit).map(entry).collect::<Vec<Value>>(),
        });
        Reply { summary: Some(summary.join("\n")), report: Some(report), ..Reply::new(hits) }
    }

    /// A hit for each definition, under the heading of its most doubtful edge.
    fn review_hits(&self, doubtful: &[((u32, &str), &Edge)]) -> Vec<Candidate> {
        let mut by_source: FxHashMap<NodeId, Vec<&Edge>> = FxHashMap::default();
        doubtful.iter().for_each(|(_, edge)| by_source.entry(edge.from).or_default().push(edge));
        let hit = |&((tier, group), first): &((u32, &str), &Edge)| {
            let mut edges = by_source.remove(&first.from)?;
            edges.sort();
            let lines: Vec<&[&Edge]> = edges.chunk_by(|a, b| a.site == b.site).collect();
            let on_line = |edges: &&[&Edge]| {
                let targets = edges.iter().map(|edge| short_name(self.graph.node(edge.to))).collect::<Vec<_>>();
                let is_choice = edges.iter().all(|edge| edge.provenance == Provenance::Ambiguous);
                let line = if lines.len() > 1 { format!("line {} ", edges[0].site) } else { String::new() };
                let tag = if is_choice || first.provenance != Provenance::Ambiguous { "" } else { " (INFERRED)" };
                format!("{line}to {}{tag}", targets.join(if is_choice { " or " } else { " and " }))
            };
            Some(Candidate {
                tier: Some(tier),
                group: Some(group.to_owned()),
                detail: Some(listed(lines.iter().map(on_line), 4)),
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

fn doubt(edge: &Edge) -> Option<(u32, &'static str)> {
    match edge.provenance {
        Provenance::Extracted => None,
        _ if edge.kind == EdgeKind::Cites => Some(IN_PROSE),
        Provenance::Inferred => Some(if edge.by_name { BY_NAME } else { BY_TYPE }),
        Provenance::Ambiguous => Some(AMBIGUOUS),
    }
}
