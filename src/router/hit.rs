//! From the votes for one place to the hit that the answer shows.

use quorum_experts::Context;
use quorum_graph::Node;

use super::compose::Voter;
use super::excerpts::{Sources, Wanted};
use super::locate::{self, Key, Vote};
use crate::Hit;
use crate::answer::Form;
use crate::fusion::Fused;

/// How many lines of its body a hit may show, by its place. The last holds for all after it, and 0 is its signature.
const EXACT_BODIES: [usize; 2] = [400, 40];
const RANKED_BODIES: [usize; 5] = [70, 30, 20, 12, 0];

pub(super) fn hit(fused: &Fused<Key>, place: usize, voters: &[Voter], context: &Context, sources: &mut Sources) -> Hit {
    let votes: Vec<&Vote> = fused.votes.iter().map(|&(voter, index)| &voters[voter].votes[index]).collect();
    let mut experts: Vec<String> = fused.votes.iter().map(|&(voter, _)| voters[voter].call.slot.id.clone()).collect();
    experts.sort();
    let said = || votes.iter().map(|vote| vote.candidate);
    let mut hit = Hit {
        score: fused.score,
        experts,
        group: said().find_map(|said| said.group.clone()),
        detail: said().find_map(|said| said.detail.clone()),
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
    };
    let Key::Place { path, line, node } = &fused.key else {
        (hit.commit, hit.url) = (said().find_map(|said| said.commit.clone()), said().find_map(|said| said.url.clone()));
        hit.path = said().find_map(|said| locate::inside(context, said.path.as_deref()?));
        hit.line = said().find_map(|said| said.line).filter(|_| hit.path.is_some());
        return hit;
    };

    // Where an expert knows the very sites, another's mere mentions of the name would pass for more of them.
    let has_sites = |vote: &&&Vote| vote.form == Form::Sites && vote.tier.is_some() && vote.tier == fused.tier;
    let exact: Vec<&Vote> = votes.iter().filter(has_sites).copied().collect();
    hit.lines = if exact.is_empty() { &votes } else { &exact }.iter().flat_map(|vote| &vote.lines).copied().collect();
    hit.lines.sort_unstable();
    hit.lines.dedup();
    let leading = votes.iter().filter(|vote| vote.tier == fused.tier);
    let form = leading.map(|vote| vote.form).max().unwrap_or_default();

    let node = node.zip(context.index.as_deref()).map(|(id, index)| index.graph().node(id));
    let allowances: &[usize] = if fused.tier.is_some() { &EXACT_BODIES } else { &RANKED_BODIES };
    let allowance = allowances[place.min(allowances.len() - 1)];
    let passage: Vec<u32> =
        votes.iter().filter(|vote| vote.candidate.is_passage).flat_map(|vote| &vote.lines).copied().collect();
    let is_file = node.is_none_or(Node::is_file);
    let is_heading_enough = allowance == 0 && form == Form::Body && !is_file;
    let (form, allowance) = (if is_heading_enough { Form::Signature } else { form }, allowance.max(3));
    let from =
        if form == Form::Body && is_file && votes.iter().any(|vote| vote.form == form) { &passage } else { &hit.lines };
    let excerpt = sources.excerpt(&Wanted { path, node, form, lines: from, allowance });
    hit.path = Some(path.clone());
    match node.filter(|node| !node.is_file()) {
        Some(node) => {
            // A constant is named only where it is what was asked for, and not just what holds a line.
            let is_asked_for = form != Form::Sites
                && node.kind() != quorum_graph::Kind::Section
                && votes.iter().any(|vote| vote.is_named);
            let named = if is_asked_for { Some(node) } else { node.named_scope() };
            (hit.line, hit.end_line) = (Some(node.start_line()), Some(node.end_line()));
            (hit.name, hit.qualified, hit.kind) =
                (named.map(|named| named.name().to_owned()), Some(node.qualified()), Some(node.kind().as_str()));
            hit.signature = (form != Form::Sites && node.kind() != quorum_graph::Kind::Section)
                .then(|| sources.signature(node))
                .flatten();
        }
        None if form == Form::Sites || !passage.is_empty() => {
            let shown = excerpt.lines.iter().map(|&(number, _)| number).chain(hit.lines.iter().copied());
            (hit.line, hit.end_line, hit.kind) =
                (shown.clone().min().or(Some(*line)), shown.max().or(Some(*line)), Some("file"));
        }
        None => {
            (hit.line, hit.end_line, hit.kind) = (Some(1), Some(sources.text(path).line_count().max(1)), Some("file"))
        }
    }
    hit.show(excerpt);
    hit
}
