//! Assignments: to variables, to fields, and of type aliases.

use super::{Field, Python, is_class_name, last_word};
use crate::builder::{Narrowings, ScopeId};
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, List, Name, Role, Space};

impl<'t> Python<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("left") else { return ExprId::UNKNOWN };
        let right = node.field("right");
        let annotation = node.field("type");
        if let Some(body) = right.filter(|&right| !self.b.in_function() && is_type_alias(target, annotation, right)) {
            self.define_alias(target, node, List::default(), body);
            return ExprId::UNKNOWN;
        }
        let def = (target.kind() == "identifier").then(|| self.define_variable(target, node)).flatten();
        let outer = self.b.enter(def);
        let declared = annotation.map(|annotation| self.annotation(annotation));
        let value = right.map(|right| self.expr(right));
        if let Some(declared) = declared
            && value.is_some()
            && def.is_some()
            && !self.in_class_body
        {
            self.b.refer_at(Role::Conform, declared, None, node.line());
        }
        self.b.leave(outer);
        let is_made = right.is_some_and(|right| right.kind() == "call") && self.in_class_body;
        let [declared, value] = [declared, value]
            .map(|side| side.map(|side| if is_made { self.b.wrap(side, Expr::Descriptor) } else { side }));

        match (target.kind(), declared) {
            ("identifier", Some(_)) => {
                let binding = self.b.declare(self.b.scope(), Name::of(target.text()), Space::Value);
                self.b.binding(binding).declared = declared;
                self.b.binding(binding).def = self.b.binding(binding).def.or(def);
                if let Some(value) = value {
                    self.assign_to(target, value, node);
                }
            }
            ("attribute", _) => self.assign_attribute(target, value.unwrap_or(ExprId::UNKNOWN), declared),
            _ => self.assign_to(target, value.unwrap_or(ExprId::UNKNOWN), node),
        }
        if target.text() == "__all__" {
            self.b.facts.star_exports = None;
            self.extend_all(node);
        }
        value.unwrap_or(ExprId::UNKNOWN)
    }

    /// The first assignment to a name of a module or a class defines it.
    fn define_variable(&mut self, name: Node<'t>, statement: Node<'t>) -> Option<crate::DefId> {
        let scope = self.b.scope();
        let hash = Name::of(name.text());
        let in_class =
            self.in_class_body && self.classes.last().is_some_and(|class| self.b.members_of(class.shape) == scope);
        let is_statement = matches!(statement.kind(), "assignment");
        if !(in_class || scope == ScopeId::MODULE)
            || !is_statement
            || self.b.find_in(scope, hash, Space::Value).is_some()
        {
            return None;
        }
        let def = self.b.define(if in_class { Kind::Field } else { Kind::Variable }, name.text(), name, statement);
        let binding = self.b.declare(scope, hash, Space::Value);
        let binding = self.b.binding(binding);
        binding.def = Some(def);
        binding.notable = true;
        Some(def)
    }

    pub(super) fn assign_to(&mut self, target: Node<'t>, value: ExprId, statement: Node<'t>) {
        match target.kind() {
            "identifier" if self.outer_names.contains(&target.text()) => self.b.reassign(target.text(), value),
            "identifier" => {
                self.define_variable(target, statement);
                self.b.forget(target.text());
                self.b.bind_local(target.text(), Space::Value, value);
            }
            "attribute" => self.assign_attribute(target, value, None),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                for (position, part) in target.children().enumerate() {
                    let item = self.b.index(value, Some(position));
                    self.assign_to(part, item, statement);
                }
            }
            "list_splat_pattern" | "list_splat" | "parenthesized_expression" => {
                for inner in target.children() {
                    self.assign_to(inner, ExprId::UNKNOWN, statement);
                }
            }
            "subscript" => {
                self.expr(target);
                let filled = self.b.builtin("dict", &[ExprId::UNKNOWN, value]);
                if let Some(container) = target.field("value") {
                    self.note_filled(container, filled);
                }
            }
            _ => _ = self.expr(target),
        }
    }

    fn assign_attribute(&mut self, target: Node<'t>, value: ExprId, declared: Option<ExprId>) {
        self.b.forget(target.text());
        self.path(target, Role::Write);
        if let (Some(name), Some(class)) = (self.own_field(target), self.classes.last_mut()) {
            class.fields.push(Field { name, value, declared });
            if value > ExprId::PRIMITIVE {
                self.b.assume(&Narrowings::proving(target.text(), value).if_true);
            }
        }
    }

    /// The `name` of `self.name`.
    fn own_field(&self, node: Node<'t>) -> Option<Node<'t>> {
        node.field("attribute").filter(|_| node.field("object").map(Node::text) == self.receiver)
    }

    /// `items.append(x)` tells what an unannotated `items = []` holds.
    pub(super) fn note_added_element(&mut self, function: Node<'t>, arguments: &[ExprId]) {
        let container = match last_word(function) {
            "append" => "list",
            "add" => "set",
            _ => return,
        };
        if let (Some(object), &[element]) = (function.field("object"), arguments)
            && element > ExprId::PRIMITIVE
        {
            let filled = self.b.builtin(container, &[element]);
            self.note_filled(object, filled);
        }
    }

    fn note_filled(&mut self, container: Node<'t>, filled: ExprId) {
        let filled = self.b.inferred(filled);
        if let (Some(name), Some(class)) = (self.own_field(container), self.classes.last_mut()) {
            let is_empty =
                |field: &&mut Field| field.name.text() == name.text() && is_empty_container(&self.b.facts, field.value);
            // Empty containers are made in the constructor, which is near the top.
            if let Some(field) = class.fields.iter_mut().take(64).find(is_empty) {
                field.value = filled;
            }
        } else if let Some(binding) = self.b.find(container.text(), Space::Value)
            && self.b.binding(binding).current().is_some_and(|value| is_empty_container(&self.b.facts, value))
        {
            self.b.refine(binding, filled);
        }
    }

    /// Adds the strings of `__all__ = [...]` or `__all__ += [...]` to what a star import gets.
    pub(super) fn extend_all(&mut self, assignment: Node<'t>) {
        let (Some("__all__"), Some(right)) = (assignment.field("left").map(Node::text), assignment.field("right"))
        else {
            return;
        };
        let is_literal =
            matches!(right.kind(), "list" | "tuple") && right.children().all(|item| item.kind() == "string");
        let names = right.children().filter_map(|item| item.child("string_content")).map(|name| Name::of(name.text()));
        // A computed list may hold any name.
        match (&mut self.b.facts.star_exports, is_literal) {
            (Some(known), true) => known.extend(names),
            (unset @ None, true) if assignment.kind() == "assignment" => *unset = Some(names.collect()),
            (limit, _) => *limit = None,
        }
    }

    /// `type Name[T] = body`.
    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let (Some(left), Some(body)) = (node.items("left").next(), node.field("right")) else { return };
        let parameters = self.type_parameters(left.child("type_parameter"));
        let parameters = self.b.list(&parameters);
        self.define_alias(left.first().unwrap_or(left), node, parameters, body);
    }

    fn define_alias(&mut self, name: Node<'t>, statement: Node<'t>, parameters: List, body: Node<'t>) {
        let def = self.b.define(Kind::Type, name.text(), name, statement);
        let outer = self.b.enter(Some(def));
        let body = self.annotation(body);
        self.b.leave(outer);
        let value = self.b.add(Expr::Alias { parameters, body });
        let value = self.b.add(Expr::Named { def, value });
        self.b.bind_notable(name.text(), Space::Value, value);
    }
}

fn is_empty_container(facts: &crate::Facts, value: ExprId) -> bool {
    matches!(facts.expr(value), Expr::Type { arguments, .. } if facts.list(arguments).last() == Some(&ExprId::NOTHING))
}

/// Before Python 3.12 an alias is an ordinary assignment, known by its annotation or its capitals.
fn is_type_alias(target: Node, annotation: Option<Node>, value: Node) -> bool {
    if let Some(annotation) = annotation {
        return annotation.text().ends_with("TypeAlias");
    }
    target.kind() == "identifier"
        && is_class_name(target.text())
        && matches!(value.kind(), "subscript" | "binary_operator")
        && reads_as_type(value)
}

fn reads_as_type(node: Node) -> bool {
    const BUILTINS: [&str; 11] =
        ["bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple", "type"];
    match node.kind() {
        "subscript" => node.field("value").is_some_and(reads_as_type),
        "binary_operator" => node.children().all(reads_as_type),
        "none" => true,
        _ => is_class_name(last_word(node)) || BUILTINS.contains(&node.text()),
    }
}
