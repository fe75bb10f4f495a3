//! The definitions that must keep one name.

use quorum_graph::pack::{ModuleSystem, Overloads, Semantics, Typing};
use quorum_graph::query::{overridden, overriders, subtypes};
use quorum_graph::{DefId, EdgeKind, File, FileId, Form, Graph, Kind, Language, Node, Referent};
use quorum_index::Occurrences;

/// A definition with its overrides, the members that it implements, and its twins for other builds.
pub(super) struct Family<'g> {
    /// The one that was asked for comes first.
    nodes: Vec<Node<'g>>,
}

impl<'g> Family<'g> {
    pub(super) fn of(first: Node<'g>) -> Family<'g> {
        let mut family = Family { nodes: Vec::new() };
        family.add(first);
        family
    }

    fn add(&mut self, node: Node<'g>) {
        let mut pending = vec![node];
        while let Some(next) = pending.pop() {
            if !self.has(next) {
                self.nodes.push(next);
                pending.extend(relatives(next).into_iter().filter(|other| other.name() == next.name()));
            }
        }
    }

    /// A method of an object literal also uses the member that it fills, and Go's embedded field its type.
    pub(super) fn add_namesakes_declared_at_uses(&mut self, occurrences: &[Occurrences]) {
        for in_file in occurrences {
            for token in in_file.tokens.iter().filter(|token| !matches!(token.form, Form::Shorthand(_))) {
                let here = in_file.meanings.iter().filter(|it| (it.line, it.column) == (token.line, token.column));
                let mut declared = Vec::new();
                let mut used = Vec::new();
                for meaning in here {
                    match &meaning.referent {
                        Referent::Declares(def) => declared.push(self.node(in_file.file, *def)),
                        Referent::Definitions(all) => used.extend(all.iter().map(|&(file, def)| self.node(file, def))),
                        _ => {}
                    }
                }
                let fills_ours = used.iter().any(|&node| self.has(node));
                let is_ours =
                    self.is_member() && declared.iter().any(|&node| self.has(node) && node.kind().is_function());
                if fills_ours {
                    for node in declared {
                        self.add(node);
                    }
                } else if is_ours {
                    for node in used {
                        self.add(node);
                    }
                }
            }
        }
    }

    pub(super) fn nodes(&self) -> &[Node<'g>] {
        &self.nodes
    }

    pub(super) fn first(&self) -> Node<'g> {
        self.nodes[0]
    }

    pub(super) fn graph(&self) -> &'g Graph {
        self.first().graph()
    }

    pub(super) fn name(&self) -> &'g str {
        self.first().name()
    }

    pub(super) fn has(&self, node: Node) -> bool {
        self.nodes.iter().any(|own| own.id == node.id)
    }

    pub(super) fn node(&self, file: FileId, def: DefId) -> Node<'g> {
        self.graph().file(file).definition(def.0)
    }

    /// Whether it is reached through a type or a value, rather than by scope.
    pub(super) fn is_member(&self) -> bool {
        is_member(self.first())
    }

    pub(super) fn by_semantics(&self, holds: impl FnOnce(&Semantics) -> bool) -> bool {
        self.first().by_semantics(holds)
    }

    pub(super) fn speaks_language_of(&self, file: File) -> bool {
        let own = self.first().file().language().map(Language::realm);
        file.language().is_some_and(|language| !language.is_wrapped() && Some(language.realm()) == own)
    }
}

pub(super) fn is_member(node: Node) -> bool {
    matches!(node.kind(), Kind::Field | Kind::Method | Kind::Property)
        || node.parent().is_some_and(|parent| parent.kind().is_type())
}

/// What would have to be renamed with it, if it has the same name.
fn relatives(node: Node<'_>) -> Vec<Node<'_>> {
    let mut all = twins(node);
    if node.kind().is_type() {
        all.extend(node.members().filter(|child| child.kind() == Kind::Constructor));
        all.extend(node.extensions());
        all.extend(
            node.outgoing()
                .filter(|edge| edge.kind == EdgeKind::Extends && node.kind() != Kind::Extension)
                .map(|edge| node.graph().node(edge.to)),
        );
    } else {
        all.extend(overridden(node).into_iter().chain(overriders(node)).map(|it| it.node));
        all.extend(node.bodies().chain(node.prototypes()));
    }
    let Some(holder) = node.parent().filter(|parent| parent.kind().is_type()) else { return all };
    match node.family().map(|family| family.semantics().overloads) {
        // Overloads, and fields that hide others, are other things.
        Some(Overloads::ByArguments) => {}
        // A trait's constants and types have no edge to those of its impls.
        Some(Overloads::PerImplementation) if node.kind() != Kind::Field || holder.kind() != Kind::Class => {
            let traits = holder.outgoing().filter(|edge| edge.kind == EdgeKind::Inherits).map(|edge| edge.to);
            let impls = holder.incoming().filter(|edge| edge.kind == EdgeKind::Inherits).map(|edge| edge.from);
            let is_of_trait = matches!(holder.kind(), Kind::Interface | Kind::Extension);
            if is_of_trait {
                all.extend(traits.chain(impls).flat_map(|id| node.graph().node(id).children()));
            }
        }
        Some(Overloads::PerImplementation) => {}
        _ => all.extend(hierarchy(holder.extended()).into_iter().flat_map(Node::members)),
    }
    all
}

/// A type, its subtypes, and the supertypes of them all: an inherited method may fill an interface.
pub(super) fn hierarchy(holder: Node<'_>) -> Vec<Node<'_>> {
    let mut types = vec![holder];
    types.extend(subtypes(holder).into_iter().map(|it| it.node.extended()));
    let above: Vec<Node> = types.iter().flat_map(|&it| overridden(it)).map(|it| it.node).collect();
    types.extend(above);
    types.sort_by_key(|it| it.id);
    types.dedup();
    types
}

/// A getter and its setter, merged declarations, and the same definition for another platform.
fn twins(node: Node<'_>) -> Vec<Node<'_>> {
    let is_twin = |other: &Node| {
        let may_differ_in_kind = node.by_semantics(|it| matches!(it.typing, Typing::Structural | Typing::Duck));
        (may_differ_in_kind || other.kind() == node.kind()) && other.kind() != Kind::Extension
    };
    let is_type_of_branch = node.kind().is_type() && node.by_semantics(|it| it.modules == ModuleSystem::Includes);
    if node.by_semantics(|it| it.overloads == Overloads::ByArguments) && !is_type_of_branch {
        return Vec::new();
    }
    neighbours(node).into_iter().filter(is_twin).collect()
}

/// The definitions that share its scope.
pub(super) fn neighbours(node: Node<'_>) -> Vec<Node<'_>> {
    if let Some(parent) = node.parent() {
        return parent.children().collect();
    }
    let spans_folder = node.by_semantics(|it| matches!(it.modules, ModuleSystem::Folders | ModuleSystem::Namespaces));
    let shares_scope = |file: &File| {
        file.id == node.file().id || (spans_folder && file.is_code() && folder(file.path()) == folder(node.path()))
    };
    node.graph().files().filter(shares_scope).flat_map(|file| file.node().children()).collect()
}

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
