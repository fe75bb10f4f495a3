//! The table of files that resolution works on.

use std::sync::OnceLock;

use quorum_syntax::{Facts, Family, Format, ImportId, Language};

use crate::FileId;
use crate::modules::{Layout, Linked, ReadKey};

/// A file of the repository.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Relative to the root, with `/`.
    pub path: &'a str,
    /// None if the file is neither a program nor prose.
    pub language: Option<Language>,
    /// How many lines it has, if it was read.
    pub lines: u32,
    /// See [`ReadKey::offers`].
    pub offers: &'a [ReadKey],
}

/// Supplies what the table doesn't hold.
pub trait Loader: Sync {
    /// The facts of a file that has a language or a format.
    fn facts(&self, file: FileId) -> &Facts;
    /// The text of a manifest, such as a `tsconfig.json`.
    fn text(&self, file: FileId) -> Option<String>;
}

/// Where an import leads, and what was looked at to find that out.
type Link = (Linked, Box<[ReadKey]>);

/// All files, with their facts and their imports' targets loaded on demand.
pub struct Program<'a> {
    sources: &'a [Source<'a>],
    loader: &'a dyn Loader,
    pub(crate) layout: Layout<'a>,
    /// Sorted.
    offers: Vec<(ReadKey, FileId)>,
    links: Vec<OnceLock<Box<[OnceLock<Link>]>>>,
}

impl<'a> Program<'a> {
    /// `sources` are sorted by path. `root_name` is the root folder's own name, by which Python may import it.
    pub fn new(sources: &'a [Source<'a>], root_name: &str, loader: &'a dyn Loader) -> Program<'a> {
        let links = std::iter::repeat_with(OnceLock::new).take(sources.len()).collect();
        let of_file = |(source, file): (&'a Source, u32)| source.offers.iter().map(move |&key| (key, FileId(file)));
        let mut offers: Vec<_> = sources.iter().zip(0..).flat_map(of_file).collect();
        offers.sort_unstable();
        Program { sources, loader, offers, layout: Layout::new(sources, root_name, loader), links }
    }

    /// Changes whenever the manifests or the set of packages do. Then no earlier resolution may be kept.
    pub fn layout_digest(&self) -> u64 {
        self.layout.digest()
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
        FileId(self.sources.len() as u32 + family as u32)
    }

    /// None for a prelude.
    pub(crate) fn source(&self, file: FileId) -> Option<&'a Source<'a>> {
        self.sources.get(file.0 as usize)
    }

    pub(crate) fn facts(&self, file: FileId) -> &'a Facts {
        static PRELUDES: [OnceLock<Facts>; Family::ALL.len()] = [const { OnceLock::new() }; Family::ALL.len()];
        static NONE: OnceLock<Facts> = OnceLock::new();
        match self.source(file) {
            Some(Source { language: Some(_), .. }) => self.loader.facts(file),
            Some(source) if source.lines > 0 && Format::of_path(source.path).is_some() => self.loader.facts(file),
            Some(_) => NONE.get_or_init(Facts::default),
            None => {
                let index = file.0 as usize - self.sources.len();
                let dialect = Family::ALL[index].dialect();
                PRELUDES[index].get_or_init(|| quorum_syntax::extract(dialect.prelude_language, dialect.prelude).facts)
            }
        }
    }

    pub(crate) fn link(&self, file: FileId, import: ImportId, family: Family) -> &Link {
        let imports = &self.facts(file).imports;
        let links = self.links[file.0 as usize].get_or_init(|| imports.iter().map(|_| OnceLock::new()).collect());
        links[import.0 as usize].get_or_init(|| {
            let mut reads = Vec::new();
            let from = self.sources[file.0 as usize].path;
            (self.layout.link(family, from, &imports[import.0 as usize].specifier, &mut reads), reads.into())
        })
    }
}
