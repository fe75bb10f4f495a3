//! The table of files that resolution works on.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, OnceLock};

use quorum_syntax::layout::{Layout, Linked, ModuleRules};
use quorum_syntax::{Facts, Family, Format, ImportId, Language};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{FileId, Graph, Loader, ReadKey, Source, places};

/// Where an import leads, and what was looked at to find that out.
type Link = (Linked, Box<[ReadKey]>);

/// The facts of a family's prelude.
pub(crate) fn prelude(family: Family) -> &'static Arc<Facts> {
    static PRELUDES: LazyLock<Vec<OnceLock<Arc<Facts>>>> =
        LazyLock::new(|| Family::all().map(|_| OnceLock::new()).collect());
    PRELUDES[family.index()].get_or_init(|| Arc::new(family.prelude()))
}

/// Hides the cells of [`LazyRules`], so that a program can be lent for less time than it lives.
trait RulesByFamily: Sync {
    fn of(&self, family: Family) -> &dyn ModuleRules;
}

/// A family reads its manifests only if one of its files is resolved.
struct LazyRules<'a> {
    layout: Arc<Layout<'a>>,
    loader: &'a dyn Loader,
    rules: Vec<OnceLock<Box<dyn ModuleRules + 'a>>>,
}

impl RulesByFamily for LazyRules<'_> {
    fn of(&self, family: Family) -> &dyn ModuleRules {
        &**self.rules[family.index()].get_or_init(|| self.layout.rules(family, self.loader))
    }
}

/// All files, with their facts and their imports' targets loaded on demand.
pub struct Program<'a> {
    graph: &'a Graph,
    sources: &'a [Source<'a>],
    loader: &'a dyn Loader,
    rules: Box<dyn RulesByFamily + 'a>,
    links: Vec<OnceLock<Box<[OnceLock<Link>]>>>,
    are_tests: Vec<OnceLock<bool>>,
}

impl<'a> Program<'a> {
    /// `sources` are the graph's. `root_name` is the root folder's own name, by which it may be imported.
    pub fn new(graph: &'a Graph, sources: &'a [Source<'a>], root_name: &str, loader: &'a dyn Loader) -> Program<'a> {
        let links = std::iter::repeat_with(OnceLock::new).take(sources.len()).collect();
        let called = Box::new(|name: &str| graph.files_called(name).into_iter().map(|file| file.id).collect());
        let layout = Arc::new(Layout::new(sources, root_name, called));
        let rules = Family::all().map(|_| OnceLock::new());
        let rules = Box::new(LazyRules { layout, loader, rules: rules.collect() });
        Program { graph, sources, loader, rules, links, are_tests: vec![OnceLock::new(); sources.len()] }
    }

    /// Changes whenever the manifests or the set of packages do. Then no earlier resolution may be kept.
    pub(crate) fn layout_digest(&self) -> u64 {
        FxBuildHasher.hash_one(Family::all().map(|family| self.rules(family).digest()).collect::<Vec<_>>())
    }

    pub(crate) fn rules(&self, family: Family) -> &dyn ModuleRules {
        self.rules.of(family)
    }

    /// The files that manifests offer to other packages.
    pub(crate) fn package_entries(&self) -> impl Iterator<Item = FileId> {
        Family::all().flat_map(|family| self.rules(family).package_entries())
    }

    /// In the order of their paths.
    pub(crate) fn offering(&self, key: ReadKey) -> impl Iterator<Item = FileId> + use<> {
        let mut files: SmallVec<[FileId; 4]> = self.graph.tables.offers.holders(key.0).map(FileId).collect();
        files.sort_unstable();
        files.into_iter()
    }

    pub(crate) fn is_offered(&self, key: ReadKey) -> bool {
        self.graph.tables.offers.holders(key.0).next().is_some()
    }

    /// Preludes are numbered after the files.
    pub(crate) fn prelude(&self, family: Family) -> FileId {
        FileId(self.sources.len() as u32 + family.index() as u32)
    }

    /// None for a prelude.
    pub(crate) fn source(&self, file: FileId) -> Option<&'a Source<'a>> {
        self.sources.get(file.0 as usize)
    }

    /// By its path. It is remembered, as it is asked of every namesake of every name.
    pub(crate) fn is_test(&self, file: FileId) -> bool {
        let Some(source) = self.source(file) else { return false };
        *self.are_tests[file.0 as usize].get_or_init(|| places::is_test(source.path))
    }

    pub(crate) fn facts(&self, file: FileId) -> Arc<Facts> {
        match self.source(file) {
            Some(source) if source.language.is_some() || Format::of_path(source.path).is_some() => {
                self.loader.facts(file, source.path)
            }
            Some(_) => Arc::default(),
            None => Family::all().find(|&it| self.prelude(it) == file).map(prelude).cloned().unwrap_or_default(),
        }
    }

    /// `facts` are those of the file.
    pub(crate) fn link(&self, file: FileId, facts: &Facts, import: ImportId) -> &Link {
        let imports = &facts.imports;
        let links = self.links[file.0 as usize].get_or_init(|| imports.iter().map(|_| OnceLock::new()).collect());
        links[import.0 as usize].get_or_init(|| {
            let mut reads = Vec::new();
            let source = &self.sources[file.0 as usize];
            let specifier = &imports[import.0 as usize].specifier;
            let rules = source.language.and_then(Language::family).map(|family| self.rules(family));
            (rules.map_or(Linked::Outside, |rules| rules.link(source.path, specifier, &mut reads)), reads.into())
        })
    }
}
