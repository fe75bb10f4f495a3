//! Calls, with their trailing lambdas.

use super::functions::local_function_key;
use super::properties::value_after_sign;
use super::{Kotlin, name_of};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

/// A call as it is written.
pub(super) struct Parts<'t> {
    pub(super) callee: Node<'t>,
    /// What holds the parentheses and the type arguments.
    pub(super) inner: Node<'t>,
    pub(super) lambda: Option<Node<'t>>,
}

/// The grammar may have `run(x) { … }` as a call of the call `run(x)`.
pub(super) fn parts_of<'t>(node: Node<'t>) -> Option<Parts<'t>> {
    let lambda_of = |suffix: Node<'t>| suffix.child("annotated_lambda")?.child("lambda_literal");
    let first = node.first()?;
    let suffix = node.child("call_suffix")?;
    let earlier = first.child("call_suffix").filter(|&it| first.kind() == "call_expression" && lambda_of(it).is_none());
    match earlier.filter(|_| suffix.child("value_arguments").is_none()) {
        Some(inner) => Some(Parts { callee: first.first()?, inner, lambda: lambda_of(suffix) }),
        None => Some(Parts { callee: first, inner: suffix, lambda: lambda_of(suffix) }),
    }
}

/// What stands before the dot, and the name after it.
pub(super) fn navigation(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let suffix = node.children().last().filter(|it| it.kind() == "navigation_suffix")?;
    Some((node.first()?, suffix.first().unwrap_or(suffix)))
}

impl<'t> Kotlin<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(parts) = parts_of(node) else { return ExprId::UNKNOWN };
        if self.ktor_route(node, &parts) {
            return ExprId::PRIMITIVE;
        }
        let Parts { callee, inner, lambda } = parts;
        let (function, name) = match navigation(callee) {
            None if callee.kind() == "simple_identifier" => (self.function_named(callee.text()), Some(callee)),
            Some((object, name)) => {
                let object = self.receiver(Some(object));
                (self.b.member_in(object, name.text(), Space::Callable), Some(name))
            }
            _ => (self.optional(Some(callee)), None),
        };
        let types = self.type_arguments(inner.child("type_arguments"));
        let call = self.apply(function, inner, lambda.map(|it| (it, name.map_or("", Node::text))), &types);
        match name {
            Some(name) => self.b.refer(Role::Call, call, name),
            None => self.b.refer_at(Role::Call, call, None, node.line()),
        }
        call
    }

    pub(super) fn function_named(&mut self, name: &str) -> ExprId {
        if let Some(local) = self.b.local(&local_function_key(name)).or_else(|| self.b.lexical_type(name)) {
            return local;
        }
        let function = self.b.scoped(Name::of(name), Space::Callable);
        // A variable hides a function only if it can be called.
        match self.b.local(name) {
            Some(local) if matches!(self.b.facts.expr(local), Expr::Function(_)) => local,
            Some(local) => self.b.either(function, local),
            None => function,
        }
    }

    /// `first until last`.
    pub(super) fn infix(&mut self, node: Node<'t>) -> ExprId {
        let [left, Some(name), right] = [0, 1, 2].map(|at| node.children().nth(at)) else { return ExprId::UNKNOWN };
        let object = self.optional(left);
        let function = self.b.member(object, name.text());
        let call = self.b.add(Expr::Unknown);
        let argument = self.argument(call, 0, right, name.text());
        self.b.set_call(call, function, &[argument], &[]);
        self.b.refer(Role::Call, call, name);
        call
    }

    /// A call with the arguments in a node's parentheses, and a lambda with its label.
    pub(super) fn apply(
        &mut self,
        callee: ExprId,
        node: Node<'t>,
        lambda: Option<(Node<'t>, &'t str)>,
        types: &[ExprId],
    ) -> ExprId {
        let call = self.b.add(Expr::Unknown);
        let mut arguments = Exprs::new();
        for written in node.child("value_arguments").into_iter().flat_map(Node::children) {
            let named = value_after_sign(written);
            let value = self.argument(call, arguments.len(), named.or(written.children().last()), "");
            let name = named.and(name_of(written)).map(|name| Name::of(name.text()));
            arguments.push(name.map_or(value, |name| self.b.add(Expr::Keyword { name, value })));
        }
        if let Some((lambda, label)) = lambda {
            let value = self.argument(call, arguments.len(), Some(lambda), label);
            arguments.push(self.b.add(Expr::Keyword { name: Name::LAST, value }));
        }
        self.b.set_call(call, callee, &arguments, types);
        call
    }

    fn argument(&mut self, call: ExprId, position: usize, written: Option<Node<'t>>, label: &'t str) -> ExprId {
        match written.filter(|it| it.kind() == "lambda_literal") {
            Some(lambda) => {
                let expected = self.b.add(Expr::Expected { call, position: position as u32, result: ExprId::UNKNOWN });
                self.lambda(lambda, label, expected)
            }
            None => self.optional(written),
        }
    }
}
