//! Statements, for the variables that they declare, and initialisers.

use super::Unit;
use super::classes::field_at;
use super::masking::is_upper;
use super::types::{plain_name, split_path};
use crate::builder::{Exprs, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Operand, Role, Space, Wire, WireKind};

impl<'t> Unit<'t> {
    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            "declaration" | "parameter_declaration" => self.locals(node),
            "for_range_loop" => self.in_scope(ScopeKind::Locals, |unit| {
                let base = unit.type_of(node.field("type"));
                let range = unit.optional(node.field("right"));
                let declared = unit.declared(base, node.field("declarator"));
                let value = if base == ExprId::UNKNOWN { unit.b.wrap(range, Expr::Element) } else { declared.value };
                if let Some(name) = declared.name {
                    unit.declare_names(name, value);
                }
                if let Some(body) = node.field("body") {
                    unit.statement(body);
                }
            }),
            "return_statement" => {
                let value = self.optional(node.first());
                self.b.returns(value);
            }
            "catch_clause" => {
                let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
                self.block_of(node);
                self.b.in_handler = was_in_handler;
            }
            "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "switch_statement" => {
                self.block_of(node)
            }
            "type_definition"
            | "alias_declaration"
            | "using_declaration"
            | "namespace_alias_definition"
            | "struct_specifier"
            | "class_specifier"
            | "enum_specifier" => self.declaration(node),
            // A loop that a macro makes may be taken for a function.
            "function_definition" if self.b.in_function() => {
                if let Some(body) = node.field("body") {
                    self.statement(body);
                }
            }
            "function_definition" => self.declaration(node),
            kind if kind.ends_with("_statement")
                || matches!(kind, "else_clause" | "condition_clause" | "parameter_list" | "ERROR") =>
            {
                for inner in node.children() {
                    self.statement(inner);
                }
            }
            _ => _ = self.expr(node),
        }
    }

    fn block_of(&mut self, node: Node<'t>) {
        let holders = self.b.holders_mark();
        self.in_scope(ScopeKind::Locals, |unit| node.children().for_each(|inner| unit.statement(inner)));
        self.b.drop_holders(holders);
    }

    fn locals(&mut self, node: Node<'t>) {
        let base = self.type_of(node.field("type"));
        for declarator in node.fields("declarator") {
            let declared = self.declared(base, Some(declarator));
            let value = match declared.function {
                // `Lock lock(mutex);` reads as a prototype.
                Some(head) if self.is_cpp => {
                    let arguments: Exprs = head.items("parameters").map(|it| self.parameter_as_argument(it)).collect();
                    self.construct(node, declared.value, &arguments);
                    declared.value
                }
                Some(_) => continue,
                None => self.initialise(node, declarator.field("value").or(node.field("value")), declared.value),
            };
            if let Some(name) = declared.name {
                self.declare_names(name, value);
            }
        }
    }

    fn parameter_as_argument(&mut self, parameter: Node<'t>) -> ExprId {
        let Some(name) = parameter.field("type") else { return ExprId::UNKNOWN };
        let Some(head) = parameter.field("declarator").filter(|it| it.kind() == "abstract_function_declarator") else {
            return self.name(name);
        };
        let arguments: Exprs = head.items("parameters").map(|it| self.parameter_as_argument(it)).collect();
        let callee = self.b.local(name.text()).unwrap_or_else(|| self.path(name, Space::Callable));
        let call = self.b.call(callee, &arguments, &[]);
        self.b.refer(Role::Call, call, plain_name(split_path(name).1));
        call
    }

    /// One name, or those of `auto [key, value]`.
    fn declare_names(&mut self, name: Node<'t>, value: ExprId) {
        if name.kind() != "structured_binding_declarator" {
            return self.b.declare_local(name.text(), value);
        }
        for (position, name) in name.children().enumerate() {
            let part = self.b.add(Expr::Member { object: value, name: field_at(position), space: Space::Field });
            self.b.declare_local(name.text(), part);
        }
    }

    /// Gives the type of the variable that a declaration gives this value.
    pub(super) fn initialise(&mut self, declaration: Node<'t>, value: Option<Node<'t>>, declared: ExprId) -> ExprId {
        let Some(value) = value else { return declared };
        let given = match value.kind() {
            "argument_list" => {
                let arguments: Exprs = value.children().map(|it| self.expr(it)).collect();
                self.construct(declaration, declared, &arguments);
                arguments.first().copied().unwrap_or(ExprId::UNKNOWN)
            }
            "initializer_list" => {
                let is_after_sign =
                    self.b.tree.text(declaration.range().start..value.range().start).trim_end().ends_with('=');
                let arguments = self.fill(value, declared);
                if !is_after_sign && !arguments.is_empty() {
                    self.construct(declaration, declared, &arguments);
                }
                ExprId::UNKNOWN
            }
            _ => self.expr(value),
        };
        if declared == ExprId::UNKNOWN { given } else { declared }
    }

    /// The call of a constructor that a declaration writes.
    fn construct(&mut self, declaration: Node<'t>, declared: ExprId, arguments: &[ExprId]) {
        let (Some(written), Expr::Type { target, .. }) = (declaration.field("type"), self.b.facts.expr(declared))
        else {
            return;
        };
        if !matches!(self.b.facts.expr(target), Expr::Builtin(_)) {
            let call = self.b.call(target, arguments, &[]);
            self.b.refer(Role::Call, call, plain_name(split_path(written).1));
        }
    }

    /// Walks `{ .read = read_file, … }` for a value of this type, and gives its items.
    pub(super) fn fill(&mut self, list: Node<'t>, whole: ExprId) -> Exprs {
        let mut items = Exprs::new();
        for (position, item) in list.children().enumerate() {
            let value = item.field("value").filter(|_| item.kind() == "initializer_pair").unwrap_or(item);
            let is_wanted = value.kind() == "initializer_list" || may_be_function(value);
            let mut part = whole;
            for designator in item.fields("designator") {
                part = self.designated(part, designator);
            }
            if item.field("designator").is_none() && is_wanted {
                part = self.part_at(whole, position);
            }
            items.push(if value.kind() == "initializer_list" {
                self.fill(value, part);
                part
            } else {
                self.store(part, value)
            });
        }
        items
    }

    fn designated(&mut self, whole: ExprId, designator: Node<'t>) -> ExprId {
        let name = designator.first().unwrap_or(designator);
        if name.kind() != "field_identifier" {
            self.expr(name);
            return self.b.index(whole, None);
        }
        let field = self.b.member(whole, name.text());
        self.b.refer(Role::Write, field, name);
        field
    }

    fn part_at(&mut self, whole: ExprId, position: usize) -> ExprId {
        if whole == ExprId::UNKNOWN {
            return whole;
        }
        let field = self.b.add(Expr::Member { object: whole, name: field_at(position), space: Space::Field });
        let element = self.b.index(whole, None);
        self.b.either(field, element)
    }

    /// A function that is stored in a field is one of those that a call of the field may run.
    pub(super) fn store(&mut self, field: ExprId, written: Node<'t>) -> ExprId {
        let value = self.expr(written);
        let name = written.field("argument").unwrap_or(written);
        if may_be_function(written) && field > ExprId::PRIMITIVE && self.b.local(name.text()).is_none() {
            let holder = Operand::value(field);
            let target = Operand::value(self.path(name, Space::Value));
            self.b
                .facts
                .wires
                .push(Wire { holder, target, ..Wire::new(WireKind::Fills, written.line(), "", "", None) }.into());
        }
        value
    }
}

fn may_be_function(value: Node) -> bool {
    let name = value.field("argument").filter(|_| value.kind() == "pointer_expression").unwrap_or(value);
    matches!(name.kind(), "identifier" | "qualified_identifier") && !is_upper(name.text())
}
