//! The tests that reach some code, the nearest first.

use std::collections::{BTreeMap, BTreeSet};

use quorum_graph::{FileId, Kind, Node, NodeId, query};

use super::loose_ends::doubt_of;
use super::{GraphQuestion, definition, item, sites_in};
use crate::findings::{Finding, Named, ShorterCommands, Tested, Tests};
use crate::{Candidate, Item, Reply};

/// Longer commands would crowd out the rest of an answer.
const MAX_SHOWN_BYTES: usize = 1_000;
/// Tests that are further away than this count as equally far.
const MEASURED_DEPTH: u32 = 5;
/// More tests than this that come through one fixture or entry point are not about the code behind it.
const MAX_SHARERS: usize = 10;

pub(super) struct TestPlan<'g> {
    cases: Vec<Case<'g>>,
    pub(super) finding: Tests,
}

/// A test or, where tests have no names in code, a file of them.
struct Case<'g> {
    node: Node<'g>,
    /// None if it is far, or is reached only by a doubtful step.
    depth: Option<u32>,
    /// Its lines that use the very code, or else the titles in a file that is named after that code.
    sites: Vec<u32>,
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn tests_of_subjects(&self) -> Reply {
        let meant = self.subjects.meant();
        if meant.is_empty() {
            return Reply::default();
        }
        let mut reply = self.test_plan(&meant, Tested::Symbols(Named::all(meant.clone()))).into_reply();
        if reply.statement.is_negative() {
            reply.statement.doubts.extend(doubt_of(self.unseen_uses(&meant)));
        }
        reply
    }

    pub(super) fn test_plan(&self, changed: &[Node<'a>], of: Tested) -> TestPlan<'a> {
        let tests = query::tests_reaching(changed, self.cancelled);
        let cases = self.nearest_first(&tests, changed);
        let commands = self.commands(&tests, false);
        let whole_files = tests.iter().filter(|test| test.is_file()).count();
        let finding = Tests {
            shorter: (!fits(&commands)).then(|| self.shorter_commands(&tests, &cases)),
            commands,
            of,
            cases: cases.iter().filter(|case| !case.node.is_file()).count(),
            files_of_cases: tests.chunk_by(|a, b| a.file().id == b.file().id).count().saturating_sub(whole_files),
            whole_files,
        };
        TestPlan { cases, finding }
    }

    fn nearest_first(&self, tests: &[Node<'a>], changed: &[Node<'a>]) -> Vec<Case<'a>> {
        let affected = query::impact(changed, MEASURED_DEPTH, self.cancelled);
        let mut near: BTreeMap<NodeId, (u32, Vec<u32>)> = BTreeMap::new();
        let in_tests = || affected.iter().filter(|found| found.node.is_test() && found.via != query::Via::Imports);
        let mut crowds: BTreeMap<NodeId, usize> = BTreeMap::new();
        for found in in_tests() {
            *crowds.entry(found.through.id).or_default() += 1;
        }
        let mut in_crowd = BTreeSet::new();
        for found in in_tests() {
            let depth = if found.is_direct { 1 } else { found.depth };
            if !found.is_direct && crowds[&found.through.id] > MAX_SHARERS {
                in_crowd.insert(found.node.id);
            }
            for holder in [found.node, found.node.file().node()] {
                let (least, sites) = near.entry(holder.id).or_insert((depth, Vec::new()));
                *least = depth.min(*least);
                if found.is_direct {
                    sites.extend(&found.sites);
                }
            }
        }
        let has_own_cases = |class: &Node| class.kind() == Kind::Class && query::overridden(*class).is_empty();
        let case = |node: Node<'a>| {
            let (depth, sites) = near.get(&node.id).cloned().unzip();
            let depth = if changed.contains(&node) { Some(0) } else { depth };
            Case { node, depth, sites: sites.unwrap_or_default() }
        };
        let mut cases: Vec<Case> = tests.iter().copied().filter(|test| !has_own_cases(test)).map(case).collect();
        let stems: Vec<String> = changed.iter().map(|node| stem(node.path())).collect();
        // `cart.test.ts` is meant for `cart.ts`, by whatever steps it gets there.
        cases.sort_by_cached_key(|case| {
            let is_companion = stems.contains(&stem(case.node.path()));
            let detour = if in_crowd.contains(&case.node.id) { MEASURED_DEPTH } else { 0 };
            let distance = case.depth.map_or(u32::MAX, |depth| depth + detour);
            (distance.min(if is_companion { 2 } else { u32::MAX }), !is_companion)
        });
        for case in &mut cases {
            if case.node.is_file() && case.sites.is_empty() && stems.contains(&stem(case.node.path())) {
                case.sites = self.titles(case.node);
            }
        }
        cases
    }

    /// The lines on which a file's tests start, where they are calls such as `it("…", …)`.
    pub(super) fn titles(&self, file: Node) -> Vec<u32> {
        let is_title = |line: &str| {
            ["it(", "it.", "test(", "test.", "it '", "it \"", "scenario "]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let text = self.text(file.path());
        text.lines().zip(1..).filter(|(line, _)| is_title(line)).map(|(_, number)| number).collect()
    }

    /// Those for whole files, and for only the nearest files if need be.
    fn shorter_commands(&self, tests: &[Node<'a>], cases: &[Case<'a>]) -> ShorterCommands {
        let mut files: Vec<FileId> = Vec::new();
        for file in cases.iter().map(|case| case.node.file().id) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        let mut count = files.len();
        loop {
            let nearest: Vec<Node> =
                tests.iter().copied().filter(|it| files[..count].contains(&it.file().id)).collect();
            let commands = self.commands(&nearest, true);
            if fits(&commands) || count <= 1 {
                return ShorterCommands { commands, nearest_files: (count < files.len()).then_some(count) };
            }
            count = (count * 2 / 3).min(24);
        }
    }
}

fn fits(commands: &[String]) -> bool {
    commands.iter().map(String::len).sum::<usize>() <= MAX_SHOWN_BYTES
}

/// A file's name without what marks it as a test.
fn stem(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
    let name = name.trim_start_matches("test_").trim_end_matches("test").trim_end_matches("spec");
    name.trim_end_matches(['.', '_', '-']).to_owned()
}

impl TestPlan<'_> {
    pub(super) fn items(&self) -> Vec<Item> {
        self.cases.iter().map(|case| item(case.node)).collect()
    }

    pub(super) fn into_reply(self) -> Reply {
        let hit = |(case, place): (&Case, u32)| {
            let hit =
                if case.sites.is_empty() { definition(case.node) } else { sites_in(case.node, case.sites.clone()) };
            Candidate { tier: Some(place), depth: case.depth, brief: true, ..hit }
        };
        let hits = self.cases.iter().zip(0..).map(hit).collect();
        Reply { tests: Some(self.items()), ..Reply::of(Finding::Tests(self.finding), hits) }
    }
}
