//! A wire's key, with the constants that it names put in.

use quorum_syntax::{HOLE, Wire};

use super::{Holder, Linker};
use crate::NodeId;

/// Constants may be made of constants, so deep.
const MAX_DEPTH: u8 = 4;
const MAX_BYTES: usize = 1_000;

impl Linker<'_> {
    /// What stays unknown stands in braces.
    pub(super) fn text(&self, wire: &Wire<Holder>) -> String {
        let mut text = String::new();
        self.fill(wire, MAX_DEPTH, &mut text);
        text
    }

    fn fill(&self, wire: &Wire<Holder>, depth: u8, text: &mut String) {
        let mut parts = wire.text.split(HOLE);
        text.push_str(parts.next().unwrap_or_default());
        for (part, value) in parts.zip(&wire.values) {
            let (name, after) = part.split_once('}').unwrap_or((part, ""));
            match self.constant(*value).filter(|_| depth > 0 && text.len() < MAX_BYTES && !name.is_empty()) {
                Some(constant) => self.fill(&constant, depth - 1, text),
                None => text.extend(["{", name, "}"]),
            }
            text.push_str(after);
        }
    }

    /// The definition that is all of a key, as a signal or a task is.
    pub(super) fn sole_definition(&self, wire: &Wire<Holder>) -> Option<NodeId> {
        let [value] = wire.values[..] else { return None };
        let is_all =
            wire.text.starts_with(HOLE) && wire.text.find('}') == Some(wire.text.len() - 1) && wire.text.len() > 2;
        value.definition().filter(|_| is_all)
    }

    /// A key that stands for itself: its text, or the name of its definition or of its type. None if it is computed.
    pub(super) fn name(&self, wire: &Wire<Holder>) -> Option<String> {
        let text = self.text(wire);
        if text.is_empty() {
            return wire.types.first().map(|first| self.graph.name_of(first.at).to_owned());
        }
        let Some(unknown) =
            text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|it| !it.contains('{'))
        else {
            return Some(text);
        };
        match self.sole_definition(wire) {
            Some(definition) => Some(self.graph.name_of(definition).to_owned()),
            // An outside constant, or an outside signal.
            None => (!unknown.is_empty() && !unknown.contains(char::is_lowercase) || wire.label == "signal")
                .then(|| unknown.to_owned()),
        }
    }
}
