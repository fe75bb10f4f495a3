//! The check that a negative must pass: no line holds the name that the graph has not accounted for.

use quorum_graph::pack::Attributes;
use quorum_graph::{
    Edge, EdgeKind, File, Graph, Kind, Language, Name, Node, Provenance, is_auxiliary, locale_of, names_template, words,
};
use quorum_index::terms::is_plain_prose;
use rustc_hash::FxHashSet;

use super::GraphQuestion;
use crate::findings::{Doubt, Site};
use crate::grep::{Haystack, Occurrence};

/// Files that repeat names and never use them.
const INERT_ENDINGS: [&str; 8] = [".lock", "-lock.json", "-lock.yaml", ".map", ".min.js", ".snap", ".sum", ".svg"];

/// How much of a file the graph has seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    Parsed,
    /// Source that has no graph, or that was parsed only in part.
    Unparsed,
    /// A template, a notebook, config or data.
    Data,
    /// Prose, a translation or generated text, which uses nothing.
    Inert,
}

impl<'a> GraphQuestion<'a> {
    /// Every file that Quorum's own index lists, whichever graph is asked.
    pub(super) fn haystack(&self) -> Haystack<'a> {
        let index = self.request.context.index.as_deref();
        let files = match index {
            Some(index) => index.graph().files().map(|file| (file.path(), Some(file.id))).collect(),
            None => self.graph.files().map(|file| (file.path(), None)).collect(),
        };
        Haystack::new(&self.request.repo, index, files, self.cancelled)
    }

    pub(super) fn sight(&self, path: &str) -> Sight {
        let language = Language::of_path(path);
        match self.graph.file_at(path) {
            Some(file) if file.is_code() && !file.is_outline() && file.damage().is_none() => Sight::Parsed,
            _ if is_generated(path) => Sight::Inert,
            Some(file) if file.is_code() => Sight::Unparsed,
            _ if language.and_then(Language::family).is_some() => Sight::Unparsed,
            _ if quorum_index::language_without_grammar(path).is_some() => Sight::Unparsed,
            _ if language.is_some() || locale_of(path).is_some() => Sight::Inert,
            // Such as a Dockerfile or a Makefile.
            _ if path.ends_with("file") => Sight::Data,
            _ if is_plain_prose(path) => Sight::Inert,
            _ => Sight::Data,
        }
    }

    /// The lines that may use one of these, unseen.
    pub(super) fn unseen_uses(&self, nodes: &[Node<'a>]) -> Vec<Site> {
        let mut names: Vec<&str> = nodes.iter().map(|&node| spelt_as(node)).collect();
        names.sort_unstable();
        names.dedup();
        let mut sites = self.loose_ends(&names);
        sites.extend(reads_in_templates(&self.haystack(), nodes).into_iter().map(|(path, line)| Site::new(path, line)));
        sites
    }

    /// The lines that hold one of the names in a way that may be a use, and that no definition or edge explains.
    pub(super) fn loose_ends(&self, names: &[&str]) -> Vec<Site> {
        self.unexplained(names, |sight, file, found| match (sight, file) {
            (Sight::Parsed, Some(file)) if !self.graph.is_foreign() => may_be_unseen_use(file, found),
            (Sight::Data, _) => is_distinctive(found.name) || found.looks_like_code(),
            _ => true,
        })
    }

    /// The same, in source that the graph has not seen whole. Only there can a declaration hide.
    pub(super) fn unparsed_lines(&self, names: &[&str]) -> Vec<Site> {
        self.unexplained(names, |sight, _, _| sight == Sight::Unparsed)
    }

    pub(super) fn unexplained(
        &self,
        names: &[&str],
        is_loose: impl Fn(Sight, Option<File<'a>>, &Occurrence) -> bool,
    ) -> Vec<Site> {
        if names.is_empty() {
            return Vec::new();
        }
        let mut loose = Vec::new();
        for (path, occurrences) in self.haystack().occurrences(names, |path| self.sight(path) != Sight::Inert) {
            let sight = self.sight(path);
            let file = self.graph.file_at(path);
            let explained = file.map(|file| explained_lines(file, names)).unwrap_or_default();
            for found in occurrences {
                let is_doc = || file.is_some_and(|file| file.definitions().any(|it| it.doc().contains(&found.line)));
                let is_explained = explained.contains(&(found.name, found.line));
                if !is_explained && !found.is_in_comment() && is_loose(sight, file, &found) && !is_doc() {
                    loose.push((is_auxiliary(path), sight, Site::new(path, found.line)));
                }
            }
        }
        loose.sort();
        loose.dedup();
        loose.into_iter().map(|(.., site)| site).collect()
    }
}

/// The lines on which a template may run one of these getters, as `post.title` runs `getTitle`.
pub(crate) fn reads_in_templates<'h>(haystack: &Haystack<'h>, nodes: &[Node]) -> Vec<(&'h str, u32)> {
    let property = |node: &Node| {
        let rest = ["get", "is"].iter().find_map(|prefix| node.name().strip_prefix(prefix))?;
        let is_getter = node.kind() == Kind::Method && node.by_semantics(|it| it.attributes == Attributes::Accessors);
        (is_getter && rest.starts_with(char::is_uppercase)).then(|| words::decapitalised(rest))
    };
    let names: Vec<String> = nodes.iter().filter_map(property).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for (path, found) in haystack.occurrences(&names.iter().map(String::as_str).collect::<Vec<_>>(), names_template) {
        lines.extend(found.iter().filter(|it| it.is_member()).map(|it| (path, it.line)));
    }
    lines.dedup();
    lines
}

pub(crate) fn is_generated(path: &str) -> bool {
    INERT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

pub(super) fn doubt_of(loose_ends: Vec<Site>) -> Option<Doubt> {
    (!loose_ends.is_empty()).then_some(Doubt::LooseEnds(loose_ends))
}

/// What other files call it. A module goes without its extension, and a file whose name says little has its folder too.
pub(super) fn spelt_as(node: Node<'_>) -> &str {
    if !node.is_file() {
        return node.name();
    }
    let name = node.path().rsplit('/').next().unwrap_or_default();
    match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
        "" | "index" | "__init__" | "mod" | "lib" | "main" => path_end(node.path()),
        stem if node.file().is_code() => stem,
        _ => name,
    }
}

/// A file's name with that of its folder.
fn path_end(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at + 1..])
}

/// What the lines that load a deleted file would hold, and those that load a namesake would not.
pub(super) fn name_of_deleted<'p>(path: &'p str, graph: &Graph) -> &'p str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_namesake = graph.files().any(|file| file.path().rsplit('/').next() == Some(name));
    if has_namesake { path_end(path) } else { name }
}

/// A name of several words is unlikely to stand anywhere by chance.
pub(crate) fn is_distinctive(name: &str) -> bool {
    quorum_graph::words::parts(name).nth(1).is_some()
}

/// The lines on which a file defines one of the names, or surely uses something of that name.
pub(super) fn explained_lines<'n>(file: File, names: &[&'n str]) -> FxHashSet<(&'n str, u32)> {
    let sought = |node: Node| names.iter().copied().find(|name| *name == spelt_as(node));
    let mut lines = FxHashSet::default();
    for node in std::iter::once(file.node()).chain(file.definitions()) {
        if let Some(name) = sought(node)
            && !node.is_file()
        {
            lines.extend((node.start_line()..=node.line()).map(|line| (name, line)));
        }
        for edge in node.outgoing().filter(|edge| rules_out_namesakes(edge, node.graph())) {
            lines.extend(sought(node.graph().node(edge.to)).map(|name| (name, edge.site)));
        }
    }
    lines
}

/// Where types are not enforced, a receiver whose type is only inferred may also hold another class with that method.
pub(super) fn rules_out_namesakes(edge: &Edge, graph: &Graph) -> bool {
    let to = graph.node(edge.to);
    let is_duck_typed = to.file().language().is_some_and(|language| !language.is_checked());
    let is_open = is_duck_typed && to.kind() == Kind::Method && is_distinctive(to.name());
    edge.is_trusted() && !(is_open && edge.provenance == Provenance::Inferred && edge.kind == EdgeKind::Calls)
}

/// In a file that was parsed whole, a bare name with no edge is bound to something else, such as a local variable.
fn may_be_unseen_use(file: File, found: &Occurrence) -> bool {
    let name = Name::of(found.name);
    let nodes = || std::iter::once(file.node()).chain(file.definitions());
    let is_unresolved =
        nodes().flat_map(Node::unresolved_calls).any(|it| it.site == found.line && it.name == Some(name));
    let is_guessed = nodes().flat_map(Node::outgoing).any(|edge| {
        edge.site == found.line
            && !rules_out_namesakes(&edge, file.node().graph())
            && edge.kind != EdgeKind::Cites
            && file.node().graph().node(edge.to).name() == found.name
    });
    // The graph records the calls that it can't place, but not the reads.
    let is_read = found.is_member() && !found.is_called();
    let is_named = found.is_whole_string() || is_read || found.is_key();
    let is_telling = is_distinctive(found.name) || found.is_end_of_dotted_string() || found.is_first_argument();
    is_unresolved || is_guessed || (is_named && is_telling)
}
