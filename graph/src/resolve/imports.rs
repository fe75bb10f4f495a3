//! The edges of import statements: to the file that is named, and to the definition.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Expr, ImportId, Name, Reference, Role};

use super::members::Lookup;
use super::value::{At, Value};
use super::{Link, Resolution, Session, Symbol};
use crate::{EdgeKind, FileId, places};
use quorum_syntax::layout::{Linked, Module};

impl<'a> Session<'a> {
    pub(super) fn link_import(&mut self, reference: &Reference, at: At, out: &mut Resolution) {
        let expr = self.facts(at.file).expr(at.expr);
        let imported = self.imported_file(at);
        self.effort.inferred = false;
        if let Some(file) = imported.filter(|&file| file != self.prelude && file != at.file) {
            let kind = if reference.role == Role::ReexportAll { EdgeKind::ReexportsAll } else { EdgeKind::Imports };
            // The statement is the site, however many lines its names take.
            let site = match expr {
                Expr::Imported { import, .. } => self.facts(at.file).imports[import.0 as usize].line,
                _ => reference.line,
            };
            out.links.push(Link { from: None, site, ..self.link(reference, Symbol { file, def: None }, kind) });
            if kind == EdgeKind::ReexportsAll && self.semantics.modules == ModuleSystem::Tree {
                out.links
                    .push(Link { from: None, ..self.link(reference, Symbol { file, def: None }, EdgeKind::Imports) });
            }
        }
        let kind = if reference.role == Role::Reexport { EdgeKind::ReexportsName } else { EdgeKind::ImportsName };
        for target in self.targets(at).into_iter().filter(|target| target.symbol.file != at.file) {
            out.links.push(Link { from: None, ..self.link(reference, target.symbol, kind) });
        }
    }

    fn imported_file(&mut self, at: At) -> Option<FileId> {
        let file_of = |value| match value {
            Value::Module(Module::File(file)) => Some(file),
            Value::Instance(shape, _) | Value::Class(&Value::Instance(shape, _)) => Some(shape.file),
            _ => None,
        };
        match self.facts(at.file).expr(at.expr) {
            Expr::Module(import) => file_of(self.module(at.file, import)),
            // `from package import name` imports the submodule of that name, if that is what it is.
            Expr::Imported { import, name, .. } if self.semantics.modules == ModuleSystem::Submodules => {
                match (self.module(at.file, import), self.value(at)) {
                    (Value::Module(package), Value::Module(named)) if self.is_submodule(package, name, named) => {
                        file_of(Value::Module(named))
                    }
                    (module, _) => file_of(module),
                }
            }
            _ if matches!(self.semantics.modules, ModuleSystem::Submodules | ModuleSystem::Exports) => None,
            // A path that ends in an item names the module or the class before it.
            Expr::Member { object, .. } => match self.value(at) {
                module @ Value::Module(_) => file_of(module),
                _ if super::members::has_member(&self.lookups(at)) => file_of(self.value(at.to(object))),
                _ => None,
            },
            _ => file_of(self.value(at)).or_else(|| {
                let is_of_function = self.semantics.modules == ModuleSystem::Namespaces;
                Some(self.targets(at).first().filter(|_| is_of_function)?.symbol.file)
            }),
        }
    }

    fn is_submodule(&mut self, package: Module, name: Name, module: Module) -> bool {
        matches!(self.submodule(package, name), Lookup::Value(Value::Module(submodule)) if submodule == module)
    }

    /// Go imports a folder. The edges go to those of its files that are used, or else to its first.
    pub(super) fn link_package(&mut self, file: FileId, import: ImportId, out: &mut Resolution) {
        let Linked::Module(Module::Folder(inside, length)) = self.linked(file, import) else { return };
        let folder = &self.path(inside)[..length as usize];
        let site = self.facts(file).imports[import.0 as usize].line;
        let used = out.links.iter().map(|link| link.to.file).filter(|&to| places::split(self.path(to)).0 == folder);
        let mut files: Vec<FileId> = used.collect();
        if files.is_empty() {
            let all = self.offering(Name::PACKAGE, folder);
            files.extend(all.into_iter().find(|&other| self.can_see(other)));
        }
        files.sort_unstable();
        files.dedup();
        out.links.extend(
            files
                .into_iter()
                .filter(|&other| other != file)
                .map(|other| Link::new(EdgeKind::Imports, None, site, Symbol { file: other, def: None })),
        );
    }
}
