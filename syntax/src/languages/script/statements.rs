//! Statements, and the flow of control through them.

use super::{Hint, Script, unwrapped};
use crate::builder::{Branch, Narrowing, Narrowings, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId};

impl<'t> Script<'t> {
    /// Returns whether the statements always leave by a jump.
    pub(super) fn statements(&mut self, parent: Node<'t>) -> bool {
        parent.children().fold(false, |_, statement| self.statement(statement))
    }

    /// Returns whether the statement always jumps.
    pub(super) fn statement(&mut self, node: Node<'t>) -> bool {
        if self.declaration(node, node) {
            if self.exports_everything {
                self.export_declared(node);
            }
            return false;
        }
        match node.kind() {
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "statement_block" | "switch_body" => return self.in_block(|script| script.statements(node)),
            "if_statement" => return self.if_statement(node),
            "for_in_statement" => self.in_block(|script| script.for_each(node)),
            "for_statement" | "while_statement" | "do_statement" | "switch_statement" | "switch_case"
            | "switch_default" => {
                let mark = self.b.mark();
                let is_case = matches!(node.kind(), "switch_case" | "switch_default");
                _ = if is_case { self.statements(node) } else { self.in_block(|script| script.statements(node)) };
                self.b.end_optional(mark);
            }
            "catch_clause" => self.in_block(|script| script.catch(node)),
            "try_statement" | "finally_clause" | "labeled_statement" | "expression_statement" => {
                _ = self.statements(node)
            }
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.expr(value, self.expected_result));
                self.b.returns(value);
                return true;
            }
            "throw_statement" | "continue_statement" => {
                self.walk(node);
                return true;
            }
            _ => _ = self.expr(node, Hint::NONE),
        }
        false
    }

    /// Returns whether the node is a declaration. `whole` is it with its `export`.
    pub(super) fn declaration(&mut self, node: Node<'t>, whole: Node<'t>) -> bool {
        match node.kind() {
            "lexical_declaration" | "variable_declaration" => self.variables(node, whole),
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.function_declaration(node, whole);
            }
            "class_declaration" | "abstract_class_declaration" => self.class_declaration(node, whole),
            "interface_declaration" => self.interface(node, whole),
            "type_alias_declaration" => self.type_alias(node, whole),
            "enum_declaration" => self.enumeration(node, whole),
            "internal_module" | "module" => self.namespace(node, whole),
            "import_alias" => self.import_alias(node),
            "ambient_declaration" => {
                for inner in node.children() {
                    _ = self.declaration(inner, whole) || self.statements(inner);
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.b.mark();
        self.b.open_scope(ScopeKind::Block);
        let result = walk(self);
        self.b.close_scope();
        self.b.stop_assuming(mark);
        result
    }

    fn if_statement(&mut self, node: Node<'t>) -> bool {
        let proven = self.condition(node.field("condition"));
        let then = self.branch(&proven.if_true, node.field("consequence"));
        let otherwise = self.branch(&proven.if_false, node.items("alternative").next());
        match (&then, &otherwise) {
            (None, Some(_)) => self.b.assume(&proven.if_false),
            (Some(_), None) => self.b.assume(&proven.if_true),
            _ => {}
        }
        let branches: Vec<Branch> = [then, otherwise].into_iter().flatten().collect();
        self.b.join(&branches);
        branches.is_empty()
    }

    /// None if the branch jumps away.
    fn branch(&mut self, proven: &[Narrowing<'t>], body: Option<Node<'t>>) -> Option<Branch> {
        let mark = self.b.mark();
        self.b.assume(proven);
        let jumps = body.is_some_and(|body| self.statement(body));
        Some(self.b.end_branch(mark)).filter(|_| !jumps)
    }

    /// Walks a test, and says what it proves.
    pub(super) fn condition(&mut self, node: Option<Node<'t>>) -> Narrowings<'t> {
        let Some(node) = node else { return Narrowings::default() };
        match node.kind() {
            "parenthesized_expression" => self.condition(node.first()),
            "unary_expression" if node.has_token("!") => self.condition(node.first()).negated(),
            "binary_expression" if node.has_token("&&") || node.has_token("||") => {
                let is_and = node.has_token("&&");
                let left = self.condition(node.field("left"));
                let mark = self.b.mark();
                self.b.assume(if is_and { &left.if_true } else { &left.if_false });
                let right = self.condition(node.field("right"));
                self.b.stop_assuming(mark);
                if is_and { left.and(right) } else { left.or(right) }
            }
            "binary_expression" if node.has_token("instanceof") => {
                let subject = node.field("left");
                let class = node.field("right");
                self.optional(subject);
                let class = self.optional(class);
                let instance = self.b.instance(class, &[]);
                subject.map(|subject| self.b.instance_test(unwrapped(subject).text(), instance)).unwrap_or_default()
            }
            _ => {
                let value = self.expr(node, Hint::NONE);
                let is_path = |argument: &Node| matches!(argument.kind(), "identifier" | "member_expression");
                match node.items("arguments").next().filter(is_path) {
                    Some(subject) => Narrowings::proving(subject.text(), self.b.add(Expr::Guard(value))),
                    None => Narrowings::default(),
                }
            }
        }
    }

    fn for_each(&mut self, node: Node<'t>) {
        let collection = self.optional(node.field("right"));
        let mut element = if node.has_token("of") { self.b.wrap(collection, Expr::Element) } else { ExprId::PRIMITIVE };
        if node.has_token("await") {
            element = self.b.wrap(element, Expr::Await);
        }
        if let Some(pattern) = node.field("left") {
            self.bind_pattern(pattern, element, self.b.scope());
        }
        let mark = self.b.mark();
        node.field("body").map(|body| self.statement(body));
        self.b.end_optional(mark);
    }

    fn catch(&mut self, node: Node<'t>) {
        let mark = self.b.mark();
        let was_in_handler = std::mem::replace(&mut self.b.in_handler, true);
        if let Some(pattern) = node.field("parameter") {
            self.bind_pattern(pattern, ExprId::UNKNOWN, self.b.scope());
        }
        node.field("body").map(|body| self.statement(body));
        self.b.in_handler = was_in_handler;
        self.b.end_optional(mark);
    }
}
