//! Statements, patterns and queries, for the variables that they declare.

use super::Sharp;
use super::types::item_name;
use crate::builder::ScopeKind;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Role};

impl<'t> Sharp<'t> {
    fn statements(&mut self, parent: Node<'t>) {
        for node in parent.children() {
            self.statement(node);
        }
    }

    /// They may be called before they are written.
    pub(super) fn declare_local_functions(&mut self, nodes: impl Iterator<Item = Node<'t>>) {
        for name in nodes.filter(|it| it.kind() == "local_function_statement").filter_map(|it| it.field("name")) {
            let later = self.b.add(Expr::Unknown);
            self.b.declare_local(name.text(), later);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            "variable_declaration" => {
                let declared = self.type_of(node.field("type"));
                for it in node.children().filter(|it| it.kind() == "variable_declarator") {
                    self.variable(it, declared);
                }
            }
            "local_function_statement" => self.local_function(node),
            "foreach_statement" => self.in_scope(ScopeKind::Locals, |sharp| {
                let declared = sharp.type_of(node.field("type"));
                let collection = sharp.optional(node.field("right"));
                let value =
                    if declared == ExprId::UNKNOWN { sharp.b.wrap(collection, Expr::Element) } else { declared };
                if let Some(names) = node.field("left") {
                    sharp.declare(names, value);
                }
                if let Some(body) = node.field("body") {
                    sharp.statement(body);
                }
            }),
            "catch_clause" => {
                let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
                self.in_scope(ScopeKind::Locals, |sharp| sharp.statements(node));
                self.b.in_handler = was_in_handler;
            }
            "catch_declaration" => self.pattern(node, ExprId::UNKNOWN),
            "return_statement" => {
                let value = self.hinted(node.first(), self.result);
                self.b.returns(value);
            }
            "switch_statement" => self.in_scope(ScopeKind::Locals, |sharp| {
                let subject = sharp.optional(node.field("value"));
                for part in node.field("body").into_iter().flat_map(Node::children).flat_map(Node::children) {
                    if part.kind().ends_with("_pattern") { sharp.pattern(part, subject) } else { sharp.statement(part) }
                }
            }),
            "block" | "for_statement" | "using_statement" => self.in_scope(ScopeKind::Locals, |sharp| {
                sharp.declare_local_functions(node.children());
                sharp.statements(node);
            }),
            "goto_statement" => {}
            "labeled_statement" => {
                for inner in node.children().skip(1) {
                    self.statement(inner);
                }
            }
            kind if kind.ends_with("_statement") || matches!(kind, "finally_clause" | "ERROR") => self.statements(node),
            _ => _ = self.optional(Some(node)),
        }
    }

    fn local_function(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let later =
            self.b.local(name.text()).filter(|&it| it > ExprId::PRIMITIVE && self.b.facts.expr(it) == Expr::Unknown);
        let signature = self.function(node, Kind::Function, name.text(), name);
        let function = self.b.function(signature);
        match later {
            Some(later) => self.b.set(later, Expr::Same(function)),
            None => self.b.declare_local(name.text(), function),
        }
    }

    fn variable(&mut self, declarator: Node<'t>, declared: ExprId) {
        let given = self.hinted(declarator.children().last().filter(|_| declarator.has_token("=")), declared);
        let value = if declared == ExprId::UNKNOWN { given } else { declared };
        if let Some(names) = declarator.first() {
            self.declare(names, value);
        }
    }

    /// One name, or those that a value is taken apart into.
    pub(super) fn declare(&mut self, node: Node<'t>, value: ExprId) {
        match node.kind() {
            "identifier" => self.b.declare_local(node.text(), value),
            "argument" => {
                if let Some(inner) = node.children().last() {
                    self.declare(inner, value);
                }
            }
            "declaration_expression" => self.pattern(node, value),
            _ => {
                for (position, part) in node.children().enumerate() {
                    let item = self.b.member(value, &item_name(position));
                    self.declare(part, item);
                }
            }
        }
    }

    pub(super) fn pattern(&mut self, node: Node<'t>, subject: ExprId) {
        match node.kind() {
            "subpattern" if let (Some(name), Some(inner)) = (node.first(), node.children().nth(1)) => {
                let member = self.b.member(subject, name.text());
                self.b.refer(Role::Read, member, name);
                self.pattern(inner, member);
            }
            "constant_pattern" | "relational_pattern" => _ = self.optional(node.first()),
            kind if kind.contains("pattern") || kind.contains("declaration") => {
                let declared = self.type_of(node.field("type"));
                let value = if declared == ExprId::UNKNOWN { subject } else { declared };
                for part in node.children().filter(|it| it.role() != "type") {
                    let is_name = part.role() == "name" || part.kind() == "parenthesized_variable_designation";
                    if is_name { self.declare(part, value) } else { self.pattern(part, value) }
                }
            }
            _ => _ = self.optional(Some(node)),
        }
    }

    /// `from order in orders where … select …`.
    pub(super) fn query(&mut self, node: Node<'t>) -> ExprId {
        let mut selected = ExprId::UNKNOWN;
        self.in_scope(ScopeKind::Locals, |sharp| {
            for clause in node.children() {
                let parts: Vec<Node> = clause.children().filter(|it| it.role() != "type").collect();
                let rest = match (clause.kind(), &parts[..]) {
                    (kind @ ("from_clause" | "join_clause" | "let_clause"), [name, source, rest @ ..]) => {
                        let declared = sharp.type_of(clause.field("type"));
                        let source = sharp.optional(Some(*source));
                        let value = if kind == "let_clause" { source } else { sharp.b.wrap(source, Expr::Element) };
                        let value = sharp.b.either(declared, value);
                        sharp.b.declare_local(name.text(), value);
                        rest
                    }
                    (_, all) => all,
                };
                for &part in rest {
                    selected = sharp.optional(Some(part));
                }
            }
        });
        self.builtin("IEnumerable", &[selected])
    }
}
