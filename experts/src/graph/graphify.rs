//! The vendor `graphify`: the `graph.json` of that tool, under our own paths, blast radii and hubs.

use std::collections::HashMap;
use std::path::PathBuf;

use md5::{Digest, Md5};
use quorum_graph::{Definition, EdgeKind, Kind, Provenance};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::foreign::{Foreign, Format, Origin, Vouch};
use super::sketch::{Item, Sketch};
use crate::Options;

const OUTPUT_FOLDER: &str = "graphify-out";
const FORMAT: Format = Format { remake: "`graphify update .`", read };

/// Reads graphify's output.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The file. The default is `{repo}/graphify-out/graph.json`.
    graph: Option<PathBuf>,
    /// The folder that graphify was run in, if that is not the repository's root or the one that holds `graphify-out`.
    root: Option<PathBuf>,
}

pub(crate) fn graphify(Settings { graph, root }: Settings, options: &Options) -> Result<Foreign, String> {
    let repo = &options.setting.repo;
    let file =
        graph.map_or_else(|| repo.join(OUTPUT_FOLDER).join("graph.json"), |graph| options.folder("graph").join(graph));
    let holder = file.parent().filter(|folder| folder.ends_with(OUTPUT_FOLDER)).and_then(|folder| folder.parent());
    let holder = holder.and_then(|holder| dunce::canonicalize(holder).ok()).filter(|holder| holder.starts_with(repo));
    let root = root.map(|root| options.folder("root").join(root)).or(holder).unwrap_or_else(|| repo.clone());
    Ok(Foreign::new(&FORMAT, file, root, options))
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `nodes` and `links`")]
struct Layout {
    nodes: Vec<Node>,
    #[serde(alias = "edges")]
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    label: Option<String>,
    file_type: Option<String>,
    source_file: Option<String>,
    #[serde(default)]
    source_location: Value,
    #[serde(default)]
    _callable_class: Value,
}

#[derive(Deserialize)]
struct Link {
    source: String,
    target: String,
    /// The true ends, in versions whose `source` and `target` may be swapped.
    _src: Option<String>,
    _tgt: Option<String>,
    relation: Option<String>,
    context: Option<String>,
    confidence: Option<String>,
    #[serde(default)]
    source_location: Value,
    reverse_import: Option<bool>,
}

fn line(location: &Value) -> Option<u32> {
    location.as_str()?.strip_prefix('L')?.split('-').next()?.parse().ok().filter(|&line| line > 0)
}

fn read(bytes: &[u8], origin: &Origin) -> Result<(Sketch, Option<Vouch>), String> {
    let layout: Layout = serde_json::from_str(&quorum_index::decode(bytes)).map_err(|error| error.to_string())?;
    let mut sketch = Sketch::default();
    let ends = |link: &'_ Link| {
        (link._src.clone().unwrap_or(link.source.clone()), link._tgt.clone().unwrap_or(link.target.clone()))
    };
    let is_of_class = |link: &&Link| matches!(link.relation.as_deref(), Some("method" | "inherits" | "implements"));
    let classes: std::collections::HashSet<String> =
        layout.links.iter().filter(is_of_class).map(|link| ends(link).0).collect();
    let item =
        |node: &'_ Node| Some((node.id.clone(), add_node(&mut sketch, node, classes.contains(&node.id), origin)?));
    let items: HashMap<String, Item> = layout.nodes.iter().filter_map(item).collect();
    for link in &layout.links {
        let (from, to) = ends(link);
        if let (Some(&from), Some(&to)) = (items.get(&from), items.get(&to)) {
            add_link(&mut sketch, link, from, to);
        }
    }
    Ok((sketch, manifest(origin)))
}

fn add_node(sketch: &mut Sketch, node: &Node, has_members: bool, origin: &Origin) -> Option<Item> {
    let label = node.label.as_deref()?;
    let source_file = node.source_file.as_deref().filter(|path| !path.is_empty())?;
    let path = origin.inside(source_file).filter(|_| node.file_type.as_deref().is_none_or(|kind| kind == "code"))?;
    let file = sketch.file(&path);
    if path.strip_suffix(label).is_some_and(|before| before.is_empty() || before.ends_with('/')) {
        return Some(file);
    }
    let (name, kind) = match label.strip_suffix("()") {
        Some(name) => (name.trim_start_matches('.'), Kind::Function),
        None if has_members || node._callable_class == true => (label, Kind::Class),
        None if label.starts_with(char::is_uppercase) && label.contains(char::is_lowercase) => (label, Kind::Type),
        None => (label, Kind::Variable),
    };
    Some(sketch.define(file, Definition::new(name.to_owned(), kind, line(&node.source_location)?)))
}

fn add_link(sketch: &mut Sketch, link: &Link, from: Item, to: Item) {
    let provenance = match link.confidence.as_deref() {
        Some("INFERRED") => Provenance::Inferred,
        Some("AMBIGUOUS") => Provenance::Ambiguous,
        _ => Provenance::Extracted,
    };
    let site = line(&link.source_location).unwrap_or(sketch.definition(from).line);
    let relation = link.relation.as_deref().unwrap_or_default();
    let to_file = sketch.file_of(to);
    let is_nesting = matches!(relation, "contains" | "method");
    if is_nesting {
        sketch.nest(to, from);
    }
    let kind = match relation {
        _ if link.context.as_deref() == Some("call") => EdgeKind::Calls,
        "calls" | "instantiates" => EdgeKind::Calls,
        "inherits" | "implements" | "mixes_in" | "embeds" => EdgeKind::Inherits,
        "case_of" => return sketch.nest(from, to),
        "imports" | "imports_from" | "dynamic_import" | "re_exports" if to == to_file => EdgeKind::Imports,
        "imports" | "imports_from" => EdgeKind::ImportsName,
        "re_exports" => EdgeKind::ReexportsName,
        _ if is_nesting => return,
        _ => EdgeKind::References,
    };
    let from = if kind.is_import() { sketch.file_of(from) } else { from };
    sketch.link(from, site, to, kind, provenance);
    if kind == EdgeKind::Imports && link.reverse_import == Some(true) {
        sketch.link(to, 1, from, kind, provenance);
    }
}

/// After a checkout every file looks new. The manifest beside the graph has the MD5 of each.
fn manifest(origin: &Origin) -> Option<Vouch> {
    let bytes = std::fs::read(origin.file.with_file_name("manifest.json")).ok()?;
    let entries: HashMap<String, Value> = serde_json::from_str(&quorum_index::decode(&bytes)).ok()?;
    let hash = |(path, entry): (&String, &Value)| Some((origin.inside(path)?, entry["ast_hash"].as_str()?.to_owned()));
    let hashes: HashMap<String, String> = entries.iter().filter_map(hash).collect();
    Some(Box::new(move |path, bytes| hashes.get(path).is_some_and(|hash| *hash == format!("{:x}", Md5::digest(bytes)))))
}
