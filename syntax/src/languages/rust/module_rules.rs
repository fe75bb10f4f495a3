//! Rust's crates, by their `Cargo.toml`, and the files that `mod` items name.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

use crate::Name;
use rustc_hash::FxHashMap;
use toml::{Table, Value};

use crate::layout::{FileId, Layout, Linked, Loader, Module, ModuleRules, ReadKey, Source, places};

/// The root files of the libraries of each name.
#[derive(Default, Hash)]
struct Crates<'a>(BTreeMap<Name, Vec<&'a str>>);

fn crate_name(package: &str) -> Name {
    Name::of(&package.replace('-', "_"))
}

/// The dependencies that are given another name, each with its package's own.
fn renamed(table: &Table, found: &mut Vec<(Name, Name)>) {
    for (key, inner) in table.iter().filter_map(|(key, value)| Some((key, value.as_table()?))) {
        found
            .extend(inner.get("package").and_then(Value::as_str).map(|package| (crate_name(key), crate_name(package))));
        renamed(inner, found);
    }
}

impl<'a> Crates<'a> {
    fn new(sources: &[Source<'a>], files: &FxHashMap<&'a str, FileId>, loader: &dyn Loader) -> Crates<'a> {
        let mut crates = Crates::default();
        let mut packages = Crates::default();
        let mut aliases = Vec::new();
        for source in sources.iter().filter(|source| places::split(source.path).1 == "Cargo.toml") {
            let Some(manifest) = loader.text(source.id, source.path).and_then(|text| text.parse::<Table>().ok()) else {
                continue;
            };
            renamed(&manifest, &mut aliases);
            let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
            let root = places::join(places::split(source.path).0, text("lib", "path").unwrap_or("src/lib.rs"));
            if let (Some(package), Some((&root, _))) =
                (text("package", "name"), root.and_then(|it| files.get_key_value(&*it)))
            {
                crates.0.entry(crate_name(text("lib", "name").unwrap_or(package))).or_default().push(root);
                packages.0.entry(crate_name(package)).or_default().push(root);
            }
        }
        for (alias, roots) in
            aliases.into_iter().filter_map(|(alias, package)| Some((alias, packages.0.get(&package)?)))
        {
            crates.0.entry(alias).or_insert_with(|| roots.clone());
        }
        crates
    }
}

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    crates: Crates<'a>,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    Box::new(Rules { crates: Crates::new(layout.sources, layout.files(), loader), layout })
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.crates)
    }

    fn package_entries(&self) -> Vec<FileId> {
        self.crates.0.values().flatten().filter_map(|root| self.layout.file(root)).collect()
    }

    fn library(&self, name: Name, from: &str) -> Option<FileId> {
        // An example or a fixture may borrow the name of the outside crate that it is about.
        let is_visible = |root: &&&str| !places::is_auxiliary(root) || places::closeness(root, from) > 1;
        let roots = self.crates.0.get(&name)?.iter().filter(is_visible);
        self.layout.file(roots.max_by_key(|root| places::closeness(root, from))?)
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let found = |file| Linked::Module(Module::File(file));
        let Some(module) = specifier.strip_prefix("./") else {
            return self.library(Name::of(specifier), from).map_or(Linked::Outside, found);
        };
        let (folder, name) = places::split(from);
        // Any file may be a crate's root, whose modules lie beside it, and so does what `#[path]` names.
        let is_beside =
            matches!(name, "mod.rs" | "lib.rs" | "main.rs") || (module.ends_with(".rs") && !module.contains('/'));
        let folders = [from.trim_end_matches(".rs"), folder].into_iter().skip(usize::from(is_beside));
        let file = folders.filter_map(|folder| places::join(folder, module)).find_map(|base| {
            reads.extend([ReadKey::presence(&base), ReadKey::presence(&format!("{base}/mod"))]);
            self.layout.first_file(&base, &[".rs", "/mod.rs", ""]).filter(|&file| Some(file) != self.layout.file(from))
        });
        file.map_or(Linked::Dangling, found)
    }
}
