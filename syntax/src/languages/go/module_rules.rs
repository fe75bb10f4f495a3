//! Go's imports. Every `go.mod` in the repository counts, as if one `go.work` listed them all.

use std::hash::BuildHasher;
use std::sync::Arc;

use crate::layout::{Layout, Linked, Loader, ModuleRules, ReadKey, Source, places};
use rustc_hash::FxBuildHasher;

/// The standard packages whose names the prelude declares.
const IN_PRELUDE: [&str; 6] = ["cmp", "iter", "maps", "slices", "sync", "sync/atomic"];

/// Each module's path, with its folder.
#[derive(Hash)]
struct Modules(Vec<(String, String)>);

impl Modules {
    fn new(sources: &[Source], loader: &dyn Loader) -> Modules {
        let mut modules = Vec::new();
        for source in sources.iter().filter(|source| places::split(source.path).1 == "go.mod") {
            let folder = places::split(source.path).0;
            for line in loader.text(source.id, source.path).unwrap_or_default().lines() {
                match line.split_whitespace().filter(|word| *word != "replace").collect::<Vec<_>>()[..] {
                    ["module", path, ..] => modules.push((path.trim_matches('"').to_owned(), folder.to_owned())),
                    [path, .., "=>", local] if local.starts_with('.') => {
                        modules.extend(places::join(folder, local).map(|local| (path.to_owned(), local)));
                    }
                    _ => {}
                }
            }
        }
        Modules(modules)
    }
}

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    modules: Modules,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    Box::new(Rules { modules: Modules::new(layout.sources, loader), layout })
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.modules)
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let mut package = |folder: Option<String>| {
            let folder = folder?;
            reads.push(ReadKey::presence(&folder));
            self.layout.folders().get(&*folder).copied().map(Linked::Module)
        };
        let inside = |(path, folder): &(String, String)| {
            let rest = specifier.strip_prefix(&**path).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((path.len(), places::closeness(folder, from), folder.clone(), rest))
        };
        if let Some((.., folder, rest)) = self.modules.0.iter().filter_map(inside).max() {
            return package(places::join(&folder, rest)).unwrap_or(Linked::Outside);
        }
        let mut roots = self.modules.0.iter().filter(|(_, folder)| from.starts_with(folder));
        let vendored = roots.find_map(|(_, folder)| package(places::join(folder, &format!("vendor/{specifier}"))));
        // With no manifest, the root is taken to be some leading part of the path.
        let is_bare = self.modules.0.is_empty() && specifier.contains('.');
        let mut ends = specifier.match_indices('/').filter(|_| is_bare).map(|(at, _)| specifier[at + 1..].to_owned());
        let outside = if IN_PRELUDE.contains(&specifier) { Linked::Prelude } else { Linked::Outside };
        vendored.or_else(|| ends.find_map(|end| package(Some(end)))).unwrap_or(outside)
    }
}
