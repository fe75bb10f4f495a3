//! What the resolver leaves of a file besides its edges, for the passes after it and for doubts.

use quorum_segments::Weigh;
use quorum_syntax::Wire;
use rkyv::{Archive, Deserialize, Serialize};

use super::Key;
use crate::UnresolvedCall;
use crate::ducks::{Passed, UntypedUse};
use crate::wiring::Holder;

#[derive(Archive, Serialize, Deserialize, PartialEq)]
pub(crate) struct StoredImport {
    pub(crate) specifier: String,
    pub(crate) line: u32,
    pub(crate) is_dangling: bool,
}

#[derive(Archive, Serialize, Deserialize, Default, PartialEq)]
pub(crate) struct Remarks {
    /// In the order of their sources' ids.
    pub(crate) unresolved: Vec<UnresolvedCall<Key>>,
    pub(crate) outside_imports: Vec<StoredImport>,
    /// All but the two sorts that follow, which are many and which the linker need not go through.
    pub(crate) wires: Vec<Wire<Holder<Key>>>,
    pub(crate) constants: Vec<Wire<Holder<Key>>>,
    /// Each function that is stored in a field, and that field. Sorted.
    pub(crate) fills: Vec<(Key, Key)>,
    pub(crate) untyped_uses: Vec<UntypedUse<Key>>,
    /// Sorted.
    pub(crate) passed: Vec<Passed<Key>>,
}

impl Weigh for Remarks {
    fn weight(&self) -> usize {
        let Remarks { unresolved, outside_imports, wires, constants, fills, untyped_uses, passed } = self;
        let of_wires = wires.iter().chain(constants).map(|wire| size_of_val(wire) + wire.text.len()).sum::<usize>();
        let of_calls = size_of_val(&unresolved[..]) + size_of_val(&untyped_uses[..]) + size_of_val(&passed[..]);
        of_wires + of_calls + size_of_val(&outside_imports[..]) + size_of_val(&fills[..])
    }
}

impl Remarks {
    pub(crate) fn rekeyed(self, rekey: &dyn Fn(Key) -> Option<Key>) -> Remarks {
        let wires = |wires: Vec<Wire<Holder<Key>>>| {
            wires.into_iter().filter_map(|wire| wire.map(|holder| holder.map(rekey))).collect()
        };
        let fill = |(function, field)| Some((rekey(function)?, rekey(field)?));
        let mut remarks = Remarks {
            unresolved: self.unresolved.into_iter().filter_map(|call| call.map(rekey)).collect(),
            outside_imports: self.outside_imports,
            wires: wires(self.wires),
            constants: wires(self.constants),
            fills: self.fills.into_iter().filter_map(fill).collect(),
            untyped_uses: self.untyped_uses.into_iter().filter_map(|used| used.map(rekey)).collect(),
            passed: self.passed.into_iter().filter_map(|passed| passed.map(rekey)).collect(),
        };
        remarks.fills.sort_unstable();
        remarks.passed.sort_unstable();
        remarks
    }
}
