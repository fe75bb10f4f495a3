//! What a rename may break on lines that it edits rightly, or that don't hold the name.

use quorum_graph::pack::{Extensions, Typing};
use quorum_graph::query::overridden;
use quorum_graph::{Edge, EdgeKind, Graph, Kind, Node, NodeId, Referent};
use quorum_index::Occurrences;
use rustc_hash::FxHashSet;

use super::family::Family;
use super::{Reason, Reviews};

/// Marks the definitions that a library or a framework may find by their name.
pub(super) fn add_outside_users<'g>(family: &Family<'g>, occurrences: &[Occurrences], reviews: &mut Reviews<'g>) {
    let name = Some(quorum_graph::Name::of(family.name()));
    let mut meanings = occurrences.iter().flat_map(|in_file| &in_file.meanings);
    let has_outside_namesake = meanings.any(|it| it.name == name && it.is_on_value && it.referent == Referent::Outside);
    for &node in family.nodes() {
        let holder = node.parent().filter(|parent| parent.kind().is_type()).map(Node::extended);
        let is_unused = || family.nodes().iter().all(|own| own.incoming().all(|edge| edge.kind == EdgeKind::Overrides));
        let is_protocol = node.by_convention(|customs, _| customs.is_protocol(node.name()));
        let is_known = match (node.family().map(|it| it.semantics().typing), holder) {
            // What such a block has for an outside trait can't be renamed at all.
            _ if node.by_semantics(|it| it.extensions == Extensions::Blocks) => false,
            // Nothing says which interfaces a type fits.
            (Some(Typing::MethodSets), Some(holder)) if node.kind() == Kind::Method && !node.is_private() => {
                let may_be_filled_outside = holder.kind() == Kind::Interface;
                is_protocol || may_be_filled_outside || has_outside_namesake || is_unused() || has_outside_base(holder)
            }
            (Some(Typing::MethodSets), Some(_)) if node.kind() == Kind::Field => {
                !node.is_private() && is_encoded(node, occurrences)
            }
            (Some(Typing::MethodSets), _) => false,
            (_, Some(_)) if is_protocol => true,
            (_, Some(holder)) => !node.is_private() && has_outside_base(holder),
            (_, None) => false,
        };
        if is_known || serves_by_name(node) || node.by_convention(|customs, it| customs.is_found_by_name(it)) {
            reviews.add(node.path(), node.line(), Reason::KnownOutside);
        }
        // Such as a test's parameter that asks for a fixture.
        for edge in node.incoming().filter(|edge| edge.by_name && edge.kind == EdgeKind::References) {
            reviews.add(node.graph().node(edge.from).path(), edge.site, Reason::Untyped);
        }
    }
}

/// Without a tag, a field's name is its key in JSON and the like.
fn is_encoded(field: Node, occurrences: &[Occurrences]) -> bool {
    let text = occurrences.iter().find(|it| it.file == field.file().id).map_or("", |it| &it.text);
    let has_tag = text.lines().nth(field.line() as usize - 1).is_some_and(|line| line.contains('`'));
    !has_tag && field.graph().outside_imports().any(|import| import.specifier.starts_with("encoding/"))
}

fn has_outside_base(holder: Node) -> bool {
    holder.has_outside_supertype() || overridden(holder).iter().any(|base| base.node.has_outside_supertype())
}

/// Such as `GET` in a file of Next.js, or a task that a decorator registers under the function's name.
fn serves_by_name(node: Node) -> bool {
    let is_registered = node.is_decorated() && node.kind() == Kind::Function;
    is_registered || node.graph().entries().any(|entry| entry.node == node.id && entry.line == node.line())
}

/// A rename changes no edge. Where one comes or goes, a name was captured or missed.
pub(super) fn add_rebound_lines<'g>(before: &'g Graph, after: &Graph, reviews: &mut Reviews<'g>) {
    // Definitions are numbered by their place, so the numbers can be compared only if none came or went.
    if before.node_count() != after.node_count() {
        return;
    }
    let links = |graph: &Graph| -> FxHashSet<(NodeId, u32, NodeId)> {
        let is_resolved = |edge: &Edge| edge.is_trusted() && !edge.by_name;
        graph.edges().filter(is_resolved).map(|edge| (edge.from, edge.site, edge.to)).collect()
    };
    for &(from, site, _) in links(before).symmetric_difference(&links(after)) {
        reviews.add(before.node(from).path(), site, Reason::Rebound);
    }
}
