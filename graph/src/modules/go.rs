//! Go's imports. Every `go.mod` in the repository counts, as if one `go.work` listed them all.

use super::{Layout, Linked, ReadKey};
use crate::{FileId, Loader, Source, places};

/// The standard packages whose names the prelude declares.
const IN_PRELUDE: [&str; 6] = ["cmp", "iter", "maps", "slices", "sync", "sync/atomic"];

/// Each module's path, with its folder.
#[derive(Hash)]
pub(super) struct Modules<'a>(Vec<(String, &'a str)>);

impl<'a> Modules<'a> {
    pub(super) fn new(sources: &[Source<'a>], loader: &dyn Loader) -> Modules<'a> {
        let module = |(source, file): (&Source<'a>, u32)| {
            let (folder, name) = places::split(source.path);
            let text = (name == "go.mod").then(|| loader.text(FileId(file)))??;
            let path = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
            Some((path.trim_matches('"').to_owned(), folder))
        };
        Modules(sources.iter().zip(0..).filter_map(module).collect())
    }
}

impl<'a> Layout<'a> {
    pub(super) fn link_go(&self, from: &'a str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let mut package = |folder: Option<String>| {
            let folder = folder?;
            reads.push(ReadKey::presence(&folder));
            self.folders.get(&*folder).copied().map(Linked::Module)
        };
        let inside = |(path, folder): &(String, &'a str)| {
            let rest = specifier.strip_prefix(&**path).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((path.len(), places::closeness(folder, from), *folder, rest))
        };
        if let Some((.., folder, rest)) = self.go.0.iter().filter_map(inside).max() {
            return package(places::join(folder, rest)).unwrap_or(Linked::Outside);
        }
        let mut roots = self.go.0.iter().filter(|(_, folder)| from.starts_with(folder));
        let vendored = roots.find_map(|(_, folder)| package(places::join(folder, &format!("vendor/{specifier}"))));
        // With no manifest, the root is taken to be some leading part of the path.
        let is_bare = self.go.0.is_empty() && specifier.contains('.');
        let mut ends = specifier.match_indices('/').filter(|_| is_bare).map(|(at, _)| specifier[at + 1..].to_owned());
        let outside = if IN_PRELUDE.contains(&specifier) { Linked::Prelude } else { Linked::Outside };
        vendored.or_else(|| ends.find_map(|end| package(Some(end)))).unwrap_or(outside)
    }
}
