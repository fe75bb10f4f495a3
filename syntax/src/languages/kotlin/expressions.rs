//! Expressions. Each is given the type that its surroundings expect, which a lambda's parameters come from.

use super::calls::navigation;
use super::types::{is_type, java_name, type_in};
use super::{Kotlin, name_of};
use crate::builder::{Exprs, Narrowing, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Kotlin<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        self.hinted(node, ExprId::UNKNOWN)
    }

    pub(super) fn hinted(&mut self, node: Option<Node<'t>>, expected: ExprId) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node, expected))
    }

    pub(super) fn expr(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "simple_identifier" | "interpolated_identifier" | "navigation_expression" => {
                let value = self.read(node, Role::Read);
                self.b.narrowed(node.text(), value)
            }
            "this_expression" => self.this(node),
            "super_expression" => self.super_value(node),
            "call_expression" => self.call(node),
            "infix_expression" => self.infix(node),
            "lambda_literal" => self.lambda(node, "", expected),
            "anonymous_function" => {
                let signature = self.head_and_body(node, "", Signature::new(None));
                self.b.function(signature)
            }
            "object_literal" => self.anonymous_object(node, None),
            "callable_reference" => {
                let class = node.child("type_identifier").map(|name| self.read(name, Role::Mention));
                let Some(name) = node.child("simple_identifier") else {
                    return self.class_literal(class.unwrap_or(ExprId::UNKNOWN));
                };
                let function = match class {
                    Some(holder) => self.b.member_in(holder, name.text(), Space::Callable),
                    None => self.function_named(name.text()),
                };
                self.b.refer(Role::Mention, function, name);
                function
            }
            "as_expression" => {
                let (_, target) = (self.optional(node.first()), self.type_of(type_in(node)));
                let subject = node.first().filter(|_| !node.text().contains("as?")).map(Node::text);
                self.b.assume(subject.map(|subject| Narrowing { subject, to: Some(target) }).as_slice());
                target
            }
            "indexing_expression" => {
                let key = node.child("indexing_suffix").and_then(Node::first);
                let values: Exprs = node.children().map(|part| self.optional(Some(part))).collect();
                let item = self.b.index(values.first().copied().unwrap_or(ExprId::UNKNOWN), None);
                // A class's companion is often the key of its instance, as in `context[Job]`.
                let class =
                    key.filter(|it| it.kind() == "simple_identifier" && it.text().starts_with(char::is_uppercase));
                let class = class.map_or(ExprId::UNKNOWN, |it| self.b.scoped(Name::of(it.text()), Space::Type));
                let class = self.b.wrap(class, Expr::Ours);
                let instance = self.b.instance(class, &[]);
                self.b.either(item, instance)
            }
            "check_expression" | "conjunction_expression" | "disjunction_expression" | "prefix_expression" => {
                self.condition(node).0
            }
            "elvis_expression" => {
                let [first, second] = [node.first(), node.children().last()].map(|it| self.hinted(it, expected));
                self.b.either(first, second)
            }
            "parenthesized_expression"
            | "postfix_expression"
            | "spread_expression"
            | "control_structure_body"
            | "additive_expression"
            | "multiplicative_expression" => {
                let values: Exprs = node
                    .children()
                    .filter(|it| it.kind() != "label")
                    .map(|part| self.statement_with(part, expected))
                    .collect();
                values.first().copied().unwrap_or(ExprId::PRIMITIVE)
            }

            "null_literal" => ExprId::NOTHING,
            "if_expression" | "when_expression" | "try_expression" | "statements" | "jump_expression" => {
                self.control(node, expected)
            }
            _ if is_type(node) => self.type_of(Some(node)),
            kind => {
                for part in node.children() {
                    self.statement(part);
                }
                type_of_literal(kind, node.text()).map_or(ExprId::UNKNOWN, |name| self.b.foreign(name))
            }
        }
    }

    fn class_literal(&mut self, class: ExprId) -> ExprId {
        let instance = self.b.instance(class, &[]);
        self.b.builtin("KClass", &[instance])
    }

    fn this(&mut self, node: Node<'t>) -> ExprId {
        let label = name_of(node).map(Node::text);
        let fitting = self.receivers.iter().rev().filter(|(own, _)| label.is_none_or(|label| label == *own));
        // A lambda may turn out to have no receiver.
        let is_of_lambda = |value: ExprId| matches!(self.b.facts.expr(value), Expr::ParameterOf { .. });
        let mut values: Exprs = fitting.map(|&(_, value)| value).collect();
        values.truncate(values.iter().position(|&it| !is_of_lambda(it)).map_or(values.len(), |at| at + 1));
        let value = values.into_iter().rev().fold(ExprId::UNKNOWN, |outer, inner| self.b.either(inner, outer));
        self.b.narrowed(node.text(), value)
    }

    fn super_value(&mut self, node: Node<'t>) -> ExprId {
        let class = self.receivers.iter().rev().find_map(|&(_, value)| match self.b.facts.expr(value) {
            Expr::This(shape) => Some(shape),
            _ => None,
        });
        match type_in(node) {
            Some(base) => self.class_named(base, Role::Mention),
            None => class.map_or(ExprId::UNKNOWN, |shape| self.b.add(Expr::Super(shape))),
        }
    }

    /// What stands before a dot, which may be a package.
    pub(super) fn receiver(&mut self, node: Option<Node<'t>>) -> ExprId {
        let is_package = |node: &Node| {
            let starts_so =
                ["java.", "javax.", "kotlin.", "kotlinx.", "android.", "androidx.", "com.", "org.", "io.", "net."]
                    .iter()
                    .any(|it| node.text().starts_with(it));
            starts_so
                && node.text().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'.')
        };
        match node.filter(is_package) {
            Some(package) if self.b.local(package.text().split('.').next().unwrap_or_default()).is_none() => {
                self.b.imported_package(package.text(), package.line())
            }
            _ => self.optional(node),
        }
    }

    /// A variable, a property, an object or a class.
    pub(super) fn read(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let (object, name) = navigation(node).map_or((None, node), |(object, name)| (Some(object), name));
        let key = Name::of(name.text());
        let is_capital = name.text().starts_with(char::is_uppercase);
        let value = match object.map(|object| self.receiver(Some(object))) {
            Some(class) if name.text() == "::class" => return self.class_literal(class),
            Some(object) if node.children().last().is_some_and(|suffix| suffix.has_token("::")) => {
                self.b.member_in(object, name.text(), Space::Callable)
            }
            Some(object) => {
                let [field, class] =
                    [Space::Field, Space::Type].map(|space| self.b.member_in(object, name.text(), space));
                if is_capital { self.b.either(field, class) } else { field }
            }
            None => match name.text() {
                text if let Some(local) = self.b.local(text).or_else(|| self.b.lexical_type(text)) => return local,
                text if let Some(name) = java_name(text) => return self.b.foreign(name),
                _ => {
                    let field = self.b.scoped(key, Space::Field);
                    let class = if is_capital { self.b.scoped(key, Space::Type) } else { ExprId::UNKNOWN };
                    self.b.either(field, class)
                }
            },
        };
        self.b.refer(role, value, name);
        value
    }
}

fn type_of_literal(kind: &str, text: &str) -> Option<&'static str> {
    Some(match kind {
        "string_literal" => "String",
        "character_literal" => "char",
        "long_literal" => "long",
        "integer_literal" | "hex_literal" => "int",
        "real_literal" if text.ends_with(['f', 'F']) => "float",
        "real_literal" => "double",
        "boolean_literal" | "comparison_expression" | "equality_expression" => "boolean",
        _ => return None,
    })
}
