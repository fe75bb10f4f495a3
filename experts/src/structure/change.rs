//! What the working tree's changes affect, and how risky they are.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use quorum_classifier::Relation;
use quorum_graph::query::{self, Affected, Via};
use quorum_graph::{EdgeKind, Kind, Node};

use super::loose_ends::{Sight, doubt_of, is_distinctive, name_of_deleted};
use super::{GraphQuestion, blast};
use crate::change::{Base, Broken, Changed, Diff};
use crate::findings::{
    Caution, Change, ChangeKind, ChangedDefinition, Doubt, Finding, Heading, Named, Remark, Risk, RiskLevel, Site,
    Tested, Used,
};
use crate::tally::tally;
use crate::{Candidate, Item, Reply};

/// A change that more definitions or flows than this depend on is of medium risk at least.
const MANY: usize = 20;
/// So many names are searched for at a time.
const NAMES_A_SEARCH: usize = 200;

impl<'a> GraphQuestion<'a> {
    pub(crate) fn change(&self, base: &Base, diff: &Diff<'a>) -> Reply {
        let is_seen = |path: &str| {
            diff.symbols.iter().any(|it| it.node.path() == path || it.gone.is_some_and(|gone| gone.path() == path))
        };
        let unseen = diff.files.keys().filter(|path| !is_seen(path)).map(|path| (*path).to_owned());
        let other_files: Vec<String> = unseen.chain(base.unread.iter().cloned()).collect();
        let broken = diff.broken();
        let mut under_test: Vec<Node> =
            present(diff, ChangeKind::Added).chain(broken.iter().map(|it| it.user)).collect();
        under_test.extend(diff.loaders());
        let tested = Tested::Changes {
            base: base.name.clone(),
            definitions: diff.symbols.len(),
            other_files: other_files.clone(),
        };
        let tests = self.test_plan(&under_test, tested);

        let mut reply = if self.request.sub_query.relation == Relation::Tests {
            let mut reply = tests.into_reply();
            // A test may load any file that is no prose.
            let unfollowed =
                other_files.iter().filter(|path| matches!(self.sight(path), Sight::Unparsed | Sight::Data));
            let unfollowed: Vec<String> = unfollowed.cloned().collect();
            if reply.statement.is_negative() && !unfollowed.is_empty() {
                reply.statement.doubts.push(Doubt::NotFollowed(unfollowed));
            }
            reply
        } else {
            Reply { tests: Some(tests.items()), ..self.risk(base, diff, &broken, other_files, tests.finding) }
        };
        reply.changed = Some(diff.symbols.iter().map(item).collect());
        reply.cautions.clone_from(&base.cautions);
        reply
    }

    fn risk(
        &self,
        base: &Base,
        diff: &Diff<'a>,
        broken: &[Broken<'a>],
        other_files: Vec<String>,
        tests: crate::findings::Tests,
    ) -> Reply {
        let depth = self.request.sub_query.depth.unwrap_or(blast::DEFAULT_DEPTH);
        let edited: Vec<Node> = present(diff, ChangeKind::Body).collect();
        let users = broken.iter().filter(|it| it.via != Via::Imports).map(|it| it.user);
        let seeds: Vec<Node> = edited.iter().copied().chain(users).collect();
        let affected = self.affected_by(&edited, broken, depth);
        let loose_ends = self.old_names_left(diff, broken);

        let mut hits = Vec::new();
        let stale = self.add_direct_hits(&mut hits, broken, diff);
        hits.extend(loose_ends.iter().map(loose_hit));
        let shown = affected.iter().filter(|found| found.via != Via::Imports || found.through.is_file());
        hits.extend(shown.map(|found| rest_hit(found, diff)));
        hits.sort_by_key(|hit| hit.tier);

        let is_tested = LazyCell::new(|| query::tested(self.graph, self.cancelled));
        let is_untested = |node: &&Node| {
            !node.is_file() && !is_tested[node.id.0 as usize] && node.incoming().any(|edge| edge.is_trusted())
        };
        let untested = edited.iter().filter(is_untested).count();
        let dependents =
            affected.iter().map(|it| it.node).chain(broken.iter().map(|it| it.user).filter(|it| !it.is_file()));
        let dependents = dependents.map(|node| node.id).collect::<BTreeSet<_>>().len();
        let no_longer_served = diff.lost_entries();
        let is_broken = broken.len() + stale > 0;
        let doubts = if is_broken { Vec::new() } else { self.doubts_of_safety(base, diff, &loose_ends) };
        let flows = self.flows_broken_by(&seeds, broken);
        let level = if is_broken {
            RiskLevel::High
        } else if dependents.max(flows.len()) > MANY
            || untested > 0
            || !no_longer_served.is_empty()
            || !doubts.is_empty()
        {
            RiskLevel::Medium
        } else {
            RiskLevel::Low
        };

        let folder = |node: Node<'a>| node.path().rsplit_once('/').map_or(".", |(folder, _)| folder);
        let in_product = affected.iter().map(|it| it.node).chain(seeds.iter().copied()).filter(|it| !it.is_test());
        let modules = tally(in_product.map(folder));
        let change = Change {
            base: base.name.clone(),
            risk: Risk {
                level,
                uses_of_removed: broken.len(),
                untouched_uses_of_signatures: stale,
                dependents,
                untested,
                loose_ends: loose_ends.len(),
            },
            deeper: query::beyond(&seeds, &affected, self.cancelled).len(),
            modules: modules.iter().map(|(folder, _)| (*folder).to_owned()).collect(),
            flows,
            no_longer_served,
            documents: self.documents(diff).into_iter().map(|(path, line)| Site::new(path, line)).collect(),
            other_files,
            tests,
            definitions: diff.symbols.iter().map(changed_definition).collect(),
            module_sizes: modules.iter().map(|(_, count)| *count).collect(),
            depth,
        };
        let mut reply = Reply::of(Finding::Change(Box::new(change)), hits);
        reply.statement.doubts = doubts;
        reply
    }

    /// The lines that still hold a name which is gone, and that the graph can't place.
    fn old_names_left(&self, diff: &Diff<'a>, broken: &[Broken]) -> Vec<Site> {
        let gone = diff.symbols.iter().filter(|it| it.change != ChangeKind::Moved).filter_map(|it| it.gone);
        let gone = gone.filter(|node| !node.is_file() && node.kind() != Kind::Route && !node.is_test());
        let mut words: BTreeSet<&str> = diff.lost_words().into_iter().filter(|word| is_distinctive(word)).collect();
        if !words.is_empty() {
            for node in self.graph.nodes().filter(|node| node.kind() != Kind::Field) {
                words.remove(node.name());
            }
        }
        words.extend(gone.map(Node::name));
        let deleted = diff.files.keys().filter(|path| self.graph.file_at(path).is_none() && !diff.had_graph(path));
        words.extend(deleted.map(|path| name_of_deleted(path, self.graph)));
        let names = Vec::from_iter(words);
        let mut sites: Vec<Site> = names.chunks(NAMES_A_SEARCH).flat_map(|some| self.loose_ends(some)).collect();
        let known: BTreeSet<(&str, u32)> = broken.iter().map(|it| (it.user.path(), it.line)).collect();
        sites.retain(|site| !known.contains(&(site.path.as_str(), site.line)));
        sites
    }

    /// What speaks against saying that nothing is broken.
    fn doubts_of_safety(&self, base: &Base, diff: &Diff<'a>, loose_ends: &[Site]) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        if !loose_ends.is_empty() {
            doubts.push(Doubt::OldNameLeft { lines: loose_ends.len() });
        }
        let reshaped =
            diff.symbols.iter().filter(|it| it.change == ChangeKind::Signature && it.node.kind().is_function());
        let reshaped: Vec<Node> = reshaped.map(|it| it.node).collect();
        let mut sites = self.unseen_uses(&reshaped);
        sites.retain(|site| diff.files.get(site.path.as_str()).is_none_or(|[_, new]| new.twin(site.line).is_some()));
        doubts.extend(doubt_of(sites));
        let paths = diff.files.keys().copied().chain(base.unread.iter().map(String::as_str));
        let is_deleted_source = |path: &str| self.graph.file_at(path).is_none() && diff.had_graph(path);
        let unparsed = paths.filter(|path| self.sight(path) == Sight::Unparsed && !is_deleted_source(path));
        let mut unfollowed: Vec<String> = unparsed.map(str::to_owned).collect();
        for caution in &base.cautions {
            if let Caution::LeftOut { folder, .. } = caution {
                unfollowed.push(folder.clone());
            }
        }
        if !unfollowed.is_empty() {
            doubts.push(Doubt::NotFollowed(unfollowed));
        }
        doubts
    }

    /// What uses something that is gone is one step out already.
    fn affected_by(&self, changed: &[Node<'a>], broken: &[Broken<'a>], depth: u32) -> Vec<Affected<'a>> {
        let mut affected = query::impact(changed, depth, self.cancelled);
        let known: BTreeSet<_> = affected.iter().map(|it| it.node.id).chain(changed.iter().map(|it| it.id)).collect();
        let users: Vec<Node> = broken.iter().map(|it| it.user).filter(|user| !user.is_file()).collect();
        let further = query::impact(&users, depth - 1, self.cancelled)
            .into_iter()
            .filter(|it| !known.contains(&it.node.id) && it.via != Via::Imports);
        affected.extend(further.map(|found| Affected { depth: found.depth + 1, is_direct: false, ..found }));
        affected
    }

    /// Returns how many uses of a changed signature the diff hasn't touched.
    fn add_direct_hits(&self, hits: &mut Vec<Candidate>, broken: &[Broken], diff: &Diff<'a>) -> usize {
        let direct = |tier, heading: Heading, user: Node, lines: Vec<u32>, via, used: Used| {
            let is_edited = lines.iter().all(|&line| is_touched(diff, user, line));
            Candidate {
                tier: Some(tier),
                heading: Some(heading),
                remark: Some(Remark::Use { of: Some(used), is_edited }),
                depth: Some(1),
                via: Some(via),
                direct: Some(true),
                touched: Some(is_edited),
                ..super::sites_in(user, lines)
            }
        };
        for it in broken {
            let used = match it.via == Via::Requests && it.gone.kind() != Kind::Route {
                true => Used::RouteTo(it.gone.qualified()),
                false => Used::Definition(it.gone.qualified()),
            };
            let hit = direct(0, Heading::UsesOfGone, it.user, vec![it.line], it.via, used);
            hits.push(Candidate { provenance: Some(it.provenance), ..hit });
        }
        let mut stale = 0;
        for changed in diff.symbols.iter().filter(|it| it.change == ChangeKind::Signature) {
            for found in
                query::impact(&[changed.node], 1, self.cancelled).into_iter().filter(|it| it.via != Via::Imports)
            {
                stale += found.sites.iter().filter(|&&line| !is_touched(diff, found.node, line)).count();
                let hit = direct(
                    1,
                    Heading::UsesOfSignature,
                    found.node,
                    found.sites,
                    found.via,
                    Used::Definition(changed.node.qualified()),
                );
                hits.push(Candidate { provenance: Some(found.provenance), ..hit });
            }
        }
        stale
    }

    /// The lines of documents that mention what changed, as they are now.
    fn documents(&self, diff: &Diff<'a>) -> BTreeSet<(&'a str, u32)> {
        let citing = |changed: &Changed<'a>| {
            let node = changed.gone.unwrap_or(changed.node);
            let is_old = changed.gone.is_some();
            let edges = node.incoming().filter(|edge| edge.kind == EdgeKind::Cites);
            edges.filter_map(move |edge| {
                let path = node.graph().node(edge.from).path();
                let edited = diff.files.get(path).filter(|_| is_old);
                Some((path, edited.map_or(Some(edge.site), |[old, _]| old.twin(edge.site))?))
            })
        };
        diff.symbols.iter().flat_map(citing).collect()
    }
}

/// Whether the diff wrote a line or, as a call may span several, one of those that go on from it.
fn is_touched(diff: &Diff, user: Node, line: u32) -> bool {
    let Some([_, new]) = diff.files.get(user.path()) else { return false };
    let mut open = 0;
    for number in (line..=user.end_line()).take(50) {
        // A line that only lost its neighbour, as when an argument was removed, counts too.
        let follows_cut = number > line && new.twin(number) != new.twin(number - 1).map(|before| before + 1);
        if new.twin(number).is_none() || follows_cut {
            return true;
        }
        open += new.line(number).matches('(').count() as i64 - new.line(number).matches(')').count() as i64;
        if open <= 0 {
            break;
        }
    }
    false
}

fn rest_hit(found: &Affected, diff: &Diff) -> Candidate {
    let hit = blast::hit(found, true);
    let touched = found.is_direct.then(|| found.sites.iter().all(|&line| is_touched(diff, found.node, line)));
    let heading = if hit.tier == Some(1) { Some(Heading::DirectUsesOfBehaviour) } else { hit.heading };
    let remark = touched.map(|is_edited| Remark::Use { of: None, is_edited });
    Candidate { tier: hit.tier.map(|tier| tier.saturating_add(3)), heading, remark, touched, ..hit }
}

fn loose_hit(site: &Site) -> Candidate {
    Candidate {
        path: Some(site.path.clone()),
        lines: vec![site.line],
        tier: Some(2 + u32::from(quorum_graph::is_auxiliary(&site.path))),
        heading: Some(Heading::OldNameLeft),
        ..Candidate::default()
    }
}

/// The definitions that are still there, and whose change is at least as grave as this.
fn present<'g>(diff: &Diff<'g>, least: ChangeKind) -> impl Iterator<Item = Node<'g>> {
    diff.symbols.iter().filter(move |it| it.change != ChangeKind::Removed && it.change <= least).map(|it| it.node)
}

fn changed_definition(changed: &Changed) -> ChangedDefinition {
    ChangedDefinition { kind: changed.change, now: Named::of(changed.node), was: changed.gone.map(Named::of) }
}

fn item(changed: &Changed) -> Item {
    let was = changed
        .gone
        .filter(|_| changed.change != ChangeKind::Removed)
        .map(|gone| format!("{}:{}", gone.path(), gone.qualified()));
    Item { change: Some(changed.change.as_str().to_owned()), was, ..super::item(changed.node) }
}
