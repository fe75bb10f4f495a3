//! The tests that a question describes in words.

use quorum_classifier::Inventory;
use quorum_graph::{File, query};
use quorum_index::terms::{Term, of_text};

use rustc_hash::FxHashMap;

use crate::findings::{Finding, Links};
use crate::structure::{GraphQuestion, sites_in};
use crate::{Candidate, Reply};

/// They ask for tests, and say nothing of which.
const OF_ASKING: &str = "test tested case spec cover coverage check anywhere exist include unit";
const FILES: usize = 3;
const TESTS_IN_FILE: usize = 8;
/// What a word counts for in a file's path or a test's title, beside 1 in the file's text.
const IN_TITLE: f32 = 1.5;
/// The best file must hold this share of the question's weight.
const LEAST_COVERAGE: f32 = 0.5;

impl GraphQuestion<'_> {
    pub(super) fn tests_about(&self) -> Option<Reply> {
        let index = self.request.index().ok().filter(|_| !self.graph.is_foreign())?;
        let general = of_text(OF_ASKING);
        let is_telling = |word: &&String| of_text(word).iter().any(|term| !general.contains(term));
        let words: Vec<String> = self.request.sub_query.words.iter().filter(is_telling).cloned().collect();
        let terms: Vec<Term> = words.iter().flat_map(|word| of_text(word)).collect();
        let is_wanted = |file: &File| file.is_test() && file.is_code() && self.request.is_in_scope(file.path());
        let files: Vec<File> = self.graph.files().filter(is_wanted).collect();
        let holders: FxHashMap<Term, Vec<bool>> = terms.iter().map(|&term| (term, index.holding(term))).collect();
        let holds = |file: &File, term: Term| holders[&term][file.id.0 as usize];
        let weight = |&term: &Term| match files.iter().filter(|file| holds(file, term)).count() {
            0 => (term, 0.5),
            count => (term, (1.0 + files.len() as f32 / count as f32).ln()),
        };
        let weights: Vec<(Term, f32)> = terms.iter().map(weight).collect();
        let sum =
            |is_held: &dyn Fn(Term) -> bool| weights.iter().filter(|it| is_held(it.0)).map(|it| it.1).sum::<f32>();
        let in_text = |text: &str| {
            let own = of_text(text);
            sum(&|term| own.contains(&term))
        };

        let mut ranked: Vec<(f32, File)> = files.iter().map(|&file| (sum(&|term| holds(&file, term)), file)).collect();
        ranked.retain(|it| it.0 >= LEAST_COVERAGE * sum(&|_| true) && it.0 > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = Vec::new();
        for (score, file) in ranked.into_iter().take(4 * FILES) {
            let text = self.text(file.path());
            let lines: Vec<&str> = text.lines().collect();
            let cases = file.definitions().filter(|&it| query::is_test_case(it)).map(|it| it.line());
            let title = |line: u32| (in_text(lines.get((line as usize).wrapping_sub(1)).unwrap_or(&"")), line);
            let mut titles: Vec<(f32, u32)> = cases.chain(self.titles(file.node())).map(title).collect();
            titles.sort_by(|a, b| b.0.total_cmp(&a.0));
            let Some(&(top, _)) = titles.first() else { continue };
            best.push((score + IN_TITLE * (top + in_text(file.path())), file, titles));
        }
        best.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut hits = Vec::new();
        let mut count = 0;
        for (_, file, titles) in best.into_iter().take(FILES) {
            let owner = file.owners();
            for (_, line) in titles.into_iter().take(TESTS_IN_FILE / (hits.len().min(1) + 1)) {
                hits.push(Candidate { tier: Some(count), ..sites_in(owner(line), vec![line]) });
                count += 1;
            }
        }
        let finding = Links::Inventory { sort: Inventory::Tests, count: hits.len(), of: hits.len(), words };
        (!hits.is_empty()).then(|| Reply::of(Finding::Links(finding), hits))
    }
}
