//! Settles which of a file's wires hold, and which definitions they point at.

use quorum_syntax::{Claim, Expr, ExprId, Operand, Wire, WireKind};

use super::evaluate::Effort;
use super::value::{At, Value};
use super::{Resolution, Session, Symbol};
use crate::wiring::Holder;
use crate::{FileId, Program};
use quorum_syntax::layout::Module;

/// A constant may be nested so deep in an object.
const MAX_KEYS: usize = 3;

/// The wires of a template, a schema or the like, which name nothing by an expression.
pub(super) fn of_data_file(program: &Program, file: FileId) -> Resolution {
    let place = |operand: Operand| Some(Holder { at: Symbol { file, def: operand.scope }, local: None });
    let facts = program.facts(file);
    let wires = facts.wires.iter().filter_map(|claim| claim.wire.clone().map(place));
    Resolution { wires: wires.collect(), ..Resolution::default() }
}

impl Session<'_> {
    pub(super) fn link_wires(&mut self, file: FileId) -> Vec<Wire<Holder<Symbol>>> {
        self.facts(file).wires.iter().filter_map(|claim| self.link_wire(claim)).collect()
    }

    fn link_wire(&mut self, Claim { wire, guard }: &Claim) -> Option<Wire<Holder<Symbol>>> {
        self.effort = Effort::for_one_reference();
        if guard.as_ref().is_some_and(|guard| !self.passes(guard)) {
            return None;
        }
        let mut types = Vec::new();
        for operand in &wire.types {
            types.extend(self.types_behind(At { file: self.file, expr: operand.expr }));
        }
        let has_no_key = wire.text.is_empty() && types.is_empty() && !wire.types.is_empty();
        if has_no_key && wire.kind != WireKind::Dependency {
            return None;
        }
        let mut linked = Wire { types: Vec::new(), ..wire.clone() }.map(|operand| Some(self.holder(operand)))?;
        linked.types = types.into_iter().map(|at| Holder { at, local: None }).collect();
        Some(linked)
    }

    fn holder(&mut self, Operand { scope, local, expr }: Operand) -> Holder<Symbol> {
        let unnamed = Holder { at: Symbol { file: self.file, def: scope }, local };
        if expr == ExprId::UNKNOWN {
            return unnamed;
        }
        self.effort = Effort::for_one_reference();
        let written = At { file: self.file, expr };
        let at =
            self.site(written).filter(|_| self.semantics.has_overloads()).map_or(written, |_| self.callee(written));
        if let Some(target) = self.through_aliases(at).0.first() {
            return Holder { at: target.symbol, local: None };
        }
        match self.value(at) {
            Value::Module(Module::File(file)) if file != self.prelude => {
                Holder { at: Symbol { file, def: None }, local: None }
            }
            _ => self.key_of_object(at).unwrap_or(unnamed),
        }
    }

    /// `EVENTS.order.paid` is the key `paid` of the variable `EVENTS`.
    fn key_of_object(&mut self, mut at: At) -> Option<Holder<Symbol>> {
        let Expr::Member { name, .. } = self.facts(at.file).expr(at.expr) else { return None };
        for _ in 0..MAX_KEYS {
            let Expr::Member { object, .. } = self.facts(at.file).expr(at.expr) else { return None };
            at = at.to(object);
            if let Some(target) = self.through_aliases(at).0.first().filter(|target| target.kind.is_data()) {
                return Some(Holder { at: target.symbol, local: Some(name) });
            }
        }
        None
    }
}
