//! Sends and receives, as wires. The linker joins them by the type of what a channel carries.

use super::Go;
use crate::tree::Node;
use crate::{Claim, ExprId, Guard, Operand, Trust, Wire, WireKind};

impl<'t> Go<'t> {
    /// The claim holds only if the value turns out to be a channel.
    pub(super) fn note_channel(&mut self, kind: WireKind, channel: ExprId, at: Node<'t>) {
        if channel > ExprId::PRIMITIVE {
            let wire = Wire {
                types: vec![Operand::value(channel)],
                ..Wire::new(kind, at.line(), "channel", "", self.b.owner)
            };
            let guard = Guard { callee: channel, packages: vec!["Chan".to_owned()], trust: Trust::None };
            self.b.facts.wires.push(Claim { wire, guard: Some(guard) });
        }
    }
}
