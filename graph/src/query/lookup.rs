//! What a name in a question means.

use std::cmp::Reverse;

use quorum_syntax::pack::ModuleSystem;
use rustc_hash::FxHashSet;

use super::likeness::{by_words, corrected, folded, is_same_word};
use crate::places::module_path;
use crate::{EdgeKind, Graph, Kind, Link, Name, Node, NodeId, Record, Space, places};

/// How a name was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// One thing has it.
    Exact,
    /// Several things have it.
    Several,
    /// Nothing has it, but one name is plainly what was meant.
    Corrected,
    /// Nothing has it. Any candidates are only suggestions.
    None,
}

/// What a name means.
pub struct Reading<'g> {
    /// How sure that is.
    pub matched: Match,
    /// The likeliest first.
    pub candidates: Vec<Node<'g>>,
}

impl<'g> Reading<'g> {
    /// What to answer for: the candidates, unless they are only suggestions.
    pub fn meant(&self) -> &[Node<'g>] {
        if self.matched == Match::None { &[] } else { &self.candidates }
    }

    pub(super) fn new(matched: Match, mut candidates: Vec<Node<'g>>) -> Reading<'g> {
        candidates.sort_by_cached_key(|node| {
            let is_local = node.ancestors().any(|outer| outer.kind().is_function());
            (
                node.file().is_auxiliary() || node.is_test(),
                is_local,
                node.kind().is_data(),
                node.parent().is_some(),
                Reverse(node.incoming_count()),
            )
        });
        let matched = if matched == Match::Exact && candidates.len() > 1 { Match::Several } else { matched };
        Reading { matched, candidates }
    }
}

/// Reads `name`, `Class.method`, `module.name`, a file, `path:name`, `path:line`, or a few words.
pub fn look_up<'g>(graph: &'g Graph, asked: &str) -> Reading<'g> {
    if let Some((matched, found)) = super::entries::named(graph, asked.trim()) {
        return Reading::new(matched, found);
    }
    let in_crate = asked.trim().split_once("::").filter(|(name, _)| name.starts_with(char::is_lowercase));
    let asked = normalised(asked);
    let exact = exactly(graph, &asked);
    if !exact.is_empty() {
        return Reading::new(Match::Exact, exact);
    }
    if let Some(found) = in_crate.map(|(name, rest)| of_crate(graph, name, rest)).filter(|found| !found.is_empty()) {
        return Reading::new(Match::Exact, found);
    }
    // `app.py:save` may be a `save` that is only used there.
    let elsewhere = asked.rsplit_once(':').map(|(_, name)| symbols_of(graph, name)).unwrap_or_default();
    if !elsewhere.is_empty() {
        return Reading::new(Match::Corrected, elsewhere);
    }
    if Record::parse(&asked).is_some() {
        return Reading::new(Match::None, Vec::new());
    }
    let reading = if asked.contains(' ') { by_words(graph, &asked) } else { corrected(graph, &asked) };
    // A page may have a table of that name too, but a model says that the database's is meant.
    let table = asked.strip_suffix(" table");
    match table.map(|name| of_table(graph, name)).filter(|users| !users.is_empty()) {
        Some(users) => Reading::new(Match::Corrected, users),
        None => reading,
    }
}

pub(super) fn normalised(asked: &str) -> String {
    let asked = asked.trim().trim_end_matches("()");
    // A backslash parts the folders of a path, or else namespaces.
    let is_path = asked.contains('.');
    asked
        .trim_start_matches('\\')
        .replace('\\', if is_path { "/" } else { "." })
        .replace("::$", ".")
        .replace("::", ".")
        .replace("->", ".")
}

/// What `name::rest` means, where the name is `crate` or ends like the folder of a crate, as `shop_store` does.
fn of_crate<'g>(graph: &'g Graph, name: &str, rest: &str) -> Vec<Node<'g>> {
    let is_in_it = |node: &Node| {
        let top = places::ancestors(node.path())
            .find(|it| graph.file_at(format!("{it}/Cargo.toml").trim_start_matches('/')).is_some());
        let folder = top.map(|top| places::split(top).1.replace('-', "_"));
        // The folder of the root's own crate has no name here, so any that is not imported from outside may be its.
        let is_outside = || {
            matches!(name, "std" | "core" | "alloc") || graph.outside_imports().any(|it| it.specifier.starts_with(name))
        };
        name == "crate" || folder.is_some_and(|folder| name.ends_with(&folder) && !(folder.is_empty() && is_outside()))
    };
    let mut found: Vec<Node> =
        exactly(graph, &rest.trim_end_matches("()").replace("::", ".")).into_iter().filter(is_in_it).collect();
    let is_of_root = |node: &Node| node.path().starts_with("src/");
    if name != "crate" && !found.iter().all(is_of_root) {
        found.retain(|node| !is_of_root(node));
    }
    found
}

/// What stands for a database table: its model or, with none, the code that writes or reads it.
fn of_table<'g>(graph: &'g Graph, name: &str) -> Vec<Node<'g>> {
    let mut links: Vec<Link> = graph.links_of(Space::Table, &crate::table_key(name)).collect();
    links.retain(|link| !link.node.is_test() && !link.node.is_file());
    let is_model = |link: &Link| matches!(link.label, "model" | "alias");
    if links.iter().any(is_model) {
        links.retain(is_model);
    }
    let is_named_so = |node: &Node| {
        node.kind() == Kind::Class && !node.is_test() && is_same_word(&folded(node.name()), &folded(name))
    };
    let classes = graph.nodes().filter(is_named_so).filter(|_| links.is_empty());
    distinct(links.iter().map(|link| link.node).chain(classes).collect())
}

pub(super) fn exactly<'g>(graph: &'g Graph, asked: &str) -> Vec<Node<'g>> {
    if let Some(record) = Record::parse(asked) {
        let stands_for = |node: &Node| {
            node.file().language().is_some() && crate::citations::record_of(node.kind(), node.name()) == Some(record)
        };
        let found: Vec<Node> = graph.found_by(record.name()).into_iter().filter(stands_for).collect();
        // A record's title says more than its file's name.
        return found
            .iter()
            .copied()
            .filter(|node| {
                !node.is_file() || !found.iter().any(|title| !title.is_file() && title.path() == node.path())
            })
            .collect();
    }
    if let Some((path, inside)) = asked.rsplit_once(':') {
        // `path:line:column`.
        if path.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok()) {
            return exactly(graph, path);
        }
        let in_file = |file: Node<'g>| match inside.split('-').next().and_then(|line| line.parse().ok()) {
            Some(line) if !file.lines().contains(&line) => Vec::new(),
            Some(line) => vec![
                file.file()
                    .definitions()
                    .find(|node| node.line() == line && node.kind() != Kind::Extension)
                    .unwrap_or_else(|| file.file().owners()(line)),
            ],
            None => {
                let found = symbols(file.file().definitions(), inside);
                let whole_name: Vec<Node> = found.iter().copied().filter(|node| node.qualified() == inside).collect();
                if whole_name.is_empty() { found } else { whole_name }
            }
        };
        return files(graph, path).into_iter().flat_map(in_file).collect();
    }
    let looks_like_file = asked.contains('/') || (asked.contains('.') && !graph.files_called(asked).is_empty());
    let attempts: [&dyn Fn() -> Vec<Node<'g>>; 5] = [
        &|| if looks_like_file { files(graph, asked) } else { Vec::new() },
        &|| distinct(symbols_of(graph, asked).into_iter().map(as_declared).collect()),
        &|| inherited(graph, asked),
        &|| modules(graph, asked),
        &|| distinct(graph.exported_as(Name::of(asked)).collect()),
    ];
    attempts.iter().map(|attempt| attempt()).find(|found| !found.is_empty()).unwrap_or_default()
}

/// A field that a subclass only assigns is the member that its base declares.
fn as_declared(node: Node) -> Node {
    let class = node.parent().filter(|_| node.kind() == Kind::Field && node.incoming_count() == 0);
    let mut members = class.into_iter().flat_map(super::overridden).flat_map(|base| base.node.children());
    members.find(|member| member.name() == node.name()).unwrap_or(node)
}

pub(super) fn distinct(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_by_key(|node| node.id);
    nodes.dedup();
    nodes
}

fn ends_with_parts(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

/// The file with this path, else those whose path ends with it, else all code in such a folder, else the modules.
fn files<'g>(graph: &'g Graph, asked: &str) -> Vec<Node<'g>> {
    let asked = asked.trim_start_matches("./").trim_end_matches('/');
    if let Some(file) = graph.file_at(asked) {
        return vec![file.node()];
    }
    let namesakes = graph.files_called(places::split(asked).1).into_iter();
    let found: Vec<Node> =
        namesakes.filter(|file| ends_with_parts(file.path(), asked)).map(|file| file.node()).collect();
    let in_folder = || {
        let code = graph.files().filter(|file| {
            file.is_code() && places::ancestors(file.path()).any(|folder| ends_with_parts(folder, asked))
        });
        code.map(|file| file.node()).collect()
    };
    let attempts: [&dyn Fn() -> Vec<Node<'g>>; 2] = [&in_folder, &|| modules(graph, asked)];
    std::iter::once(found)
        .chain(attempts.iter().map(|attempt| attempt()))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

fn modules<'g>(graph: &'g Graph, asked: &str) -> Vec<Node<'g>> {
    let slashed = asked.replace('.', "/");
    let is_named = |path: &str| !asked.is_empty() && (ends_with_parts(path, asked) || ends_with_parts(path, &slashed));
    let code = [asked, &slashed].into_iter().flat_map(|path| graph.modules_called(places::split(path).1));
    distinct(code.filter(|file| is_named(module_path(file.path()))).map(|file| file.node()).collect())
}

/// The qualifiers and the name of `a.b.name` or `Class#method`.
pub(super) fn split_name(asked: &str) -> (Vec<&str>, &str) {
    let computed = asked.find('[').filter(|_| asked.ends_with(']')).map(|at| at.saturating_sub(1)).filter(|&at| at > 0);
    let private = asked.find(".#");
    let at = computed.or(private).or_else(|| asked.rfind(['.', '#']).filter(|&at| at > 0 && !asked.starts_with('[')));
    match at.and_then(|at| Some((asked.get(..at)?, asked.get(at + 1..)?))) {
        Some((qualifiers, name)) => (
            qualifiers
                .split('.')
                .filter(|part| !matches!(*part, "prototype" | "self" | "this" | "crate" | ""))
                .collect(),
            name,
        ),
        None => (Vec::new(), asked),
    }
}

/// Whether the qualifiers name the definitions around a node, and before those, some of its folders and its file.
pub(super) fn is_qualified_by(node: Node, qualifiers: &[&str]) -> bool {
    // Namespaces follow folders, though not in their case.
    let has_namespaces = node.by_semantics(|it| it.modules == ModuleSystem::Namespaces);
    let mut qualifiers = qualifiers.iter().rev();
    let mut path = module_path(node.path()).rsplit('/');
    node.ancestors().zip(qualifiers.by_ref()).all(|(outer, qualifier)| outer.name() == *qualifier)
        && qualifiers.all(|qualifier| {
            path.any(|name| {
                name == *qualifier
                    || (has_namespaces && name.split('.').any(|it| crate::words::are_alike(it, qualifier)))
            })
        })
}

/// The definitions that a name means, among all.
pub(super) fn symbols_of<'g>(graph: &'g Graph, asked: &str) -> Vec<Node<'g>> {
    let namesakes = [split_name(asked).1, asked].into_iter().flat_map(|name| graph.named(name));
    symbols(distinct(namesakes.collect()).into_iter(), asked)
}

fn symbols<'g>(nodes: impl Iterator<Item = Node<'g>>, asked: &str) -> Vec<Node<'g>> {
    let (qualifiers, name) = split_name(asked);
    let is_named = |node: &Node| (node.name() == name && is_qualified_by(*node, &qualifiers)) || node.name() == asked;
    let mut found: Vec<Node> = nodes.filter(|node| is_named(node) && !node.is_file()).collect();
    // A prototype is meant only where its body is not, and a further part of a type only where its first is not.
    let all: FxHashSet<NodeId> = found.iter().map(|node| node.id).collect();
    let is_further_part = |node: &Node| {
        node.kind().is_type()
            && node.kind() != Kind::Extension
            && node.outgoing_structure().any(|edge| edge.kind == EdgeKind::Extends && all.contains(&edge.to))
    };
    found.retain(|node| !node.bodies().any(|body| all.contains(&body.id)) && !is_further_part(node));
    // Java names a constructor as its class.
    let classes: Vec<Node> = found.iter().copied().filter(|node| node.kind().is_type()).collect();
    found.retain(|node| {
        node.kind() != Kind::Constructor || node.parent().is_none_or(|class| !classes.contains(&class.extended()))
    });
    // Fields, namespaces, headings and the parts of specs share their names with much else, and are meant only where nothing else is.
    for minor in [
        Kind::Element,
        Kind::Section,
        Kind::Extension,
        Kind::Operation,
        Kind::Field,
        Kind::Namespace,
        Kind::Schema,
        Kind::Table,
    ] {
        if found.iter().any(|node| node.kind() != minor) {
            found.retain(|node| node.kind() != minor);
        }
    }
    found
}

/// `Class.method`, where the class has the method from a base.
fn inherited<'g>(graph: &'g Graph, asked: &str) -> Vec<Node<'g>> {
    let (qualifiers, name) = split_name(asked);
    let classes = qualifiers.last().map(|class| symbols_of(graph, class)).unwrap_or_default();
    let nearest = |class| {
        super::overridden(class).into_iter().find_map(|base| base.node.members().find(|member| member.name() == name))
    };
    distinct(classes.into_iter().filter_map(nearest).collect())
}
