//! Expressions.

use super::Php;
use super::names::last_name;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

/// The text of a string with no variables in it.
pub(super) fn literal(node: Node<'_>) -> Option<&str> {
    let is_plain = node.kind() == "string" || (node.kind() == "encapsed_string" && !node.text().contains('$'));
    is_plain.then(|| node.text().trim_matches(['"', '\'']))
}

/// The values of a call's arguments, or of an array's items.
pub(super) fn values(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    list.into_iter().flat_map(Node::children).filter_map(|item| item.children().last())
}

impl<'t> Php<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node, ExprId::UNKNOWN))
    }

    pub(super) fn expr(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "variable_name" => {
                let value = if node.text() == "$this" { self.this() } else { self.b.name(node.text(), Space::Value).0 };
                self.b.narrowed(node.text(), value)
            }
            "member_access_expression"
            | "nullsafe_member_access_expression"
            | "scoped_property_access_expression"
            | "class_constant_access_expression" => {
                let value = self.access(node, Role::Read);
                self.b.narrowed(node.text(), value)
            }
            "name" | "qualified_name" => {
                let constant = self.resolved(node.text(), Space::Field, node.line());
                self.b.refer(Role::Read, constant, last_name(node));
                constant
            }
            _ if node.kind().ends_with("call_expression") => self.route(node).unwrap_or_else(|| self.call(node)),
            "object_creation_expression" => match node.first() {
                Some(class) if class.kind() == "anonymous_class" => self.anonymous_class(class),
                class => {
                    let class = class.map_or(ExprId::UNKNOWN, |it| self.class_named(it, Role::Call));
                    let call = self.apply(class, node.child("arguments"));
                    self.b.as_construction(call)
                }
            },
            "anonymous_function" | "arrow_function" => {
                let signature = self.head_and_body(node, None, expected);
                self.b.function(signature)
            }
            "assignment_expression" | "reference_assignment_expression" | "augmented_assignment_expression" => {
                let value = self.optional(node.field("right"));
                match node.field("left") {
                    Some(left) if node.kind() != "augmented_assignment_expression" || node.text().contains("??=") => {
                        self.assign(left, value)
                    }
                    left => _ = self.optional(left),
                }
                value
            }
            "subscript_expression" => {
                let [array, _] = [node.first(), node.children().nth(1)].map(|part| self.optional(part));
                self.b.index(array, None)
            }
            "array_creation_expression" => self.array(node),
            "conditional_expression" => self.conditional(node),
            "binary_expression" if node.has_token("??") => {
                let both = ["left", "right"].map(|field| self.optional(node.field(field)));
                self.b.union(&both)
            }
            "binary_expression" | "unary_op_expression" => {
                self.condition(node);
                ExprId::PRIMITIVE
            }
            "parenthesized_expression" | "clone_expression" | "error_suppression_expression" => {
                self.optional(node.first())
            }
            "match_expression" => {
                self.optional(node.field("condition"));
                let arms: Exprs = node
                    .items("body")
                    .map(|arm| arm.children().fold(ExprId::UNKNOWN, |_, it| self.optional(Some(it))))
                    .collect();
                self.b.union(&arms)
            }
            "yield_expression" => {
                let value = node.first().into_iter().flat_map(|it| {
                    if it.kind() == "array_element_initializer" { it.children().collect() } else { vec![it] }
                });
                let value = value.fold(ExprId::UNKNOWN, |_, part| self.optional(Some(part)));
                self.b.yields(value);
                ExprId::UNKNOWN
            }
            "null" => ExprId::NOTHING,
            kind => {
                for part in node.children() {
                    self.optional(Some(part));
                }
                match kind {
                    "throw_expression" => ExprId::NOTHING,
                    "string" | "encapsed_string" | "heredoc" | "integer" | "float" | "boolean" => ExprId::PRIMITIVE,
                    _ => ExprId::UNKNOWN,
                }
            }
        }
    }

    fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let Some(test) = node.field("condition") else { return ExprId::UNKNOWN };
        if node.field("body").is_none() {
            let both = [Some(test), node.field("alternative")].map(|part| self.optional(part));
            return self.b.union(&both);
        }
        let proven = self.condition(test);
        let both = [("body", proven.if_true), ("alternative", proven.if_false)].map(|(field, proven)| {
            let mark = self.b.mark();
            self.b.assume(&proven);
            let value = self.optional(node.field(field));
            self.b.stop_assuming(mark);
            value
        });
        self.b.union(&both)
    }

    /// What stands before `->` or `::`.
    fn holder(&mut self, node: Node<'t>) -> ExprId {
        match (node.field("object"), node.first()) {
            (None, Some(class)) => self.class_named(class, Role::Mention),
            (object, _) => self.optional(object),
        }
    }

    /// A property or a constant.
    pub(super) fn access(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let Some(name) = node.children().nth(1).filter(|_| node.kind().ends_with("access_expression")) else {
            return self.optional(Some(node));
        };
        let holder = self.holder(node);
        if name.text() == "class" {
            return holder;
        }
        if name.kind() != "name" && node.kind() != "scoped_property_access_expression" {
            self.optional(Some(name));
            return ExprId::UNKNOWN;
        }
        let key = name.text().trim_start_matches('$');
        let member = self.b.member_in(holder, key, Space::Field);
        self.b.refer_to_byte(role, member, Name::of(key), name.range().end - key.len() as u32);
        member
    }

    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(name) = node.field("name").or(node.field("function")) else { return ExprId::UNKNOWN };
        let holder = node.field("name").map(|_| self.holder(node));
        let callee = match (holder, name.kind()) {
            (Some(holder), "name") => self.b.member(holder, name.text()),
            (None, "name" | "qualified_name") => self.resolved(name.text(), Space::Value, name.line()),
            (Some(_), _) => {
                self.optional(Some(name));
                ExprId::UNKNOWN
            }
            (None, _) => self.optional(Some(name)),
        };
        // `strlen(...)` only names the function.
        let is_named_only = node.field("arguments").is_some_and(|it| it.child("variadic_placeholder").is_some());
        self.b.refer(if is_named_only { Role::Mention } else { Role::Call }, callee, last_name(name));
        if is_named_only { callee } else { self.apply(callee, node.field("arguments")) }
    }

    pub(super) fn apply(&mut self, callee: ExprId, list: Option<Node<'t>>) -> ExprId {
        let call = self.b.add(Expr::Unknown);
        let mut arguments = Exprs::new();
        for (argument, position) in list.into_iter().flat_map(Node::children).zip(0..) {
            let Some(written) = argument.children().last() else { continue };
            let takes_hint = written.kind().ends_with("_function");
            let expected = if takes_hint {
                self.b.add(Expr::Expected { call, position, result: ExprId::UNKNOWN })
            } else {
                ExprId::UNKNOWN
            };
            let value = self.expr(written, expected);
            arguments.push(
                argument
                    .field("name")
                    .map_or(value, |name| self.b.add(Expr::Keyword { name: Name::of(name.text()), value })),
            );
        }
        self.b.set_call(call, callee, &arguments, &[]);
        call
    }

    /// `[$this, 'save']` and `[Order::class, 'save']` name a method.
    fn array(&mut self, node: Node<'t>) -> ExprId {
        let items: Exprs = node
            .children()
            .map(|item| item.children().fold(ExprId::UNKNOWN, |_, it| self.optional(Some(it))))
            .collect();
        let written: Vec<Node> = values(Some(node)).take(3).collect();
        match (&written[..], &items[..]) {
            (&[_, string], &[holder, _])
                if let Some(name) = literal(string)
                    && holder > ExprId::PRIMITIVE =>
            {
                let method = self.b.member(holder, name);
                self.b.refer_to_byte(Role::Mention, method, Name::of(name), string.range().start + 1);
                method
            }
            _ if items.iter().all(|&item| item <= ExprId::PRIMITIVE) => {
                if items.is_empty() {
                    ExprId::NOTHING
                } else {
                    ExprId::UNKNOWN
                }
            }
            _ => self.b.several(&items, Expr::Tuple),
        }
    }
}
