//! Patterns, and the variables that they bind.

use super::Rust;
use crate::tree::Node;
use crate::{Expr, ExprId, List, Role, Space};

impl<'t> Rust<'t> {
    pub(super) fn bind_pattern(&mut self, pattern: Node<'t>, value: ExprId) {
        match pattern.kind() {
            "identifier" | "self" | "shorthand_field_identifier" if !pattern.text().starts_with(char::is_uppercase) => {
                self.b.declare_local(pattern.text(), value);
            }
            "identifier" | "scoped_identifier" => _ = self.path(pattern, Space::Value, Role::Mention),
            "tuple_pattern" if pattern.children().count() == 1 && !pattern.text().contains(',') => {
                for inner in pattern.children() {
                    self.bind_pattern(inner, value);
                }
            }
            "tuple_pattern" => {
                for (position, inner) in positions(pattern) {
                    let item = position.map_or(ExprId::UNKNOWN, |position| self.b.index(value, Some(position)));
                    self.bind_pattern(inner, item);
                }
            }
            "slice_pattern" => {
                let element = self.b.wrap(value, Expr::Element);
                for inner in pattern.children() {
                    self.bind_pattern(inner, if inner.text().ends_with("..") { value } else { element });
                }
            }
            "tuple_struct_pattern" | "struct_pattern" => self.destructure(pattern, value),
            // Each alternative binds the same names, and the first says enough.
            "or_pattern" => {
                for one in pattern.children().collect::<Vec<_>>().into_iter().rev() {
                    self.bind_pattern(one, value);
                }
            }
            _ => {
                for inner in pattern.children() {
                    self.bind_pattern(inner, value);
                }
            }
        }
    }

    fn destructure(&mut self, pattern: Node<'t>, value: ExprId) {
        let Some(written) = pattern.field("type").map(|it| it.field("type").unwrap_or(it)) else { return };
        let has_names = pattern.kind() == "struct_pattern";
        let (constructor, name) = self.unused_path(written, if has_names { Space::Type } else { Space::Value });
        self.b.refer(Role::Mention, constructor, name);
        // Where the value's type is unknown, the pattern tells it, though not its arguments.
        let built =
            self.b.wrap(constructor, |callee| Expr::New { callee, arguments: List::default(), types: List::default() });
        let value = self.b.either(value, built);
        let field = |rust: &mut Self, field: &str| {
            let of_variant = rust.b.member_in(value, &format!("{}.{field}", name.text()), Space::Field);
            let of_struct = rust.b.member_in(value, field, Space::Field);
            rust.b.either(of_variant, of_struct)
        };
        for (position, inner) in positions(pattern) {
            match (inner.field("name").filter(|_| has_names), position) {
                (Some(key), _) => {
                    let item = field(self, key.text());
                    self.b.refer(Role::Read, item, key);
                    self.bind_pattern(inner.field("pattern").unwrap_or(key), item);
                }
                (None, position) => {
                    let item = position.map_or(ExprId::UNKNOWN, |position| field(self, &position.to_string()));
                    self.bind_pattern(inner, item);
                }
            }
        }
    }
}

/// The parts of a pattern, each with its position unless it comes after a `..`.
fn positions(pattern: Node<'_>) -> impl Iterator<Item = (Option<usize>, Node<'_>)> {
    pattern.parts().filter(|part| part.role() != "type").scan(Some(0), |next, part| {
        *next = next.filter(|_| part.kind() != "remaining_field_pattern");
        Some((std::mem::replace(next, next.map(|position| position + 1)), part))
    })
}
