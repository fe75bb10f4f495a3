//! Functions, methods, named types and the package's variables.

use super::Go;
use super::types::{bare, signature_hash};
use crate::builder::{ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, Role, ShapeId, Space};

impl<'t> Go<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name.text(), name, whole);
        let is_public = name.text().starts_with(char::is_uppercase);
        let definition = self.b.definition(def);
        definition.exported = is_public && definition.parent.is_none();
        definition.private = !is_public;
        def
    }

    /// Binds a name of the package, or else of the block that is being walked.
    fn bind(&mut self, name: Node<'t>, value: ExprId) {
        if self.b.owner.is_some() {
            return self.b.declare_local(name.text(), value);
        }
        if !matches!(name.text(), "_" | "init") {
            self.b.bind_notable(name.text(), Space::Value, value);
            self.b.offer(Name::of(name.text()).within(self.package), value);
        }
    }

    pub(super) fn function_declaration(&mut self, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Function, name, node);
        let function = self.function(node, Some(def), None);
        self.bind(name, function);
    }

    pub(super) fn method_declaration(&mut self, node: Node<'t>) {
        let receiver = node.items("receiver").next();
        let written = receiver.and_then(|receiver| receiver.field("type")).map(bare);
        let (Some(name), Some(written)) = (node.field("name"), written) else { return };
        let type_name = written.field("type").unwrap_or(written);
        let shared = self.methods.filter(|(last, ..)| *last == written.text() && written.kind() != "generic_type");
        let is_new = shared.is_none();
        let (block, shape) = shared.map_or_else(
            || self.b.extension(type_name.text(), Name::of(type_name.text()), type_name, node),
            |(_, block, shape)| (block, shape),
        );
        self.methods = Some((written.text(), block, shape));
        self.b.definition(block).end_line = node.end_line();
        let outer = self.b.enter(Some(block));
        self.b.open_scope(ScopeKind::Block);
        if is_new {
            let parameters: Vec<ExprId> =
                written.items("type_arguments").map(|name| self.b.type_parameter(name.text(), Space::Value)).collect();
            let class = self.name(type_name, Role::Extend);
            self.b.shape_mut(shape).this = self.b.instance(class, &parameters);
        }
        let def = self.define(Kind::Method, name, node);
        self.b.definition(def).signature = signature_hash(node);
        let this =
            receiver.and_then(|receiver| receiver.field("name")).map(|name| (name, self.b.facts.shape(shape).this));
        let function = self.function(node, Some(def), this);
        self.b.bind_member(shape, Name::of(name.text()), Space::Value, function);
        self.b.close_scope();
        self.b.leave(outer);
    }

    /// Any node with parameters.
    pub(super) fn function(&mut self, node: Node<'t>, def: Option<DefId>, this: Option<(Node<'t>, ExprId)>) -> ExprId {
        let outer = self.b.enter(def);
        let mut signature = Signature::new(def);
        self.b.open_scope(ScopeKind::Block);
        signature.type_parameters = self.type_parameters(node);
        let mut variables = Vec::from_iter(this);
        signature.parameters = self.parameters(node.field("parameters"), &mut variables).into();
        signature.returns = match node.field("result") {
            Some(list) if list.kind() == "parameter_list" => {
                let results: Vec<ExprId> =
                    self.parameters(Some(list), &mut variables).iter().map(|it| it.declared).collect();
                if let [only] = results[..] { only } else { self.b.several(&results, Expr::Tuple) }
            }
            result => self.type_of(result),
        };
        self.b.end_header(def, node.field("body").map_or(node.end_line(), Node::line));
        self.in_block(|go| {
            for (name, value) in variables {
                go.b.declare_local(name.text(), value);
            }
            if let Some(body) = node.field("body") {
                go.statement(body);
            }
        });
        self.b.close_scope();
        self.b.leave(outer);
        self.b.function(signature)
    }

    fn parameters(&mut self, list: Option<Node<'t>>, variables: &mut Vec<(Node<'t>, ExprId)>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for node in list.into_iter().flat_map(Node::children) {
            let declared = self.type_of(node.field("type"));
            let rest = node.kind() == "variadic_parameter_declaration";
            let value = if rest { self.b.builtin("Slice", &[declared]) } else { declared };
            variables.extend(node.fields("name").map(|name| (name, value)));
            let parameter = Parameter { optional: rest, rest, ..Parameter::required("", declared) };
            parameters.extend(std::iter::repeat_n(parameter, node.fields("name").count().max(1)));
        }
        parameters
    }

    pub(super) fn type_declaration(&mut self, declaration: Node<'t>) {
        let is_alone = declaration.children().count() == 1;
        for spec in declaration.children() {
            let (Some(name), Some(written)) = (spec.field("name"), spec.field("type")) else { continue };
            let kind = match (spec.kind(), written.kind()) {
                ("type_spec", "struct_type") => Kind::Class,
                ("type_spec", "interface_type") => Kind::Interface,
                _ => Kind::Type,
            };
            let def = self.define(kind, name, if is_alone { declaration } else { spec });
            let value = self.b.add(Expr::Unknown);
            self.bind(name, value);
            let outer = self.b.enter(Some(def));
            self.b.open_scope(ScopeKind::Block);
            let parameters = self.type_parameters(spec);
            let parameters = self.b.list(&parameters);
            let expr = if spec.kind() == "type_alias" {
                let body = self.type_of(Some(written));
                Expr::Named { def, value: self.b.add(Expr::Alias { parameters, body }) }
            } else {
                let shape = self.b.shape(Some(def));
                self.b.shape_mut(shape).type_parameters = parameters;
                self.underlying(shape, written);
                Expr::Class(shape)
            };
            self.b.set(value, expr);
            self.b.close_scope();
            self.b.leave(outer);
        }
    }

    fn underlying(&mut self, shape: ShapeId, written: Node<'t>) {
        if matches!(written.kind(), "struct_type" | "interface_type") {
            return self.members(shape, written);
        }
        let underlying = self.type_of(Some(written));
        if written.kind() == "function_type" {
            self.b.bind_member(shape, Name::CALL, Space::Value, underlying);
        } else {
            self.b.shape_mut(shape).bases = self.b.list(&[underlying]);
        }
    }

    pub(super) fn globals(&mut self, declaration: Node<'t>) {
        let specs: Vec<Node> = super::statements::specs(declaration).collect();
        // A constant with no value repeats the one before.
        let mut before = ExprId::PRIMITIVE;
        for &spec in &specs {
            let whole = if specs.len() == 1 { declaration } else { spec };
            let literal = spec.items("value").next().filter(|value| value.kind() == "func_literal");
            let names: Vec<Node> = spec.fields("name").collect();
            if let (&[name], Some(literal), None) = (&names[..], literal, spec.field("type")) {
                let def = self.define(Kind::Function, name, whole);
                let function = self.function(literal, Some(def), None);
                self.bind(name, function);
                continue;
            }
            let defs: Vec<Option<DefId>> = names
                .iter()
                .map(|&name| (name.text() != "_").then(|| self.define(Kind::Variable, name, whole)))
                .collect();
            let outer = self.b.enter(defs.first().copied().flatten());
            let mut values = self.declared_values(spec);
            self.b.leave(outer);
            if spec.field("type").or(spec.field("value")).is_none() {
                values.fill(before);
            }
            for ((name, def), value) in names.into_iter().zip(defs).zip(values) {
                before = value;
                let value = def.map_or(value, |def| self.b.add(Expr::Named { def, value }));
                self.bind(name, value);
            }
        }
    }
}
