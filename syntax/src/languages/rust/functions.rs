//! Functions, closures and blocks.

use super::Rust;
use super::items::{is_item, with_heads};
use crate::builder::{ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Parameter, Space};

impl<'t> Rust<'t> {
    pub(super) fn function(&mut self, node: Node<'t>, def: DefId) -> ExprId {
        let outer = self.b.enter(Some(def));
        let mut signature = Signature::new(Some(def));
        let was_in_test = self.b.in_test;
        let own_type = self.own_type;
        self.b.in_test = self.b.definition(def).test;
        self.b.end_header(Some(def), node.field("body").map_or(node.end_line(), Node::line));
        self.in_scope(ScopeKind::Block, |rust| {
            signature.type_parameters = rust.type_parameters(node);
            signature.returns = rust.type_of(node.field("return_type"));
            rust.in_scope(ScopeKind::Locals, |rust| {
                for parameter in node.items("parameters") {
                    rust.parameter(parameter, &mut signature);
                }
                rust.run(node.field("body"), signature.returns);
            });
        });
        self.b.in_test = was_in_test;
        self.own_type = own_type;
        self.b.leave(outer);
        self.b.function(signature)
    }

    fn parameter(&mut self, node: Node<'t>, signature: &mut Signature) {
        if node.kind() == "self_parameter" {
            return self.b.declare_local("self", self.own_type.map_or(ExprId::UNKNOWN, |(instance, _)| instance));
        }
        let Some(written) = node.field("type").filter(|_| node.kind() == "parameter") else { return };
        let value = self.type_of(Some(written));
        let pattern = node.field("pattern");
        if let Some(pattern) = pattern {
            self.bind_pattern(pattern, value);
        }
        if pattern.is_none_or(|pattern| pattern.text() != "self") {
            signature.parameters.push(Parameter::required("", self.with_bound(written, value)));
        }
    }

    /// A caller learns more from `F: Fn(A) -> R` than from `F`: what a closure is given, and what `R` is.
    fn with_bound(&mut self, written: Node<'t>, value: ExprId) -> ExprId {
        let parameter =
            self.b.find(super::types::bare(written).text(), Space::Type).and_then(|id| self.b.binding(id).current());
        match parameter.map(|parameter| self.b.facts.expr(parameter)) {
            Some(Expr::TypeParameter { bound, .. }) if bound != ExprId::UNKNOWN => self.b.all_of(&[bound, value]),
            _ => value,
        }
    }

    pub(super) fn closure(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let mut signature = Signature::new(None);
        self.in_scope(ScopeKind::Locals, |rust| {
            let written = node.field("parameters").into_iter().flat_map(Node::parts).filter(|part| part.kind() != "|");
            for (position, parameter) in written.enumerate() {
                let is_typed = parameter.kind() == "parameter";
                let declared = rust.type_of(parameter.field("type").filter(|_| is_typed));
                let passed = rust.b.parameter_of(expected, position);
                let value = rust.b.either(declared, passed);
                rust.bind_pattern(parameter.field("pattern").filter(|_| is_typed).unwrap_or(parameter), value);
                signature.parameters.push(Parameter::required("", declared));
            }
            let declared = rust.type_of(node.field("return_type"));
            let returned = rust.run(node.field("body"), declared);
            signature.returns = rust.b.either(declared, returned);
        });
        self.b.function(signature)
    }

    /// Walks a body, and gives what it returns.
    fn run(&mut self, body: Option<Node<'t>>, result: ExprId) -> ExprId {
        let outer = (std::mem::replace(&mut self.result, result), std::mem::take(&mut self.returned));
        let last = self.hinted(body, result);
        self.returned.insert(0, last);
        let returned = self.b.either_of(&self.returned);
        (self.result, self.returned) = outer;
        returned
    }

    /// Gives the value of its last expression.
    pub(super) fn block(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let has_items = node.children().any(is_item);
        let outer_items = self.items;
        if has_items {
            self.b.open_scope(ScopeKind::Block);
            self.items = self.b.scope();
        }
        let value = self.in_scope(ScopeKind::Locals, |rust| {
            with_heads(node).fold(ExprId::NOTHING, |_, (statement, head)| match statement.kind() {
                _ if is_item(statement) => {
                    rust.item(statement, &head);
                    ExprId::NOTHING
                }
                "expression_statement" => {
                    let value = rust.hinted(statement.first(), expected);
                    if statement.text().ends_with(';') { ExprId::NOTHING } else { value }
                }
                _ => rust.hinted(Some(statement), expected),
            })
        });
        if has_items {
            self.b.close_scope();
            self.items = outer_items;
        }
        value
    }
}
