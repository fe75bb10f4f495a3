//! The strings that definitions hold, which may be parts of keys in other files.

use super::calls::{Call, is_path, is_record, key_text, pair, unwrapped};
use super::keys::Key;
use super::scan::Scan;
use super::texts::is_string;
use super::{Operand, Wire, WireKind};
use crate::tree::Node;
use crate::{DefId, Name};

/// An object with more strings than this is data.
const MAX_KEYS: usize = 150;
const MAX_BYTES: usize = 200;

fn is_text(node: Node) -> bool {
    let is_sum = node.kind().starts_with("binary_") && node.descendants().take(8).any(is_string);
    (is_string(node) || is_sum) && node.text().len() <= MAX_BYTES
}

impl<'t> Scan<'t, '_> {
    pub(super) fn note_assignment(&mut self, left: Node<'t>, right: Node<'t>) {
        let is_built = Call::of(right).is_some() && right.text().len() <= MAX_BYTES && right.text().contains('/');
        if is_text(right) || is_built {
            match self.places().defined(left) {
                Some(def) => self.add_constant(right, Operand::of(Some(def))),
                None if is_path(left) => _ = self.local_texts.insert(left.text(), right),
                None => {}
            }
        } else if is_record(right) {
            if let Some(def) = self.places().defined(left) {
                self.add_keys_of(right, def);
            }
        } else if !self.local_texts.is_empty() {
            self.local_texts.remove(left.text());
        }
    }

    fn add_keys_of(&mut self, record: Node<'t>, def: DefId) {
        let strings: Vec<_> = record.descendants().filter_map(pair).filter(|(_, value)| is_text(*value)).collect();
        if strings.len() <= MAX_KEYS {
            for (key, value) in strings {
                self.add_constant(value, Operand { local: Some(Name::of(key_text(key))), ..Operand::of(Some(def)) });
            }
        }
    }

    /// A function that only returns a string stands for it.
    pub(super) fn note_return(&mut self, statement: Node<'t>) {
        let Some(value) = statement.first().map(unwrapped).filter(|value| is_text(*value)) else { return };
        let Some(def) = self.places().owner(statement.line()) else { return };
        let function = self.facts.definition(def);
        if function.kind.is_function() && function.end_line - function.header_end_line <= 2 {
            self.add_constant(value, Operand::of(Some(def)));
        }
    }

    fn add_constant(&mut self, value: Node<'t>, holder: Operand) {
        // A sentence is no key, but a route may start with its method.
        let is_key = |key: &Key| !key.text.contains(' ') || key.text.contains(" /");
        if let Some(Key { text, values }) = self.key(value).filter(is_key) {
            let wire =
                Wire { text, values, holder, ..Wire::new(WireKind::Constant, value.line(), "", "", holder.scope) };
            self.facts.wires.push(wire.into());
        }
    }
}
