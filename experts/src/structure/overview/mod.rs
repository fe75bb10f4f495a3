//! The whole code base on one screen: what it is, how it is run and tested, and its parts.

mod about;
mod commands;
mod parts;

use std::collections::BTreeMap;
use std::path::Path;

use quorum_graph::query;
use quorum_graph::{Family, File, Graph, Node, OutsideImport};
use serde_json::json;

use super::architecture::cycles_verdict;
use super::{Asked, located};
use crate::wording::{counted, listed, tally};
use crate::{Candidate, Reply};
use parts::Part;

const LISTED_PARTS: usize = 10;

/// The files that describe a project.
struct Project<'a> {
    root: &'a Path,
    graph: &'a Graph,
}

impl Project<'_> {
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.graph.files().map(File::path)
    }

    fn has(&self, path: &str) -> bool {
        self.graph.file_at(path).is_some()
    }

    fn read(&self, path: &str) -> Option<String> {
        self.graph.file_at(path)?;
        Some(quorum_index::decode(&quorum_index::read_inside(self.root, path)?).into_owned())
    }
}

impl<'a> Asked<'a> {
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
        let commands = if is_of_whole { commands::of(&project) } else { commands::Commands::default() };

        let lines: usize = code.iter().map(|file| file.node().end_line() as usize).sum();
        let tests = code.iter().filter(|file| file.is_test()).count();
        let by_language = listed(languages.iter().map(|(language, files)| format!("{files} {language}")), usize::MAX);
        let mut summary = vec![match code.len() {
            0 => "No file here is in a language that has a graph.".to_owned(),
            files => format!(
                "{} of code ({by_language}) and {}, with {}.",
                counted(files, "file"),
                counted(lines, "line"),
                counted(tests, "test file")
            ),
        }];
        summary.extend(about.iter().map(|(text, file)| format!("Its {file} says: {text}")));
        let lists: [(&str, Vec<String>, usize); 4] = [
            ("To run it", commands.run.iter().map(|command| format!("`{command}`")).collect(), 4),
            ("To test it", commands.test.iter().map(|command| format!("`{command}`")).collect(), 4),
            ("Entry points", entry_points.iter().map(|&node| located(node)).collect(), 5),
            ("Outside packages, the most imported first", packages.iter().map(|&name| name.to_owned()).collect(), 10),
        ];
        for (label, items, most) in lists.into_iter().filter(|(_, items, _)| !items.is_empty()) {
            summary.push(format!("{label}: {}.", listed(items, most)));
        }
        summary.extend(described(&parts));
        summary.extend((!code.is_empty()).then(|| cycles_verdict(&cycles, &on_loading)));

        let part = |part: &Part| {
            let uses: Vec<String> = part.uses.iter().map(|&other| parts[other].name()).collect();
            json!({"name": part.name(), "size": part.files.len(), "uses": uses})
        };
        let report = json!({
            "description": about.map(|(text, _)| text),
            "run": commands.run,
            "test": commands.test,
            "files": code.len(),
            "lines": lines,
            "test_files": tests,
            "languages": languages.into_iter().collect::<BTreeMap<_, _>>(),
            "parts": parts.iter().map(part).collect::<Vec<_>>(),
            "communities": communities.iter().map(|it| json!({"name": it.name, "size": it.files.len()})).collect::<Vec<_>>(),
            "entry_points": entry_points.iter().map(|node| json!({"path": node.path(), "line": node.line()})).collect::<Vec<_>>(),
            "packages": packages,
        });
        let hubs = hubs.into_iter().map(|hub| Candidate { group: Some("Most depended on".to_owned()), ..hub });
        Reply { summary: Some(summary.join("\n")), report: Some(report), ..Reply::new(hubs.collect()) }
    }

    /// The most imported first.
    fn outside_packages(&self, files: &[File<'a>]) -> Vec<&'a str> {
        let package = |import: OutsideImport<'a>| {
            let family = self.graph.file(import.file).language()?.family()?;
            let is_package = !import.is_dangling && !quorum_graph::is_standard_module(family, import.specifier);
            Some(package_of(family, import.specifier)).filter(|name| is_package && !matches!(*name, "" | "." | ".."))
        };
        let imports = files.iter().flat_map(|file| file.outside_imports());
        tally(imports.filter_map(package)).into_iter().map(|(name, _)| name).collect()
    }
}

/// A heading, and a line such as "src/cart, 7 files (Cart, total); uses src/money" for each of the largest.
fn described(parts: &[Part]) -> Vec<String> {
    let mut lines = Vec::new();
    for part in parts.iter().take(LISTED_PARTS) {
        let mut line = format!("  {}, {}", part.name(), counted(part.files.len(), "file"));
        if !part.leaders.is_empty() {
            line += &format!(" ({})", listed(part.leaders.iter().map(|node| node.name().to_owned()), usize::MAX));
        }
        if !part.uses.is_empty() {
            line += &format!("; uses {}", listed(part.uses.iter().map(|&other| parts[other].name()), 3));
        }
        lines.push(line);
    }
    if parts.len() > LISTED_PARTS {
        lines.push(format!("  Smaller: {}.", listed(parts[LISTED_PARTS..].iter().map(Part::name), 8)));
    }
    if !lines.is_empty() {
        lines.insert(0, "Its parts, without tests:".to_owned());
    }
    lines
}

fn package_of(family: Family, specifier: &str) -> &str {
    let (separator, parts) = match family {
        Family::Go => ('/', 3),
        Family::Java => ('.', 2),
        Family::Script => ('/', 1 + usize::from(specifier.starts_with('@'))),
        Family::Python | Family::Rust => ('.', 1),
    };
    specifier.match_indices(separator).nth(parts - 1).map_or(specifier, |(at, _)| &specifier[..at])
}
