//! The code that changed data, or a new version of a dependency, may affect.

use std::collections::BTreeMap;

use quorum_graph::{EdgeKind, File, Node};
use serde_json::Value;

use super::lines::Side;
use super::{Changed, Diff};
use crate::findings::ChangeKind;

const SECTIONS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

impl<'g> Diff<'g> {
    /// A manifest counts as changed if code imports a package whose version it changes.
    pub(super) fn add_manifests(&mut self) {
        let manifests = self.files.keys().filter_map(|path| self.graphs[1].file_at(path));
        let changed: Vec<File> = manifests.filter(|&file| !self.importers_of_packages(file).is_empty()).collect();
        for file in changed {
            if self.symbols.iter().all(|known| known.node != file.node()) {
                self.symbols.push(Changed { change: ChangeKind::Body, node: file.node(), before: None, gone: None });
            }
        }
    }

    /// The source files that load changed data, or a package in a new version.
    pub(crate) fn loaders(&self) -> Vec<Node<'g>> {
        let mut loaders = Vec::new();
        for data in self.symbols.iter().map(|it| it.node).filter(|node| node.is_file() && !node.file().is_code()) {
            let imports = data.incoming().filter(|edge| edge.kind == EdgeKind::Imports);
            loaders.extend(imports.map(|edge| data.graph().node(edge.from).file().node()));
            loaders.extend(self.importers_of_packages(data.file()));
        }
        loaders
    }

    /// The files below a `package.json` that import a package whose entry in it has changed.
    fn importers_of_packages(&self, manifest: File) -> Vec<Node<'g>> {
        let graph = self.graphs[1];
        let path = manifest.path();
        let (Some(folder), Some([before, after])) = (path.strip_suffix("package.json"), self.files.get(path)) else {
            return Vec::new();
        };
        let before = versions(before);
        let after = versions(after);
        let changed: Vec<&String> = before.keys().filter(|name| before.get(*name) != after.get(*name)).collect();
        let mut importers = Vec::new();
        for import in graph.outside_imports() {
            let is_imported = |name: &&String| {
                let rest = import.specifier.strip_prefix(name.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            let file = graph.file(import.file);
            if file.path().starts_with(folder) && changed.iter().any(is_imported) {
                importers.push(file.node());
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
