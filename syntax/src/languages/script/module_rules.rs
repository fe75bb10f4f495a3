//! The imports of TypeScript and JavaScript, in a checkout that has been neither installed nor built.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::manifests::{Manifests, mapped};
use crate::layout::{FileId, Layout, Linked, Loader, Module, ModuleRules, ReadKey, places};
use rustc_hash::FxBuildHasher;

/// The packages whose names the prelude declares.
const IN_PRELUDE: [&str; 6] = ["@angular/core", "@reduxjs/toolkit", "pinia", "react", "vue", "zustand"];
const EXTENSIONS: [&str; 10] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".json"];
const INDEXES: [&str; 8] =
    ["/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.mts", "/index.mjs", "/index.cjs", "/index.d.ts"];

/// What a compiler writes, and the sources that it may have come from.
const COMPILED: [(&str, &[&str]); 7] = [
    (".d.ts", &[".ts", ".tsx", ".d.ts", ".js"]),
    (".d.mts", &[".mts", ".ts", ".d.mts"]),
    (".d.cts", &[".cts", ".ts", ".d.cts"]),
    (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx", ".jsx"]),
    (".mjs", &[".mts", ".mjs", ".ts", ".tsx", ".js", ".d.mts"]),
    (".cjs", &[".cts", ".cjs", ".ts", ".tsx", ".js", ".d.cts"]),
];
const BUILD_FOLDERS: [&str; 12] =
    ["dist", "lib", "build", "out", "esm", "es", "cjs", "umd", "types", "dts", "module", "src"];

struct Rules<'a> {
    layout: Arc<Layout<'a>>,
    manifests: Manifests<'a>,
}

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    Box::new(Rules { manifests: Manifests::new(layout.sources, layout.files(), loader), layout })
}

impl ModuleRules for Rules<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(&self.manifests)
    }

    fn implicit_scope<'p>(&self, path: &'p str) -> Option<&'p str> {
        let projects = &self.manifests.nuxt_projects;
        places::ancestors(path).take_while(|_| !projects.is_empty()).find(|folder| projects.contains(folder))
    }

    fn link(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Linked {
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        let is_relative = matches!(specifier.split('/').next(), Some("." | ".."));
        let file = if is_relative {
            let is_folder = matches!(places::split(specifier).1, "" | "." | "..");
            let base = places::join(places::split(from).0, specifier);
            base.and_then(|base| match is_folder {
                true => self.script_folder(&base, reads),
                false => self.script_file(&base, reads).or_else(|| self.through_root_dirs(from, &base, reads)),
            })
        } else {
            let is_built_in = super::conventions::is_of_node(specifier);
            self.through_config(from, specifier, reads)
                .or_else(|| if is_built_in { None } else { self.through_package(from, specifier, reads) })
                .or_else(|| self.through_custom(from, specifier, reads))
        };
        // No package on a registry can have such a name.
        let is_alias = ["@/", "~/", "#"].iter().any(|start| specifier.starts_with(start));
        match file {
            Some(file) => Linked::Module(Module::File(file)),
            // SvelteKit writes this file for each route.
            None if specifier.starts_with("./$types") => Linked::Outside,
            None if is_relative || is_alias => Linked::Dangling,
            None if IN_PRELUDE.contains(&specifier) => Linked::Prelude,
            None => Linked::Outside,
        }
    }

    fn package_entries(&self) -> Vec<FileId> {
        let mut entries: Vec<FileId> = Vec::new();
        for (folder, package) in &self.manifests.packages {
            let before = entries.len();
            for target in package.exports.iter().flat_map(|(_, targets)| targets).chain(&package.entries) {
                match target.split_once('*').map(|(start, _)| places::join(folder, &format!("src/{}", unbuilt(start))))
                {
                    None => entries.extend(self.built_file(folder, target, &mut Vec::new())),
                    Some(holder) => {
                        let is_inside = |path: &str| holder.as_deref() == Some(places::split(path).0);
                        entries.extend(
                            self.layout
                                .sources
                                .iter()
                                .zip(0..)
                                .filter(|(source, _)| is_inside(source.path))
                                .map(|(_, id)| FileId(id)),
                        );
                    }
                }
            }
            entries.extend(self.built_file(folder, "index", &mut Vec::new()).filter(|_| entries.len() == before));
        }
        entries.extend(self.built_file("", "index", &mut Vec::new()).filter(|_| self.manifests.packages.is_empty()));
        entries
    }
}

impl Rules<'_> {
    fn script_file(&self, base: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        self.plain_file(base, reads).or_else(|| self.script_folder(base, reads))
    }

    fn plain_file(&self, base: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        reads.push(ReadKey::presence(base));
        let compiled =
            COMPILED.iter().find_map(|(ending, sources)| self.layout.first_file(base.strip_suffix(ending)?, sources));
        compiled.or_else(|| self.layout.first_file(base, &EXTENSIONS)).or_else(|| self.layout.file(base))
    }

    fn script_folder(&self, folder: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        let mut entries = self.manifests.packages.get(folder).into_iter().flat_map(|package| &package.entries);
        entries.find_map(|entry| self.built_file(folder, entry, reads)).or_else(|| self.index_file(folder, reads))
    }

    fn index_file(&self, folder: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        reads.push(ReadKey::presence(folder));
        self.layout.first_file(folder, &INDEXES)
    }

    /// The source of a file that a manifest names, and that may exist only after a build.
    fn built_file(&self, package: &str, target: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        let inner = unbuilt(target);
        // What no build makes is the source itself.
        let is_source = target.trim_start_matches("./") == inner && inner.contains('.');
        let mut paths = [format!("src/{inner}"), target.to_owned(), inner];
        paths[..2].rotate_left(usize::from(is_source));
        paths.iter().find_map(|path| {
            let base = places::join(package, path)?;
            self.plain_file(&base, reads).or_else(|| self.index_file(&base, reads))
        })
    }

    fn through_config(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        places::ancestors(from).filter_map(|folder| self.manifests.configs.get(folder)).flatten().find_map(|config| {
            let under_base = config.base_url.as_ref().and_then(|base| places::join(base, specifier));
            mapped(&config.paths, specifier)
                .into_iter()
                .chain(under_base)
                .find_map(|path| self.script_file(&path, reads))
        })
    }

    fn through_root_dirs(&self, from: &str, base: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        let mut configs = places::ancestors(from).filter_map(|folder| self.manifests.configs.get(folder)).flatten();
        let roots = &configs.find(|config| !config.root_dirs.is_empty())?.root_dirs;
        let inside = roots.iter().find_map(|root| base.strip_prefix(root.as_str())?.strip_prefix('/'))?;
        roots.iter().find_map(|root| self.script_file(&places::join(root, inside)?, reads))
    }

    /// Frameworks declare these aliases in a tsconfig that only a build writes.
    fn through_custom(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        let (folders, rest): (&[&str], _) = match specifier.split_once('/').unwrap_or((specifier, "")) {
            ("$lib", rest) => (&["src/lib"], rest),
            ("@" | "~", rest) if from.ends_with(".vue") => (&["src", "app", ""], rest),
            _ => return None,
        };
        let project = places::ancestors(from).find(|folder| self.manifests.packages.contains_key(folder)).unwrap_or("");
        folders.iter().find_map(|folder| self.script_file(&places::join(project, &format!("{folder}/{rest}"))?, reads))
    }

    fn through_package(&self, from: &str, specifier: &str, reads: &mut Vec<ReadKey>) -> Option<FileId> {
        if specifier.starts_with('#') {
            let (folder, package) =
                places::ancestors(from).find_map(|folder| self.manifests.packages.get_key_value(folder))?;
            return mapped(&package.imports, specifier)
                .iter()
                .find_map(|target| self.built_file(folder, target, reads));
        }
        let (folder, rest) = self.manifests.package_for(specifier, from)?;
        let package = self.manifests.packages.get(folder)?;
        let mut targets = mapped(&package.exports, &format!(".{rest}"));
        targets.extend(package.entries.iter().filter(|_| rest.is_empty()).cloned());
        targets.push(format!(".{rest}"));
        targets.iter().find_map(|target| self.built_file(folder, target, reads))
    }
}

/// `./dist/esm/cart.js` without the folders that a build adds.
fn unbuilt(target: &str) -> String {
    target.split('/').skip_while(|part| *part == "." || BUILD_FOLDERS.contains(part)).collect::<Vec<_>>().join("/")
}
