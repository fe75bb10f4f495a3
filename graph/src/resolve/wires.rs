//! Settles which definitions a file's wires point at.

use quorum_syntax::{Operand, Wire};

use super::evaluate::Effort;
use super::value::{At, Value};
use super::{Session, Symbol};
use crate::FileId;
use crate::modules::Module;
use crate::wiring::Holder;

impl Session<'_> {
    pub(super) fn link_wires(&mut self, file: FileId) -> Vec<Wire<Holder<Symbol>>> {
        let wires = self.facts(file).wires.iter().cloned();
        wires.filter_map(|wire| wire.map(|operand| Some(self.holder(file, operand)))).collect()
    }

    fn holder(&mut self, file: FileId, Operand { scope, local, expr }: Operand) -> Holder<Symbol> {
        self.effort = Effort::for_one_reference();
        let written = At { file, expr };
        let at = self.site(written).filter(|_| self.dialect.has_overloads).map_or(written, |_| self.callee(written));
        let named = self.through_aliases(at).0.first().map(|target| target.symbol).or_else(|| match self.value(at) {
            Value::Module(Module::File(file)) if file != self.prelude => Some(Symbol { file, def: None }),
            _ => None,
        });
        named.map_or(Holder { at: Symbol { file, def: scope }, local }, |at| Holder { at, local: None })
    }
}
