//! Functions and function types.

use super::jsdoc::Doc;
use super::{Hint, Script, This};
use crate::builder::{Results, ScopeKind, Signature};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Parameter, Space};

/// Which definition a function is.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    Is(DefId),
    /// None, unless the function expression has a name of its own.
    Anonymous,
}

impl From<Option<DefId>> for Naming {
    fn from(def: Option<DefId>) -> Naming {
        def.map_or(Naming::Anonymous, Naming::Is)
    }
}

impl<'t> Script<'t> {
    pub(super) fn function_declaration(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let binding = self.b.declare(self.b.scope(), Name::of(name.text()), Space::Value);
        let def = self.b.define_function(binding, Kind::Function, name.text(), name, whole);
        self.b.binding(binding).notable = true;
        // In JavaScript, a capitalised function that uses `this` is a constructor.
        let constructs =
            self.is_javascript && name.text().starts_with(char::is_uppercase) && node.text().contains("this.");
        let this = constructs.then(|| {
            let prototype = self.expando(binding, true);
            self.instance_of(prototype)
        });
        let function = self.function(node, Naming::Is(def), Hint::NONE, this);
        let value = self.b.overloaded(binding, function, node.field("body").is_some());
        self.b.assign(binding, value);
    }

    /// Any node with parameters. `this` is what its surroundings make of that word, as for a method.
    pub(super) fn function(&mut self, node: Node<'t>, naming: Naming, hint: Hint, this: Option<This>) -> ExprId {
        let own_name = node.field("name").filter(|_| super::is_function(node));
        let def = match (naming, own_name) {
            (Naming::Is(def), _) => Some(def),
            (Naming::Anonymous, name) => name.map(|name| self.b.define(Kind::Function, name.text(), name, node)),
        };
        let outer = self.b.enter(def);
        let outer_this = self.this;
        self.this = this.unwrap_or(if node.kind() == "arrow_function" { outer_this } else { This::default() });
        self.b.open_scope(ScopeKind::Block);
        let own_binding = own_name.map(|name| self.b.bind_notable(name.text(), Space::Value, ExprId::NOTHING));

        let mut signature = Signature::new(def);
        signature.type_parameters = self.type_parameters(node);
        self.b.open_function();
        // A callback on the same line as a documented function is not what the comment describes.
        let doc = def.map(|def| self.b.definition(def).start_line).map(|line| self.doc_above(line)).unwrap_or_default();
        self.parameters(node, hint.expected, doc, &mut signature);
        let declared = self.return_type(node, &mut signature);
        let documented = self.documented(doc, "@return", None);
        let declared = self.b.either(declared, documented);
        if let Some(body) = node.field("body") {
            self.b.end_header(def, body.line());
            self.body(body, node.has_token("async"), declared, hint);
        } else {
            self.b.end_header(def, node.end_line());
        }
        let results = self.b.close_function();
        let inferred =
            if node.field("body").is_some() { self.result(results, node.has_token("async")) } else { ExprId::UNKNOWN };
        signature.returns = self.b.either(declared, inferred);
        let function = self.b.function(signature);

        if let Some(binding) = own_binding {
            self.b.refine(binding, function);
        }
        self.b.close_scope();
        self.this = outer_this;
        self.b.leave(outer);
        function
    }

    fn return_type(&mut self, node: Node<'t>, signature: &mut Signature) -> ExprId {
        let Some(annotation) = node.field("return_type").or(node.field("type")) else { return ExprId::UNKNOWN };
        let predicate =
            if annotation.kind() == "type_predicate_annotation" { annotation.first() } else { Some(annotation) };
        match predicate.filter(|predicate| predicate.kind() == "type_predicate") {
            Some(predicate) => {
                signature.guard = self.annotation(predicate.field("type"));
                ExprId::PRIMITIVE
            }
            None => self.type_of(annotation),
        }
    }

    fn body(&mut self, body: Node<'t>, is_async: bool, declared: ExprId, hint: Hint) {
        let mut result = match declared {
            ExprId::UNKNOWN => Hint { expected: self.b.result_of(hint.expected), ..hint },
            _ => Hint::declared(declared),
        };
        if is_async {
            result.expected = self.b.wrap(result.expected, Expr::Await);
        }
        let outer_result = std::mem::replace(&mut self.expected_result, result);
        let was_exporting = std::mem::take(&mut self.exports_everything);
        if body.kind() == "statement_block" {
            self.statements(body);
        } else {
            let value = self.expr(body, result);
            self.b.returns(value);
        }
        self.expected_result = outer_result;
        self.exports_everything = was_exporting;
    }

    fn result(&mut self, results: Results, is_async: bool) -> ExprId {
        match results.yielded {
            Some(element) => self.b.builtin("Iterable", &[element, results.returned]),
            None if is_async => {
                let awaited = self.b.wrap(results.returned, Expr::Await);
                self.b.builtin("Promise", &[awaited])
            }
            None => results.returned,
        }
    }

    fn parameters(&mut self, function: Node<'t>, expected: ExprId, doc: Doc<'t>, signature: &mut Signature) {
        for node in function.field("parameter").into_iter().chain(function.items("parameters")) {
            let pattern = node.field("pattern").unwrap_or(node);
            let declared = self.annotation(node.field("type"));
            if pattern.kind() == "this" {
                self.this.value = Some(declared).filter(|&declared| declared != ExprId::UNKNOWN).or(self.this.value);
                continue;
            }
            self.decorators(node);
            let rest = pattern.kind() == "rest_pattern";
            let mut value = declared;
            if node.field("type").is_none() {
                value = self.b.parameter_of(expected, signature.parameters.len());
                let documented = self.documented(doc, "@param", Some(pattern.text()));
                value = self.b.either(documented, value);
                if rest {
                    value = self.b.builtin("Array", &[value]);
                }
            }
            if let Some(default) = node.field("value") {
                let default = self.expr(default, Hint::passed(value));
                let default = self.b.inferred(default);
                value = self.b.either(value, default);
            }
            self.bind_pattern(pattern, value, self.b.scope());
            if declared != ExprId::UNKNOWN
                && let Some(binding) = self.b.find_in(self.b.scope(), Name::of(pattern.text()), Space::Value)
            {
                self.b.binding(binding).declared = Some(value);
            }
            if node.child("accessibility_modifier").is_some() || node.has_token("readonly") {
                self.parameter_property(pattern, value);
            }
            let declared = if rest { self.b.wrap(declared, Expr::Element) } else { declared };
            let optional = rest || node.kind() == "optional_parameter" || node.field("value").is_some();
            signature.parameters.push(Parameter { name: Name::of(pattern.text()), declared, optional, rest });
        }
    }
}
