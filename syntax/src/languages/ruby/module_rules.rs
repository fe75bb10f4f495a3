//! Which file a `require` names. A constant needs none: its whole name is offered, as Rails' autoloader expects.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::layout::{Layout, Linked, Loader, Module, ModuleRules, ReadKey, places};

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    /// The folder of each gem.
    gems: Vec<&'a str>,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, _: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    let specs = layout.sources.iter().filter(|source| source.path.ends_with(".gemspec"));
    Box::new(Rules { gems: specs.map(|source| places::split(source.path).0).collect(), layout })
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.gems)
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let mut file_in = |folder: &str, inner: &str| {
            let base = places::join(folder, &format!("{inner}/{specifier}"))?;
            reads.push(ReadKey::presence(&base));
            self.layout
                .first_file(&base, &[".rb", ""])
                .filter(|&file| self.layout.sources[file.0 as usize].path != from)
        };
        if specifier.starts_with('.') {
            return file_in(places::split(from).0, "")
                .map_or(Linked::Dangling, |file| Linked::Module(Module::File(file)));
        }
        let in_project = |folder: &str| {
            ["lib", "spec", "test", ""].into_iter().find_map(|inner| {
                // Of the folders around a file, only those that are made for it are on the load path.
                let is_on_path = !inner.is_empty() || matches!(places::split(folder).1, "" | "lib" | "spec" | "test");
                is_on_path.then(|| file_in(folder, inner))?
            })
        };
        let found = places::ancestors(from).chain(self.gems.iter().copied()).find_map(in_project);
        found.map_or(Linked::Outside, |file| Linked::Module(Module::File(file)))
    }
}
