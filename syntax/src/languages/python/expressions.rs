//! Expressions.

use super::{Python, is_class_name, last_name, last_word};
use crate::builder::{Exprs, ScopeKind, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, MemberUse, Name, Parameter, Role, Space};

impl<'t> Python<'t> {
    /// Walks a node's children for their references alone.
    pub(super) fn walk(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.expr(child);
        }
    }

    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    pub(super) fn expr(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => self.path(node, Role::Read),
            "call" => self.call(node),
            "assignment" => self.assignment(node),
            "none" => ExprId::NOTHING,
            "integer" | "float" | "true" | "false" | "ellipsis" => ExprId::PRIMITIVE,
            "comparison_operator" => {
                let operands: Exprs = node.children().map(|operand| self.expr(operand)).collect();
                if let (Some(&container), true) = (operands.last(), node.text().contains(" in ")) {
                    self.note_special_method(container, "__contains__", node);
                }
                ExprId::PRIMITIVE
            }
            "string" | "concatenated_string" | "not_operator" | "unary_operator" => {
                self.walk(node);
                ExprId::PRIMITIVE
            }
            "parenthesized_expression" => self.optional(node.first()),
            "await" => {
                let value = self.optional(node.first());
                self.b.wrap(value, Expr::Await)
            }
            "subscript" => self.subscript(node),
            "boolean_operator" => self.boolean(node),
            "binary_operator" => self.binary(node),
            "conditional_expression" => self.conditional(node),
            "tuple" | "expression_list" => {
                let items = self.items(node);
                self.b.several(&items, Expr::Tuple)
            }
            "list" | "set" => {
                let items = self.items(node);
                let element = self.b.union(&items);
                self.b.builtin(node.kind(), &[element])
            }
            "dictionary" => {
                let (keys, values): (Exprs, Exprs) = node.children().map(|entry| self.entry(entry)).unzip();
                let arguments = [self.b.union(&keys), self.b.union(&values)];
                self.b.builtin("dict", &arguments)
            }
            "list_comprehension" => self.comprehension(node, "list"),
            "set_comprehension" => self.comprehension(node, "set"),
            "generator_expression" => self.comprehension(node, "Iterator"),
            "dictionary_comprehension" => self.comprehension(node, "dict"),
            "lambda" => self.lambda(node, ExprId::UNKNOWN),
            "keyword_argument" => self.optional(node.field("value")),
            "named_expression" => {
                let value = self.optional(node.field("value"));
                if let Some(name) = node.field("name") {
                    self.assign_to(name, value, node);
                }
                value
            }
            "augmented_assignment" => {
                self.walk(node);
                self.extend_all(node);
                ExprId::UNKNOWN
            }
            "yield" => {
                let value = self.optional(node.first());
                let value = if node.has_token("from") { self.b.wrap(value, Expr::Element) } else { value };
                self.b.yields(value);
                ExprId::UNKNOWN
            }
            // Statements turn up here inside text that did not parse.
            "ERROR" | "block" => {
                self.block(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.walk(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// A name or an attribute that is used in some role, or any other expression.
    pub(super) fn path(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let Some(name) = last_name(node) else { return self.expr(node) };
        let (value, notable) = match node.field("object") {
            None => self.b.name(name.text(), Space::Value),
            Some(written) => {
                let object = self.expr(written);
                self.note_member_use(written, object, name, role);
                (self.attribute(object, name.text()), object != ExprId::UNKNOWN)
            }
        };
        if notable || role == Role::Call {
            self.b.refer(role, value, name);
        }
        self.b.narrowed(node.text(), value)
    }

    fn note_member_use(&mut self, receiver: Node<'t>, object: ExprId, name: Node<'t>, role: Role) {
        if matches!(role, Role::Call | Role::Read) && object != ExprId::PRIMITIVE {
            self.b.facts.member_uses.push(MemberUse {
                owner: self.b.owner,
                line: name.line(),
                object,
                receiver: Name::of(last_word(receiver).trim_start_matches('_')),
                name: Name::of(name.text()),
                is_call: role == Role::Call,
            });
        }
    }

    /// Records that an operator or a loop runs this special method of a value.
    pub(super) fn note_special_method(&mut self, object: ExprId, name: &str, at: Node<'t>) {
        if object > ExprId::PRIMITIVE {
            let method = self.b.member(object, name);
            self.b.refer_at(Role::Mention, method, None, at.line());
        }
    }

    fn attribute(&mut self, object: ExprId, name: &str) -> ExprId {
        if name == "__class__" { self.b.add(Expr::ClassOf(object)) } else { self.b.member(object, name) }
    }

    /// The value of a `dotted_name` in a pattern.
    pub(super) fn dotted(&mut self, node: Node<'t>) -> ExprId {
        let value = node.children().fold(None, |object, part| {
            let value = match object {
                None => self.b.name(part.text(), Space::Value).0,
                Some(object) => self.b.member(object, part.text()),
            };
            self.b.refer(Role::Mention, value, part);
            Some(value)
        });
        value.unwrap_or(ExprId::UNKNOWN)
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(function) = node.field("function") else { return ExprId::UNKNOWN };
        if let Some(value) = self.special_call(function, node) {
            return value;
        }
        let generic =
            function.field("value").filter(|&class| function.kind() == "subscript" && is_class_name(last_word(class)));
        let types: Exprs = function
            .fields("subscript")
            .filter(|_| generic.is_some())
            .map(|argument| self.annotation(argument))
            .collect();
        let function = generic.unwrap_or(function);
        let callee = self.path(function, Role::Call);
        if function.kind() == "subscript" {
            self.b.refer_at(Role::Call, callee, None, function.end_line());
        }
        let call = self.b.add(Expr::Unknown);
        let arguments: Exprs = match node.field("arguments") {
            Some(only) if only.kind() == "generator_expression" => [self.expr(only)].into_iter().collect(),
            _ => node.items("arguments").zip(0..).map(|(argument, at)| self.argument(argument, call, at)).collect(),
        };
        self.note_added_element(function, &arguments);
        self.note_filled_fields(function, callee, node);
        let arguments = self.b.list(&arguments);
        let types = self.b.list(&types);
        // Of outside code, only its capital says that a call constructs, and so gives nothing of ours.
        let constructs = last_word(function).starts_with(char::is_uppercase);
        self.b.set(
            call,
            if constructs { Expr::New { callee, arguments, types } } else { Expr::Call { callee, arguments, types } },
        );
        call
    }

    /// `Order(total=1)` sets that field, if the class has one.
    fn note_filled_fields(&mut self, function: Node<'t>, class: ExprId, call: Node<'t>) {
        let keywords = call.items("arguments").filter(|argument| argument.kind() == "keyword_argument");
        for name in keywords.filter(|_| is_class_name(last_word(function))).filter_map(|keyword| keyword.field("name"))
        {
            let field = self.b.member(class, name.text());
            self.b.refer(Role::Mention, field, name);
        }
    }

    fn argument(&mut self, node: Node<'t>, call: ExprId, position: u32) -> ExprId {
        let keyword = node.field("name").filter(|_| node.kind() == "keyword_argument");
        let value = match keyword.and(node.field("value")).unwrap_or(node) {
            lambda if lambda.kind() == "lambda" => {
                let expected = self.b.add(Expr::Expected { call, position, result: ExprId::UNKNOWN });
                self.lambda(lambda, expected)
            }
            other => self.expr(other),
        };
        keyword.map_or(value, |name| self.b.add(Expr::Keyword { name: Name::of(name.text()), value }))
    }

    /// Calls that the language gives a meaning of their own.
    fn special_call(&mut self, function: Node<'t>, call: Node<'t>) -> Option<ExprId> {
        let mut arguments = call.items("arguments");
        let is_bare = function.kind() == "identifier";
        match (last_word(function), arguments.next(), arguments.next()) {
            ("super", ..) if is_bare => {
                let shape = self.classes.last()?.shape;
                Some(self.b.add(Expr::Super(shape)))
            }
            ("type", Some(only), None) if is_bare => {
                let instance = self.expr(only);
                Some(self.b.add(Expr::ClassOf(instance)))
            }
            ("cast", Some(declared), Some(value)) if self.is_from_typing(function) => {
                let declared = self.annotation(declared);
                let value = self.expr(value);
                let value = self.b.inferred(value);
                Some(self.b.either(declared, value))
            }
            ("TypeVar" | "ParamSpec", ..) => {
                let is_bound = |argument: &Node| argument.field("name").is_some_and(|name| name.text() == "bound");
                let bound = call.items("arguments").find(is_bound).and_then(|argument| argument.field("value"));
                let bound = bound.map_or(ExprId::UNKNOWN, |bound| self.annotation(bound));
                Some(self.b.add(Expr::TypeParameter { bound, default: ExprId::UNKNOWN }))
            }
            _ => None,
        }
    }

    fn is_from_typing(&self, function: Node<'t>) -> bool {
        self.typing_names.contains(&function.field("object").unwrap_or(function).text())
    }

    fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let object = self.optional(node.field("value"));
        for key in node.fields("subscript") {
            self.expr(key);
        }
        self.note_special_method(object, if node.role() == "left" { "__setitem__" } else { "__getitem__" }, node);
        match node.field("subscript") {
            Some(key) if key.kind() == "slice" => object,
            key => self.b.index(object, key.and_then(|key| key.text().parse().ok())),
        }
    }

    fn boolean(&mut self, node: Node<'t>) -> ExprId {
        if node.has_token("and") {
            let proven = self.condition(node.field("left"));
            return self.assuming(&proven.if_true, node.field("right"));
        }
        let sides = [self.optional(node.field("left")), self.optional(node.field("right"))];
        self.b.union(&sides)
    }

    fn assuming(&mut self, proven: &[crate::builder::Narrowing<'t>], node: Option<Node<'t>>) -> ExprId {
        let mark = self.b.mark();
        self.b.assume(proven);
        let value = self.optional(node);
        self.b.stop_assuming(mark);
        value
    }

    /// An operator nearly always gives the type of its left side.
    fn binary(&mut self, node: Node<'t>) -> ExprId {
        let (left, _) = (self.optional(node.field("left")), self.optional(node.field("right")));
        self.b.inferred(left)
    }

    fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = node.children();
        let then = parts.next();
        let proven = self.condition(parts.next());
        let sides = [self.assuming(&proven.if_true, then), self.assuming(&proven.if_false, parts.next())];
        self.b.union(&sides)
    }

    fn items(&mut self, node: Node<'t>) -> Exprs {
        let item = |item: Node<'t>| match item.kind() {
            "list_splat" => {
                let collection = self.optional(item.first());
                self.b.wrap(collection, Expr::Element)
            }
            _ => self.expr(item),
        };
        node.children().map(item).collect()
    }

    fn entry(&mut self, node: Node<'t>) -> (ExprId, ExprId) {
        if node.kind() == "pair" {
            return (self.optional(node.field("key")), self.optional(node.field("value")));
        }
        let spread = self.optional(node.first());
        (self.b.wrap(spread, Expr::Element), self.b.index(spread, None))
    }

    fn comprehension(&mut self, node: Node<'t>, container: &str) -> ExprId {
        let mark = self.b.mark();
        self.b.open_scope(ScopeKind::Block);
        for clause in node.children() {
            match clause.kind() {
                "for_in_clause" => self.loop_variable(clause),
                "if_clause" => {
                    let proven = self.condition(clause.first());
                    self.b.assume(&proven.if_true);
                }
                _ => {}
            }
        }
        let arguments = match node.field("body") {
            Some(pair) if container == "dict" => self.entry(pair).into(),
            body => [self.optional(body), ExprId::UNKNOWN],
        };
        self.b.close_scope();
        self.b.stop_assuming(mark);
        self.b.builtin(container, &arguments)
    }

    fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let mut signature = Signature::new(None);
        for parameter in node.items("parameters") {
            self.optional(parameter.field("value"));
        }
        self.b.open_function();
        for (position, parameter) in node.items("parameters").enumerate() {
            let name = parameter.first().unwrap_or(parameter).text();
            let value = self.b.parameter_of(expected, position);
            self.b.bind_local(name, Space::Value, value);
            signature.parameters.push(Parameter {
                name: Name::of(name),
                declared: ExprId::UNKNOWN,
                optional: true,
                rest: false,
            });
        }
        let value = self.optional(node.field("body"));
        self.b.returns(value);
        signature.returns = self.b.close_function().returned;
        self.b.function(signature)
    }
}
