//! Statements and patterns, for the variables that they declare.

use super::Java;
use super::classes::kind_of_class;
use crate::builder::{Exprs, ScopeId, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Java<'t> {
    fn statements(&mut self, parent: Node<'t>) {
        for node in parent.children() {
            self.statement(node);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            _ if let Some(kind) = kind_of_class(node) => self.class(node, kind, |java, name, class| {
                java.b.bind_local(name, Space::Type, class);
                if java.b.scope() == ScopeId::MODULE {
                    java.b.offer(Name::of(name).within(Name::of(java.package)), class);
                }
            }),
            "local_variable_declaration" => {
                let declared = self.type_of(node.field("type"));
                for declarator in node.fields("declarator") {
                    self.variable(declarator, declared);
                }
            }
            "resource" if node.field("name").is_some() => {
                let declared = self.type_of(node.field("type"));
                self.variable(node, declared);
            }
            "enhanced_for_statement" => self.in_scope(ScopeKind::Locals, |java| {
                let declared = java.type_of(node.field("type"));
                let collection = java.optional(node.field("value"));
                let value = if declared == ExprId::UNKNOWN { java.b.wrap(collection, Expr::Element) } else { declared };
                if let Some(name) = node.field("name") {
                    java.b.declare_local(name.text(), value);
                }
                if let Some(body) = node.field("body") {
                    java.statement(body);
                }
            }),
            "catch_clause" => {
                let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
                self.in_scope(ScopeKind::Locals, |java| java.statements(node));
                self.b.in_handler = was_in_handler;
            }
            "catch_formal_parameter" => {
                let written = node.child("catch_type").into_iter().flat_map(Node::children);
                let types: Exprs = written.map(|written| self.type_of(Some(written))).collect();
                let value = self.b.union(&types);
                if let Some(name) = node.field("name") {
                    self.b.declare_local(name.text(), value);
                }
            }
            "return_statement" => {
                let value = self.hinted(node.first(), self.result);
                self.returned.push(value);
            }
            "explicit_constructor_invocation" => self.other_constructor(node),
            "block" | "constructor_body" | "for_statement" | "try_with_resources_statement" => {
                // The outer scope is for local classes.
                self.in_scope(ScopeKind::Block, |java| {
                    let inner = java.b.scope();
                    java.in_scope(ScopeKind::Locals, |java| java.block(node, inner));
                });
            }
            "break_statement" | "continue_statement" => {}
            "labeled_statement" => {
                for inner in node.children().skip(1) {
                    self.statement(inner);
                }
            }
            kind if kind.ends_with("_statement")
                || matches!(kind, "finally_clause" | "resource_specification" | "static_initializer" | "ERROR") =>
            {
                self.statements(node);
            }
            _ => _ = self.optional(Some(node)),
        }
    }

    fn block(&mut self, node: Node<'t>, classes: ScopeId) {
        for statement in node.children() {
            match kind_of_class(statement) {
                Some(kind) => self.class(statement, kind, |java, name, class| {
                    let binding = java.b.declare(classes, Name::of(name), Space::Type);
                    java.b.refine(binding, class);
                }),
                None => self.statement(statement),
            }
        }
    }

    fn variable(&mut self, declarator: Node<'t>, declared: ExprId) {
        let declared = self.array_of(declared, declarator.field("dimensions"));
        let value = self.hinted(declarator.field("value"), declared);
        let value = if declared == ExprId::UNKNOWN { value } else { declared };
        if let Some(name) = declarator.field("name") {
            self.b.declare_local(name.text(), value);
        }
    }

    /// `this(…)` or `super(…)`.
    fn other_constructor(&mut self, node: Node<'t>) {
        let (Some(keyword), Some(shape)) = (node.field("constructor"), self.enclosing(None)) else { return };
        let class = match self.b.facts.list(self.b.facts.shape(shape).bases).first() {
            _ if keyword.kind() == "this" => self.b.add(Expr::Class(shape)),
            Some(&base) if let Expr::Type { target, .. } = self.b.facts.expr(base) => target,
            _ => ExprId::PRIMITIVE,
        };
        let call = self.apply(class, node, &[], ExprId::UNKNOWN);
        self.b.refer(Role::Call, call, keyword);
    }

    /// Gives what its arms do.
    pub(super) fn switch(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let subject = self.optional(node.field("condition"));
        let mut values = Exprs::new();
        self.in_scope(ScopeKind::Locals, |java| {
            for part in node.items("body").flat_map(Node::children) {
                match part.kind() {
                    "switch_label" => {
                        for label in part.children() {
                            java.label(label, subject);
                        }
                    }
                    "expression_statement" | "yield_statement" => values.push(java.hinted(part.first(), expected)),
                    _ => java.statement(part),
                }
            }
        });
        self.b.union(&values)
    }

    fn label(&mut self, label: Node<'t>, subject: ExprId) {
        if label.kind() == "identifier" {
            // An enum's constant is named without its type.
            let constant = self.b.member_in(subject, label.text(), Space::Field);
            let other = self.scoped(label.text(), Space::Field);
            let either = self.b.either(constant, other);
            return self.b.refer(Role::Read, either, label);
        }
        self.optional(Some(label));
    }

    /// `Type name`, in a test or a label.
    pub(super) fn type_pattern(&mut self, written: Option<Node<'t>>, name: Option<Node<'t>>) {
        let value = self.type_of(written);
        if let Some(name) = name {
            self.b.declare_local(name.text(), value);
        }
    }
}
