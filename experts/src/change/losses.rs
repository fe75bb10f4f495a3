//! The uses that a diff breaks: of what is gone, and of what is still there but can no longer be reached.

use std::collections::BTreeSet;

use quorum_graph::pack::Overloads;
use quorum_graph::query::Via;
use quorum_graph::{Edge, EdgeKind, File, Kind, Language, Name, Node, Provenance, UnresolvedCall};
use quorum_index::terms::identifiers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diff;
use crate::findings::ChangeKind;
use crate::structure::is_distinctive;

/// A line that uses something which is gone.
pub(crate) struct Broken<'g> {
    pub(crate) user: Node<'g>,
    pub(crate) line: u32,
    /// As it was.
    pub(crate) gone: Node<'g>,
    pub(crate) via: Via,
    pub(crate) provenance: Provenance,
}

fn is_use(edge: &Edge) -> bool {
    edge.is_trusted() && !matches!(edge.kind, EdgeKind::Cites | EdgeKind::Extends | EdgeKind::Conforms)
}

pub(crate) fn edges(file: File<'_>) -> impl Iterator<Item = Edge> {
    std::iter::once(file.node()).chain(file.definitions()).flat_map(Node::outgoing)
}

/// Whether it was the prototype of that old body, and has none now. A call of it fails only when the program is linked.
fn is_left_without_body(node: Node, old_body: Node) -> bool {
    let is_same = |old: Node| old.path() == node.path() && old.qualified() == node.qualified();
    node.bodies().next().is_none() && old_body.prototypes().any(is_same)
}

impl<'g> Diff<'g> {
    pub(crate) fn broken(&self) -> Vec<Broken<'g>> {
        let of_gone = self.symbols.iter().filter_map(|it| it.gone).flat_map(|gone| self.still_using(gone));
        let mut broken: Vec<Broken> = of_gone.collect();
        broken.extend(self.unresolved_calls_of_gone());
        broken.extend(self.reshaped.iter().flat_map(|&then| self.no_longer_fitting(then)));
        let mut lines = BTreeSet::new();
        broken.retain(|it| lines.insert((it.user.file().id, it.line, it.gone.id)));
        let mut seen: BTreeSet<_> = broken.iter().map(|it| (it.user.file().id, it.line)).collect();
        let cut_off = self.graphs[0].files().flat_map(|file| self.cut_off(file));
        broken.extend(cut_off.filter(|it| seen.insert((it.user.file().id, it.line))));
        broken
    }

    /// Where arguments pick the function, a call or an override that doesn't fit the new signature has lost its edge.
    fn no_longer_fitting(&self, then: Node<'g>) -> Vec<Broken<'g>> {
        let [old, new] = self.graphs;
        let lost = |edge: Edge| {
            let path = old.node(edge.from).path();
            let line = self.files.get(path).map_or(Some(edge.site), |[old, _]| old.twin(edge.site))?;
            let file = new.file_at(path)?;
            let is_as_good = |to: Node| to.name() == then.name() && !is_left_without_body(to, then);
            let is_found = edges(file).any(|it| it.site == line && is_as_good(new.node(it.to)));
            let via = Via::of(edge.kind);
            let provenance = edge.provenance;
            (!is_found).then(|| Broken { user: file.owners()(line), line, gone: then, via, provenance })
        };
        let is_picked = then.by_semantics(|it| it.overloads == Overloads::ByArguments);
        then.incoming()
            .filter(|edge| is_picked && matches!(edge.kind, EdgeKind::Calls | EdgeKind::Overrides) && edge.is_trusted())
            .filter_map(lost)
            .collect()
    }

    /// The calls whose targets are unknown, and whose name no definition has any more.
    fn unresolved_calls_of_gone(&self) -> Vec<Broken<'g>> {
        let new = self.graphs[1];
        let key = |node: Node| (Name::of(node.name()), node.file().language().map(Language::realm));
        // A library may well have a method `get` too.
        let is_own_name = |node: &Node| is_distinctive(node.name());
        let gone =
            self.symbols.iter().filter_map(|it| it.gone).filter(|it| it.kind().is_function()).filter(is_own_name);
        let mut gone: FxHashMap<_, Node> = gone.map(|node| (key(node), node)).collect();
        if gone.is_empty() {
            return Vec::new();
        }
        for node in new.nodes() {
            gone.remove(&key(node));
        }
        let broken = |call: UnresolvedCall| {
            let user = new.node(call.from);
            let gone = *gone.get(&(call.name?, key(user).1))?;
            Some(Broken { user, line: call.site, gone, via: Via::Calls, provenance: Provenance::Inferred })
        };
        new.unresolved_calls().filter_map(broken).collect()
    }

    /// The names that a changed file with no graph seems to have declared, and no longer holds.
    pub(crate) fn lost_words(&self) -> Vec<&str> {
        let mut lost = Vec::new();
        for (path, [old, new]) in &self.files {
            if Language::of_path(path).is_some() || path.ends_with("html") || quorum_graph::locale_of(path).is_some() {
                continue;
            }
            let kept: FxHashSet<&str> = new.all_lines().flat_map(identifiers).map(|(_, word)| word).collect();
            // A declaration starts with its name, or with one keyword.
            let declared = old.own_lines().flat_map(|line| identifiers(old.line(line)).take(2)).map(|(_, word)| word);
            lost.extend(declared.filter(|word| !kept.contains(word)));
        }
        lost
    }

    /// The routes and commands that the old side has and the new lacks.
    pub(crate) fn lost_entries(&self) -> Vec<String> {
        let [old, new] = self.graphs.map(|graph| {
            let served = graph.entries().filter(|entry| !graph.node(entry.node).is_test());
            served.map(|entry| entry.name()).collect::<BTreeSet<_>>()
        });
        old.difference(&new).cloned().collect()
    }

    /// The lines that used a definition which is gone, that still name it, and that have found no other of its name.
    fn still_using(&self, gone: Node<'g>) -> Vec<Broken<'g>> {
        let mut lines: BTreeSet<(&str, u32, Via, Provenance)> = BTreeSet::new();
        for edge in gone.incoming().filter(|edge| is_use(edge) || edge.kind == EdgeKind::Calls) {
            let path = gone.graph().node(edge.from).path();
            let via = Via::of(edge.kind);
            match self.files.get(path).map(|[old, new]| (old.twin(edge.site), new)) {
                None => _ = lines.insert((path, edge.site, via, edge.provenance)),
                Some((Some(line), _)) => _ = lines.insert((path, line, via, edge.provenance)),
                Some((None, new)) => {
                    let names_it = |&line: &u32| identifiers(new.line(line)).any(|(_, word)| word == gone.name());
                    lines.extend(new.own_lines().filter(names_it).map(|line| (path, line, via, edge.provenance)));
                }
            }
        }
        let was_overloaded = gone.by_semantics(|it| it.overloads == Overloads::ByArguments)
            && gone
                .file()
                .definitions()
                .any(|it| it != gone && it.parent() == gone.parent() && it.name() == gone.name());
        let mut seen = BTreeSet::new();
        let still_broken = |(path, line, via, provenance): (&str, u32, Via, Provenance)| {
            let file = self.graphs[1].file_at(path)?;
            // The resolver gives a call the nearest overload that is left, whether or not that fits.
            let is_as_it_was = self.files.get(path).is_none_or(|[_, new]| new.twin(line).is_some());
            let is_namesake = |to: Node| match gone.kind() {
                Kind::Route => to.kind() == Kind::Route,
                _ if is_left_without_body(to, gone) => false,
                _ => to.name() == gone.name() && !(was_overloaded && is_as_it_was && to.path() == gone.path()),
            };
            // A guess from the name is no new target, and nor is a namesake that the line used beside it all along.
            let old_line = self.files.get(path).map_or(Some(line), |[_, new]| new.twin(line));
            let was_used = |to: Node| {
                let mut then = self.graphs[0].file_at(path).into_iter().flat_map(edges);
                let is_same = |old: Node| old.path() == to.path() && old.qualified() == to.qualified();
                then.any(|it| Some(it.site) == old_line && !it.by_name && is_same(self.graphs[0].node(it.to)))
            };
            let is_found = edges(file).any(|it| {
                let to = self.graphs[1].node(it.to);
                let is_firm = it.is_trusted() && (!it.by_name || gone.kind() == Kind::Route);
                it.site == line
                    && is_firm
                    && is_namesake(to)
                    && (gone.kind() == Kind::Route || was_overloaded || !was_used(to))
            });
            // What was only moved is still all that a guess can mean.
            let is_guessed_still = provenance != Provenance::Extracted
                && self.symbols.iter().any(|it| it.change == ChangeKind::Moved && it.gone == Some(gone))
                && gone.kind() == Kind::Method;
            let is_defined_here =
                file.definitions().any(|it| it.line() == line && it.name() == gone.name() && via != Via::Inherits);
            let is_broken = !is_found && !is_guessed_still && !is_defined_here && seen.insert((file.id, line));
            is_broken.then(|| Broken { user: file.owners()(line), line, gone, via, provenance })
        };
        lines.into_iter().filter_map(still_broken).collect()
    }

    /// The unedited lines of an old file that have lost their target with an import, an export or a route's path.
    fn cut_off(&self, old_file: File<'g>) -> Vec<Broken<'g>> {
        let [old, new] = self.graphs;
        let sides = self.files.get(old_file.path());
        let Some(file) = new.file_at(old_file.path()) else { return Vec::new() };
        let is_firm = |edge: &Edge| is_use(edge) && (!edge.by_name || edge.kind == EdgeKind::Requests);
        if sides.is_none() && edges(old_file).filter(is_firm).count() <= edges(file).filter(is_firm).count() {
            return Vec::new();
        }
        let [before, now] = [old_file, file].map(|file| {
            let mut firm: Vec<Edge> = edges(file).filter(is_firm).collect();
            firm.sort_by_key(|edge| edge.site);
            firm
        });
        let mut broken = Vec::new();
        let owners = file.owners();
        for then in before.chunk_by(|a, b| a.site == b.site) {
            let Some(line) = sides.map_or(Some(then[0].site), |[old, _]| old.twin(then[0].site)) else { continue };
            let left = &now[now.partition_point(|it| it.site < line)..now.partition_point(|it| it.site <= line)];
            // A member is lost with any type that can no longer be inferred, which breaks nothing.
            let is_named =
                |edge: &Edge| edge.provenance == Provenance::Extracted && old.node(edge.to).parent().is_none();
            let is_lost = |edge: &&Edge| {
                let name = old.node(edge.to).name();
                (edge.kind == EdgeKind::Requests || is_named(edge))
                    && left.iter().all(|it| new.node(it.to).name() != name)
                    && !self.is_imported_from_outside(name)
            };
            if let Some(edge) = then.iter().find(is_lost)
                && left.len() < then.len()
            {
                broken.push(Broken {
                    user: owners(line),
                    line,
                    gone: old.node(edge.to),
                    via: Via::of(edge.kind),
                    provenance: Provenance::Extracted,
                });
            }
        }
        broken
    }

    /// Whether the diff takes a name from an outside package now.
    fn is_imported_from_outside(&self, name: &str) -> bool {
        self.files.iter().any(|(path, [_, new])| {
            let mut imports = self.graphs[1].file_at(path).into_iter().flat_map(File::outside_imports);
            imports.any(|import| !import.is_dangling && new.twin(import.line).is_none())
                && new.own_lines().any(|line| identifiers(new.line(line)).any(|(_, word)| word == name))
        })
    }
}
