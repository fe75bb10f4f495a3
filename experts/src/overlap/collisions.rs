//! Where two diffs from one commit get in each other's way. They share the old graph, and so its ids.

use std::collections::{BTreeMap, BTreeSet};

use quorum_graph::pack::ModuleSystem;
use quorum_graph::query::{self, Hub, HubMeasure};
use quorum_graph::{EdgeKind, Graph, Node, NodeId};

use super::naming::{definition, identity};
use super::uses;
use crate::change::{Changed, Diff};
use crate::findings::{Cause, ChangeKind, Collision};

const MAX_HUBS: usize = 20;
const MIN_HUB_DEPENDENTS: usize = 3;

pub(super) fn hubs(graph: &Graph) -> Vec<Hub<'_>> {
    let hubs = query::hubs(graph, HubMeasure::Dependents, &|| false).into_iter();
    hubs.filter(|hub| hub.count >= MIN_HUB_DEPENDENTS && !hub.node.file().is_auxiliary()).take(MAX_HUBS).collect()
}

/// The worst first. `merged` has, for a side that may cut the way to a name, its graph with the other's files laid over it.
pub(super) fn between(
    names: &[String; 2],
    diffs: [&Diff; 2],
    merged: [Option<&Graph>; 2],
    hubs: &[Hub],
) -> Vec<Collision> {
    // What both have done alike, as by a cherry-pick, is neither's own.
    let changes = [0, 1].map(|side| own_changes(diffs[side], diffs[1 - side]));
    let mut collisions = same_definitions(&changes);
    for (side, other) in [(0, 1), (1, 0)] {
        let new_use = |definition, change, uses| Collision {
            definition,
            cause: Cause::NewUse { changed_by: names[side].clone(), change, used_by: names[other].clone(), uses },
        };
        let mut users = BTreeSet::new();
        for changed in &changes[side] {
            let Some((definition, uses)) = uses::of_changed(changed, diffs[side], diffs[other]) else { continue };
            if changed.gone.is_some() {
                users.extend(uses.iter().map(|site| site.path.clone()));
            }
            collisions.push(new_use(definition, Some(changed.change), uses));
        }
        let mut lost = uses::of_dropped_imports(diffs[side], diffs[other]);
        if let Some(graph) = merged[side] {
            lost.extend(uses::lost_in(graph, diffs[other]));
        }
        for (definition, mut uses) in lost {
            // In a file that uses something which is gone, more is lost for the same reason.
            uses.retain(|site| !users.contains(&site.path));
            if !uses.is_empty() {
                collisions.push(new_use(definition, None, uses));
            }
        }
    }
    let of_hubs: Vec<Collision> = hubs.iter().filter_map(|hub| same_hub(hub, &changes, &collisions)).collect();
    collisions.extend(of_hubs);
    collisions.sort_by_key(Collision::rank);
    collisions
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
    let name = |it: &Changed| (scope_of(it.node).to_owned(), it.node.qualified());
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

/// The path in which a name must be unique. A function that only runs unnamed, as Go's `init`, may be in each file.
fn scope_of(node: Node<'_>) -> &str {
    if node.by_semantics(|it| it.modules == ModuleSystem::Folders) && !matches!(node.name(), "init" | "_") {
        return node.path().rsplit_once('/').map_or("", |(folder, _)| folder);
    }
    node.path()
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
