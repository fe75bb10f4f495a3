//! `renders` edges to templates and components, and the edges from a template to what it binds.

use std::cell::LazyCell;

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Kind, Wire, WireKind, names_template};
use rustc_hash::FxHashMap;

use super::{Holder, Joined, Linker};
use crate::{EdgeKind, NodeId, places, words};

/// A page's handler that more functions than this are named like is left unplaced.
const MAX_NAMESAKES: usize = 2;

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let graph = linker.graph;
    let by_stem = LazyCell::new(|| {
        let mut by_stem: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
        for file in graph.files().filter(|file| names_template(file.path()) || file.path().ends_with(".jbuilder")) {
            by_stem.entry(stem(file.path())).or_default().push(file.node().id);
        }
        by_stem
    });
    let named: FxHashMap<String, NodeId> =
        linker.wires(WireKind::Template).map(|it| (linker.text(it), it.holder.at)).collect();
    let mut components: FxHashMap<_, NodeId> = FxHashMap::default();
    for wire in linker.wires(WireKind::Render) {
        // Blade parts folders with dots.
        let name = if wire.label == "view" { linker.text(wire).replace('.', "/") } else { linker.text(wire) };
        let by_name = named.get(&name).copied().filter(|_| matches!(&*wire.label, "selector" | "include"));
        let by_file = || by_stem.get(stem(&name)).and_then(|files| nearest_file(linker, files, &name, wire));
        let Some(template) = by_name.or_else(|| if wire.label == "selector" { None } else { by_file() }) else {
            continue;
        };
        out.join(EdgeKind::Renders, wire.holder.at, wire.line, template);
        if wire.label == "component" {
            components.insert(graph.node(template).file().id, wire.holder.at);
        }
    }
    for record in linker.records(WireKind::Binding) {
        let wire = &record.wire;
        let bound = match components.get(&record.file) {
            Some(&component) => Vec::from_iter(linker.lineage.member(component, &wire.text)),
            None if wire.label == "event" => script_functions(linker, wire),
            None => Vec::new(),
        };
        for member in bound {
            let is_run = linker.kind(member).is_function();
            out.join(if is_run { EdgeKind::Calls } else { EdgeKind::References }, wire.holder.at, wire.line, member);
        }
    }
}

/// A file's name up to its first dot, without the mark of a partial.
fn stem(path: &str) -> &str {
    places::split(path).1.split('.').next().unwrap_or_default().trim_start_matches('_')
}

/// Of the files whose path ends in the name, with or without its extension, the nearest to the code that names it.
fn nearest_file(linker: &Linker, files: &[NodeId], name: &str, wire: &Wire<Holder>) -> Option<NodeId> {
    let from = linker.graph.path_of(wire.holder.at);
    let end = format!("/{}", name.trim_start_matches(['.', '/']));
    let fits = |file: &&NodeId| {
        let path = format!("/{}", linker.graph.name_of(**file));
        let plain = format!("{}/{}", places::split(&path).0, stem(&path));
        path.ends_with(&end)
            || plain.ends_with(&end)
            || path.rsplit_once('.').is_some_and(|(before, _)| before.ends_with(&end))
    };
    files.iter().filter(fits).copied().max_by_key(|&file| places::closeness(linker.graph.name_of(file), from))
}

/// With no component, `onclick="save()"` is any script's `save`: the one in a file that is named like the page.
fn script_functions(linker: &Linker, wire: &Wire<Holder>) -> Vec<NodeId> {
    let graph = linker.graph;
    let page = stem(graph.path_of(wire.holder.at)).to_lowercase();
    let is_script = |id: &NodeId| {
        graph.by_semantics(*id, |it| it.modules == ModuleSystem::Exports)
            && graph.language_of(*id).is_some_and(|it| !it.is_checked())
    };
    let is_visible = |id: &NodeId| linker.sees(wire.holder.at, *id) && linker.kind(*id) != Kind::Constructor;
    let likeness =
        |id: &NodeId| words::parts(stem(graph.path_of(*id))).filter(|word| page.contains(&word.to_lowercase())).count();
    let mut found: Vec<NodeId> =
        linker.functions(&wire.text).into_iter().filter(is_script).filter(is_visible).collect();
    let best = found.iter().map(likeness).max();
    found.retain(|id| Some(likeness(id)) == best);
    if found.len() > MAX_NAMESAKES { Vec::new() } else { found }
}
