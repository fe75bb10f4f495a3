//! A view of the finished graph. The graph's crate depends on this one, so conventions see it through a trait.

use std::ops::Range;

use crate::Kind;

/// What may hold of a file or a definition.
#[derive(Clone, Copy)]
pub enum Mark {
    /// The language, or custom, keeps it to its own class or module.
    Private,
    /// A decorator receives it.
    Decorated,
    /// The source marks it as a test.
    DeclaredTest,
    /// A test runner starts it by its name.
    TestCase,
    /// A test runner collects its cases.
    TestClass,
    /// It extends something that is not in the repository.
    OutsideSupertype,
    /// A package's entry point offers it.
    Published,
    /// It is beside the product, as tests and examples are.
    Auxiliary,
}

/// How others stand to a file or a definition.
#[derive(Clone, Copy)]
pub enum Relation {
    /// The definitions directly inside it.
    Children,
    /// All that has an edge to it.
    Users,
    /// What asks for it by its name alone.
    Askers,
    /// The files that import it.
    Importers,
    /// The files and definitions that it imports.
    Imported,
    /// What it extends or overrides, however indirectly.
    Supertypes,
    /// What extends or overrides it, however indirectly.
    Subtypes,
    /// The type of a block of methods.
    Extended,
    /// The definition around it.
    Parent,
    /// The file that it is in.
    File,
}

/// The graph, by the numbers of its nodes.
#[expect(missing_docs, reason = "`Symbol` explains each")]
pub trait CodeBase {
    fn name(&self, node: u32) -> &str;
    fn kind(&self, node: u32) -> Kind;
    fn path(&self, node: u32) -> &str;
    fn decorator_lines(&self, node: u32) -> Range<u32>;
    fn has(&self, node: u32, mark: Mark) -> bool;
    fn related(&self, node: u32, relation: Relation) -> Vec<u32>;
    fn outside_imports(&self, node: u32) -> Vec<&str>;
    fn file_at(&self, path: &str) -> Option<u32>;
    fn paths(&self) -> Vec<&str>;
}

/// A file or a definition.
#[derive(Clone, Copy)]
pub struct Symbol<'g> {
    pub(crate) code: &'g dyn CodeBase,
    node: u32,
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'g> Symbol<'g> {
    /// That node of the graph.
    pub fn new(code: &'g dyn CodeBase, node: u32) -> Symbol<'g> {
        Symbol { code, node }
    }

    pub(crate) fn name(self) -> &'g str {
        self.code.name(self.node)
    }

    pub(crate) fn kind(self) -> Kind {
        self.code.kind(self.node)
    }

    pub(crate) fn path(self) -> &'g str {
        self.code.path(self.node)
    }

    pub(crate) fn file_name(self) -> &'g str {
        crate::layout::places::split(self.path()).1
    }

    /// From its first line up to that of its name.
    pub(crate) fn decorator_lines(self) -> Range<u32> {
        self.code.decorator_lines(self.node)
    }

    pub(crate) fn has(self, mark: Mark) -> bool {
        self.code.has(self.node, mark)
    }

    pub(crate) fn related(self, relation: Relation) -> impl Iterator<Item = Symbol<'g>> + use<'g> {
        self.code.related(self.node, relation).into_iter().map(move |node| Symbol { node, ..self })
    }

    pub(crate) fn is_file(self) -> bool {
        self.kind() == Kind::File
    }

    pub(crate) fn parent(self) -> Option<Symbol<'g>> {
        self.related(Relation::Parent).next()
    }

    pub(crate) fn file(self) -> Symbol<'g> {
        self.related(Relation::File).next().unwrap_or(self)
    }

    /// All definitions inside it, parents before their children.
    pub(crate) fn descendants(self) -> Vec<Symbol<'g>> {
        let (mut all, mut next): (Vec<Symbol>, _) = (self.related(Relation::Children).collect(), 0);
        while let Some(holder) = all.get(next).copied() {
            all.extend(holder.related(Relation::Children));
            next += 1;
        }
        all
    }

    /// Itself, then its supertypes.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Symbol<'g>> + use<'g> {
        std::iter::once(self).chain(self.related(Relation::Supertypes))
    }

    /// Its name after those of the definitions around it.
    pub(crate) fn qualified(self, separator: &str) -> String {
        let mut names: Vec<&str> = std::iter::successors(Some(self), |it| it.parent()).map(Symbol::name).collect();
        names.reverse();
        names.join(separator)
    }

    /// What its file imports from outside the repository.
    pub(crate) fn outside_imports(self) -> Vec<&'g str> {
        self.code.outside_imports(self.node)
    }

    pub(crate) fn imports(self, package: &str) -> bool {
        self.outside_imports().contains(&package)
    }
}
