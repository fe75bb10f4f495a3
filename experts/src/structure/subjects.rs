//! How a question's names are read, and how that is said.

use quorum_classifier::Relation;
use quorum_graph::query::{Cancelled, Match, Reading, fitting, look_up, routes, routes_ending_in};
use quorum_graph::{File, Graph, Node};

use super::located;
use crate::wording::{listed, tally};
use crate::{Place, Request, Subject};

const MAX_CANDIDATES: usize = 50;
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

    /// A sentence for each name that was not found as it is written.
    pub(super) fn remarks(&self, graph: &Graph, request: &Request) -> Vec<String> {
        // Any text may be searched for, so there it is no news that nothing is defined by it.
        let is_text = matches!(request.sub_query.relation, Relation::Mentions | Relation::Topic | Relation::History);
        // A few shell scripts are no reason to doubt that a name is missing.
        let has_blind_spot = || {
            graph.files().filter_map(language_without_graph).count() * 5
                > graph.files().filter(|file| file.is_code()).count()
        };
        let remark = |(asked, reading): &(&str, Reading)| {
            let candidates = || listed(reading.candidates.iter().map(|&node| located(node)), 5);
            match (reading.matched, asked.contains(' ')) {
                (Match::Exact | Match::Several, _) => None,
                (Match::Corrected, true) => Some(format!("Read \"{asked}\" as {}.", candidates())),
                (Match::Corrected, false) if is_text => {
                    Some(format!("Nothing is defined as {asked}. The closest name is {}.", candidates()))
                }
                (Match::Corrected, false) => Some(format!(
                    "Nothing is named {asked}. Answering for {}, the only close name.",
                    reading.candidates[0].qualified()
                )),
                (Match::None, _) if is_text => None,
                (Match::None, true) if asked.contains(" /") && reading.candidates.is_empty() => {
                    Some(format!("No route here serves {asked}. Ask \"list the routes\" to see those that were found."))
                }
                (Match::None, true) if !reading.candidates.is_empty() => {
                    Some(format!("\"{asked}\" may mean {}. Ask again with one of these.", candidates()))
                }
                (Match::None, _) if !reading.candidates.is_empty() => {
                    Some(format!("Nothing is defined as {asked}. Close names: {}.", candidates()))
                }
                (Match::None, _) if graph.is_foreign() || has_blind_spot() => {
                    Some(format!("The graph has nothing named {asked}."))
                }
                (Match::None, _) => Some(format!("This repository defines nothing named {asked}.")),
            }
        };
        let mut remarks: Vec<String> = self.0.iter().filter_map(remark).collect();
        if !is_text && self.0.iter().any(|(_, reading)| reading.matched == Match::None) && has_blind_spot() {
            let languages = tally(graph.files().filter_map(language_without_graph)).into_iter().take(3);
            remarks.extend(no_graph(languages.map(|(language, _)| language)));
        } else if !is_text {
            let files = self.meant().into_iter().filter_map(|node| language_without_graph(node.file()));
            remarks.extend(no_graph(tally(files).into_iter().map(|(language, _)| language)));
        }
        remarks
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
    if file.is_code() { None } else { quorum_index::language_without_grammar(file.path()) }
}

fn no_graph<'a>(languages: impl Iterator<Item = &'a str>) -> Option<String> {
    let languages: Vec<String> = languages.map(str::to_owned).collect();
    let verb = if languages.len() == 1 { "has" } else { "have" };
    (!languages.is_empty())
        .then(|| format!("{} {verb} no graph, so that code is searched only as text.", listed(languages, 3)))
}
