//! Classes, interfaces, type literals and enums.

use super::functions::Naming;
use super::{Hint, Script, This, is_function, unquoted, unwrapped};
use crate::builder::{BindingId, Exprs, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

impl<'t> Script<'t> {
    pub(super) fn class_declaration(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.b.define(Kind::Class, name.text(), name, whole);
        if whole.kind() == "export_statement" {
            let outer = self.b.enter(Some(def));
            self.b.definition(def).decorated = self.decorators(whole);
            self.b.leave(outer);
        }
        let class = self.class(node, Some(def));
        self.b.bind_notable(name.text(), Space::Value, class);
        self.bind_type(name.text(), class);
    }

    /// Declarations of one type merge.
    pub(super) fn bind_type(&mut self, name: &str, value: ExprId) {
        let id = self.b.declare(self.b.scope(), Name::of(name), Space::Type);
        let binding = self.b.binding(id);
        binding.notable = true;
        match binding.current() {
            Some(_) => binding.merged.push(value),
            None => self.b.refine(id, value),
        }
    }

    pub(super) fn class(&mut self, node: Node<'t>, def: Option<DefId>) -> ExprId {
        let own_name = node.field("name").filter(|_| node.kind() == "class");
        let def = def.or_else(|| own_name.map(|name| self.b.define(Kind::Class, name.text(), name, node)));
        let shape = self.b.shape(def);
        let class = self.b.add(Expr::Class(shape));
        let outer = self.b.enter(def);
        if let (true, Some(def)) = (self.decorators(node), def) {
            self.b.definition(def).decorated = true;
        }
        self.in_block(|script| {
            if let Some(name) = own_name {
                script.b.bind_notable(name.text(), Space::Value, class);
                script.bind_type(name.text(), class);
            }
            let type_parameters = script.type_parameters(node);
            script.b.shape_mut(shape).type_parameters = script.b.list(&type_parameters);
            for clause in node.child("class_heritage").into_iter().flat_map(Node::children) {
                script.heritage(shape, clause);
            }
            script.shape_body(shape, def, node.field("body"));
        });
        self.b.leave(outer);
        class
    }

    fn heritage(&mut self, shape: ShapeId, clause: Node<'t>) {
        if clause.kind() == "implements_clause" {
            let interfaces: Exprs = clause.children().map(|node| self.named_type(node, Role::Inherit)).collect();
            self.b.shape_mut(shape).interfaces = self.b.list(&interfaces);
        } else if let Some(base) = clause.field("value") {
            let class = self.path(unwrapped(base), Role::Inherit);
            let types = self.type_arguments(clause);
            let arguments = crate::List::default();
            let types = self.b.list(&types);
            let instance = self.b.add(Expr::New { callee: class, arguments, types });
            self.b.shape_mut(shape).bases = self.b.list(&[instance]);
        }
    }

    pub(super) fn interface(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.b.define(Kind::Interface, name.text(), name, whole);
        let shape = self.b.shape(Some(def));
        let outer = self.b.enter(Some(def));
        self.in_block(|script| {
            let type_parameters = script.type_parameters(node);
            let extended = node.child("extends_type_clause").into_iter().flat_map(Node::children);
            let bases: Exprs = extended.map(|base| script.named_type(base, Role::Inherit)).collect();
            script.b.shape_mut(shape).type_parameters = script.b.list(&type_parameters);
            script.b.shape_mut(shape).bases = script.b.list(&bases);
            script.shape_body(shape, Some(def), node.field("body"));
        });
        self.b.leave(outer);
        let interface = self.b.add(Expr::Class(shape));
        self.bind_type(name.text(), interface);
    }

    /// `{ name: Type }`. Its members are definitions if it has a name to qualify them.
    pub(super) fn type_literal(&mut self, node: Node<'t>) -> ExprId {
        let shape = self.b.shape(None);
        let is_named = self.b.parent.is_some_and(|parent| !self.b.definition(parent).kind.is_function());
        for member in node.children() {
            self.member(shape, member, member, is_named);
        }
        self.b.add(Expr::Object(shape))
    }

    pub(super) fn instance_of(&self, shape: ShapeId) -> This {
        This { value: Some(self.b.facts.shape(shape).this), class: Some(shape) }
    }

    fn shape_body(&mut self, shape: ShapeId, def: Option<DefId>, body: Option<Node<'t>>) {
        let Some(body) = body else { return };
        self.b.end_header(def, body.line());
        let inside = self.instance_of(shape);
        let outer_this = std::mem::replace(&mut self.this, inside);
        // Declared first, so that `this.name = …` in a constructor doesn't make a second member of the name.
        for name in body.children().filter(|node| !node.has_token("static")).filter_map(|node| node.field("name")) {
            self.b.declare(self.b.members_of(shape), Name::of(unquoted(name)), Space::Value);
        }
        // A method's decorators stand before it, as its siblings.
        let mut decorators = Vec::new();
        for node in body.children() {
            if node.kind() == "decorator" {
                decorators.push(node);
            } else {
                self.pending_decorators = std::mem::take(&mut decorators);
                let first = self.pending_decorators.first().copied().unwrap_or(node);
                self.member(shape, node, first, true);
            }
        }
        self.this = outer_this;
    }

    /// `first` is where the member starts. Plain fields are definitions only if `defines_fields`.
    fn member(&mut self, shape: ShapeId, node: Node<'t>, first: Node<'t>, defines_fields: bool) {
        let is_static = node.has_token("static") || node.kind() == "class_static_block";
        let outer_this = self.this;
        if is_static {
            self.this = This { value: Some(self.b.add(Expr::Class(shape))), class: None };
        }
        let space = if is_static { Space::Static } else { Space::Value };
        match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let def = self.method(shape, space, node, Hint::NONE);
                if let Some(def) = def {
                    let definition = self.b.definition(def);
                    definition.start_line = definition.start_line.min(first.line());
                }
            }
            "public_field_definition" | "property_signature" => self.field(shape, space, node, defines_fields),
            "call_signature" => self.unnamed_member(shape, Name::CALL, node),
            "construct_signature" => self.unnamed_member(shape, Name::CONSTRUCT, node),
            "index_signature" => self.index_signature(shape, node),
            _ => _ = self.statements(node),
        }
        self.this = outer_this;
    }

    /// A method or accessor of a class, an interface or an object literal.
    pub(super) fn method(&mut self, shape: ShapeId, space: Space, node: Node<'t>, hint: Hint) -> Option<DefId> {
        let name = node.field("name")?;
        self.computed_key(name);
        let is_getter = node.has_token("get");
        let is_setter = node.has_token("set");
        let kind = match unquoted(name) {
            _ if is_getter || is_setter => Kind::Property,
            "constructor" => Kind::Constructor,
            _ => Kind::Method,
        };
        let binding = self.b.declare(self.b.members_of(shape), Name::of(unquoted(name)), space);
        let def = self.b.define_function(binding, kind, unquoted(name), name, node);
        self.modifiers(def, node);
        let outer = self.b.enter(Some(def));
        for decorator in std::mem::take(&mut self.pending_decorators) {
            self.decorator(decorator);
            self.b.definition(def).decorated = true;
        }
        self.b.leave(outer);
        let function = self.function(node, Naming::Is(def), hint, Some(self.this));
        if is_setter {
            self.b.bind_member(shape, Name::of(unquoted(name)).setter(), space, function);
        }
        if is_getter {
            let value = self.b.result_of(function);
            let value = self.b.add(Expr::Named { def, value });
            self.b.refine(binding, value);
        } else if !is_setter {
            let value = self.b.overloaded(binding, function, node.field("body").is_some());
            self.b.refine(binding, value);
        } else if self.b.binding(binding).current().is_none() {
            let value = self.b.add(Expr::Named { def, value: ExprId::UNKNOWN });
            self.b.refine(binding, value);
        }
        Some(def)
    }

    fn field(&mut self, shape: ShapeId, space: Space, node: Node<'t>, defines_fields: bool) {
        let Some(name) = node.field("name") else { return };
        self.computed_key(name);
        let annotation = node.items("type").next();
        let initializer = node.field("value");
        let signature = annotation.filter(|annotation| annotation.kind() == "function_type");
        let is_method =
            initializer.is_some_and(is_maybe_wrapped_function) || (signature.is_some() && initializer.is_none());
        let kind = if is_method { Kind::Method } else { Kind::Field };
        let def = (is_method || defines_fields).then(|| self.b.define(kind, unquoted(name), name, node));
        if let Some(def) = def {
            self.modifiers(def, node);
        }
        let outer = self.b.enter(def);
        if let (true, Some(def)) = (self.decorators(node), def) {
            self.b.definition(def).decorated = true;
        }
        let documented = Some(self.documented(self.doc_above(node.line()), "@type", None))
            .filter(|&documented| documented != ExprId::UNKNOWN);
        let declared = annotation.map(|annotation| self.type_of(annotation)).or(documented);
        self.b.open_function();
        let hint = declared.map_or(Hint::NONE, Hint::passed);
        let value = initializer.map(|value| self.initializer(value, def.filter(|_| is_method), hint));
        self.b.close_function();
        self.b.leave(outer);

        let id = self.b.declare(self.b.members_of(shape), Name::of(unquoted(name)), space);
        let binding = self.b.binding(id);
        binding.def = def;
        binding.declared = declared;
        if let Some(value) = value {
            self.b.refine(id, value);
        }
    }

    fn modifiers(&mut self, def: DefId, member: Node<'t>) {
        let definition = self.b.definition(def);
        definition.optional = member.has_token("?");
        definition.private |=
            member.child("accessibility_modifier").is_some_and(|modifier| modifier.text() == "private");
    }

    /// `constructor(private name: Type)`.
    pub(super) fn parameter_property(&mut self, name: Node<'t>, value: ExprId) {
        if let Some(binding) = self.own_field(name) {
            self.b.binding(binding).declared = Some(value);
        }
    }

    /// The field `this.name`, which is defined here if the class has no such member yet.
    pub(super) fn own_field(&mut self, name: Node<'t>) -> Option<BindingId> {
        let shape = self.this.class?;
        let hash = Name::of(name.text());
        let members = self.b.members_of(shape);
        if let Some(known) = self.b.find_in(members, hash, Space::Value) {
            return self.b.binding(known).def.map(|_| known);
        }
        let def = self.b.define(Kind::Field, name.text(), name, name);
        self.b.definition(def).parent = self.b.facts.shape(shape).def.or(self.b.parent);
        let binding = self.b.declare(members, hash, Space::Value);
        self.b.binding(binding).def = Some(def);
        Some(binding)
    }

    fn unnamed_member(&mut self, shape: ShapeId, name: Name, node: Node<'t>) {
        let binding = self.b.declare(self.b.members_of(shape), name, Space::Value);
        let function = self.function(node, Naming::Anonymous, Hint::NONE, Some(self.this));
        let value = self.b.overloaded(binding, function, false);
        self.b.refine(binding, value);
    }

    /// `[key: string]: Type`, or `[K in keyof T]: T[K]`, which keeps the members of `T`.
    fn index_signature(&mut self, shape: ShapeId, node: Node<'t>) {
        self.in_block(|script| {
            let mapped = node.child("mapped_type_clause");
            if let (Some(key), Some(keys)) =
                (mapped.and_then(|it| it.field("name")), mapped.and_then(|it| it.field("type")))
            {
                script.b.bind_local(key.text(), Space::Type, ExprId::PRIMITIVE);
                let source = script.type_of(keys.first().filter(|_| keys.kind() == "index_type_query").unwrap_or(keys));
                if node.items("type").next().is_some_and(|value| value.kind() == "lookup_type") {
                    script.b.shape_mut(shape).bases = script.b.list(&[source]);
                }
            }
            let returns = script.annotation(node.field("type"));
            let getter = script.b.function(Signature { returns, ..Signature::new(None) });
            script.b.bind_member(shape, Name::INDEX, Space::Value, getter);
        });
    }

    pub(super) fn computed_key(&mut self, key: Node<'t>) {
        if key.kind() == "computed_property_name" {
            self.walk(key);
        }
    }

    /// Returns whether the node has any.
    pub(super) fn decorators(&mut self, node: Node<'t>) -> bool {
        node.fields("decorator").map(|decorator| self.decorator(decorator)).count() > 0
    }

    fn decorator(&mut self, node: Node<'t>) {
        node.first().map(|callee| self.path(callee, Role::Call));
    }

    pub(super) fn enumeration(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.b.define(Kind::Enum, name.text(), name, whole);
        let shape = self.b.shape(Some(def));
        let outer = self.b.enter(Some(def));
        for entry in node.items("body") {
            let key = entry.field("name").unwrap_or(entry);
            self.optional(entry.field("value"));
            let def = self.b.define(Kind::Field, unquoted(key), key, entry);
            let value = self.b.add(Expr::Named { def, value: ExprId::PRIMITIVE });
            for space in [Space::Value, Space::Type] {
                self.b.bind_member(shape, Name::of(unquoted(key)), space, value);
            }
        }
        self.b.leave(outer);
        let object = self.b.add(Expr::Object(shape));
        for (space, value) in [(Space::Value, object), (Space::Namespace, object), (Space::Type, ExprId::PRIMITIVE)] {
            let value = self.b.add(Expr::Named { def, value });
            self.b.bind_notable(name.text(), space, value);
        }
    }
}

/// A function, or such as `throttle(() => …, 100)`. A method that is given one, as in `items.map(…)`, wraps nothing.
fn is_maybe_wrapped_function(value: Node) -> bool {
    let value = unwrapped(value);
    let is_wrapper = |callee: Node| callee.kind() == "identifier" || callee.text().starts_with("_.");
    is_function(value)
        || (value.kind() == "call_expression"
            && value.field("function").is_some_and(is_wrapper)
            && value.items("arguments").next().is_some_and(is_maybe_wrapped_function))
}
