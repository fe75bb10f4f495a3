//! From the votes for one place to the hit that the answer shows.

use quorum_experts::Context;
use quorum_experts::findings::{Heading, Remark};
use quorum_graph::{Kind, Node};

use super::compose::Voter;
use super::excerpts::{Sources, Wanted};
use super::locate::{self, Key, Vote};
use crate::answer::Form;
use crate::fusion::Fused;
use crate::render::wording;
use crate::{Candidate, Hit};

/// How many lines of its body a hit may show, by its place. The last holds for all after it, and 0 is its signature.
pub(super) type Allowances = &'static [usize];

const EXACT: Allowances = &[400, 40];
pub(super) const RANKED: Allowances = &[18, 10, 8, 5, 5, 0];
pub(super) const WEAK: Allowances = &[6, 0];
/// A passage has no signature to stand for it.
const LEAST_LINES: usize = 3;

/// Makes the hits of one answer.
pub(super) struct HitMaker<'a> {
    pub(super) voters: &'a [Voter<'a>],
    pub(super) context: &'a Context,
    /// For the hits that are not exact.
    pub(super) allowances: Allowances,
}

impl HitMaker<'_> {
    pub(super) fn hit(&self, fused: &Fused<Key>, place: usize, sources: &mut Sources) -> Hit {
        let votes: Vec<&Vote> = fused.votes.iter().map(|&(voter, index)| &self.voters[voter].votes[index]).collect();
        let mut hit = self.as_said(fused, &votes);
        let Key::Place { path, line, node } = &fused.key else {
            let said = || votes.iter().map(|vote| vote.candidate);
            hit.commit = said().find_map(|said| said.commit.clone());
            hit.url = said().find_map(|said| said.url.clone());
            hit.path = said().find_map(|said| locate::inside(self.context, said.path.as_deref()?));
            if hit.path.is_some() {
                hit.line = said().find_map(|said| said.line);
            }
            return hit;
        };
        hit.path = Some(path.clone());
        hit.lines = matching_lines(&votes, fused.tier);

        let node = node.zip(self.context.index.as_deref()).map(|(id, index)| index.graph().node(id));
        let definition = node.filter(|node| !node.is_file());
        hit.is_test = node.is_some_and(Node::is_test);
        let allowances = if hit.is_exact { EXACT } else { self.allowances };
        let allowance = allowances[place.min(allowances.len() - 1)];
        let form = match votes.iter().filter(|vote| vote.tier == fused.tier).map(|vote| vote.form).max() {
            Some(Form::Body) if allowance == 0 && definition.is_some() => Form::Signature,
            form => form.unwrap_or_default(),
        };
        let passages = votes.iter().filter(|vote| vote.candidate.is_passage);
        let passage: Vec<u32> = passages.flat_map(|vote| &vote.lines).copied().collect();
        let excerpt = sources.excerpt(&Wanted {
            path,
            node,
            form,
            lines: if form == Form::Body && definition.is_none() { &passage } else { &hit.lines },
            allowance: allowance.max(LEAST_LINES),
            is_focused: !hit.is_exact,
        });

        if let Some(node) = definition {
            name_after(&mut hit, node, form, &votes, sources);
        } else if form == Form::Sites || !passage.is_empty() || (form == Form::Body && !hit.is_exact) {
            let shown = excerpt.lines.iter().map(|&(number, _)| number).chain(hit.lines.iter().copied());
            hit.line = shown.clone().min().or(Some(*line));
            hit.end_line = shown.max().or(Some(*line));
            hit.kind = Some("file");
        } else {
            hit.line = Some(1);
            hit.end_line = Some(sources.text(path).line_count().max(1));
            hit.kind = Some("file");
        }
        hit.show(excerpt);
        hit
    }

    /// What the experts said of it. Where they differ, the weightiest is heard.
    fn as_said(&self, fused: &Fused<Key>, votes: &[&Vote]) -> Hit {
        let mut experts: Vec<String> =
            fused.votes.iter().map(|&(voter, _)| self.voters[voter].call.slot.id.clone()).collect();
        experts.sort();
        let said = || votes.iter().map(|vote| vote.candidate);
        Hit {
            score: fused.score,
            experts,
            group: said().find_map(|said| said.group.clone().or_else(|| said.heading.as_ref().map(wording::heading))),
            detail: said().find_map(detail),
            is_ranked_by_figure: said().any(|said| matches!(said.remark, Some(Remark::Figure { .. }))),
            starts_flow: said().any(|said| matches!(said.remark, Some(Remark::Traced { after: None, .. }))),
            provenance_of_heading: said()
                .find(|said| matches!(said.heading, Some(Heading::Review(_))))
                .and_then(|said| said.provenance),
            depth: said().find_map(|said| said.depth),
            via: said().find_map(|said| said.via),
            provenance: said().find_map(|said| said.provenance),
            direct: said().find_map(|said| said.direct),
            touched: said().filter_map(|said| said.touched).min(),
            text: said().find_map(|said| said.text.clone()),
            author: said().find_map(|said| said.author.clone()),
            date: said().find_map(|said| said.date.clone()),
            subject: said().find_map(|said| said.subject.clone()),
            is_exact: fused.tier.is_some(),
            ..Hit::default()
        }
    }
}

fn detail(said: &Candidate) -> Option<String> {
    let parts: Vec<String> = said.remark.iter().map(wording::remark).chain(said.detail.clone()).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// Where an expert knows the very sites, another's mere mentions of the name would pass for more of them.
fn matching_lines(votes: &[&Vote], tier: Option<u32>) -> Vec<u32> {
    let has_sites = |vote: &Vote| vote.form == Form::Sites && tier.is_some() && vote.tier == tier;
    let are_sites_known = votes.iter().any(|vote| has_sites(vote));
    let telling = votes.iter().filter(|vote| has_sites(vote) || !are_sites_known);
    let mut lines: Vec<u32> = telling.flat_map(|vote| &vote.lines).copied().collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

fn name_after(hit: &mut Hit, node: Node, form: Form, votes: &[&Vote], sources: &mut Sources) {
    let is_shown_itself = form != Form::Sites && node.kind() != Kind::Section;
    // A constant is named only where it is what was asked for, and not just what holds a line.
    let is_asked_for = is_shown_itself && votes.iter().any(|vote| vote.is_named);
    let named = if is_asked_for { Some(node) } else { node.named_scope() };
    hit.line = Some(node.start_line());
    hit.end_line = Some(node.end_line());
    hit.name = named.map(|named| named.name().to_owned());
    hit.qualified = Some(node.qualified());
    hit.kind = Some(node.kind().as_str());
    if is_shown_itself {
        hit.signature = sources.signature(node);
    }
}
