//! Object literals.

use super::functions::Naming;
use super::{Hint, Script, This, is_function, unquoted, unwrapped};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, Role, ShapeId, Space};

impl<'t> Script<'t> {
    pub(super) fn object(&mut self, node: Node<'t>, hint: Hint) -> ExprId {
        let shape = self.b.shape(None);
        let object = self.b.add(Expr::Object(shape));
        let this = This { value: Some(self.b.either(hint.expected, object)), class: None };
        let mut spread = Exprs::new();
        for entry in node.children() {
            match entry.kind() {
                "pair" => self.pair(shape, entry, hint, this),
                "method_definition" => {
                    let key = entry.field("name").unwrap_or(entry);
                    let hint = self.hint_for(key, hint);
                    let outer_this = std::mem::replace(&mut self.this, this);
                    let def = self.method(shape, Space::Value, entry, hint);
                    self.this = outer_this;
                    if let Some(def) = def {
                        self.implements(def, key, hint);
                    }
                }
                "shorthand_property_identifier" => {
                    let expected = self.hint_for(entry, hint).expected;
                    self.b.refer(Role::Mention, expected, entry);
                    let value = self.expr(entry, Hint::NONE);
                    self.b.bind_member(shape, Name::of(entry.text()), Space::Value, value);
                }
                "spread_element" => spread.push(self.optional(entry.first())),
                _ => _ = self.expr(entry, Hint::NONE),
            }
        }
        // What is spread last wins.
        spread.reverse();
        self.b.shape_mut(shape).bases = self.b.list(&spread);
        object
    }

    fn hint_for(&mut self, key: Node<'t>, object: Hint) -> Hint {
        let name = Name::of(unquoted(key));
        Hint {
            expected: self.b.wrap(object.expected, |object| Expr::Member { object, name, space: Space::Value }),
            ..object
        }
    }

    fn pair(&mut self, shape: ShapeId, entry: Node<'t>, object: Hint, this: This) {
        let (Some(key), Some(node)) = (entry.field("key"), entry.field("value")) else { return };
        self.computed_key(key);
        let hint = self.hint_for(key, object);
        let function = unwrapped(node);
        let value = if is_function(function) {
            let def = self.b.define(Kind::Method, unquoted(key), key, entry);
            self.implements(def, key, hint);
            self.function(function, Naming::Is(def), hint, (function.kind() != "arrow_function").then_some(this))
        } else {
            self.b.refer(Role::Mention, hint.expected, key);
            self.expr(node, hint)
        };
        self.b.bind_member(shape, Name::of(unquoted(key)), Space::Value, value);
    }

    fn implements(&mut self, method: DefId, key: Node<'t>, hint: Hint) {
        let outer = self.b.enter(Some(method));
        self.b.refer_as(if hint.is_declared { Role::Override } else { Role::Mention }, hint.expected, None, key);
        self.b.leave(outer);
    }
}
