//! Statements, for the variables that they declare.

use super::Go;
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind};

/// Those of a `var` or a `const`, grouped or not.
pub(super) fn specs(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration.child("var_spec_list").unwrap_or(declaration).children()
}

/// `err != nil`.
fn tests_for_error(condition: Node) -> bool {
    let is_error = |name: Node| name.text().ends_with("err") || name.text().ends_with("Err");
    condition.has_token("!=") && condition.field("left").is_some_and(is_error) && condition.child("nil").is_some()
}

impl<'t> Go<'t> {
    fn statements(&mut self, parent: Node<'t>) {
        for node in parent.children() {
            self.statement(node);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            "type_declaration" => self.type_declaration(node),
            "var_declaration" | "const_declaration" => {
                for spec in specs(node) {
                    let values = self.declared_values(spec);
                    for (name, value) in spec.fields("name").zip(values) {
                        self.b.declare_local(name.text(), value);
                    }
                }
            }
            "short_var_declaration" => self.short_declaration(node),
            "receive_statement" if node.has_token(":=") => self.short_declaration(node),
            "range_clause" => self.range(node),
            "type_switch_statement" => self.in_block(|go| go.type_switch(node)),
            "if_statement" => self.in_block(|go| {
                let was_in_handler = go.b.in_handler;
                let is_handler = node.field("condition").is_some_and(tests_for_error);
                for part in node.children() {
                    go.b.in_handler = was_in_handler || (is_handler && part.role() == "consequence");
                    go.statement(part);
                }
                go.b.in_handler = was_in_handler;
            }),
            "block"
            | "for_statement"
            | "expression_switch_statement"
            | "select_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.in_block(|go| go.statements(node)),
            "statement_list" | "for_clause" | "labeled_statement" | "ERROR" => self.statements(node),
            _ => _ = self.expr(node),
        }
    }

    /// A value for each name of a spec.
    pub(super) fn declared_values(&mut self, spec: Node<'t>) -> Exprs {
        let mut values = self.values(spec.field("value"), spec.fields("name").count());
        if let Some(declared) = spec.field("type") {
            values.fill(self.type_of(Some(declared)));
        }
        values
    }

    /// Exactly `count` values, from a list of as many or from one call that gives them all.
    fn values(&mut self, list: Option<Node<'t>>, count: usize) -> Exprs {
        let nodes: Vec<Node> = match list {
            Some(list) if list.kind() == "expression_list" => list.children().collect(),
            other => other.into_iter().collect(),
        };
        let mut values: Exprs = nodes.iter().map(|&node| self.expr(node)).collect();
        if let ([call], &[results], 2..) = (&nodes[..], &values[..], count)
            && call.kind() == "call_expression"
        {
            return (0..count).map(|position| self.b.index(results, Some(position))).collect();
        }
        values.resize(count, ExprId::UNKNOWN);
        values
    }

    fn short_declaration(&mut self, node: Node<'t>) {
        let names: Vec<Node> = node.items("left").collect();
        if let (&[name], Some(literal)) =
            (&names[..], node.items("right").next().filter(|it| it.kind() == "func_literal"))
        {
            let def = self.define(Kind::Function, name, node);
            let function = self.function(literal, Some(def), None);
            return self.b.declare_local(name.text(), function);
        }
        let values = self.values(node.field("right"), names.len());
        for (name, value) in names.into_iter().zip(values) {
            // A variable of this very block is only assigned to, and keeps its type.
            if self.b.find_in(self.b.scope(), crate::Name::of(name.text()), crate::Space::Value).is_none() {
                self.b.declare_local(name.text(), value);
            }
        }
    }

    fn range(&mut self, node: Node<'t>) {
        let collection = node.field("right").map_or(ExprId::UNKNOWN, |right| self.expr(right));
        if node.items("left").count() == 1 {
            self.note_channel(crate::WireKind::Listen, collection, node);
        }
        let parts = [self.b.member(collection, "__key__"), self.b.wrap(collection, Expr::Element)];
        let yielding = self.b.parameter_of(collection, 0);
        if node.has_token(":=") {
            for (position, (name, part)) in node.items("left").zip(parts).enumerate() {
                let yielded = self.b.parameter_of(yielding, position);
                let value = self.b.either(yielded, part);
                self.b.declare_local(name.text(), value);
            }
        }
    }

    fn type_switch(&mut self, node: Node<'t>) {
        if let Some(first) = node.field("initializer") {
            self.statement(first);
        }
        let subject = node.field("value").map_or(ExprId::UNKNOWN, |value| self.expr(value));
        for case in node.children().filter(|part| matches!(part.kind(), "type_case" | "default_case")) {
            let types: Exprs = case.fields("type").map(|written| self.type_of(Some(written))).collect();
            self.in_block(|go| {
                let value = if let [only] = types[..] { only } else { subject };
                for alias in node.items("alias") {
                    go.b.declare_local(alias.text(), value);
                }
                if let Some(body) = case.child("statement_list") {
                    go.statements(body);
                }
            });
        }
    }
}
