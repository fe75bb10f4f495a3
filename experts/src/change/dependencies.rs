//! The code that a new version of a dependency may affect.

use std::collections::BTreeMap;

use quorum_graph::Node;
use serde_json::Value;

use super::Diff;
use super::lines::Side;

const SECTIONS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

impl<'g> Diff<'g> {
    /// The files that import a package whose entry in a `package.json` above them has changed.
    pub(crate) fn importers_of_changed_packages(&self) -> Vec<Node<'g>> {
        let graph = self.graphs[1];
        let mut importers = Vec::new();
        for (path, [before, after]) in &self.files {
            let Some(folder) = path.strip_suffix("package.json") else { continue };
            let (before, after) = (versions(before), versions(after));
            let changed: Vec<&String> = before.keys().filter(|name| before.get(*name) != after.get(*name)).collect();
            for import in graph.outside_imports() {
                let is_of = |name: &&String| {
                    import
                        .specifier
                        .strip_prefix(name.as_str())
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                };
                let file = graph.file(import.file);
                if file.path().starts_with(folder) && changed.iter().any(is_of) {
                    importers.push(file.node());
                }
            }
        }
        importers.dedup();
        importers
    }
}

fn versions(manifest: &Side) -> BTreeMap<String, Value> {
    let manifest: Value = serde_json::from_str(&manifest.all_lines().collect::<String>()).unwrap_or_default();
    SECTIONS
        .iter()
        .filter_map(|section| manifest[section].as_object())
        .flatten()
        .map(|(name, it)| (name.clone(), it.clone()))
        .collect()
}
