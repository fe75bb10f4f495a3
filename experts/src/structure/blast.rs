//! What a change would affect, by depth.

use quorum_graph::Node;
use quorum_graph::query::{self, Affected, Via};
use rustc_hash::FxHashSet;

use super::{Asked, located, site, sites_in};
use crate::wording::{counted, listed};
use crate::{Candidate, Reply};

pub(super) const DEFAULT_DEPTH: u32 = 3;

impl Asked<'_> {
    pub(super) fn blast_radius(&self) -> Reply {
        let changed = self.subjects.meant();
        if changed.is_empty() {
            let summary = self
                .subjects
                .0
                .is_empty()
                .then(|| "The question names no symbol or file. Ask \"what breaks if I change NAME\".".to_owned());
            return Reply { summary, ..Reply::default() };
        }
        let depth = self.request.sub_query.depth.unwrap_or(DEFAULT_DEPTH);
        let affected = query::impact(&changed, depth, self.cancelled);
        let is_of_files = changed.iter().all(|node| node.is_file());
        let (report, unresolved) =
            self.unresolved(&changed.iter().flat_map(|node| node.with_members()).collect::<Vec<_>>());
        let (flows, flow_lines) = self.flows_broken_by(&changed, &[]);
        let mut report = report.unwrap_or_else(|| serde_json::json!({}));
        report["flows"] = flows.into();
        let (report, by_member) = (Some(report), self.by_member(&affected));
        let lines = [
            Some(verdict(&changed, &affected)),
            by_member,
            further(&affected, depth),
            flow_lines,
            self.exposure(&changed),
            unresolved,
        ];
        let mut hits: Vec<Candidate> = affected.iter().map(|found| hit(found, is_of_files)).collect();
        hits.sort_by_key(|hit| hit.tier);
        Reply { summary: Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n")), report, ..Reply::new(hits) }
    }

    fn by_member(&self, affected: &[Affected]) -> Option<String> {
        let repository = &self.request.context.repository;
        let is_in =
            |member: &str, found: &Affected| repository.member_of(found.node.path()).is_some_and(|it| it.0 == member);
        let count = |member: &String| format!("{} in {member}", affected.iter().filter(|it| is_in(member, it)).count());
        (repository.members().len() > 1)
            .then(|| format!("Affected: {}.", listed(repository.members().iter().map(count), 20)))
    }

    /// Whether code that the graph can't see may use the symbol.
    fn exposure(&self, changed: &[Node]) -> Option<String> {
        let outermost =
            changed.iter().map(|&node| node.ancestors().last().filter(|outer| outer.kind().is_type()).unwrap_or(node));
        let is_hidden = changed.iter().all(|node| node.is_private());
        let published = outermost.flat_map(query::published_at).filter(|_| !is_hidden);
        let mut sites: Vec<String> = published.map(|(file, line)| site(file.node(), line)).collect();
        sites.dedup();
        match (sites.is_empty(), changed.iter().any(|node| node.is_exported())) {
            (false, _) => Some(format!(
                "Public: it is exported at {}, so code outside this repository may break.",
                listed(sites, 4)
            )),
            (true, true) => Some("Its module exports it, but no entry point of a package names it.".to_owned()),
            (true, false) => None,
        }
    }
}

pub(super) fn hit(found: &Affected, is_of_files: bool) -> Candidate {
    let (tier, group) = match (found.is_direct, found.via) {
        (true, Via::Imports) if !is_of_files => (3, "Imports, to edit if it is renamed or moved".to_owned()),
        (true, _) if found.node.is_test() => (2, "Direct uses in tests".to_owned()),
        (true, _) => (1, "Direct uses, which may need an edit".to_owned()),
        (false, _) => {
            (found.depth.saturating_add(2), format!("Depth {}, where only behaviour may change", found.depth))
        }
    };
    Candidate {
        tier: Some(tier),
        group: Some(group),
        depth: Some(found.depth),
        via: Some(found.via),
        provenance: Some(found.provenance),
        direct: Some(found.is_direct),
        ..sites_in(found.node, found.sites.clone())
    }
}

fn verdict(changed: &[Node], affected: &[Affected]) -> String {
    let what = match changed {
        [only] => located(*only),
        several => format!(
            "{} ({})",
            counted(several.len(), if several[0].is_file() { "file" } else { "definition" }),
            listed(several.iter().map(|&node| located(node)), 4)
        ),
    };
    let direct: Vec<&Affected> = affected.iter().filter(|found| found.is_direct).collect();
    let files: FxHashSet<_> = direct.iter().map(|found| found.node.file().id).collect();
    let sites = |wanted: &dyn Fn(Via) -> bool| {
        let matching = direct.iter().filter(|found| wanted(if found.depth == 1 { found.via } else { Via::References }));
        matching
            .flat_map(|found| found.sites.iter().map(|line| (found.node.file().id, line)))
            .collect::<FxHashSet<_>>()
            .len()
    };
    let counts = [
        (sites(&|via| via <= Via::Dispatch), "call"),
        (sites(&|via| via == Via::Handles), "route"),
        (sites(&|via| via == Via::Requests), "request"),
        (sites(&|via| via == Via::Inherits), "inheritance"),
        (sites(&|via| via == Via::References), "other use"),
        (sites(&|via| via == Via::Imports), "import"),
    ];
    let counts: Vec<String> =
        counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    match counts.len() {
        0 => format!("Nothing else in this repository uses {what}."),
        _ => {
            let verb = if changed.len() == 1 { "is" } else { "are" };
            format!("{what} {verb} used directly in {}: {}.", counted(files.len(), "file"), counts.join(", "))
        }
    }
}

fn further(affected: &[Affected], depth: u32) -> Option<String> {
    let indirect: Vec<&Affected> = affected.iter().filter(|found| !found.is_direct).collect();
    let rings =
        indirect.chunk_by(|a, b| a.depth == b.depth).map(|ring| format!("{} at depth {}", ring.len(), ring[0].depth));
    let tests: FxHashSet<_> =
        affected.iter().filter(|found| found.node.is_test()).map(|found| found.node.file().id).collect();
    let tests = if tests.is_empty() {
        "No test is among them.".to_owned()
    } else {
        format!("That includes {}.", counted(tests.len(), "test file"))
    };
    match indirect.len() {
        _ if affected.is_empty() => None,
        0 if depth == 1 => Some(tests),
        0 => Some(format!("Nothing else depends on those. {tests}")),
        count => Some(format!(
            "Through those, {} may behave differently: {}. {tests}",
            counted(count, "more definition"),
            listed(rings, 6)
        )),
    }
}
