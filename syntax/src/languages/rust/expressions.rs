//! Expressions. Each is given the type that its surroundings expect, which a closure's parameters come from.

use super::Rust;
use crate::builder::{Exprs, ScopeKind};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Role, Space};

/// Whether a callee may be as `Default::default` is, which leaves its type to what is expected of it.
fn may_name_trait(callee: Node) -> bool {
    let Some(path) = callee.field("path") else { return false };
    let qualifier = path.field("name").unwrap_or(path);
    qualifier.kind() == "identifier" && qualifier.text() != "Self" && qualifier.text().starts_with(char::is_uppercase)
}

impl<'t> Rust<'t> {
    fn walk(&mut self, node: Node<'t>) -> Exprs {
        node.children().filter(|child| child.kind() != "attribute_item").map(|it| self.optional(Some(it))).collect()
    }

    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        self.hinted(node, ExprId::UNKNOWN)
    }

    pub(super) fn hinted(&mut self, node: Option<Node<'t>>, expected: ExprId) -> ExprId {
        let Some(node) = node else { return ExprId::UNKNOWN };
        match node.kind() {
            "identifier" | "self" if let Some(local) = self.b.local(node.text()) => local,
            "identifier" | "scoped_identifier" => self.path(node, Space::Value, Role::Read),
            "generic_function" => self.optional(node.field("function")),
            "field_expression" => self.field(node),
            "call_expression" => self.call(node, expected),
            "struct_expression" => self.literal(node),
            "macro_invocation" => self.expression_macro(node),
            "closure_expression" => self.closure(node, expected),
            "block" | "ERROR" | "source_file" => self.block(node, expected),
            "let_declaration" | "let_condition" => self.binding(node),
            "if_expression" | "while_expression" => {
                let then = self.in_scope(ScopeKind::Locals, |rust| {
                    rust.optional(node.field("condition"));
                    rust.hinted(node.field("consequence").or(node.field("body")), expected)
                });
                let otherwise = node.field("alternative").map_or(ExprId::NOTHING, |it| self.hinted(Some(it), expected));
                self.b.either_of(&[then, otherwise])
            }
            "for_expression" => self.in_scope(ScopeKind::Locals, |rust| {
                let collection = rust.optional(node.field("value"));
                let element = rust.b.wrap(collection, Expr::Element);
                if let Some(pattern) = node.field("pattern") {
                    rust.bind_pattern(pattern, element);
                }
                rust.optional(node.field("body"));
                ExprId::NOTHING
            }),
            "match_expression" => self.match_expression(node, expected),
            "return_expression" => {
                let value = self.hinted(node.first(), self.result);
                self.returned.push(value);
                ExprId::NOTHING
            }
            "reference_expression"
            | "parenthesized_expression"
            | "unsafe_block"
            | "async_block"
            | "const_block"
            | "else_clause"
            | "unary_expression" => self.hinted(node.children().last(), expected),
            "try_expression" => {
                let fallible = self.optional(node.first());
                self.note_conversion(fallible, node);
                self.b.member(fallible, "__try__")
            }
            "await_expression" => {
                let future = self.optional(node.first());
                self.b.wrap(future, Expr::Await)
            }
            "type_cast_expression" => {
                self.optional(node.field("value"));
                self.type_of(node.field("type"))
            }
            "assignment_expression" => self.assignment(node),
            "index_expression" => match self.walk(node)[..] {
                [items, _] if node.child("range_expression").is_some() => items,
                [items, ..] => self.b.index(items, None),
                _ => ExprId::UNKNOWN,
            },
            "tuple_expression" => {
                let items = self.walk(node);
                self.b.several(&items, Expr::Tuple)
            }
            "array_expression" | "range_expression" => {
                let first = self.walk(node).first().copied().unwrap_or(ExprId::UNKNOWN);
                let name = match node.kind() {
                    "array_expression" => "Array",
                    _ if node.has_token("..=") => "RangeInclusive",
                    _ => "Range",
                };
                self.b.builtin(name, &[first])
            }
            "binary_expression" => {
                let operands = self.walk(node);
                let keeps_type = ["+", "-", "*", "/", "|", "&"].iter().any(|operator| node.has_token(operator));
                operands.first().copied().filter(|_| keeps_type).unwrap_or_else(|| self.b.foreign("bool"))
            }
            "string_literal" | "raw_string_literal" => self.b.foreign("str"),
            "boolean_literal" => self.b.foreign("bool"),
            "break_expression" | "continue_expression" => {
                self.walk(node);
                ExprId::NOTHING
            }
            kind if kind.ends_with("_literal") || kind == "unit_expression" => ExprId::PRIMITIVE,
            _ => {
                self.walk(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// `?` hands its error to `From::from` of the error that the function returns.
    fn note_conversion(&mut self, fallible: ExprId, at: Node<'t>) {
        if self.result > ExprId::PRIMITIVE {
            let [wanted, given] = [self.result, fallible].map(|result| self.b.member(result, "__error__"));
            let convert = self.b.member_in(wanted, "from", Space::Static);
            let call = self.b.add(Expr::Unknown);
            self.b.set_call(call, convert, &[given], &[]);
            self.b.refer_at(Role::MayCall, call, None, at.end_line());
        }
    }

    fn binding(&mut self, node: Node<'t>) -> ExprId {
        let declared = self.type_of(node.field("type"));
        let value = self.hinted(node.field("value"), declared);
        self.optional(node.field("alternative"));
        // `Vec<_>` leaves the elements to the value.
        let has_hole = node.field("type").is_some_and(|it| it.descendants().any(|part| part.text() == "_"));
        let value = if has_hole { self.b.either_of(&[declared, value]) } else { self.b.either(declared, value) };
        if let Some(pattern) = node.field("pattern") {
            self.bind_pattern(pattern, value);
        }
        ExprId::NOTHING
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let target = self.optional(node.field("left"));
        let value = self.hinted(node.field("right"), target);
        // `let mut best = None` says nothing of what it will hold.
        let is_open = target == ExprId::UNKNOWN
            || matches!(self.b.facts.expr(target), Expr::Free { name, .. } if name == Name::of("None"));
        if let Some(name) = node.field("left")
            && is_open
        {
            self.b.refine_local(name.text(), value);
        }
        ExprId::NOTHING
    }

    fn match_expression(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let subject = self.optional(node.field("value"));
        let arm = |arm: Node<'t>| {
            self.in_scope(ScopeKind::Locals, |rust| {
                let was_in_handler = rust.b.in_handler;
                let pattern = arm.field("pattern");
                rust.b.in_handler |= pattern.is_some_and(|pattern| pattern.text().starts_with("Err("));
                for part in pattern.into_iter().flat_map(Node::children) {
                    if part.role() == "condition" {
                        _ = rust.optional(Some(part))
                    } else {
                        rust.bind_pattern(part, subject)
                    }
                }
                let value = rust.hinted(arm.field("value"), expected);
                rust.b.in_handler = was_in_handler;
                value
            })
        };
        let values: Exprs = node.items("body").map(arm).collect();
        self.b.either_of(&values)
    }

    fn field(&mut self, node: Node<'t>) -> ExprId {
        let (object, Some(name)) = (self.optional(node.field("value")), node.field("field")) else {
            return ExprId::UNKNOWN;
        };
        let field = self.b.member_in(object, name.text(), Space::Field);
        match name.text().parse() {
            Ok(position) => {
                let item = self.b.index(object, Some(position));
                self.b.either(field, item)
            }
            Err(_) => {
                self.b.refer(Role::Read, field, name);
                field
            }
        }
    }

    fn call(&mut self, node: Node<'t>, result: ExprId) -> ExprId {
        let Some(written) = node.field("function") else { return ExprId::UNKNOWN };
        let mut types = self.type_arguments(written);
        if result != ExprId::UNKNOWN && may_name_trait(written) {
            types.push(self.b.add(Expr::Keyword { name: Name::of("Self"), value: result }));
        }
        let function = written.field("function").filter(|_| written.kind() == "generic_function").unwrap_or(written);
        let (callee, name) = match (function.kind(), function.field("field")) {
            ("field_expression", Some(method)) => {
                let receiver = self.optional(function.field("value"));
                (self.b.member(receiver, method.text()), Some(method))
            }
            ("identifier", _) if let Some(local) = self.b.local(function.text()) => (local, Some(function)),
            ("identifier" | "scoped_identifier", _) => {
                let (callee, name) = self.unused_path(function, Space::Value);
                (callee, Some(name))
            }
            _ => (self.optional(Some(function)), None),
        };
        let call = self.b.add(Expr::Unknown);
        let name_text = name.map_or("", Node::text);
        let was_in_handler = self.b.in_handler;
        self.b.in_handler |= matches!(name_text, "map_err" | "inspect_err");
        let argument = |(argument, position): (Node<'t>, u32)| {
            let takes_hint = argument.descendants().take(4).any(|part| part.kind() == "closure_expression")
                || argument.field("function").is_some_and(may_name_trait);
            let expected =
                if takes_hint { self.b.add(Expr::Expected { call, position, result }) } else { ExprId::UNKNOWN };
            self.hinted(Some(argument), expected)
        };
        let arguments: Exprs =
            node.items("arguments").filter(|it| it.kind() != "attribute_item").zip(0..).map(argument).collect();
        self.b.in_handler = was_in_handler;
        self.b.set_call(call, callee, &arguments, &types);
        match name {
            Some(name) => self.b.refer(Role::Call, call, name),
            None => self.b.refer_at(Role::Call, call, None, function.line()),
        }
        if let (Some(receiver), "push" | "push_back", &[item]) = (function.field("value"), name_text, &arguments[..]) {
            self.fill(receiver, item);
        }
        call
    }

    /// A list that starts empty holds what is first pushed onto it.
    fn fill(&mut self, list: Node<'t>, item: ExprId) {
        if let Some(known) =
            self.b.local(list.text()).filter(|&known| !matches!(self.b.facts.expr(known), Expr::Refined { .. }))
        {
            let filled = self.b.builtin("Vec", &[item]);
            let refined = self.b.add(Expr::Refined { value: known, by: filled });
            self.b.refine_local(list.text(), refined);
        }
    }

    fn literal(&mut self, node: Node<'t>) -> ExprId {
        let Some(written) = node.field("name") else { return ExprId::UNKNOWN };
        let types = self.type_arguments(written);
        let (class, name) = self.unused_path(written.field("type").unwrap_or(written), Space::Type);
        let call = self.b.add(Expr::Unknown);
        let mut fields = Exprs::new();
        for initializer in node.items("body") {
            let key = initializer
                .field("field")
                .or(initializer.child("identifier").filter(|_| initializer.kind() != "base_field_initializer"));
            let member = key.map_or(ExprId::UNKNOWN, |key| self.b.member_in(call, key.text(), Space::Field));
            let value = self.hinted(initializer.children().last(), member);
            if let Some(key) = key {
                self.b.refer(Role::Write, member, key);
                fields.push(self.b.add(Expr::Keyword { name: Name::of(key.text()), value }));
            }
        }
        self.b.set_call(call, class, &fields, &types);
        self.b.refer(Role::Call, call, name);
        call
    }
}
