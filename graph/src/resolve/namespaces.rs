//! The members of namespaces, to which any file may add, and which of several namesakes a file sees.

use quorum_syntax::layout::{Linked, Module};
use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Expr, Name, ShapeId, Space, words};
use smallvec::{SmallVec, smallvec};

use super::evaluate::Effort;
use super::members::{Lookup, Lookups};
use super::value::{At, ShapeRef, Value, Values};
use super::{Link, Resolution, Session};
use crate::{EdgeKind, FileId, places};

/// Includes are followed through so many files. Past those, the header that lies nearest is taken.
const MAX_INCLUDED: usize = 96;
/// So many files that offer one name are read, the nearest first.
const MAX_NAMESAKES: usize = 24;

pub(super) type Files = SmallVec<[FileId; 4]>;

impl<'a> Session<'a> {
    /// A definition in a namespace, or a namespace inside it.
    pub(super) fn in_namespace(&mut self, namespace: Name, name: Name, space: Space) -> Lookups<'a> {
        if let Some(known) = self.namespaces.get(&(namespace, name, space)) {
            return known.clone();
        }
        let key = name.in_namespace(namespace, space);
        let mut files =
            if self.semantics.modules == ModuleSystem::Includes { self.in_sight(key) } else { self.nearest_first(key) };
        if space == Space::Type {
            files = self.home_of_type(&files, key).into_iter().collect();
        }
        let offered: SmallVec<[At; 4]> =
            files.into_iter().flat_map(|file| self.offered_either_way(file, key)).collect();
        let is_one = space == Space::Type || !self.semantics.has_overloads();
        let mut found: Lookups =
            offered.into_iter().take(if is_one { 1 } else { usize::MAX }).map(|at| Lookup::Member(at, &[])).collect();
        if found.is_empty() {
            let is_namespace = space == Space::Type && self.is_offered(key.within(Name::MODULES));
            found.push(if is_namespace { Lookup::Value(Value::Module(Module::Package(key))) } else { Lookup::Missing });
        }
        self.namespaces.insert((namespace, name, space), found.clone());
        found
    }

    /// What the file being resolved may use of all that a file offers under a name, be it internal or not.
    pub(super) fn offered_either_way(&mut self, file: FileId, key: Name) -> SmallVec<[At; 4]> {
        let mut all: SmallVec<[At; 4]> = self.offered_by(file, key).collect();
        if self.semantics.modules == ModuleSystem::Includes || file == self.file {
            all.extend(self.offered_by(file, key.within(Name::INTERNAL)));
        }
        all
    }

    /// The files that offer a name, by their distance from the one being resolved.
    pub(super) fn nearest_first(&mut self, key: Name) -> Files {
        let mut files = self.offering(key, "");
        let has_own = self.offered_by(self.file, key.within(Name::INTERNAL)).next().is_some();
        files.extend((has_own && !files.contains(&self.file)).then_some(self.file));
        self.sort_by_distance(&mut files);
        files
    }

    fn sort_by_distance(&self, files: &mut Files) {
        let from = self.path(self.file);
        files.sort_by_cached_key(|&file| std::cmp::Reverse(places::closeness(self.path(file), from)));
        files.truncate(MAX_NAMESAKES);
    }

    /// Of a type in several parts, the file that is named after it. Of namesakes, the nearest.
    fn home_of_type(&mut self, files: &[FileId], key: Name) -> Option<FileId> {
        if files.len() < 2 || !self.is_offered(key.within(Name::PARTS)) {
            return files.first().copied();
        }
        let mut all = self.offering(key, "");
        all.sort_by_key(|&file| places::is_auxiliary(self.path(file)));
        let is_named_so = |&file: &FileId| {
            let stem = places::split(self.path(file)).1.rsplit_once('.').map_or("", |(stem, _)| stem);
            self.offered_by(file, key).any(|at| {
                let (facts, Expr::Class(shape)) = (self.facts(file), self.facts(file).expr(at.expr)) else {
                    return false;
                };
                facts.shape(shape).def.is_some_and(|def| words::are_alike(&facts.definition(def).name, stem))
            })
        };
        files.iter().copied().find(is_named_so).or(all.first().copied())
    }

    /// The other parts of a type that is declared in several.
    pub(super) fn other_parts(&mut self, shape: ShapeRef) -> SmallVec<[ShapeRef; 2]> {
        let Some(whole) = self.facts(shape.file).shape(shape.id).whole_name else { return SmallVec::new() };
        let key = whole.within(Name::PARTS);
        let mut parts = SmallVec::new();
        let is_for_tests = places::is_auxiliary(self.path(self.file));
        for file in self.nearest_first(key) {
            if is_for_tests || !places::is_auxiliary(self.path(file)) {
                for at in self.offered_by(file, key) {
                    let Expr::Class(id) = self.facts(file).expr(at.expr) else { continue };
                    parts.extend(Some(ShapeRef { file, id }).filter(|&part| part != shape));
                }
            }
        }
        parts
    }

    /// Joins each further part of a type to the part that its name leads to.
    pub(super) fn link_part(&mut self, part: ShapeRef, out: &mut Resolution) {
        let facts = self.facts(part.file);
        let (Some(whole), Some(def)) = (facts.shape(part.id).whole_name, facts.shape(part.id).def) else { return };
        if self.offered_by(part.file, whole.within(Name::PARTS)).next().is_none() {
            return;
        }
        self.effort = Effort::for_one_reference();
        let files = self.nearest_first(whole);
        let Some(home) = self.home_of_type(&files, whole).filter(|&home| home != part.file) else { return };
        for at in self.offered_by(home, whole).take(1) {
            for target in self.targets(at) {
                out.links.push(Link::new(EdgeKind::Extends, Some(def), facts.definition(def).line, target.symbol));
            }
        }
    }

    /// The own and included files that offer a name. Failing those the nearest header, or else the nearest body.
    fn in_sight(&mut self, key: Name) -> Files {
        let internal = self.offering(key.within(Name::INTERNAL), "");
        let external = self.offering(key, "");
        let rules = self.program.rules(self.family);
        let mut headers: Files = internal.iter().copied().filter(|&file| !rules.is_unit(self.path(file))).collect();
        let mut all: Files = internal.into_iter().chain(external.iter().copied()).collect();
        all.sort_unstable();
        all.dedup();
        if all.is_empty() || (all.len() == 1 && (headers.len() == 1 || all[0] == self.file)) {
            return all;
        }
        let seen: Files = self.included().iter().copied().filter(|file| all.binary_search(file).is_ok()).collect();
        if !seen.is_empty() {
            return seen;
        }
        if headers.is_empty() {
            headers = external;
        }
        headers.retain(|file| self.may_use(*file));
        self.sort_by_distance(&mut headers);
        headers.truncate(1);
        headers
    }

    /// The product is built without its tests and examples, and with what it has vendored.
    pub(super) fn may_use(&self, file: FileId) -> bool {
        !self.program.is_test(file) || places::is_auxiliary(self.path(self.file))
    }

    fn included(&mut self) -> &'a [FileId] {
        if let Some(known) = self.included {
            return known;
        }
        let mut files = vec![self.file];
        let mut next = 0;
        while let Some(file) = files.get(next).copied()
            && files.len() < MAX_INCLUDED
        {
            let facts = self.facts(file);
            let includes = facts.shapes.get(ShapeId::MODULE.0 as usize).map_or(&[][..], |it| facts.list(it.bases));
            for &include in includes.iter().rev() {
                if let Expr::Module(import) = facts.expr(include)
                    && let Linked::Module(Module::File(header)) = self.linked(file, import)
                    && !files.contains(&header)
                {
                    files.push(header);
                }
            }
            next += 1;
        }
        self.included.insert(self.keep(&files))
    }

    /// The namespaces that other files, or the manifest, import for the whole of a file's project.
    pub(super) fn project_imports(&mut self, file: FileId) -> Lookups<'a> {
        let implied = self.program.rules(self.family).implied_imports(self.path(file));
        let mut all: Values = implied.into_iter().map(|name| Value::Module(Module::Package(name))).collect();
        let mut files = self.offering(Name::IMPORTS, "");
        let closeness = |other: &FileId| places::closeness(self.path(*other), self.path(file));
        let best = files.iter().map(closeness).max();
        files.retain(|other| Some(closeness(other)) == best);
        for other in files.into_iter().take(MAX_NAMESAKES) {
            for at in self.offered_by(other, Name::IMPORTS) {
                all.extend(Some(self.value(at)).filter(|value| !matches!(value, Value::Outside(_))));
            }
        }
        smallvec![Lookup::Value(Value::Intersection(self.keep(&all)))]
    }
}
