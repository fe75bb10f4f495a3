//! Expressions.

use super::functions::Naming;
use super::{Hint, Script, is_function, unquoted, unwrapped};
use crate::builder::{Exprs, Narrowing};
use crate::tree::Node;
use crate::{Expr, ExprId, List, Name, Role, Space};

impl<'t> Script<'t> {
    /// Walks a node's children for their references alone.
    pub(super) fn walk(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.expr(child, Hint::NONE);
        }
    }

    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        self.hinted(node, Hint::NONE)
    }

    pub(super) fn hinted(&mut self, node: Option<Node<'t>>, hint: Hint) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node, hint))
    }

    pub(super) fn expr(&mut self, node: Node<'t>, hint: Hint) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "member_expression" => self.path(node, Role::Read),
            "call_expression" => self.module_call(node).unwrap_or_else(|| self.call(node, "function", hint)),
            "new_expression" => self.call(node, "constructor", hint),
            "this" => self.b.narrowed("this", self.this.value.unwrap_or(ExprId::UNKNOWN)),
            "super" => self.this.class.map_or(ExprId::UNKNOWN, |class| self.b.add(Expr::Super(class))),
            "null" | "undefined" => ExprId::NOTHING,
            "string" | "number" | "true" | "false" | "regex" => ExprId::PRIMITIVE,
            "template_string" | "unary_expression" | "update_expression" => {
                self.walk(node);
                ExprId::PRIMITIVE
            }
            "arrow_function" | "function_expression" | "generator_function" => {
                self.function(node, Naming::Anonymous, hint, None)
            }
            "class" => self.class(node, None),
            "object" => self.object(node, hint),
            "array" => self.array(node, hint),
            "non_null_expression" => self.asserted(node.first(), hint),
            "parenthesized_expression" | "jsx_expression" => self.hinted(node.first(), hint),
            "sequence_expression" => node.children().fold(ExprId::UNKNOWN, |_, part| self.expr(part, hint)),
            "await_expression" => {
                let value = self.optional(node.first());
                self.b.wrap(value, Expr::Await)
            }
            "as_expression" | "satisfies_expression" => self.cast(node, node.first(), node.children().nth(1), hint),
            "type_assertion" => self.cast(node, node.children().nth(1), node.first().and_then(Node::first), hint),
            "instantiation_expression" => {
                self.type_arguments(node);
                self.optional(node.first())
            }
            "subscript_expression" => self.subscript(node, Role::Read),
            "binary_expression" => self.binary(node, hint),
            "ternary_expression" => {
                let proven = self.condition(node.field("condition"));
                let then = self.assuming(&proven.if_true, node.field("consequence"), hint);
                let otherwise = self.assuming(&proven.if_false, node.field("alternative"), hint);
                self.b.union(&[then, otherwise])
            }
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "yield_expression" => {
                let value = self.optional(node.first());
                if !node.has_token("*") {
                    self.b.yields(value);
                    return ExprId::UNKNOWN;
                }
                let element = self.b.wrap(value, Expr::Element);
                self.b.yields(element);
                // `yield*` gives what the iterator's last result holds.
                let last = ["[Symbol.iterator]", "next"].into_iter().fold(value, |object, method| {
                    let method = self.b.member(object, method);
                    self.b.result_of(method)
                });
                self.b.member(last, "__returned__")
            }
            "jsx_opening_element" | "jsx_self_closing_element" => self.jsx_tag(node),
            "type_annotation" | "type_identifier" | "type_arguments" => self.type_of(node),
            // Statements turn up here inside text that did not parse.
            "ERROR" | "statement_block" => {
                self.statements(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.walk(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// A name or a member that is used in some role, or any other expression.
    pub(super) fn path(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let (value, notable, name) = match (node.kind(), node.field("property")) {
            ("identifier" | "shorthand_property_identifier", _) => {
                let (value, notable) = self.own_exports(node).unwrap_or_else(|| self.b.name(node.text(), Space::Value));
                (value, notable, node)
            }
            ("member_expression", Some(property)) => match self.own_exports(node) {
                Some((exports, _)) => return exports,
                None => {
                    let object = self.optional(node.field("object"));
                    (self.b.member(object, property.text()), object != ExprId::UNKNOWN, property)
                }
            },
            ("subscript_expression", _) => return self.subscript(node, role),
            ("non_null_expression" | "parenthesized_expression" | "instantiation_expression", _) => {
                self.type_arguments(node);
                return node.first().map_or(ExprId::UNKNOWN, |inner| self.path(inner, role));
            }
            _ => return self.expr(node, Hint::NONE),
        };
        if notable || role == Role::Call {
            self.b.refer(role, value, name);
        }
        self.b.narrowed(node.text(), value)
    }

    /// The operand of `!`. The grammar reads `a - b!.c` as `(a - b)!.c`, and `!b!.c` as `(!b)!.c`.
    fn asserted(&mut self, operand: Option<Node<'t>>, hint: Hint) -> ExprId {
        match operand {
            Some(operation) if matches!(operation.kind(), "binary_expression" | "unary_expression") => {
                self.optional(operation.field("left"));
                self.asserted(operation.children().last(), hint)
            }
            _ => self.hinted(operand, hint),
        }
    }

    fn subscript(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let object = self.optional(node.field("object"));
        let key = node.field("index");
        self.optional(key);
        let Some(key) = key.filter(|key| key.kind() == "string" || key.text().starts_with("Symbol.")) else {
            let item = self.b.index(object, key.and_then(|key| key.text().parse().ok()));
            if role == Role::Call {
                self.b.refer_at(role, item, None, node.end_line());
            }
            return item;
        };
        let name =
            if key.kind() == "string" { Name::of(unquoted(key)) } else { Name::of(&format!("[{}]", key.text())) };
        let member = self.b.add(Expr::Member { object, name, space: Space::Value });
        self.b.refer_at(role, member, Some(name), key.line());
        member
    }

    fn call(&mut self, node: Node<'t>, callee_field: &str, hint: Hint) -> ExprId {
        let Some(mut function) = node.field(callee_field) else { return ExprId::UNKNOWN };
        // The grammar reads `await f<T>(x)` as a call of `await f`.
        let is_awaited = function.kind() == "await_expression";
        if is_awaited {
            function = function.first().unwrap_or(function);
        }
        let callee = match function.kind() {
            "super" => {
                let base = self.expr(function, Hint::NONE);
                let class = self.b.wrap(base, Expr::ClassOf);
                self.b.refer(Role::Call, class, function);
                class
            }
            _ => self.path(function, Role::Call),
        };
        let types = self.type_arguments(node);
        let call = self.b.add(Expr::Unknown);
        let was_in_handler = self.b.in_handler;
        self.b.in_handler |= function.field("property").is_some_and(|method| method.text() == "catch");
        let mut arguments: Exprs =
            node.items("arguments").zip(0..).map(|(node, at)| self.argument(node, call, at, hint.expected)).collect();
        if node.child("template_string").is_some() {
            // A tag gets the template's strings first.
            arguments = [ExprId::UNKNOWN].into_iter().collect();
        }
        self.b.in_handler = was_in_handler;
        let loaded = arguments.first().and_then(|&loader| self.lazily_loaded(function, node, loader));
        let arguments = self.b.list(&arguments);
        let types = self.b.list(&types);
        let is_new = callee_field == "constructor";
        self.b.set(
            call,
            if is_new { Expr::New { callee, arguments, types } } else { Expr::Call { callee, arguments, types } },
        );
        loaded.unwrap_or_else(|| if is_awaited { self.b.add(Expr::Await(call)) } else { call })
    }

    /// `lazy(() => import("./Page"))` stands for that module's default export.
    fn lazily_loaded(&mut self, function: Node<'t>, call: Node<'t>, loader: ExprId) -> Option<ExprId> {
        let name = function.field("property").unwrap_or(function).text();
        let imports = || {
            call.items("arguments")
                .next()
                .is_some_and(|loader| is_function(loader) && loader.text().contains("import("))
        };
        (matches!(name, "lazy" | "dynamic" | "loadable" | "defineAsyncComponent") && imports()).then(|| {
            let promise = self.b.result_of(loader);
            let module = self.b.wrap(promise, Expr::Await);
            let default = self.b.member(module, "default");
            self.b.refer_at(Role::Mention, default, None, call.line());
            let component = self.b.either(default, module);
            self.b.inferred(component)
        })
    }

    fn argument(&mut self, node: Node<'t>, call: ExprId, position: u32, result: ExprId) -> ExprId {
        let inner = unwrapped(node);
        let takes_hint = is_function(inner)
            || matches!(inner.kind(), "object" | "array" | "ternary_expression" | "binary_expression");
        let expected = if takes_hint { self.b.add(Expr::Expected { call, position, result }) } else { ExprId::UNKNOWN };
        self.item(node, Hint::passed(expected))
    }

    /// An item of a list, or any element of `...collection`.
    fn item(&mut self, node: Node<'t>, hint: Hint) -> ExprId {
        if node.kind() != "spread_element" {
            return self.expr(node, hint);
        }
        let collection = self.optional(node.first());
        self.b.wrap(collection, Expr::Element)
    }

    fn array(&mut self, node: Node<'t>, hint: Hint) -> ExprId {
        let hint = Hint { expected: self.b.wrap(hint.expected, Expr::Element), ..hint };
        let items: Exprs = node.children().map(|item| self.item(item, hint)).collect();
        if (2..=8).contains(&items.len()) && node.child("spread_element").is_none() {
            return self.b.several(&items, Expr::Tuple);
        }
        let element = self.b.union(&items);
        self.b.builtin("Array", &[element])
    }

    fn cast(&mut self, node: Node<'t>, value: Option<Node<'t>>, to: Option<Node<'t>>, hint: Hint) -> ExprId {
        let Some(to) = to else { return self.hinted(value, hint) };
        let to = self.type_of(to);
        if node.kind() == "satisfies_expression" {
            return self.hinted(value, Hint::declared(to));
        }
        let value = self.hinted(value, Hint::passed(to));
        let value = self.b.inferred(value);
        self.b.either(to, value)
    }

    fn binary(&mut self, node: Node<'t>, hint: Hint) -> ExprId {
        if node.has_token("&&") {
            let proven = self.condition(node.field("left"));
            return self.assuming(&proven.if_true, node.field("right"), hint);
        }
        if node.has_token("||") || node.has_token("??") {
            let sides = [self.hinted(node.field("left"), hint), self.hinted(node.field("right"), hint)];
            return self.b.union(&sides);
        }
        self.walk(node);
        ExprId::PRIMITIVE
    }

    fn assuming(&mut self, proven: &[Narrowing<'t>], node: Option<Node<'t>>, hint: Hint) -> ExprId {
        let mark = self.b.mark();
        self.b.assume(proven);
        let value = self.hinted(node, hint);
        self.b.stop_assuming(mark);
        value
    }

    /// A tag calls its component, unless it is a lower-case element of the page.
    fn jsx_tag(&mut self, node: Node<'t>) -> ExprId {
        let is_component =
            |name: &Node| name.kind() == "member_expression" || !name.text().starts_with(char::is_lowercase);
        let component =
            node.field("name").filter(is_component).map_or(ExprId::UNKNOWN, |name| self.path(name, Role::Call));
        let types = self.type_arguments(node);
        let arguments = List::default();
        let types = self.b.list(&types);
        let call = self.b.wrap(component, |callee| Expr::Call { callee, arguments, types });
        let properties = self.b.wrap(call, |call| Expr::Expected { call, position: 0, result: ExprId::UNKNOWN });
        for attribute in node.fields("attribute") {
            match (attribute.first(), attribute.child("jsx_expression")) {
                (Some(name), value) if properties != ExprId::UNKNOWN && attribute.kind() == "jsx_attribute" => {
                    let expected = self.b.member(properties, name.text());
                    self.b.refer(Role::Mention, expected, name);
                    self.hinted(value, Hint::passed(expected));
                }
                _ => self.walk(attribute),
            }
        }
        ExprId::PRIMITIVE
    }
}
