//! The table of paths, on which each language's module rules say which file a specifier names. It is never the disk.

pub mod places;
mod reads;

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

pub use reads::ReadKey;

use crate::{Facts, Family, Language, Name};

/// A file's place among all files, which are sorted by path.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A file of the repository.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Its place among all files.
    pub id: FileId,
    /// Relative to the root, with `/`.
    pub path: &'a str,
    /// None if the file is neither a program nor prose.
    pub language: Option<Language>,
}

/// Supplies what the table doesn't hold.
pub trait Loader: Sync {
    /// The facts of a file that has a language or a format.
    fn facts(&self, file: FileId, path: &str) -> Arc<Facts>;
    /// The text of a manifest, such as a `tsconfig.json`.
    fn text(&self, file: FileId, path: &str) -> Option<String>;
}

/// Something that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    /// One file.
    File(FileId),
    /// A package or a namespace, wherever its files are. It is outside unless some file offers that it exists.
    Package(Name),
    /// A folder: so many bytes of the path of a file inside it.
    Folder(FileId, u32),
}

/// Where an import leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linked {
    /// Into the repository.
    Module(Module),
    /// To a standard module that the prelude describes.
    Prelude,
    /// To another package.
    Outside,
    /// It should be in the repository, and isn't.
    Dangling,
}

/// A family's rules for imports, with what it has read from the manifests.
pub trait ModuleRules: Send + Sync {
    /// Adds a key to `reads` for each look-up, failed ones too.
    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked;

    /// A hash of all that it has read. When this changes, every file is resolved again.
    fn digest(&self) -> u64;

    /// The module `package.name`.
    fn submodule(&self, _package: Module, _name: Name, _reads: &mut Vec<ReadKey>) -> Option<Module> {
        None
    }

    /// The root of the repository's own library of that name.
    fn library(&self, _name: Name, _from: &str) -> Option<FileId> {
        None
    }

    /// The folder around a file whose definitions it may use with no import.
    fn implicit_scope<'p>(&self, _path: &'p str) -> Option<&'p str> {
        None
    }

    /// The namespaces that a file's project imports for it.
    fn implied_imports(&self, _path: &str) -> Vec<Name> {
        Vec::new()
    }

    /// Whether a file is compiled by itself, so that others see its internal definitions only if they include it.
    fn is_unit(&self, _path: &str) -> bool {
        false
    }

    /// The files that manifests offer to other packages.
    fn package_entries(&self) -> Vec<FileId> {
        Vec::new()
    }
}

/// Gives the files that have a name, in any folder, in order.
pub type FilesCalled<'a> = Box<dyn Fn(&str) -> Vec<FileId> + Send + Sync + 'a>;

/// A binary search among the paths costs about as much as putting so many of them into a hash table.
const SEARCH_COST: usize = 8;

/// Every file and folder. Its tables are made when they are first needed, as most updates need few of them.
pub struct Layout<'a> {
    pub(crate) sources: &'a [Source<'a>],
    /// The root folder's own name, by which it may be imported.
    pub(crate) root_name: String,
    pub(crate) files_called: FilesCalled<'a>,
    searches: AtomicUsize,
    files: OnceLock<FxHashMap<&'a str, FileId>>,
    folders: OnceLock<FxHashMap<&'a str, Module>>,
    children: OnceLock<FxHashMap<(&'a str, Name), &'a str>>,
}

impl<'a> Layout<'a> {
    /// `sources` are sorted by path.
    pub fn new(sources: &'a [Source<'a>], root_name: &str, files_called: FilesCalled<'a>) -> Layout<'a> {
        let root_name = root_name.to_owned();
        Layout {
            sources,
            root_name,
            files_called,
            searches: AtomicUsize::new(0),
            files: OnceLock::new(),
            folders: OnceLock::new(),
            children: OnceLock::new(),
        }
    }

    /// Those of one family.
    pub fn rules(self: &Arc<Self>, family: Family, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
        (family.pack().module_rules)(Arc::clone(self), loader)
    }

    pub(crate) fn files(&self) -> &FxHashMap<&'a str, FileId> {
        self.files.get_or_init(|| self.sources.iter().map(|source| source.path).zip((0..).map(FileId)).collect())
    }

    pub(crate) fn folders(&self) -> &FxHashMap<&'a str, Module> {
        self.folders.get_or_init(|| {
            let mut folders = FxHashMap::default();
            for (source, id) in self.sources.iter().zip((0..).map(FileId)) {
                for folder in places::ancestors(source.path) {
                    let Entry::Vacant(new) = folders.entry(folder) else { break };
                    new.insert(Module::Folder(id, folder.len() as u32));
                }
            }
            folders
        })
    }

    /// The stems of the files and folders in each folder, as facts hold only the hash of a name.
    pub(crate) fn children(&self) -> &FxHashMap<(&'a str, Name), &'a str> {
        self.children.get_or_init(|| {
            let code = self.sources.iter().filter(|source| source.language.is_some()).map(|source| source.path);
            let entries = code.chain(self.folders().keys().copied()).map(places::split);
            entries.map(|(folder, name)| ((folder, Name::of(reads::stem(name))), reads::stem(name))).collect()
        })
    }

    /// The file with this path.
    pub fn file(&self, path: &str) -> Option<FileId> {
        if self.files.get().is_some() || self.searches.fetch_add(SEARCH_COST, Ordering::Relaxed) > self.sources.len() {
            return self.files().get(path).copied();
        }
        self.sources.binary_search_by_key(&path, |source| source.path).ok().map(|at| FileId(at as u32))
    }

    /// The first file that is `base` with one of the endings. The caller records the look-up.
    pub(crate) fn first_file(&self, base: &str, endings: &[&str]) -> Option<FileId> {
        let mut path = base.to_owned();
        endings.iter().find_map(|ending| {
            path.truncate(base.len());
            path.push_str(ending);
            self.file(path.trim_start_matches('/'))
        })
    }
}

/// The rules of a language whose imports name packages, and whose files say which package they are in.
pub(crate) struct Packages(pub(crate) fn(&str) -> Name);

impl ModuleRules for Packages {
    fn link(&self, _: &str, specifier: &str, _: &mut Vec<ReadKey>) -> Linked {
        Linked::Module(Module::Package(self.0(specifier)))
    }

    fn digest(&self) -> u64 {
        0
    }
}
