//! Paths such as `a::B::<T>::c`. The last name of a value's path is in the static space, to tell it from a method.

use super::Rust;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Rust<'t> {
    pub(super) fn first_name(&mut self, name: Node<'t>, space: Space) -> ExprId {
        match name.text() {
            "self" => self.own_module(0),
            "super" => self.own_module(1),
            "crate" | "$crate" => self.b.add(Expr::Free { name: Name::of("crate"), space: Space::Namespace }),
            "Self" => self.own_type.map_or(ExprId::UNKNOWN, |(instance, _)| instance),
            text => self.b.deferred(Name::of(text), space),
        }
    }

    /// A path that is used in some role.
    pub(super) fn path(&mut self, node: Node<'t>, space: Space, role: Role) -> ExprId {
        let (value, name) = self.unused_path(node, space);
        if name.text() != "Self" || role == Role::Call {
            self.b.refer(role, value, name);
        }
        value
    }

    /// With its last name. Its use is not recorded, though those of the names before are.
    pub(super) fn unused_path(&mut self, node: Node<'t>, space: Space) -> (ExprId, Node<'t>) {
        let Some(name) = node.field("name") else {
            let class = self.own_type.map(|(_, class)| class).filter(|_| node.text() == "Self");
            return (class.unwrap_or_else(|| self.first_name(node, space)), node);
        };
        let Some(outer) = node.field("path") else {
            return (self.b.add(Expr::Free { name: Name::of(name.text()), space: Space::Namespace }), name);
        };
        let outer = self.qualifier(outer);
        (self.b.member_in(outer, name.text(), if space == Space::Value { Space::Static } else { space }), name)
    }

    /// What stands before a `::`.
    pub(super) fn qualifier(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            _ if node.text() == "Self" => self.first_name(node, Space::Type),
            "scoped_identifier" if self.is_projection(node) => self.type_of(Some(node)),
            "identifier" | "type_identifier" | "scoped_identifier" | "self" | "super" | "crate" | "metavariable" => {
                self.path(node, Space::Type, Role::Mention)
            }
            _ => self.type_of(Some(node)),
        }
    }

    /// Whether a path starts from a type that is put in later, so that what follows is an associated type.
    pub(super) fn is_projection(&mut self, path: Node<'t>) -> bool {
        let first = std::iter::successors(Some(path), |path| path.field("path")).last().unwrap_or(path);
        let is_parameter = self.b.find(first.text(), Space::Type).is_some_and(|id| !self.b.binding(id).notable);
        is_parameter || first.text() == "Self" || first.kind() == "bracketed_type"
    }
}
