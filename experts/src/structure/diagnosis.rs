//! How sure the graph is, and what a reviewer should look at first.

use std::collections::BTreeMap;

use quorum_graph::{Edge, EdgeKind, Provenance, Unresolved};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::{Asked, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

const AMBIGUOUS: (u32, &str) = (0, "AMBIGUOUS: one of a few candidates, and left out of answers");
const BY_NAME: (u32, &str) = (1, "INFERRED from a name that only one definition has");
const DANGLING: (u32, &str) = (2, "Dangling imports, of files that are not there");
const BY_TYPE: (u32, &str) = (3, "INFERRED from a type that is not declared");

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
        let dangling: Vec<_> = self
            .graph
            .outside_imports()
            .filter(|import| import.is_dangling && in_scope[import.file.0 as usize])
            .collect();
        let guessed: FxHashSet<_> =
            edges.iter().filter(|edge| edge.by_name && edge.is_trusted()).map(|edge| (edge.from, edge.site)).collect();
        let open: Vec<_> = self
            .graph
            .unresolved_calls()
            .filter(|call| is_wanted(call.from) && !guessed.contains(&(call.from, call.site)))
            .collect();
        let of_values = open.iter().filter(|call| call.why == Unresolved::Value).count();

        let mut doubtful: Vec<(_, &Edge)> = edges.iter().filter_map(|edge| Some((doubt(edge)?, edge))).collect();
        doubtful.sort_by_key(|&((tier, _), edge)| (tier, self.graph.node(edge.from).file().is_auxiliary()));
        let mut hits = self.review_hits(&doubtful);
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
        let entry = |&(_, edge): &(_, &Edge)| {
            let [from, to] = [edge.from, edge.to].map(|id| self.graph.node(id));
            json!({"provenance": edge.provenance, "kind": edge.kind.as_str(), "path": from.path(), "line": edge.site, "from": from.qualified(), "to": format!("{}:{}", to.path(), to.qualified())})
        };
        let dangling_entry = |import: &quorum_graph::OutsideImport| json!({"path": self.graph.file(import.file).path(), "line": import.line, "specifier": import.specifier});
        let report = json!({
            "edges": edges.len(),
            "by_provenance": {"EXTRACTED": extracted, "INFERRED": inferred, "AMBIGUOUS": ambiguous},
            "by_kind": by_kind,
            "dangling_imports": dangling.iter().map(dangling_entry).collect::<Vec<Value>>(),
            "collapsed_edges": collapsed,
            "self_edges": loops,
            "unresolved_calls": open.len(),
            "review": doubtful.iter().take(self.request.limit).map(entry).collect::<Vec<Value>>(),
        });
        Reply { summary: Some(summary.join("\n")), report: Some(report), ..Reply::new(hits) }
    }

    /// A hit for each definition, with its most doubtful edges.
    fn review_hits(&self, doubtful: &[((u32, &str), &Edge)]) -> Vec<Candidate> {
        let mut seen = FxHashSet::default();
        let runs =
            doubtful.chunk_by(|a, b| (a.0, a.1.from) == (b.0, b.1.from)).filter(|run| seen.insert(run[0].1.from));
        let hit = |run: &[((u32, &str), &Edge)]| {
            let ((tier, group), first) = run[0];
            let mut targets: Vec<String> = run.iter().map(|(_, edge)| self.graph.node(edge.to).qualified()).collect();
            targets.sort();
            targets.dedup();
            Candidate {
                tier: Some(tier),
                group: Some(group.to_owned()),
                detail: Some(format!("to {}", listed(targets, 3))),
                provenance: Some(first.provenance),
                ..sites_in(self.graph.node(first.from), run.iter().map(|(_, edge)| edge.site).collect())
            }
        };
        runs.map(hit).collect()
    }
}

fn doubt(edge: &Edge) -> Option<(u32, &'static str)> {
    match edge.provenance {
        _ if edge.kind == EdgeKind::Cites => None,
        Provenance::Extracted => None,
        Provenance::Inferred => Some(if edge.by_name { BY_NAME } else { BY_TYPE }),
        Provenance::Ambiguous => Some(AMBIGUOUS),
    }
}
