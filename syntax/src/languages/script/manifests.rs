//! `package.json` and `tsconfig.json`, reduced to what imports depend on.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::WireKind;
use crate::layout::{FileId, Loader, Source, places};

const MAX_EXTENDS: usize = 16;

/// Patterns with at most one `*`, each with the paths that it may stand for.
pub(super) type Mappings = Vec<(String, Vec<String>)>;

#[derive(Default, Hash)]
pub(super) struct Package {
    /// Where the package's name alone leads, if `exports` doesn't say.
    pub(super) entries: Vec<String>,
    pub(super) exports: Mappings,
    pub(super) imports: Mappings,
}

/// Its paths are relative to the root.
#[derive(Default, Hash)]
pub(super) struct TsConfig {
    pub(super) base_url: Option<String>,
    pub(super) paths: Mappings,
    /// Folders that relative imports see as one.
    pub(super) root_dirs: Vec<String>,
}

#[derive(Default, Hash)]
pub(super) struct Manifests<'a> {
    /// By folder.
    pub(super) packages: BTreeMap<&'a str, Package>,
    /// The folders of the packages of each name.
    pub(super) folders_by_name: BTreeMap<String, Vec<&'a str>>,
    /// By folder: its own config, then those that it references.
    pub(super) configs: BTreeMap<&'a str, Vec<TsConfig>>,
    pub(super) nuxt_projects: Vec<&'a str>,
}

struct Reader<'r> {
    files: &'r FxHashMap<&'r str, FileId>,
    loader: &'r dyn Loader,
}

impl Reader<'_> {
    /// A manifest that doesn't parse counts as empty: the imports that needed it then show as dangling or outside.
    fn json(&self, path: &str) -> Option<Value> {
        let mut text = self.loader.text(*self.files.get(path)?, path)?;
        json_strip_comments::strip(&mut text).ok()?;
        serde_json::from_str(&text).ok()
    }

    fn config_file(&self, base: &str) -> Option<String> {
        let candidates = [base.to_owned(), format!("{base}.json"), places::join(base, "tsconfig.json")?];
        candidates.into_iter().find(|path| self.files.contains_key(&**path))
    }
}

impl<'a> Manifests<'a> {
    pub(super) fn new(sources: &[Source<'a>], files: &FxHashMap<&str, FileId>, loader: &dyn Loader) -> Manifests<'a> {
        let reader = Reader { files, loader };
        let named = |names: &'static [&str]| {
            let paths = sources.iter().map(|source| source.path).filter(|path| names.contains(&places::split(path).1));
            paths.filter_map(|path| Some((path, places::split(path).0, reader.json(path)?)))
        };
        let mut manifests = Manifests::default();
        for (_, folder, json) in named(&["package.json"]) {
            if let Some(name) = json["name"].as_str() {
                manifests.folders_by_name.entry(name.to_owned()).or_default().push(folder);
            }
            manifests.packages.insert(folder, package(&json));
            let mapper = json["jest"]["moduleNameMapper"].as_object().into_iter().flatten();
            manifests
                .add_aliases(folder, mapper.filter_map(|(pattern, target)| Some((pattern.as_str(), target.as_str()?))));
        }
        for (path, folder, json) in named(&["tsconfig.json", "jsconfig.json"]) {
            let references =
                json["references"].as_array().into_iter().flatten().filter_map(|reference| reference["path"].as_str());
            let beside = references.filter_map(|path| reader.config_file(&places::join(folder, path)?));
            let paths = std::iter::once(path.to_owned()).chain(beside.filter(|path| places::split(path).0 == folder));
            let configs: Vec<TsConfig> = paths.map(|path| manifests.config(&reader, &path)).collect();
            manifests.configs.entry(folder).or_default().splice(..0, configs);
        }
        for source in sources.iter().filter(|source| source.language.is_some()) {
            let (folder, name) = places::split(source.path);
            if name.starts_with("nuxt.config.") {
                manifests.nuxt_projects.push(folder);
            }
            if name.contains(".config.") || name.starts_with("webpack.") {
                let facts = loader.facts(source.id, source.path);
                let aliases = facts.wires.iter().map(|claim| &claim.wire).filter(|it| it.kind == WireKind::Alias);
                manifests.add_aliases(folder, aliases.map(|alias| (alias.text.as_str(), alias.label.as_str())));
            }
        }
        manifests
    }

    /// Those of a bundler, as `@` for `src`, or of Jest, as `^@/(.*)$` for `<rootDir>/src/$1`.
    fn add_aliases<'s>(&mut self, folder: &'a str, aliases: impl Iterator<Item = (&'s str, &'s str)>) {
        let mut paths = Mappings::new();
        for (name, target) in aliases {
            let name = name.trim_start_matches('^').trim_end_matches('$').replace("(.*)", "*").replace("(.+)", "*");
            let Some(target) = places::join(folder, &target.replace("<rootDir>", ".").replace("$1", "*")) else {
                continue;
            };
            if !name.contains('*') {
                paths.push((format!("{}/*", name.trim_end_matches('/')), vec![format!("{target}/*")]));
            }
            paths.push((name, vec![target]));
        }
        if !paths.is_empty() {
            self.configs.entry(folder).or_default().push(TsConfig { paths, ..TsConfig::default() });
        }
    }

    fn config(&self, reader: &Reader, path: &str) -> TsConfig {
        let own_folder = places::split(path).0;
        let from = |folder: &str, path: &str| match path.strip_prefix("${configDir}") {
            Some(rest) => places::join(own_folder, rest),
            None => places::join(folder, path),
        };
        // The nearest setting wins, and of several parents the last.
        let mut base_url = None;
        let mut paths = None;
        let mut root_dirs = Vec::new();
        let mut pending = vec![path.to_owned()];
        for _ in 0..MAX_EXTENDS {
            let Some(path) = pending.pop() else { break };
            let (folder, Some(mut json)) = (places::split(&path).0, reader.json(&path)) else { continue };
            base_url = base_url.or_else(|| from(folder, json["compilerOptions"]["baseUrl"].as_str()?));
            if root_dirs.is_empty() {
                root_dirs.extend(leaves(&json["compilerOptions"]["rootDirs"]).iter().filter_map(|it| from(folder, it)));
            }
            paths = paths.or_else(|| Some((folder.to_owned(), json.pointer_mut("/compilerOptions/paths")?.take())));
            for parent in leaves(&json["extends"]) {
                let in_package =
                    || self.package_for(&parent, &path).and_then(|(package, rest)| places::join(package, rest));
                let base = if parent.starts_with('.') { places::join(folder, &parent) } else { in_package() };
                pending.extend(base.and_then(|base| reader.config_file(&base)));
            }
        }
        let (folder, paths) = paths.unwrap_or_default();
        let mut paths = mappings(&paths);
        for (_, targets) in &mut paths {
            *targets = targets.iter().filter_map(|target| from(base_url.as_ref().unwrap_or(&folder), target)).collect();
        }
        TsConfig { base_url, paths, root_dirs }
    }

    /// The folder of the repository's own package that a specifier names, and the rest of the specifier.
    pub(super) fn package_for<'s>(&self, specifier: &'s str, from: &str) -> Option<(&'a str, &'s str)> {
        let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
        let end = specifier.match_indices('/').nth(name_parts - 1).map_or(specifier.len(), |(at, _)| at);
        // An example or a fixture may borrow the name of the outside package that it is about.
        let is_visible =
            |folder: &&&str| !places::is_auxiliary(&format!("{folder}/_")) || places::closeness(folder, from) > 0;
        let folders = self.folders_by_name.get(&specifier[..end])?.iter().filter(is_visible);
        Some((folders.max_by_key(|folder| places::closeness(folder, from))?, &specifier[end..]))
    }
}

fn package(json: &Value) -> Package {
    let entries = ["source", "types", "typings", "module", "main"].iter().filter_map(|key| json[key].as_str());
    let exports = &json["exports"];
    let has_subpaths = exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.')));
    Package {
        entries: entries.map(str::to_owned).collect(),
        exports: if has_subpaths { mappings(exports) } else { vec![(".".to_owned(), leaves(exports))] },
        imports: mappings(&json["imports"]),
    }
}

fn mappings(json: &Value) -> Mappings {
    json.as_object().into_iter().flatten().map(|(pattern, targets)| (pattern.clone(), leaves(targets))).collect()
}

/// Every string, in order. All conditions of an export are tried, as any may be the one that names the source.
fn leaves(json: &Value) -> Vec<String> {
    match json {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(conditions) => conditions.values().flat_map(leaves).collect(),
        _ => Vec::new(),
    }
}

/// The targets of the pattern that fits best: an exact one, else the one with the longest text before its `*`, and then after it.
pub(super) fn mapped(mappings: &Mappings, specifier: &str) -> Vec<String> {
    let fits = mappings.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
        None => (pattern == specifier).then_some(((usize::MAX, 0), "", targets)),
        Some((before, after)) => {
            Some(((before.len(), after.len()), specifier.strip_prefix(before)?.strip_suffix(after)?, targets))
        }
    });
    let best = fits.max_by_key(|(rank, ..)| *rank);
    best.map(|(_, star, targets)| targets.iter().map(|target| target.replace('*', star)).collect()).unwrap_or_default()
}
