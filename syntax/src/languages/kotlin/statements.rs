//! Statements and control flow, with the casts that tests make.

use super::calls::navigation;
use super::classes::Variables;
use super::properties::value_after_sign;
use super::types::{is_type, type_in};
use super::{Kotlin, name_of};
use crate::builder::{Exprs, Narrowing, Narrowings, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Role};

/// Whether control never comes out at its end.
fn jumps(node: Node) -> bool {
    match node.kind() {
        "control_structure_body" | "statements" => node.children().last().is_some_and(jumps),
        "call_expression" => node.text().starts_with("error("),
        kind => kind == "jump_expression",
    }
}

impl<'t> Kotlin<'t> {
    /// Gives the value of the last.
    pub(super) fn statements(&mut self, parent: Node<'t>, expected: ExprId) -> ExprId {
        let nodes: Vec<Node> = parent.children().collect();
        let Some((&last, others)) = nodes.split_last() else { return ExprId::PRIMITIVE };
        for &node in others {
            self.statement(node);
        }
        self.statement_with(last, expected)
    }

    pub(super) fn statement(&mut self, node: Node<'t>) -> ExprId {
        self.statement_with(node, ExprId::UNKNOWN)
    }

    pub(super) fn statement_with(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "class_declaration" | "object_declaration" => self.class(node),
            "function_declaration" => _ = self.function(node),
            "type_alias" => self.alias(node),
            "property_declaration" if self.class.is_none() && self.b.in_function() => self.local_variable(node),
            "property_declaration" => self.property(node, &[], &Variables::new()),
            "annotation" => self.annotation(node),
            "assignment" => {
                let Some(left) = node.first() else { return ExprId::PRIMITIVE };
                let name = left.first().filter(|_| left.children().count() == 1).unwrap_or(left);
                let is_name = name.kind() == "simple_identifier" || navigation(name).is_some();
                let target = if is_name { self.read(name, Role::Write) } else { self.optional(Some(left)) };
                self.hinted(node.children().nth(1), target);
                self.b.forget(left.text());
            }
            "for_statement" => self.in_scope(ScopeKind::Locals, |kotlin| {
                let mut parts = node.children().skip_while(|it| !it.kind().ends_with("variable_declaration"));
                let declaration = parts.next();
                let collection = kotlin.optional(parts.next());
                let element = kotlin.b.wrap(collection, Expr::Element);
                if let Some(it) = declaration {
                    kotlin.declare(it, element);
                }
                for body in parts {
                    kotlin.statement(body);
                }
            }),
            "while_statement" => {
                let proven = node.first().map(|it| self.condition(it).1).unwrap_or_default();
                self.branch(node.child("control_structure_body"), &proven.if_true, ExprId::UNKNOWN);
            }
            "label" => {}
            _ => return self.expr(node, expected),
        }
        ExprId::PRIMITIVE
    }

    fn branch(&mut self, node: Option<Node<'t>>, proven: &[Narrowing<'t>], expected: ExprId) -> ExprId {
        let mark = self.b.mark();
        self.b.assume(proven);
        // A cast of `this` gives its members to bare names.
        let this = proven.iter().find(|it| it.subject == "this").and_then(|it| it.to);
        let holders = self.b.holders_mark();
        if let Some(this) = this {
            self.b.add_holders(&[this]);
        }
        let value = node.map_or(ExprId::NOTHING, |node| self.statement_with(node, expected));
        self.b.drop_holders(holders);
        self.b.stop_assuming(mark);
        value
    }

    pub(super) fn control(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let values: Exprs = match node.kind() {
            "statements" => return self.in_scope(ScopeKind::Locals, |kotlin| kotlin.statements(node, expected)),
            "if_expression" => self.alternatives(node, expected),
            "when_expression" => self.in_scope(ScopeKind::Locals, |kotlin| kotlin.when(node, expected)),
            "try_expression" => node.children().map(|part| self.attempt(part, expected)).collect(),
            _ => {
                let wanted = if node.text().starts_with("return ") { self.result } else { ExprId::UNKNOWN };
                self.hinted(node.children().find(|it| it.kind() != "label"), wanted);
                Exprs::new()
            }
        };
        self.b.either_of(&values)
    }

    fn alternatives(&mut self, node: Node<'t>, expected: ExprId) -> Exprs {
        let proven = node.field("condition").map(|it| self.condition(it).1).unwrap_or_default();
        let then = node.field("consequence");
        let otherwise = node.field("alternative");
        let values = [self.branch(then, &proven.if_true, expected), self.branch(otherwise, &proven.if_false, expected)];
        if then.is_some_and(jumps) {
            self.b.assume(&proven.if_false);
        } else if otherwise.is_some_and(jumps) {
            self.b.assume(&proven.if_true);
        }
        values.into_iter().collect()
    }

    fn when(&mut self, node: Node<'t>, expected: ExprId) -> Exprs {
        let head = node.child("when_subject");
        let declaration = head.and_then(|it| it.child("variable_declaration"));
        let written = head.and_then(|it| value_after_sign(it).or(it.children().last()));
        let value = self.optional(written);
        if let Some(it) = declaration {
            self.declare(it, value);
        }
        let subject = declaration.and_then(name_of).or(written).map(Node::text);
        let mark = self.b.mark();
        let mut values = Exprs::new();
        for entry in node.children().filter(|it| it.kind() == "when_entry") {
            let tests = entry.children().filter(|it| it.kind() == "when_condition").filter_map(Node::first).map(
                |test| match (subject, test.kind()) {
                    (Some(subject), "type_test") => self.type_test(subject, test, type_in(test)),
                    _ => self.condition(test).1,
                },
            );
            let proven = tests.reduce(Narrowings::or).unwrap_or_default();
            values.push(self.branch(entry.child("control_structure_body"), &proven.if_true, expected));
            self.b.assume(&proven.if_false);
        }
        self.b.stop_assuming(mark);
        values
    }

    fn attempt(&mut self, part: Node<'t>, expected: ExprId) -> ExprId {
        if part.kind() != "catch_block" {
            let value = self.expr(part, expected);
            return if part.kind() == "statements" { value } else { ExprId::NOTHING };
        }
        let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
        let value = self.in_scope(ScopeKind::Locals, |kotlin| {
            let caught = kotlin.type_of(type_in(part));
            kotlin.declare(part, caught);
            kotlin.hinted(part.child("statements"), expected)
        });
        self.b.in_handler = was_in_handler;
        value
    }

    fn type_test(&mut self, subject: &'t str, test: Node<'t>, written: Option<Node<'t>>) -> Narrowings<'t> {
        let proven = Narrowings::proving(subject, self.type_of(written));
        if test.has_token("!is") { proven.negated() } else { proven }
    }

    /// A test's value, and what it proves.
    pub(super) fn condition(&mut self, node: Node<'t>) -> (ExprId, Narrowings<'t>) {
        let (Some(first), Some(last)) = (node.first(), node.children().last()) else {
            return (self.operand(node), Narrowings::default());
        };
        let proven = match node.kind() {
            "check_expression" if is_type(last) => {
                self.optional(Some(first));
                self.type_test(first.text(), node, Some(last))
            }
            "check_expression" => {
                for part in node.children() {
                    self.statement(part);
                }
                Narrowings::default()
            }
            "prefix_expression" if node.text().starts_with('!') => self.condition(last).1.negated(),
            "prefix_expression" | "parenthesized_expression" => {
                if let Some(it) = node.child("annotation") {
                    self.annotation(it);
                }
                return self.condition(last);
            }
            kind @ ("conjunction_expression" | "disjunction_expression") => {
                let is_and = kind == "conjunction_expression";
                let left = self.condition(first).1;
                let mark = self.b.mark();
                self.b.assume(if is_and { &left.if_true } else { &left.if_false });
                let right = self.condition(last).1;
                self.b.stop_assuming(mark);
                if is_and { left.and(right) } else { left.or(right) }
            }
            _ => return (self.statement(node), Narrowings::default()),
        };
        (self.b.foreign("boolean"), proven)
    }

    /// An operation with no operands, which only broken code has, is nothing.
    fn operand(&mut self, node: Node<'t>) -> ExprId {
        if node.kind().ends_with("_expression") && node.kind() != "this_expression" {
            ExprId::UNKNOWN
        } else {
            self.statement(node)
        }
    }
}
