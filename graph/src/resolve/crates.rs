//! Rust's tree of modules. A file's place in it follows from the `mod` item that names the file, wherever that is.

use std::collections::VecDeque;

use quorum_syntax::{ExprId, Name, ShapeId, Space};
use rustc_hash::FxHashSet;

use super::Session;
use super::members::Lookup;
use super::value::{At, Value};
use crate::{FileId, places};
use quorum_syntax::layout::Module;

const MAX_DEPTH: usize = 64;

impl<'a> Session<'a> {
    /// The module that declares a file, and the file that this is written in. None for a crate's root.
    fn parent_module(&mut self, file: FileId) -> Option<(Value<'a>, FileId)> {
        if let Some(&known) = self.parents.get(&file) {
            return known;
        }
        let (parent, is_whole) = self.whole(|session| session.declarer(file));
        if is_whole {
            self.parents.insert(file, parent);
        }
        parent
    }

    fn declarer(&mut self, file: FileId) -> Option<(Value<'a>, FileId)> {
        let path = self.path(file);
        let stem = places::split(path.rsplit_once('.').map_or(path, |it| it.0).trim_end_matches("/mod")).1;
        let name = Name::of(stem).within(Name::MODULES);
        let mut files = self.offering(name, "");
        // Every crate has its `mod tests`, and only `#[path]` reaches out of a folder.
        let is_above = |other: &FileId| path.starts_with(places::split(self.path(*other)).0);
        if files.iter().any(is_above) {
            files.retain(|other| is_above(other));
        }
        for other in files.into_iter().filter(|&other| other != file) {
            for declaration in self.offered_by(other, name) {
                if let Value::Tuple(&[Value::Module(Module::File(declared)), holder]) = self.value(declaration)
                    && declared == file
                {
                    return Some((holder, other));
                }
            }
        }
        None
    }

    fn crate_root(&mut self, mut file: FileId) -> FileId {
        for _ in 0..MAX_DEPTH {
            let Some((_, parent)) = self.parent_module(file) else { break };
            file = parent;
        }
        file
    }

    /// A name that the file doesn't bind. In the space of namespaces, it is a keyword or a crate.
    pub(super) fn free_in_tree(&mut self, file: FileId, name: Name, space: Space) -> Lookup<'a> {
        let module = |file| Lookup::Value(Value::Module(Module::File(file)));
        let is_type = matches!(space, Space::Type | Space::Namespace);
        if name == Name::of("crate") {
            return module(self.crate_root(file));
        }
        if name == Name::of("super") {
            return self.in_module(file, name, space);
        }
        if let Some(library) = self.program.rules(self.family).library(name, self.path(file))
            && is_type
        {
            return module(library);
        }
        let starred = if space == Space::Namespace { Lookup::Missing } else { self.in_module(file, name, space) };
        match (starred, self.builtin(name, if is_type { Space::Type } else { space })) {
            (found @ Lookup::Member(..), _) | (_, found @ Lookup::Member(..)) => found,
            (_, outside) if space == Space::Macro => self.nearest_offer(name.within(Name::MACROS)).unwrap_or(outside),
            // `extern crate` and the `use` of 2015 start from the crate's root.
            (_, outside) if is_type => {
                let root = self.crate_root(file);
                let in_root = self.own_export(root, name, Space::Type).filter(|_| root != file);
                in_root.filter(|lookup| matches!(self.contents(&[*lookup]), Value::Module(_))).unwrap_or(outside)
            }
            (_, outside) => outside,
        }
    }

    /// A name that is no item of a module's own.
    pub(super) fn in_module(&mut self, file: FileId, name: Name, space: Space) -> Lookup<'a> {
        if name == Name::of("super") {
            return self.parent_module(file).map_or(Lookup::Missing, |(parent, _)| Lookup::Value(parent));
        }
        // A private item is seen only from inside its module, so a public one elsewhere is the likelier.
        let mut fallback = Lookup::Missing;
        // The nearest come first, as a far one may only be passing the name on from here.
        let mut pending = VecDeque::from([Value::Module(Module::File(file))]);
        let mut seen = FxHashSet::default();
        while let Some(source) = pending.pop_front() {
            let holder = match source {
                Value::Module(Module::File(holder)) if seen.insert(holder) => holder,
                Value::Module(Module::File(_)) | Value::Outside(_) => continue,
                _ if let [own @ Lookup::Member(..)] = self.find_directly(source, name, space)[..] => return own,
                _ => continue,
            };
            let facts = self.facts(holder);
            match self.own_export(holder, name, space).filter(|_| holder != file) {
                Some(own) if facts.star_exports.as_ref().is_some_and(|public| public.binary_search(&name).is_ok()) => {
                    return own;
                }
                Some(own) => fallback = if matches!(fallback, Lookup::Missing) { own } else { fallback },
                None => {
                    let globs =
                        facts.shapes.get(ShapeId::MODULE.0 as usize).map(|module| module.bases).unwrap_or_default();
                    pending.extend(self.values_of(At { file: holder, expr: ExprId::UNKNOWN }, globs).into_iter().rev());
                }
            }
        }
        match fallback {
            // `#[macro_export]` puts a macro at its crate's root.
            Lookup::Missing if space == Space::Macro => {
                self.nearest_offer(name.within(Name::MACROS)).unwrap_or(fallback)
            }
            _ => fallback,
        }
    }
}
