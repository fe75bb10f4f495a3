//! Methods, constructors and lambdas.

use super::Java;
use super::classes::Body;
use crate::builder::{ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, ExprId, Kind, Name, Parameter, Space};

impl<'t> Java<'t> {
    pub(super) fn method(&mut self, body: &mut Body, node: Node<'t>, kind: Kind) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(kind, name, node);
        let outer = self.b.enter(Some(def));
        let mut signature = Signature::new(Some(def));
        self.annotations(node);
        self.b.end_header(Some(def), node.field("body").map_or(node.end_line(), Node::line));
        self.in_scope(ScopeKind::Block, |java| {
            signature.type_parameters = java.type_parameters(node);
            signature.returns = java.type_of(node.field("type"));
            if let Some(throws) = node.child("throws") {
                java.walk(throws);
            }
            let parameters = java.parameters(node);
            signature.parameters.extend(parameters.iter().map(|&(.., parameter)| parameter));
            java.run(node, parameters.into_iter().map(|(name, value, _)| (name, value)), signature.returns);
        });
        self.b.leave(outer);
        self.add_property(body, name.text(), def, &signature);
        let name = if kind == Kind::Constructor { super::PACK.semantics.constructor } else { Name::of(name.text()) };
        body.methods.push((name, self.b.function(signature)));
    }

    /// Kotlin reads `getTotal()` as `total`, and writes it with `setTotal`.
    fn add_property(&mut self, body: &Body, method: &str, def: DefId, signature: &Signature) {
        let property = |prefix: &str| {
            let rest = method.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase))?;
            Some(Name::of(&crate::words::decapitalised(rest)))
        };
        let name = match signature.parameters.len() {
            0 => property("get").or(property("is").map(|_| Name::of(method))).map(Name::getter),
            1 => property("set").map(Name::setter),
            _ => None,
        };
        if let Some(name) = name {
            let value = self.b.named(def, signature.returns);
            self.b.bind_member(body.shape, name, Space::Field, value);
        }
    }

    /// Each with its name, and what it holds.
    pub(super) fn parameters(&mut self, owner: Node<'t>) -> Vec<(Node<'t>, ExprId, Parameter)> {
        let parameter = |node: Node<'t>| {
            self.annotations(node);
            let rest = node.kind() == "spread_parameter";
            let name = node.child("variable_declarator").unwrap_or(node).field("name")?;
            let declared = self.type_of(node.children().find(|part| part.kind() != "modifiers"));
            let declared = self.array_of(declared, node.field("dimensions"));
            let value = if rest { self.b.builtin("Array", &[declared]) } else { declared };
            Some((name, value, Parameter { optional: rest, rest, ..Parameter::required(name.text(), declared) }))
        };
        owner.items("parameters").filter_map(parameter).collect()
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let written: Vec<(Node, ExprId)> = match node.field("parameters") {
            Some(list) if list.kind() == "formal_parameters" => {
                self.parameters(node).into_iter().map(|(name, value, _)| (name, value)).collect()
            }
            Some(name) if name.kind() == "identifier" => vec![(name, ExprId::UNKNOWN)],
            _ => node.items("parameters").map(|name| (name, ExprId::UNKNOWN)).collect(),
        };
        let mut signature = Signature::new(None);
        let mut variables = Vec::new();
        for (position, (name, declared)) in written.into_iter().enumerate() {
            let value = if declared == ExprId::UNKNOWN { self.b.parameter_of(expected, position) } else { declared };
            signature.parameters.push(Parameter::required(name.text(), declared));
            variables.push((name, value));
        }
        let result = self.b.result_of(expected);
        signature.returns = self.run(node, variables.into_iter(), result);
        self.b.function(signature)
    }

    /// Walks a body, and gives what it returns.
    fn run(&mut self, node: Node<'t>, variables: impl Iterator<Item = (Node<'t>, ExprId)>, result: ExprId) -> ExprId {
        let outer = (std::mem::replace(&mut self.result, result), std::mem::take(&mut self.returned));
        self.in_scope(ScopeKind::Locals, |java| {
            for (name, value) in variables {
                java.b.declare_local(name.text(), value);
            }
            match node.field("body") {
                Some(block) if matches!(block.kind(), "block" | "constructor_body") => java.statement(block),
                value => {
                    let value = java.hinted(value, result);
                    java.returned.push(value);
                }
            }
        });
        let returned = self.b.union(&self.returned);
        (self.result, self.returned) = outer;
        returned
    }
}
