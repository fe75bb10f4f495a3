//! Entry points that a framework finds by their file's place: in Next.js, SvelteKit, Astro and Django.

use quorum_syntax::{Kind, VERBS};

use super::Entry;
use crate::{GraphData, NodeId, places};

/// The folder that paths start from, a file's name up to its extension, the definition in it, and its method.
/// `*` is a definition that is named as its method, and `default` the file's main function.
const BY_PLACE: [(&str, &str, &str, &str); 8] = [
    ("app", "route", "*", ""),
    ("app", "page", "default", "GET"),
    ("routes", "+server", "*", ""),
    ("routes", "+page", "+page", "GET"),
    ("routes", "+page", "load", "GET"),
    ("routes", "+page.server", "load", "GET"),
    ("routes", "+page.server", "actions", "POST"),
    ("pages/api", "", "default", "ANY"),
];

pub(super) fn entries(data: &GraphData) -> Vec<Entry> {
    let mut entries = Vec::new();
    for file in data.files.iter().filter(|file| file.definitions > 0) {
        let (folder, name) = places::split(data.name(file.node));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let ids = (1..=file.definitions).map(|after| NodeId(file.node.0 + after));
        let entry = |method: &str, path: &str, node: NodeId| Entry {
            path: path.to_owned(),
            method: method.to_owned(),
            node,
            line: data.nodes[node.0 as usize].line,
        };
        if folder.ends_with("management/commands") {
            entries
                .extend(ids.clone().filter(|&id| data.name(id) == "handle").map(|id| entry(Entry::COMMAND, stem, id)));
        }
        if let Some(path) = path_under(folder, "pages", stem).filter(|_| extension == "astro") {
            let component = ids.clone().find(|&id| data.name(id) == places::component_name(data.name(file.node)));
            entries.extend(component.map(|id| entry("GET", &path, id)));
        }
        let is_script = matches!(extension, "ts" | "tsx" | "js" | "jsx" | "svelte");
        for (root, own, wanted, method) in BY_PLACE.into_iter().filter(|rule| is_script && [stem, ""].contains(&rule.1))
        {
            let Some(path) = path_under(folder, root, if own.is_empty() { stem } else { "index" }) else { continue };
            let top = ids.clone().filter(|&id| data.nodes[id.0 as usize].parent == file.node);
            let is_main =
                |&id: &NodeId| data.nodes[id.0 as usize].exported && data.nodes[id.0 as usize].kind == Kind::Function;
            match wanted {
                "*" => entries
                    .extend(top.filter(|&id| VERBS.contains(&data.name(id))).map(|id| entry(data.name(id), &path, id))),
                "default" => entries.extend(
                    top.rev()
                        .find(|id| is_main(id) && !data.name(*id).starts_with("generate"))
                        .map(|id| entry(method, &path, id)),
                ),
                _ => entries.extend(top.filter(|&id| data.name(id) == wanted).map(|id| entry(method, &path, id))),
            }
        }
    }
    entries
}

/// The path that a file under `root` serves. A folder in parentheses only groups files.
fn path_under(folder: &str, root: &str, stem: &str) -> Option<String> {
    let padded = format!("/{folder}/");
    let inside = padded.split_once(&format!("/{root}/"))?.1;
    let start = root.split('/').skip(1);
    let parts = start.chain(inside.split('/')).chain((stem != "index").then_some(stem));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty() && !part.starts_with('(')).collect();
    Some(format!("/{}", parts.join("/")))
}
