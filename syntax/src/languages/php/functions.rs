//! Functions, methods and closures.

use super::Php;
use super::docblocks::Tag;
use crate::builder::Signature;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, ShapeId, Space};

impl<'t> Php<'t> {
    pub(super) fn function(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Function, name, node);
        let signature = self.head_and_body(node, Some(def), ExprId::UNKNOWN);
        let function = self.b.function(signature);
        self.offer(name.text(), Space::Value, function);
    }

    pub(super) fn method(&mut self, node: Node<'t>, shape: ShapeId) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(if name.text() == "__construct" { Kind::Constructor } else { Kind::Method }, name, node);
        let mut signature = self.head_and_body(node, Some(def), ExprId::UNKNOWN);
        self.add_model_members(node, shape, &mut signature);
        self.add_listener(name, &signature);
        let method = self.b.function(signature);
        self.b.bind_member(shape, Name::of(name.text()), Space::Value, method);
        let hook = match name.text() {
            "__invoke" => Some(Name::CALL),
            "offsetGet" => Some(Name::INDEX),
            _ => None,
        };
        hook.map(|hook| self.b.bind_member(shape, hook, Space::Value, method));
    }

    /// `expected` is the type of function that a closure is handed over as.
    pub(super) fn head_and_body(&mut self, node: Node<'t>, def: Option<DefId>, expected: ExprId) -> Signature {
        let outer = self.b.enter(def);
        let mut signature = Signature::new(def);
        let tags = if def.is_some() { self.tags_above(node) } else { Vec::new() };
        self.attributes(node);
        self.b.end_header(def, node.field("return_type").or(node.field("parameters")).map_or(0, Node::end_line));
        self.b.open_function();
        signature.type_parameters = self.templates(&tags);
        for (position, parameter) in node.items("parameters").enumerate() {
            let given = self.b.parameter_of(expected, position);
            signature.parameters.extend(self.parameter(parameter, &tags, given));
        }
        let documented = self.tagged(&tags, "return", None);
        let declared = self.type_of(node.field("return_type"));
        // A fluent method gives its receiver, whatever its heir is.
        let is_fluent =
            node.field("return_type").is_some_and(|it| it.text() == "self") && node.text().contains("return $this;");
        match node.field("body") {
            Some(body) if node.kind() == "arrow_function" => {
                let value = self.expr(body, ExprId::UNKNOWN);
                self.b.returns(value);
            }
            body => _ = body.map(|body| self.statements(body)),
        }
        let results = self.b.close_function();
        let inferred = results.yielded.map_or(results.returned, |element| self.b.builtin("Arr", &[element]));
        let declared = if is_fluent { self.this() } else { self.b.either(documented, declared) };
        signature.returns = self.b.either(declared, inferred);
        self.b.leave(outer);
        signature
    }

    fn parameter(&mut self, node: Node<'t>, tags: &[Tag<'t>], given: ExprId) -> Option<Parameter> {
        let name = node.field("name")?;
        let name = name.first().filter(|_| name.kind() == "by_ref").unwrap_or(name);
        let key = name.text().trim_start_matches('$');
        let rest = node.kind() == "variadic_parameter";
        self.attributes(node);
        let documented = self.tagged(tags, "param", Some(key));
        let declared = self.type_of(node.field("type"));
        let declared = self.b.either(documented, declared);
        let default = node.field("default_value");
        self.optional(default);
        if let Some(shape) = self.class
            && node.kind() == "property_promotion_parameter"
        {
            self.property(name, node, shape, declared, ExprId::UNKNOWN);
        }
        let value = match () {
            _ if rest => self.b.builtin("Arr", &[declared]),
            _ if declared == ExprId::UNKNOWN || given == ExprId::UNKNOWN => self.b.either(declared, given),
            _ => self.b.add(Expr::Refined { value: declared, by: given }),
        };
        self.b.bind_local(name.text(), Space::Value, value);
        Some(Parameter { optional: rest || default.is_some(), rest, ..Parameter::required(key, declared) })
    }
}
