//! Events, which are joined by name: `cart.Paid += Thank` listens, and `Paid?.Invoke(…)` sends.

use super::Sharp;
use super::types::last_name;
use crate::tree::Node;
use crate::{ExprId, Operand, Wire, WireKind};

impl<'t> Sharp<'t> {
    /// `handler` is the value of the assignment's right side.
    pub(super) fn add_subscription(&mut self, assignment: Node<'t>, handler: ExprId) {
        let (Some(left), Some(right)) = (assignment.field("left"), assignment.field("right")) else { return };
        let operator = self.b.tree.text(left.range().end..right.range().start).trim();
        // Else it may be a sum.
        let name = last_name(right).text();
        let is_handler = right.kind() == "lambda_expression"
            || (name.starts_with("On") && name[2..].starts_with(char::is_uppercase))
            || (right.kind() == "identifier"
                && name.ends_with(last_name(left).text())
                && name != last_name(left).text())
            || name.ends_with("Handler");
        if operator == "+=" && is_handler {
            let wire = Wire::new(WireKind::Listen, left.line(), "event", last_name(left).text(), self.b.owner);
            let target = if right.kind() == "lambda_expression" {
                wire.target
            } else {
                Operand { expr: handler, ..wire.target }
            };
            self.b.facts.wires.push(Wire { end_line: right.end_line(), target, ..wire }.into());
        }
    }

    /// `function` is what a call names.
    pub(super) fn add_raising(&mut self, function: Node<'t>) {
        if last_name(function).text() != "Invoke" {
            return;
        }
        // After a `?.`, the event stands before the call.
        let before = self.b.tree.text(0..last_name(function).range().start).trim_end_matches(['.', '?']);
        let event = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        if event.starts_with(char::is_uppercase) {
            let wire = Wire::new(WireKind::Send, function.line(), "event", event, self.b.owner);
            self.b.facts.wires.push(Wire { is_tentative: true, ..wire }.into());
        }
    }
}
