//! Names that are found without naming a file: in a package of Go or Java, or among what Rust's files offer.

use quorum_syntax::pack::{Extensions, ModuleSystem};
use quorum_syntax::{Expr, ExprId, Kind, List, Name, ShapeId, Space};
use smallvec::{SmallVec, smallvec};

use super::Session;
use super::members::{Lookup, Lookups, has_member};
use super::value::{At, Value};
use crate::{FileId, ReadKey, places};
use quorum_syntax::layout::Module;

impl<'a> Session<'a> {
    /// The prelude's path is empty.
    pub(super) fn path(&self, file: FileId) -> &'a str {
        self.program.source(file).map_or("", |source| source.path)
    }

    /// The files that offer a name. In Go, only those of one folder do.
    pub(super) fn offering(&mut self, name: Name, folder: &str) -> SmallVec<[FileId; 4]> {
        let key = ReadKey::offer(self.language, folder, name);
        self.reads.insert(key);
        self.program.offering(key).collect()
    }

    pub(super) fn is_offered(&mut self, name: Name) -> bool {
        let key = ReadKey::offer(self.language, "", name);
        self.reads.insert(key);
        self.program.is_offered(key)
    }

    /// What a file offers under a name.
    pub(super) fn offered_by(&mut self, file: FileId, name: Name) -> impl Iterator<Item = At> + use<'a> {
        let facts = self.facts(file);
        let member = self.own_export(file, name, Space::Shared);
        let all = match member {
            Some(Lookup::Member(at, _)) if let Expr::Tuple(all) = facts.expr(at.expr) => facts.list(all),
            _ => &[],
        };
        all.iter().map(move |&expr| At { file, expr })
    }

    /// The file that offers a name and lies nearest to the one that is being resolved.
    pub(super) fn nearest_offer(&mut self, name: Name) -> Option<Lookup<'a>> {
        let from = self.path(self.file);
        let files = self.offering(name, "");
        let nearest = files.into_iter().rev().max_by_key(|&file| places::closeness(self.path(file), from))?;
        self.offered_by(nearest, name).next().map(|at| Lookup::Member(at, &[]))
    }

    /// A member of a package. Go may have one for each build configuration.
    pub(super) fn in_package(&mut self, package: Module, name: Name, space: Space) -> Lookups<'a> {
        let found = match package {
            Module::Package(namespace) => self.in_namespace(namespace, name, space),
            Module::Folder(inside, length) => {
                self.in_folder(&self.path(inside)[..length as usize], name.within(Name::PACKAGE))
            }
            _ => Lookups::new(),
        };
        if found.is_empty() { smallvec![Lookup::Missing] } else { found }
    }

    fn in_folder(&mut self, folder: &str, name: Name) -> Lookups<'a> {
        let files = self.offering(name, folder);
        let visible: SmallVec<[FileId; 4]> = files.into_iter().filter(|&file| self.can_see(file)).collect();
        visible.into_iter().flat_map(|file| self.offered_by(file, name)).map(|at| Lookup::Member(at, &[])).collect()
    }

    /// Go builds a test file only into the tests of its own folder.
    pub(super) fn can_see(&self, file: FileId) -> bool {
        let own = self.path(self.file);
        let other = self.path(file);
        let is_test = |path| self.family.conventions().is_for_own_tests(path);
        !is_test(other) || (is_test(own) && places::split(own).0 == places::split(other).0)
    }

    fn own_expr(&mut self, file: FileId, name: Name) -> Expr {
        match self.own_export(file, name, Space::Value) {
            Some(Lookup::Member(at, _)) => self.facts(file).expr(at.expr),
            _ => Expr::Unknown,
        }
    }

    /// A name that a Go file doesn't bind: its package's, a dot import's, or that of a package that it imports.
    pub(super) fn free_in_folder(&mut self, file: FileId, name: Name) -> Lookups<'a> {
        let facts = self.facts(file);
        let Expr::Foreign(package) = self.own_expr(file, Name::PACKAGE) else { return smallvec![Lookup::Missing] };
        let found = self.in_folder(places::split(self.path(file)).0, name.within(package));
        if !found.is_empty() {
            return found;
        }
        let stars = facts.shape(ShapeId::MODULE).bases;
        let starred = self.scoped(At { file, expr: ExprId::UNKNOWN }, stars, name, Space::Value);
        let Expr::Tuple(imports) = self.own_expr(file, Name::IMPORTS) else { return starred };
        for package in self.values_of(At { file, expr: ExprId::UNKNOWN }, imports) {
            if let (Value::Module(Module::Folder(inside, length)), [Lookup::Value(_)]) = (package, &starred[..])
                && !self.offering(name.within(Name::MODULES), &self.path(inside)[..length as usize]).is_empty()
            {
                return smallvec![Lookup::Value(package)];
            }
        }
        starred
    }

    /// In the first of the holders that has the name, or else in the prelude.
    pub(super) fn scoped(&mut self, at: At, holders: List, name: Name, space: Space) -> Lookups<'a> {
        let has_extensions = self.semantics.extensions == Extensions::FunctionsInScope && space != Space::Type;
        let mut functions = Lookups::new();
        let mut likely = Lookups::new();
        for &written in self.facts(at.file).list(holders) {
            let holder = self.value(at.to(written));
            // An outside package gives nothing that the prelude would not.
            if matches!(self.facts(at.file).expr(written), Expr::Module(_))
                && matches!(holder, Value::Outside(_))
                && self.semantics.has_extension_functions()
            {
                continue;
            }
            let mut found = self.find(holder, name, space);
            if !has_extensions {
                if found.iter().any(|lookup| {
                    matches!(lookup, Lookup::Member(..) | Lookup::Value(Value::Module(Module::Package(_))))
                }) {
                    return found;
                }
                continue;
            }
            found.retain(|lookup| matches!(lookup, Lookup::Member(..)));
            if !found.is_empty() && functions.is_empty() && !self.are_functions(&found) {
                // An import may name an extension.
                return if likely.is_empty() || self.contents(&found).is_known() { found } else { likely };
            }
            // The arguments may rule out the nearest function, so those further out count too.
            let extensions = self.extension_functions(holder, name, space);
            found.retain(|lookup| self.are_functions(&[*lookup]));
            functions.extend(found);
            if extensions.is_sure { &mut functions } else { &mut likely }.extend(extensions.lookups);
            if space == Space::Field && !functions.is_empty() {
                break;
            }
        }
        let standard = self.standard(name, space);
        if has_member(&standard) && (functions.is_empty() || self.are_functions(&standard)) {
            functions.extend(standard.iter().copied());
        }
        self.effort.inferred |= functions.is_empty() && !likely.is_empty();
        [functions, likely].into_iter().find(|found| !found.is_empty()).unwrap_or(standard)
    }

    /// The `Colour` of `Colour.Red` is the enum, even where a property of that type has its name.
    pub(super) fn before_constant(&mut self, at: At, holders: List, name: Name) -> Lookups<'a> {
        let found = self.scoped(at, holders, name, Space::Callable);
        let is_enum = match self.contents(&found) {
            Value::Instance(shape, _) => {
                let facts = self.facts(shape.file);
                facts
                    .shape(shape.id)
                    .def
                    .map(|def| facts.definition(def))
                    .is_some_and(|it| it.kind == Kind::Enum && Name::of(&it.name) == name)
            }
            _ => false,
        };
        if is_enum { self.scoped(at, holders, name, Space::Type) } else { found }
    }

    /// A name that no holder has.
    fn standard(&mut self, name: Name, space: Space) -> Lookups<'a> {
        if space == Space::Type || self.semantics.modules == ModuleSystem::Folders {
            return smallvec![self.builtin(name, space)];
        }
        let spaces = if space == Space::Callable { &[Space::Value, Space::Type][..] } else { &[space] };
        let declared = spaces.iter().find_map(|&space| self.own_export(self.prelude, name, space));
        smallvec![declared.unwrap_or(Lookup::Value(Value::Opaque))]
    }
}
