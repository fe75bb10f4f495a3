//! Which definitions an expression names, as opposed to what value it has.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{DefId, Expr, Kind, Name};
use smallvec::SmallVec;

use super::calls::Signature;
use super::members::Lookup;
use super::value::{At, Value};
use super::{Session, Symbol};
use crate::FileId;

/// A definition that an expression names.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) symbol: Symbol,
    pub(super) kind: Kind,
    /// What a variable or a field holds.
    pub(super) holds: Option<At>,
}

pub(super) type Targets = SmallVec<[Target; 2]>;

impl<'a> Session<'a> {
    /// Follows imports, members and local aliases as far as the first definition. Those of the prelude are left out.
    pub(super) fn targets(&mut self, at: At) -> Targets {
        let mut found = Targets::new();
        self.add_targets(at, &mut found);
        found
    }

    fn add_targets(&mut self, at: At, found: &mut Targets) {
        self.bounded(|session| {
            let facts = session.facts(at.file);
            match facts.expr(at.expr) {
                Expr::Named { def, value } => session.add_target(at.file, Some(def), Some(at.to(value)), found),
                Expr::Function(id) => {
                    let function = session.signature(at.file, id);
                    session.add_function(function, found);
                }
                Expr::Class(id) | Expr::Object(id) => session.add_target(at.file, facts.shape(id).def, None, found),
                Expr::Ours(inner) if session.semantics.modules == ModuleSystem::Namespaces => {
                    session.add_targets(at.to(inner), found)
                }
                Expr::Same(inner) | Expr::Narrowed { value: inner, .. } | Expr::Refined { value: inner, .. } => {
                    session.add_targets(at.to(inner), found)
                }
                Expr::Inferred(inner) => {
                    session.effort.inferred = true;
                    session.add_targets(at.to(inner), found);
                }
                Expr::Either(first, second) => {
                    let chosen = if session.value(at.to(first)).is_known() { first } else { second };
                    session.add_targets(at.to(chosen), found);
                }
                Expr::Union(all) => {
                    for &one in facts.list(all) {
                        session.add_targets(at.to(one), found);
                    }
                }
                Expr::Overloads(all) | Expr::Intersection(all) => {
                    if let Some(&main) = facts.list(all).first() {
                        session.add_targets(at.to(main), found);
                    }
                }
                Expr::Call { .. } => {
                    if let Some(function) = session.bound_function(at) {
                        session.add_targets(function, found);
                    }
                }
                Expr::Module(import) => {
                    if let Value::Module(module) = session.module(at.file, import)
                        && let Some(whole) = session.whole_module(module)
                    {
                        session.add_targets(whole, found);
                    }
                }
                // A cyclic re-export has no value, and must not be followed round and round.
                Expr::Imported { .. } if session.is_cyclic_import(at) => {}
                _ => {
                    let lookups = session.lookups(at);
                    session.add_lookup_targets(&lookups, found);
                }
            }
        });
    }

    fn is_cyclic_import(&mut self, start: At) -> bool {
        let mut at = start;
        for _ in 0..32 {
            at = match self.facts(at.file).expr(at.expr) {
                Expr::Same(inner) => at.to(inner),
                Expr::Imported { import, name, space } => match self.imported(at.file, import, name, space) {
                    Lookup::Member(next, _) => next,
                    _ => return false,
                },
                _ => return false,
            };
            if at == start {
                return true;
            }
        }
        false
    }

    pub(super) fn add_lookup_targets(&mut self, lookups: &[Lookup<'a>], found: &mut Targets) {
        for lookup in lookups {
            if let Lookup::Member(at, _) = *lookup {
                self.add_targets(at, found);
            }
        }
    }

    pub(super) fn add_function(&mut self, function: Signature<'a>, found: &mut Targets) {
        for (file, def) in self.definitions_of(function) {
            self.add_target(file, def, None, found);
        }
    }

    pub(super) fn add_target(&mut self, file: FileId, def: Option<DefId>, holds: Option<At>, found: &mut Targets) {
        let symbol = Symbol { file, def };
        if let Some(def) = def
            && file != self.prelude
            && found.iter().all(|known| known.symbol != symbol)
        {
            found.push(Target { symbol, kind: self.facts(file).definition(def).kind, holds });
        }
    }

    /// The functions and classes that a value is, whatever it is called here.
    pub(super) fn add_callables(&mut self, value: Value<'a>, found: &mut Targets) {
        self.bounded(|session| match value {
            Value::Function(file, id, _) => {
                let function = session.signature(file, id);
                session.add_function(function, found);
            }
            Value::Class(&Value::Instance(shape, _)) => {
                let def = session.facts(shape.file).shape(shape.id).def;
                session.add_target(shape.file, def, None, found);
            }
            Value::Class(&Value::Super(shape)) => {
                let base = session.lineage(shape).get(1).copied().unwrap_or(Value::Unknown);
                session.add_callables(session.class_of(base), found);
            }
            Value::Class(&Value::Parameter(at)) => {
                let bound = session.bound(at);
                session.add_callables(session.class_of(bound), found);
            }
            Value::Instance(..) => {
                let method = session.member(value, Name::CALL, quorum_syntax::Space::Value);
                session.add_callables(method, found);
            }
            Value::Union(all) => {
                for &one in all {
                    session.add_callables(one, found);
                }
            }
            Value::Overloads([main, ..]) | Value::Intersection([main, ..]) => session.add_callables(*main, found),
            _ => {}
        });
    }
}
