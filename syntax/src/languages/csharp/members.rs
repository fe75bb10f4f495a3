//! Fields, properties, methods and lambdas.

use super::classes::kind_of_type;
use super::{PACK, Sharp, has_modifier};
use crate::builder::{ScopeKind, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Name, Operand, Parameter, Role, ShapeId, Space, Wire, WireKind};

/// A function's parameters, each with what it holds.
type Variables<'t> = Vec<(Node<'t>, ExprId)>;

impl<'t> Sharp<'t> {
    pub(super) fn member(&mut self, shape: ShapeId, node: Node<'t>) {
        match node.kind() {
            _ if let Some(kind) = kind_of_type(node) => self.type_declaration(node, kind),
            "field_declaration" | "event_field_declaration" => self.fields(shape, node),
            "enum_member_declaration" => {
                let constant = self.b.add(Expr::Object(shape));
                self.field(shape, node, node, constant);
            }
            "property_declaration" | "event_declaration" | "indexer_declaration" => self.property(shape, node),
            "method_declaration" => self.method(shape, node, Kind::Method),
            "constructor_declaration" => self.method(shape, node, Kind::Constructor),
            "destructor_declaration" | "operator_declaration" | "conversion_operator_declaration" => {
                self.special_method(node)
            }
            "ERROR" => {
                for inner in node.children() {
                    self.member(shape, inner);
                }
            }
            _ => self.in_scope(ScopeKind::Locals, |sharp| sharp.statement(node)),
        }
    }

    fn fields(&mut self, shape: ShapeId, node: Node<'t>) {
        let Some(declaration) = node.child("variable_declaration") else { return };
        let declared = self.type_of(declaration.field("type"));
        for declarator in declaration.children().filter(|it| it.kind() == "variable_declarator") {
            self.field(shape, node, declarator, declared);
        }
    }

    fn field(&mut self, shape: ShapeId, whole: Node<'t>, declarator: Node<'t>, declared: ExprId) {
        let Some(name) = declarator.field("name") else { return };
        let def = self.define(Kind::Field, name.text(), name, whole);
        self.attributes(whole);
        let value = declarator.children().last().filter(|it| it.range().start > name.range().start);
        self.in_scope(ScopeKind::Locals, |sharp| sharp.hinted(value, declared));
        let value = self.b.named(def, declared);
        self.b.bind_member(shape, Name::of(name.text()), Space::Value, value);
    }

    /// One that only stores its value is a field, unless it may be overridden.
    fn property(&mut self, shape: ShapeId, node: Node<'t>) {
        let Some(name) = node.field("name").or(node.child("this")) else { return };
        let accessors: Vec<Node> = node.field("accessors").into_iter().flat_map(Node::children).collect();
        let arrow = node.child("arrow_expression_clause");
        let bodies: Vec<Node> = accessors.iter().filter_map(|it| it.field("body")).chain(arrow).collect();
        let is_in_interface = self.b.parent.is_some_and(|def| self.b.definition(def).kind == Kind::Interface);
        let is_virtual = is_in_interface || ["abstract", "virtual", "override"].iter().any(|it| has_modifier(node, it));
        let kind = if bodies.is_empty() && !is_virtual { Kind::Field } else { Kind::Property };
        let def = self.define(kind, if name.kind() == "this" { "this[]" } else { name.text() }, name, node);
        let outer = self.b.enter(Some(def));
        self.attributes(node);
        let mut signature = Signature { returns: self.type_of(node.field("type")), ..Signature::new(Some(def)) };
        let variables = node.field("parameters").map_or(Variables::new(), |list| self.parameters(list, &mut signature));
        self.in_scope(ScopeKind::Locals, |sharp| {
            sharp.b.declare_local("value", signature.returns);
            for body in bodies {
                sharp.run(Some(body), &variables, signature.returns);
            }
            sharp.hinted(node.field("value").filter(|_| arrow.is_none()), signature.returns);
        });
        self.b.leave(outer);
        if name.kind() == "this" {
            let function = self.b.function(signature);
            return self.b.add_method(shape, Name::INDEX, function);
        }
        self.add_table(name, signature.returns);
        let key = Name::of(name.text());
        let value = self.b.named(def, signature.returns);
        // What is only for an interface must not hide the class's own member of that name.
        if node.child("explicit_interface_specifier").is_none()
            || self.b.find_in(self.b.members_of(shape), key, Space::Value).is_none()
        {
            self.b.bind_member(shape, key, Space::Value, value);
        }
        if kind == Kind::Property && accessors.iter().any(|it| it.field("body").is_some()) {
            self.b.bind_member(shape, key.setter(), Space::Value, value);
        }
    }

    /// A context's `DbSet<Order> Orders` makes the class of orders a model.
    fn add_table(&mut self, name: Node<'t>, declared: ExprId) {
        if let Expr::Type { target, arguments } = self.b.facts.expr(declared)
            && self.b.facts.expr(target) == Expr::Builtin(Name::of("DbSet"))
            && let Some(&row) = self.b.facts.list(arguments).first()
            && let Expr::Type { target: model, .. } = self.b.facts.expr(row)
        {
            let wire = Wire::new(WireKind::Table, name.line(), "", name.text(), None);
            self.b.facts.wires.push(Wire { holder: Operand::value(model), ..wire }.into());
        }
    }

    fn method(&mut self, shape: ShapeId, node: Node<'t>, kind: Kind) {
        let Some(name) = node.field("name") else { return };
        let mut signature = self.function(node, kind, name.text(), name);
        let key = if kind == Kind::Constructor { PACK.semantics.constructor } else { Name::of(name.text()) };
        let function = self.b.function(signature.clone());
        self.b.add_method(shape, key, function);
        if node.items("parameters").find(|it| it.kind() == "parameter").is_some_and(|first| has_modifier(first, "this"))
            && !signature.parameters.is_empty()
        {
            let receiver = signature.parameters.remove(0).declared;
            let function = self.b.function(signature);
            self.b.offer_extension(key, Space::Value, receiver, function);
        }
    }

    /// An operator or a finaliser, which no call names.
    fn special_method(&mut self, node: Node<'t>) {
        let Some(list) = node.field("parameters") else { return };
        let head = self.b.tree.text(node.range().start..list.range().start);
        let name = head.rfind("operator").or(head.rfind('~')).map_or(head, |at| &head[at..]);
        let signature = self.function(node, Kind::Method, name.trim(), list);
        if let Some(def) = signature.def {
            self.b.definition(def).column = 0;
        }
    }

    pub(super) fn function(&mut self, node: Node<'t>, kind: Kind, name: &str, at: Node<'t>) -> Signature {
        let def = self.define(kind, name, at, node);
        let outer = self.b.enter(Some(def));
        let mut signature = Signature::new(Some(def));
        self.attributes(node);
        self.b.end_header(Some(def), node.field("parameters").map_or(at.line(), Node::end_line));
        self.in_scope(ScopeKind::Locals, |sharp| {
            signature.type_parameters = sharp.type_parameters(node);
            signature.returns = sharp.type_of(node.field("returns").or(node.field("type")));
            sharp.type_of(node.child("explicit_interface_specifier").and_then(Node::first));
            let variables =
                node.field("parameters").map_or(Variables::new(), |it| sharp.parameters(it, &mut signature));
            for &(name, value) in &variables {
                sharp.b.declare_local(name.text(), value);
            }
            if let Some(other) = node.child("constructor_initializer") {
                sharp.other_constructor(other);
            }
            let result = if has_modifier(node, "async") {
                sharp.b.wrap(signature.returns, Expr::Await)
            } else {
                signature.returns
            };
            sharp.run(node.field("body"), &[], result);
        });
        self.b.leave(outer);
        signature
    }

    /// `: this(…)` or `: base(…)`.
    fn other_constructor(&mut self, node: Node<'t>) {
        let (Some(keyword), Some(shape)) = (node.first(), self.class) else { return };
        let class = match self.b.facts.list(self.b.facts.shape(shape).bases).first() {
            _ if keyword.kind() == "this" => self.b.add(Expr::Class(shape)),
            Some(&base) if let Expr::Type { target, .. } = self.b.facts.expr(base) => target,
            _ => ExprId::PRIMITIVE,
        };
        let call = self.apply(class, node.child("argument_list"), &[], ExprId::UNKNOWN);
        self.b.refer(Role::Call, call, keyword);
    }

    pub(super) fn parameters(&mut self, list: Node<'t>, signature: &mut Signature) -> Variables<'t> {
        let mut variables = Variables::new();
        // The parts of a `params` parameter are the list's own.
        for node in list.children().filter(|it| it.kind() == "parameter").chain(list.field("name").map(|_| list)) {
            let Some(name) = node.field("name") else { continue };
            self.attributes(node);
            let value = self.type_of(node.field("type"));
            let rest = node.has_token("params") || has_modifier(node, "params");
            let default = node.children().last().filter(|_| node.has_token("="));
            self.optional(default);
            let declared = if rest { self.b.wrap(value, Expr::Element) } else { value };
            signature.parameters.push(Parameter {
                optional: rest || default.is_some(),
                rest,
                ..Parameter::required(name.text(), declared)
            });
            variables.push((name, value));
        }
        variables
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let mut signature = Signature::new(None);
        let mut variables = match node.field("parameters") {
            Some(name) if name.kind() == "implicit_parameter" => {
                signature.parameters.push(Parameter::required(name.text(), ExprId::UNKNOWN));
                vec![(name, ExprId::UNKNOWN)]
            }
            list => list.map_or(Variables::new(), |list| self.parameters(list, &mut signature)),
        };
        for (position, (_, value)) in variables.iter_mut().enumerate().filter(|(_, it)| it.1 == ExprId::UNKNOWN) {
            *value = self.b.parameter_of(expected, position);
        }
        let result = self.b.result_of(expected);
        signature.returns = self.run(node.children().last(), &variables, result);
        if has_modifier(node, "async") {
            signature.returns = self.builtin("Task", &[signature.returns]);
        }
        self.b.function(signature)
    }

    /// Walks a body, and gives what it returns.
    fn run(&mut self, body: Option<Node<'t>>, variables: &[(Node<'t>, ExprId)], result: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.result, result);
        self.b.open_function();
        self.in_scope(ScopeKind::Locals, |sharp| {
            for &(name, value) in variables {
                sharp.b.declare_local(name.text(), value);
            }
            match body {
                Some(block) if block.kind() == "block" => sharp.statement(block),
                value => {
                    let value = sharp.hinted(value, result);
                    sharp.b.returns(value);
                }
            }
        });
        self.result = outer;
        self.b.close_function().returned
    }
}
