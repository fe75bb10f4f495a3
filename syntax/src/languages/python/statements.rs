//! Statements, and the flow of control through them.

use super::{Python, last_word};
use crate::builder::{Branch, Exprs, Narrowings};
use crate::tree::Node;
use crate::{Expr, ExprId};

impl<'t> Python<'t> {
    /// Returns whether the block always leaves by a jump.
    pub(super) fn block(&mut self, block: Node<'t>) -> bool {
        block.children().fold(false, |_, statement| self.statement(statement))
    }

    fn body(&mut self, node: Node<'t>, field: &str) -> bool {
        node.field(field).is_some_and(|block| self.block(block))
    }

    /// Returns whether the statement always jumps.
    pub(super) fn statement(&mut self, node: Node<'t>) -> bool {
        match node.kind() {
            "function_definition" => self.function(node, node),
            "class_definition" => self.class(node, node),
            "decorated_definition" => match node.field("definition") {
                Some(class) if class.kind() == "class_definition" => self.class(class, node),
                Some(function) => self.function(function, node),
                None => {}
            },
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => self.b.import_statements.push(node.range()),
            "if_statement" => return self.if_statement(node),
            "for_statement" | "while_statement" => self.loop_statement(node),
            "try_statement" => self.try_statement(node),
            "with_statement" => return self.with_statement(node),
            "match_statement" => self.match_statement(node),
            "type_alias_statement" => self.type_alias(node),
            "global_statement" | "nonlocal_statement" => self.outer_names.extend(node.children().map(Node::text)),
            "assert_statement" => {
                let proven = self.condition(node.first());
                for message in node.children().skip(1) {
                    self.expr(message);
                }
                self.b.assume(&proven.if_true);
            }
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.expr(value));
                self.b.returns(value);
                return true;
            }
            "raise_statement" | "continue_statement" => {
                self.walk(node);
                return true;
            }
            _ => self.walk(node),
        }
        false
    }

    fn if_statement(&mut self, node: Node<'t>) -> bool {
        let start = self.b.mark();
        let mut branches = Vec::new();
        let mut proven_after = Vec::new();
        let mut has_else = false;
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            has_else = clause.kind() == "else_clause";
            let proven = self.condition(clause.field("condition"));
            let mark = self.b.mark();
            self.b.assume(&proven.if_true);
            let was_types_only = self.b.types_only;
            self.b.types_only |= clause.field("condition").is_some_and(|test| last_word(test) == "TYPE_CHECKING");
            let jumps = self.body(clause, if has_else { "body" } else { "consequence" });
            self.b.types_only = was_types_only;
            let branch = self.b.end_branch(mark);
            if !jumps {
                branches.push(branch);
            } else if branches.is_empty() {
                proven_after.extend_from_slice(&proven.if_false);
            }
            self.b.assume(&proven.if_false);
        }
        self.b.stop_assuming(start);
        self.b.assume(&proven_after);
        branches.extend((!has_else).then(Branch::default));
        self.b.join(&branches);
        branches.is_empty()
    }

    /// Walks a test, and says what it proves.
    pub(super) fn condition(&mut self, node: Option<Node<'t>>) -> Narrowings<'t> {
        let Some(node) = node else { return Narrowings::default() };
        match node.kind() {
            "parenthesized_expression" => self.condition(node.first()),
            "not_operator" => self.condition(node.first()).negated(),
            "boolean_operator" => {
                let is_and = node.has_token("and");
                let left = self.condition(node.field("left"));
                let mark = self.b.mark();
                self.b.assume(if is_and { &left.if_true } else { &left.if_false });
                let right = self.condition(node.field("right"));
                self.b.stop_assuming(mark);
                if is_and { left.and(right) } else { left.or(right) }
            }
            _ => {
                let value = self.expr(node);
                self.type_test(node, value).unwrap_or_default()
            }
        }
    }

    fn type_test(&mut self, call: Node<'t>, value: ExprId) -> Option<Narrowings<'t>> {
        let test = last_word(call.field("function")?);
        let (subject, Expr::Call { arguments, .. }) = (call.items("arguments").next()?, self.b.facts.expr(value))
        else {
            return None;
        };
        let (&[_, tested], "isinstance" | "issubclass") = (self.b.facts.list(arguments), test) else { return None };
        let classes = match self.b.facts.expr(tested) {
            Expr::Tuple(classes) => Exprs::from_slice(self.b.facts.list(classes)),
            _ => [tested].into_iter().collect(),
        };
        let subject = subject.field("name").unwrap_or(subject).text();
        let class = self.b.union(&classes);
        if test == "issubclass" {
            return Some(Narrowings::proving(subject, class));
        }
        let instance = self.b.instance(class, &[]);
        Some(self.b.instance_test(subject, instance))
    }

    fn loop_statement(&mut self, node: Node<'t>) {
        self.loop_variable(node);
        let proven = self.condition(node.field("condition"));
        let mark = self.b.mark();
        self.b.assume(&proven.if_true);
        self.body(node, "body");
        self.b.end_optional(mark);
        if let Some(otherwise) = node.field("alternative") {
            let mark = self.b.mark();
            self.body(otherwise, "body");
            self.b.end_optional(mark);
        }
    }

    pub(super) fn loop_variable(&mut self, node: Node<'t>) {
        if let (Some(target), Some(collection)) = (node.field("left"), node.field("right")) {
            let collection = self.expr(collection);
            self.note_special_method(collection, "__iter__", node);
            let element = self.b.wrap(collection, Expr::Element);
            self.assign_to(target, element, node);
        }
    }

    fn try_statement(&mut self, node: Node<'t>) {
        let start = self.b.mark();
        self.body(node, "body");
        self.b.stop_assuming(start);
        for clause in node.children().filter(|clause| clause.kind() != "block") {
            let mark = self.b.mark();
            let was_in_handler = self.b.in_handler;
            let is_handler = clause.kind() == "except_clause";
            self.b.in_handler |= is_handler;
            for caught in clause.fields("value") {
                self.bind_as(caught, |python, classes| {
                    let one_of = python.b.wrap(classes, Expr::Element);
                    let class = python.b.either(one_of, classes);
                    python.b.instance(class, &[])
                });
            }
            let jumps = clause.child("block").is_some_and(|block| self.block(block));
            self.b.in_handler = was_in_handler;
            match (is_handler, jumps) {
                (true, true) => _ = self.b.end_branch(mark),
                (true, false) => self.b.end_optional(mark),
                (false, _) => {}
            }
        }
    }

    fn with_statement(&mut self, node: Node<'t>) -> bool {
        let is_async = node.has_token("async");
        for item in node.child("with_clause").into_iter().flat_map(Node::children).filter_map(Node::first) {
            let manager = self.bind_as(item, |python, manager| {
                let enter = python.b.member(manager, if is_async { "__aenter__" } else { "__enter__" });
                let entered = python.b.result_of(enter);
                if is_async { python.b.add(Expr::Await(entered)) } else { entered }
            });
            // The source spells out no call, so these are uses.
            for method in if is_async { ["__aenter__", "__aexit__"] } else { ["__enter__", "__exit__"] } {
                let method = self.b.member(manager, method);
                self.b.refer_at(crate::Role::Mention, method, None, item.line());
            }
        }
        self.body(node, "body")
    }

    /// Walks `value` or `value as target`, and returns the value.
    fn bind_as(&mut self, node: Node<'t>, bound: impl FnOnce(&mut Self, ExprId) -> ExprId) -> ExprId {
        let (Some(source), Some(target)) = (node.first(), node.items("alias").next()) else {
            return self.expr(node);
        };
        let value = self.expr(source);
        let bound = bound(self, value);
        self.assign_to(target, bound, node);
        value
    }

    fn match_statement(&mut self, node: Node<'t>) {
        let subject = node.field("subject");
        let value = node.fields("subject").fold(ExprId::UNKNOWN, |_, subject| self.expr(subject));
        let mut branches = vec![Branch::default()];
        for case in node.items("body") {
            let mark = self.b.mark();
            for pattern in case.children().filter(|child| child.kind() == "case_pattern") {
                let matched = self.case_pattern(pattern, value);
                if let Some(subject) = subject
                    && matched != value
                {
                    self.b.assume(&Narrowings::proving(subject.text(), matched).if_true);
                }
            }
            let proven = self.condition(case.items("guard").next());
            self.b.assume(&proven.if_true);
            self.body(case, "consequence");
            branches.push(self.b.end_branch(mark));
        }
        self.b.join(&branches);
    }

    /// Binds a pattern's captures, and returns what a value that matches it is.
    fn case_pattern(&mut self, node: Node<'t>, value: ExprId) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            ("case_pattern", Some(only)) => self.case_pattern(only, value),
            ("as_pattern", Some(inner)) => {
                let matched = self.case_pattern(inner, value);
                for name in parts {
                    self.assign_to(name, matched, node);
                }
                matched
            }
            ("class_pattern", Some(class)) => {
                let class = self.dotted(class);
                let instance = self.b.instance(class, &[]);
                for argument in parts {
                    self.case_pattern(argument, instance);
                }
                instance
            }
            ("keyword_pattern", Some(field)) => {
                let field = self.b.member(value, field.text());
                for pattern in parts {
                    self.case_pattern(pattern, field);
                }
                value
            }
            ("dotted_name", Some(name)) if parts.next().is_none() => {
                self.assign_to(name, ExprId::UNKNOWN, node);
                value
            }
            ("dotted_name", _) => {
                self.dotted(node);
                value
            }
            _ => {
                for inner in node.children() {
                    self.case_pattern(inner, ExprId::UNKNOWN);
                }
                value
            }
        }
    }
}
