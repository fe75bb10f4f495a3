//! Types as they are written.

use super::{Kotlin, name_of};
use crate::builder::{Exprs, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Parameter, Role, Space};

pub(super) fn is_type(node: Node) -> bool {
    node.kind().ends_with("_type")
}

pub(super) fn type_in(node: Node<'_>) -> Option<Node<'_>> {
    node.children().find(|&it| is_type(it))
}

/// What Java calls a type that has no members of ours.
pub(super) fn java_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "Any" => "Object",
        "String" => "String",
        "Boolean" => "boolean",
        "Char" => "char",
        "Byte" => "byte",
        "Short" => "short",
        "Int" => "int",
        "Long" => "long",
        "Float" => "float",
        "Double" => "double",
        _ => return None,
    })
}

impl<'t> Kotlin<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match node.kind() {
            "user_type" if let Some(name) = java_name(node.text()) => self.b.foreign(name),
            "user_type" => {
                let class = self.class_named(node, role);
                let arguments = self.type_arguments(node.children().last());
                self.b.instance(class, &arguments)
            }
            "function_type" => self.function_type(node),
            _ => type_in(node).map_or(ExprId::UNKNOWN, |inner| self.named_type(inner, role)),
        }
    }

    /// The class or the type parameter that a path names.
    pub(super) fn class_named(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let names: Vec<Node> = node.children().filter(|it| it.kind() == "type_identifier").collect();
        let first_class = names.iter().position(|it| it.text().starts_with(char::is_uppercase)).unwrap_or(0);
        let mut holder = first_class.checked_sub(1).map(|last| {
            let package = self.b.tree.text(names[0].range().start..names[last].range().end);
            self.b.imported_package(package, node.line())
        });
        for (at, &name) in names.iter().enumerate().skip(first_class) {
            // A mutable collection is the same class as Java sees it.
            let text = name
                .text()
                .strip_prefix("Mutable")
                .filter(|it| matches!(*it, "List" | "Set" | "Map" | "Collection" | "Iterable" | "Iterator"));
            let key = Name::of(text.unwrap_or(name.text()));
            let class = match holder {
                Some(outer) => self.b.scoped_in(outer, key, Space::Type),
                None => self.b.lexical_type(name.text()).unwrap_or_else(|| self.b.scoped(key, Space::Type)),
            };
            self.b.refer(if at + 1 == names.len() { role } else { Role::Mention }, class, name);
            holder = Some(class);
        }
        holder.unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn type_arguments(&mut self, list: Option<Node<'t>>) -> Exprs {
        let written = list.filter(|it| it.kind() == "type_arguments").into_iter().flat_map(Node::children);
        written.map(|argument| self.type_of(Some(argument))).collect()
    }

    /// `Receiver.(Parameter) -> Result`.
    fn function_type(&mut self, node: Node<'t>) -> ExprId {
        let mut signature = Signature::new(None);
        let mut is_after_parameters = false;
        for part in node.children() {
            if part.kind() == "function_type_parameters" {
                signature.parameters =
                    part.children().map(|it| Parameter::required("", self.type_of(Some(it)))).collect();
                is_after_parameters = true;
            } else if is_type(part) {
                let slot = if is_after_parameters { &mut signature.returns } else { &mut signature.receiver };
                *slot = self.type_of(Some(part));
            }
        }
        self.b.function(signature)
    }

    /// Binds them in the current scope.
    pub(super) fn type_parameters(&mut self, node: Node<'t>) -> Exprs {
        let of_kind = |kind| node.child(kind).into_iter().flat_map(Node::children);
        let name = |it: Node<'t>| name_of(it).map_or("", Node::text);
        let parameters = of_kind("type_parameters").map(|it| self.b.type_parameter(name(it), Space::Type)).collect();
        for declared in of_kind("type_parameters") {
            let clauses = of_kind("type_constraints").filter(|&it| name(it) == name(declared)).chain([declared]);
            // Every type is an `Any`.
            let written = clauses.filter_map(type_in).filter(|it| !it.text().starts_with("Any"));
            let bounds: Exprs = written.map(|bound| self.type_of(Some(bound))).collect();
            let bound = self.b.all_of(&bounds);
            if let Some(parameter) = self.b.lexical_type(name(declared)) {
                self.b.set(parameter, Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
            }
        }
        parameters
    }
}
