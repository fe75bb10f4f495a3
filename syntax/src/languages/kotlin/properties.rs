//! Properties, and local variables.

use super::classes::Variables;
use super::types::{is_type, type_in};
use super::{Kotlin, has_modifier, name_of};
use crate::builder::{ScopeKind, Signature};
use crate::languages::java;
use crate::tree::Node;
use crate::{DefId, ExprId, Kind, Name, Parameter, Space, words};

/// What follows the `=`.
pub(super) fn value_after_sign(node: Node<'_>) -> Option<Node<'_>> {
    node.parts().skip_while(|it| it.kind() != "=").nth(1)
}

/// The declarations in a file or a class, each with its accessors, which the grammar may put beside it.
pub(super) fn with_accessors(parent: Node<'_>) -> Vec<(Node<'_>, Vec<Node<'_>>)> {
    let is_accessor = |it: &Node| matches!(it.kind(), "getter" | "setter");
    let mut all = Vec::<(Node, Vec<Node>)>::new();
    for node in parent.children() {
        match all.last_mut() {
            Some((_, accessors)) if is_accessor(&node) => accessors.push(node),
            _ => all.push((node, node.children().filter(is_accessor).collect())),
        }
    }
    all
}

impl<'t> Kotlin<'t> {
    /// One that only stores its value is a field, unless it may be overridden.
    pub(super) fn kind_of_property(&mut self, node: Node<'t>, accessors: &[Node<'t>]) -> Kind {
        let is_in_interface = self.b.parent.is_some_and(|def| self.b.definition(def).kind == Kind::Interface);
        let is_virtual = is_in_interface || ["abstract", "open", "override"].iter().any(|it| has_modifier(node, it));
        let has_code = accessors.iter().any(|it| it.child("function_body").is_some());
        match self.class {
            _ if has_code || is_virtual => Kind::Property,
            Some(_) => Kind::Field,
            None => Kind::Variable,
        }
    }

    pub(super) fn property(&mut self, node: Node<'t>, accessors: &[Node<'t>], variables: &Variables<'t>) {
        let Some((declaration, name)) = node.child("variable_declaration").and_then(|it| Some((it, name_of(it)?)))
        else {
            return;
        };
        let kind = self.kind_of_property(node, accessors);
        let def = self.define(kind, name, node);
        let outer = self.b.enter(Some(def));
        self.annotations(node);
        let (receiver, value) = self.initialiser(variables, |kotlin| {
            kotlin.type_parameters(node);
            let receiver = node.children().find(|&it| is_type(it)).map(|it| kotlin.type_of(Some(it)));
            let value = kotlin.with_receiver(name.text(), receiver.unwrap_or(ExprId::UNKNOWN), |kotlin| {
                let value = kotlin.initial_value(node, declaration);
                kotlin.accessors(accessors, value)
            });
            (receiver, value)
        });
        self.b.leave(outer);
        match receiver {
            Some(receiver) => {
                let named = self.b.named(def, value);
                self.b.offer_extension(Name::of(name.text()), Space::Field, receiver, named);
            }
            None => self.bind_property(node, def, value),
        }
    }

    /// Its declared type, or else that of what it is given.
    fn initial_value(&mut self, node: Node<'t>, declaration: Node<'t>) -> ExprId {
        let declared = self.type_of(type_in(declaration));
        let given = match node.child("property_delegate") {
            Some(delegate) => {
                let delegate = self.optional(delegate.first());
                self.b.member_in(delegate, "value", Space::Field)
            }
            None => self.hinted(value_after_sign(node), declared),
        };
        if declared == ExprId::UNKNOWN { given } else { declared }
    }

    /// Gives the property's type, which its getter may be the only one to tell.
    fn accessors(&mut self, accessors: &[Node<'t>], mut value: ExprId) -> ExprId {
        for accessor in accessors {
            let returned = self.in_scope(ScopeKind::Locals, |kotlin| {
                kotlin.b.declare_local("field", value);
                if let Some(name) = accessor.child("parameter_with_optional_type").and_then(name_of) {
                    kotlin.b.declare_local(name.text(), value);
                }
                kotlin.run(accessor.child("function_body"), value)
            });
            value = if value == ExprId::UNKNOWN { returned } else { value };
        }
        value
    }

    /// Java calls its getter and its setter.
    pub(super) fn bind_property(&mut self, node: Node<'t>, def: DefId, value: ExprId) {
        let name = self.b.definition(def).name.clone();
        let named = self.b.named(def, value);
        self.bind(node, Name::of(&name), Space::Field, named);
        if has_modifier(node, "private") {
            return;
        }
        let flag = name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase));
        let stem = words::capitalised(flag.unwrap_or(&name));
        let getter = Signature { returns: value, ..Signature::new(Some(def)) };
        let setter = Signature {
            parameters: [Parameter::required("value", value)].into_iter().collect(),
            ..Signature::new(Some(def))
        };
        let prefixes = [(if flag.is_some() { "is" } else { "get" }, getter), ("set", setter)];
        for (prefix, signature) in prefixes
            .into_iter()
            .take(if node.child("binding_pattern_kind").is_some_and(|it| it.text() == "var") { 2 } else { 1 })
        {
            let key = Name::of(&format!("{prefix}{stem}"));
            let function = self.b.function(signature);
            match self.class {
                Some(shape) => self.b.add_method(shape, key, function),
                None => self.b.offer(key.in_namespace(java::file_classes(self.package), Space::Value), function),
            }
        }
    }

    pub(super) fn local_variable(&mut self, node: Node<'t>) {
        let Some(declaration) = node.children().find(|it| it.kind().ends_with("variable_declaration")) else { return };
        let value = self.initial_value(node, declaration);
        self.declare(declaration, value);
    }

    /// One name, or those that a value is taken apart into.
    pub(super) fn declare(&mut self, declaration: Node<'t>, value: ExprId) {
        if let Some(name) = name_of(declaration) {
            self.b.forget(name.text());
            return self.b.declare_local(name.text(), value);
        }
        for (position, part) in declaration.children().enumerate() {
            let getter = self.b.member(value, &format!("component{}", position + 1));
            let declared = self.type_of(type_in(part));
            let component = self.b.result_of(getter);
            let value = self.b.either(declared, component);
            self.declare(part, value);
        }
    }
}
