//! Links each method to the nearest one of its name in each base and interface.

use quorum_syntax::pack::{Inheritance, Overloads};
use quorum_syntax::{DefId, Member, Space};

use super::evaluate::Effort;
use super::targets::Targets;
use super::value::{At, ShapeRef};
use super::{Link, Resolution, Session, Symbol};
use crate::{Dispatch, EdgeKind, Provenance};

impl<'a> Session<'a> {
    pub(super) fn link_overrides(&mut self, shape: ShapeRef, out: &mut Resolution) {
        let facts = self.facts(shape.file);
        let declared = facts.shape(shape.id);
        // Embedding in Go lends methods, and nothing dispatches back to the outer type.
        if self.semantics.inheritance == Inheritance::Embedding
            || (declared.def.is_none() && self.semantics.overloads != Overloads::ByArguments)
        {
            return;
        }
        for &supertype in facts.list(declared.bases).iter().chain(facts.list(declared.interfaces)) {
            for member in facts.members(shape.id).iter().filter(|member| member.name != self.semantics.constructor) {
                self.effort = Effort::for_one_reference();
                let supertype = At { file: shape.file, expr: supertype };
                let pairs = match member.space {
                    Space::Value if self.semantics.has_overloads() => self.overridden_overloads(member, supertype),
                    Space::Value => self.overridden(member, declared.def, supertype),
                    _ => Vec::new(),
                };
                out.links.extend(pairs.into_iter().map(|(method, to)| Link {
                    from: Some(method),
                    site: facts.definition(method).line,
                    to,
                    kind: EdgeKind::Overrides,
                    provenance: if self.effort.inferred { Provenance::Inferred } else { Provenance::Extracted },
                    in_handler: false,
                    is_deferred: false,
                    dispatch: Dispatch::Open,
                }));
            }
        }
    }

    fn overridden(&mut self, member: &Member, holder: Option<DefId>, supertype: At) -> Vec<(DefId, Symbol)> {
        let (file, mut overridden) = (supertype.file, Targets::new());
        let targets = self.targets(supertype.to(member.value));
        let own = targets.iter().find(|target| target.kind.is_function() && target.symbol.file == file);
        let method =
            own.and_then(|own| own.symbol.def).filter(|&def| self.facts(file).definition(def).parent == holder);
        let Some(method) = method else { return Vec::new() };
        let supertype = self.value(supertype);
        let slots = self.find(supertype, member.name, member.space);
        self.add_slot_targets(&slots, &mut overridden);
        overridden.iter().map(|base| (method, base.symbol)).collect()
    }

    fn overridden_overloads(&mut self, member: &Member, supertype: At) -> Vec<(DefId, Symbol)> {
        if member.name == quorum_syntax::Name::CALL {
            return Vec::new();
        }
        let (own, inherited) = (self.value(supertype.to(member.value)), self.overloads_in(supertype, member.name));
        let own = self.signatures(own, false);
        let pair = |method: super::calls::Signature<'a>| {
            let is_it = |&&base: &&_| {
                self.semantics.overloads == Overloads::PerImplementation || self.take_the_same(method, base)
            };
            let base = inherited.iter().find(is_it).filter(|base| base.file != self.prelude)?;
            Some((method.function.def?, Symbol { file: base.file, def: Some(base.function.def?) }))
        };
        own.into_iter().filter(|method| method.file == supertype.file).filter_map(pair).collect()
    }
}
