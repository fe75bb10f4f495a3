//! How a question's names are read.

use quorum_classifier::Relation;
use quorum_graph::query::{Cancelled, Match, Reading, fitting, look_up, routes, routes_ending_in};
use quorum_graph::{File, Graph, Language, Node};

use super::GraphQuestion;
use super::loose_ends::{Sight, doubt_of, is_distinctive};
use crate::findings::{Doubt, NameReading, NameRemark, Named, Site};
use crate::grep::plain_name;
use crate::tally::tally;
use crate::{Place, Request, Subject};

const MAX_CANDIDATES: usize = 50;
const MAX_PREFIX_PARTS: usize = 3;
const CLOSE_FITS: usize = 4;

pub(super) struct Subjects<'g>(pub(super) Vec<(&'g str, Reading<'g>)>);

impl<'g> Subjects<'g> {
    pub(super) fn read(graph: &'g Graph, request: &'g Request) -> Subjects<'g> {
        let root = format!("{}/", request.repo.display());
        let read = |asked: &'g String| {
            let mut reading = look_up(graph, asked.strip_prefix(&root).unwrap_or(asked));
            // A scope also says which of several namesakes is meant, if any of them is in it.
            if reading.matched == Match::Several
                && reading.candidates.iter().any(|node| request.is_in_scope(node.path()))
            {
                reading.candidates.retain(|node| request.is_in_scope(node.path()));
                reading.matched = if reading.candidates.len() == 1 { Match::Exact } else { Match::Several };
            }
            (asked.as_str(), reading)
        };
        Subjects(request.sub_query.names.iter().map(read).collect())
    }

    /// Where a path's end is given in words, and the best fit leads nowhere, takes a close one that does.
    pub(super) fn prefer_connected(&mut self, graph: &'g Graph, cancelled: Cancelled) {
        let is_in_words =
            |(asked, reading): &(&str, Reading)| asked.contains(' ') && reading.matched == Match::Corrected;
        let [from, to] = &mut self.0[..] else { return };
        if !(is_in_words(from) || is_in_words(to)) || !routes(from.1.meant(), to.1.meant(), cancelled).is_empty() {
            return;
        }
        let [starts, goals] = [&*from, &*to].map(|end| match is_in_words(end) {
            true => fitting(graph, end.0).filter(|node| node.kind().is_function()).take(CLOSE_FITS).collect(),
            false => end.1.meant().to_vec(),
        });
        if let Some(route) = routes(&starts, &goals, cancelled).first().filter(|route| route.is_calls()) {
            let goal = route.hops.last().map_or(route.start, |hop| hop.node);
            for (end, node) in [(from, route.start), (to, goal)].into_iter().filter(|(end, _)| is_in_words(end)) {
                end.1.candidates = vec![node];
            }
        }
    }

    /// A flow that is named by a plain word starts at the route of that name, if there is one.
    pub(super) fn prefer_route(&mut self, graph: &'g Graph) {
        let [(asked, reading)] = &mut self.0[..] else { return };
        let found = routes_ending_in(graph, asked);
        if !found.is_empty() && !reading.meant().iter().any(|node| found.contains(node)) {
            *reading =
                Reading { matched: if found.len() == 1 { Match::Exact } else { Match::Several }, candidates: found };
        }
    }

    /// All that the names mean.
    pub(super) fn meant(&self) -> Vec<Node<'g>> {
        self.0.iter().flat_map(|(_, reading)| reading.meant()).copied().collect()
    }

    /// One for each name that was not found as it is written.
    pub(super) fn remarks(&self, is_text: bool) -> Vec<NameRemark> {
        let remark = |(asked, found): &(&str, Reading)| {
            let reading = match (found.matched, asked.contains(' ')) {
                (Match::Exact | Match::Several, _) => return None,
                (Match::Corrected, true) => NameReading::FromWords,
                (Match::Corrected, false) if is_text => NameReading::CloseToText,
                (Match::Corrected, false) => NameReading::Corrected,
                (Match::None, _) if is_text => return None,
                (Match::None, true) if !found.candidates.is_empty() => NameReading::Ambiguous,
                (Match::None, true) if asked.contains(" /") => NameReading::MissingRoute,
                (Match::None, _) => NameReading::Missing,
            };
            Some(NameRemark { asked: (*asked).to_owned(), reading, candidates: Named::all(found.candidates.clone()) })
        };
        self.0.iter().filter_map(remark).collect()
    }

    pub(super) fn for_answer(&self) -> Vec<Subject> {
        let place = |node: &Node| Place {
            repo: None,
            path: node.path().to_owned(),
            line: node.line(),
            qualified: node.qualified(),
        };
        let subject = |(asked, reading): &(&str, Reading)| Subject {
            asked: (*asked).to_owned(),
            matched: reading.matched,
            candidates: reading.candidates.iter().take(MAX_CANDIDATES).map(place).collect(),
        };
        self.0.iter().map(subject).collect()
    }
}

fn language_without_graph(file: File) -> Option<&'static str> {
    match file.language() {
        Some(language) if file.is_outline() => Some(language.as_str()),
        _ if file.is_code() => None,
        _ => quorum_index::language_without_grammar(file.path()),
    }
}

impl GraphQuestion<'_> {
    /// What the graph may have missed of the names: a definition, or all uses of one that is in a language with no graph.
    pub(super) fn doubts_of_names(&self, is_negative: bool) -> Vec<Doubt> {
        let missing = self.subjects.0.iter().filter(|(_, reading)| reading.matched == Match::None);
        let missing: Vec<&str> = missing.map(|(asked, _)| *asked).collect();
        let names: Vec<&str> = missing.iter().filter_map(|asked| spelt_part(asked)).collect();
        let lines = self.unexplained(&names, |sight, _, found| {
            sight != Sight::Data || is_distinctive(found.name) || found.looks_like_code()
        });
        let lines = missing.iter().flat_map(|asked| self.routes_behind_a_prefix(asked)).chain(lines).collect();
        let mut doubts: Vec<Doubt> = doubt_of(lines).into_iter().collect();

        let may_doubt = !missing.is_empty() || is_negative;
        let unseen = if may_doubt { tally(self.graph.files().filter_map(language_without_graph)) } else { Vec::new() };
        // A few shell scripts are no reason to doubt.
        let has_blind_spot = || {
            unseen.iter().map(|(_, files)| files).sum::<usize>() * 5
                > self.graph.files().filter(|file| file.is_code() && !file.is_outline()).count()
        };
        // A name that no line holds is missing in every language.
        let is_unchecked = names.len() < missing.len() || self.subjects.0.is_empty();
        let languages = match (!doubts.is_empty() || (is_unchecked && is_negative)) && has_blind_spot() {
            true => unseen,
            false => tally(self.subjects.meant().into_iter().filter_map(|node| language_without_graph(node.file()))),
        };
        let has_outline = |name: &&str| Language::all().any(|language| language.as_str() == *name);
        let (outlined, unread): (Vec<_>, Vec<_>) = languages.into_iter().take(3).map(|it| it.0).partition(has_outline);
        doubts.extend((!unread.is_empty()).then_some(Doubt::NoGraph(unread)));
        let is_found_definition = self.request.sub_query.relation == Relation::Definition && !is_negative;
        doubts.extend((!outlined.is_empty() && !is_found_definition).then_some(Doubt::OnlyOutlines(outlined)));
        doubts
    }

    /// The routes that would serve a path, if they were mounted under a prefix that the graph has not seen.
    fn routes_behind_a_prefix(&self, asked: &str) -> Vec<Site> {
        let Some((verb, path)) = asked.split_once(" /") else { return Vec::new() };
        let rests = path.match_indices('/').take(MAX_PREFIX_PARTS).map(|(at, _)| &path[at..]);
        let mut readings = rests.map(|rest| look_up(self.graph, &format!("{verb} {rest}")));
        let found = readings.find(|reading| matches!(reading.matched, Match::Exact | Match::Several));
        found.iter().flat_map(Reading::meant).map(|node| Site::new(node.path(), node.line())).collect()
    }
}

/// What a line that declares it would hold: a plain name, or the last fixed part of a route's path.
fn spelt_part(asked: &str) -> Option<&str> {
    match asked.split_once('/') {
        Some((verb, path)) if verb.is_empty() || verb.ends_with(' ') => {
            path.rsplit('/').find(|part| part.len() > 2 && part.chars().all(|c| c.is_alphabetic() || "-_".contains(c)))
        }
        _ => plain_name(asked),
    }
}
