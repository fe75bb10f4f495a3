//! Ranks the functions that a bug report or a feature request is likeliest to need changed.
//!
//! Words pick a shortlist. It is then weighed by what the report names, and by how the graph ties it to those names.

mod mentions;
mod neighbours;
mod order;
mod words;

use quorum_classifier::Report;
use quorum_graph::query::Cancelled;
use quorum_graph::{File, Node};
use quorum_index::Snapshot;
use rustc_hash::FxHashSet;

use super::evidence::OwnWords;
use super::lexical::is_prose;
use super::matches::{FileMatches, Matches};
use super::question::Sought;
use super::signals::Signals;
use super::spot::Spot;
use crate::{Reply, Request};
use mentions::Mentions;
use words::View;

const SHORTLIST: usize = 250;
/// All functions of so many of its first files join it.
const WHOLE_FILES: usize = 8;
const MAX_SIBLINGS: usize = 400;
/// So many of the tests that read most like the report point at what they use.
const SIMILAR_TESTS: usize = 20;
/// A hit that holds less of the title is a weak one. A title tells a symptom, so little of it is expected.
const LEAST_COVERAGE: f32 = 0.25;

/// A chunk that may need the change.
#[derive(Clone, Copy)]
pub(super) struct Suspect<'s> {
    /// Its position among the matching files.
    file: usize,
    chunk: usize,
    /// Its definition, or else its file.
    pub(super) node: Node<'s>,
    /// By its words alone.
    rough: f32,
}

pub(super) struct Localiser<'s> {
    sought: Sought,
    own: OwnWords,
    matches: Matches<'s>,
    mentions: Mentions<'s>,
    whole: View,
    title: View,
    prose: View,
    synonyms: View,
    /// The product's code, by its words, the best first.
    pub(super) shortlist: Vec<Suspect<'s>>,
    /// Tests, examples and documents, likewise.
    others: Vec<Suspect<'s>>,
}

impl<'s> Localiser<'s> {
    pub(super) fn search(
        index: &'s Snapshot,
        request: &'s Request,
        report: &'s Report,
        cancelled: Cancelled,
    ) -> Localiser<'s> {
        let mut sought = Sought::default();
        let queries = [
            sought.counted(&request.sub_query.words),
            sought.spellings(&report.title),
            sought.counted(&report.prose),
            sought.synonyms(&report.title),
        ];
        let own = OwnWords::new(&report.title, &mut sought);
        let matches = Matches::find(index, &sought.terms, |file| request.is_in_scope(file.path()), cancelled);
        let [whole, title, prose, synonyms] = queries.map(|query| View::new(&matches, query.dense(&sought)));
        let mentions = Mentions::find(index.graph(), &request.question, report);

        let best_whole = whole.best_chunk();
        let best_title = title.best_chunk();
        let mut shortlist = Vec::new();
        let mut others = Vec::new();
        for (at, FileMatches { file, terms, .. }) in matches.files.iter().enumerate() {
            let is_product = is_product(*file);
            for (chunk, in_whole) in whole.chunks[at].iter().enumerate().filter(|(_, score)| **score > 0.0) {
                let node = terms.chunk(chunk).definition.map_or(file.node(), |index| file.definition(index));
                let of_chunk = in_whole / best_whole + title.chunks[at][chunk] / best_title;
                let rough = of_chunk + whole.files[at] + title.files[at] + mentions.rough(node);
                let list = if is_product && !node.is_test() { &mut shortlist } else { &mut others };
                list.push(Suspect { file: at, chunk, node, rough });
            }
        }
        keep_best(&mut shortlist, SHORTLIST.max(request.limit));
        keep_best(&mut others, SHORTLIST.max(request.limit));
        add_siblings(&mut shortlist, &matches);
        Localiser { sought, own, matches, mentions, whole, title, prose, synonyms, shortlist, others }
    }

    fn file(&self, suspect: Suspect) -> &FileMatches<'s> {
        &self.matches.files[suspect.file]
    }

    pub(super) fn signals(&self) -> Signals {
        let mut signals = Signals::new(self.shortlist.len());
        self.add_word_signals(&mut signals);
        self.mentions.add_signals(&mut signals, &self.shortlist);
        let tests = self.others.iter().filter(|other| other.node.is_test()).take(SIMILAR_TESTS);
        neighbours::add_signals(&mut signals, &self.shortlist, &tests.copied().collect::<Vec<_>>(), &self.mentions);

        // Whatever the report says, long functions that do much are the ones that get fixed.
        let node = |at: usize| self.shortlist[at].node;
        let chunk = |suspect: Suspect| self.file(suspect).terms.chunk(suspect.chunk);
        signals.add("is a function", |at| f32::from(node(at).kind().is_function()));
        signals.add("is a type", |at| f32::from(node(at).kind().is_type()));
        signals.add("size", |at| (chunk(self.shortlist[at]).length as f32).ln_1p() / 8.0);
        signals.add("file's size", |at| (node(at).file().node().end_line() as f32).ln_1p() / 8.0);
        signals.add("documentation's share", |at| {
            node(at).doc().len() as f32 / (node(at).doc().len() + node(at).lines().len()) as f32
        });
        signals
    }

    pub(super) fn reply(&self, limit: usize) -> Reply {
        let mut ranked = order::of(&self.shortlist, &self.signals());
        ranked.extend(&self.others);
        ranked.truncate(limit);
        let candidate = |suspect: &Suspect| {
            let file: File = suspect.node.file();
            Spot::of(file, self.file(*suspect).terms.chunk(suspect.chunk)).candidate(file)
        };
        let focus: Vec<f32> = (0..self.sought.terms.len())
            .map(|term| self.whole.query[term] + self.title.query[term] + self.synonyms.query[term])
            .collect();
        let evidence = |best: &Suspect| {
            self.own.evidence(&self.matches, (self.file(*best), best.chunk), &self.sought, &focus, LEAST_COVERAGE)
        };
        Reply { evidence: ranked.first().map(evidence), ..Reply::new(ranked.iter().map(candidate).collect()) }
    }
}

/// Tests are not always in a folder that says so.
fn is_product(file: File) -> bool {
    let is_named_as_test = |node: &Node| node.name().starts_with("test_");
    let has_mostly_tests =
        || file.definitions().filter(is_named_as_test).count() * 4 > file.definitions().count().max(8);
    !file.is_auxiliary() && !is_prose(file) && !has_mostly_tests()
}

/// In the right file, the function to change may have none of the report's words.
fn add_siblings<'s>(shortlist: &mut Vec<Suspect<'s>>, matches: &Matches<'s>) {
    let listed: FxHashSet<(usize, usize)> = shortlist.iter().map(|suspect| (suspect.file, suspect.chunk)).collect();
    let mut seen = FxHashSet::default();
    let files: Vec<usize> =
        shortlist.iter().map(|it| it.file).filter(|file| seen.insert(*file)).take(WHOLE_FILES).collect();
    let most = shortlist.len() + MAX_SIBLINGS;
    for at in files {
        let FileMatches { file, terms, .. } = matches.files[at];
        for (chunk, index) in terms.chunks().enumerate().filter_map(|(at, chunk)| Some((at, chunk.definition?))) {
            let node = file.definition(index);
            if node.kind().is_function() && !node.is_test() && !listed.contains(&(at, chunk)) && shortlist.len() < most
            {
                shortlist.push(Suspect { file: at, chunk, node, rough: 0.0 });
            }
        }
    }
}

fn keep_best(suspects: &mut Vec<Suspect>, count: usize) {
    let order = |a: &Suspect, b: &Suspect| b.rough.total_cmp(&a.rough).then((a.file, a.chunk).cmp(&(b.file, b.chunk)));
    if suspects.len() > count {
        suspects.select_nth_unstable_by(count, order);
        suspects.truncate(count);
    }
    suspects.sort_by(order);
}
