//! Functions, constructors and lambdas.

use super::classes::Variables;
use super::properties::value_after_sign;
use super::types::{is_type, type_in};
use super::{Kotlin, PACK, has_modifier, name_of};
use crate::builder::{ScopeKind, Signature};
use crate::languages::java;
use crate::tree::Node;
use crate::{Expr, ExprId, Function, Kind, Name, Parameter, Role, ShapeId, Space};

/// Functions and variables are named apart.
pub(super) fn local_function_key(name: &str) -> String {
    format!("{name}()")
}

impl<'t> Kotlin<'t> {
    pub(super) fn function(&mut self, node: Node<'t>) -> Option<ExprId> {
        let name = name_of(node)?;
        let is_local = self.class.is_none() && self.b.in_function();
        let key = Name::of(name.text());
        let def = self.define(if self.class.is_some() { Kind::Method } else { Kind::Function }, name, node);
        let outer = self.b.enter(Some(def));
        self.annotations(node);
        self.b.end_header(Some(def), node.child("function_body").map_or(node.end_line(), Node::line));
        // It may call itself.
        let itself = self.b.add(Expr::Unknown);
        if is_local && node.field("receiver").is_none() {
            self.b.declare_local(&local_function_key(name.text()), itself);
        }
        let mut signature = self.head_and_body(node, name.text(), Signature::new(Some(def)));
        self.b.leave(outer);
        // An override has the defaults of what it overrides.
        let is_override = has_modifier(node, "override");
        for parameter in &mut signature.parameters {
            parameter.optional |= is_override;
        }
        let receiver = signature.receiver;
        let function = self.b.function(signature.clone());
        self.b.set(itself, Expr::Same(function));
        let operator = [("invoke", Name::CALL), ("get", Name::INDEX)].into_iter().find(|(it, _)| *it == name.text());
        if receiver != ExprId::UNKNOWN {
            self.b.offer_extension(key, Space::Value, receiver, function);
            signature.parameters.insert(0, Parameter::required("this", receiver));
        } else if !is_local {
            self.bind(node, key, Space::Value, function);
            if let Some(((_, key), shape)) = operator.zip(self.class) {
                self.b.add_method(shape, key, function);
            }
        }
        if self.class.is_none() && !is_local && !has_modifier(node, "private") {
            let for_java = self.b.function(signature);
            self.b.offer(key.in_namespace(java::file_classes(self.package), Space::Value), for_java);
        }
        Some(function)
    }

    pub(super) fn head_and_body(&mut self, node: Node<'t>, label: &'t str, mut signature: Signature) -> Signature {
        let list = node.child("function_value_parameters");
        let class = self.class.take();
        let is_before_list = |it: &Node| list.is_some_and(|list| it.range().start < list.range().start);
        self.in_scope(ScopeKind::Locals, |kotlin| {
            signature.type_parameters = kotlin.type_parameters(node);
            signature.receiver = kotlin.type_of(type_in(node).filter(is_before_list));
            let result = node.children().find(|it| is_type(*it) && !is_before_list(it));
            signature.returns = kotlin.type_of(result);
            kotlin.with_receiver(label, signature.receiver, |kotlin| {
                kotlin.parameters(list, &mut signature);
                let returned = kotlin.run(node.child("function_body"), signature.returns);
                signature.returns = if result.is_some() { signature.returns } else { returned };
            });
        });
        self.class = class;
        signature
    }

    /// Declares them in the current scope. A parameter's modifiers and its default stand beside it in the list.
    fn parameters(&mut self, list: Option<Node<'t>>, signature: &mut Signature) {
        let mut modifiers = None;
        for part in list.into_iter().flat_map(Node::children) {
            match (part.kind(), signature.parameters.last_mut()) {
                ("parameter_modifiers", _) => modifiers = Some(part),
                ("parameter", _) => {
                    let declared = self.parameter(part, modifiers.take(), signature);
                    if let Some((name, value)) = declared {
                        self.b.declare_local(name.text(), value);
                    }
                }
                (_, Some(last)) => {
                    last.optional = true;
                    self.hinted(Some(part), last.declared);
                }
                (_, None) => {}
            }
        }
    }

    /// Gives its name, and what it holds.
    pub(super) fn parameter(
        &mut self,
        node: Node<'t>,
        modifiers: Option<Node<'t>>,
        signature: &mut Signature,
    ) -> Option<(Node<'t>, ExprId)> {
        let name = name_of(node)?;
        let declared = self.type_of(type_in(node));
        let modifiers = modifiers.or(node.child("modifiers")).into_iter().flat_map(Node::children);
        for it in modifiers.clone().filter(|it| it.kind() == "annotation") {
            self.annotation(it);
        }
        let rest = modifiers.clone().any(|it| it.text() == "vararg");
        let default = value_after_sign(node);
        self.hinted(default, declared);
        signature.parameters.push(Parameter {
            optional: rest || default.is_some(),
            rest,
            ..Parameter::required(name.text(), declared)
        });
        Some((name, if rest { self.b.builtin("Array", &[declared]) } else { declared }))
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'t>, shape: ShapeId) {
        let Some(list) = node.child("function_value_parameters") else { return };
        let def = self.b.define(Kind::Constructor, "constructor", list, node);
        self.b.definition(def).column = 0;
        let outer = self.b.enter(Some(def));
        let mut signature = Signature::new(Some(def));
        self.initialiser(&Variables::new(), |kotlin| {
            kotlin.parameters(Some(list), &mut signature);
            if let Some(other) = node.child("constructor_delegation_call") {
                let target =
                    kotlin.b.add(if other.has_token("this") { Expr::Object(shape) } else { Expr::Super(shape) });
                let class =
                    kotlin.b.add(if other.has_token("this") { Expr::Class(shape) } else { Expr::ClassOf(target) });
                let call = kotlin.apply(class, other, None, &[]);
                kotlin.b.refer_at(Role::Call, call, None, other.line());
            }
            kotlin.optional(node.child("statements"));
        });
        self.b.leave(outer);
        let function = self.b.function(signature);
        self.b.add_method(shape, PACK.semantics.constructor, function);
    }

    /// Walks a function's body, and gives its value if it is an expression.
    pub(super) fn run(&mut self, body: Option<Node<'t>>, result: ExprId) -> ExprId {
        let Some(body) = body else { return ExprId::UNKNOWN };
        let outer = std::mem::replace(&mut self.result, result);
        self.b.open_function();
        let value = self.in_scope(ScopeKind::Locals, |kotlin| kotlin.hinted(body.first(), result));
        self.b.close_function();
        self.result = outer;
        if body.has_token("=") { value } else { ExprId::PRIMITIVE }
    }

    /// `label` is the name of the function that it is handed to.
    pub(super) fn lambda(&mut self, node: Node<'t>, label: &'t str, expected: ExprId) -> ExprId {
        let mut signature = Signature::new(None);
        let list = node.child("lambda_parameters");
        let receiver = self.b.parameter_of(expected, Function::RECEIVER as usize);
        let class = self.class.take();
        self.b.open_function();
        signature.returns = self.in_scope(ScopeKind::Locals, |kotlin| {
            if list.is_none() {
                let [own, outer] =
                    [kotlin.b.parameter_of(expected, 0), kotlin.b.local("it").unwrap_or(ExprId::UNKNOWN)];
                // A lambda that takes nothing sees the `it` around it.
                let outer = kotlin.b.inferred(outer);
                let value = kotlin.b.either(own, outer);
                kotlin.b.forget("it");
                kotlin.b.declare_local("it", value);
                signature.parameters.push(Parameter { optional: true, ..Parameter::required("it", ExprId::UNKNOWN) });
            }
            for (position, declaration) in list.into_iter().flat_map(Node::children).enumerate() {
                let declared = kotlin.type_of(type_in(declaration));
                let given = kotlin.b.parameter_of(expected, position);
                kotlin.declare(declaration, if declared == ExprId::UNKNOWN { given } else { declared });
                signature.parameters.push(Parameter::required("", declared));
            }
            let result = kotlin.b.result_of(expected);
            kotlin.with_receiver(label, receiver, |kotlin| kotlin.hinted(node.child("statements"), result))
        });
        self.b.close_function();
        self.class = class;
        self.b.function(signature)
    }
}
