//! Types as they are written.

use super::{Sharp, type_name};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

/// The last name of a path, without its type arguments.
pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    let last = node.field("name").unwrap_or(node);
    last.first().filter(|_| last.kind() == "generic_name").unwrap_or(last)
}

fn written_arguments(node: Node<'_>) -> Option<Node<'_>> {
    node.field("name").unwrap_or(node).child("type_argument_list")
}

/// The member that is a tuple's item at this position.
pub(super) fn item_name(position: usize) -> String {
    format!("Item{}", position + 1)
}

impl<'t> Sharp<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match node.kind() {
            "identifier" if matches!(node.text(), "var" | "dynamic") => ExprId::UNKNOWN,
            "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
                let class = self.class_named(node, role);
                let arguments = self.type_arguments(node);
                match (last_name(node).text(), &arguments[..]) {
                    // A lambda is written the same, be it run or translated.
                    ("Expression" | "Nullable", &[inner]) => inner,
                    // The rows of Entity Framework know it by this name.
                    ("DbSet", &[row]) => self.b.builtin("DbSet", &[row]),
                    _ => self.b.instance(class, &arguments),
                }
            }
            "predefined_type" => self.b.foreign(match node.text() {
                "string" => "String",
                "object" => "Object",
                "bool" => "boolean",
                other => other,
            }),
            "array_type" => {
                for size in node.items("rank") {
                    self.optional(Some(size));
                }
                let element = self.type_of(node.field("type"));
                self.builtin("Array", &[element])
            }
            "tuple_type" => {
                let items: Vec<_> =
                    node.children().map(|it| (it.field("name"), self.type_of(it.field("type")))).collect();
                self.tuple(&items)
            }
            "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" => self.type_of(node.field("type")),
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let target = self.b.add(Expr::Builtin(type_name(name, arguments.len())));
        self.b.instance(target, arguments)
    }

    /// A value with these items, each by its position and by any name.
    pub(super) fn tuple(&mut self, items: &[(Option<Node<'t>>, ExprId)]) -> ExprId {
        let shape = self.b.shape(None);
        for (position, &(name, value)) in items.iter().enumerate() {
            for name in name.map(Node::text).into_iter().chain([&*item_name(position)]) {
                self.b.bind_member(shape, Name::of(name), Space::Value, value);
            }
        }
        self.b.add(Expr::Object(shape))
    }

    /// The class, the type parameter or the namespace that a path names.
    pub(super) fn class_named(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let holder = match node.field("qualifier") {
            Some(qualifier) => Some(self.class_named(qualifier, Role::Mention)),
            None => node.field("alias").map(|_| self.b.add(Expr::Namespace(Name::ROOT))),
        };
        let class = self.type_in(holder, node);
        self.b.refer(role, class, last_name(node));
        class
    }

    pub(super) fn type_in(&mut self, holder: Option<ExprId>, node: Node<'t>) -> ExprId {
        let count = written_arguments(node).map_or(0, |list| list.children().count().max(1));
        let name = type_name(last_name(node).text(), count);
        match holder {
            Some(object) => self.b.add(Expr::Member { object, name, space: Space::Type }),
            None => self.b.lexical_type(node.text()).unwrap_or_else(|| self.b.scoped(name, Space::Type)),
        }
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Exprs {
        written_arguments(node).into_iter().flat_map(Node::children).map(|it| self.type_of(Some(it))).collect()
    }

    /// Binds them in the current scope.
    pub(super) fn type_parameters(&mut self, node: Node<'t>) -> Exprs {
        let declared = node.child("type_parameter_list").into_iter().flat_map(Node::children);
        let parameters = declared.map(|it| self.b.type_parameter(last_name(it).text(), Space::Type)).collect();
        for clause in node.children().filter(|it| it.kind() == "type_parameter_constraints_clause") {
            let bounds: Exprs =
                clause.children().filter_map(|it| it.field("type")).map(|it| self.type_of(Some(it))).collect();
            let bound = self.b.all_of(&bounds);
            if let Some(parameter) = clause.first().and_then(|name| self.b.lexical_type(name.text())) {
                self.b.set(parameter, Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
            }
        }
        parameters
    }
}
