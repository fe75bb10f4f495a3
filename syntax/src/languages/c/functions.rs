//! Functions, their prototypes, lambdas, and the macros that define functions.

use super::masking::is_upper;
use super::types::{Declared, plain_name, split_path};
use super::{PACK, Unit, has_storage};
use crate::builder::{ScopeKind, Signature};
use crate::pack::lists;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, Role, ShapeId, Space};

/// GoogleTest's, which take a suite and a name.
const SUITE_TESTS: &str = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P";
/// Those of Catch2, doctest and Boost, which take a name.
const NAMED_TESTS: &str =
    "TEST_CASE SCENARIO TEST_CASE_METHOD TEST_CASE_FIXTURE TEMPLATE_TEST_CASE BOOST_AUTO_TEST_CASE";

/// A function's parameters that have names, each with what it holds.
type Variables<'t> = Vec<(Node<'t>, ExprId)>;

impl<'t> Unit<'t> {
    pub(super) fn function_definition(&mut self, node: Node<'t>) {
        let head = node.field("declarator");
        let body = node.field("body");
        let is_of_macro = |head: &Node| {
            node.field("type").is_none()
                && head.first().is_some_and(|name| {
                    is_upper(name.text()) && name.text() != self.place.name && name.kind() == "identifier"
                })
        };
        if let Some((head, body)) = head.filter(is_of_macro).zip(body) {
            return self.function_of_macro(head, body);
        }
        let first_reference = self.b.facts.references.len();
        let result = self.type_of(node.field("type"));
        let of_result = first_reference..self.b.facts.references.len();
        let declared = self.declared(result, head);
        match declared.function.and_then(|_| self.function(node, &declared)) {
            Some(def) => {
                for it in &mut self.b.facts.references[of_result] {
                    it.owner = Some(def);
                }
            }
            None => {
                if let Some(body) = body {
                    self.run(body, Variables::new(), |_| {});
                }
            }
        }
    }

    /// A definition or a prototype.
    pub(super) fn function(&mut self, node: Node<'t>, declared: &Declared<'t>) -> Option<DefId> {
        let (scopes, last) = split_path(declared.name?);
        let head = declared.function?;
        let at = plain_name(last);
        let outer_this = self.this;
        let name = if last.kind() == "operator_cast" { last.text().split('(').next()?.trim_end() } else { at.text() };
        let holder_name = scopes.last().map_or(self.place.name, |&scope| plain_name(scope).text());
        // What has no type and is no constructor is a macro's call.
        let is_constructor = name == holder_name && node.field("type").is_none();
        if node.field("type").is_none() && at.kind() == "identifier" && !is_constructor {
            self.call_of_macro(at, head);
            return None;
        }
        let (holders, holder) = self.add_scopes(&scopes);
        let block = holder.zip(scopes.last()).map(|(class, &scope)| self.block_for(class, scope, node));
        let around = self.b.enter(block.map(|(def, _)| def));
        self.block = self.block.filter(|_| block.is_some());
        let shape = block.map(|(_, shape)| shape).or(self.place.class);
        let kind = match shape {
            Some(_) if is_constructor => Kind::Constructor,
            Some(_) => Kind::Method,
            None => Kind::Function,
        };
        let def = self.define(kind, name, at, node);
        let outer = self.b.enter(Some(def));
        let mut signature = Signature {
            returns: declared.value,
            type_parameters: std::mem::take(&mut self.template),
            ..Signature::new(Some(def))
        };
        if let Some((_, block)) = block {
            self.this = self.b.facts.shape(block).this;
            signature.receiver = self.this;
        }
        if let Some(class) = at.first()
            && at.kind() == "destructor_name"
        {
            self.type_of(Some(class));
        }
        let has_body = self.head_and_body(node, head, &mut signature);
        self.b.leave(outer);
        self.b.leave(around);
        self.b.drop_holders(holders);
        self.this = outer_this;

        let key = if is_constructor { PACK.semantics.constructor } else { Name::of(name) };
        signature.body = (!has_body).then(|| key.in_namespace(Name::of(holder_name), Space::Value));
        let function = self.b.function(signature);
        let is_external = has_body && !has_storage(node, "static");
        if has_body && self.place.class.is_none() && (shape.is_some() || !holder_name.is_empty()) {
            self.offer(key, Name::of(holder_name), Space::Value, function, is_external);
        }
        match shape {
            Some(shape) => self.b.add_method(
                shape,
                if name == "operator()" {
                    Name::CALL
                } else if name == "operator[]" {
                    Name::INDEX
                } else {
                    key
                },
                function,
            ),
            None => self.offer(key, self.place.whole_name, Space::Value, function, is_external),
        }
        Some(def)
    }

    /// The run of methods that a definition with a qualified name is in.
    fn block_for(&mut self, class: ExprId, scope: Node<'t>, node: Node<'t>) -> (DefId, ShapeId) {
        if let Some((_, def, shape)) = self.block.filter(|(written, ..)| *written == scope.text()) {
            self.b.definition(def).end_line = node.end_line();
            return (def, shape);
        }
        let def = self.b.define(Kind::Extension, plain_name(scope).text(), plain_name(scope), node);
        let shape = self.b.shape(Some(def));
        let outer = self.b.enter(Some(def));
        let (target, this) = match self.b.facts.expr(class) {
            Expr::Type { target, .. } => (target, class),
            _ => (class, self.b.instance(class, &[])),
        };
        self.b.refer(Role::Extend, target, plain_name(scope));
        self.b.leave(outer);
        self.b.shape_mut(shape).this = this;
        self.block = Some((scope.text(), def, shape));
        (def, shape)
    }

    /// Returns whether it has a body.
    fn head_and_body(&mut self, node: Node<'t>, head: Node<'t>, signature: &mut Signature) -> bool {
        let variables = self.parameters(head, signature);
        if let Some(result) = head.child("trailing_return_type") {
            signature.returns = self.type_of(Some(result));
        }
        let body = node.field("body").or(node.child("try_statement"));
        self.b.end_header(signature.def, body.map_or(node.end_line(), Node::line));
        if let Some(body) = body {
            let initialisers = node.child("field_initializer_list").into_iter().flat_map(Node::children);
            let returned = self.run(body, variables, |unit| initialisers.for_each(|it| unit.initialise_member(it)));
            signature.returns = if signature.returns == ExprId::UNKNOWN { returned } else { signature.returns };
        }
        node.kind() == "function_definition"
    }

    fn parameters(&mut self, head: Node<'t>, signature: &mut Signature) -> Variables<'t> {
        let mut variables = Variables::new();
        for node in head.field("parameters").into_iter().flat_map(Node::parts).filter(|it| it.text() != "void") {
            let base = self.type_of(node.field("type"));
            let declared = self.declared(base, node.field("declarator"));
            let value = self.whole_type(&declared);
            let default = node.field("default_value");
            self.optional(default);
            let rest = node.kind().starts_with("variadic") || node.kind() == "...";
            let required = Parameter::required(declared.name.map_or("", Node::text), value);
            signature.parameters.push(Parameter { optional: rest || default.is_some(), rest, ..required });
            variables.extend(declared.name.map(|name| (name, value)));
        }
        variables
    }

    pub(super) fn function_type(&mut self, head: Node<'t>, returns: ExprId) -> ExprId {
        let mut signature = Signature { returns, ..Signature::new(None) };
        self.parameters(head, &mut signature);
        self.b.function(signature)
    }

    /// Walks a body after `first`, and gives what it returns.
    fn run(&mut self, body: Node<'t>, variables: Variables<'t>, first: impl FnOnce(&mut Self)) -> ExprId {
        let class = self.place.class.take();
        self.b.open_function();
        self.in_scope(ScopeKind::Locals, |unit| {
            for (name, value) in variables {
                unit.b.declare_local(name.text(), value);
            }
            first(unit);
            unit.statement(body);
        });
        self.place.class = class;
        self.b.close_function().returned
    }

    /// `: Base(size), count_(0)`.
    fn initialise_member(&mut self, node: Node<'t>) {
        let (Some(name), Some(arguments)) = (node.first(), node.children().last()) else { return };
        let target = self.path(name, Space::Callable);
        let call = self.apply(target, arguments, &[]);
        let name = plain_name(split_path(name).1);
        match name.text().starts_with(char::is_uppercase) {
            true => self.b.refer(Role::Call, call, name),
            false => self.b.refer(Role::Mention, target, name),
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'t>) -> ExprId {
        let mut signature = Signature::new(None);
        let variables = node.field("declarator").map_or(Variables::new(), |head| self.parameters(head, &mut signature));
        let captures = node.items("captures").filter(|it| it.kind() == "lambda_capture_initializer");
        let capture = |unit: &mut Self, it: Node<'t>| {
            let value = unit.optional(it.field("right"));
            if let Some(name) = it.field("left") {
                unit.b.declare_local(name.text(), value);
            }
        };
        if let Some(body) = node.field("body") {
            signature.returns = self.run(body, variables, |unit| captures.for_each(|it| capture(unit, it)));
        }
        self.b.function(signature)
    }

    /// `EXPORT_SYMBOL(start);`, which the grammar takes for a declaration.
    fn call_of_macro(&mut self, name: Node<'t>, head: Node<'t>) {
        let callee = self.path(name, Space::Value);
        self.b.refer(Role::Call, callee, name);
        for argument in head.items("parameters").filter_map(Node::first) {
            let value = self.path(argument, Space::Callable);
            self.b.refer(Role::Mention, value, argument);
        }
    }

    /// `TEST(Suite, Name) { … }` and the like. Any other such macro defines what its first argument names.
    pub(super) fn function_of_macro(&mut self, head: Node<'t>, body: Node<'t>) {
        let (Some(callee), Some(list)) = (head.first(), head.children().last()) else { return };
        let arguments: Vec<Node> = list.children().map(|it| it.field("type").unwrap_or(it)).collect();
        let title = arguments.iter().find(|it| it.kind() == "string_literal");
        let (suite, name) = match arguments[..] {
            [suite, name, ..] if lists(SUITE_TESTS, callee.text()) => (Some(suite), name),
            [first, ..] => (None, title.copied().unwrap_or(first)),
            [] => (None, callee),
        };
        let has_fixture = suite.is_some() || callee.text().ends_with("_METHOD") || callee.text().ends_with("_FIXTURE");
        let (holders, fixture) = self.add_scopes(&arguments[..usize::from(has_fixture).min(arguments.len())]);
        let block = fixture.zip(suite).map(|(class, suite)| self.block_for(class, suite, head).0);
        if let Some(def) = block {
            self.b.definition(def).end_line = body.end_line();
        }
        let around = self.b.enter(block);
        let def = self.b.define(
            if block.is_some() { Kind::Method } else { Kind::Function },
            name.text().trim_matches('"'),
            name,
            head,
        );
        let definition = self.b.definition(def);
        definition.end_line = body.end_line();
        definition.decorated = true;
        definition.test = suite.is_some() || lists(NAMED_TESTS, callee.text());
        let outer = self.b.enter(Some(def));
        self.run(body, Variables::new(), |_| {});
        self.b.leave(outer);
        self.b.leave(around);
        self.b.drop_holders(holders);
    }
}
