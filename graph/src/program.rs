//! The table of files that resolution works on.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, OnceLock};

use quorum_syntax::layout::{Layout, Linked, ModuleRules};
use quorum_syntax::{Facts, Family, Format, ImportId, Language};
use rustc_hash::FxBuildHasher;

use crate::{FileId, Loader, ReadKey, Source};

/// Where an import leads, and what was looked at to find that out.
type Link = (Linked, Box<[ReadKey]>);

/// All files, with their facts and their imports' targets loaded on demand.
pub struct Program<'a> {
    sources: &'a [Source<'a>],
    loader: &'a dyn Loader,
    layout: Arc<Layout<'a>>,
    rules: Vec<Box<dyn ModuleRules + 'a>>,
    /// Sorted.
    offers: Vec<(ReadKey, FileId)>,
    links: Vec<OnceLock<Box<[OnceLock<Link>]>>>,
}

impl<'a> Program<'a> {
    /// `sources` are sorted by path. `root_name` is the root folder's own name, by which it may be imported.
    pub fn new(sources: &'a [Source<'a>], root_name: &str, loader: &'a dyn Loader) -> Program<'a> {
        let links = std::iter::repeat_with(OnceLock::new).take(sources.len()).collect();
        let of_file = |(source, file): (&'a Source, u32)| source.offers.iter().map(move |&key| (key, FileId(file)));
        let mut offers: Vec<_> = sources.iter().zip(0..).flat_map(of_file).collect();
        offers.sort_unstable();
        let layout = Arc::new(Layout::new(sources, root_name));
        Program { sources, loader, offers, rules: layout.rules(loader), layout, links }
    }

    /// Changes whenever the manifests or the set of packages do. Then no earlier resolution may be kept.
    pub fn layout_digest(&self) -> u64 {
        FxBuildHasher.hash_one(self.rules.iter().map(|rules| rules.digest()).collect::<Vec<_>>())
    }

    pub(crate) fn rules(&self, family: Family) -> &dyn ModuleRules {
        &*self.rules[family.index()]
    }

    /// The files that manifests offer to other packages.
    pub(crate) fn package_entries(&self) -> impl Iterator<Item = FileId> {
        self.rules.iter().flat_map(|rules| rules.package_entries())
    }

    pub(crate) fn sources(&self) -> &'a [Source<'a>] {
        self.sources
    }

    pub(crate) fn file_at(&self, path: &str) -> Option<FileId> {
        self.layout.file(path)
    }

    pub(crate) fn offering(&self, key: ReadKey) -> impl Iterator<Item = FileId> {
        let from = &self.offers[self.offers.partition_point(|offer| offer.0 < key)..];
        from.iter().take_while(move |offer| offer.0 == key).map(|offer| offer.1)
    }

    /// Preludes are numbered after the files.
    pub(crate) fn prelude(&self, family: Family) -> FileId {
        FileId(self.sources.len() as u32 + family.index() as u32)
    }

    /// None for a prelude.
    pub(crate) fn source(&self, file: FileId) -> Option<&'a Source<'a>> {
        self.sources.get(file.0 as usize)
    }

    pub(crate) fn facts(&self, file: FileId) -> &'a Facts {
        static PRELUDES: LazyLock<Vec<(Family, OnceLock<Facts>)>> =
            LazyLock::new(|| Family::all().map(|family| (family, OnceLock::new())).collect());
        static NONE: OnceLock<Facts> = OnceLock::new();
        match self.source(file) {
            Some(Source { language: Some(_), .. }) => self.loader.facts(file),
            Some(source) if source.lines > 0 && Format::of_path(source.path).is_some() => self.loader.facts(file),
            Some(_) => NONE.get_or_init(Facts::default),
            None => {
                let (family, facts) = &PRELUDES[file.0 as usize - self.sources.len()];
                facts.get_or_init(|| family.prelude())
            }
        }
    }

    pub(crate) fn link(&self, file: FileId, import: ImportId) -> &Link {
        let imports = &self.facts(file).imports;
        let links = self.links[file.0 as usize].get_or_init(|| imports.iter().map(|_| OnceLock::new()).collect());
        links[import.0 as usize].get_or_init(|| {
            let mut reads = Vec::new();
            let (source, specifier) = (&self.sources[file.0 as usize], &imports[import.0 as usize].specifier);
            let rules = source.language.and_then(Language::family).map(|family| self.rules(family));
            (rules.map_or(Linked::Outside, |rules| rules.link(source.path, specifier, &mut reads)), reads.into())
        })
    }
}
