//! Links each method to the nearest one of its name in each base and interface.

use quorum_syntax::pack::{Inheritance, ModuleSystem, Overloads};
use quorum_syntax::{DefId, Expr, Kind, Member, Space};

use super::evaluate::Effort;
use super::targets::Targets;
use super::value::{At, ShapeRef, Value};
use super::{Link, Resolution, Session, Symbol};
use crate::{Dispatch, EdgeKind, Provenance};

impl<'a> Session<'a> {
    pub(super) fn link_overrides(&mut self, shape: ShapeRef, out: &mut Resolution) {
        let facts = self.facts(shape.file);
        let declared = facts.shape(shape.id);
        // Embedding in Go promotes methods, and nothing dispatches back to the outer type.
        if self.semantics.inheritance == Inheritance::Embedding
            || (declared.def.is_none() && self.semantics.overloads != Overloads::ByArguments)
        {
            return;
        }
        for supertype in self.supertypes(shape) {
            for member in facts.members(shape.id).iter().filter(|member| member.name != self.semantics.constructor) {
                self.effort = Effort::for_one_reference();
                let pairs = match member.space {
                    Space::Value if self.semantics.has_overloads() && !self.is_property(shape, member) => {
                        self.overridden_overloads(member, supertype)
                    }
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

    /// Bodies that stand apart from their class have its supertypes, and so has each part of a class.
    fn supertypes(&mut self, shape: ShapeRef) -> Vec<At> {
        let facts = self.facts(shape.file);
        let mut holders = vec![shape];
        if self.semantics.modules == ModuleSystem::Includes
            && facts.shape(shape.id).def.is_some_and(|def| facts.definition(def).kind == Kind::Extension)
        {
            self.effort = Effort::for_one_reference();
            if let Value::Instance(class, _) = self.value(At { file: shape.file, expr: facts.shape(shape.id).this }) {
                holders.push(class);
            }
        }
        holders.extend(self.other_parts(shape));
        let mut all = Vec::new();
        for ShapeRef { file, id } in holders {
            let facts = self.facts(file);
            let written = facts.list(facts.shape(id).bases).iter().chain(facts.list(facts.shape(id).interfaces));
            all.extend(written.map(|&expr| At { file, expr }));
        }
        all
    }

    fn is_property(&mut self, shape: ShapeRef, member: &Member) -> bool {
        let facts = self.facts(shape.file);
        matches!(facts.expr(member.value), Expr::Named { def, .. } if facts.definition(def).kind == Kind::Property)
    }

    fn overridden(&mut self, member: &Member, holder: Option<DefId>, supertype: At) -> Vec<(DefId, Symbol)> {
        let file = self.file;
        let mut overridden = Targets::new();
        let targets = self.targets(At { file, expr: member.value });
        let own = targets.iter().find(|target| target.kind.is_function() && target.symbol.file == file);
        let method =
            own.and_then(|own| own.symbol.def).filter(|&def| self.facts(file).definition(def).parent == holder);
        let Some(method) = method else { return Vec::new() };
        let supertype = self.value(supertype);
        let lookups = self.find(supertype, member.name, member.space);
        self.add_lookup_targets(&lookups, &mut overridden);
        overridden.iter().map(|base| (method, base.symbol)).collect()
    }

    fn overridden_overloads(&mut self, member: &Member, supertype: At) -> Vec<(DefId, Symbol)> {
        if member.name == quorum_syntax::Name::CALL {
            return Vec::new();
        }
        let own = self.value(At { file: self.file, expr: member.value });
        let inherited = self.overloads_in(supertype, member.name);
        let own = self.signatures(own, false);
        let file = self.file;
        let pair = |method: super::calls::Signature<'a>| {
            let is_it = |&&base: &&_| {
                self.semantics.overloads == Overloads::PerImplementation || self.take_the_same(method, base)
            };
            let base = inherited.iter().find(is_it).filter(|base| base.file != self.prelude)?;
            // A prototype's body has the edge in its stead.
            let (file, def) = self.definitions_of(*base)[0];
            self.bodies(method).is_empty().then_some((method.function.def?, Symbol { file, def: Some(def?) }))
        };
        own.into_iter().filter(|method| method.file == file).filter_map(pair).collect()
    }
}
