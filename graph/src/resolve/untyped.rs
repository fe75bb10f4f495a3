//! What Python leaves unsaid: the members of values whose class is unknown, and what callers pass for those.

use quorum_syntax::{Expr, ExprId, MemberUse, Name, Reference, Space};

use super::evaluate::Effort;
use super::members::{Lookup, has_member};
use super::targets::Targets;
use super::value::{At, Value};
use super::{Resolution, Session, Symbol};
use crate::EdgeKind;
use crate::ducks::Passed;

impl<'a> Session<'a> {
    pub(super) fn add_untyped_uses(&mut self, out: &mut Resolution) {
        let facts = self.facts(self.file);
        for used in &facts.member_uses {
            self.effort = Effort::for_one_reference();
            if self.is_untyped(used) {
                out.untyped_uses.push(*used);
            }
        }
        for (expr, id) in facts.exprs.iter().zip((0..).map(ExprId)) {
            if matches!(expr, Expr::Call { .. } | Expr::New { .. }) {
                self.effort = Effort::for_one_reference();
                self.add_passed(At { file: self.file, expr: id }, out);
            }
        }
    }

    fn is_untyped(&mut self, used: &MemberUse) -> bool {
        let object = self.value(At { file: self.file, expr: used.object });
        match object {
            Value::Unknown | Value::Nothing | Value::Opaque => true,
            Value::Outside(_) | Value::Module(_) => false,
            // Such as a mixin's use of what it is mixed with.
            _ => matches!(self.find(object, used.name, Space::Value)[..], [Lookup::Missing]),
        }
    }

    /// The instances of our classes that a call hands to parameters with no type.
    fn add_passed(&mut self, call: At, out: &mut Resolution) {
        let Some((site, callee)) = self.site(call).filter(|(site, _)| !site.arguments.is_empty()) else { return };
        let function = match callee {
            Value::Class(&instance) => self.member(instance, self.semantics.constructor, Space::Value),
            other => other,
        };
        let Value::Function(file, id, _) = function else { return };
        let facts = self.facts(file);
        let def = facts.function(id).def;
        let parameters = facts.parameters(facts.function(id));
        let is_ours = file != self.prelude && def.is_some();
        if is_ours {
            for (position, &argument) in site.arguments.iter().enumerate() {
                let parameter = match self.facts(call.file).expr(argument) {
                    Expr::Keyword { name, .. } => parameters.iter().find(|it| it.name == name),
                    _ => parameters.get(position),
                };
                let Some(parameter) = parameter.filter(|it| it.declared == ExprId::UNKNOWN) else { continue };
                let value = self.value(call.to(argument));
                if let Value::Instance(shape, _) = self.at_least(value)
                    && shape.file != self.prelude
                {
                    let class = Symbol { file: shape.file, def: self.facts(shape.file).shape(shape.id).def };
                    out.passed.push(Passed { function: Symbol { file, def }, parameter: parameter.name, class });
                }
            }
        }
    }

    /// Reading an attribute runs its descriptor's `__get__`, or the class's `__getattr__` if it has no such attribute.
    pub(super) fn link_attribute_hooks(&mut self, reference: &Reference, at: At, out: &mut Resolution) {
        let Expr::Member { object, name, space } = self.facts(at.file).expr(at.expr) else { return };
        let object = self.value(at.to(object));
        if !matches!(self.at_least(object), Value::Instance(shape, _) if shape.file != self.prelude) {
            return;
        }
        let lookups = self.find(object, name, space);
        let hook = match lookups.first().and_then(|lookup| self.descriptor_in(lookup)) {
            Some(descriptor) => self.find(descriptor, Name::of("__get__"), space),
            None if has_member(&lookups) || reference.name.is_none() => return,
            None => self.find(object, Name::of("__getattr__"), space),
        };
        let mut targets = Targets::new();
        self.add_lookup_targets(&hook, &mut targets);
        out.links.extend(targets.iter().map(|target| self.link(reference, target.symbol, EdgeKind::References)));
    }

    fn descriptor_in(&mut self, lookup: &Lookup<'a>) -> Option<Value<'a>> {
        let Lookup::Member(at, _) = *lookup else { return None };
        let facts = self.facts(at.file);
        let Expr::Named { value, .. } = facts.expr(at.expr) else { return None };
        let Expr::Descriptor(made) = facts.expr(value) else { return None };
        Some(self.value(at.to(made)))
    }

    /// `Order.objects`, by the prelude's `__class_members__`.
    pub(super) fn customary_member(&mut self, instance: Value<'a>, name: Name) -> Option<Lookup<'a>> {
        const NAMES: [Name; 3] = [Name::of("objects"), Name::of("query"), Name::of("_default_manager")];
        if !NAMES.contains(&name) {
            return None;
        }
        let holder = self.builtin(Name::of("__class_members__"), Space::Value);
        let holder = self.contents(&[holder]);
        let holder = self.instantiate(holder, &[instance]);
        self.effort.inferred = true;
        self.own_member(holder, name).map(Lookup::Value)
    }

    /// A member that another model's foreign key gives to this one.
    pub(super) fn accessor(&mut self, shape: super::value::ShapeRef, name: Name) -> Option<Lookup<'a>> {
        let facts = self.facts(shape.file);
        let class = facts.definition(facts.shape(shape.id).def?);
        let found = (class.supertypes > 0).then(|| self.nearest_offer(name.accessor_of(Name::of(&class.name))))??;
        self.effort.inferred = true;
        Some(found)
    }
}
