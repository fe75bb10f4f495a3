//! Where two diffs from one commit get in each other's way. They share the old graph, and so its ids.

use std::collections::{BTreeMap, BTreeSet};

use quorum_graph::query::{self, Hub, HubMeasure};
use quorum_graph::{Edge, EdgeKind, Graph, Kind, Node, NodeId};

use crate::change::{Changed, Diff};
use crate::findings::{Cause, ChangeKind, Collision, Definition};

const MAX_HUBS: usize = 20;
const MIN_HUB_DEPENDENTS: usize = 3;

pub(super) fn hubs(graph: &Graph) -> Vec<Hub<'_>> {
    let hubs = query::hubs(graph, HubMeasure::Dependents, &|| false).into_iter();
    hubs.filter(|hub| hub.count >= MIN_HUB_DEPENDENTS && !hub.node.file().is_auxiliary()).take(MAX_HUBS).collect()
}

/// The worst first.
pub(super) fn between(names: &[String; 2], diffs: &[Diff; 2], hubs: &[Hub]) -> Vec<Collision> {
    // What both have done alike, as by a cherry-pick, is neither's own.
    let changes = [0, 1].map(|side| own_changes(&diffs[side], &diffs[1 - side]));
    let mut collisions = same_definitions(&changes);
    for (side, other) in [(0, 1), (1, 0)] {
        for changed in &changes[side] {
            let Some((definition, uses)) = new_uses(changed, &diffs[side], &diffs[other]) else { continue };
            let changed_by = names[side].clone();
            let used_by = names[other].clone();
            let cause = Cause::NewUse { changed_by, change: changed.change, used_by, uses };
            collisions.push(Collision { definition, cause });
        }
    }
    let of_hubs: Vec<Collision> = hubs.iter().filter_map(|hub| same_hub(hub, &changes, &collisions)).collect();
    collisions.extend(of_hubs);
    collisions.sort_by_key(Collision::rank);
    collisions
}

/// The files that both change in different ways, and in which no definition collides.
pub(super) fn shared_files([first, second]: &[Diff; 2], collisions: &[Collision]) -> Vec<String> {
    let of_definitions = collisions.iter().filter(|it| matches!(it.cause, Cause::SameDefinition { .. }));
    let named: BTreeSet<&str> = of_definitions.map(|it| it.definition.path.as_str()).collect();
    let mut shared = Vec::new();
    for (path, [_, new]) in &first.files {
        let differs = second.files.get(path).is_some_and(|[_, other]| !new.all_lines().eq(other.all_lines()));
        if differs && !named.contains(path) {
            shared.push((*path).to_owned());
        }
    }
    shared
}

/// A file's own code is left out, as two changes to it are seldom about one thing.
fn own_changes<'d, 'g>(diff: &'d Diff<'g>, other: &Diff<'g>) -> Vec<&'d Changed<'g>> {
    let key = |it: &Changed<'g>| (it.change, it.before.map(|node| node.id), it.node.path(), it.node.qualified());
    let of_other: BTreeMap<_, Node> = other.symbols.iter().map(|it| (key(it), it.node)).collect();
    let is_in_both = |changed: &Changed<'g>| {
        of_other.get(&key(changed)).is_some_and(|&twin| {
            changed.change == ChangeKind::Removed || diff.new_code(changed.node) == other.new_code(twin)
        })
    };
    diff.symbols.iter().filter(|it| !it.node.is_file() && !is_in_both(it)).collect()
}

fn same_definitions([first, second]: &[Vec<&Changed>; 2]) -> Vec<Collision> {
    let by_old_id = |changes: &[&Changed]| -> BTreeMap<NodeId, ChangeKind> {
        changes.iter().filter_map(|it| Some((it.before?.id, it.change))).collect()
    };
    let kinds = [by_old_id(first), by_old_id(second)];
    // What is inside something that is removed, renamed or moved shares its fate.
    let fate = |side: usize, node: Node| {
        let of_holders = node.ancestors().filter_map(|holder| kinds[side].get(&holder.id));
        kinds[side].get(&node.id).or(of_holders.filter(|&&kind| kind <= ChangeKind::Moved).min()).copied()
    };
    let mut collisions = Vec::new();
    let mut seen = BTreeSet::new();
    for node in first.iter().chain(second).filter_map(|it| it.before).filter(|node| seen.insert(node.id)) {
        if let (Some(one), Some(other)) = (fate(0, node), fate(1, node)) {
            let cause = Cause::SameDefinition { changes: [one, other] };
            collisions.push(Collision { definition: definition(node), cause });
        }
    }

    let is_new_name = |it: &&&Changed| it.change == ChangeKind::Added || it.change == ChangeKind::Renamed;
    let name = |it: &Changed| (it.node.path().to_owned(), it.node.qualified());
    let new_in_second: BTreeMap<_, _> = second.iter().filter(is_new_name).map(|it| (name(it), *it)).collect();
    for changed in first.iter().filter(is_new_name) {
        // Two renames of one definition are counted above.
        let is_another = |twin: &&&Changed| twin.before.is_none() || twin.before != changed.before;
        if let Some(twin) = new_in_second.get(&name(changed)).filter(is_another) {
            let cause = Cause::SameDefinition { changes: [changed.change, twin.change] };
            collisions.push(Collision { definition: definition(changed.node), cause });
        }
    }
    collisions
}

/// What one diff changes, with the lines that another writes to use it.
fn new_uses(changed: &Changed, diff: &Diff, other: &Diff) -> Option<(Definition, Vec<Definition>)> {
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

/// What newly implements an interface lacks a member that is added to it.
fn new_implementers(added: Node, diff: &Diff, other: &Diff) -> Option<(Definition, Vec<Definition>)> {
    let interface = added.parent().filter(|holder| holder.kind() == Kind::Interface && added.kind().is_function())?;
    let in_other = counterpart(interface, other.graphs[1])?;
    let uses = written_uses(in_other.incoming().filter(|edge| edge.kind == EdgeKind::Inherits).collect(), diff, other);
    (!uses.is_empty()).then(|| (definition(added), uses))
}

/// The uses on lines that `other` writes, unless `diff` writes the very same.
fn written_uses(edges: Vec<Edge>, diff: &Diff, other: &Diff) -> Vec<Definition> {
    let mut uses = BTreeSet::new();
    for edge in edges.iter().filter(|edge| edge.is_trusted() && edge.kind != EdgeKind::Cites) {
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

/// None if it would only repeat the collisions that are known.
fn same_hub(hub: &Hub, changes: &[Vec<&Changed>; 2], known: &[Collision]) -> Option<Collision> {
    if changes.iter().flatten().any(|changed| changed.gone == Some(hub.node)) {
        return None;
    }
    let inside = hub.node.with_members();
    let own: BTreeSet<NodeId> = inside.iter().map(|node| node.id).collect();
    let calls = inside.into_iter().flat_map(Node::outgoing).filter(|it| it.kind == EdgeKind::Calls && it.is_trusted());
    let called: BTreeSet<NodeId> = calls.map(|edge| edge.to).collect();
    let hub_identity = identity(hub.node);
    let touches = |changed: &&&Changed| match changed.before {
        Some(before) => own.contains(&before.id) || called.contains(&before.id),
        None => changed.node.ancestors().any(|holder| identity(holder) == hub_identity),
    };
    let through = changes.each_ref().map(|changes| {
        let touching = changes.iter().filter(touches);
        touching.map(|it| it.before.unwrap_or(it.node).qualified()).collect::<Vec<String>>()
    });
    let is_known = |name: &String| known.iter().any(|it| it.definition.qualified == *name);
    if through.iter().any(Vec::is_empty) || through.iter().flatten().all(is_known) {
        return None;
    }
    Some(Collision { definition: definition(hub.node), cause: Cause::SameHub { dependents: hub.count, through } })
}

/// What tells a definition in another graph.
fn identity(node: Node) -> (String, String) {
    (node.path().to_owned(), node.qualified())
}

/// Of namesakes, such as overloads, it is the one in the same place among them.
fn counterpart<'g>(node: Node, graph: &'g Graph) -> Option<Node<'g>> {
    let qualified = node.qualified();
    let is_namesake = |other: &Node| other.name() == node.name() && other.qualified() == qualified;
    let place = node.file().nodes().filter(is_namesake).position(|other| other.id == node.id)?;
    graph.file_at(node.path())?.nodes().filter(is_namesake).nth(place)
}

fn definition(node: Node) -> Definition {
    Definition { path: node.path().to_owned(), line: node.line(), qualified: node.qualified() }
}
