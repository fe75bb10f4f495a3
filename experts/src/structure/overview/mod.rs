//! The whole code base on one screen.

use std::collections::BTreeMap;

use quorum_graph::query;
use quorum_graph::{Family, File, Node, OutsideImport};
use serde_json::json;

use super::architecture::{cycles_verdict, described};
use super::{Asked, located};
use crate::wording::{counted, listed, tally};
use crate::{Candidate, Reply};

const PARTS_IN_OVERVIEW: usize = 8;

impl<'a> Asked<'a> {
    pub(super) fn overview(&self) -> Reply {
        let code: Vec<File> = self.graph.files().filter(|&file| file.is_code() && self.is_wanted(file)).collect();
        let product = || code.iter().filter(|file| !file.is_auxiliary());
        let languages = tally(code.iter().filter_map(|file| file.language()).map(|language| language.as_str()));
        let package = |import: OutsideImport<'a>| {
            let family = self.graph.file(import.file).language()?.family()?;
            let is_package = !import.is_dangling && !quorum_graph::is_standard_module(family, import.specifier);
            Some(package_of(family, import.specifier)).filter(|name| is_package && !matches!(*name, "" | "." | ".."))
        };
        let packages = tally(product().flat_map(|file| file.outside_imports()).filter_map(package));
        let mut entry_points: Vec<Node> = product()
            .flat_map(|file| std::iter::once(file.node()).chain(file.definitions()))
            .filter(|&node| query::is_entry_point(node))
            .collect();
        entry_points.sort_by_key(|node| node.path().matches('/').count());
        let (parts, ([cycles, on_loading], hubs)) =
            rayon::join(|| self.found_communities(), || (self.found_cycles(), self.hubs().hits));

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
        summary.extend((!parts.is_empty()).then(|| format!("Its main parts, of {}:", parts.len())));
        summary.extend((0..parts.len().min(PARTS_IN_OVERVIEW)).map(|at| format!("  {}", described(&parts, at))));
        summary.extend(
            (!entry_points.is_empty())
                .then(|| format!("Entry points: {}.", listed(entry_points.iter().map(|&node| located(node)), 5))),
        );
        summary.extend((!packages.is_empty()).then(|| {
            format!(
                "Outside packages, the most imported first: {}.",
                listed(packages.iter().map(|(name, _)| (*name).to_owned()), 10)
            )
        }));
        summary.extend((!code.is_empty()).then(|| cycles_verdict(&cycles, &on_loading)));
        let report = json!({
            "files": code.len(),
            "lines": lines,
            "test_files": tests,
            "languages": languages.into_iter().collect::<BTreeMap<_, _>>(),
            "communities": parts.iter().map(|part| json!({"name": part.name, "size": part.files.len()})).collect::<Vec<_>>(),
            "entry_points": entry_points.iter().map(|node| json!({"path": node.path(), "line": node.line()})).collect::<Vec<_>>(),
            "packages": packages.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        });
        let hubs = hubs.into_iter().map(|hub| Candidate { group: Some("Most depended on".to_owned()), ..hub });
        Reply { summary: Some(summary.join("\n")), report: Some(report), ..Reply::new(hubs.collect()) }
    }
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
