//! Classes, interfaces, objects and aliases. A companion's members are those of its class.

use super::properties::with_accessors;
use super::types::type_in;
use super::{Kotlin, PACK, has_modifier, name_of};
use crate::builder::{Exprs, ScopeKind, Signature};
use crate::pack::lists;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

/// Annotations that register nothing.
const INERT: &str = "Composable Deprecated JvmField JvmInline JvmName JvmOverloads JvmStatic OptIn PublishedApi Suppress Throws Volatile";

/// The parameters of a primary constructor, which only initialisers see.
pub(super) type Variables<'t> = Vec<(Node<'t>, ExprId)>;

fn annotation_names(node: Node<'_>) -> impl Iterator<Item = &str> {
    let annotations =
        node.child("modifiers").into_iter().flat_map(Node::children).filter(|it| it.kind() == "annotation");
    annotations.filter_map(|it| Some(it.descendants().find(|it| it.kind() == "user_type")?.text()))
}

impl<'t> Kotlin<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name.text().trim_matches('`'), name, whole);
        let is_at_top = self.b.parent.is_none();
        let definition = self.b.definition(def);
        definition.private = has_modifier(whole, "private");
        definition.exported = is_at_top && !definition.private && !has_modifier(whole, "internal");
        definition.decorated = annotation_names(whole).any(|name| !lists(INERT, name));
        definition.test =
            kind.is_function() && annotation_names(whole).any(|name| name.ends_with("Test") || name == "TestFactory");
        def
    }

    pub(super) fn annotations(&mut self, node: Node<'t>) {
        for annotation in
            node.child("modifiers").into_iter().flat_map(Node::children).filter(|it| it.kind() == "annotation")
        {
            self.annotation(annotation);
        }
    }

    pub(super) fn annotation(&mut self, node: Node<'t>) {
        let call = node.child("constructor_invocation").unwrap_or(node);
        self.type_of(type_in(call));
        self.apply(ExprId::UNKNOWN, call, None, &[]);
    }

    pub(super) fn class(&mut self, node: Node<'t>) {
        let Some(name) = name_of(node) else { return };
        let kind = match node.has_token("interface") {
            true => Kind::Interface,
            false if has_modifier(node, "enum") => Kind::Enum,
            false => Kind::Class,
        };
        let def = self.define(kind, name, node);
        let shape = self.b.shape(Some(def));
        let class = self.b.add(Expr::Class(shape));
        self.bind_type(node, name, class);
        if node.kind() == "object_declaration" {
            let instance = self.b.add(Expr::Object(shape));
            let key = Name::of(name.text());
            self.bind(node, key, Space::Field, instance);
            self.b.bind_member(shape, Name::of("INSTANCE"), Space::Field, instance);
        }
        let outer = self.b.enter(Some(def));
        self.annotations(node);
        self.b.end_header(Some(def), body_of(node).map_or(node.end_line(), Node::line));
        self.class_body(node, shape, name.text());
        self.b.leave(outer);
    }

    fn bind_type(&mut self, node: Node<'t>, name: Node<'t>, class: ExprId) {
        if self.class.is_none() && self.b.in_function() {
            self.b.bind_local(name.text(), Space::Type, class);
        } else {
            self.bind(node, Name::of(name.text()), Space::Type, class);
        }
    }

    /// `object : Base() { … }`, or an enum's constant with a body.
    pub(super) fn anonymous_object(&mut self, node: Node<'t>, base: Option<ExprId>) -> ExprId {
        let shape = self.b.shape(None);
        self.b.shape_mut(shape).bases = self.b.list(base.as_slice());
        self.class_body(node, shape, "");
        self.b.add(Expr::Object(shape))
    }

    fn class_body(&mut self, node: Node<'t>, shape: ShapeId, name: &'t str) {
        let outer = self.class.replace(shape);
        self.in_scope(ScopeKind::Locals, |kotlin| {
            let parameters = kotlin.type_parameters(node);
            kotlin.b.shape_mut(shape).type_parameters = kotlin.b.list(&parameters);
            let calls = kotlin.supertypes(node, shape, name.is_empty());
            kotlin.with_receiver(name, kotlin.b.facts.shape(shape).this, |kotlin| {
                let variables = kotlin.primary_constructor(node, shape);
                kotlin.initialiser(&variables, |kotlin| {
                    for (class, written) in calls {
                        match class {
                            Some(class) => kotlin.construct_base(class, written),
                            None => _ = kotlin.optional(written.children().last()),
                        }
                    }
                });
                kotlin.members(node, shape, &variables);
            });
        });
        self.class = outer;
    }

    /// Returns each call of a constructor with its class, and each delegation.
    fn supertypes(&mut self, node: Node<'t>, shape: ShapeId, is_anonymous: bool) -> Vec<(Option<ExprId>, Node<'t>)> {
        let mut bases = Exprs::new();
        let mut calls = Vec::new();
        for written in delegation_specifiers(node).filter_map(|it| it.children().last()) {
            let has_code = matches!(written.kind(), "constructor_invocation" | "explicit_delegation");
            let Some(base) = (if has_code { type_in(written) } else { Some(written) }) else { continue };
            bases.push(self.named_type(base, if is_anonymous { Role::Mention } else { Role::Inherit }));
            match (written.kind(), self.b.facts.expr(bases[bases.len() - 1])) {
                ("constructor_invocation", Expr::Type { target, .. }) => calls.push((Some(target), written)),
                _ => calls.extend(has_code.then_some((None, written))),
            }
        }
        if !bases.is_empty() {
            self.b.shape_mut(shape).bases = self.b.list(&bases);
        }
        calls
    }

    fn construct_base(&mut self, class: ExprId, written: Node<'t>) {
        let call = self.apply(class, written, None, &[]);
        self.b.refer_at(Role::Call, call, None, written.line());
    }

    pub(super) fn initialiser<T>(&mut self, variables: &Variables<'t>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let class = self.class.take();
        self.b.open_function();
        let result = self.in_scope(ScopeKind::Locals, |kotlin| {
            for &(name, value) in variables {
                kotlin.b.declare_local(name.text(), value);
            }
            walk(kotlin)
        });
        self.b.close_function();
        self.class = class;
        result
    }

    fn primary_constructor(&mut self, node: Node<'t>, shape: ShapeId) -> Variables<'t> {
        let Some(list) = node.child("primary_constructor") else {
            return Variables::new();
        };
        let mut signature = Signature::new(None);
        let mut variables = Variables::new();
        for (position, written) in list.children().filter(|it| it.kind() == "class_parameter").enumerate() {
            let Some((name, value)) =
                self.initialiser(&variables, |kotlin| kotlin.parameter(written, None, &mut signature))
            else {
                continue;
            };
            if written.child("binding_pattern_kind").is_some() {
                let kind = self.kind_of_property(written, &[]);
                let def = self.define(kind, name, written);
                self.bind_property(written, def, value);
                let component = self.b.implied_function(&[], value);
                self.b.add_method(shape, Name::of(&format!("component{}", position + 1)), component);
            } else {
                variables.push((name, value));
            }
        }
        let constructor = self.b.function(signature.clone());
        self.b.add_method(shape, PACK.semantics.constructor, constructor);
        if has_modifier(node, "data") {
            for parameter in &mut signature.parameters {
                parameter.optional = true;
            }
            let copy = self.b.function(Signature { returns: self.b.facts.shape(shape).this, ..signature });
            self.b.add_method(shape, Name::of("copy"), copy);
        }
        variables
    }

    fn members(&mut self, node: Node<'t>, shape: ShapeId, variables: &Variables<'t>) {
        for (member, accessors) in body_of(node).into_iter().flat_map(with_accessors) {
            match member.kind() {
                "companion_object" => {
                    let class = self.b.add(Expr::Class(shape));
                    for space in [Space::Type, Space::Field] {
                        self.b.bind_member(
                            shape,
                            Name::of(name_of(member).map_or("Companion", Node::text)),
                            space,
                            class,
                        );
                    }
                    for it in delegation_specifiers(member) {
                        self.optional(Some(it));
                    }
                    self.members(member, shape, &Variables::new());
                }
                "enum_entry" => self.constant(member, shape),
                "property_declaration" => self.property(member, &accessors, variables),
                "secondary_constructor" => self.secondary_constructor(member, shape),
                "anonymous_initializer" => _ = self.initialiser(variables, |kotlin| kotlin.statement(member)),
                "function_declaration" => {
                    let function = self.function(member);
                    let is_only = self.b.tree.source[..node.range().start as usize].ends_with("fun ")
                        || node.text().split('{').next().is_some_and(|head| head.contains("fun interface "));
                    let is_only = is_only && member.child("function_body").is_none();
                    if is_only && let Some(function) = function {
                        self.b.add_method(shape, Name::CALL, function);
                    }
                }
                _ => _ = self.statement(member),
            }
        }
        if has_modifier(node, "enum") {
            self.enum_members(shape);
        }
    }

    fn constant(&mut self, node: Node<'t>, shape: ShapeId) {
        let Some(name) = name_of(node) else { return };
        let def = self.define(Kind::Field, name, node);
        let instance = self.b.add(Expr::Object(shape));
        let outer = self.b.enter(Some(def));
        self.apply(ExprId::UNKNOWN, node, None, &[]);
        body_of(node).map(|_| self.anonymous_object(node, Some(instance)));
        self.b.leave(outer);
        let value = self.b.named(def, instance);
        self.b.bind_member(shape, Name::of(name.text()), Space::Field, value);
    }

    fn enum_members(&mut self, shape: ShapeId) {
        let constant = self.b.add(Expr::Object(shape));
        let all = self.b.builtin("Array", &[constant]);
        let text = crate::Parameter::required("name", ExprId::UNKNOWN);
        self.b.bind_member(shape, Name::of("entries"), Space::Field, all);
        for (name, function) in
            [("values", self.b.implied_function(&[], all)), ("valueOf", self.b.implied_function(&[text], constant))]
        {
            self.b.add_method(shape, Name::of(name), function);
        }
    }

    pub(super) fn alias(&mut self, node: Node<'t>) {
        let Some(name) = name_of(node) else { return };
        let def = self.define(Kind::Type, name, node);
        let outer = self.b.enter(Some(def));
        let alias = self.in_scope(ScopeKind::Locals, |kotlin| {
            let parameters = kotlin.type_parameters(node);
            let parameters = kotlin.b.list(&parameters);
            let body = kotlin.type_of(type_in(node));
            kotlin.b.add(Expr::Alias { parameters, body })
        });
        self.b.leave(outer);
        let named = self.b.named(def, alias);
        self.bind_type(node, name, named);
    }
}

fn body_of(class: Node<'_>) -> Option<Node<'_>> {
    class.children().find(|it| it.kind().ends_with("class_body"))
}

fn delegation_specifiers(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.children().filter(|it| it.kind() == "delegation_specifier")
}
