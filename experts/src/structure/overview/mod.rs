//! The whole code base on one screen: what it is, how it is run and tested, and its parts.

mod about;
mod commands;
mod parts;

use std::path::Path;

use quorum_graph::query;
use quorum_graph::{File, Graph, Node, OutsideImport};

use super::{GraphQuestion, site};
use crate::findings::{self, CommunitySize, Finding, Heading, Named, Overview};
use crate::tally::tally;
use crate::{Candidate, Reply};
use parts::Part;

/// The files that describe a project.
struct Project<'a> {
    root: &'a Path,
    graph: &'a Graph,
}

impl Project<'_> {
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.graph.files().map(File::path)
    }

    fn read(&self, path: &str) -> Option<String> {
        self.graph.file_at(path)?;
        Some(quorum_index::decode(&quorum_index::read_inside(self.root, path)?).into_owned())
    }
}

impl<'a> GraphQuestion<'a> {
    pub(super) fn overview(&self) -> Reply {
        let code: Vec<File> = self.graph.files().filter(|&file| file.is_code() && self.is_wanted(file)).collect();
        let product: Vec<File> = code.iter().copied().filter(|file| !file.is_auxiliary()).collect();
        let languages = tally(code.iter().filter_map(|file| file.language()).map(|language| language.as_str()));
        let packages = self.outside_packages(&product);
        let nodes = product.iter().flat_map(|file| std::iter::once(file.node()).chain(file.definitions()));
        let mut entry_points: Vec<Node> = nodes.filter(|&node| query::is_entry_point(node)).collect();
        entry_points.sort_by_key(|node| node.path().matches('/').count());
        let (communities, ([cycles, on_loading], hubs, parts)) =
            rayon::join(|| self.found_communities(), || (self.found_cycles(), self.hubs().hits, parts::of(&product)));
        let project = Project { root: &self.request.repo, graph: self.graph };
        let is_of_whole = self.subjects.0.is_empty() && self.request.scope.is_none();
        let about = about::description(&project).filter(|_| is_of_whole);
        let commands = if is_of_whole { commands::of(&project) } else { quorum_graph::pack::Startup::default() };

        let part = |part: &Part| findings::Part {
            name: part.name(),
            size: part.files.len(),
            uses: part.uses.iter().map(|&other| parts[other].name()).collect(),
            leaders: part.leaders.iter().map(|node| node.name().to_owned()).collect(),
        };
        let (description, described_in) = about.unzip();
        let overview = Overview {
            description,
            run: commands.run,
            test: commands.test,
            files: code.len(),
            lines: code.iter().map(|file| file.node().end_line() as usize).sum(),
            test_files: code.iter().filter(|file| file.is_test()).count(),
            languages: languages.into_iter().collect(),
            parts: parts.iter().map(part).collect(),
            communities: communities
                .into_iter()
                .map(|it| CommunitySize { name: it.name, size: it.files.len() })
                .collect(),
            entry_points: entry_points.iter().map(|&node| site(node, node.line())).collect(),
            packages: packages.into_iter().map(str::to_owned).collect(),
            described_in: described_in.unwrap_or_default().to_owned(),
            programs: Named::all(entry_points),
            cycles: self.cycles_found(&cycles, &on_loading),
        };
        let hubs = hubs.into_iter().map(|hub| Candidate { heading: Some(Heading::MostDependedOn), ..hub });
        Reply::of(Finding::Overview(Box::new(overview)), hubs.collect())
    }

    /// The most imported first.
    fn outside_packages(&self, files: &[File<'a>]) -> Vec<&'a str> {
        let package = |import: OutsideImport<'a>| {
            let customs = self.graph.file(import.file).language()?.family()?.conventions();
            let is_package = !import.is_dangling && !customs.is_standard_module(import.specifier);
            Some(customs.package_of(import.specifier)).filter(|name| is_package && !matches!(*name, "" | "." | ".."))
        };
        let imports = files.iter().flat_map(|file| file.outside_imports());
        tally(imports.filter_map(package)).into_iter().map(|(name, _)| name).collect()
    }
}
