//! Classes, interfaces, enums and records, with their fields.

use super::Java;
use crate::builder::{Exprs, ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, Role, ShapeId, Space};

/// Annotations that register nothing.
const INERT: [&str; 7] =
    ["Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull"];

/// A class whose body is being walked.
pub(super) struct Body {
    pub(super) shape: ShapeId,
    /// Its methods and constructors, each with its name.
    pub(super) methods: Vec<(Name, ExprId)>,
    pub(super) generated: super::lombok::Generated,
}

pub(super) fn kind_of_class(node: Node) -> Option<Kind> {
    match node.kind() {
        "class_declaration" | "record_declaration" => Some(Kind::Class),
        "interface_declaration" | "annotation_type_declaration" => Some(Kind::Interface),
        "enum_declaration" => Some(Kind::Enum),
        _ => None,
    }
}

pub(super) fn has_modifier(node: Node, modifier: &str) -> bool {
    node.child("modifiers").is_some_and(|modifiers| modifiers.has_token(modifier))
}

pub(super) fn annotations(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.child("modifiers").into_iter().flat_map(Node::children).filter_map(|it| Some(it.field("name")?.text()))
}

impl<'t> Java<'t> {
    pub(super) fn define(&mut self, kind: Kind, name: Node<'t>, whole: Node<'t>) -> DefId {
        let def = self.b.define(kind, name.text(), name, whole);
        let definition = self.b.definition(def);
        definition.private = has_modifier(whole, "private");
        definition.exported = kind.is_type() && has_modifier(whole, "public");
        definition.decorated = annotations(whole).any(|name| !INERT.contains(&name));
        definition.test |= annotations(whole).any(|name| name.ends_with("Test"));
        def
    }

    pub(super) fn annotations(&mut self, node: Node<'t>) {
        if let Some(modifiers) = node.child("modifiers") {
            self.walk(modifiers);
        }
    }

    /// `bind` is given the class before its body is walked, which may name it.
    pub(super) fn class(&mut self, node: Node<'t>, kind: Kind, bind: impl FnOnce(&mut Self, &'t str, ExprId)) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(kind, name, node);
        let shape = self.b.shape(Some(def));
        let class = self.b.add(Expr::Class(shape));
        bind(self, name.text(), class);
        let outer = self.b.enter(Some(def));
        self.annotations(node);
        self.b.end_header(Some(def), node.field("body").map_or(name.line(), Node::line));
        self.in_scope(ScopeKind::Block, |java| {
            let parameters = java.type_parameters(node);
            let clauses = node
                .children()
                .filter(|it| matches!(it.kind(), "superclass" | "super_interfaces" | "extends_interfaces"));
            let written = clauses.flat_map(|clause| clause.child("type_list").unwrap_or(clause).children());
            let bases: Exprs = written.map(|base| java.named_type(base, Role::Inherit)).collect();
            java.b.shape_mut(shape).type_parameters = java.b.list(&parameters);
            java.b.shape_mut(shape).bases = java.b.list(&bases);
            java.body(shape, name.text(), node, node.field("body"));
        });
        self.b.leave(outer);
    }

    /// `new Base() { … }`, or an enum's constant with a body.
    pub(super) fn anonymous_class(&mut self, base: ExprId, body: Node<'t>) -> ExprId {
        let shape = self.b.shape(None);
        self.b.shape_mut(shape).bases = self.b.list(&[base]);
        self.in_scope(ScopeKind::Block, |java| java.body(shape, "", body, Some(body)));
        self.b.add(Expr::Object(shape))
    }

    fn body(&mut self, shape: ShapeId, name: &'t str, class: Node<'t>, node: Option<Node<'t>>) {
        let holders = self.b.add_holders(&[self.b.facts.shape(shape).this]);
        self.classes.push((name, shape));
        let mut methods = Vec::new();
        let generated = self.generated(class, shape, &mut methods);
        let mut body = Body { shape, methods, generated };
        let members: Vec<Node> = node.into_iter().flat_map(Node::children).collect();
        for &member in &members {
            self.member(&mut body, member);
        }
        match class.kind() {
            "record_declaration" => self.components(&mut body, class),
            "enum_declaration" => self.enum_methods(&mut body),
            "interface_declaration" => self.single_abstract_method(&mut body, &members),
            _ => {}
        }
        for (name, method) in body.methods {
            self.b.add_method(shape, name, method);
        }
        self.classes.pop();
        self.b.drop_holders(holders);
    }

    fn member(&mut self, body: &mut Body, node: Node<'t>) {
        let shape = body.shape;
        match node.kind() {
            _ if let Some(kind) = kind_of_class(node) => {
                self.class(node, kind, |java, name, class| {
                    _ = java.b.bind_member(shape, Name::of(name), Space::Type, class)
                });
            }
            "method_declaration" | "annotation_type_element_declaration" => self.method(body, node, Kind::Method),
            "constructor_declaration" | "compact_constructor_declaration" => self.method(body, node, Kind::Constructor),
            "field_declaration" | "constant_declaration" => self.fields(body, node),
            "enum_constant" => self.constant(shape, node),
            "enum_body_declarations" | "ERROR" => {
                for inner in node.children() {
                    self.member(body, inner);
                }
            }
            _ => self.in_scope(ScopeKind::Locals, |java| java.statement(node)),
        }
    }

    fn fields(&mut self, body: &mut Body, node: Node<'t>) {
        self.annotations(node);
        let declared = self.type_of(node.field("type"));
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else { continue };
            let def = self.define(Kind::Field, name, node);
            let declared = self.array_of(declared, declarator.field("dimensions"));
            let outer = self.b.enter(Some(def));
            self.in_scope(ScopeKind::Locals, |java| java.hinted(declarator.field("value"), declared));
            self.b.leave(outer);
            let value = self.b.add(Expr::Named { def, value: declared });
            self.b.bind_member(body.shape, Name::of(name.text()), Space::Field, value);
            self.add_accessors(body, node, def, declared);
        }
    }

    fn constant(&mut self, shape: ShapeId, node: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.define(Kind::Field, name, node);
        let class = self.b.add(Expr::Class(shape));
        let outer = self.b.enter(Some(def));
        let instance = self.b.add(Expr::Object(shape));
        self.apply(class, node, &[], ExprId::UNKNOWN);
        node.field("body").map(|body| self.anonymous_class(instance, body));
        self.b.leave(outer);
        let value = self.b.add(Expr::Named { def, value: instance });
        self.b.bind_member(shape, Name::of(name.text()), Space::Field, value);
    }

    /// A record's components are its fields, and their own getters.
    fn components(&mut self, body: &mut Body, record: Node<'t>) {
        let mut parameters = Vec::new();
        for (name, declared, parameter) in self.parameters(record) {
            let def = self.b.define(Kind::Property, name.text(), name, name);
            let value = self.b.add(Expr::Named { def, value: declared });
            self.b.bind_member(body.shape, Name::of(name.text()), Space::Field, value);
            let getter = Signature { returns: declared, ..Signature::new(Some(def)) };
            body.methods.push((Name::of(name.text()), self.b.function(getter)));
            parameters.push(parameter);
        }
        body.methods.push((super::PACK.semantics.constructor, self.b.implied_function(&parameters, ExprId::UNKNOWN)));
    }

    fn enum_methods(&mut self, body: &mut Body) {
        let constant = self.b.add(Expr::Object(body.shape));
        let all = self.b.builtin("Array", &[constant]);
        let text = Parameter::required("name", self.b.foreign("String"));
        body.methods.push((Name::of("values"), self.b.implied_function(&[], all)));
        body.methods.push((Name::of("valueOf"), self.b.implied_function(&[text], constant)));
    }

    /// A lambda may stand for an interface that has just one.
    fn single_abstract_method(&mut self, body: &mut Body, members: &[Node<'t>]) {
        let mut open = members.iter().filter(|it| it.kind() == "method_declaration" && it.field("body").is_none());
        if let (Some(name), None) = (open.next().and_then(|only| only.field("name")), open.next()) {
            let is_it = |(known, method): &&(Name, ExprId)| {
                let Expr::Function(id) = self.b.facts.expr(*method) else { return false };
                let line = self.b.facts.function(id).def.map(|def| self.b.facts.definition(def).line);
                *known == Name::of(name.text()) && line == Some(name.line())
            };
            let method = body.methods.iter().find(is_it).map(|&(_, method)| (Name::CALL, method));
            body.methods.extend(method);
        }
    }
}
