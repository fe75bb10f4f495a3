//! Expressions. Each is given the type that its surroundings expect, which a lambda's parameters come from.

use super::Sharp;
use super::types::last_name;
use crate::builder::{Exprs, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Sharp<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        self.hinted(node, ExprId::UNKNOWN)
    }

    pub(super) fn hinted(&mut self, node: Option<Node<'t>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node, expected))
    }

    fn each(&mut self, parent: Node<'t>, expected: ExprId) -> Exprs {
        parent.children().map(|node| self.expr(node, expected)).collect()
    }

    fn expr(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "generic_name" | "member_access_expression" | "member_binding_expression" => {
                self.read(node, Role::Read)
            }
            "this" => self.this(),
            "base" => self.class.map_or(ExprId::UNKNOWN, |shape| self.b.add(Expr::Super(shape))),
            "invocation_expression" => self.invocation(node, expected),
            "object_creation_expression" | "implicit_object_creation_expression" => self.creation(node, expected),
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node, expected),
            "query_expression" => self.query(node),
            "conditional_access_expression" => {
                let tested = self.optional(node.field("condition"));
                let outer = std::mem::replace(&mut self.tested, tested);
                let value = self.hinted(node.children().nth(1), expected);
                self.tested = outer;
                value
            }
            "element_access_expression" | "element_binding_expression" => {
                let object = node.field("expression").map_or(self.tested, |it| self.expr(it, ExprId::UNKNOWN));
                self.apply(ExprId::UNKNOWN, node.field("subscript").or(Some(node)), &[], ExprId::UNKNOWN);
                self.b.index(object, None)
            }
            "await_expression" => {
                let task = self.optional(node.first());
                self.b.wrap(task, Expr::Await)
            }
            "assignment_expression" => self.assignment(node),
            "cast_expression" | "as_expression" => {
                let target = self.type_of(node.field("type").or(node.field("right")));
                self.hinted(node.field("value").or(node.field("left")), target);
                target
            }
            "is_pattern_expression" | "is_expression" => {
                let subject = self.optional(node.first());
                if let Some(pattern) = node.field("pattern") {
                    self.pattern(pattern, subject);
                }
                self.type_of(node.field("right"));
                self.b.foreign("boolean")
            }
            "declaration_expression" => {
                self.pattern(node, expected);
                self.b
                    .local(node.field("name").map_or("", Node::text))
                    .filter(|&it| it != expected)
                    .unwrap_or(ExprId::UNKNOWN)
            }
            "switch_expression" => self.switch(node, expected),
            "conditional_expression" => {
                self.optional(node.field("condition"));
                let [first, second] =
                    ["consequence", "alternative"].map(|field| self.hinted(node.field(field), expected));
                self.b.either(first, second)
            }
            "binary_expression" | "prefix_unary_expression" => self.operation(node, expected),
            "parenthesized_expression"
            | "postfix_unary_expression"
            | "arrow_expression_clause"
            | "checked_expression"
            | "ref_expression" => self.each(node, expected).first().copied().unwrap_or(ExprId::UNKNOWN),
            "with_expression" => {
                let original = self.optional(node.first());
                for it in node.children().skip(1) {
                    self.set_member(original, it.first(), it.children().nth(1));
                }
                original
            }
            "tuple_expression" | "anonymous_object_creation_expression" => self.record(node),
            "array_creation_expression" | "default_expression" | "typeof_expression" => {
                let declared = self.type_of(node.field("type"));
                let element = self.b.wrap(declared, Expr::Element);
                node.child("initializer_expression").map(|items| self.each(items, element));
                if node.kind() == "typeof_expression" { self.b.foreign("Type") } else { declared }
            }
            "implicit_array_creation_expression" | "collection_expression" | "initializer_expression" => {
                let element = self.b.wrap(expected, Expr::Element);
                let items = self.each(node.child("initializer_expression").unwrap_or(node), element);
                let array = self.builtin("Array", &items[..items.len().min(1)]);
                if items.is_empty() { expected } else { array }
            }
            "collection_element" | "expression_element" => self.hinted(node.first(), expected),
            "null_literal" => ExprId::NOTHING,
            _ if let Some(name) = type_of_literal(node) => {
                self.each(node, ExprId::UNKNOWN);
                self.b.foreign(name)
            }
            "alias_qualified_name" | "qualified_name" => self.class_named(node, Role::Mention),
            kind if kind.ends_with("_type") => self.type_of(Some(node)),
            _ => {
                self.each(node, ExprId::UNKNOWN);
                ExprId::UNKNOWN
            }
        }
    }

    /// A variable, a member, a class or a namespace.
    fn read(&mut self, node: Node<'t>, role: Role) -> ExprId {
        if let Some(local) = self.b.local(node.text()).or_else(|| self.b.lexical_type(node.text())) {
            return local;
        }
        let holder = self.holder(node, Space::Static);
        let name = last_name(node);
        let arguments = self.type_arguments(node);
        let value = match holder {
            _ if !arguments.is_empty() => self.type_in(holder, node),
            Some(object) => {
                self.b.member_in(object, name.text(), if role == Role::Write { Space::Value } else { Space::Callable })
            }
            None => self.b.scoped(Name::of(name.text()), Space::Callable),
        };
        self.b.refer(role, value, name);
        if arguments.is_empty() { value } else { self.b.instance(value, &arguments) }
    }

    /// What stands before the dot. A bare name that we don't have is an outside class or an inherited member.
    fn holder(&mut self, node: Node<'t>, space: Space) -> Option<ExprId> {
        if node.kind() == "member_binding_expression" {
            return Some(self.tested);
        }
        let written = node.field("expression").filter(|_| node.kind() == "member_access_expression")?;
        let is_variable = self.b.local(written.text()).is_some() || self.b.lexical_type(written.text()).is_some();
        if written.kind() != "identifier" || is_variable {
            return Some(self.expr(written, ExprId::UNKNOWN));
        }
        let object = self.b.scoped(Name::of(written.text()), space);
        self.b.refer(Role::Read, object, written);
        Some(self.b.either(object, ExprId::PRIMITIVE))
    }

    fn invocation(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let Some(mut function) = node.field("function") else { return ExprId::UNKNOWN };
        if function.text() == "nameof" {
            self.apply(ExprId::UNKNOWN, node.field("arguments"), &[], ExprId::UNKNOWN);
            return self.b.foreign("String");
        }
        let outer = self.tested;
        while let Some(rest) = function.children().nth(1)
            && function.kind() == "conditional_access_expression"
        {
            self.tested = self.optional(function.field("condition"));
            function = rest;
        }
        self.add_raising(function);
        let name = last_name(function);
        let callee = match self.holder(function, Space::Callable) {
            Some(object) => self.b.member(object, name.text()),
            None if name.kind() != "identifier" => self.expr(function, ExprId::UNKNOWN),
            None => self.b.local(name.text()).unwrap_or_else(|| self.b.scoped(Name::of(name.text()), Space::Value)),
        };
        self.tested = outer;
        let types = self.type_arguments(function);
        let call = self.apply(callee, node.field("arguments"), &types, expected);
        self.b.refer(Role::Call, call, name);
        call
    }

    pub(super) fn apply(&mut self, callee: ExprId, list: Option<Node<'t>>, types: &[ExprId], result: ExprId) -> ExprId {
        let call = self.b.add(Expr::Unknown);
        let mut arguments = Exprs::new();
        for (argument, position) in list.into_iter().flat_map(Node::children).zip(0..) {
            let written = argument.children().last();
            let takes_hint = written.is_some_and(|it| {
                matches!(
                    it.kind(),
                    "lambda_expression"
                        | "declaration_expression"
                        | "implicit_object_creation_expression"
                        | "collection_expression"
                )
            });
            let expected =
                if takes_hint { self.b.add(Expr::Expected { call, position, result }) } else { ExprId::UNKNOWN };
            let value = self.hinted(written, expected);
            arguments.push(
                argument
                    .field("name")
                    .map_or(value, |name| self.b.add(Expr::Keyword { name: Name::of(name.text()), value })),
            );
        }
        self.b.set_call(call, callee, &arguments, types);
        call
    }

    /// `new Order(…) { Total = 1 }`, or `new(…)` for the type that is expected.
    fn creation(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let (class, types) = match node.field("type") {
            Some(written) if written.kind().ends_with("_type") => {
                for part in node.children().skip(1) {
                    self.optional(Some(part));
                }
                return self.type_of(Some(written));
            }
            Some(written) => (self.class_named(written, Role::Call), self.type_arguments(written)),
            None => {
                let class = self.b.wrap(expected, Expr::ClassOf);
                self.b.refer_at(
                    Role::Call,
                    if class == ExprId::UNKNOWN { ExprId::PRIMITIVE } else { class },
                    None,
                    node.line(),
                );
                (class, Exprs::new())
            }
        };
        let call = self.apply(class, node.child("argument_list"), &types, expected);
        let instance = self.b.as_construction(call);
        self.initialise(instance, node.child("initializer_expression"));
        instance
    }

    fn initialise(&mut self, instance: ExprId, initialiser: Option<Node<'t>>) {
        for item in initialiser.into_iter().flat_map(Node::children) {
            if item.kind() == "assignment_expression" {
                self.set_member(instance, item.field("left"), item.field("right"));
            } else {
                let element = self.b.wrap(instance, Expr::Element);
                self.expr(item, element);
            }
        }
    }

    fn set_member(&mut self, instance: ExprId, name: Option<Node<'t>>, value: Option<Node<'t>>) {
        let member = match name {
            Some(name) if name.kind() == "identifier" => {
                let member = self.b.member(instance, name.text());
                self.b.refer(Role::Write, member, name);
                member
            }
            key => self.optional(key),
        };
        match value.filter(|it| it.kind() == "initializer_expression") {
            Some(_) => self.initialise(member, value),
            None => _ = self.hinted(value, member),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), right) = (node.field("left"), node.field("right")) else { return ExprId::UNKNOWN };
        let declares = |it: Node| it.kind() == "declaration_expression";
        if declares(left) || (left.kind() == "tuple_expression" && left.descendants().any(declares)) {
            let value = self.optional(right);
            self.declare(left, value);
            return value;
        }
        let is_name = matches!(left.kind(), "identifier" | "member_access_expression");
        let target = if is_name { self.read(left, Role::Write) } else { self.expr(left, ExprId::UNKNOWN) };
        let value = self.hinted(right, target);
        self.add_subscription(node, value);
        target
    }

    /// `(total, name: title)` or `new { order.Total, Name = title }`.
    fn record(&mut self, node: Node<'t>) -> ExprId {
        let mut items = Vec::new();
        let mut key = None;
        for part in node.children() {
            let rest = &self.b.tree.source.as_bytes()[part.range().end as usize..];
            if part.kind() == "identifier" && rest.trim_ascii_start().starts_with(b"=") {
                key = Some(part);
                continue;
            }
            let is_argument = part.kind() == "argument";
            let value = part.children().last().filter(|_| is_argument).unwrap_or(part);
            let name = key.take().or(part.field("name").filter(|_| is_argument)).unwrap_or(last_name(value));
            items.push((Some(name).filter(|it| it.kind() == "identifier"), self.expr(value, ExprId::UNKNOWN)));
        }
        self.tuple(&items)
    }

    fn switch(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let subject = self.optional(node.first());
        let mut values = Exprs::new();
        for arm in node.children().skip(1) {
            self.in_scope(ScopeKind::Locals, |sharp| {
                if let Some(pattern) = arm.first() {
                    sharp.pattern(pattern, subject);
                }
                values.extend(arm.children().skip(1).fold(None, |_, part| Some(sharp.expr(part, expected))));
            });
        }
        let first = values.first().copied().unwrap_or(ExprId::UNKNOWN);
        self.b.either(expected, first)
    }

    fn operation(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let operands = self.each(node, if node.has_token("??") { expected } else { ExprId::UNKNOWN });
        let is_text = |operand: &ExprId| self.b.facts.expr(*operand) == Expr::Foreign(Name::of("String"));
        match operands.iter().copied().find(is_text) {
            _ if ["!", "==", "!=", "<", ">", "<=", ">=", "&&", "||"].iter().any(|it| node.has_token(it)) => {
                self.b.foreign("boolean")
            }
            Some(text) => text,
            None => operands.into_iter().fold(ExprId::UNKNOWN, |first, second| self.b.either(first, second)),
        }
    }
}

fn type_of_literal(node: Node) -> Option<&'static str> {
    let suffix = || node.text().bytes().last().map(|byte| byte.to_ascii_lowercase());
    Some(match node.kind() {
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
            "String"
        }
        "character_literal" => "char",
        "boolean_literal" => "boolean",
        "integer_literal" if suffix() == Some(b'l') => "long",
        "integer_literal" => "int",
        "real_literal" if suffix() == Some(b'f') => "float",
        "real_literal" if suffix() == Some(b'm') => "decimal",
        "real_literal" => "double",
        _ => return None,
    })
}
