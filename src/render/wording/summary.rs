//! An answer's summary and its warnings, from what the router has concluded.

use quorum_classifier::Classification;
use quorum_experts::findings::Doubt;

use super::phrases::{counted, listed};
use super::{doubt, statement};
use crate::{Candidate, Class, Hit, Relation, Reply, Verdict};

const NO_QUESTION: &str = "That is no question that a search can answer. Name a symbol, a text or a topic.";

/// All that a summary tells.
pub(crate) struct Summary<'a> {
    pub(crate) verdict: Verdict,
    pub(crate) reading: &'a Classification,
    /// The replies whose findings are told, the leading one first.
    pub(crate) speakers: Vec<&'a Reply>,
    pub(crate) doubts: &'a [Doubt],
    /// The loose ends that no hit shows, each with its line's text.
    pub(crate) loose_lines: Vec<(String, String)>,
    pub(crate) best: Option<&'a Hit>,
    pub(crate) has_path: bool,
    /// For a weak match, the question's words that it lacks.
    pub(crate) lacking: Option<&'a [String]>,
    /// Each expert that gave no answer, with the cause.
    pub(crate) failures: Vec<(&'a str, String)>,
    pub(crate) is_indexing: bool,
    /// A likelier reading that gave nothing, with its replies, the weightiest first.
    pub(crate) passed_over: Option<(&'a Classification, Vec<&'a Reply>)>,
    /// A close reading that gave something too.
    pub(crate) rival: Option<(&'a Classification, Vec<&'a Reply>)>,
}

impl Summary<'_> {
    pub(crate) fn text(&self) -> String {
        if self.verdict == Verdict::Failed {
            return self.failure();
        }
        let mut lines: Vec<String> = self.speakers.iter().flat_map(|reply| said(reply)).collect();
        if lines.is_empty() {
            lines.push(self.of_hits());
        }
        let doubts: Vec<String> = self.doubts.iter().map(doubt).collect();
        let is_bare_negative = self.speakers.first().map_or(self.best.is_none(), |lead| lead.statement.is_negative());
        if self.is_indexing {
            lines[0].insert_str(0, "Still indexing, so this answer is partial. Ask again in a few seconds. ");
        } else if self.verdict == Verdict::Unsure
            && self.reading.class != Class::Unknown
            && (is_bare_negative || !doubts.is_empty())
        {
            lines[0].insert_str(0, "Unsure. ");
        }
        if !doubts.is_empty() {
            lines[0] += &format!(" But {}", doubts.join(" Also, "));
        }
        lines.splice(1..1, self.loose_lines.iter().map(|(site, text)| format!("  {site}  {text}")));

        let own = described(self.reading);
        if let Some((reading, replies)) = &self.passed_over {
            lines.push(format!("Read as {own}, after {} gave nothing. {}", described(reading), gist(replies)));
        }
        if let Some((reading, replies)) = &self.rival {
            lines.push(format!("Read as {own}. It may also be {}: {}", described(reading), gist(replies)));
        }
        lines.join("\n").trim_end().to_owned()
    }

    fn failure(&self) -> String {
        if self.failures.is_empty() {
            return format!(
                "The search failed: the gate calls no expert for {} questions. Give one a weight in the config, or name one with --experts.",
                self.reading.class
            );
        }
        let causes: Vec<String> = self.failures.iter().map(|(slot, cause)| format!("{slot}: {cause}")).collect();
        format!("The search failed. {}", causes.join(" "))
    }

    /// Where no expert has more to say than its hits.
    fn of_hits(&self) -> String {
        let Some(best) = self.best.filter(|_| !self.has_path) else {
            let said = match self.reading.class {
                _ if self.has_path => "A path was found.",
                _ if self.is_indexing => "",
                Class::Unknown => NO_QUESTION,
                _ => "Nothing was found.",
            };
            return said.to_owned();
        };
        let in_file = best.path.as_ref().map(|path| format!("{path}:{}", best.line.unwrap_or(1)));
        let place = in_file.or(best.commit.clone()).or(best.url.clone()).unwrap_or_default();
        let best = best.qualified.as_ref().map_or(place.clone(), |name| format!("{name}, at {place}"));
        match self.lacking {
            _ if self.reading.class == Class::Unknown => format!("{NO_QUESTION}\nSome of its words are in {best}."),
            Some([]) => format!("Only a weak match: {best}. Try other words, or a name."),
            Some(words) => {
                format!(
                    "Only a weak match: {best}. It lacks the words {}. Try other words, or a name.",
                    listed(words, 5)
                )
            }
            None if self.reading.sub_query.report.is_some() => format!("The likeliest place for the change is {best}."),
            None => format!("The best match is {best}."),
        }
    }
}

fn said(reply: &Reply) -> Vec<String> {
    let own_words = reply.summary.iter().flat_map(|summary| summary.lines()).map(str::to_owned);
    own_words.chain(statement(&reply.statement)).collect()
}

/// "typed-symbol (callers: Cart.total)".
fn described(reading: &Classification) -> String {
    let sub_query = &reading.sub_query;
    match (sub_query.relation, &sub_query.names[..]) {
        _ if sub_query.report.is_some() => "a bug report or a feature request".to_owned(),
        (Relation::Topic, _) => format!("a {} question", reading.class),
        (Relation::Mentions, []) => "a text to find".to_owned(),
        (relation, []) => format!("{} ({relation})", reading.class),
        (relation, names) => format!("{} ({relation}: {})", reading.class, listed(names, 3)),
    }
}

/// What the weightiest expert said first.
fn gist(replies: &[&Reply]) -> String {
    if let Some((reply, first)) = replies.iter().find_map(|reply| Some((reply, said(reply).into_iter().next()?))) {
        let but = reply.statement.doubts.first().map(|it| format!(" But {}", doubt(it)));
        return first + &but.unwrap_or_default();
    }
    let place = |hit: &Candidate| {
        let place = format!("{}:{}", hit.path.as_deref()?, hit.line.unwrap_or(1));
        Some(hit.name.as_ref().map_or(place.clone(), |name| format!("{name} ({place})")))
    };
    match replies.iter().find(|reply| !reply.hits.is_empty()) {
        Some(reply) => format!("Its best matches are {}.", listed(reply.hits.iter().filter_map(place).take(3), 3)),
        None => String::new(),
    }
}

/// What the router itself warns of.
pub(crate) enum Notice<'a> {
    NoHits { slot: &'a str, vendor: &'a str, cause: &'a str },
    Outside { slot: &'a str, hits: usize },
    EmptyScope(&'a str),
    OutOfScope { scope: &'a str, hits: usize },
    Unsaved(&'a quorum_index::Error),
    NoHistory,
    OneRepository,
}

pub(crate) fn notice(notice: Notice) -> String {
    match notice {
        Notice::NoHits { slot, vendor, cause } => format!("{slot} ({vendor}) gave no hits: {cause}"),
        Notice::Outside { slot, hits } => {
            format!("{slot}: {} left out, as no place in this repository.", counted(hits, "hit"))
        }
        Notice::EmptyScope(scope) => {
            format!("The scope {scope} holds no file. It is a folder or a glob, relative to the root.")
        }
        Notice::OutOfScope { scope, hits } => {
            format!("The scope {scope} leaves out {}, which the verdict counts.", counted(hits, "hit"))
        }
        Notice::Unsaved(error) => format!("The index lasts only for this run: {error}"),
        Notice::NoHistory => "No `history` expert answered, so these hits are today's code only.".to_owned(),
        Notice::OneRepository => {
            "Only this repository was searched. Repeat --repo, or give a --group, to search several.".to_owned()
        }
    }
}
