//! Definitions that nothing seems to use.

use quorum_syntax::pack::{ModuleSystem, Semantics, Typing};
use rustc_hash::FxHashSet;

use super::{Cancelled, Signatures, hierarchy, published_at};
use crate::{EdgeKind, File, Graph, Kind, Name, Node};

/// Whether something outside the code, such as a shell or a platform, starts it.
pub fn is_entry_point(node: Node) -> bool {
    crate::wiring::is_read_by_framework(node) || node.by_convention(|customs, it| customs.is_entry_point(it))
}

/// An outline has too few of a file's uses.
fn is_judged(file: File) -> bool {
    file.is_code() && !file.is_outline() && !file.is_auxiliary()
}

fn is_used(node: Node) -> bool {
    let is_own = |user: Node| user == node || user.ancestors().any(|outer| outer == node);
    let has_user = |used: Node| {
        used.incoming_unordered().any(|edge| {
            !matches!(edge.kind, EdgeKind::Cites | EdgeKind::Extends | EdgeKind::Declares)
                && !is_own(node.graph().node(edge.from))
        })
    };
    // An extension function is called without its class, and of the branches of an `#if` a use finds the first.
    let is_twin = |other: &Node| other.name() == node.name() && other.parent() == node.parent();
    has_user(node)
        || (node.by_semantics(Semantics::has_extension_functions) && node.children().any(has_user))
        || (node.by_semantics(|it| it.modules == ModuleSystem::Includes)
            && node.file().definitions().filter(is_twin).any(has_user))
}

/// What a module exports, no other file uses, and no package offers.
pub fn unused_exports(graph: &Graph) -> Vec<Node<'_>> {
    let is_used_outside = |node: Node| {
        node.incoming_unordered().any(|edge| edge.is_trusted() && graph.node(edge.from).file().id != node.file().id)
    };
    let exported =
        graph.nodes().filter(|node| node.is_exported() && node.parent().is_none() && !node.file().is_auxiliary());
    exported.filter(|&node| !is_used_outside(node) && !is_entry_point(node) && published_at(node).is_empty()).collect()
}

/// The source files that none imports, and that are no entry point.
pub fn unimported_files(graph: &Graph) -> Vec<Node<'_>> {
    let files = graph.files().filter(|&file| is_judged(file) && !file.is_entry()).map(|file| file.node());
    // Files of one Go or Java package use each other without imports.
    let is_used_by_another = |file: Node| {
        let mut uses = file.with_members().into_iter().flat_map(Node::incoming_unordered);
        uses.any(|edge| {
            edge.kind.is_import() || (edge.is_trusted() && graph.node(edge.from).file().id != file.file().id)
        })
    };
    files.filter(|&file| !is_used_by_another(file) && !is_entry_point(file)).collect()
}

/// Functions, methods and types that nothing uses, and that nothing outside the graph's sight is likely to.
///
/// So it leaves out a library's exports, entry points, overrides, decorated handlers, tests, and names that an unresolved call has.
pub fn unused<'g>(graph: &'g Graph, is_in_application: &dyn Fn(Node) -> bool, cancelled: Cancelled) -> Vec<Node<'g>> {
    let called_by_name: FxHashSet<Name> = graph.unresolved_calls().filter_map(|call| call.name).collect();
    let signatures = Signatures::of(graph);
    let is_candidate = |node: &Node<'g>| {
        let is_out_of_sight = node.by_convention(|customs, it| {
            customs.is_protocol(node.name()) || customs.is_ambient(node.path()) || customs.is_found_by_name(it)
        });
        let is_reachable_from_outside = match (node.kind(), node.parent()) {
            (Kind::Function | Kind::Class | Kind::Interface | Kind::Type | Kind::Enum, None) => {
                // A subclass is often found by its base, as a plugin or a migration is.
                (is_public(*node) && !is_in_application(*node))
                    || is_entry_point(*node)
                    || (node.kind() == Kind::Class
                        && node.outgoing_structure().any(|edge| edge.kind == EdgeKind::Inherits))
                    || node.has_outside_supertype()
            }
            (Kind::Method, Some(class)) if matches!(class.kind(), Kind::Class | Kind::Extension | Kind::Module) => {
                is_entry_point(*node) || !is_own_affair(*node, class, &signatures)
            }
            _ => true,
        };
        !(is_out_of_sight || is_reachable_from_outside || node.is_decorated() || node.is_test())
    };
    let files = graph.files().take_while(|_| !cancelled()).filter(|&file| is_judged(file));
    let entries: FxHashSet<_> = graph.entries().map(|entry| entry.node).collect();
    let all = files.flat_map(|file| file.definitions());
    let all = all.filter(|&node| {
        !node.kind().is_data() && !entries.contains(&node.id) && !called_by_name.contains(&Name::of(node.name()))
    });
    all.filter(|&node| !is_used(node) && !node.is_prototype()).filter(is_candidate).collect()
}

/// Whether a top-level definition is part of what its module or its package offers.
fn is_public(node: Node) -> bool {
    node.is_exported() || !published_at(node).is_empty()
}

/// Whether only code that we can see could call a method.
fn is_own_affair<'g>(method: Node<'g>, class: Node<'g>, signatures: &Signatures<'g>) -> bool {
    let bases =
        || hierarchy::overridden(class).into_iter().map(|base| base.node).filter(|_| class.kind() == Kind::Class);
    let lineage = || std::iter::once(class).chain(bases());
    let overrides = method.outgoing_structure().any(|edge| edge.kind == EdgeKind::Overrides);
    // A mixin overrides the methods of whatever it is mixed with.
    let mixed_with = || hierarchy::subtypes(class).into_iter().flat_map(|subtype| hierarchy::overridden(subtype.node));
    let has_namesake = |other: Node| other != class && other.children().any(|member| member.name() == method.name());
    // Where no type says what it implements, outside code may call any public method through an interface of its own.
    let is_open = method.by_semantics(|it| it.typing == Typing::MethodSets) && !method.is_private();
    !(overrides || is_open)
        && (method.is_private() || !(class.is_decorated() || is_public(class.extended())))
        && signatures.fitted_by(method).is_empty()
        && !mixed_with().any(|base| has_namesake(base.node))
        && !lineage().any(Node::has_outside_supertype)
}
