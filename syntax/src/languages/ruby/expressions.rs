//! Expressions, which all statements are, with what variables hold after them.

use super::Ruby;
use crate::builder::{Branch, Exprs};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

impl<'t> Ruby<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::NOTHING, |node| self.expr(node))
    }

    /// Gives the value of the last, or of any clause that rescues.
    pub(super) fn sequence(&mut self, parent: Node<'t>) -> ExprId {
        let mut value = ExprId::NOTHING;
        for node in parent.children() {
            let next = self.expr(node);
            value = match node.kind() {
                "rescue" => self.b.union(&[value, next]),
                "ensure" | "heredoc_body" => value,
                _ => next,
            };
        }
        value
    }

    pub(super) fn expr(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" if self.b.find(node.text(), Space::Value).is_some() => {
                self.b.name(node.text(), Space::Value).0
            }
            "identifier" | "super" | "call" => self.call(node),
            "self" => self.this(),
            "constant" | "scope_resolution" => self.constant(node, Role::Mention),
            "instance_variable" | "class_variable" => self.variable_of_object(node.text()),
            "class" | "module" => {
                self.class(node);
                ExprId::NOTHING
            }
            "singleton_class" => {
                let outer = self.place;
                self.place.defines_static = true;
                self.place.is_private = false;
                self.optional(node.field("body"));
                self.place = outer;
                ExprId::NOTHING
            }
            "method" | "singleton_method" => {
                self.method(node);
                ExprId::PRIMITIVE
            }
            "alias" => self.alias(node.field("name"), node.field("alias"), node),
            "assignment" | "operator_assignment" => self.assignment(node),
            "lambda" => {
                self.block(node, ExprId::UNKNOWN);
                ExprId::PRIMITIVE
            }
            "element_reference" => {
                let parts: Exprs = node.children().map(|part| self.expr(part)).collect();
                let object = parts.first().copied().unwrap_or(ExprId::UNKNOWN);
                let method = self.b.member(object, "[]");
                self.b.refer_at(Role::Mention, method, None, node.line());
                self.b.index(object, None)
            }
            "binary" => {
                let [left, right] = ["left", "right"].map(|field| self.optional(node.field(field)));
                match () {
                    _ if node.has_token("||") || node.has_token("or") => self.b.union(&[left, right]),
                    _ if node.has_token("&&") || node.has_token("and") => right,
                    _ if node.has_token("<<") => left,
                    _ => ExprId::PRIMITIVE,
                }
            }
            "if" | "unless" | "elsif" | "conditional" | "case" | "case_match" | "if_modifier" | "unless_modifier" => {
                self.alternatives(node)
            }
            "return" => {
                let value = self.optional(node.first().and_then(Node::first));
                for it in node.first().into_iter().flat_map(Node::children).skip(1) {
                    self.expr(it);
                }
                self.b.returns(value);
                ExprId::NOTHING
            }
            "rescue" => self.rescue(node),
            "for" => {
                let collection = self.optional(node.field("value").and_then(Node::first));
                let element = self.b.wrap(collection, Expr::Element);
                if let Some(target) = node.field("pattern") {
                    self.assign(target, element);
                }
                self.optional(node.field("body"))
            }
            "array" => {
                let items: Exprs = node.children().map(|item| self.expr(item)).collect();
                let element = if items.is_empty() { ExprId::UNKNOWN } else { self.b.union(&items) };
                self.b.builtin("Array", &[element])
            }
            "body_statement"
            | "block_body"
            | "then"
            | "else"
            | "begin"
            | "parenthesized_statements"
            | "when"
            | "in_clause" => self.sequence(node),
            // `{ total: }` reads a variable, or calls a method.
            "pair" if let (Some(key), None) = (node.field("key"), node.field("value")) => {
                match self.b.find(key.text(), Space::Value) {
                    Some(_) => ExprId::UNKNOWN,
                    None => self.call(key),
                }
            }
            "nil" => ExprId::NOTHING,
            kind => {
                for part in node.children() {
                    self.expr(part);
                }
                let is_literal =
                    ["string", "symbol", "string_array", "symbol_array"].iter().any(|it| kind.ends_with(it))
                        || matches!(
                            kind,
                            "integer"
                                | "float"
                                | "true"
                                | "false"
                                | "hash"
                                | "regex"
                                | "range"
                                | "unary"
                                | "heredoc_beginning"
                        );
                if is_literal { ExprId::PRIMITIVE } else { ExprId::UNKNOWN }
            }
        }
    }

    pub(super) fn variable_of_object(&mut self, name: &str) -> ExprId {
        let value = self.b.member_in(self.instance(), &self.key_of_variable(name), Space::Field);
        self.or_by_its_name(value, name)
    }

    /// A class's own variables are kept beside those of its instances.
    fn key_of_variable(&self, name: &str) -> String {
        if self.place.is_static && !name.starts_with("@@") { format!("self.{name}") } else { name.to_owned() }
    }

    fn alternatives(&mut self, node: Node<'t>) -> ExprId {
        let is_test = |part: &Node| matches!(part.role(), "condition" | "value");
        for test in node.children().filter(is_test) {
            self.expr(test);
        }
        let mut branches = Vec::new();
        let mut values = Exprs::new();
        for part in node.children().filter(|part| !is_test(part)) {
            let mark = self.b.mark();
            values.push(self.expr(part));
            branches.push(self.b.end_branch(mark));
        }
        let is_exhaustive = node.field("alternative").is_some() || node.child("else").is_some();
        branches.extend((!is_exhaustive).then(Branch::default));
        self.b.join(&branches);
        self.b.union(&values)
    }

    fn rescue(&mut self, node: Node<'t>) -> ExprId {
        let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
        let mark = self.b.mark();
        let classes: Exprs = node.items("exceptions").map(|class| self.expr(class)).collect();
        let class = if classes.is_empty() { ExprId::PRIMITIVE } else { self.b.union(&classes) };
        let caught = self.b.instance(class, &[]);
        for target in node.items("variable") {
            self.assign(target, caught);
        }
        let value = self.optional(node.field("body"));
        self.b.end_optional(mark);
        self.b.in_handler = was_in_handler;
        value
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("left") else { return ExprId::UNKNOWN };
        if target.kind() == "constant" {
            return self.define_constant(target, node);
        }
        let is_known = target.kind() == "call" || self.b.find(target.text(), Space::Value).is_some();
        let before = (node.kind() == "operator_assignment" && is_known).then(|| self.expr(target));
        let given = self.optional(node.field("right"));
        let value = match before {
            Some(before) if node.has_token("||=") => self.b.union(&[before, given]),
            Some(before) => before,
            None => given,
        };
        self.assign(target, value);
        value
    }

    fn assign(&mut self, target: Node<'t>, value: ExprId) {
        match (target.kind(), self.place.class) {
            ("identifier", _) => {
                let value = self.or_by_its_name(value, target.text());
                let binding = self.b.find(target.text(), Space::Value);
                let binding =
                    binding.unwrap_or_else(|| self.b.declare(self.b.scope(), Name::of(target.text()), Space::Value));
                self.b.assign(binding, value);
            }
            ("instance_variable" | "class_variable", Some(shape)) => {
                let binding = self.b.declare(
                    self.b.members_of(shape),
                    Name::of(&self.key_of_variable(target.text())),
                    Space::Field,
                );
                let value = self.b.inferred(value);
                self.b.assign_member(binding, value);
            }
            ("call", _) if let Some(name) = target.field("method") => {
                let object = self.optional(target.field("receiver"));
                let setter = format!("{}=", name.text());
                let method = self.b.member(object, &setter);
                self.b.refer_as(Role::Call, method, Some(Name::of(&setter)), name);
            }
            ("left_assignment_list" | "destructured_left_assignment" | "rest_assignment", _) => {
                for part in target.children() {
                    self.assign(part, ExprId::UNKNOWN);
                }
            }
            _ => {
                for part in target.children() {
                    self.expr(part);
                }
            }
        }
    }
}
