//! The members that one model gives another, as Django's `related_name` does. The resolver finds them by their name.

use super::calls::{Call, last_name};
use super::rules::Rule;
use super::scan::Scan;
use super::texts::{content, is_string};
use crate::{Expr, ExprId, Facts, List, Member, Name, ShapeId, Space};

impl<'t> Scan<'t, '_> {
    /// The row's label is the prelude's type for the accessor. With none, the accessor holds one row.
    pub(super) fn relate(&mut self, rule: &Rule, call: Call<'t>) -> Option<()> {
        let def = self.places().owner(call.name.line())?;
        let shape = self.facts.shapes.iter().position(|shape| shape.def == Some(def))?;
        let own_name = self.facts.definition(def).name.clone();
        let other = self.node_at(call, &rule.types)?;
        let other = match if is_string(other) { content(other).rsplit('.').next()? } else { last_name(other).text() } {
            "self" => &own_name,
            name => name,
        };
        let by_default = own_name.to_lowercase() + if rule.label.is_empty() { "" } else { "_set" };
        let accessor = self.keys_at(call, &rule.key).pop().map_or(by_default, |key| key.text);

        let mut value = add(self.facts, Expr::Object(ShapeId(shape as u32)));
        if !rule.label.is_empty() {
            let target = add(self.facts, Expr::Builtin(Name::of(&rule.label)));
            let arguments = list(self.facts, value);
            value = add(self.facts, Expr::Type { target, arguments });
        }
        self.accessors.push((Name::of(&accessor).accessor_of(Name::of(other)), value));
        Some(())
    }
}

fn add(facts: &mut Facts, expr: Expr) -> ExprId {
    facts.exprs.push(expr);
    ExprId(facts.exprs.len() as u32 - 1)
}

fn list(facts: &mut Facts, only: ExprId) -> List {
    facts.lists.push(only);
    List { start: facts.lists.len() as u32 - 1, len: 1 }
}

/// Adds them to what the file offers.
pub(super) fn offer(facts: &mut Facts, accessors: &[(Name, ExprId)]) {
    if accessors.is_empty() {
        return;
    }
    let mut members = facts.members(ShapeId::MODULE).to_vec();
    for &(name, value) in accessors {
        let all = list(facts, value);
        members.push(Member { name, space: Space::Shared, value: add(facts, Expr::Tuple(all)), implicit: false });
    }
    members.sort_by_key(|member| (member.name, member.space));
    members.dedup_by_key(|member| (member.name, member.space));
    let start = facts.members.len() as u32;
    facts.members.extend(members);
    facts.shapes[ShapeId::MODULE.0 as usize].members = start..facts.members.len() as u32;
}
