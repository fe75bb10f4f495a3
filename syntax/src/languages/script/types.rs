//! Types.

use super::functions::Naming;
use super::{Hint, Script, unquoted};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, List, Name, Role, Space};

impl<'t> Script<'t> {
    pub(super) fn annotation(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_of(node))
    }

    /// A value of the type.
    pub(super) fn type_of(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "type_identifier" | "nested_type_identifier" | "generic_type" | "member_expression" => {
                self.named_type(node, Role::Mention)
            }
            "predefined_type" | "literal_type" => match node.text() {
                "any" | "unknown" | "object" => ExprId::UNKNOWN,
                "void" | "never" | "null" | "undefined" => ExprId::NOTHING,
                _ => ExprId::PRIMITIVE,
            },
            "type_annotation"
            | "parenthesized_type"
            | "readonly_type"
            | "optional_type"
            | "flow_maybe_type"
            | "constraint"
            | "default_type"
            | "opting_type_annotation"
            | "omitting_type_annotation"
            | "adding_type_annotation" => self.annotation(node.first()),
            "required_parameter" | "optional_parameter" => self.annotation(node.field("type")),
            "union_type" => {
                let alternatives = self.flattened(node);
                self.b.union(&alternatives)
            }
            "intersection_type" => {
                let parts = self.flattened(node);
                self.b.several(&parts, Expr::Intersection)
            }
            "tuple_type" => {
                let items: Exprs = node.children().map(|item| self.type_of(item)).collect();
                self.b.several(&items, Expr::Tuple)
            }
            "rest_type" => {
                let collection = self.annotation(node.first());
                self.b.wrap(collection, Expr::Element)
            }
            "array_type" => {
                let element = self.annotation(node.first());
                self.b.builtin("Array", &[element])
            }
            "object_type" => self.type_literal(node),
            "function_type" | "constructor_type" => self.function(node, Naming::Anonymous, Hint::NONE, Some(self.this)),
            "type_query" => node.first().map_or(ExprId::UNKNOWN, |value| self.path(value, Role::Mention)),
            "this_type" => self.this.value.unwrap_or(ExprId::UNKNOWN),
            "lookup_type" => self.lookup_type(node),
            "conditional_type" => self.in_block(|script| {
                let [checked, pattern, then, otherwise] =
                    ["left", "right", "consequence", "alternative"].map(|part| script.annotation(node.field(part)));
                script.b.add(Expr::Conditional { checked, pattern, then, otherwise })
            }),
            "infer_type" => {
                let bound = self.annotation(node.children().nth(1));
                let parameter = self.b.add(Expr::TypeParameter { bound, default: ExprId::UNKNOWN });
                node.first().map(|name| self.b.bind_local(name.text(), Space::Type, parameter));
                parameter
            }
            kind => {
                for child in node.children() {
                    self.type_of(child);
                }
                if matches!(kind, "index_type_query" | "template_literal_type") {
                    ExprId::PRIMITIVE
                } else {
                    ExprId::UNKNOWN
                }
            }
        }
    }

    /// The operands of `A | B | C`, which the grammar nests.
    fn flattened(&mut self, node: Node<'t>) -> Exprs {
        let mut operands = Exprs::new();
        for child in node.children() {
            if child.kind() == node.kind() {
                operands = self.flattened(child);
            } else {
                operands.push(self.type_of(child));
            }
        }
        operands
    }

    fn lookup_type(&mut self, node: Node<'t>) -> ExprId {
        let object = self.annotation(node.first());
        let key = node.children().nth(1);
        self.annotation(key);
        match key {
            Some(key) if key.text().starts_with(['"', '\'']) => {
                let member = self.b.member(object, unquoted(key));
                self.b.refer_at(Role::Mention, member, Some(Name::of(unquoted(key))), key.line());
                self.b.add(Expr::Lookup { object, name: Name::of(unquoted(key)) })
            }
            key => self.b.index(object, key.and_then(|key| key.text().parse().ok())),
        }
    }

    /// `Name`, `space.Name` or either with type arguments.
    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let name = if node.kind() == "generic_type" { node.field("name").unwrap_or(node) } else { node };
        let target = self.qualified(name, Space::Type, role);
        let arguments = self.type_arguments(node);
        // These utilities are operations on their argument, which no declaration in the prelude could express.
        match (name.text(), &arguments[..]) {
            ("ReturnType", &[function]) => self.b.result_of(function),
            ("Awaited", &[promise]) => self.b.wrap(promise, Expr::Await),
            ("InstanceType", &[callee]) => {
                self.b.add(Expr::New { callee, arguments: List::default(), types: List::default() })
            }
            ("Parameters", &[function]) => {
                let parameters: Exprs = (0..4).map(|position| self.b.parameter_of(function, position)).collect();
                self.b.several(&parameters, Expr::Tuple)
            }
            _ => self.b.instance(target, &arguments),
        }
    }

    /// A name whose last part is in `space`, and whose other parts are namespaces.
    pub(super) fn qualified(&mut self, node: Node<'t>, space: Space, role: Role) -> ExprId {
        let (value, last) = match (node.first(), node.children().last()) {
            _ if node.kind() == "call_expression" => return self.module_call(node).unwrap_or(ExprId::UNKNOWN),
            (Some(object), Some(last)) if object.range() != last.range() => {
                let object = self.qualified(object, Space::Namespace, Role::Mention);
                (self.b.add(Expr::Member { object, name: Name::of(last.text()), space }), last)
            }
            _ => (self.b.name(node.text(), space).0, node),
        };
        self.b.refer(role, value, last);
        value
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Exprs {
        node.items("type_arguments").map(|argument| self.type_of(argument)).collect()
    }

    /// Binds a declaration's `<T, U>` in the current scope.
    pub(super) fn type_parameters(&mut self, declaration: Node<'t>) -> Exprs {
        let parameter = |node: Node<'t>| {
            let bound = self.annotation(node.field("constraint"));
            let default = self.annotation(node.field("value"));
            let parameter = self.b.add(Expr::TypeParameter { bound, default });
            self.b.bind_local(node.field("name").unwrap_or(node).text(), Space::Type, parameter);
            parameter
        };
        declaration.items("type_parameters").map(parameter).collect()
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>, whole: Node<'t>) {
        let Some(name) = node.field("name") else { return };
        let def = self.b.define(Kind::Type, name.text(), name, whole);
        let outer = self.b.enter(Some(def));
        let value = self.in_block(|script| {
            let parameters = script.type_parameters(node);
            let parameters = script.b.list(&parameters);
            let body = script.annotation(node.field("value"));
            script.b.add(Expr::Alias { parameters, body })
        });
        self.b.leave(outer);
        let value = self.b.add(Expr::Named { def, value });
        self.bind_type(name.text(), value);
    }
}
