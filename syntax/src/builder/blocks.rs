//! Blocks that add methods to a type: Rust's `impl`, and Go's methods of one receiver.
//!
//! A look-up must not load the blocks that can't answer it. Generated code has thousands of types of one name, and
//! types with a method in each of thousands of files.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Name, ShapeId, Space};

/// No written type is further from its class, unless its names form a cycle.
const MAX_STEPS_TO_CLASS: usize = 8;

impl Builder<'_> {
    /// Defines a block of methods for a type. Other files know that type by `key`.
    pub(crate) fn extension(&mut self, name: &str, key: Name, at: Node, whole: Node) -> (DefId, ShapeId) {
        let def = self.define(Kind::Extension, name, at, whole);
        let shape = self.shape(Some(def));
        self.blocks.push((key, shape));
        (def, shape)
    }

    /// A block for a type of this file is found through that type. Any other is offered for each of its methods.
    pub(super) fn offer_blocks(&mut self) {
        let mut for_other_types = FxHashMap::default();
        for (key, shape) in std::mem::take(&mut self.blocks) {
            let block = self.add(Expr::Object(shape));
            if let Some(own_type) = self.own_type(self.facts.shape(shape).this) {
                self.offer(self.facts.blocks_beside(own_type), block);
                continue;
            }
            if !self.facts.list(self.facts.shape(shape).interfaces).is_empty() {
                self.offer(key.blocks_with(Name::TRAITS), block);
            }
            for_other_types.insert(self.members_of(shape), (key, block));
        }
        for member in self.scopes.bindings.iter().filter(|member| member.space == Space::Value) {
            if let Some(&(key, block)) = for_other_types.get(&member.scope) {
                self.offers.push((key.blocks_with(member.name), block));
            }
        }
    }

    /// The definition that a written type stands for, if that is surely one class of this file.
    fn own_type(&self, mut written: ExprId) -> Option<DefId> {
        for _ in 0..MAX_STEPS_TO_CLASS {
            written = match self.facts.expr(written) {
                Expr::Same(inner) | Expr::Type { target: inner, .. } | Expr::Named { value: inner, .. } => inner,
                Expr::Class(shape) => return self.facts.shape(shape).def,
                _ => return None,
            };
        }
        None
    }
}
