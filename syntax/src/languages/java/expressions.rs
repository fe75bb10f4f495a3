//! Expressions. Each is given the type that its surroundings expect, which a lambda's parameters come from.

use super::Java;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Role, Space};

impl<'t> Java<'t> {
    /// Walks a node's children for their references alone.
    pub(super) fn walk(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.expr(child, ExprId::UNKNOWN);
        }
    }

    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        self.hinted(node, ExprId::UNKNOWN)
    }

    pub(super) fn hinted(&mut self, node: Option<Node<'t>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node, expected))
    }

    fn expr(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" => self.name(node),
            "this" => self.this(None),
            "super" => self.enclosing(None).map_or(ExprId::UNKNOWN, |shape| self.b.add(Expr::Super(shape))),
            "field_access" => self.field_access(node),
            "method_invocation" => self.invocation(node, expected),
            "object_creation_expression" => self.creation(node, expected),
            "method_reference" => self.method_reference(node),
            "lambda_expression" => self.lambda(node, expected),
            "switch_expression" => self.switch(node, expected),
            "parenthesized_expression" => self.hinted(node.first(), expected),
            "cast_expression" => {
                let target = self.type_of(node.field("type"));
                self.hinted(node.field("value"), target);
                target
            }
            "assignment_expression" => {
                let target = self.optional(node.field("left"));
                self.hinted(node.field("right"), target);
                target
            }
            "ternary_expression" => {
                self.optional(node.field("condition"));
                let values = ["consequence", "alternative"].map(|field| self.hinted(node.field(field), expected));
                self.b.union(&values)
            }
            "array_access" => {
                let [array, _] = ["array", "index"].map(|field| self.optional(node.field(field)));
                self.b.index(array, None)
            }
            "array_creation_expression" => {
                for part in node.children().skip(1) {
                    self.optional(Some(part));
                }
                let element = self.type_of(node.field("type"));
                node.fields("dimensions").fold(element, |inner, dimensions| self.array_of(inner, Some(dimensions)))
            }
            "class_literal" => {
                let class = self.type_of(node.first());
                self.b.builtin("Class", &[class])
            }
            "instanceof_expression" => {
                self.optional(node.field("left"));
                self.optional(node.field("pattern"));
                self.type_pattern(node.field("right"), node.field("name"));
                self.b.foreign("boolean")
            }
            "type_pattern" | "record_pattern_component" => {
                self.type_pattern(node.first(), node.child("identifier"));
                ExprId::UNKNOWN
            }
            "annotation" | "marker_annotation" => {
                node.field("name").map(|name| self.class_named(name, Role::Mention));
                for it in node.items("arguments") {
                    _ = self.optional(it.field("value").filter(|_| it.field("key").is_some()).or(Some(it)));
                }
                ExprId::UNKNOWN
            }
            "binary_expression" | "unary_expression" | "update_expression" => self.operation(node),
            "null_literal" => ExprId::NOTHING,
            _ if let Some(name) = type_of_literal(node) => self.b.foreign(name),
            kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => self.type_of(Some(node)),
            _ => {
                self.walk(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn this(&mut self, class: Option<&str>) -> ExprId {
        self.enclosing(class).map_or(ExprId::UNKNOWN, |shape| self.b.facts.shape(shape).this)
    }

    /// A variable, a field or a class.
    fn name(&mut self, node: Node<'t>) -> ExprId {
        if let Some(local) = self.b.local(node.text()) {
            return local;
        }
        let mut value = self.scoped(node.text(), Space::Field);
        if node.text().starts_with(char::is_uppercase) {
            let class = self.class_named(node, Role::Mention);
            value = self.b.either(value, class);
        }
        self.b.refer(Role::Read, value, node);
        value
    }

    fn field_access(&mut self, node: Node<'t>) -> ExprId {
        let (Some(object), Some(name)) = (node.field("object"), node.field("field")) else { return ExprId::UNKNOWN };
        if name.kind() == "this" {
            return self.this(object.text().rsplit('.').next());
        }
        let is_class = name.text().starts_with(char::is_uppercase) && name.text().contains(char::is_lowercase);
        let is_package = || {
            object
                .text()
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"._".contains(&byte))
        };
        let value = if is_class && object.kind() != "this" && is_package() && self.b.local(object.text()).is_none() {
            self.qualified_class(node.text(), node.line()).unwrap_or(ExprId::UNKNOWN)
        } else {
            let object = self.optional(Some(object));
            let field = self.b.member_in(object, name.text(), Space::Field);
            if name.text().starts_with(char::is_uppercase) {
                let class = self.b.member_in(object, name.text(), Space::Type);
                if is_class { self.b.either(class, field) } else { self.b.either(field, class) }
            } else {
                field
            }
        };
        self.b.refer(Role::Read, value, name);
        value
    }

    fn invocation(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
        let callee = match node.field("object") {
            Some(object) => {
                let object = self.expr(object, ExprId::UNKNOWN);
                self.b.member(object, name.text())
            }
            None => self.scoped(name.text(), Space::Value),
        };
        let types = self.type_arguments(node);
        let call = self.apply(callee, node, &types, expected);
        self.b.refer(Role::Call, call, name);
        call
    }

    /// A call with the node's arguments.
    pub(super) fn apply(&mut self, callee: ExprId, node: Node<'t>, types: &[ExprId], result: ExprId) -> ExprId {
        let call = self.b.add(Expr::Unknown);
        let argument = |(argument, position): (Node<'t>, u32)| {
            let takes_hint =
                matches!(argument.kind(), "lambda_expression" | "ternary_expression" | "method_invocation");
            let expected =
                if takes_hint { self.b.add(Expr::Expected { call, position, result }) } else { ExprId::UNKNOWN };
            self.expr(argument, expected)
        };
        let arguments: Exprs = node.items("arguments").zip(0..).map(argument).collect();
        self.b.set_call(call, callee, &arguments, types);
        call
    }

    fn creation(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
        let class =
            match node.first().filter(|outer| outer.range().end < written.range().start && outer.role().is_empty()) {
                Some(outer) if !outer.kind().ends_with("annotation") => {
                    let outer = self.optional(Some(outer));
                    self.b.member_in(outer, written.text(), Space::Type)
                }
                _ => self.class_named(written, Role::Call),
            };
        let types = self.type_arguments(written);
        let instance = self.apply(class, node, &types, expected);
        self.b.as_construction(instance);
        node.child("class_body").map_or(instance, |body| self.anonymous_class(instance, body))
    }

    /// `Type::name` is short for a lambda that calls it.
    fn method_reference(&mut self, node: Node<'t>) -> ExprId {
        let (Some(holder), Some(name)) = (node.first(), node.children().last()) else { return ExprId::UNKNOWN };
        if node.has_token("new") && holder.kind() != "array_type" {
            return self.class_named(holder, Role::Call);
        }
        let holder = self.optional(Some(holder));
        let method = self.b.member(holder, name.text());
        self.b.refer(if node.has_token("new") { Role::Mention } else { Role::Call }, method, name);
        method
    }

    fn operation(&mut self, node: Node<'t>) -> ExprId {
        let operands: Exprs = node.children().map(|operand| self.optional(Some(operand))).collect();
        let is_text = |operand: &ExprId| self.b.facts.expr(*operand) == Expr::Foreign(crate::Name::of("String"));
        match operands.iter().copied().find(is_text) {
            _ if ["!", "==", "!=", "<", ">", "<=", ">=", "&&", "||"].iter().any(|it| node.has_token(it)) => {
                self.b.foreign("boolean")
            }
            Some(text) => text,
            None => self.b.union(&operands),
        }
    }
}

fn type_of_literal(node: Node) -> Option<&'static str> {
    Some(match node.kind() {
        "string_literal" => "String",
        "character_literal" => "char",
        "true" | "false" => "boolean",
        kind if kind.ends_with("integer_literal") => {
            if node.text().ends_with(['l', 'L']) {
                "long"
            } else {
                "int"
            }
        }
        kind if kind.ends_with("point_literal") => {
            if node.text().ends_with(['f', 'F']) {
                "float"
            } else {
                "double"
            }
        }
        _ => return None,
    })
}
