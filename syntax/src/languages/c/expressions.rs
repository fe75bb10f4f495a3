//! Expressions.

use super::Unit;
use super::types::{plain_name, split_path};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Role, Space};

impl<'t> Unit<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    pub(super) fn expr(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "qualified_identifier" | "template_function" => self.name(node),
            "this" => self.pointer_to(self.this),
            "field_expression" => {
                let (member, name) = self.field(node, Space::Value);
                if let Some(name) = name {
                    self.b.refer(Role::Read, member, name);
                }
                member
            }
            "call_expression" => self.call(node),
            "new_expression" => self.creation(node),
            "lambda_expression" => self.lambda(node),
            "pointer_expression" => {
                let operand = self.optional(node.field("argument"));
                if node.has_token("&") { self.pointer_to(operand) } else { self.b.wrap(operand, Expr::Pointee) }
            }
            "subscript_expression" => {
                let values: Exprs = node.children().map(|part| self.expr(part)).collect();
                self.b.index(values.first().copied().unwrap_or(ExprId::UNKNOWN), None)
            }
            "cast_expression" => {
                self.optional(node.field("value"));
                self.type_of(node.field("type"))
            }
            "compound_literal_expression" => {
                let declared = self.type_of(node.field("type"));
                self.initialise(node, node.field("value"), declared)
            }
            "assignment_expression" => {
                let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
                    return ExprId::UNKNOWN;
                };
                let target = self.expr(left);
                self.store(if left.kind() == "field_expression" { target } else { ExprId::UNKNOWN }, right);
                target
            }
            "conditional_expression" => {
                self.optional(node.field("condition"));
                let values = ["consequence", "alternative"].map(|field| self.optional(node.field(field)));
                self.b.either(values[0], values[1])
            }
            "binary_expression" | "unary_expression" | "update_expression" => {
                let operands: Exprs = node.children().map(|operand| self.expr(operand)).collect();
                let is_test = ["!", "==", "!=", "<", ">", "<=", ">=", "&&", "||"].iter().any(|it| node.has_token(it));
                if is_test { self.b.foreign("boolean") } else { operands.first().copied().unwrap_or(ExprId::UNKNOWN) }
            }
            "parenthesized_expression" | "comma_expression" => {
                node.children().fold(ExprId::UNKNOWN, |_, it| self.expr(it))
            }
            "initializer_list" => {
                self.fill(node, ExprId::UNKNOWN);
                ExprId::UNKNOWN
            }
            "null" | "nullptr" => ExprId::NOTHING,
            "number_literal" => self.b.foreign(if node.text().contains('.') { "double" } else { "int" }),
            "string_literal" | "raw_string_literal" => self.b.foreign("char*"),
            "char_literal" => self.b.foreign("char"),
            "true" | "false" => self.b.foreign("boolean"),
            "type_descriptor" | "type_identifier" | "template_type" => self.type_of(Some(node)),
            _ => {
                let is_statement = |it: Node| it.kind().ends_with("_statement") || it.kind() == "declaration";
                for it in node.children() {
                    if is_statement(it) { self.statement(it) } else { _ = self.expr(it) }
                }
                ExprId::UNKNOWN
            }
        }
    }

    /// A macro's argument may be a type too.
    pub(super) fn name(&mut self, node: Node<'t>) -> ExprId {
        if let Some(local) = self.b.local(node.text()) {
            return local;
        }
        let value = self.path(node, Space::Callable);
        self.b.refer(Role::Read, value, plain_name(split_path(node).1));
        value
    }

    /// `object.name` or `pointer->name`, with that name.
    fn field(&mut self, node: Node<'t>, space: Space) -> (ExprId, Option<Node<'t>>) {
        let object = match node.field("argument") {
            Some(this) if this.kind() == "this" => self.this,
            other => {
                let object = self.optional(other);
                if node.has_token("->") { self.b.wrap(object, Expr::Pointee) } else { object }
            }
        };
        let Some(field) = node.field("field") else { return (ExprId::UNKNOWN, None) };
        let name = plain_name(split_path(field).1);
        let member = if field.kind() == "qualified_identifier" {
            self.path(field, space)
        } else {
            self.b.member_in(object, name.text(), space)
        };
        (member, Some(name))
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments")) else {
            return ExprId::UNKNOWN;
        };
        let types = self.template_arguments(function.field("field").unwrap_or(function));
        let (callee, name) = match function.kind() {
            "template_function" if plain_name(function).text().ends_with("_cast") => {
                self.expr(arguments);
                return types.first().copied().unwrap_or(ExprId::UNKNOWN);
            }
            "primitive_type" => {
                self.expr(arguments);
                return self.type_of(Some(function));
            }
            "field_expression" => self.field(function, Space::Value),
            "identifier" | "qualified_identifier" | "template_function" => {
                let callee = self.b.local(function.text()).unwrap_or_else(|| self.path(function, Space::Callable));
                (callee, Some(plain_name(split_path(function).1)))
            }
            // `(*table->read)(…)`.
            _ => {
                let inner = std::iter::successors(Some(function), |it| {
                    it.first().filter(|_| matches!(it.kind(), "parenthesized_expression" | "pointer_expression"))
                })
                .last();
                match inner.filter(|it| it.kind() == "field_expression") {
                    Some(field) => self.field(field, Space::Value),
                    // A name in parentheses may be the type of a cast.
                    None if inner.is_some_and(|it| it.kind() == "identifier" && self.b.local(it.text()).is_none())
                        && !function.text().contains('*') =>
                    {
                        self.expr(arguments);
                        return self.optional(inner);
                    }
                    None => (self.optional(inner), inner.filter(|it| it.kind() == "identifier")),
                }
            }
        };
        let call = self.apply(callee, arguments, &types);
        match name {
            Some(name) => self.b.refer(Role::Call, call, name),
            None => self.b.refer_at(Role::Call, call, None, arguments.line()),
        }
        if let (Some("make_unique" | "make_shared"), Some(&made)) = (name.map(Node::text), types.first())
            && let Expr::Type { target, .. } = self.b.facts.expr(made)
        {
            self.b.refer_at(Role::Call, target, None, node.line());
        }
        call
    }

    pub(super) fn apply(&mut self, callee: ExprId, arguments: Node<'t>, types: &[ExprId]) -> ExprId {
        let arguments: Exprs = arguments.children().map(|argument| self.expr(argument)).collect();
        self.b.call(callee, &arguments, types)
    }

    fn creation(&mut self, node: Node<'t>) -> ExprId {
        let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
        let role = if self.b.tree.source[written.range().end as usize..].starts_with(['[', '*']) {
            Role::Mention
        } else {
            Role::Call
        };
        let instance = self.named_type(written, role);
        for field in ["placement", "declarator", "arguments"] {
            self.optional(node.field(field));
        }
        self.pointer_to(instance)
    }
}
