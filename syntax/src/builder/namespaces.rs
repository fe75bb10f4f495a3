//! For languages in which a name is looked up in the classes and namespaces around it, which other files add to.

use rustc_hash::FxHashMap;

use super::{Builder, Exprs};
use crate::{Expr, ExprId, List, Name, ShapeId, Space};

/// A name is looked up in at most so many holders, the nearest first.
const MAX_HOLDERS: usize = 256;

/// A file, a namespace, a class or a lambda with a receiver.
pub(super) struct Level {
    holders: List,
    known: FxHashMap<(Name, Space), ExprId>,
}

impl Builder<'_> {
    /// From here on, names are looked up in these first. Returns what [`Builder::drop_holders`] takes.
    pub(crate) fn add_holders(&mut self, holders: &[ExprId]) -> usize {
        let outer = self.levels.last().map_or(&[][..], |level| self.facts.list(level.holders));
        let all: Vec<ExprId> = holders.iter().chain(outer).copied().take(MAX_HOLDERS).collect();
        let holders = self.list(&all);
        self.levels.push(Level { holders, known: FxHashMap::default() });
        self.levels.len() - 1
    }

    /// From here on, a name that no other holder has is looked up in this one.
    pub(crate) fn add_last_holder(&mut self, holder: ExprId) {
        let outer = self.levels.last().map_or(&[][..], |level| self.facts.list(level.holders));
        let holders = self.list(&[outer, &[holder]].concat());
        self.levels.push(Level { holders, known: FxHashMap::default() });
    }

    /// What [`Builder::drop_holders`] takes to forget all that are added from here on.
    pub(crate) fn holders_mark(&self) -> usize {
        self.levels.len()
    }

    /// Forgets those holders, and all that were added after them.
    pub(crate) fn drop_holders(&mut self, mark: usize) {
        self.levels.truncate(mark);
    }

    /// A name that no variable has.
    pub(crate) fn scoped(&mut self, name: Name, space: Space) -> ExprId {
        let Some(level) = self.levels.last_mut() else { return ExprId::UNKNOWN };
        let holders = level.holders;
        let next = ExprId(self.facts.exprs.len() as u32);
        let expr = *level.known.entry((name, space)).or_insert(next);
        if expr == next { self.add(Expr::Scoped { holders, name, space }) } else { expr }
    }

    /// A name in just this holder, or else in the prelude.
    pub(crate) fn scoped_in(&mut self, holder: ExprId, name: Name, space: Space) -> ExprId {
        let holders = self.list(&[holder]);
        self.add(Expr::Scoped { holders, name, space })
    }

    /// Says that the file has a part of this namespace.
    pub(crate) fn open_namespace(&mut self, whole_name: Name) -> ExprId {
        self.offer(whole_name.within(Name::MODULES), ExprId::NOTHING);
        self.add(Expr::Namespace(whole_name))
    }

    /// The namespace or package that an import names.
    pub(crate) fn imported_package(&mut self, specifier: &str, line: u32) -> ExprId {
        let import = self.import(specifier, line);
        self.add(Expr::Module(import))
    }

    /// Adds one of the overloads of a name.
    pub(crate) fn add_method(&mut self, shape: ShapeId, name: Name, function: ExprId) {
        self.methods.push((shape, name, function));
    }

    pub(super) fn list_methods(&mut self) {
        let mut methods = std::mem::take(&mut self.methods);
        methods.sort_by_key(|&(shape, name, _)| (shape.0, name));
        for group in methods.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let overloads: Exprs = group.iter().map(|&(.., method)| method).collect();
            let value = if let [only] = overloads[..] { only } else { self.several(&overloads, Expr::Overloads) };
            self.bind_member(group[0].0, group[0].1, Space::Value, value);
        }
    }

    /// Offers a function or a property that values of the receiver's type have as if it were theirs.
    pub(crate) fn offer_extension(&mut self, name: Name, space: Space, receiver: ExprId, member: ExprId) {
        let both = self.several(&[receiver, member], Expr::Tuple);
        self.offer(name.in_namespace(Name::EXTENSIONS, space), both);
    }

    /// The type parameter or the local type of this name, if a scope around here binds one.
    pub(crate) fn lexical_type(&mut self, name: &str) -> Option<ExprId> {
        let binding = self.scopes.below_file(Name::of(name), Space::Type)?;
        self.binding(binding).current()
    }
}
