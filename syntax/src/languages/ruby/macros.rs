//! The calls with no receiver that declare something: attributes, aliases, visibility, requires and tests.

use super::{Ruby, arguments, literal, literals, option};
use crate::builder::Signature;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Name, Role, Space};

impl<'t> Ruby<'t> {
    /// None if it is an ordinary call.
    pub(super) fn call_of_macro(&mut self, node: Node<'t>, name: Node<'t>) -> Option<ExprId> {
        let first = arguments(node).next();
        let is_in_class = self.place.class.is_some() && self.place.method.is_none();
        match name.text() {
            "require" | "require_relative" | "require_dependency" => self.require(node, name.text(), literal(first?)?),
            "described_class" => return Some(self.described),
            "describe" | "context"
                if let Some(class) = first.filter(|it| matches!(it.kind(), "constant" | "scope_resolution")) =>
            {
                self.describe(node, class)
            }
            "let" | "let!" | "subject" if node.field("block").is_some() => {
                self.memoised(node, first.and_then(literal).unwrap_or("subject"))
            }
            _ if !is_in_class => return None,
            // The class has taken these as its bases.
            "include" | "prepend" | "extend" if self.b.owner == self.b.parent && !self.place.defines_static => {}
            "private" | "protected" | "public" => self.visibility(node, name.text() != "public"),
            "attr_reader" | "attr_writer" | "attr_accessor" => {
                self.attributes(node, name.text(), self.place.defines_static)
            }
            "cattr_accessor" | "mattr_accessor" | "cattr_reader" | "class_attribute" => {
                self.attributes(node, name.text(), true)
            }
            "alias_method" => return Some(self.alias(first, arguments(node).nth(1), node)),
            "delegate" => self.delegate(node),
            "define_method" => self.method_of_block(node, first?, literal(first?)?, node.field("block")?),
            "test" => self.test_case(node, first?, literal(first?)?, node.field("block")?),
            _ => self.call_of_rails(node, name)?,
        }
        Some(ExprId::PRIMITIVE)
    }

    fn require(&mut self, node: Node<'t>, method: &str, path: &str) {
        let specifier = if method == "require_relative" { format!("./{path}") } else { path.to_owned() };
        let file = self.b.imported_package(&specifier, node.line());
        self.b.import_statements.push(node.range());
        self.b.refer_at(Role::Import, file, None, node.line());
    }

    pub(super) fn describe(&mut self, node: Node<'t>, class: Node<'t>) {
        let class = self.expr(class);
        let outer = std::mem::replace(&mut self.described, class);
        let subject = self.b.instance(class, &[]);
        self.b.bind_local("subject", Space::Value, subject);
        node.field("block").map(|block| self.block(block, ExprId::UNKNOWN));
        self.described = outer;
    }

    /// RSpec's `let(:order) { … }` is as good as a variable.
    fn memoised(&mut self, node: Node<'t>, name: &str) {
        let value = node.field("block").map_or(ExprId::UNKNOWN, |block| self.block(block, ExprId::UNKNOWN));
        let value = self.or_by_its_name(value, name);
        self.b.bind_local(name, Space::Value, value);
    }

    fn visibility(&mut self, node: Node<'t>, is_private: bool) {
        let outer = std::mem::replace(&mut self.place.is_private, is_private);
        for argument in arguments(node) {
            if literal(argument).is_some() {
                self.refer_by_symbol(Role::Mention, self.instance(), argument);
            } else {
                self.expr(argument);
            }
        }
        if node.field("arguments").is_some() {
            self.place.is_private = outer;
        }
    }

    fn attributes(&mut self, node: Node<'t>, method: &str, is_static: bool) {
        for (symbol, name) in arguments(node).filter_map(|it| Some((it, literal(it)?))) {
            let def = self.define(Kind::Property, name, symbol, symbol);
            let outer = std::mem::replace(&mut self.place.is_static, is_static);
            let returns = self.variable_of_object(&format!("@{name}"));
            self.place.is_static = outer;
            if !method.ends_with("writer") {
                self.add_method(name, is_static, Signature { returns, ..Signature::new(Some(def)) });
            }
            if !method.ends_with("reader") {
                self.add_method(&format!("{name}="), is_static, Signature::new(Some(def)));
            }
        }
    }

    /// An alias is another name of one definition.
    pub(super) fn alias(&mut self, new: Option<Node<'t>>, old: Option<Node<'t>>, node: Node<'t>) -> ExprId {
        let [Some(new), Some(old_name)] = [new, old].map(|it| it.map(|it| literal(it).unwrap_or(it.text()))) else {
            return ExprId::UNKNOWN;
        };
        let Some(shape) = self.place.class else { return ExprId::UNKNOWN };
        let space = if self.place.defines_static { Space::Static } else { Space::Value };
        let own = self
            .b
            .find_in(self.b.members_of(shape), Name::of(old_name), space)
            .and_then(|it| self.b.binding(it).current());
        let method = own.unwrap_or_else(|| {
            let parent = self.b.add(Expr::Super(shape));
            self.b.member_in(parent, old_name, space)
        });
        let start = old.map_or(node.range().end, |it| it.range().start + it.text().find(old_name).unwrap_or(0) as u32);
        self.b.refer_to_byte(Role::Mention, method, Name::of(old_name), start);
        self.b.bind_member(shape, Name::of(new), space, method);
        ExprId::PRIMITIVE
    }

    /// `delegate :total, to: :order`.
    fn delegate(&mut self, node: Node<'t>) {
        let Some(target) = option(node, "to") else { return };
        let prefix = option(node, "prefix").and_then(|it| literal(if it.kind() == "true" { target } else { it }));
        for (symbol, name) in arguments(node).flat_map(literals).filter_map(|it| Some((it, literal(it)?))) {
            let name = prefix.map_or(name.to_owned(), |prefix| format!("{prefix}_{name}"));
            let def = self.define(Kind::Method, &name, symbol, symbol);
            let outer = self.b.enter(Some(def));
            let getter = self.refer_by_symbol(Role::Mention, self.instance(), target);
            let object = self.b.result_of(getter);
            let object = self.or_by_its_name(object, literal(target).unwrap_or_default());
            let method = self.refer_by_symbol(Role::Call, object, symbol);
            self.b.leave(outer);
            let returns = self.b.result_of(method);
            self.add_method(&name, self.place.defines_static, Signature { returns, ..Signature::new(Some(def)) });
        }
    }

    fn method_of_block(&mut self, node: Node<'t>, at: Node<'t>, name: &'t str, block: Node<'t>) {
        let def = self.define(Kind::Method, name, at, node);
        let signature = self.body(def, name, self.place.defines_static, block);
        self.add_method(name, self.place.defines_static, signature);
    }

    /// `test "adds up" do` is the method `test_adds_up`.
    fn test_case(&mut self, node: Node<'t>, at: Node<'t>, title: &'t str, block: Node<'t>) {
        let name = format!("test_{}", title.split_whitespace().collect::<Vec<_>>().join("_"));
        let def = self.define(Kind::Method, &name, at, node);
        self.b.definition(def).test = true;
        self.body(def, title, false, block);
    }
}
