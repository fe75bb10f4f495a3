//! Variable declarations, and the patterns that bind names.

use super::functions::Naming;
use super::{Hint, Script, is_function, unquoted, unwrapped};
use crate::builder::ScopeId;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, Space};

impl<'t> Script<'t> {
    pub(super) fn variables(&mut self, node: Node<'t>, whole: Node<'t>) {
        let is_hoisted = node.kind() == "variable_declaration" && self.b.in_function();
        let scope = if is_hoisted { self.b.body_scope() } else { self.b.scope() };
        let is_alone = node.children().nth(1).is_none();
        for declarator in node.children() {
            match declarator.field("name") {
                Some(name) if name.kind() == "identifier" => {
                    self.variable(name, declarator, if is_alone { whole } else { declarator }, scope);
                }
                Some(pattern) => {
                    let declared = self.annotation(declarator.field("type"));
                    let value = declarator
                        .field("value")
                        .map_or(ExprId::UNKNOWN, |value| self.expr(value, Hint::passed(declared)));
                    let value = self.b.either(declared, value);
                    if self.is_top_level(scope) && !declarator.field("value").is_some_and(super::modules::is_require) {
                        self.define_pattern(pattern, value, scope);
                    } else {
                        self.bind_pattern(pattern, value, scope);
                    }
                }
                None => _ = self.expr(declarator, Hint::NONE),
            }
        }
    }

    fn variable(&mut self, name: Node<'t>, declarator: Node<'t>, whole: Node<'t>, scope: ScopeId) {
        let initializer = declarator.field("value").map(without_memo);
        let is_import = initializer.is_some_and(super::modules::is_require);
        let kind = match initializer.map(unwrapped) {
            Some(value) if is_function(value) => Some(Kind::Function),
            Some(value) if value.kind() == "class" => Some(Kind::Class),
            _ => (self.is_top_level(scope) && !is_import).then_some(Kind::Variable),
        };
        let def = kind.map(|kind| self.b.define(kind, name.text(), name, whole));
        self.b.forget(name.text());
        let id = self.b.declare(scope, Name::of(name.text()), Space::Value);
        let binding = self.b.binding(id);
        (binding.def, binding.notable) = (binding.def.or(def), def.is_some() || is_import);

        let outer = self.b.enter(def);
        let declared = declarator.field("type").map(|annotation| self.annotation(Some(annotation)));
        let documented = self.documented(self.doc_above(whole.line()), "@type", None);
        let declared = declared.or(Some(documented).filter(|&documented| documented != ExprId::UNKNOWN));
        let hint = declared.map_or(Hint::NONE, |expected| Hint { expected, is_declared: def.is_some() });
        let value = initializer.map_or(ExprId::NOTHING, |value| self.initializer(value, def, hint));
        if let (Some(declared), Some(_), Some(_)) = (declared, def, initializer) {
            self.b.refer_at(Role::Conform, declared, None, name.line());
        }
        self.b.leave(outer);
        // In TypeScript, a variable has the type of its first value, whatever is assigned later.
        self.b.binding(id).declared =
            declared.or(Some(value).filter(|&first| !self.is_javascript && first > ExprId::PRIMITIVE));
        self.b.assign(id, value);
        if kind == Some(Kind::Class) {
            self.b.bind_notable(name.text(), Space::Type, value);
        }
    }

    fn is_top_level(&self, scope: ScopeId) -> bool {
        scope == ScopeId::MODULE || (self.exports != crate::ShapeId::MODULE && !self.b.in_function())
    }

    /// The value of something named. A function or class written there is that definition.
    pub(super) fn initializer(&mut self, node: Node<'t>, def: Option<DefId>, hint: Hint) -> ExprId {
        let inner = unwrapped(node);
        if def.is_none() || !(is_function(inner) || inner.kind() == "class") {
            return self.expr(node, hint);
        }
        let cast = node.children().nth(1).filter(|_| matches!(node.kind(), "as_expression" | "satisfies_expression"));
        let cast = cast.map_or(ExprId::UNKNOWN, |cast| self.type_of(cast));
        let value = match inner.kind() {
            "class" => self.class(inner, def),
            _ => {
                let expected = self.b.either(cast, hint.expected);
                self.function(inner, Naming::from(def), Hint { expected, ..hint }, None)
            }
        };
        self.b.either(cast, value)
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'t>, value: ExprId, scope: ScopeId) {
        self.destructure(pattern, value, &mut |script, name, value| {
            script.b.forget(name.text());
            let id = script.b.declare(scope, Name::of(name.text()), Space::Value);
            // What is taken out of a module or a class is that definition under another name.
            script.b.binding(id).notable |= !script.b.in_function();
            script.b.assign(id, value);
        });
    }

    fn define_pattern(&mut self, pattern: Node<'t>, value: ExprId, scope: ScopeId) {
        self.destructure(pattern, value, &mut |script, name, value| {
            let def = script.b.define(Kind::Variable, name.text(), name, name);
            let id = script.b.declare(scope, Name::of(name.text()), Space::Value);
            script.b.binding(id).def = Some(def);
            script.b.binding(id).notable = true;
            script.b.assign(id, value);
        });
    }

    /// Calls `bind` with each name of a pattern, and the part of the value that it gets.
    pub(super) fn destructure(
        &mut self,
        pattern: Node<'t>,
        value: ExprId,
        bind: &mut dyn FnMut(&mut Self, Node<'t>, ExprId),
    ) {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => bind(self, pattern, value),
            "object_pattern" => {
                for part in pattern.children() {
                    let key = part.field("key").or(part.field("left")).unwrap_or(part);
                    let member = if part.kind() == "rest_pattern" { value } else { self.property(value, key) };
                    self.destructure(part.field("value").unwrap_or(part), member, bind);
                }
            }
            "array_pattern" => {
                for part in pattern.children() {
                    // Holes leave no node, so the position is the number of commas before the part.
                    let before = &pattern.text()[..(part.range().start - pattern.range().start) as usize];
                    let position = (before.len() < 256).then(|| before.matches(',').count());
                    let item = if part.kind() == "rest_pattern" { value } else { self.b.index(value, position) };
                    self.destructure(part, item, bind);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let default =
                    pattern.field("right").map_or(ExprId::UNKNOWN, |default| self.expr(default, Hint::passed(value)));
                let default = self.b.inferred(default);
                let value = self.b.either(value, default);
                if let Some(left) = pattern.field("left") {
                    self.destructure(left, value, bind);
                }
            }
            "rest_pattern" => {
                for inner in pattern.children() {
                    self.destructure(inner, value, bind);
                }
            }
            "this" => {}
            _ => _ = self.expr(pattern, Hint::NONE),
        }
    }

    fn property(&mut self, object: ExprId, key: Node<'t>) -> ExprId {
        let member = self.b.member(object, unquoted(key));
        if object != ExprId::UNKNOWN {
            let role = if matches!(self.b.facts.expr(object), Expr::Module(_)) { Role::Import } else { Role::Mention };
            self.b.refer(role, member, key);
        }
        member
    }
}

/// The function in `useCallback(function, …)`, which is what the variable holds.
fn without_memo(value: Node<'_>) -> Node<'_> {
    let is_memo = value.field("function").is_some_and(|callee| callee.text().ends_with("useCallback"));
    value.items("arguments").next().filter(|&first| is_memo && is_function(first)).unwrap_or(value)
}
