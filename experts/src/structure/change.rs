//! What the working tree's changes affect, and how risky they are.

use std::collections::BTreeSet;

use quorum_classifier::Relation;
use quorum_graph::query::{self, Affected, Via};
use quorum_graph::{EdgeKind, Kind, Node, Provenance};
use serde_json::json;

use super::{Asked, blast, located, site};
use crate::change::{Base, Broken, Change, Changed, Diff};
use crate::wording::{counted, listed, tally};
use crate::{Candidate, Item, Reply};

/// A change that more definitions than this depend on is of medium risk at least.
const MANY: usize = 20;
const UNTOUCHED: &str = "not touched by the diff";

impl<'a> Asked<'a> {
    pub(crate) fn change(&self, base: &Base, diff: &Diff<'a>) -> Reply {
        let mut reply = Reply {
            warnings: base.warnings.clone(),
            changed: Some(diff.symbols.iter().map(item).collect()),
            ..Reply::default()
        };
        let unseen = diff.files.keys().filter(|path| {
            diff.symbols.iter().all(|it| it.node.path() != **path && it.gone.is_none_or(|gone| gone.path() != **path))
        });
        let unseen: Vec<String> = unseen.map(|path| (*path).to_owned()).collect();
        let others = (!unseen.is_empty())
            .then(|| format!("With no changed definition, so not followed: {}.", listed(unseen.clone(), 6)));
        let (broken, lost_entries) = (diff.broken(), diff.lost_entries());
        if diff.symbols.is_empty() && broken.is_empty() {
            let verdict = others.map_or(format!("Nothing differs from {}.", base.name), |it| {
                format!("No definition differs from {}.\n{it}", base.name)
            });
            let report = json!({"base": base.name, "other_files": unseen, "risk": {"level": "low"}, "commands": []});
            return Reply { summary: Some(verdict), tests: Some(Vec::new()), report: Some(report), ..reply };
        }
        let present = |least: Change| {
            diff.symbols.iter().filter(move |it| it.change != Change::Removed && it.change <= least).map(|it| it.node)
        };
        let seeds: Vec<Node> =
            present(Change::Body).chain(broken.iter().filter(|it| it.via != Via::Imports).map(|it| it.user)).collect();
        let under_test: Vec<Node> = present(Change::Added).chain(broken.iter().map(|it| it.user)).collect();
        let tests = self.test_plan(&under_test);
        if self.request.sub_query.relation == Relation::Tests {
            let what = format!("the {} since {}", counted(diff.symbols.len(), "changed definition"), base.name);
            let mut answer = tests.reply(&what);
            answer.summary = answer
                .summary
                .map(|summary| [Some(summary), others].into_iter().flatten().collect::<Vec<_>>().join("\n"));
            return Reply { changed: reply.changed, warnings: reply.warnings, ..answer };
        }

        let depth = self.request.sub_query.depth.unwrap_or(blast::DEFAULT_DEPTH);
        let affected = self.affected_by(&present(Change::Body).collect::<Vec<_>>(), &broken, depth);
        let stale = self.add_direct_hits(&mut reply.hits, &broken, diff);
        reply.hits.extend(
            affected
                .iter()
                .filter(|found| found.via != Via::Imports || found.through.is_file())
                .map(|found| rest_hit(found, diff)),
        );
        reply.hits.sort_by_key(|hit| hit.tier);
        let is_tested = query::tested(self.graph, self.cancelled);
        let is_untested = |node: &Node| {
            !node.is_file() && !is_tested[node.id.0 as usize] && node.incoming().any(|edge| edge.is_trusted())
        };
        let untested = present(Change::Body).filter(is_untested).count();
        let dependents =
            affected.iter().map(|it| it.node).chain(broken.iter().map(|it| it.user).filter(|it| !it.is_file()));
        let dependents = dependents.map(|node| node.id).collect::<BTreeSet<_>>().len();
        let level = match () {
            _ if broken.len() + stale > 0 => "high",
            _ if dependents > MANY || untested > 0 || !lost_entries.is_empty() => "medium",
            _ => "low",
        };
        let counts = [
            format!("{} of what is gone", counted(broken.len(), "use")),
            format!("{} of a changed signature", counted(stale, "untouched use")),
            format!("{} within depth {depth}", counted(dependents, "dependent")),
            format!("{} with no test", counted(untested, "used definition")),
        ];
        let folder = |node: Node<'a>| node.path().rsplit_once('/').map_or(".", |(folder, _)| folder);
        let modules = tally(
            affected.iter().map(|it| it.node).chain(seeds.iter().copied()).filter(|it| !it.is_test()).map(folder),
        );
        let (flows, flow_lines) = self.flows_broken_by(&seeds, &broken);
        let documents = self.documents(diff);
        let line =
            |label: &str, items: Vec<String>| (!items.is_empty()).then(|| format!("{label}: {}.", listed(items, 8)));
        let verdict = format!(
            "{} changed since {}. Risk is {level}: {}.",
            counted(diff.symbols.len(), "definition"),
            base.name,
            counts.join(", ")
        );
        let by_kind = diff
            .symbols
            .chunk_by(|a, b| a.change == b.change)
            .map(|same| line(label(same[0].change), same.iter().map(described).collect()));
        let summary = std::iter::once(Some(verdict)).chain(by_kind).chain([
            line("No longer served", lost_entries.clone()),
            others,
            line("Modules", modules.iter().map(|(folder, count)| format!("{folder} ({count})")).collect()),
            flow_lines,
            line("Documents that mention it", documents.iter().map(|(path, line)| format!("{path}:{line}")).collect()),
            Some(tests.summary("it")),
        ]);
        reply.summary = Some(summary.flatten().collect::<Vec<_>>().join("\n"));
        reply.report = Some(json!({
            "base": base.name,
            "risk": {"level": level, "uses_of_removed": broken.len(), "untouched_uses_of_signatures": stale, "dependents": dependents, "untested": untested},
            "modules": modules.iter().map(|(folder, _)| folder).collect::<Vec<_>>(),
            "flows": flows,
            "no_longer_served": lost_entries,
            "documents": documents.iter().map(|(path, line)| json!({"path": path, "line": line})).collect::<Vec<_>>(),
            "other_files": unseen,
            "commands": tests.commands,
        }));
        Reply { tests: Some(tests.items()), ..reply }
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
        let direct = |tier, group: &str, user: Node, lines: Vec<u32>, via, what: String| {
            let state = if lines.iter().all(|&line| is_touched(diff, user, line)) { "edited" } else { UNTOUCHED };
            Candidate {
                tier: Some(tier),
                group: Some(group.to_owned()),
                detail: Some(format!("{what}; {state}")),
                depth: Some(1),
                via: Some(via),
                provenance: Some(Provenance::Extracted),
                direct: Some(true),
                touched: Some(state != UNTOUCHED),
                ..super::sites_in(user, lines)
            }
        };
        let group = "Still use what was removed, renamed or moved";
        let what = |it: &Broken| match it.via == Via::Requests && it.gone.kind() != Kind::Route {
            true => format!("the route to {}", it.gone.qualified()),
            false => it.gone.qualified(),
        };
        hits.extend(broken.iter().map(|it| direct(0, group, it.user, vec![it.line], it.via, what(it))));
        let mut stale = 0;
        for changed in diff.symbols.iter().filter(|it| it.change == Change::Signature) {
            for found in
                query::impact(&[changed.node], 1, self.cancelled).into_iter().filter(|it| it.via != Via::Imports)
            {
                stale += found.sites.iter().filter(|&&line| !is_touched(diff, found.node, line)).count();
                let hit =
                    direct(1, "Use a changed signature", found.node, found.sites, found.via, changed.node.qualified());
                hits.push(Candidate { provenance: Some(found.provenance), ..hit });
            }
        }
        stale
    }

    /// The lines of documents that mention what changed, as they are now.
    fn documents(&self, diff: &Diff<'a>) -> BTreeSet<(&'a str, u32)> {
        let citing = |changed: &Changed<'a>| {
            let (node, is_old) = (changed.gone.unwrap_or(changed.node), changed.gone.is_some());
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
    let group =
        if hit.tier == Some(1) { Some("Direct uses, which may behave differently".to_owned()) } else { hit.group };
    let detail = touched.map(|touched| if touched { "edited" } else { UNTOUCHED }.to_owned());
    Candidate { tier: hit.tier.map(|tier| tier + 1), group, detail, touched, ..hit }
}

fn label(change: Change) -> &'static str {
    match change {
        Change::Removed => "Removed",
        Change::Renamed => "Renamed",
        Change::Moved => "Moved",
        Change::Signature => "Signature changed",
        Change::Body => "Body changed",
        Change::Added => "Added",
    }
}

fn described(changed: &Changed) -> String {
    match (changed.change, changed.gone) {
        (Change::Renamed, Some(gone)) => format!("{} to {}", gone.qualified(), located(changed.node)),
        (Change::Moved, Some(gone)) => format!("{} from {}", located(changed.node), gone.path()),
        (Change::Removed, Some(gone)) if !gone.is_file() => {
            format!("{} (was at {})", gone.qualified(), site(gone, gone.line()))
        }
        _ => located(changed.node),
    }
}

fn item(changed: &Changed) -> Item {
    let was = changed
        .gone
        .filter(|_| changed.change != Change::Removed)
        .map(|gone| format!("{}:{}", gone.path(), gone.qualified()));
    Item { change: Some(changed.change.as_str().to_owned()), was, ..super::item(changed.node) }
}
