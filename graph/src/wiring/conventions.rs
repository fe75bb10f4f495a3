//! What a framework finds by its file's place: in Next.js, Nuxt, SvelteKit, Astro, Django and Alembic.

use std::cell::LazyCell;

use quorum_syntax::{Kind, VERBS, WireKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::entry;
use super::{Entry, Linker};
use crate::{FileId, Node, NodeId, places};

/// One way in which a file's place makes a route.
struct Convention {
    /// The folder that paths start from.
    root: &'static str,
    /// The file's name up to its extension. If it is empty, the name is a part of the path.
    stem: &'static str,
    /// The export that is served. `*` is each one that is named as its method.
    export: &'static str,
    method: &'static str,
    /// The start of the name of a file that the project must have.
    config: &'static str,
}

const fn convention(
    root: &'static str,
    stem: &'static str,
    export: &'static str,
    method: &'static str,
    config: &'static str,
) -> Convention {
    Convention { root, stem, export, method, config }
}

/// Of those with no stem, the first that fits a file is the only one.
const CONVENTIONS: [Convention; 13] = [
    convention("app", "route", "*", "", ""),
    convention("app", "page", "default", "GET", ""),
    convention("routes", "+server", "*", "", ""),
    convention("routes", "+page", "default", "GET", ""),
    convention("routes", "+page", "load", "GET", ""),
    convention("routes", "+page.server", "load", "GET", ""),
    convention("routes", "+page.server", "actions", "POST", ""),
    convention("pages", "", "*", "", "astro.config"),
    convention("pages/api", "", "default", "ANY", ""),
    convention("server/api", "", "default", "ANY", "nuxt.config"),
    convention("server/routes", "", "default", "ANY", "nuxt.config"),
    convention("pages", "", "default", "GET", "next.config"),
    convention("pages", "", "default", "GET", "nuxt.config"),
];

/// Where Django looks for commands.
const COMMANDS: &str = "management/commands";
/// The files of Next.js and SvelteKit whose exports the framework reads.
const SPECIAL_FILES: &str = "apple-icon default error forbidden global-error hooks icon instrumentation layout loading \
    manifest middleware not-found opengraph-image page proxy robots route sitemap template twitter-image unauthorized";
const OF_ALEMBIC: [&str; 6] = ["upgrade", "downgrade", "revision", "down_revision", "branch_labels", "depends_on"];

/// Whether a framework reads a top-level definition by its name or by its file's.
pub(crate) fn is_read_by_framework(node: Node) -> bool {
    let (folder, name) = places::split(node.path());
    let stem = name.split('.').next().unwrap_or(name);
    let is_at_top = ["instrumentation", "middleware", "proxy", "hooks"].contains(&stem)
        && matches!(places::split(folder).1, "" | "src");
    let is_special = SPECIAL_FILES.split(' ').any(|special| special == stem)
        && (is_at_top || folder.split('/').any(|it| it == "app"));
    let is_of_page = folder.split('/').any(|it| it == "pages")
        && ["getServerSideProps", "getStaticProps", "getStaticPaths"].contains(&node.name());
    let is_of_migration =
        || OF_ALEMBIC.contains(&node.name()) && node.file().definitions().any(|it| it.name() == "down_revision");
    node.parent().is_none()
        && ((node.is_exported() && (is_special || is_of_page || name.starts_with('+'))) || is_of_migration())
}

pub(super) fn may_be_served(path: &str) -> bool {
    let folder = places::split(path).0;
    folder.ends_with(COMMANDS) || CONVENTIONS.iter().any(|rule| folder.contains(rule.root))
}

pub(super) fn entries(linker: &Linker) -> Vec<Entry> {
    let graph = linker.graph;
    let paths = || graph.files().map(|file| places::split(file.path()));
    let projects = LazyCell::new(|| {
        paths().filter(|(_, name)| *name == "package.json").map(|(folder, _)| folder).collect::<FxHashSet<&str>>()
    });
    let configs = LazyCell::new(|| paths().filter(|(_, name)| name.contains(".config.")).collect::<Vec<_>>());
    let exports: FxHashMap<(FileId, &str), NodeId> =
        linker.records(WireKind::Export).map(|it| ((it.file, &*it.wire.text), it.wire.target.at)).collect();
    let mut entries = Vec::new();
    for file in linker.files.iter().filter(|file| file.language().is_some()) {
        let (id, path, whole) = (file.id, file.path(), file.node().id);
        let (folder, name) = places::split(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let mut definitions = file.definitions().map(|node| node.id);
        let mut add = |method: &str, path: &str, node: NodeId| {
            // What is only passed on from outside is served by its file.
            let node = if linker.kind(node) == Kind::File { whole } else { node };
            entries.push(entry(method, path.to_owned(), node, graph.node(node).line()));
        };
        if folder.ends_with(COMMANDS) && !name.starts_with('_') {
            let handle = definitions.clone().find(|&id| graph.name_of(id) == "handle");
            if let Some(id) = handle.or(definitions.find(|&id| graph.name_of(id) == "Command")) {
                add(Entry::COMMAND, stem, id);
            }
            continue;
        }
        if !matches!(extension, "ts" | "tsx" | "js" | "jsx" | "mjs" | "svelte" | "vue" | "astro") {
            continue;
        }
        let project = || places::ancestors(path).find(|folder| projects.contains(folder)).unwrap_or("");
        if let Some(path) = path_under(folder, "", "pages", stem)
            && extension == "astro"
        {
            if let Some(&component) = exports.get(&(id, "default")) {
                add("GET", &path, component);
            }
            continue;
        }
        // Nuxt has the method in the name, as in `orders.post.ts`.
        let with_method = stem
            .rsplit_once('.')
            .and_then(|(rest, end)| Some((rest, VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(end))?)));
        for rule in CONVENTIONS.iter().filter(|rule| [stem, ""].contains(&rule.stem) && folder.contains(rule.root)) {
            let is_of_project =
                || configs.iter().any(|(at, config)| config.starts_with(rule.config) && path.starts_with(at));
            let (own_name, method) = match with_method {
                _ if !rule.stem.is_empty() => ("index", rule.method),
                Some(both) => both,
                None => (stem, rule.method),
            };
            let Some(path) = path_under(folder, project(), rule.root, own_name)
                .filter(|_| rule.config.is_empty() || is_of_project())
            else {
                continue;
            };
            let is_named = |id: &NodeId| graph.name_of(*id) == rule.export && graph.holder_of(*id) == whole;
            match rule.export {
                "*" => {
                    for verb in &VERBS {
                        if let Some(&node) = exports.get(&(id, *verb)) {
                            add(verb, &path, node);
                        }
                    }
                }
                "default" => {
                    if let Some(&node) = exports.get(&(id, "default")) {
                        add(method, &path, node);
                    }
                }
                _ => {
                    for node in definitions.clone().filter(is_named) {
                        add(method, &path, node);
                    }
                }
            }
            if rule.stem.is_empty() {
                break;
            }
        }
    }
    entries
}

/// The path that a file under `root` serves. A folder in parentheses or with `@` only groups files, and `_` hides them.
fn path_under(folder: &str, project: &str, root: &str, stem: &str) -> Option<String> {
    let padded = format!("/{}/", folder.strip_prefix(project).unwrap_or(folder));
    let inside = padded.split_once(&format!("/{root}/"))?.1;
    let start = root.split('/').filter(|part| *part == "api");
    let parts = start.chain(inside.split('/')).chain((stem != "index").then_some(stem));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty() && !part.starts_with(['(', '@'])).collect();
    parts.iter().all(|part| !part.starts_with('_')).then(|| format!("/{}", parts.join("/")))
}
