//! Looking up a name in a module: its own exports, what it passes on, its submodules, and the prelude.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Expr, ImportId, Name, ShapeId, Space};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::members::{Lookup, Lookups};
use super::value::{At, Value};
use super::{Session, barrels};
use crate::FileId;
use quorum_syntax::layout::{Linked, Module};

impl<'a> Session<'a> {
    pub(super) fn linked(&mut self, file: FileId, import: ImportId) -> Linked {
        if file == self.prelude {
            return Linked::Outside;
        }
        let (linked, reads) = self.program.link(file, self.facts(file), import);
        self.reads.extend(reads);
        match *linked {
            Linked::Module(Module::Package(package)) if !self.is_offered(package.within(Name::MODULES)) => {
                Linked::Outside
            }
            linked => linked,
        }
    }

    pub(super) fn module(&mut self, file: FileId, import: ImportId) -> Value<'a> {
        match self.linked(file, import) {
            Linked::Module(module) => Value::Module(module),
            Linked::Prelude => Value::Module(Module::File(self.prelude)),
            Linked::Outside => Value::OUTSIDE,
            Linked::Dangling => Value::Unknown,
        }
    }

    pub(super) fn imported(&mut self, file: FileId, import: ImportId, name: Name, space: Space) -> Lookup<'a> {
        match self.module(file, import) {
            // `from . import name` in a package's own `__init__.py` can only mean a submodule.
            Value::Module(own) if own == Module::File(file) && self.semantics.modules == ModuleSystem::Submodules => {
                self.submodule(own, name)
            }
            Value::Module(module) => self.export(module, name, space),
            other => Lookup::Value(other),
        }
    }

    /// A name that the file doesn't bind.
    pub(super) fn free(&mut self, file: FileId, name: Name, space: Space) -> Lookups<'a> {
        let starred = match self.semantics.modules {
            _ if file == self.prelude => Lookup::Missing,
            ModuleSystem::Folders => return self.free_in_folder(file, name),
            ModuleSystem::Tree => return smallvec![self.free_in_tree(file, name, space)],
            ModuleSystem::Submodules => self.starred(file, name, space),
            ModuleSystem::Exports => self.auto_imported(file, name, space),
            ModuleSystem::Namespaces if name == Name::IMPORTS => return self.project_imports(file),
            ModuleSystem::Namespaces | ModuleSystem::Includes | ModuleSystem::Unknown => Lookup::Missing,
        };
        smallvec![if matches!(starred, Lookup::Member(..)) { starred } else { self.builtin(name, space) }]
    }

    /// Nuxt imports a project's composables and components by itself.
    fn auto_imported(&mut self, file: FileId, name: Name, space: Space) -> Lookup<'a> {
        let Some(project) = self.program.rules(self.family).implicit_scope(self.path(file)) else {
            return Lookup::Missing;
        };
        let offering = self.offering(name.within(Name::MODULES), "");
        let Some(source) = offering.into_iter().find(|&other| self.path(other).starts_with(project)) else {
            return Lookup::Missing;
        };
        let named = self.own_export(source, name, space);
        named.or_else(|| self.own_export(source, Name::DEFAULT, space)).unwrap_or(Lookup::Missing)
    }

    pub(super) fn builtin(&mut self, name: Name, space: Space) -> Lookup<'a> {
        let outside =
            if space == Space::Type && self.semantics.has_overloads() { Value::Outside(name) } else { Value::OUTSIDE };
        self.own_export(self.prelude, name, space).unwrap_or(Lookup::Value(outside))
    }

    pub(super) fn own_export(&mut self, file: FileId, name: Name, space: Space) -> Option<Lookup<'a>> {
        self.exports_read.insert((file, name));
        self.facts(file)
            .member(ShapeId::MODULE, name, space)
            .map(|member| Lookup::Member(At { file, expr: member.value }, &[]))
    }

    /// The value of `module.exports = …`.
    pub(super) fn whole_module(&mut self, module: Module) -> Option<At> {
        let Module::File(file) = module else { return None };
        self.exports_read.insert((file, Name::WHOLE_MODULE));
        self.facts(file)
            .member(ShapeId::MODULE, Name::WHOLE_MODULE, Space::Value)
            .map(|member| At { file, expr: member.value })
    }

    pub(super) fn export(&mut self, module: Module, name: Name, space: Space) -> Lookup<'a> {
        let Module::File(file) = module else { return self.submodule(module, name) };
        if file == self.prelude {
            return self.builtin(name, space);
        }
        if let Some(own) = self.own_export(file, name, space) {
            return own;
        }
        if let Some(&known) = self.exports.get(&(module, name, space)) {
            return known;
        }
        let (lookup, is_whole) = self.whole(|session| session.passed_on(file, name, space));
        if is_whole {
            self.exports.insert((module, name, space), lookup);
        }
        lookup
    }

    fn passed_on(&mut self, file: FileId, name: Name, space: Space) -> Lookup<'a> {
        let module = Module::File(file);
        if let Some(whole) = self.whole_module(module) {
            if name == Name::DEFAULT {
                return self.own_export(file, Name::WHOLE_MODULE, space).unwrap_or(Lookup::Member(whole, &[]));
            }
            let whole = self.value(whole);
            return self.find(whole, name, space).first().copied().unwrap_or(Lookup::Missing);
        }
        if self.program.source(file).is_some_and(|source| source.language.is_none()) {
            return Lookup::Value(Value::Opaque);
        }
        match (self.semantics.modules, name) {
            (ModuleSystem::Tree, _) => self.in_module(file, name, space),
            (ModuleSystem::Folders | ModuleSystem::Namespaces | ModuleSystem::Includes | ModuleSystem::Unknown, _) => {
                Lookup::Missing
            }
            // A default import of CommonJS is the module itself.
            (ModuleSystem::Exports, Name::DEFAULT) => Lookup::Value(Value::Module(module)),
            (ModuleSystem::Exports, _) => self.starred(file, name, space),
            (ModuleSystem::Submodules, _) => match (self.starred(file, name, space), self.submodule(module, name)) {
                (starred @ Lookup::Member(..), _) | (starred, Lookup::Missing) => starred,
                (_, submodule) => submodule,
            },
        }
    }

    pub(super) fn submodule(&mut self, package: Module, name: Name) -> Lookup<'a> {
        let mut reads = Vec::new();
        let module = self.program.rules(self.family).submodule(package, name, &mut reads);
        self.reads.extend(reads);
        module.map_or(Lookup::Missing, |module| Lookup::Value(Value::Module(module)))
    }

    /// Searches the modules that a file star-imports or star-exports, however deep or cyclic they are.
    fn starred(&mut self, file: FileId, name: Name, space: Space) -> Lookup<'a> {
        let mut missing = Lookup::Missing;
        let mut pending = Vec::new();
        let mut seen = FxHashSet::default();
        let mut may_search_from_below = self.semantics.modules == ModuleSystem::Exports;
        let mut current = Some(file);
        while let Some(holder) = current {
            let facts = self.facts(holder);
            self.exports_read.insert((holder, name));
            let offers = facts.star_exports.as_ref().is_none_or(|listed| listed.binary_search(&name).is_ok());
            if holder == file || offers {
                if let Some(own) = self.own_export(holder, name, space)
                    && holder != file
                {
                    return own;
                }
                let stars = facts.shapes.first().map_or(&[][..], |module| facts.list(module.bases));
                if may_search_from_below && seen.len() + stars.len() > barrels::MAX_FILES {
                    may_search_from_below = false;
                    if let Some(exporter) = self.exporter_below(file, name) {
                        return self.own_export(exporter, name, space).unwrap_or(Lookup::Missing);
                    }
                }
                for &star in stars.iter().rev() {
                    let Expr::Module(import) = facts.expr(star) else { continue };
                    match self.module(holder, import) {
                        Value::Module(Module::File(next)) if next != self.prelude => {
                            pending.extend((next != file && seen.insert(next)).then_some(next));
                        }
                        _ => missing = Lookup::Value(Value::OUTSIDE),
                    }
                }
            }
            current = pending.pop();
        }
        missing
    }
}
