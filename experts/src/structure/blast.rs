//! What a change would affect, by depth.

use quorum_graph::Node;
use quorum_graph::query::{self, Affected, Via};
use rustc_hash::FxHashSet;

use super::{GraphQuestion, site, sites_in};
use crate::findings::{DirectUses, Finding, Heading, Impact, Named, Site, Unanswerable};
use crate::{Candidate, Reply};

pub(super) const DEFAULT_DEPTH: u32 = 3;
/// More are counted but not listed, unless the limit asks for them.
const MAX_INDIRECT_HITS: usize = 1_000;

impl<'a> GraphQuestion<'a> {
    pub(super) fn blast_radius(&self) -> Reply {
        let changed = self.subjects.meant();
        if self.subjects.0.is_empty() {
            return Reply::of(Finding::Unanswerable(Unanswerable::NoSubject), Vec::new());
        }
        if changed.is_empty() {
            return Reply::default();
        }
        let depth = self.request.sub_query.depth.unwrap_or(DEFAULT_DEPTH);
        let spread = || {
            let affected = query::impact(&changed, depth, self.cancelled);
            (query::beyond(&changed, &affected, self.cancelled), affected)
        };
        // Not in the shared pool, where grep would wait behind both.
        let ((deeper, affected), flows) = std::thread::scope(|scope| {
            let flows = scope.spawn(|| self.flows_broken_by(&changed, &[]));
            (spread(), flows.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (direct, indirect): (Vec<&Affected>, Vec<&Affected>) = affected.iter().partition(|found| found.is_direct);
        let impact = Impact {
            deeper: deeper.len(),
            flows,
            unresolved: self.unresolved(&changed.iter().flat_map(|node| node.with_members()).collect::<Vec<_>>()),
            changed: Named::all(changed.iter().copied()),
            files: count_files(direct.iter().map(|found| found.node)),
            direct: direct_uses(&direct),
            depth,
            rings: indirect.chunk_by(|a, b| a.depth == b.depth).map(|ring| (ring[0].depth, ring.len())).collect(),
            test_files: count_files(affected.iter().map(|found| found.node).filter(|node| node.is_test())),
            deeper_test_files: count_files(deeper.into_iter().filter(|node| node.is_test())),
            by_member: self.by_member(&affected),
            published_at: published_at(&changed),
            is_exported: changed.iter().any(|node| node.is_exported()),
        };
        let is_of_files = changed.iter().all(|node| node.is_file());
        let most = MAX_INDIRECT_HITS.max(self.request.limit);
        let mut far = indirect;
        far.retain(|found| self.request.is_in_scope(found.node.path()));
        let omitted = far.len().saturating_sub(most);
        let mut hits: Vec<Candidate> =
            direct.iter().chain(far.iter().take(most)).map(|it| hit(it, is_of_files)).collect();
        hits.sort_by_key(|hit| hit.tier);
        let mut reply = Reply::of(Finding::Impact(impact), hits);
        reply.omitted = omitted;
        if affected.is_empty() {
            reply.statement.doubts = self.doubts_of_unused(&changed);
        }
        reply
    }

    fn by_member(&self, affected: &[Affected]) -> Vec<(String, usize)> {
        let repository = &self.request.context.repository;
        let is_in =
            |member: &str, found: &Affected| repository.member_of(found.node.path()).is_some_and(|it| it.0 == member);
        let count = |member: &String| (member.clone(), affected.iter().filter(|it| is_in(member, it)).count());
        repository.members().iter().map(count).collect()
    }
}

pub(super) fn hit(found: &Affected, is_of_files: bool) -> Candidate {
    let (tier, heading) = match (found.is_direct, found.via) {
        (true, Via::Imports) if !is_of_files => (3, Heading::Imports),
        (true, _) if found.node.is_test() => (2, Heading::DirectUsesInTests),
        (true, _) => (1, Heading::DirectUses),
        (false, _) => (found.depth.saturating_add(2), Heading::Depth(found.depth)),
    };
    Candidate {
        tier: Some(tier),
        heading: Some(heading),
        depth: Some(found.depth),
        via: Some(found.via),
        provenance: Some(found.provenance),
        direct: Some(found.is_direct),
        ..sites_in(found.node, found.sites.clone())
    }
}

fn count_files<'g>(nodes: impl Iterator<Item = Node<'g>>) -> usize {
    nodes.map(|node| node.file().id).collect::<FxHashSet<_>>().len()
}

fn direct_uses(direct: &[&Affected]) -> DirectUses {
    let lines = |wanted: &[Via]| {
        let matching =
            direct.iter().filter(|found| wanted.contains(if found.depth == 1 { &found.via } else { &Via::References }));
        let sites = matching.flat_map(|found| found.sites.iter().map(|line| (found.node.file().id, line)));
        sites.collect::<FxHashSet<_>>().len()
    };
    DirectUses {
        calls: lines(&[Via::Calls, Via::Dispatch, Via::Sends]),
        routes: lines(&[Via::Handles]),
        requests: lines(&[Via::Requests]),
        inheritances: lines(&[Via::Inherits]),
        others: lines(&[Via::References]),
        imports: lines(&[Via::Imports]),
    }
}

/// Where a package offers it to code that the graph can't see.
pub(super) fn published_at(changed: &[Node]) -> Vec<Site> {
    if changed.iter().all(|node| node.is_private()) {
        return Vec::new();
    }
    let outermost =
        changed.iter().map(|&node| node.ancestors().last().filter(|outer| outer.kind().is_type()).unwrap_or(node));
    let mut sites: Vec<Site> =
        outermost.flat_map(query::published_at).map(|(file, line)| site(file.node(), line)).collect();
    sites.dedup();
    sites
}
