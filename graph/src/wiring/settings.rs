//! `reads` edges from the code that reads a setting to what defines it.

use quorum_syntax::{Kind, WireKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, Joined, Linker};
use crate::{EdgeKind, File, NodeId, Part, Space};

/// A setting that more places than this give a value has no edges to them.
const MAX_DEFINITIONS: usize = 8;

/// The same for `MAIL_HOST`, `mail.host`, `mail-host` and `mailHost`.
pub fn setting_key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn link(linker: &Linker, out: &mut Joined) {
    let mut reads = Vec::new();
    for wire in linker.wires(WireKind::Setting) {
        let Some(name) = linker.name(wire) else { continue };
        // Spring's `${mail.host:localhost}`.
        let name = name.split_once("${").map_or(&*name, |(_, rest)| rest.split([':', '}']).next().unwrap_or(rest));
        if !name.contains([' ', '{']) {
            reads.push(Draft::of(Space::Setting, Part::Reads, &setting_key(name), name, wire));
        }
    }
    let definitions = definitions(linker, &reads);
    let mut by_key: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for definition in &definitions {
        by_key.entry(&definition.key).or_default().push(definition.node);
    }
    for read in &reads {
        let nodes = by_key.get(&*read.key).filter(|nodes| nodes.len() <= MAX_DEFINITIONS);
        for &node in nodes.into_iter().flatten().filter(|&&node| linker.sees(read.node, node)) {
            // A settings module reads the environment, and not itself.
            if read.label != "environment" || linker.kind(node) != Kind::Variable {
                out.join(EdgeKind::Reads, read.node, read.line, node);
            }
        }
    }
    out.links.extend(definitions.into_iter().chain(reads));
}

fn definitions(linker: &Linker, reads: &[Draft]) -> Vec<Draft> {
    let graph = linker.graph;
    let of_node = |node: NodeId, name: String, label: &str| {
        let line = graph.node(node).line();
        let end_line = graph.node(node).end_line();
        let key = setting_key(&name);
        let label = label.to_owned();
        Draft { space: Space::Setting, key, name, part: Part::Defines, label, node, line, end_line, target: None }
    };
    let mut definitions = Vec::new();
    for wire in linker.wires(WireKind::Default).filter(|wire| wire.label != "prefix") {
        if !matches!(&*wire.label, "fields" | "variables") {
            definitions.extend(
                linker
                    .name(wire)
                    .map(|name| Draft::of(Space::Setting, Part::Defines, &setting_key(&name), &name, wire)),
            );
            continue;
        }
        let is_of_class = |holder: NodeId| [holder, graph.holder_of(holder)].contains(&wire.holder.at);
        let prefix = linker.wires(WireKind::Default).find(|it| it.label == "prefix" && is_of_class(it.holder.at));
        let prefix = prefix.map_or(String::new(), |prefix| linker.text(prefix));
        for field in graph
            .children(wire.holder.at)
            .filter(|&it| linker.kind(it) == Kind::Field && graph.name_of(it) != "model_config")
        {
            definitions.push(match wire.label == "variables" {
                true => of_node(field, format!("{prefix}{}", graph.name_of(field)).to_uppercase(), "environment"),
                false => of_node(field, format!("{prefix}.{}", graph.name_of(field)), "setting"),
            });
        }
    }
    // The variables of a settings module, as Django's is.
    let wanted: FxHashSet<&str> = reads.iter().filter(|read| read.label == "setting").map(|read| &*read.name).collect();
    if wanted.is_empty() {
        return definitions;
    }
    let is_of_settings = |file: &File| file.node().by_convention(|customs, _| customs.holds_settings(file.path()));
    for file in linker.files.iter().copied().filter(is_of_settings) {
        let variables = file.definitions().map(|node| node.id);
        let variables = variables.filter(|&it| linker.kind(it) == Kind::Variable && wanted.contains(graph.name_of(it)));
        definitions.extend(variables.map(|it| of_node(it, graph.name_of(it).to_owned(), "setting")));
    }
    definitions
}
