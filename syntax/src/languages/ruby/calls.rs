//! Calls. Every use of a member is one, and so is a bare name that no variable has.

use super::classes::last_name;
use super::{Ruby, arguments, literal};
use crate::builder::Exprs;
use crate::pack::lists;
use crate::tree::Node;
use crate::{Expr, ExprId, MemberUse, Name, Role, Space};

/// These hand their block each element of their receiver.
const ITERATORS: &str = "all? any? collect count detect each each_with_index each_with_object filter filter_map find find_all \
    find_each flat_map group_by index_by map max_by min_by none? partition reject reverse_each select sort_by sum to_h uniq";
/// These give some of those elements, or their receiver itself.
const KEEPERS: &str =
    "clone compact dup each filter find_all freeze presence reject reverse select sort sort_by take tap to_a uniq";
/// These give one of them.
const PICKERS: &str = "detect find first last max_by min_by pop sample shift";

impl<'t> Ruby<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let receiver = node.field("receiver");
        let name = node.field("method").unwrap_or(node);
        if let Some(value) =
            receiver.is_none_or(|it| it.text() == "RSpec").then(|| self.call_of_macro(node, name)).flatten()
        {
            return value;
        }
        if self.draws_routes(node, name) {
            return ExprId::PRIMITIVE;
        }
        let object = match receiver {
            Some(receiver) => self.expr(receiver),
            None => self.this(),
        };
        let text = name.text();
        let callee = match (text, self.place.class.zip(self.place.method)) {
            ("new", _) => object,
            ("class", _) if receiver.is_some() => return self.b.wrap(object, Expr::ClassOf),
            ("super", Some((shape, (method, _)))) => {
                let parent = self.b.add(Expr::Super(shape));
                self.b.member_in(parent, method, if self.place.is_static { Space::Static } else { Space::Value })
            }
            _ if receiver.is_none() && self.b.find(&format!("{text}()"), Space::Value).is_some() => {
                self.b.name(&format!("{text}()"), Space::Value).0
            }
            _ => self.b.member(object, text),
        };
        // The call of a class is written at its name.
        let at = receiver.filter(|it| text == "new" && matches!(it.kind(), "constant" | "scope_resolution"));
        self.b.refer_as(Role::Call, callee, Some(Name::of(at.map_or(text, |it| last_name(it).text()))), name);
        self.note_use(receiver, object, name);
        let outer_verb = self.link_view(node, name);
        let given = self.given_to_block(object, text);
        let values: Exprs = node.items("arguments").map(|argument| self.argument(argument, given)).collect();
        let of_block = node.field("block").map(|block| self.block(block, given));
        self.verb = outer_verb;
        self.name_by_symbol(node, object, text);
        let result = self.b.call(callee, &values, &[]);
        match (text, of_block) {
            ("new", _) => self.b.as_construction(result),
            ("raise" | "fail", _) => ExprId::NOTHING,
            ("map" | "collect" | "filter_map", Some(element)) => self.b.builtin("Array", &[element]),
            _ if lists(KEEPERS, text) => self.b.either(result, object),
            _ if lists(PICKERS, text) => {
                let element = self.b.wrap(object, Expr::Element);
                self.b.either(result, element)
            }
            _ if values.is_empty() => self.or_by_its_name(result, text),
            _ => result,
        }
    }

    fn given_to_block(&mut self, object: ExprId, method: &str) -> ExprId {
        match method {
            "tap" | "then" => object,
            _ if lists(ITERATORS, method) => self.b.wrap(object, Expr::Element),
            _ => ExprId::UNKNOWN,
        }
    }

    /// `&:total` calls a method of what the block is given.
    fn argument(&mut self, node: Node<'t>, given: ExprId) -> ExprId {
        if let Some(symbol) = node.first().filter(|it| node.kind() == "block_argument" && it.kind() == "simple_symbol")
        {
            self.refer_by_symbol(Role::Call, given, symbol);
            return ExprId::UNKNOWN;
        }
        let value = self.expr(node);
        match node.field("key").and_then(literal) {
            Some(key) => self.b.add(Expr::Keyword { name: Name::of(key), value }),
            None => value,
        }
    }

    /// `order.send(:total)` and `method(:total)`.
    fn name_by_symbol(&mut self, node: Node<'t>, object: ExprId, method: &str) {
        let role = match method {
            "send" | "public_send" | "__send__" | "try" => Role::Call,
            "method" | "respond_to?" => Role::Mention,
            _ => return,
        };
        if let Some(symbol) = arguments(node).next() {
            self.refer_by_symbol(role, object, symbol);
        }
    }

    /// Gives the method that a symbol or a string names.
    pub(super) fn refer_by_symbol(&mut self, role: Role, object: ExprId, symbol: Node<'t>) -> ExprId {
        let Some(name) = literal(symbol) else { return ExprId::UNKNOWN };
        let method = self.b.member(object, name);
        let start = symbol.range().start + symbol.text().find(name).unwrap_or(0) as u32;
        self.b.refer_to_byte(role, method, Name::of(name), start);
        method
    }

    /// Where the receiver's class stays unknown, its name and what else is called on it are evidence.
    fn note_use(&mut self, receiver: Option<Node<'t>>, object: ExprId, name: Node<'t>) {
        let receiver = receiver.map_or("self", |it| it.field("method").unwrap_or(it).text().trim_start_matches('@'));
        let owner = self.b.owner;
        let line = name.line();
        let receiver = Name::of(receiver);
        let name = Name::of(name.text());
        self.b.facts.member_uses.push(MemberUse { owner, line, object, receiver, name, is_call: true });
    }
}
