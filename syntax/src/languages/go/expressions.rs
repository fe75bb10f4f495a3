//! Expressions.

use super::Go;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Role, WireKind};

impl<'t> Go<'t> {
    /// Walks a node's children for their references alone.
    pub(super) fn walk(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.expr(child);
        }
    }

    fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    pub(super) fn expr(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "selector_expression" => self.path(node, Role::Read),
            "call_expression" => self.call(node),
            "func_literal" => self.function(node, None, None),
            "nil" => ExprId::NOTHING,
            "composite_literal" => {
                let value = node.field("type").map_or(ExprId::UNKNOWN, |written| self.named_type(written, Role::Call));
                let is_map = node.field("type").is_some_and(|written| written.kind() == "map_type");
                if let Some(body) = node.field("body") {
                    self.literal(body, value, is_map);
                }
                value
            }
            "type_conversion_expression" if let Some(generic) = node.child("generic_type") => {
                // `Map[K, V](items)` is a call far more often than it is a conversion.
                let types = generic.items("type_arguments").map(|written| self.type_of(Some(written))).collect();
                self.apply(generic.field("type").unwrap_or(generic), types, node.field("operand").into_iter())
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                self.optional(node.field("operand"));
                self.type_of(node.field("type"))
            }
            "index_expression" => {
                let [collection, _] = ["operand", "index"].map(|field| self.optional(node.field(field)));
                self.b.index(collection, None)
            }
            "unary_expression" if node.has_token("<-") => {
                let channel = self.optional(node.field("operand"));
                self.note_channel(WireKind::Listen, channel, node);
                self.b.wrap(channel, Expr::Element)
            }
            "send_statement" => {
                let [channel, _] = ["channel", "value"].map(|field| self.optional(node.field(field)));
                self.note_channel(WireKind::Send, channel, node);
                ExprId::UNKNOWN
            }
            "unary_expression"
            | "parenthesized_expression"
            | "slice_expression"
            | "binary_expression"
            | "type_instantiation_expression" => {
                let parts: Exprs = node.children().map(|part| self.expr(part)).collect();
                parts.first().copied().unwrap_or(ExprId::UNKNOWN)
            }
            "variadic_argument" => {
                let items = self.optional(node.first());
                self.b.wrap(items, Expr::Element)
            }
            kind if kind.ends_with("_type") || kind == "type_identifier" => self.type_of(Some(node)),
            kind if kind.ends_with("_literal") || matches!(kind, "true" | "false" | "iota") => ExprId::PRIMITIVE,
            _ => {
                self.walk(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// A name or a member that is used in some role, or any other expression.
    pub(super) fn path(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match (node.kind(), node.field("field").or(node.field("name"))) {
            ("identifier" | "type_identifier" | "package_identifier", _) => self.name(node, role),
            ("selector_expression" | "qualified_type", Some(name)) => {
                let object = node.first().map_or(ExprId::UNKNOWN, |object| self.path(object, Role::Read));
                let member = self.b.member(object, name.text());
                self.b.refer(role, member, name);
                member
            }
            _ => {
                let value = self.expr(node);
                if role == Role::Call && matches!(node.kind(), "index_expression" | "call_expression") {
                    self.b.refer_at(role, value, None, node.end_line());
                }
                value
            }
        }
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(mut function) = node.field("function") else { return ExprId::UNKNOWN };
        if matches!(function.text(), "make" | "new") && self.b.local(function.text()).is_none() {
            for size in node.items("arguments").skip(1) {
                self.expr(size);
            }
            return self.type_of(node.items("arguments").next());
        }
        let mut types: Exprs = node.items("type_arguments").map(|written| self.type_of(Some(written))).collect();
        // The grammar can't tell `Parse[Order](text)` from `handlers[kind](text)`.
        if let (Some(operand), Some(index)) = (function.field("operand"), function.field("index"))
            && self.b.local(operand.field("operand").unwrap_or(operand).text()).is_none()
            && self.b.local(index.field("operand").unwrap_or(index).text()).is_none()
            && matches!(index.kind(), "identifier" | "selector_expression" | "unary_expression")
        {
            function = operand;
            types = [self.type_of(Some(index))].into_iter().collect();
        }
        self.apply(function, types, node.items("arguments"))
    }

    fn apply(&mut self, function: Node<'t>, types: Exprs, arguments: impl Iterator<Item = Node<'t>>) -> ExprId {
        let callee = self.path(function, Role::Call);
        let arguments: Exprs = arguments.map(|argument| self.expr(argument)).collect();
        let call = self.b.add(Expr::Unknown);
        self.b.set_call(call, callee, &arguments, &types);
        call
    }

    /// The braces of a literal of type `value`.
    fn literal(&mut self, body: Node<'t>, value: ExprId, is_map: bool) {
        for item in body.children() {
            match item.field("key").and_then(Node::first) {
                Some(key) if key.kind() == "identifier" && !is_map => {
                    let field = self.b.member(value, key.text());
                    self.b.refer(Role::Write, field, key);
                }
                key => _ = self.optional(key),
            }
            match item.field("value").unwrap_or(item).first() {
                Some(inner) if inner.kind() == "literal_value" => {
                    let element = self.b.wrap(value, Expr::Element);
                    self.literal(inner, element, false);
                }
                inner => _ = self.optional(inner),
            }
        }
    }
}
