//! Methods and blocks.

use super::{Place, Ruby};
use crate::builder::{ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, ExprId, Kind, Name, Parameter, Space};

impl<'t> Ruby<'t> {
    pub(super) fn method(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let is_static = self.place.defines_static || node.kind() == "singleton_method";
        let kind = match self.place.class {
            Some(_) if name.text() == "initialize" => Kind::Constructor,
            Some(_) => Kind::Method,
            None => Kind::Function,
        };
        let def = self.define(kind, name.text(), name, node);
        self.b.end_header(Some(def), node.field("parameters").map_or(0, Node::end_line));
        let signature = self.body(def, name.text(), is_static, node);
        if kind == Kind::Method && !is_static && !self.place.is_private {
            self.link_action(def, name, node);
        }
        self.add_method(name.text(), is_static, signature);
    }

    pub(super) fn define(&mut self, kind: Kind, name: &str, at: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name, at, whole);
        // A symbol's name starts after its colon.
        self.b.definition(def).column += at.text().find(name).unwrap_or(0) as u32;
        self.b.definition(def).private = self.place.is_private;
        def
    }

    /// Walks what has a method's parameters and its body.
    pub(super) fn body(&mut self, def: DefId, name: &'t str, is_static: bool, node: Node<'t>) -> Signature {
        let outer = self.b.enter(Some(def));
        let mut signature = Signature::new(Some(def));
        let place = Place { is_static, method: Some((name, def)), ..self.place };
        let outer_place = std::mem::replace(&mut self.place, place);
        self.b.open_function();
        signature.parameters.extend(node.items("parameters").filter_map(|it| self.parameter(it, ExprId::UNKNOWN)));
        let last = self.optional(node.field("body"));
        self.b.returns(last);
        signature.returns = self.b.close_function().returned;
        self.place = outer_place;
        self.b.leave(outer);
        signature
    }

    pub(super) fn add_method(&mut self, name: &str, is_static: bool, signature: Signature) {
        let function = self.b.function(signature);
        let (Some(shape), space) = (self.place.class, if is_static { Space::Static } else { Space::Value }) else {
            self.b.bind_notable(&format!("{name}()"), Space::Value, function);
            return self.b.offer(Name::of(name).in_namespace(Name::ROOT, Space::Value), function);
        };
        self.b.bind_member(shape, Name::of(name), space, function);
        if name == "[]" {
            self.b.bind_member(shape, Name::INDEX, space, function);
        }
    }

    fn parameter(&mut self, node: Node<'t>, given: ExprId) -> Option<Parameter> {
        if node.kind() == "destructured_parameter" {
            for part in node.children() {
                self.parameter(part, ExprId::UNKNOWN);
            }
            return None;
        }
        let name = Some(node).filter(|it| it.kind() == "identifier").or(node.field("name"))?;
        let default = node.field("value").map_or(ExprId::UNKNOWN, |it| self.expr(it));
        // A literal is often only a stand-in for what callers pass.
        let default = if default > ExprId::PRIMITIVE { self.b.inferred(default) } else { ExprId::UNKNOWN };
        let value = if node.kind().contains("splat") { ExprId::PRIMITIVE } else { self.b.either(given, default) };
        let value = self.or_by_its_name(value, name.text());
        self.b.bind_local(name.text(), Space::Value, value);
        Some(Parameter {
            optional: node.kind() != "identifier",
            rest: node.kind() == "splat_parameter",
            ..Parameter::required(name.text(), ExprId::UNKNOWN)
        })
    }

    /// Gives the value of its last statement. `given` is what its first parameter gets.
    pub(super) fn block(&mut self, node: Node<'t>, given: ExprId) -> ExprId {
        let mark = self.b.mark();
        self.b.open_scope(ScopeKind::Block);
        if node.field("parameters").is_none() && given != ExprId::UNKNOWN {
            for name in ["it", "_1"] {
                self.b.bind_local(name, Space::Value, given);
            }
        }
        for (position, parameter) in node.items("parameters").enumerate() {
            self.parameter(parameter, if position == 0 { given } else { ExprId::UNKNOWN });
        }
        let value = match node.field("body") {
            Some(inner) if node.kind() == "lambda" => self.block(inner, ExprId::UNKNOWN),
            body => self.optional(body),
        };
        self.b.close_scope();
        self.b.end_optional(mark);
        value
    }
}
