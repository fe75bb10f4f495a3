//! Statements, for what variables hold after them.

use super::Php;
use super::classes::kind_of_class;
use crate::builder::{Branch, Narrowings};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Php<'t> {
    /// Returns whether control may come out at their end.
    pub(super) fn statements(&mut self, parent: Node<'t>) -> bool {
        let mut goes_on = true;
        for node in parent.children() {
            goes_on &= self.statement(node);
        }
        goes_on
    }

    fn statement(&mut self, node: Node<'t>) -> bool {
        match node.kind() {
            _ if let Some(kind) = kind_of_class(node) => self.class(node, kind),
            "namespace_definition" => self.namespace(node),
            "namespace_use_declaration" => self.import(node),
            "function_definition" => self.function(node),
            "const_declaration" => self.constants(node),
            "compound_statement" | "colon_block" => return self.statements(node),
            "if_statement" => self.alternatives(node),
            "foreach_statement" => self.each(node),
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |it| self.expr(it, ExprId::UNKNOWN));
                self.b.returns(value);
                return false;
            }
            "break_statement" | "continue_statement" => return false,
            "catch_clause" => {
                let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
                let mark = self.b.mark();
                let caught = self.type_of(node.field("type"));
                if let Some(name) = node.field("name") {
                    self.assign(name, caught);
                }
                node.field("body").map(|body| self.statements(body));
                self.b.end_optional(mark);
                self.b.in_handler = was_in_handler;
            }
            "expression_statement" => {
                self.declare_documented(node);
                self.optional(node.first());
                self.declare_documented(node);
                return node.first().is_none_or(|it| it.kind() != "throw_expression");
            }
            kind if kind.ends_with("_statement") || matches!(kind, "switch_block" | "finally_clause" | "ERROR") => {
                let mark = self.b.mark();
                self.statements(node);
                self.b.end_optional(mark);
            }
            _ => _ = self.optional(Some(node)),
        }
        true
    }

    /// `/** @var Order $order */` holds before its statement, and after it.
    fn declare_documented(&mut self, statement: Node<'t>) {
        for tag in self.tags_above(statement).iter().filter(|tag| tag.name == "var" && !tag.subject.is_empty()) {
            let value = self.type_of_tag(tag);
            let name = Name::of(&format!("${}", tag.subject));
            if value != ExprId::UNKNOWN {
                let binding = self.b.declare(self.b.body_scope(), name, Space::Value);
                self.b.assign(binding, value);
            }
        }
    }

    fn each(&mut self, node: Node<'t>) {
        let mut parts = node.children();
        let mark = self.b.mark();
        let collection = self.optional(parts.next());
        let element = self.b.wrap(collection, Expr::Element);
        if let Some(target) = parts.next() {
            let (key, value) =
                if target.kind() == "pair" { (target.first(), target.children().last()) } else { (None, Some(target)) };
            if let Some(key) = key {
                self.assign(key, ExprId::PRIMITIVE);
            }
            if let Some(value) = value {
                self.assign(value, element);
            }
        }
        self.declare_documented(node);
        for body in parts {
            self.statement(body);
        }
        self.b.end_optional(mark);
    }

    fn alternatives(&mut self, node: Node<'t>) {
        let mut branches = Vec::new();
        let mut has_else = false;
        let mut start = None;
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            let proven = clause.field("condition").map(|it| self.condition(it)).unwrap_or_default();
            has_else = clause.kind() == "else_clause";
            let mark = self.b.mark();
            self.b.assume(&proven.if_true);
            let goes_on = clause.field("body").is_none_or(|body| self.statement(body));
            let branch = self.b.end_branch(mark);
            branches.extend(goes_on.then_some(branch));
            // What a failed test proves holds afterwards only if no branch before it goes on.
            start = start.or(goes_on.then_some(mark));
            self.b.assume(&proven.if_false);
        }
        if let Some(mark) = start {
            self.b.stop_assuming(mark);
        }
        branches.extend((!has_else).then(Branch::default));
        self.b.join(&branches);
    }

    pub(super) fn condition(&mut self, node: Node<'t>) -> Narrowings<'t> {
        match (node.kind(), node.first(), node.field("right")) {
            ("parenthesized_expression", Some(inner), _) => self.condition(inner),
            ("unary_op_expression", Some(inner), _) if node.has_token("!") => self.condition(inner).negated(),
            ("binary_expression", Some(subject), Some(class)) if node.has_token("instanceof") => {
                self.optional(Some(subject));
                let class = self.class_named(class, Role::Mention);
                let instance = self.b.instance(class, &[]);
                self.b.instance_test(subject.text(), instance)
            }
            ("binary_expression", Some(left), Some(right)) if node.has_token("&&") || node.has_token("||") => {
                let is_and = node.has_token("&&");
                let first = self.condition(left);
                let mark = self.b.mark();
                self.b.assume(if is_and { &first.if_true } else { &first.if_false });
                let second = self.condition(right);
                self.b.stop_assuming(mark);
                if is_and { first.and(second) } else { first.or(second) }
            }
            ("binary_expression" | "unary_op_expression" | "parenthesized_expression", ..) => {
                for operand in node.children() {
                    self.optional(Some(operand));
                }
                Narrowings::default()
            }
            _ => {
                self.optional(Some(node));
                Narrowings::default()
            }
        }
    }

    pub(super) fn assign(&mut self, target: Node<'t>, value: ExprId) {
        self.b.forget(target.text());
        match target.kind() {
            "variable_name" => {
                let binding = self.b.declare(self.b.body_scope(), Name::of(target.text()), Space::Value);
                self.b.assign(binding, value);
            }
            "by_ref" => {
                if let Some(inner) = target.first() {
                    self.assign(inner, value);
                }
            }
            "list_literal" => {
                for (position, part) in target.children().enumerate() {
                    let item = self.b.index(value, Some(position));
                    self.assign(part, item);
                }
            }
            "subscript_expression"
                if let Some(array) = target.first()
                    && value > ExprId::PRIMITIVE =>
            {
                self.optional(target.children().nth(1));
                let before = self.optional(Some(array));
                let holding = self.b.builtin("Arr", &[value]);
                let holding = self.b.inferred(holding);
                if array.kind() == "variable_name" {
                    let after = self.b.either(before, holding);
                    self.assign(array, after);
                } else {
                    self.store_in_own(array, holding);
                }
            }
            _ => {
                self.access(target, Role::Write);
                self.store_in_own(target, value);
            }
        }
    }

    /// A property with no type holds whatever its class stores in it.
    fn store_in_own(&mut self, target: Node<'t>, value: ExprId) {
        let is_own = target.first().is_some_and(|holder| matches!(holder.text(), "$this" | "self" | "static"));
        if let (Some(shape), Some(name)) = (self.class.filter(|_| is_own), target.field("name")) {
            let binding =
                self.b.declare(self.b.members_of(shape), Name::of(name.text().trim_start_matches('$')), Space::Field);
            let value = self.b.inferred(value);
            self.b.assign_member(binding, value);
        }
    }
}
