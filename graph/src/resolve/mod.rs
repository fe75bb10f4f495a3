//! The one resolver for all languages. It evaluates a file's expressions lazily, following them into other files.
//!
//! Each file gets a fresh [`Session`], so its edges depend on the facts that it read and on nothing else: not on
//! threads, and not on which other files were resolved before it.

mod barrels;
mod bodies;
mod calls;
mod crates;
mod evaluate;
mod exports;
mod extensions;
mod generics;
mod imports;
mod links;
mod meanings;
mod members;
mod namespaces;
mod operations;
mod origins;
mod overloads;
mod overrides;
mod packages;
mod receivers;
mod targets;
mod untyped;
mod value;
mod wires;

use std::sync::Arc;

use bumpalo::Bump;
use quorum_syntax::pack::Semantics;
use quorum_syntax::{DefId, Facts, Family, Import, Language, MemberUse, Name, Reference, Space, Wire};
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use crate::wiring::Holder;
use crate::{Dispatch, EdgeKind, FileId, Program, Provenance, ReadKey, Unresolved};
pub use meanings::{Meaning, Referent, meanings};
use quorum_syntax::layout::Module;
use value::{At, ShapeRef, Value};

/// What one file's references lead to.
#[derive(Default)]
pub(crate) struct Resolution {
    pub(crate) links: Vec<Link>,
    pub(crate) unresolved: Vec<(Reference, Unresolved)>,
    /// Each with whether it dangles.
    pub(crate) outside_imports: Vec<(Import, bool)>,
    pub(crate) wires: Vec<Wire<Holder<Symbol>>>,
    pub(crate) untyped_uses: Vec<MemberUse>,
    pub(crate) passed: Vec<crate::ducks::Passed<Symbol>>,
    /// All that was looked at, failed look-ups included. Sorted.
    pub(crate) reads: Vec<ReadKey>,
}

/// A definition, or a file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symbol {
    pub(crate) file: FileId,
    pub(crate) def: Option<DefId>,
}

/// An edge whose ends are not numbered yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub(crate) from: Option<DefId>,
    pub(crate) site: u32,
    pub(crate) to: Symbol,
    pub(crate) kind: EdgeKind,
    pub(crate) provenance: Provenance,
    pub(crate) in_handler: bool,
    pub(crate) is_deferred: bool,
    pub(crate) dispatch: Dispatch<Symbol>,
}

impl Link {
    /// A sure and ordinary one.
    fn new(kind: EdgeKind, from: Option<DefId>, site: u32, to: Symbol) -> Link {
        let provenance = Provenance::Extracted;
        let dispatch = Dispatch::Open;
        Link { from, site, to, kind, provenance, in_handler: false, is_deferred: false, dispatch }
    }
}

/// Resolves one file. One that is no program has only wires.
pub(crate) fn resolve(program: &Program, file: FileId) -> Resolution {
    let arena = Bump::new();
    let held = Arena::new();
    let Some(mut session) = Session::new(program, &arena, &held, file) else {
        return wires::of_data_file(program, file);
    };
    let mut resolution = session.link_file(file);
    let key = |&file: &FileId| Some((file, ReadKey::content(program.source(file)?.path)));
    let contents: FxHashMap<FileId, ReadKey> = session.loaded.keys().chain([&file]).filter_map(key).collect();
    let of_others = session.exports_read.iter().filter(|(holder, _)| *holder != file);
    let exports = of_others.filter_map(|(holder, name)| Some(contents.get(holder)?.export(*name)));
    resolution.reads = exports.chain(contents.values().copied()).chain(session.reads).collect();
    resolution.reads.sort_unstable();
    resolution.reads.dedup();
    resolution
}

struct Session<'a> {
    program: &'a Program<'a>,
    arena: &'a Bump,
    /// Keeps the facts that were loaded, which the loader may drop.
    held: &'a Arena<Arc<Facts>>,
    /// The one that is being resolved.
    file: FileId,
    family: Family,
    language: Language,
    semantics: &'static Semantics,
    prelude: FileId,
    loaded: FxHashMap<FileId, &'a Facts>,
    last_loaded: (FileId, &'a Facts),
    /// The look-ups of paths. Those of contents follow from `loaded`.
    reads: FxHashSet<ReadKey>,
    exports_read: FxHashSet<(FileId, Name)>,
    values: FxHashMap<At, evaluate::Memo<'a>>,
    lineages: FxHashMap<ShapeRef, &'a [Value<'a>]>,
    exports: FxHashMap<(Module, Name, Space), members::Lookup<'a>>,
    blocks: FxHashMap<(extensions::Blocks, Name), &'a [ShapeRef]>,
    parents: FxHashMap<FileId, Option<(Value<'a>, FileId)>>,
    /// The files that the one being resolved includes, the nearest first, once that is needed.
    included: Option<&'a [FileId]>,
    namespaces: FxHashMap<(Name, Name, Space), members::Lookups<'a>>,
    effort: evaluate::Effort,
}

impl<'a> Session<'a> {
    /// None unless the file is code.
    fn new(
        program: &'a Program<'a>,
        arena: &'a Bump,
        held: &'a Arena<Arc<Facts>>,
        file: FileId,
    ) -> Option<Session<'a>> {
        let language = program.source(file)?.language?;
        let family = language.family()?;
        Some(Session {
            program,
            arena,
            held,
            file,
            blocks: FxHashMap::default(),
            parents: FxHashMap::default(),
            family,
            language,
            semantics: family.semantics(),
            prelude: program.prelude(family),
            loaded: FxHashMap::default(),
            last_loaded: (file, held.alloc(program.facts(file))),
            reads: FxHashSet::default(),
            exports_read: FxHashSet::default(),
            values: FxHashMap::default(),
            lineages: FxHashMap::default(),
            exports: FxHashMap::default(),
            included: None,
            namespaces: FxHashMap::default(),
            effort: evaluate::Effort::default(),
        })
    }

    fn facts(&mut self, file: FileId) -> &'a Facts {
        if self.last_loaded.0 != file {
            self.last_loaded =
                (file, self.loaded.entry(file).or_insert_with(|| self.held.alloc(self.program.facts(file))));
        }
        self.last_loaded.1
    }
}
