//! The uses that one diff writes of what another changes.

use std::collections::{BTreeMap, BTreeSet};

use quorum_graph::pack::ModuleSystem;
use quorum_graph::{Edge, EdgeKind, File, Graph, Kind, Node};
use quorum_index::terms::identifiers;

use super::naming::{counterpart, definition, identity};
use crate::change::{self, Changed, Diff};
use crate::findings::{ChangeKind, Definition};

/// What one diff changes, with the lines that another writes to use it.
pub(super) fn of_changed(changed: &Changed, diff: &Diff, other: &Diff) -> Option<(Definition, Vec<Definition>)> {
    let Some(before) = changed.before else { return new_implementers(changed.node, diff, other) };
    let in_other = counterpart(before, other.graphs[1])?;
    let targets = if changed.gone.is_some() { in_other.with_members() } else { vec![in_other] };
    let mut edges: Vec<Edge> = targets.into_iter().flat_map(Node::incoming).collect();
    // A call of a class runs its constructor.
    if let Some(class) = in_other.parent()
        && in_other.kind() == Kind::Constructor
    {
        edges.extend(class.incoming().filter(|edge| edge.kind == EdgeKind::Calls));
    }
    if changed.change == ChangeKind::Body {
        // Whoever used it before has been weighed by the author of the change.
        let old_users: BTreeSet<_> = before.incoming().map(|edge| identity(before.graph().node(edge.from))).collect();
        edges.retain(|edge| !old_users.contains(&identity(in_other.graph().node(edge.from))));
    }
    // An import only leads to the use, but it breaks if the name is gone.
    if changed.gone.is_none() || edges.iter().any(|edge| !edge.kind.is_import() && is_written_by(other, edge)) {
        edges.retain(|edge| !edge.kind.is_import());
    }
    let uses = written_uses(edges, diff, other);
    (!uses.is_empty()).then(|| (definition(before), uses))
}

/// What newly implements an interface or an abstract class lacks a member that is added to it.
fn new_implementers(added: Node, diff: &Diff, other: &Diff) -> Option<(Definition, Vec<Definition>)> {
    let holder = added.parent().filter(|_| added.kind().is_function())?;
    if holder.kind() != Kind::Interface && !is_abstract(added, diff) {
        return None;
    }
    let in_other = counterpart(holder, other.graphs[1])?;
    let implementing = in_other.incoming().filter(|edge| matches!(edge.kind, EdgeKind::Inherits | EdgeKind::Conforms));
    let has_member = |edge: &Edge| other.graphs[1].node(edge.from).members().any(|it| it.name() == added.name());
    let uses = written_uses(implementing.filter(|edge| !has_member(edge)).collect(), diff, other);
    (!uses.is_empty()).then(|| (definition(added), uses))
}

/// The graph doesn't say, but the languages that have abstract methods mark them with that word.
fn is_abstract(method: Node, diff: &Diff) -> bool {
    let Some([_, new]) = diff.files.get(method.path()) else { return false };
    let mut head = (method.start_line()..=method.line()).map(|line| new.line(line));
    head.any(|line| line.contains("abstract ") || line.contains("abstractmethod"))
}

/// The uses on lines that `other` writes, unless `diff` writes the very same.
fn written_uses(edges: Vec<Edge>, diff: &Diff, other: &Diff) -> Vec<Definition> {
    let mut uses = BTreeSet::new();
    for edge in edges.iter().filter(|edge| is_use(edge)) {
        let user = other.graphs[1].node(edge.from);
        if !is_written_by(other, edge) || edge.from == edge.to {
            continue;
        }
        let line = other.files[user.path()][1].line(edge.site);
        let is_in_both = diff.files.get(user.path()).is_some_and(|[_, new]| {
            let twin = counterpart(user, diff.graphs[1]).filter(|twin| !twin.is_file());
            twin.is_some_and(|twin| twin.lines().any(|number| new.twin(number).is_none() && new.line(number) == line))
        });
        if !is_in_both {
            uses.insert(Definition { line: edge.site, ..definition(user) });
        }
    }
    uses.into_iter().collect()
}

fn is_written_by(diff: &Diff, edge: &Edge) -> bool {
    let path = diff.graphs[1].node(edge.from).path();
    diff.files.get(path).is_some_and(|[_, new]| new.twin(edge.site).is_none())
}

/// Whether a diff drops or edits an import or a file's own code, by which others may reach a name.
pub(super) fn may_cut_a_way(diff: &Diff) -> bool {
    let may_pass_names_on =
        |file: Node| !file.is_test() && !file.by_semantics(|it| it.modules == ModuleSystem::Folders);
    let loses_import = |path: &str| {
        let file = diff.graphs[0].file_at(path).map(File::node).filter(|&file| may_pass_names_on(file));
        file.into_iter().flat_map(Node::outgoing).any(|edge| diff.files[path][0].twin(edge.site).is_none())
    };
    let changes_own_code = |changed: &Changed| changed.node.is_file() && may_pass_names_on(changed.node);
    diff.files.keys().any(|path| loses_import(path)) || diff.symbols.iter().any(changes_own_code)
}

/// The uses that a diff writes which lead nowhere in `merged`, a graph that has its files as it has them. They are
/// grouped by what they meant.
pub(super) fn lost_in(merged: &Graph, diff: &Diff) -> BTreeMap<Definition, Vec<Definition>> {
    let graph = diff.graphs[1];
    let mut lost = BTreeMap::<Definition, Vec<Definition>>::new();
    for path in diff.files.keys() {
        let (Some(file), Some(in_merged)) = (graph.file_at(path), merged.file_at(path)) else { continue };
        let kept = change::edges(in_merged).filter(Edge::is_trusted);
        // A guess by name would stand in for an import that fails.
        let kept: BTreeMap<(u32, &str), _> =
            kept.map(|it| ((it.site, merged.node(it.to).name()), it.provenance)).collect();
        for edge in change::edges(file).filter(|edge| is_use(edge) && is_written_by(diff, edge)) {
            let target = graph.node(edge.to);
            if target.is_file() || kept.get(&(edge.site, target.name())).is_some_and(|now| *now <= edge.provenance) {
                continue;
            }
            let uses = lost.entry(definition(target)).or_default();
            let site = Definition { line: edge.site, ..definition(graph.node(edge.from)) };
            if !uses.contains(&site) {
                uses.push(site);
            }
        }
    }
    lost
}

/// The names from outside that one diff no longer imports or uses in a file, and which the other writes there.
pub(super) fn of_dropped_imports(diff: &Diff, other: &Diff) -> BTreeMap<Definition, Vec<Definition>> {
    let mut found = BTreeMap::<Definition, Vec<Definition>>::new();
    for (&path, [old, new]) in &diff.files {
        let (Some([_, theirs]), Some(old_file), Some(their_file)) =
            (other.files.get(path), diff.graphs[0].file_at(path), other.graphs[1].file_at(path))
        else {
            continue;
        };
        let Some(new_file) = diff.graphs[1].file_at(path) else { continue };
        // A name on any other line that stays is a namesake's, or that line would be broken too.
        let keeping = new.own_lines().chain(new_file.outside_imports().map(|import| import.line));
        let kept: BTreeSet<&str> = keeping.flat_map(|line| words(new.line(line))).collect();
        let their_imports: BTreeSet<u32> = their_file.outside_imports().map(|import| import.line).collect();
        let is_comment =
            |line| their_file.node().by_convention(|customs, _| customs.is_comment(theirs.line(line).trim()));
        let written: Vec<u32> =
            theirs.own_lines().filter(|&line| !their_imports.contains(&line) && !is_comment(line)).collect();
        let owners = their_file.owners();
        let imports: BTreeSet<u32> = old_file.outside_imports().map(|import| import.line).collect();
        let dropped_code = old.own_lines().filter(|line| !imports.contains(line));
        let once_used: BTreeSet<&str> = dropped_code.flat_map(|line| words(old.line(line))).collect();
        for &import in &imports {
            for name in words(old.line(import)).filter(|name| once_used.contains(name) && !kept.contains(name)) {
                for &line in written.iter().filter(|&&line| words(theirs.line(line)).any(|word| word == name)) {
                    let imported = Definition { path: path.to_owned(), line: import, qualified: name.to_owned() };
                    found.entry(imported).or_default().push(Definition { line, ..definition(owners(line)) });
                }
            }
        }
    }
    found
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    identifiers(line).map(|(_, word)| word)
}

fn is_use(edge: &Edge) -> bool {
    edge.is_trusted() && edge.kind != EdgeKind::Cites
}
