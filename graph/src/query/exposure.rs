//! What code outside the repository can import.

use quorum_syntax::pack::ModuleSystem;
use rustc_hash::FxHashSet;

use crate::{EdgeKind, File, Node};

/// The files and lines at which a package's entry point offers a top-level definition.
pub fn published_at(node: Node<'_>) -> Vec<(File<'_>, u32)> {
    let graph = node.graph();
    let exports_all = node.by_semantics(|it| it.modules == ModuleSystem::Submodules);
    let lists_its_exports = || !exports_all || node.file().definitions().any(Node::is_exported);
    let is_offered = node.is_exported() || (!node.is_private() && node.parent().is_none() && !lists_its_exports());
    let passes_on = |kind| kind == EdgeKind::ReexportsName || (kind == EdgeKind::ImportsName && exports_all);
    let by_name =
        node.incoming().filter(|edge| passes_on(edge.kind)).map(|edge| (graph.node(edge.from).file(), edge.site));
    let mut offers: Vec<(File, u32)> = by_name.filter(|(file, _)| !exports_all || file.is_entry()).collect();
    offers.extend(is_offered.then(|| (node.file(), node.line())));
    let mut seen: FxHashSet<_> = offers.iter().map(|(file, _)| file.id).collect();
    let mut next = 0;
    while let Some(&(file, _)) = offers.get(next) {
        let stars = file.node().incoming().filter(|edge| edge.kind == EdgeKind::ReexportsAll);
        offers.extend(
            stars.map(|edge| (graph.node(edge.from).file(), edge.site)).filter(|(file, _)| seen.insert(file.id)),
        );
        next += 1;
    }
    offers.retain(|(file, _)| file.is_entry());
    offers
}
