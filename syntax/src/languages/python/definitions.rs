//! Functions and classes.

use super::{Class, Python, last_word};
use crate::builder::{Exprs, Results, ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, Role, Space};

/// What well-known decorators make of a function.
#[derive(Default)]
struct Traits {
    is_static: bool,
    takes_class: bool,
    is_property: bool,
    is_setter: bool,
    is_overload: bool,
    is_context_manager: bool,
    has_other: bool,
}

impl Traits {
    fn of(name: &str, whole: Node) -> Traits {
        let takes_class = matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        let mut traits = Traits { takes_class, ..Traits::default() };
        for decorator in decorators(whole) {
            match last_word(decorator) {
                "staticmethod" => traits.is_static = true,
                "classmethod" => traits.takes_class = true,
                "setter" | "deleter" => traits.is_setter = true,
                "overload" => traits.is_overload = true,
                "contextmanager" | "asynccontextmanager" => traits.is_context_manager = true,
                "abstractmethod" | "override" | "final" | "dataclass" => {}
                word if word.ends_with("property") || word == "reify" => traits.is_property = true,
                _ => traits.has_other = true,
            }
        }
        traits
    }
}

fn decorators(whole: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    whole.children().filter(|child| child.kind() == "decorator").filter_map(Node::first)
}

impl<'t> Python<'t> {
    /// `whole` is the function with its decorators.
    pub(super) fn function(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let traits = Traits::of(name.text(), whole);
        let kind = match self.in_class_body {
            false => Kind::Function,
            true if traits.is_property || traits.is_setter => Kind::Property,
            true if name.text() == "__init__" => Kind::Constructor,
            true => Kind::Method,
        };
        let binding = self.b.declare(self.b.scope(), Name::of(name.text()), Space::Value);
        let def = self.b.define_function(binding, kind, name.text(), name, whole);
        let outer = self.b.enter(Some(def));
        self.head(def, node, whole, &traits);
        let function = self.function_body(def, node, &traits);
        self.b.leave(outer);

        if kind != Kind::Property {
            let value = self.b.overloaded(binding, function, !traits.is_overload);
            self.b.bind_notable(name.text(), Space::Value, value);
        } else if !traits.is_setter {
            let value = self.b.result_of(function);
            let value = self.b.add(Expr::Named { def, value });
            self.b.bind_notable(name.text(), Space::Value, value);
        } else if decorators(whole).any(|decorator| last_word(decorator) == "setter") {
            let setter = self.b.declare(self.b.scope(), Name::of(name.text()).setter(), Space::Value);
            self.b.refine(setter, function);
        }
    }

    /// Decorators, the end of the signature and the docstring.
    fn head(&mut self, def: DefId, node: Node<'t>, whole: Node<'t>, traits: &Traits) {
        self.b.definition(def).decorated = traits.has_other;
        for decorator in decorators(whole).filter(|&decorator| !matches!(last_word(decorator), "setter" | "deleter")) {
            self.path(decorator, Role::Call);
        }
        if let Some(last) = node.children().take_while(|part| part.role() != "body").last() {
            self.b.end_header(Some(def), last.end_line());
        }
        if let Some(body) = node.field("body") {
            self.docstring(Some(def), body);
        }
    }

    pub(super) fn docstring(&mut self, def: Option<DefId>, body: Node<'t>) {
        let first = body.first().filter(|first| first.kind() == "expression_statement").and_then(Node::first);
        if let Some(text) = first.filter(|first| first.kind() == "string") {
            self.b.docstrings.push(text.range());
            if let Some(def) = def {
                self.b.definition(def).doc = text.line()..text.end_line() + 1;
            }
        }
    }

    fn function_body(&mut self, def: DefId, node: Node<'t>, traits: &Traits) -> ExprId {
        let mut signature = Signature::new(Some(def));
        self.b.open_scope(ScopeKind::Block);
        signature.type_parameters = self.type_parameters(node.field("type_parameters"));
        let mut parameters: Vec<_> = node.items("parameters").filter_map(|node| self.parameter(node)).collect();
        let declared = node.field("return_type").map(|annotation| self.annotation(annotation));

        let class = self.classes.last().filter(|_| self.in_class_body);
        let mut receiver = if class.is_some() { None } else { self.receiver };
        if let (Some(class), Some((name, first, value))) = (class.filter(|_| !traits.is_static), parameters.first_mut())
            && !first.rest
        {
            let this = self.b.facts.shape(class.shape).this;
            *value = if traits.takes_class { self.b.add(Expr::ClassOf(this)) } else { this };
            receiver = Some(name);
        }
        let has_receiver = self.in_class_body && receiver.is_some();
        let outer = (
            std::mem::replace(&mut self.receiver, receiver),
            std::mem::take(&mut self.in_class_body),
            std::mem::take(&mut self.outer_names),
        );
        self.b.open_function();
        for (position, (name, parameter, value)) in parameters.into_iter().enumerate() {
            self.b.forget(name);
            let binding = self.b.bind_local(name, Space::Value, value);
            if position > 0 || !has_receiver {
                self.b.binding(binding).declared = (parameter.declared != ExprId::UNKNOWN).then_some(value);
                signature.parameters.push(parameter);
            }
        }
        if let Some(body) = node.field("body") {
            self.block(body);
        }
        let results = self.b.close_function();
        self.b.close_scope();
        (self.receiver, self.in_class_body, self.outer_names) = outer;

        signature.returns = self.result(declared, results, node.has_token("async"), traits);
        self.b.function(signature)
    }

    fn result(&mut self, declared: Option<ExprId>, results: Results, is_async: bool, traits: &Traits) -> ExprId {
        let inferred = results.yielded.map_or(results.returned, |element| self.b.builtin("Iterator", &[element]));
        let result = declared.map_or(inferred, |declared| self.b.either(declared, inferred));
        if traits.is_context_manager {
            let entered = self.b.wrap(result, Expr::Element);
            self.b.builtin("ContextManager", &[entered])
        } else if is_async && results.yielded.is_none() {
            self.b.builtin("Awaitable", &[result])
        } else {
            result
        }
    }

    /// A parameter's name, how callers see it, and what it holds in the body.
    fn parameter(&mut self, node: Node<'t>) -> Option<(&'t str, Parameter, ExprId)> {
        let pattern = match node.kind() {
            "keyword_separator" | "positional_separator" => return None,
            "typed_parameter" | "default_parameter" | "typed_default_parameter" => node.first()?,
            _ => node,
        };
        let name = pattern.first().unwrap_or(pattern).text();
        let declared = node.field("type").map_or(ExprId::UNKNOWN, |annotation| self.annotation(annotation));
        let default = node.field("value").map(|default| self.expr(default));
        let value = match (pattern.kind(), default) {
            ("list_splat_pattern", _) => self.b.builtin("tuple", &[declared]),
            ("dictionary_splat_pattern", _) => self.b.builtin("dict", &[ExprId::PRIMITIVE, declared]),
            (_, Some(default)) if declared == ExprId::UNKNOWN && default > ExprId::PRIMITIVE => {
                self.b.inferred(default)
            }
            _ => declared,
        };
        let rest = pattern.kind() == "list_splat_pattern";
        let optional = default.is_some() || pattern.kind() != "identifier";
        Some((name, Parameter { name: Name::of(name), declared, optional, rest }, value))
    }

    /// Binds `[T, U: Bound]` in the current scope.
    pub(super) fn type_parameters(&mut self, list: Option<Node<'t>>) -> Exprs {
        let parameter = |node: Node<'t>| {
            let (name, bound) = match node.child("constrained_type") {
                Some(constrained) => (constrained.first().unwrap_or(node), constrained.children().nth(1)),
                None => (node, None),
            };
            let bound = bound.map_or(ExprId::UNKNOWN, |bound| self.annotation(bound));
            let parameter = self.b.add(Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
            self.b.bind_local(name.text().trim_start_matches('*'), Space::Value, parameter);
            parameter
        };
        list.into_iter().flat_map(Node::children).map(parameter).collect()
    }

    pub(super) fn class(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let is_protocol = |base: Node| last_word(base.field("value").unwrap_or(base)) == "Protocol";
        let kind = if node.items("superclasses").any(is_protocol) { Kind::Interface } else { Kind::Class };
        let def = self.b.define(kind, name.text(), name, whole);
        let shape = self.b.shape(Some(def));
        let outer = self.b.enter(Some(def));
        self.head(def, node, whole, &Traits::of(name.text(), whole));

        self.b.open_scope(ScopeKind::Block);
        let mut type_parameters = self.type_parameters(node.field("type_parameters"));
        let bases = self.bases(node, &mut type_parameters);
        self.b.shape_mut(shape).bases = self.b.list(&bases);
        self.b.shape_mut(shape).type_parameters = self.b.list(&type_parameters);

        self.b.open_scope(ScopeKind::Class);
        self.b.expose_scope_as(shape);
        self.classes.push(Class { def, shape, fields: Vec::new() });
        let was_in_class_body = std::mem::replace(&mut self.in_class_body, true);
        if let Some(body) = node.field("body") {
            self.block(body);
        }
        self.in_class_body = was_in_class_body;
        self.add_fields();
        self.b.close_scope();
        self.b.close_scope();
        self.b.leave(outer);

        let value = self.b.add(Expr::Class(shape));
        self.b.bind_notable(name.text(), Space::Value, value);
    }

    /// A class's type parameters are those of its `Generic[...]`, or else those that its bases mention.
    fn bases(&mut self, class: Node<'t>, type_parameters: &mut Exprs) -> Exprs {
        let mut bases = Exprs::new();
        for node in class.items("superclasses") {
            let named = if node.kind() == "subscript" { node.field("value").unwrap_or(node) } else { node };
            if last_word(named).is_empty() {
                self.expr(node);
                bases.extend((node.kind() != "keyword_argument").then_some(ExprId::UNKNOWN));
                continue;
            }
            let class = self.path(named, Role::Inherit);
            let arguments: Exprs = node.fields("subscript").map(|argument| self.annotation(argument)).collect();
            match last_word(named) {
                "Generic" | "Protocol" => type_parameters.insert_from_slice(0, &arguments),
                "object" | "ABC" => {}
                _ => {
                    type_parameters.extend_from_slice(&arguments);
                    bases.push(self.b.instance(class, &arguments));
                }
            }
        }
        bases
    }

    fn add_fields(&mut self) {
        let Some(class) = self.classes.pop() else { return };
        debug_assert_eq!(self.b.parent, Some(class.def));
        for field in class.fields {
            let id = self.b.declare(self.b.scope(), Name::of(field.name.text()), Space::Value);
            let binding = self.b.binding(id);
            if binding.def.is_none() {
                if binding.notable {
                    continue;
                }
                let def = self.b.define(Kind::Field, field.name.text(), field.name, field.name);
                self.b.binding(id).def = Some(def);
            }
            let binding = self.b.binding(id);
            binding.declared = binding.declared.or(field.declared);
            self.b.assign_member(id, field.value);
        }
    }

    pub(super) fn mark_exports(&mut self) {
        let facts = &mut self.b.facts;
        let Some(listed) = &mut facts.star_exports else { return };
        listed.sort_unstable();
        for definition in facts.definitions.iter_mut().filter(|definition| definition.parent.is_none()) {
            definition.exported = listed.binary_search(&Name::of(&definition.name)).is_ok();
        }
    }
}
