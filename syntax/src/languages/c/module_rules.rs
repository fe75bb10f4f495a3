//! Includes, with no build. A header is found beside its includer, or else by the end of its path.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde_json::Value;

use crate::layout::{FileId, Layout, Linked, Loader, Module, ModuleRules, ReadKey, places};

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    /// The folders that `compile_commands.json` puts on the include path.
    search_path: BTreeSet<String>,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    let mut search_path = BTreeSet::new();
    for source in layout.sources.iter().filter(|it| it.path.ends_with("compile_commands.json")) {
        let commands: Vec<Value> =
            serde_json::from_str(&loader.text(source.id, source.path).unwrap_or_default()).unwrap_or_default();
        search_path.extend(commands.iter().filter_map(|command| include_folders(&layout, command)).flatten());
    }
    Box::new(Rules { layout, search_path })
}

/// Its paths are those of the machine that built it, so the root is what comes before one of our files.
fn include_folders(layout: &Layout, command: &Value) -> Option<Vec<String>> {
    let directory = command["directory"].as_str()?.trim_start_matches('/');
    let absolute = |path: &str| places::join(if path.starts_with('/') { "" } else { directory }, path);
    let file = absolute(command["file"].as_str()?)?;
    let mut starts = std::iter::once(0).chain(file.match_indices('/').map(|(at, _)| at + 1));
    let root = &file[..starts.find(|&at| layout.file(&file[at..]).is_some())?];
    let listed = command["arguments"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let words: Vec<&str> = listed.chain(command["command"].as_str().unwrap_or_default().split_whitespace()).collect();
    let folder = |(at, word): (usize, &&str)| {
        let attached = ["-I", "-isystem", "-iquote"].iter().find_map(|flag| word.strip_prefix(flag))?;
        let path = absolute(if attached.is_empty() { words.get(at + 1)? } else { attached })? + "/";
        Some(path.strip_prefix(root)?.to_owned())
    };
    Some(words.iter().enumerate().filter_map(folder).collect())
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.search_path)
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let path = specifier.trim_matches(['<', '>']);
        let is_quoted = !specifier.starts_with('<');
        reads.push(ReadKey::named(places::split(path).1));
        let beside =
            places::join(places::split(from).0, path).filter(|_| is_quoted).and_then(|it| self.layout.file(&it));
        beside
            .or_else(|| self.by_ending(from, path.trim_start_matches(['.', '/']), is_quoted))
            .map_or(Linked::Outside, |file| Linked::Module(Module::File(file)))
    }

    fn is_unit(&self, path: &str) -> bool {
        super::conventions::is_unit(path)
    }
}

impl Rules<'_> {
    fn by_ending(&self, from: &str, ending: &str, is_quoted: bool) -> Option<FileId> {
        let rank = |&file: &FileId| {
            let path = self.layout.sources[file.0 as usize].path;
            let root =
                path.strip_suffix(ending).filter(|root| (root.is_empty() || root.ends_with('/')) && path != from)?;
            let is_listed = self.search_path.contains(root);
            let project = root.strip_suffix("include/");
            // `<string.h>` is the system's, unless a folder that is made for such headers has one.
            let may_be_meant = is_quoted || is_listed || project.is_some() || ending.contains('/');
            let is_around = from.starts_with(project.unwrap_or(root));
            let order = (
                is_listed,
                !places::is_auxiliary(path) || places::is_auxiliary(from),
                is_around,
                places::closeness(path, from),
            );
            may_be_meant.then_some((order, std::cmp::Reverse(file)))
        };
        (self.layout.files_called)(places::split(ending).1).iter().filter_map(rank).max().map(|(_, file)| file.0)
    }
}
