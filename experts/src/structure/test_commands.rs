//! The shell commands that run just some tests. Each language's pack picks the runner and its arguments.

use std::collections::BTreeMap;

use quorum_graph::pack::{Command, Folder, Project};
use quorum_graph::{Family, Node};

use super::GraphQuestion;

impl<'a> GraphQuestion<'a> {
    pub(super) fn commands(&self, tests: &[Node<'a>], runs_whole: bool) -> Vec<String> {
        let root = Folder { code: self.graph, path: "", text: &|path| self.text(path) };
        let mut by_project: BTreeMap<(Family, &str), Vec<_>> = BTreeMap::new();
        for in_file in tests.chunk_by(|a, b| a.file().id == b.file().id) {
            let (path, Some(family)) = (in_file[0].path(), in_file[0].family()) else { continue };
            let member = self.request.context.repository.member_of(path).map_or(0, |(member, _)| member.len());
            let nearest = root.nearest(path, family.conventions().project_files());
            let folder = &path[..nearest.map_or(0, |folder| folder.path.len()).max(member)];
            by_project.entry((family, folder)).or_default().extend(in_file.iter().map(|test| test.symbol()));
        }
        let mut lines = Vec::new();
        for ((family, folder), tests) in by_project {
            let commands = family.conventions().test_commands(&Project { root, folder, tests, runs_whole });
            // Several projects may share one build.
            for line in commands.iter().filter_map(line) {
                lines.extend((!lines.contains(&line)).then_some(line));
            }
        }
        lines
    }
}

/// None if a name has a NUL in it.
fn line(command: &Command) -> Option<String> {
    let line = shlex::try_join(command.words.iter().map(String::as_str)).ok()?;
    if command.folder.is_empty() {
        return Some(line);
    }
    Some(format!("(cd {} && {line})", shlex::try_quote(&command.plain_folder()).ok()?))
}
