//! Python's imports. `sys.path` is unknown, so roots are recognised by how the folders are laid out.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use std::collections::{BTreeMap, BTreeSet};

use crate::Name;
use rustc_hash::FxHashMap;

use crate::layout::{FileId, Layout, Linked, Loader, Module, ModuleRules, ReadKey, Source, places};

/// The modules whose names the prelude declares.
const IN_PRELUDE: [&str; 21] = [
    "asyncio",
    "builtins",
    "collections",
    "collections.abc",
    "concurrent.futures",
    "contextlib",
    "contextvars",
    "copy",
    "dataclasses",
    "django.db",
    "django.db.models",
    "django.shortcuts",
    "functools",
    "heapq",
    "itertools",
    "queue",
    "sqlalchemy.orm",
    "types",
    "typing",
    "typing_extensions",
    "weakref",
];

/// Standard modules that projects also like as names for their own. Beside a script, the standard one is meant.
const STANDARD: &str = "__future__ abc argparse array ast asyncio base64 calendar cmd code codecs collections concurrent \
    configparser contextlib contextvars copy csv dataclasses datetime decimal email enum errno functools gc glob gzip \
    hashlib heapq hmac html http importlib inspect io itertools json keyword locale logging math mimetypes \
    multiprocessing numbers operator os pathlib pickle platform pprint profile queue random re resource sched secrets \
    select selectors shlex shutil signal site socket sqlite3 ssl stat statistics string struct subprocess symtable sys \
    tempfile textwrap threading time token tokenize trace traceback types typing unittest urllib uuid venv warnings \
    weakref xml zipfile zlib";

fn is_standard(top: &str) -> bool {
    STANDARD.split(' ').any(|standard| standard == top)
}

#[derive(Hash)]
struct Roots<'a> {
    /// The folders that hold a project's manifest.
    projects: BTreeSet<&'a str>,
    /// For each top-level package, the folders that have one of that name.
    packages: BTreeMap<&'a str, Vec<&'a str>>,
    /// The root's own name, if the root is a package.
    root_package: Option<String>,
    /// What pytest's `pythonpath` adds.
    added: Vec<String>,
}

impl<'a> Roots<'a> {
    fn new(sources: &[Source<'a>], files: &FxHashMap<&str, FileId>, root_name: &str, loader: &dyn Loader) -> Roots<'a> {
        let is_package =
            |folder: &str| places::join(folder, "__init__.py").is_some_and(|init| files.contains_key(&*init));
        let root_package = is_package("").then(|| root_name.to_owned());
        let mut roots = Roots { projects: BTreeSet::new(), packages: BTreeMap::new(), root_package, added: Vec::new() };
        for source in sources {
            let (folder, name) = places::split(source.path);
            if matches!(name, "pyproject.toml" | "pytest.ini" | "setup.cfg") {
                let text = loader.text(source.id, source.path).unwrap_or_default();
                let listed =
                    text.lines().find_map(|line| line.strip_prefix("pythonpath")?.trim_start().strip_prefix('='));
                let paths =
                    listed.unwrap_or_default().split([' ', ',', '[', ']', '"', '\'']).filter(|it| !it.is_empty());
                roots.added.extend(paths.filter_map(|path| places::join(folder, path)));
            }
            let (parent, package) = places::split(folder);
            match name {
                "pyproject.toml" | "setup.py" | "setup.cfg" | "manage.py" => _ = roots.projects.insert(folder),
                "__init__.py" if !folder.is_empty() && !places::ancestors(folder).any(is_package) => {
                    roots.packages.entry(package).or_default().push(parent);
                }
                _ => {}
            }
        }
        roots
    }
}

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    roots: Roots<'a>,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    Box::new(Rules { roots: Roots::new(layout.sources, layout.files(), &layout.root_name, loader), layout })
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.roots)
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let name = specifier.trim_start_matches('.');
        let dots = specifier.len() - name.len();
        let path = name.replace('.', "/");
        if dots > 0 {
            let module = places::ancestors(from).nth(dots - 1).and_then(|package| self.module(package, &path, reads));
            return module.map_or(Linked::Dangling, Linked::Module);
        }
        let top = name.split('.').next().unwrap_or(name);
        let is_standard = is_standard(top);
        let mut outcome = if IN_PRELUDE.contains(&name) { Linked::Prelude } else { Linked::Outside };
        let mut namespace = None;
        for root in self.search_path(from, top, is_standard, reads) {
            match self.module(&root, &path, reads) {
                Some(Module::File(file))
                    if self.layout.sources[file.0 as usize].path == from
                        && name == top
                        && !from.ends_with("__init__.py") => {}
                Some(file @ Module::File(_)) => return Linked::Module(file),
                Some(folder) => namespace = namespace.or(Some(folder)).filter(|_| !is_standard),
                None if matches!(self.module(&root, top, reads), Some(Module::File(_))) => outcome = Linked::Dangling,
                None => {}
            }
        }
        if self.roots.root_package.as_deref() == Some(top) {
            return self.module("", &path[top.len()..], reads).map_or(Linked::Dangling, Linked::Module);
        }
        namespace.map_or(outcome, Linked::Module)
    }

    fn submodule(&self, package: Module, name: Name, reads: &mut Vec<ReadKey>) -> Option<Module> {
        let folder = match package {
            Module::Folder(inside, length) => &self.layout.sources[inside.0 as usize].path[..length as usize],
            Module::Package(_) => return None,
            Module::File(file) => {
                let (folder, file_name) = places::split(self.layout.sources.get(file.0 as usize)?.path);
                file_name.starts_with("__init__.").then_some(folder)?
            }
        };
        reads.push(ReadKey::child(folder, name));
        self.module(folder, self.layout.children().get(&(folder, name))?, reads)
    }
}

impl Rules<'_> {
    /// The folders that may be on `sys.path` when the file runs, nearest first.
    fn search_path(&self, from: &str, top: &str, is_standard: bool, reads: &mut Vec<ReadKey>) -> Vec<String> {
        let with_source_folders =
            |folder: &str| ["", "src", "lib"].map(|inner| places::join(folder, inner).unwrap_or_default());
        let mut roots: Vec<String> = Vec::new();
        for folder in places::ancestors(from) {
            let is_project = self.roots.projects.contains(folder);
            let is_package = self.package(folder, reads).is_some();
            if is_project || (folder.is_empty() && !is_package) {
                roots.extend(with_source_folders(folder).into_iter().take(if is_standard { 1 } else { 3 }));
            } else if !is_package && !is_standard {
                roots.push(folder.to_owned());
            }
        }
        if !is_standard {
            let holders = self.roots.packages.get(top).into_iter().flatten().map(|&holder| holder.to_owned());
            // A namespace package may be spread over several projects.
            let in_project = |project: &&str| [places::join(project, "src"), Some((*project).to_owned())];
            let sources = self.roots.projects.iter().flat_map(in_project).flatten().chain(self.roots.added.clone());
            let is_visible =
                |root: &String| !places::is_auxiliary(&format!("{root}/_")) || places::closeness(root, from) > 0;
            let mut others: Vec<String> = holders.chain(sources).filter(is_visible).collect();
            others.sort_by_key(|root| std::cmp::Reverse(places::closeness(root, from)));
            roots.extend(others);
        }
        roots
    }

    fn package(&self, folder: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        reads.push(ReadKey::presence(folder));
        self.layout.first_file(folder, &["/__init__.py", "/__init__.pyi"])
    }

    fn module(&self, root: &str, path: &str, reads: &mut Vec<ReadKey>) -> Option<Module> {
        let base = places::join(root, path)?;
        let as_file = || self.layout.first_file(&base, &[".py", ".pyi"]).filter(|_| !path.is_empty());
        let file = self.package(&base, reads).or_else(as_file);
        file.map(Module::File).or_else(|| self.layout.folders().get(&*base).copied())
    }
}
