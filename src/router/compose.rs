//! From the experts' replies to one answer.

use quorum_experts::Context;
use quorum_experts::wording::counted;
use quorum_graph::Node;
use quorum_receipts::Receipt;

use super::excerpts::{Sources, Wanted};
use super::fan_out::Call;
use super::locate::{self, Key, Locator, Vote};
use super::{IndexState, Polled, Run, ledger};
use crate::answer::{self, Form};
use crate::fusion::{Ballot, Fused, fuse};
use crate::{Answer, Class, CodePath, Error, ExpertError, ExpertReceipt, ExpertStatus, Hit, Relation, Reply, Text};

/// How many lines of its body a hit may show, by its place. The last holds for all after it, and 0 is its signature.
const EXACT_BODIES: [usize; 2] = [400, 40];
const RANKED_BODIES: [usize; 5] = [70, 30, 20, 12, 0];

/// An expert that answered.
pub(super) struct Voter<'a> {
    pub(super) call: &'a Call,
    reply: &'a Reply,
    pub(super) votes: Vec<Vote<'a>>,
    pub(super) dropped: usize,
}

pub(super) fn compose(run: &Run, polled: &Polled, k: f64, receipt: &mut Receipt) -> Result<Answer, Error> {
    let Polled { request, context, index, refresh_ms, calls } = polled;
    let mut locator = Locator::new(context);
    let voter = |call| {
        let reply = Call::reply(call)?;
        let (votes, dropped) = locator.votes(&reply.hits);
        Some(Voter { call, reply, votes, dropped })
    };
    let mut voters: Vec<Voter> = calls.iter().filter_map(voter).collect();
    // Structure comes from the weightiest expert that gave any.
    voters.sort_by(|a, b| b.call.weight.unwrap_or_default().total_cmp(&a.call.weight.unwrap_or_default()));
    let ballot = |voter: &Voter| Ballot {
        weight: voter.call.weight.unwrap_or_default(),
        hits: voter.votes.iter().map(|vote| (vote.key.clone(), vote.tier)).collect(),
    };
    let mut fused = fuse(&voters.iter().map(ballot).collect::<Vec<_>>(), k);
    let omitted =
        fused.len().saturating_sub(request.limit) + voters.iter().map(|voter| voter.reply.omitted).max().unwrap_or(0);
    fused.truncate(request.limit);

    let literal =
        request.sub_query.text.iter().filter_map(|text| if let Text::Literal(text) = text { Some(text) } else { None });
    let mut sources =
        Sources::new(&request.repo, request.sub_query.names.iter().chain(literal).map(String::as_str).collect());
    sources.read_ahead(
        fused.iter().filter_map(|fused| if let Key::Place { path, .. } = &fused.key { Some(&**path) } else { None }),
    );
    let hits: Vec<Hit> =
        fused.iter().enumerate().map(|(place, fused)| hit(fused, place, &voters, context, &mut sources)).collect();
    let replies = || voters.iter().map(|voter| voter.reply);
    let mut paths = replies().map(|reply| &reply.paths).find(|paths| !paths.is_empty()).cloned().unwrap_or_default();
    paths.retain_mut(|path| add_sources(path, context, &mut sources));
    let reindexed = if let IndexState::Ready(refreshed) = index { refreshed.changed.unwrap_or(0) } else { 0 };
    let answer = Answer {
        question: request.question.clone(),
        class: request.class,
        summary: summary(polled, &voters, &hits),
        subjects: replies()
            .map(|reply| &reply.subjects)
            .find(|subjects| !subjects.is_empty())
            .cloned()
            .unwrap_or_default(),
        hits,
        omitted,
        paths,
        changed: replies().find_map(|reply| reply.changed.clone()),
        tests: replies().find_map(|reply| reply.tests.clone()),
        report: replies()
            .find_map(|reply| reply.report.clone())
            .map(|report| if report.is_object() { report } else { serde_json::json!({"value": report}) }),
        warnings: warnings(polled, &voters),
        repo: receipt.repo.clone(),
        fresh: matches!(index, IndexState::Ready(_)),
        receipt: answer::Receipt {
            id: run.id.clone(),
            reason: run.read.reason.clone(),
            reindexed,
            experts: calls.iter().map(|call| told(call, &voters)).collect(),
        },
    };
    receipt.refresh_ms = *refresh_ms;
    ledger::record(receipt, &answer, &context.repository, calls, &voters, &fused);

    let bad_question = calls.iter().filter_map(Call::failure).find(|(class, _)| *class == ExpertError::BAD_QUESTION);
    match bad_question.filter(|_| answer.hits.is_empty()) {
        Some((_, cause)) => Err(Error::Usage(cause)),
        None if voters.is_empty() && !is_waiting(calls) => Err(Error::NoAnswer(Box::new(answer))),
        None => Ok(answer),
    }
}

fn is_waiting(calls: &[Call]) -> bool {
    calls.iter().any(|call| call.status() == ExpertStatus::Indexing)
}

fn told(call: &Call, voters: &[Voter]) -> ExpertReceipt {
    ExpertReceipt {
        id: call.slot.id.clone(),
        vendor: call.slot.vendor.clone(),
        status: call.status(),
        latency_ms: call.latency_ms,
        hits: voters.iter().find(|voter| voter.call.slot.id == call.slot.id).map_or(0, |voter| voter.votes.len()),
        error: call.failure().map(|(_, text)| text),
    }
}

fn hit(fused: &Fused<Key>, place: usize, voters: &[Voter], context: &Context, sources: &mut Sources) -> Hit {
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

/// Gives each hop the text of its site. False if the path leaves the repository.
fn add_sources(path: &mut CodePath, context: &Context, sources: &mut Sources) -> bool {
    let mut before: Option<String> = None;
    path.hops.iter_mut().all(|hop| {
        let Some(inside) = locate::inside(context, &hop.path) else { return false };
        hop.path.clone_from(&inside);
        hop.source = before.replace(inside).zip(hop.site).and_then(|(file, site)| sources.line(&file, site));
        true
    })
}

fn summary(polled: &Polled, voters: &[Voter], hits: &[Hit]) -> String {
    let mut speakers = voters.iter().filter(|voter| voter.reply.summary.is_some());
    let lead = speakers.next();
    // Where a name is sought as text, or has no definition, the lines that hold it are counted by another expert.
    let needs_more = |lead: &&Voter| {
        polled.request.sub_query.relation == Relation::Mentions
            || lead.votes.is_empty() && lead.reply.subjects.iter().any(|subject| subject.matched == crate::Match::None)
    };
    let second = lead
        .filter(needs_more)
        .and_then(|_| speakers.find(|voter| voter.votes.iter().any(|vote| !vote.lines.is_empty())));
    let given: Vec<String> = lead.into_iter().chain(second).filter_map(|voter| voter.reply.summary.clone()).collect();
    let failures = polled
        .calls
        .iter()
        .filter_map(|call| Some(format!("{}: {}", call.slot.id, call.failure()?.1)))
        .collect::<Vec<_>>();
    let verdict = match hits.first() {
        _ if !given.is_empty() => given.join("\n"),
        _ if voters.iter().any(|voter| !voter.reply.paths.is_empty()) => "A path was found.".to_owned(),
        Some(best) => {
            let place = best
                .path
                .iter()
                .map(|path| format!("{path}:{}", best.line.unwrap_or(1)))
                .chain(best.commit.clone())
                .chain(best.url.clone())
                .next();
            let name = best.qualified.as_ref().map(|name| format!("{name}, at ")).unwrap_or_default();
            format!("The best match is {name}{}.", place.unwrap_or_default())
        }
        None if is_waiting(&polled.calls) => String::new(),
        None if voters.is_empty() && failures.is_empty() => {
            format!(
                "No expert could answer: the gate calls none for {} questions. Give one a weight in the config, or name one with --experts.",
                polled.request.class
            )
        }
        None if voters.is_empty() => format!("No expert could answer. {}", failures.join(" ")),
        None if polled.request.class == Class::Unknown => {
            "That is no question that a search can answer. Name a symbol, a text or a topic.".to_owned()
        }
        None => "Nothing was found.".to_owned(),
    };
    if is_waiting(&polled.calls) {
        format!("Still indexing, so this answer is partial. Ask again in a few seconds. {verdict}")
            .trim_end()
            .to_owned()
    } else {
        verdict
    }
}

fn warnings(polled: &Polled, voters: &[Voter]) -> Vec<String> {
    let mut warnings = Vec::new();
    for call in polled.calls.iter().filter(|_| !voters.is_empty()) {
        warnings.extend(
            call.failure().map(|(_, text)| format!("{} ({}) gave no hits: {text}", call.slot.id, call.slot.vendor)),
        );
    }
    for voter in voters {
        let id = &voter.call.slot.id;
        warnings.extend(voter.reply.warnings.iter().map(|warning| format!("{id}: {warning}")));
        let is_news = voter.dropped > 0 && polled.context.scope.is_none();
        warnings.extend(
            is_news
                .then(|| format!("{id}: {} left out, as no place in this repository.", counted(voter.dropped, "hit"))),
        );
    }
    if let Some(scope) = &polled.request.scope {
        let is_empty = polled
            .context
            .index
            .as_ref()
            .is_some_and(|index| !index.graph().files().any(|file| polled.request.is_in_scope(file.path())));
        match voters.iter().map(|voter| voter.dropped).max().unwrap_or(0) {
            _ if is_empty => warnings
                .push(format!("The scope {scope} holds no file. It is a folder or a glob, relative to the root.")),
            0 => {}
            outside => warnings
                .push(format!("The scope {scope} leaves out {}, which the verdict counts.", counted(outside, "hit"))),
        }
    }
    if let IndexState::Ready(refreshed) = &polled.index {
        warnings.extend(refreshed.unsaved.as_ref().map(|error| format!("The index lasts only for this run: {error}")));
    }
    let is_answered = |slot: &str| voters.iter().any(|voter| voter.call.slot.id == slot);
    match polled.request.class {
        Class::History if !is_answered("history") => {
            warnings.push("No `history` expert answered, so these hits are today's code only.".to_owned())
        }
        Class::CrossRepoImpact if polled.context.repository.members().len() < 2 => warnings
            .push("Only this repository was searched. Repeat --repo, or give a --group, to search several.".to_owned()),
        _ => {}
    }
    warnings
}
