//! Types as they are written.

use super::Java;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Role, Space};

impl<'t> Java<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match node.kind() {
            "type_identifier" if node.text() == "var" => ExprId::UNKNOWN,
            "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier" | "generic_type" => {
                let class = self.class_named(node, role);
                let arguments = self.type_arguments(node);
                self.b.instance(class, &arguments)
            }
            "array_type" => {
                let element = self.type_of(node.field("element"));
                self.array_of(element, node.field("dimensions"))
            }
            "annotated_type" | "wildcard" => {
                node.children().last().map_or(ExprId::UNKNOWN, |it| self.named_type(it, role))
            }
            "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => self.b.foreign(node.text()),
            _ => ExprId::UNKNOWN,
        }
    }

    /// The class or type parameter that a type names.
    pub(super) fn class_named(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let (Some(first), Some(last)) = (node.first(), node.children().last()) else {
            // Type parameters and local classes. What the file itself binds, an inherited class would hide.
            let class = self.b.lexical_type(node.text()).unwrap_or_else(|| self.scoped(node.text(), Space::Type));
            let class = self.or_file_class(class, node.text(), self.package);
            self.b.refer(role, class, node);
            return class;
        };
        if node.kind() == "generic_type" {
            return self.class_named(first, role);
        }
        let class = if node.text().starts_with(char::is_lowercase) {
            self.qualified_class(node.text(), node.line()).unwrap_or(ExprId::UNKNOWN)
        } else {
            let outer = self.class_named(first, Role::Mention);
            self.b.member_in(outer, last.text(), Space::Type)
        };
        self.b.refer(role, class, last);
        class
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Exprs {
        let written = node.child("type_arguments").into_iter().flat_map(Node::children);
        written.map(|argument| self.type_of(Some(argument))).collect()
    }

    pub(super) fn array_of(&mut self, element: ExprId, dimensions: Option<Node<'t>>) -> ExprId {
        let count = dimensions.map_or(0, |dimensions| dimensions.text().matches('[').count().min(8));
        (0..count).fold(element, |element, _| self.b.builtin("Array", &[element]))
    }

    /// Binds them in the current scope.
    pub(super) fn type_parameters(&mut self, node: Node<'t>) -> Exprs {
        let declared: Vec<Node> = node.items("type_parameters").collect();
        let name = |parameter: &Node<'t>| parameter.child("type_identifier").map_or("", Node::text);
        let parameters: Exprs = declared.iter().map(|it| self.b.type_parameter(name(it), Space::Type)).collect();
        for (node, &parameter) in declared.iter().zip(&parameters) {
            let bounds = node.child("type_bound").into_iter().flat_map(Node::children);
            let bounds: Exprs = bounds.map(|bound| self.type_of(Some(bound))).collect();
            let bound = self.b.all_of(&bounds);
            self.b.set(parameter, Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
        }
        parameters
    }
}
